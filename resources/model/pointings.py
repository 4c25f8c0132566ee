"""What users point at in random mixtures, and how they do it."""

from dataclasses import dataclass, field

import numpy as np
from scipy import signal

from clips import RATE, Floats, Random, add_at, filtered, log_uniform, played_at
from mixer import Mixer, Mixture
from realistic import RealisticMixer, at_level

EVEN_ODDS = 0.3
POINTED_ODDS = {"sound": 1.0, "voice": 0.25, "background": 0.1}
MOST_POINTED = 3
ELSEWHERE_ODDS = 0.3  # that an example comes from another recording
ABSENT_ODDS = 0.4  # that a sound is also sought which is not in the mixture
WINDOW = 2048


@dataclass
class Pointed:
    """One example of a sound."""

    boxes: Floats  # rows of start and end in seconds, and low and high in hertz
    # Another recording at RATE, or else empty for the mixture itself.
    samples: Floats = field(default_factory=lambda: np.zeros((1, 0), np.float32))
    has_only_spectra: bool = False


def extent(axis: Floats, energy: Floats, slack: float, random: Random) -> list[float]:
    """Tight, cutting the ends off, or up to about twice as long."""
    cut = 0.01 * 10 ** random.uniform(-0.5, 1) if random.random() < 0.6 else 0.01
    first, last = np.searchsorted(energy.cumsum(dtype=float) / energy.sum(dtype=float),
                                  [cut, 1 - cut])
    low, high = axis[max(first - 1, 0)], axis[min(last + 1, len(axis) - 1)]
    margins = random.random(2) ** 4 * (slack + (high - low) / 2)
    return [max(low - margins[0], 0), min(high + margins[1], axis[-1])]


def boxes_round(track: Floats, rate: int, random: Random, band_odds: float = 0.8) -> Floats:
    """A box round one of the louder occurrences, a time range, or a stroke along it."""
    hertz, times, cells = signal.stft(track, rate, nperseg=WINDOW, padded=False)
    power = abs(cells) ** 2 + 1e-20
    course = power.sum(axis=0, dtype=float)
    moment = random.choice(times, p=course ** 3 / (course ** 3).sum())
    near = abs(times - moment) < random.choice([0.4, 0.8, 1.5, 1.5, 2.5])
    start, end = extent(times[near], course[near], 0.2, random)
    manner = random.random()
    if manner < 0.08:
        centres = np.arange(start + 0.05, end + 0.05, 0.1).clip(0, times[-1])
        ridge = hertz[power[:, np.searchsorted(times, centres)].argmax(axis=0)]
        return np.transpose([(centres - 0.06).clip(0), centres + 0.06, 0.85 * ridge,
                             1.15 * ridge + 60]).astype(np.float32)
    band = ([0, rate / 2] if manner < 1 - band_odds
            else extent(hertz, power[:, near].sum(axis=1), 300, random))
    return np.array([[start, end, *band]], np.float32)


def recorded_elsewhere(track: Floats, mixer: RealisticMixer, random: Random) -> Pointed:
    """Part of a track at RATE, as another take of it: alone, or boxed in another background."""
    start, end = (int(seconds * RATE) for seconds in boxes_round(track, RATE, random)[0, :2])
    take = played_at(track[start:max(end, start + RATE // 4)], 2 ** random.normal(0, 0.04))
    take = mixer.perhaps_indoors(filtered(take, random) if random.random() < 0.4 else take, random)
    has_only_spectra = random.random() < 0.25
    if random.random() < 0.5:
        return Pointed(np.array([[0, len(take) / RATE, 0, RATE / 2]], np.float32), take[None],
                       has_only_spectra)
    alone = np.zeros(len(take) + 4 * RATE, np.float32)
    add_at(alone, 2 * RATE, at_level(take, random.uniform(0, 20)))
    return Pointed(boxes_round(alone, RATE, random),
                   (alone + at_level(mixer.ambience(len(alone), random), 0))[None],
                   has_only_spectra)


def mixture_to_point_at(mixer: RealisticMixer, random: Random) -> tuple[Mixture, list[int]]:
    """With the numbers of the sources that are pointed at."""
    if random.random() < EVEN_ODDS:
        mixture = Mixer.mixture(mixer, random)
    else:
        mixture = mixer.recording(random, log_uniform(random, 7, 26))
    kinds = mixture.kinds or ("sound",) * len(mixture.sources)
    chosen = [number for number in random.permutation(len(kinds)).tolist()
              if random.random() < POINTED_ODDS[kinds[number]]]
    return mixture, chosen[:MOST_POINTED]


def examples_of(mixture: Mixture, number: int, mixer: RealisticMixer,
                random: Random) -> list[Pointed]:
    track = mixture.sources[number].sum(axis=0)
    count = 2 if random.random() < 0.1 else 1
    if random.random() < ELSEWHERE_ODDS:
        track = signal.resample_poly(track, RATE, mixture.rate).astype(np.float32)
        return [recorded_elsewhere(track, mixer, random) for _ in range(count)]
    return [Pointed(boxes_round(track, mixture.rate, random)) for _ in range(count)]


def absent_examples(mixer: RealisticMixer, random: Random) -> list[Pointed]:
    if random.random() > ABSENT_ODDS:
        return []
    return [recorded_elsewhere(mixer.occurrences(6 * RATE, random), mixer, random)]
