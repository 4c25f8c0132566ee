#!/usr/bin/python3
"""Print how well saved sounds are separated: from mixtures of clips, and from field recordings.

A sound is learned from one half of a clip, and the other half is mixed with one or two clips of
other classes. It is also looked for in those others alone. A call is the loudest part of a clip.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from mono import Random, Sound, at_level, loudest_start, read_mono, si_sdr
from program import Program, add_program_option

RATE = 44100
SECONDS = 4
LEVELS_DB = [-10, -5, 0, 5]
SDR_LIMITS_DB = (-20, 40)  # so that a silent or a perfect stem cannot rule the mean
CALL_SECONDS = 0.8
FIELD_SECONDS = 30
SCENE_SECONDS = 15


def read(path: Path) -> Sound:
    """One channel at RATE, without leading and trailing silence."""
    sound = read_mono(path, RATE, most_samples=2 * FIELD_SECONDS * RATE)
    audible = np.flatnonzero(abs(sound) > 0.01 * abs(sound).max())
    return at_level(sound[audible[0]:audible[-1] + 1])


class Finder:
    """Learns one sound at a time and looks for it, by the command line in a scratch folder."""

    def __init__(self, program: Program, folder: Path) -> None:
        self.program, self.folder = program, folder
        self.sound = folder / "wanted.sound"

    def run(self, command: str, sound: Sound, *options: object) -> list[str]:
        """The paths that it wrote."""
        path = self.folder / "input.wav"
        soundfile.write(path, sound / 100, RATE, "FLOAT")
        return self.program.run(command, path, "--overwrite", *options).splitlines()

    def learn(self, example: Sound, *options: object) -> None:
        self.run("learn", example, "-o", self.sound, *options)

    def stems(self, mixture: Sound, *options: object) -> list[Sound]:
        paths = self.run("separate", mixture, "-o", self.folder, *options)
        return [100 * soundfile.read(path)[0] for path in paths]

    def extract(self, mixture: Sound) -> Sound:
        return self.stems(mixture, "--sounds", self.sound, "--only", "wanted")[0]


def score_of(stem: Sound, truth: Sound) -> float:
    return float(np.clip(si_sdr(stem, truth), *SDR_LIMITS_DB))


def laid_out(sound: Sound, random: Random) -> Sound:
    """At a random time in a mixture's length."""
    part = sound[:SECONDS * RATE]
    before = int(random.integers(SECONDS * RATE - len(part) + 1))
    return np.pad(part, (before, SECONDS * RATE - len(part) - before))


def halves_of(clip: Sound) -> list[Sound]:
    """Empty if the clip is short, or one half is little but the other's dying away."""
    first, second = np.array_split(clip[:2 * SECONDS * RATE], 2)
    alike = abs(20 * np.log10(first.std() / (second.std() + 1e-20))) < 15
    return [first, second] if alike and len(first) >= RATE else []


def measure_mixtures(finder: Finder, clips: Path, cases: int, random: Random) -> None:
    classes = [sorted(folder.iterdir()) for folder in sorted(clips.iterdir()) if folder.is_dir()]
    rows: list[list[float]] = []
    while len(rows) < cases:
        count, level = 2 + len(rows) % 2, LEVELS_DB[len(rows) // 2 % len(LEVELS_DB)]
        kinds = [classes[kind] for kind in random.choice(len(classes), count, replace=False)]
        paths = [kind[random.integers(len(kind))] for kind in kinds]
        halves = halves_of(read(paths[0]))
        if not halves:
            continue
        example, target = halves if random.random() < 0.5 else halves[::-1]
        target = at_level(laid_out(target, random), level)
        others = at_level(np.sum([at_level(np.resize(read(path), SECONDS * RATE))
                                  for path in paths[1:]], axis=0))
        finder.learn(example)
        blind = max(score_of(stem, target) for stem in finder.stems(target + others))
        found = score_of(finder.extract(target + others), target)
        rows.append([count, level, blind, found, (finder.extract(others) ** 2).mean()])

    counts, levels, blinds, founds, leaks = np.array(rows).T
    groups = {"all": counts > 0, **{f"{n} sources": counts == n for n in (2, 3)},
              **{f"at {level} dB": levels == level for level in LEVELS_DB}}
    for name, chosen in groups.items():
        gains = (founds - blinds)[chosen]
        print(f"{name}: SI-SDR {founds[chosen].mean():.1f} dB, blind {blinds[chosen].mean():.1f}, "
              f"gain {gains.mean():.1f} +- {gains.std() / np.sqrt(len(gains)):.1f}, "
              f"median gain {np.median(gains):.1f}")
    print(f"present: missed in {(founds <= SDR_LIMITS_DB[0]).sum()} of {cases}")
    print(f"absent: silent in {(leaks < 1e-10).sum()} of {cases}, 20 dB under the mixture in "
          f"{(leaks <= 0.01).sum()}, mean power {10 * np.log10(leaks.mean() + 1e-20):.1f} dB")


def measure_scenes(finder: Finder, clips: Path, paths: list[Path], cases: int,
                   random: Random) -> None:
    """A call from the other half comes twice in a field recording, and a stranger's twice too."""
    files = [path for path in sorted(clips.glob("*/*")) if path.parent.name != "speech"]
    fields = [at_level(np.resize(read(path), SCENE_SECONDS * RATE)) for path in paths]
    rows: list[list[float]] = []

    def twice(call: Sound) -> Sound:
        track, level = np.zeros(SCENE_SECONDS * RATE), random.uniform(-10, 10)
        for start in random.integers(len(track) - 2 * RATE, size=2):
            varied = signal.resample_poly(call, int(random.integers(97, 104)), 100)
            track[start:start + len(varied)] += at_level(varied, level)
        return track

    while len(rows) < cases:
        own, stranger = (files[index] for index in random.choice(len(files), 2))
        halves = halves_of(read(own))
        if not halves or own.parent == stranger.parent:
            continue
        finder.learn(halves[0])
        target = twice(call_of(halves[1]))
        mixture = target + twice(call_of(read(stranger))) + fields[len(rows) % len(fields)]
        rows.append([score_of(finder.extract(mixture), target),
                     max(score_of(stem, target) for stem in finder.stems(mixture))])
    founds, blinds = np.transpose(rows)
    print(f"scenes: SI-SDR {founds.mean():.1f} dB, blind {blinds.mean():.1f}, gain "
          f"{(founds - blinds).mean():.1f} +- {(founds - blinds).std() / np.sqrt(cases):.1f}, "
          f"missed in {(founds <= SDR_LIMITS_DB[0]).sum()} of {cases}")


def call_of(clip: Sound) -> Sound:
    length = min(int(CALL_SECONDS * RATE), len(clip))
    start = loudest_start(clip, length)
    call: Sound = clip[start:start + length] * signal.windows.tukey(length, 0.05)
    return call


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="holds one folder per class of sound")
    parser.add_argument("field", type=Path, nargs="?", help="holds two or more field recordings")
    add_program_option(parser)
    parser.add_argument("--cases", type=int, default=96, help="mixtures; a multiple of 8")
    parser.add_argument("--scenes", type=int, default=35, help="how many, over field recordings")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        finder = Finder(options.program, Path(folder))
        if options.cases:
            measure_mixtures(finder, options.clips, options.cases,
                             np.random.default_rng(options.seed))
        if options.field and options.scenes:
            measure_scenes(finder, options.clips, sorted(options.field.iterdir()), options.scenes,
                           np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
