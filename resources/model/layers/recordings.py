"""Reads the clips to fit on, and holds some groups of them out."""

import csv
import os
import zlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import torch
from scipy import signal
from torch import Tensor

import invented
from cells import RATE
from device import DEVICE

BLOCK = 2048
HELD_OUT_PERCENT = 5
STEADY = {"crowd", "engine", "fire", "helicopter", "insect", "rain", "sea_waves", "wind"}
SUNG = {"singing", "voice"}  # Left out: neither speech nor clearly another sound.

# How much of each role comes from each kind of clip.
ROLES = {
    "voice": {"speech": 0.76, "packaged speech": 0.24},
    "background": {"ambience": 0.66, "steady": 0.12, "invented background": 0.22},
    "sound": {"event": 0.32, "classed": 0.14, "animal": 0.13, "instrument": 0.21, "steady": 0.02,
              "invented sound": 0.18},
}


class Clip(NamedTuple):
    kind: str
    group: str
    samples: Tensor  # Half precision, at RATE, with a peak of 1.
    powers: invented.Wave  # Of each BLOCK.


def make_clip(kind: str, group: str, wave: invented.Wave) -> Clip:
    size = np.abs(wave)
    audible = np.flatnonzero(size >= 0.002 * size.max())
    wave = (wave[audible[0]:audible[-1] + 1] / (size.max() + 1e-20)).astype(np.float32)
    wave = np.pad(wave, (0, -len(wave) % BLOCK))
    powers = wave.reshape(-1, BLOCK).var(axis=1).astype(np.float64) + 1e-12
    return Clip(kind, group, torch.from_numpy(wave).half().to(DEVICE), powers)


def read_wave(path: Path) -> invented.Wave:
    samples, rate = soundfile.read(path, always_2d=True, dtype="float32")
    return np.asarray(signal.resample_poly(samples.mean(axis=1) - samples.mean(), RATE, rate))


def listed(corpora: list[Path], classes: Path) -> list[tuple[str, str, Path]]:
    """Each file's kind and group."""
    files = []
    for corpus in corpora:
        with open(corpus / "CREDITS.csv", encoding="utf-8") as table:
            for row in csv.DictReader(table):
                kind = row["file"].split("/")[0]
                if kind == "speech" and row["source"].startswith("debian:"):
                    kind = "packaged speech"
                files.append((kind, row["group"], corpus / row["file"]))
    for path in sorted(classes.glob("*/*")):
        name = path.parent.name
        kind = "steady" if name in STEADY else name if name in {"speech", *SUNG} else "classed"
        files.append((kind, f"class {name}", path))
    return [file for file in files if file[0] not in SUNG]


def is_held_out(clip: Clip) -> bool:
    """Packaged talkers and classes are never held out, as they may come under several names."""
    return (clip.kind != "packaged speech" and not clip.group.startswith("class ")
            and zlib.crc32(clip.group.encode()) % 100 < HELD_OUT_PERCENT)


def read_clips(corpora: list[Path], classes: Path) -> list[Clip]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda file: make_clip(file[0], file[1], read_wave(file[2])),
                             listed(corpora, classes)))


def invent(make: Callable[[invented.Random], invented.Wave], count: int) -> list[invented.Wave]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda seed: make(np.random.default_rng(seed)).astype(np.float32),
                             range(count)))


def invent_clips(count: int) -> list[Clip]:
    made = [("invented background", wave) for wave in invent(invented.background, count)]
    made += [("invented sound", wave) for wave in invent(invented.sound, 3 * count)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda item: make_clip(item[0], "", item[1]), made))


def room_tails(folder: Path, count: int) -> Tensor:
    """Invented rooms, and measured ones from 1 ms after the direct sound, with unit energy."""
    tails = invent(invented.room, count)
    for path in sorted(folder.iterdir()):
        wave = read_wave(path)
        wave = wave[int(np.abs(wave).argmax()):][:invented.ROOM_SAMPLES]
        wave[:RATE // 1000] = 0
        wave = np.pad(wave / np.linalg.norm(wave), (0, invented.ROOM_SAMPLES - len(wave)))
        tails += [wave] * (1 + count // 40)
    return torch.from_numpy(np.stack(tails)).float().to(DEVICE)


def clip_weight(clip: Clip, group_size: int) -> float:
    """Favours long clips and small groups, and speech that has little noise of its own."""
    weight = float(len(clip.powers) ** 0.6 / group_size ** 0.3)
    if "speech" in clip.kind:
        quiet, loud = np.percentile(clip.powers, [5, 85])
        weight *= float(np.interp(10 * np.log10(loud / quiet), [18, 34], [0.03, 1]))
    return weight


class Shelf:
    """Clips end to end, and for each role the running sum of each block's chance to be drawn."""

    def __init__(self, clips: list[Clip]) -> None:
        self.samples = torch.cat([clip.samples for clip in clips])
        blocks = torch.tensor([len(clip.powers) for clip in clips], device=DEVICE)
        self.start = (BLOCK * (blocks.cumsum(0) - blocks)).repeat_interleave(blocks)
        self.length = (BLOCK * blocks).repeat_interleave(blocks)
        sizes = Counter(clip.group for clip in clips)
        weights = [clip_weight(clip, sizes[clip.group]) for clip in clips]
        totals: dict[str, float] = {}
        for clip, weight in zip(clips, weights):
            totals[clip.kind] = totals.get(clip.kind, 0) + weight
        self.chances = {}
        for role, shares in ROLES.items():
            # A sound is drawn where it is loud, or its clip's own noise would stand for it.
            places = [clip.powers ** (role == "sound") for clip in clips]
            self.chances[role] = torch.from_numpy(np.concatenate([
                place / place.sum() * weight / totals[clip.kind] * shares.get(clip.kind, 0)
                for clip, weight, place in zip(clips, weights, places)]).cumsum()).to(DEVICE)
