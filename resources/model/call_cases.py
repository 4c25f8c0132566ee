"""Recordings with known calls in them, and one boxed example of those."""

import zlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import fft, ndimage, signal

from clips import RATE as CLIP_RATE
from clips import (Floats, Random, add_at, filtered, log_uniform, one_of, played_at, read_clip,
                   room_response)
from invented_calls import Call, Species, bat, singer, with_echoes

RATE = CLIP_RATE // 2
BAT_RATES = (256000, 384000, 500000)
FAMILIES = ("bats", "singers", "recorded")
CALLERS = ("baby_cry", "bird", "cat", "dog_bark", "doorbell", "farm_animal", "horn_whistle",
           "insect", "ringtone", "rooster")


class Case(NamedTuple):
    rate: int
    source: Floats  # the recording that has the example
    box: tuple[float, float, float, float]  # its start and end, and its lowest and highest hertz
    scene: Floats
    calls: Floats  # the start and end of each in the scene, in seconds
    is_own: bool  # whether the source is the scene


@cache
def halved(path: Path) -> Floats:
    sound: Floats = signal.resample_poly(read_clip(path), 1, 2).astype(np.float32)
    return np.array((sound - sound.mean()) / sound.std(), np.float32)


def band_of(sound: Floats, share: float) -> tuple[float, float]:
    """In cycles per sample, without this share of the energy at either end."""
    energies = np.cumsum(abs(fft.rfft(sound)) ** 2)
    low, high = np.searchsorted(energies, np.array([share, 1 - share]) * energies[-1])
    return low / len(sound), (high + 1) / len(sound)


@cache
def kinds_in(path: Path, pause: float) -> list[list[Floats]]:
    """For each sound of a clip, those of much the same length and spectrum, with no background."""
    hop = 128
    cells = signal.stft(halved(path), nperseg=4 * hop, noverlap=3 * hop)[2]
    powers = abs(cells) ** 2
    floors = 5 * np.quantile(powers, 0.3, axis=1, keepdims=True)
    gains = (1 - floors / (ndimage.uniform_filter(powers, 3) + 1e-20)).clip(0, 1)
    gains[:4] = 0
    clean = signal.istft(cells * gains, nperseg=4 * hop, noverlap=3 * hop)[1].astype(np.float32)
    powers *= gains ** 2
    level = powers.sum(axis=0)
    is_loud = np.pad(level > max(level.max() / 100, 8 * np.quantile(level, 0.3)), 1000)
    is_loud = ndimage.binary_closing(is_loud, np.ones(int(pause * RATE / hop)))[1000:-1000]
    spans = [span for span, in ndimage.find_objects(ndimage.label(is_loud)[0])
             if 0.04 < (span.stop - span.start) * hop / RATE < 3.5]
    sounds = [clean[max(span.start - 2, 0) * hop:(span.stop + 2) * hop] for span in spans]
    spectra = [ndimage.gaussian_filter1d(powers[:, span].sum(axis=1), 2) ** 0.5 for span in spans]
    return [[other for other, its in zip(sounds, spectra)
             if abs(np.log(len(other) / len(sound))) < 0.25 and np.corrcoef(own, its)[0, 1] > 0.9]
            for sound, own in zip(sounds, spectra)]


def level_in(sound: Floats, low: float, high: float) -> float:
    """The root of the mean square inside a band."""
    size = fft.next_fast_len(len(sound), real=True)
    cells = fft.rfft(sound, size)[int(low * size):int(high * size) + 1]
    return float(np.sqrt(2 * (abs(cells) ** 2).sum() / size / len(sound))) + 1e-12


class CaseMaker:
    def __init__(self, clips: Path, rooms: Path, corpora: list[Path], is_held_out: bool) -> None:
        """One file in five is held out, to validate on."""
        def files(*folders: Path) -> list[Path]:
            found = sorted(path for folder in folders for path in folder.rglob("*.*"))
            return [path for path in found
                    if (zlib.crc32(path.name[:6].encode()) % 5 == 0) == is_held_out]

        def of_kind(kind: str) -> list[Path]:
            return files(*(corpus / kind for corpus in corpora))

        self.rooms = [read_clip(path) for path in sorted(rooms.iterdir())]
        self.ambience = of_kind("ambience")
        animals = of_kind("animal")
        # Long files are field recordings, which matter most.
        self.animals = animals + 4 * [path for path in animals if path.stat().st_size > 60_000]
        self.callers = self.animals + files(*(clips / name for name in CALLERS))
        self.others = [self.animals, self.animals, self.ambience, of_kind("event"),
                       of_kind("instrument"), of_kind("speech")[::10]]

    def recorded(self, random: Random) -> Species:
        kinds: list[list[Floats]] = []
        while not kinds:
            kinds = kinds_in(one_of(random, self.callers), one_of(random, (0.04, 0.25)))
        kind = one_of(random, kinds)
        speed, share = 2 ** random.normal(0, 0.3), log_uniform(random, 0.003, 0.04)

        def call(random: Random, drift: float) -> Call:
            sound = played_at(one_of(random, kind), speed * np.exp(0.02 * drift))
            along = np.linspace(0, 1, len(sound))
            gains = np.exp(np.interp(along, np.linspace(0, 1, 5), random.normal(0, 0.25, 5)))
            return Call((sound * gains).astype(np.float32), 0, len(sound), *band_of(sound, share))

        return call

    def background(self, length: int, random: Random, is_ultrasound: bool) -> Floats:
        hiss = filtered(random.standard_normal(min(length, 1 << 18), np.float32), random)
        track = np.resize(hiss / hiss.std(), length) * (1 if is_ultrasound else 0.03)
        for layer in range(random.integers(0, 2) if is_ultrasound else random.integers(1, 4)):
            place = 0
            while place < length:
                files = one_of(random, self.others) if layer > 0 or is_ultrasound else self.ambience
                sound = halved(one_of(random, files))
                sound = sound[random.integers(max(len(sound) - 15 * RATE, 1)):][:15 * RATE]
                if layer > 0:
                    # There are few recordings of animals, so each comes at many pitches.
                    times = np.arange(0, len(sound), log_uniform(random, 0.6, 1.5))
                    sound = np.interp(times, np.arange(len(sound)), sound).astype(np.float32)
                add_at(track, place, sound * np.float32(log_uniform(random, 0.3, 1.5)))
                place += len(sound)
        return track

    def scene(self, species: list[Species], rate: int, length: int,
              random: Random) -> tuple[Floats, Floats]:
        """With a box and a clearness in decibels for each call of the first species."""
        is_bat = rate != RATE
        track = self.background(length, random, is_bat)
        quiet = track[:1 << 19].copy()
        boxes = []
        for sing in species:
            usual = sing(random, 0)
            noise = level_in(quiet, usual.low, usual.high)
            clear_db, spread_db = random.uniform(5, 38 if is_bat else 28), random.uniform(1, 9)
            clutter = log_uniform(random, 0.03, 0.5)
            room = (np.ones(1, np.float32) if is_bat
                    else room_response(self.rooms, random)[:RATE // 2])
            room = np.array(room * log_uniform(random, 0.1, 1.5) / np.linalg.norm(room), np.float32)
            place, drift = random.integers(length // 20), random.normal()
            rest = max(length / random.uniform(6, 12) - len(usual.samples), len(usual.samples) / 3)
            # Many animals call in bouts, and a bat does so when it nears something.
            bout = log_uniform(random, 2, 8) if random.random() < (0.6 if is_bat else 0.35) else 1
            gap = (max(log_uniform(random, 0.004, 0.05) * rate, len(usual.samples)) if is_bat
                   else log_uniform(random, 0.3, 4) * len(usual.samples))
            while True:
                drift = 0.8 * drift + 0.6 * random.normal()
                call = sing(random, drift)
                if place + len(call.samples) > length:
                    break
                decibels = clear_db + spread_db * random.normal()
                sound = call.samples * (noise * 10 ** (decibels / 20) / (call.samples.std() + 1e-9))
                if is_bat:
                    sound = with_echoes(sound, rate, random, clutter)
                else:
                    add_at(track, place, signal.fftconvolve(sound, room).astype(np.float32))
                add_at(track, place, filtered(sound, random) if random.random() < 0.2 else sound)
                if sing is species[0]:
                    boxes.append([(place + call.start) / rate, (place + call.end) / rate,
                                  call.low * rate, call.high * rate, decibels])
                pause = (rest * np.sqrt(bout) * random.uniform(0.4, 1.6)
                         if random.random() < 1 / bout else gap * random.uniform(0.7, 1.3))
                place += len(call.samples) + int(pause)
        return track, np.array(boxes, np.float32).reshape(-1, 5)

    def case(self, family: str, random: Random) -> Case:
        rate = one_of(random, BAT_RATES) if family == "bats" else RATE

        def species(kind: str, near_hz: float | None = None) -> Species:
            if kind == "recorded":
                return self.recorded(random)
            return (bat if kind == "bats" else singer)(random, rate, near_hz)

        sought = species(family)
        usual = sought(random, 0)
        near_hz = np.sqrt(max(usual.low, usual.high / 4) * usual.high) * rate
        rivals = [species("bats" if family == "bats" else one_of(random, FAMILIES[1:]), near_hz)
                  for _ in range(random.integers(0, 3))]
        length = int(np.clip(60 * len(usual.samples), *((0.9 * rate, 2 * rate) if family == "bats"
                                                        else (12 * rate, 60 * rate))))
        scene, boxes = self.scene([sought, *rivals], rate, length, random)
        is_own = bool(random.random() < 0.6)
        source, choices = ((scene, boxes) if is_own
                           else self.scene([sought], rate, length // 2, random))
        if len(choices) < 2:
            return self.case(family, random)
        # People box one of the clearer calls, and not always tightly.
        clearer = choices[choices[:, 4] >= np.quantile(choices[:, 4], 0.4)]
        start, end, low, high, _ = one_of(random, list(clearer))
        slack = random.uniform(-0.05, 0.1 if random.random() < 0.7 else 0.4, 4)
        box = (max(start - slack[0] * (end - start), 0), end + slack[1] * (end - start),
               max(low - slack[2] * (high - low), 0), min(high + slack[3] * (high - low), rate / 2))
        if family != "bats":
            # Most of an archive has no call.
            scene = np.concatenate([scene, self.background(60 * rate, random, False)])
        return Case(rate, source, box, scene, boxes[:, :2], is_own)
