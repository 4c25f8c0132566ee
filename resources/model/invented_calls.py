"""Made-up species, whose calls vary from one to the next as those of real animals do."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import interpolate, signal

from clips import Floats, Random, add_at, log_uniform

Curve = NDArray[np.float64]


class Call(NamedTuple):
    """Its samples, and the box that a person would draw, in samples and cycles per sample."""

    samples: Floats
    start: int
    end: int
    low: float
    high: float


# It takes a number that drifts from call to call, as a bat's calls do when it nears something.
Species = Callable[[Random, float], Call]


def voiced(pitch: Curve, envelope: Curve, gain_of: Callable[[int, Curve], Curve], harmonics: int,
           boxed: float, boxes_all: bool) -> Call:
    """The box holds what reaches `boxed` of the peak, in all harmonics or only the strongest."""
    phase = 2 * np.pi * np.cumsum(pitch)
    numbers = np.arange(1, harmonics + 1)[:, None]
    pitches = numbers * pitch
    gains = np.array([gain_of(number + 1, each) for number, each in enumerate(pitches)])
    gains *= envelope * np.clip((0.49 - pitches) * 40, 0, 1)
    samples = (gains * np.sin(numbers * phase)).sum(axis=0).astype(np.float32)
    is_seen = gains >= boxed * gains.max()
    if not boxes_all:
        is_seen &= numbers == 1 + (gains ** 2).sum(axis=1).argmax()
    times = np.flatnonzero(is_seen.any(axis=0))
    blur = 1 / (times[-1] + 1 - times[0])
    return Call(samples, times[0], times[-1] + 1, max(pitches[is_seen].min() - blur, 0),
                min(pitches[is_seen].max() + blur, 0.5))


def swell(count: int, peak: float, sharpness: float) -> Curve:
    along = np.linspace(0, 1, count)
    curve: Curve = np.sin(np.pi * along ** (np.log(0.5) / np.log(peak))).clip(0) ** sharpness
    return curve


def bat(random: Random, rate: int, near_hz: float | None = None) -> Species:
    """A steep sweep with several harmonics, a sweep that levels out, or a nearly steady tone."""
    style = random.choice(3, p=[0.45, 0.3, 0.25])
    seconds = log_uniform(random, *[(0.0009, 0.005), (0.003, 0.013), (0.003, 0.03)][style])
    sweep = log_uniform(random, *[(0.3, 1.2), (0.15, 1.2), (0.01, 0.15)][style])
    bend = log_uniform(random, *[(0.8, 2), (2, 6), (0.7, 3)][style])
    hooks = random.uniform(0, 0.25, 2) * (random.random(2) < [0.1, 0.25, 0.6][style])
    loudest = int(random.integers(1, [4, 2, 3][style]))
    hz = (near_hz or log_uniform(random, 18e3, 105e3)) * np.exp(random.normal(0, 0.2))
    hz = min(hz, 0.3 * rate)
    width = log_uniform(random, 0.2, 0.7)
    peak, sharpness = random.uniform(0.25, 0.75), log_uniform(random, 0.6, 2.5)
    spreads = [log_uniform(random, *limits) for limits in
               [(0.06, 0.3), (0.006, 0.045), (0.06, 0.35), (0.03, 0.25)]]
    boxed, boxes_all = log_uniform(random, 0.06, 0.35), random.random() < 0.35

    def call(random: Random, drift: float) -> Call:
        longer, higher, wider, brighter = np.exp(
            spreads * (0.7 * random.normal(size=4) + 0.7 * drift * np.array([1, -0.6, -0.5, 0])))
        along = np.linspace(0, 1, max(int(seconds * longer * rate), 64))
        pitch = (1 + sweep * wider * (1 - along) ** bend) / (1 + sweep / 2 ** bend)
        pitch *= 1 - hooks[0] * (1 - along) ** 12 - hooks[1] * along ** 12
        centre = hz * brighter / rate

        def gain_of(_: int, frequencies: Curve) -> Curve:
            gains: Curve = 1 / (1 + (np.log(frequencies / centre) / width) ** 2) ** 2
            return gains

        envelope = swell(len(along), np.clip(peak + random.normal(0, 0.08), 0.1, 0.9), sharpness)
        envelope *= np.exp(np.interp(along, np.linspace(0, 1, 6), random.normal(0, 0.25, 6)))
        return voiced(pitch * hz * higher / rate / loudest, envelope, gain_of, loudest + 2, boxed,
                      boxes_all)

    return call


def syllable(random: Random, rate: int, hz: float, seconds: float,
             wobble: float) -> Callable[[Random, float, float], Call]:
    knots = random.normal(0, log_uniform(random, 0.02, 0.35), random.integers(2, 8))
    loudness = random.normal(0, 0.5, len(knots))
    buzz_hz = log_uniform(random, 25, 250)
    buzz = log_uniform(random, 0.02, 0.15) * (random.random() < 0.3)
    rough = log_uniform(random, 0.01, 0.2) * (random.random() < 0.25)
    fading = log_uniform(random, 0.02, 0.3) if hz > 1800 else random.uniform(0.3, 1)
    overtones = fading ** np.arange(8) * np.exp(random.normal(0, 0.6, 8))
    peak, sharpness = random.uniform(0.15, 0.85), log_uniform(random, 0.3, 1.5)

    def sung(random: Random, higher: float, longer: float) -> Call:
        along = np.linspace(0, 1, max(int(seconds * longer * rate), 64))
        places = np.linspace(0, 1, len(knots))
        own = knots * (1 + wobble * random.normal(0, 2)) + random.normal(0, wobble / 2, len(knots))
        hurried = along ** np.exp(random.normal(0, wobble))
        curve = interpolate.pchip_interpolate(places, own, hurried)
        curve += buzz * np.sin(2 * np.pi * buzz_hz * seconds * along + random.uniform(0, 7))
        curve += rough * np.repeat(random.normal(size=len(along) // 16 + 1), 16)[:len(along)]
        levels = np.interp(along, places, loudness + random.normal(0, 0.25, len(knots)))
        return voiced(np.minimum(hz * higher / rate * np.exp(curve), 0.46),
                      swell(len(along), peak, sharpness) * np.exp(levels),
                      lambda number, pitch: np.full_like(pitch, overtones[number - 1]),
                      int(np.clip(0.45 * rate / hz, 1, 8)), 0.1, True)

    return sung


def singer(random: Random, rate: int, near_hz: float | None = None) -> Species:
    """One note, or a song of phrases that each repeat a syllable or a pair of them."""
    hz = near_hz or log_uniform(random, *((2000, 7000) if random.random() < 0.7 else (150, 2000)))
    wobble = log_uniform(random, 0.01, 0.06)
    is_note = random.random() < 0.3
    pace = log_uniform(random, 0.04, 0.8) if is_note else log_uniform(random, 0.015, 0.15)
    phrases = []
    for _ in range(1 if is_note else random.integers(1, 5)):
        figure = [syllable(random, rate, min(hz * np.exp(random.normal(0, 0.22)), 0.4 * rate),
                           pace * np.exp(random.normal(0, 0.5)), wobble)
                  for _ in range(1 if is_note else random.integers(1, 3))]
        repeats = 1 if is_note or random.random() < 0.4 else log_uniform(random, 2, 12)
        phrases.append((figure, repeats, pace * log_uniform(random, 0.05, 0.9),
                        random.normal(0, 0.4), random.uniform(-0.5, 2)))
    pitch_spread, tempo_spread = log_uniform(random, 0.005, 0.04), log_uniform(random, 0.015, 0.12)
    count_spread = log_uniform(random, 0.03, 0.25)

    def song(random: Random, drift: float) -> Call:
        higher = np.exp(pitch_spread * (0.7 * drift + 0.7 * random.normal()))
        longer = np.exp(tempo_spread * random.normal())
        track = np.zeros(5 * rate, np.float32)
        place, end, low, high = 0, 0, 0.5, 0.0
        for figure, repeats, gap, level, crescendo in phrases:
            notes = [each(random, higher, longer) for each in figure]
            count = max(round(repeats * np.exp(count_spread * random.normal())), 1)
            for number in range(count):
                for note in notes if place < 4 * rate else []:
                    gain = np.exp(level + crescendo * number / count + random.normal(0, 0.15))
                    add_at(track, place, note.samples * np.float32(gain))
                    end = min(place + len(note.samples), len(track))
                    place = end + int(gap * longer * rate * np.exp(random.normal(0, 0.1)))
                    low, high = min(low, note.low), max(high, note.high)
        return Call(track[:end], 0, end, low, high)

    return song


def with_echoes(pulse: Floats, rate: int, random: Random, clutter: float) -> Floats:
    """A pulse with one echo that overlaps it, and some that are later, weaker and smeared."""
    response = np.zeros(int(0.045 * rate), np.float32)
    response[0] = 1
    response[int(log_uniform(random, 3e-5, 1.5e-3) * rate)] = random.uniform(0, 0.6)
    for _ in range(random.poisson(2)):
        length = int(log_uniform(random, 1, 0.008 * rate))
        smear = random.normal(size=length) * np.logspace(0, -1.5, length)
        smear *= clutter * log_uniform(random, 0.15, 1) / np.linalg.norm(smear)
        add_at(response, int(log_uniform(random, 0.001, 0.035) * rate), smear.astype(np.float32))
    echoed: Floats = signal.fftconvolve(pulse, response)
    return echoed
