#!/usr/bin/python3
"""Score the separation of long recordings. docs/quality.md says what each figure means."""

import argparse
import json
import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

Samples = NDArray[np.float32]
RATE = 48000


def mono(path: Path) -> Samples:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return np.asarray(signal.resample_poly(samples.mean(axis=1), RATE, rate), np.float32)


def si_sdr(estimate: Samples, truth: Samples) -> float:
    heard, true = estimate.astype(float), truth.astype(float)
    target = true * (heard @ true) / (true @ true)
    return float(10 * np.log10((target @ target + 1e-30) / (((heard - target) ** 2).sum() + 1e-30)))


def run(program: Path, *arguments: object) -> None:
    subprocess.run([program, *map(str, arguments), "--overwrite"], check=True,
                   stdout=subprocess.DEVNULL)


def best_branch(matrices: Path, mixture: Samples, truth: Samples, start: float) -> list[int]:
    """The components of the branch whose plain mask comes nearest to the truth."""
    arrays = dict(np.load(matrices))
    window = 2 * (len(arrays["frequencies"]) - 1)
    _, times, mixed = signal.stft(mixture, RATE, nperseg=window)
    true = signal.stft(truth, RATE, nperseg=window)[2]
    activations = np.array([np.interp(start + times, arrays["times"], row)
                            for row in arrays["activations"]])
    whole = arrays["bases"] @ activations
    branches = [[leaf] for leaf in range(len(activations))]
    for left, right, _, _ in arrays["linkage"]:
        branches.append(branches[int(left)] + branches[int(right)])

    def likeness(branch: list[int]) -> float:
        own = arrays["bases"][:, branch] @ activations[branch]
        masked = mixed * own**2 / (own**2 + (whole - own) ** 2 + 1e-30)
        return float(abs(np.vdot(masked, true)) / (np.linalg.norm(masked) + 1e-30))

    return max(branches, key=likeness)


def pin(project: Path, branch: list[int]) -> None:
    """Leaves two sources: the branch, and all else."""
    with zipfile.ZipFile(project) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files["project.json"])
    everything = {part for source in manifest["sources"] for part in source["components"]}
    manifest["sources"] = [
        {**manifest["sources"][0], "id": number, "pinned": True, "components": sorted(parts)}
        for number, parts in enumerate([set(branch), everything - set(branch)], 1)]
    files["project.json"] = json.dumps(manifest).encode()
    with zipfile.ZipFile(project, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)


def field_sound(beds: list[Samples], minutes: float, random: np.random.Generator) -> Samples:
    """Pieces at other speeds and levels, so that no moment comes twice."""
    pieces: list[Samples] = []
    while sum(map(len, pieces)) < minutes * 60 * RATE:
        bed = beds[random.integers(len(beds))]
        piece = signal.resample_poly(bed, 20, random.integers(17, 24))
        pieces.append((piece * random.uniform(0.01, 0.03) / bed.std()).astype(np.float32))
    return np.asarray(np.concatenate(pieces)[:int(minutes * 60 * RATE)], np.float32)


def rare_sound(program: Path, field: Samples, clip: Samples, at: int, folder: Path) -> float:
    """The improvement over the loudest 2 s of the clip, put in once at the field's level there."""
    energy = np.cumsum(clip.astype(float) ** 2)
    length = min(2 * RATE, len(clip) - 1)
    truth = clip[int(np.argmax(energy[length:] - energy[:-length])):][:length]
    mixture = field.copy()
    there = mixture[at:at + length]
    truth = truth * there.std() / truth.std()
    there += truth
    soundfile.write(folder / "field.wav", mixture, RATE, "FLOAT")
    project, matrices = folder / "field.stemma", folder / "field.npz"
    run(program, "separate", folder / "field.wav", "--save-project", project,
        "--matrices", matrices)
    pin(project, best_branch(matrices, there, truth, at / RATE))
    run(program, "export", project, "-o", folder, "--only", "source-1",
        "--start", at / RATE, "--end", (at + length) / RATE)
    return si_sdr(mono(folder / "source-1.wav"), truth) - si_sdr(there, truth)


def pair_score(program: Path, sources: list[Samples], folder: Path) -> float:
    mixture = sources[0] + sources[1]
    soundfile.write(folder / "pair.wav", mixture, RATE, "FLOAT")
    run(program, "separate", folder / "pair.wav", "-o", folder, "--sources", 2)
    stems = [mono(folder / f"source-{number}.wav") for number in (1, 2)]
    best = max(sum(map(si_sdr, order, sources)) for order in (stems, stems[::-1]))
    return (best - sum(si_sdr(mixture, source) for source in sources)) / 2


def repeated(source: Samples, minutes: float, random: np.random.Generator) -> Samples:
    pieces: list[Samples] = []
    while sum(map(len, pieces)) < minutes * 60 * RATE:
        pieces += [source, np.zeros(random.integers(3 * RATE), np.float32)]
    return np.asarray(np.concatenate(pieces)[:int(minutes * 60 * RATE)], np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--field", type=Path, help="a folder of field recordings")
    parser.add_argument("--rare", type=Path, nargs="*", default=[], help="clips to hide in them")
    parser.add_argument("--cases", type=Path, nargs="*", default=[],
                        help="folders that each hold the two sources of a mixture")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--program", type=Path, default=Path("build/bin/stemma-cli"))
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    gains, changes = [], []
    with tempfile.TemporaryDirectory() as scratch:
        if options.rare:
            field = field_sound(list(map(mono, sorted(options.field.iterdir()))), 30, random)
        for clip in options.rare:
            at = int(random.integers(len(field) // RATE - 2)) * RATE
            gains.append(rare_sound(options.program, field, mono(clip), at, Path(scratch)))
            print(f"{clip.name} once in 30 min: {gains[-1]:.1f} dB", flush=True)
        for case in options.cases:
            sources = list(map(mono, sorted(case.iterdir())))
            short = pair_score(options.program, sources, Path(scratch))
            long = pair_score(options.program, [repeated(source, 10, random) for source in sources],
                              Path(scratch))
            changes.append(long - short)
            print(f"{case}: {short:.1f} dB, and {long:.1f} dB over 10 min", flush=True)
    for name, values in [("rare sounds gain", gains), ("repeating changes a score by", changes)]:
        if values:
            print(f"{name} {np.mean(values):.1f} dB in the mean, and {min(values):.1f} at worst")


if __name__ == "__main__":
    main()
