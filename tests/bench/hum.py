#!/usr/bin/python3
"""Print how well drifting mains hum is taken out from under speech.

The cases are laid out as docs/quality.md describes, and each has a reference called speech.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from mono import Random, Sound, at_level
from program import add_program_option

HUM_DB = -15  # relative to the speech


def hum(mains_hz: float, length: int, rate: int, random: Random) -> Sound:
    """Twenty harmonics at an RMS of 1. Every 15 s, the mains has wandered by up to 0.1 Hz."""
    turns = np.arange(0, length + 15 * rate, 15 * rate)
    wander = np.interp(np.arange(length), turns, random.uniform(-0.1, 0.1, len(turns)))
    phase = 2 * np.pi * np.cumsum(mains_hz + wander) / rate
    return at_level(sum(np.sin(number * phase + random.uniform(0, 7)) / number
                        for number in range(1, 21)) + 0 * phase)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path, nargs="+")
    add_program_option(parser)
    options = parser.parse_args()
    random = np.random.default_rng(0)
    for mains_hz in (50, 60):
        left = []
        for case in options.cases:
            sound, rate = soundfile.read(case / "mixture.wav")
            level = soundfile.read(case / "references/speech.wav")[0].std() * 10 ** (HUM_DB / 20)
            truth = level * hum(mains_hz, len(sound), rate, random)
            with tempfile.TemporaryDirectory() as folder:
                soundfile.write(f"{folder}/take.wav", sound + truth, rate, "FLOAT")
                options.program.run("separate", f"{folder}/take.wav", "-o", folder, "--only", "hum")
                error = soundfile.read(f"{folder}/hum.wav")[0] - truth
            left.append(20 * np.log10(error.std() / truth.std()))
        print(f"{mains_hz} Hz: what is left of the hum, with all that was wrongly taken, is at "
              f"{np.median(left):.1f} dB in the median, and {max(left):.1f} dB at worst")


if __name__ == "__main__":
    main()
