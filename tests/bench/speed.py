#!/usr/bin/python3
"""Time stemma-cli's whole process beside scikit-learn's NMF alone, on one recording."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
import warnings
from pathlib import Path

import soundfile
from scipy import signal
from sklearn.decomposition import NMF

PEER = "scikit-learn, the paper's NMF alone"
PAPER = ["--preset", "paper"]
RUNS: dict[str, list[str]] = {
    "paper preset": PAPER,
    "paper preset, 250 accelerated iterations":
        PAPER + ["--solver", "accelerated", "--iterations", "250"],
    "default preset": [],
}


def time_peer(recording: Path) -> float:
    """In float32, the faster of scikit-learn's two paths."""
    samples = soundfile.read(recording, dtype="float32", always_2d=True)[0].mean(axis=1)
    magnitudes = abs(signal.stft(samples, nperseg=4096)[2])
    magnitudes /= magnitudes.mean()
    model = NMF(60, init="random", solver="mu", beta_loss=1, max_iter=1000, tol=0, random_state=0)
    began = time.perf_counter()
    model.fit_transform(magnitudes)
    return time.perf_counter() - began


def time_stemma(program: Path, recording: Path, options: list[str]) -> tuple[float, float]:
    """Seconds, and the final divergence."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        output = subprocess.check_output(
            [str(program), "separate", str(recording), "-o", folder, "--json", *options])
        return time.perf_counter() - began, json.loads(output)["divergence"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path, help="at 44.1 or 48 kHz")
    parser.add_argument("--program", type=Path, default=Path("build/bin/stemma-cli"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    warnings.simplefilter("ignore")

    seconds: dict[str, list[float]] = {name: [] for name in [PEER, *RUNS]}
    notes = {PEER: ""}
    # In turn, so that a change in the machine's load reaches all alike.
    for _ in range(options.rounds):
        seconds[PEER].append(time_peer(options.recording))
        # OpenBLAS's threads spin for a moment after their last product.
        time.sleep(0.5)
        for name, arguments in RUNS.items():
            taken, divergence = time_stemma(options.program, options.recording, arguments)
            seconds[name].append(taken)
            notes[name] = f"divergence {divergence:.0f}"
    for name, times in seconds.items():
        median = statistics.median(times)
        ratio = statistics.median(seconds[PEER]) / median
        print(f"{name:<42}{median:8.2f} s {ratio:6.1f}x  {notes[name]}")


if __name__ == "__main__":
    main()
