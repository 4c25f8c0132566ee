#!/usr/bin/python3
"""Print how much of a long talk in turn goes to the right source.

Each file holds one talker. A turn is a part of it, at a slightly different speed each time.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy import optimize, signal

from mono import Random, Sound, at_level, read_mono
from program import Program, add_program_option

RATE = 48000


def conversation(voices: list[Sound], seconds: int, random: Random) -> Sound:
    """Gives (talkers, samples)."""
    tracks = np.zeros((len(voices), seconds * RATE), np.float32)
    start, talker = 0, 0
    while start < tracks.shape[1]:
        voice = voices[talker]
        size = min(int(random.uniform(1.5, 8) * RATE), len(voice))
        turn = voice[random.integers(len(voice) - size + 1):][:size]
        turn = signal.resample_poly(turn, 100, random.integers(97, 104))[:tracks.shape[1] - start]
        tracks[talker, start:][:len(turn)] = turn * 10 ** random.uniform(-0.15, 0.15)
        start += len(turn) + int(random.uniform(0.1, 0.8) * RATE)
        talker = (talker + int(random.integers(1, max(len(voices), 2)))) % len(voices)
    return tracks


def judged(program: Program, tracks: Sound, folder: Path, *options: object) -> tuple[float, int]:
    """The share of the energy that lies in its talker's own stem, and the number of voices."""
    soundfile.write(folder / "talk.wav", tracks.sum(axis=0), RATE, "FLOAT")
    report = json.loads(program.run("separate", folder / "talk.wav", "-o", folder / "stems",
                                    "--overwrite", "--json", *options))
    owned = np.array([tracks @ soundfile.read(path, dtype="float32")[0]
                      for path in report["stems"]])
    best = owned[optimize.linear_sum_assignment(owned, maximize=True)]
    return float(best.sum() / owned.sum()), report["kinds"].count("voice")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("talkers", type=Path, nargs="+")
    parser.add_argument("--counts", type=int, nargs="+", default=[1, 2, 2, 3, 3, 4, 4])
    parser.add_argument("--seconds", type=int, default=300)
    add_program_option(parser)
    options = parser.parse_args()
    random, shares = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        for count in options.counts:
            voices = [at_level(read_mono(path, RATE), -26)
                      for path in random.choice(options.talkers, count, replace=False)]
            share, found = judged(options.program, conversation(voices, options.seconds, random),
                                  Path(folder))
            print(f"{count} talkers: {found} voices found, {share:.0%} right", flush=True)
            shares += [share] * (count > 1)
    print(f"mean, for more than one talker: {np.mean(shares):.0%}")


if __name__ == "__main__":
    main()
