#!/usr/bin/python3
"""Score the separation of long recordings. docs/quality.md says what each figure means."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from mono import Random, Sound, read_mono, si_sdr
from program import Program, add_program_option

RATE = 48000
FIELD_MINUTES = 10
REPEATED_MINUTES = 3
LEAD_SECONDS = 30
FLOOR_DB = -30.0

Figures = Iterator[tuple[str, float]]


def read(path: Path) -> Sound:
    """In single precision, which halves the memory of a long recording."""
    return read_mono(path, RATE, "float32")


def stems_of(program: Program, mixture: Sound, folder: Path, spans: list[slice],
             *flags: str | int) -> Iterator[list[Sound]]:
    """Separates once, and gives the stems of each span."""
    soundfile.write(folder / "long.wav", mixture, RATE, "FLOAT")
    project = folder / "long.stemma"
    program.run("separate", folder / "long.wav", "--save-project", project, "--overwrite", *flags)
    for span in spans:
        with tempfile.TemporaryDirectory() as stems:
            program.run("export", project, "-o", stems, "--start", span.start / RATE,
                        "--end", span.stop / RATE)
            yield [read(path) for path in sorted(Path(stems).glob("*.wav"))]


def assigned_gain(stems: list[Sound], sources: list[Sound]) -> float:
    """The mean improvement once each stem has gone to the source that it holds most of."""
    merged = np.zeros_like(sources)
    for stem in stems:
        merged[np.argmax([stem @ source for source in sources])] += stem
    mixture = np.sum(sources, axis=0)
    return float(np.mean([max(si_sdr(sound, source), FLOOR_DB) - si_sdr(mixture, source)
                          if sound.any() else FLOOR_DB for sound, source in zip(merged, sources)]))


def joined(next_piece: Callable[[], Sound], minutes: int) -> Sound:
    pieces: list[Sound] = []
    while sum(map(len, pieces)) < minutes * 60 * RATE:
        pieces.append(next_piece().astype(np.float32))
    return np.concatenate(pieces)[:minutes * 60 * RATE]


def field_sound(beds: list[Sound], random: Random) -> Sound:
    """Pieces at other speeds and levels, so that no moment comes twice."""
    def next_piece() -> Sound:
        bed = beds[random.integers(len(beds))]
        piece = signal.resample_poly(bed, 20, random.integers(17, 24))
        return np.asarray(piece * random.uniform(0.01, 0.03) / bed.std())

    return joined(next_piece, FIELD_MINUTES)


def loudest_part(clip: Sound) -> Sound:
    energy = np.cumsum(clip.astype(float) ** 2)
    length = min(2 * RATE, len(clip) - 1)
    return clip[int(np.argmax(energy[length:] - energy[:-length])):][:length]


def rare(options: argparse.Namespace, folder: Path, random: Random) -> Figures:
    """Each clip goes once into one long field recording, at its level there."""
    field = field_sound(list(map(read, sorted(options.extra.iterdir()))), random)
    truths, spans = [], []
    for slot, clip in enumerate(options.inputs):
        truth = loudest_part(read(clip))
        at = int((slot + random.uniform(0.1, 0.9)) / len(options.inputs) * len(field))
        spans.append(slice(at, at + len(truth)))
        truths.append(truth * field[spans[-1]].std() / truth.std())
        field[spans[-1]] += truths[-1]
    cuts: dict[str, list[str]] = {"best stem": [], "best of 30 stems": ["--sources", "30"]}
    for name, flags in cuts.items():
        for stems, truth, span in zip(stems_of(options.program, field, folder, spans, *flags),
                                      truths, spans):
            best = max(si_sdr(stem, truth) for stem in stems if stem.any())
            yield name, best - si_sdr(field[span], truth)


def preceded(options: argparse.Namespace, folder: Path, random: Random) -> Figures:
    """Each case alone, after silence, and after equally loud other sound."""
    street = read(options.extra)
    for case in options.inputs:
        sources = list(map(read, sorted(case.iterdir())))
        mixture = np.sum(sources, axis=0)
        other = street[random.integers(len(street) - LEAD_SECONDS * RATE):][:LEAD_SECONDS * RATE]
        leads = {"alone": other[:0], "after silence": 0 * other,
                 "after other sound": other * mixture.std() / other.std()}
        for name, lead in leads.items():
            stems, = stems_of(options.program, np.concatenate([lead, mixture]), folder,
                              [slice(len(lead), len(lead) + len(mixture))])
            yield name, assigned_gain(stems, sources)


def repeated(options: argparse.Namespace, folder: Path, random: Random) -> Figures:
    """Each case alone, and with each of its sources repeated after gaps of up to 3 s."""
    def lengthened(source: Sound) -> Sound:
        return joined(lambda: np.pad(source, (0, int(random.integers(3 * RATE)))), REPEATED_MINUTES)

    for case in options.inputs:
        short = list(map(read, sorted(case.iterdir())))
        for name, sources in [("alone", short), ("repeated", list(map(lengthened, short)))]:
            stems, = stems_of(options.program, np.sum(sources, axis=0), folder,
                              [slice(0, len(sources[0]))], "--sources", len(sources))
            yield name, assigned_gain(stems, sources)


def main() -> None:
    jobs = {job.__name__: job for job in (rare, preceded, repeated)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("inputs", type=Path, nargs="+",
                        help="clips for `rare`, or else folders that each hold a mixture's sources")
    parser.add_argument("--with", dest="extra", type=Path,
                        help="a folder of field recordings for `rare`, or one for `preceded`")
    parser.add_argument("--seed", type=int, default=0)
    add_program_option(parser)
    options = parser.parse_args()
    if options.job != "repeated" and not options.extra:
        parser.error(f"{options.job} needs --with")
    gains = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        random = np.random.default_rng(options.seed)
        for name, gain in jobs[options.job](options, Path(scratch), random):
            gains[name].append(gain)
    for name, values in gains.items():
        print(f"{name}: {np.mean(values):.1f} dB in the mean of", *(f"{x:.1f}" for x in values))


if __name__ == "__main__":
    main()
