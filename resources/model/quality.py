#!/usr/bin/python3
"""Print the mean SI-SDR improvement of stemma-cli on cases with known sources.

    quality.py CASES [options] -- PROGRAM [its options]

A case is a folder CASES/SET/NAME/references with one mono WAV per source. See docs/quality.md.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import optimize, signal

from bridge import LIBRARY, Core

Tracks = NDArray[np.float64]  # sources x samples x channels
WORST_DB = -30.0


def si_sdr(estimates: Tracks, references: Tracks) -> NDArray[np.float64]:
    """References x estimates in dB, with the channels of a track joined end to end."""
    ours, true = (tracks.reshape(len(tracks), -1) for tracks in (estimates, references))
    wanted = (true @ ours.T) ** 2 / (true ** 2).sum(axis=1, keepdims=True)
    ratios = wanted / ((ours ** 2).sum(axis=1) - wanted).clip(1e-30)
    decibels: NDArray[np.float64] = 10 * np.log10(ratios.clip(10 ** (WORST_DB / 10)))
    return decibels


def improvement(estimates: Tracks, references: Tracks) -> float:
    """Under the best one-to-one match. A reference left without an estimate gets WORST_DB."""
    scores = si_sdr(estimates, references)
    matched = scores[optimize.linear_sum_assignment(scores, maximize=True)]
    total = matched.sum() + WORST_DB * (len(references) - len(matched))
    before = si_sdr(references.sum(axis=0, keepdims=True), references)
    return float(total / len(references) - before.mean())


def read_references(case: Path, options: argparse.Namespace) -> tuple[Tracks, int]:
    files = [soundfile.read(path) for path in sorted(case.glob("references/*.wav"))]
    tracks = np.array([samples for samples, _ in files])[..., None] * 10 ** (options.gain / 20)
    rate = options.rate or files[0][1]
    tracks = signal.resample_poly(tracks, rate, files[0][1], axis=1)
    if options.pan is not None:
        angles = np.pi / 4 * (1 + np.linspace(-options.pan, options.pan, len(tracks)))
        tracks = tracks * np.stack([np.cos(angles), np.sin(angles)], axis=1)[:, None]
    return tracks, rate


def separate(mixture: NDArray[np.float64], rate: int, program: list[str]) -> Tracks:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mixture.wav")
        soundfile.write(path, mixture, rate, "FLOAT")
        command = [program[0], "separate", str(path), "-o", folder, "--json", *program[1:]]
        stems = json.loads(subprocess.check_output(command))["stems"]
        return np.array([soundfile.read(stem, always_2d=True)[0] for stem in stems])


def best_grouping(references: Tracks, rate: int) -> Tracks:
    """The default's stems when each component is given to the source that owns most of it."""
    stems = Core(LIBRARY).step("best stems", rate, *references.transpose(0, 2, 1))
    return np.array([stem.T for stem in stems], float)


def ideal_binary_mask(references: Tracks) -> Tracks:
    spectra = signal.stft(references.transpose(0, 2, 1), nperseg=4096)[2]
    masks = abs(spectra) == abs(spectra).max(axis=0)
    stems: Tracks = signal.istft(masks * spectra.sum(axis=0))[1]
    return stems.transpose(0, 2, 1)[:, :references.shape[1]]


def figures_of(case: Path, options: argparse.Namespace, program: list[str]) -> dict[str, float]:
    references, rate = read_references(case, options)
    count = [] if options.auto else ["--sources", str(len(references))]
    if options.ceiling == "mask":
        stems = ideal_binary_mask(references)
    elif options.ceiling == "grouping":
        stems = best_grouping(references, rate)
    else:
        stems = separate(references.sum(axis=0), rate, program + count)
    figures = {"dB": improvement(stems, references)} if len(references) > 1 else {}
    if options.auto:
        error = abs(len(stems) - len(references))
        figures |= {"% right": 100.0 * (error == 0), "% within one": 100.0 * (error <= 1)}
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--auto", action="store_true", help="the program finds the count itself")
    parser.add_argument("--rate", type=int, help="resample the cases to this many hertz")
    parser.add_argument("--gain", type=float, default=0, help="in dB")
    parser.add_argument("--pan", type=float, help="spread the sources over this much of stereo")
    parser.add_argument("--ceiling", choices=["grouping", "mask"], help="in place of a program")
    parser.add_argument("--each", action="store_true", help="print every case")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options, program = parser.parse_args(sys.argv[1:split]), sys.argv[split + 1:]
    cases = [folder.parent for folder in sorted(options.cases.glob("*/*/references"))]
    if not cases or not (program or options.ceiling):
        parser.error("needs a folder with cases, and a program after --")

    table: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        rows = ["all", case.parent.name] + [f"{case.parent.name}/{case.name}"] * options.each
        for unit, value in figures_of(case, options, program).items():
            for row in rows:
                table[row][unit].append(value)
    for row, columns in table.items():
        print(f"{row:<12}", *(f"{np.mean(values):7.2f} {unit}" for unit, values in columns.items()))


if __name__ == "__main__":
    main()
