"""Random searches for saved sounds, whose true answers are known."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

import synthetic
from bridge import Core
from clips import RATE, Floats, Random, filtered, in_room, log_uniform, played_at, room_response
from mixer import Mixer, draw_rate, laid_out

RATE_ODDS = {16000: 0.25, 32000: 0.25, 44100: 0.25, 48000: 0.25}


@dataclass
class Search:
    """One sound in one joint fit."""

    evidence: list[Floats]  # what the step "sound features" takes
    present: bool
    energies: Floats  # each component's share of the mixture
    shares: Floats  # the sound's share of each component


def search_of(evidence: list[Floats], own: Floats, others: Floats) -> Search:
    """From the magnitudes of the sound and of all else in the mixture, as frames x bands."""
    spectra, activations = evidence[:2]
    model = activations @ spectra + 1e-20
    wanted, energies = ((power / model @ spectra.T * activations).sum(axis=0)
                        for power in (own ** 2, own ** 2 + others ** 2))
    return Search(evidence, bool(own.any()), energies / energies.sum(), wanted / (energies + 1e-30))


def two_takes(mixer: Mixer, kind: int, length: int, call: bool,
              random: Random) -> tuple[Floats, Floats]:
    """Two stretches of a long sound, or a short one at two speeds. A call is the loudest part."""
    if random.random() < 0.1:
        sound = synthetic.any_sound(random)
    else:
        sound = mixer.recorded(kind, 2 * min(length, 4 * RATE), random)
    level = np.cumsum(abs(sound), dtype=np.float64)
    middle = int(np.searchsorted(level, level[-1] * random.uniform(0.35, 0.65)))
    takes = [sound[:middle], sound[middle:]]
    if call:
        size = min(int(RATE * log_uniform(random, 0.3, 1.5)), len(sound))
        energy = np.cumsum(np.append(0, sound ** 2))
        sound = sound[(energy[size:] - energy[:-size]).argmax():][:size]
    if call or min(map(len, takes)) < RATE / 4:
        takes = [sound, played_at(sound, 2 ** random.normal(0, 0.03))]
    first = int(random.integers(2))
    example = takes[first]
    if random.random() < 0.25:
        example = filtered(example, random)
    if random.random() < 0.15:
        example = in_room(example, room_response(mixer.rooms, random))
    return example, takes[1 - first]


def band_of(example: Floats, random: Random) -> tuple[float, float]:
    """As a user would box it."""
    power = np.cumsum(abs(fft.rfft(example)) ** 2, dtype=np.float64)
    low, high = np.searchsorted(power, power[-1] * np.array([0.03, 0.97])) * RATE / len(example)
    return low * random.uniform(0.6, 1), high * random.uniform(1, 1.5) + 200


def heard(sound: Floats, band: tuple[float, float], rate: int) -> Floats:
    """Inside a band, at another rate."""
    size = 480 * fft.next_fast_len(len(sound) // 480 + 1, real=True)
    spectrum, hertz = fft.rfft(sound, size), fft.rfftfreq(size, 1 / RATE)
    spectrum[(hertz < band[0]) | (hertz > band[1])] = 0
    result: Floats = fft.irfft(spectrum, size * rate // RATE)
    return result[:len(sound) * rate // RATE]


def searches_of(mixer: Mixer, core: Core, random: Random) -> list[Search]:
    """The first sound is in the mixture seven times in ten, and any second one half as often."""
    rare = random.random() < 0.2
    call = rare and random.random() < 0.6
    length = int(RATE * (log_uniform(random, 6, 25) if rare else random.uniform(2.5, 6)))
    odds = np.sqrt(mixer.odds) / np.sqrt(mixer.odds).sum()
    kinds = random.choice(len(mixer.classes), 5, replace=False, p=odds)
    examples, tracks = [], []
    for number in range(1 + (random.random() < 0.25)):
        example, take = two_takes(mixer, kinds[number], length, call, random)
        span = int(RATE * log_uniform(random, 0.5, 4)) if rare else length
        track = laid_out(take, span, 0, random)
        level = 10 ** (random.uniform(-13, 9) / 20) * (random.random() < 0.7 / (1 + number))
        track = track * (level / (track.std() + 1e-20))
        start = int(random.integers(length - span + 1))
        examples.append(example)
        tracks.append(np.pad(track, (start, length - span - start)))
    others = [laid_out(mixer.recorded(kind, length, random), length, 0, random)
              for kind in kinds[2:3 + random.choice(3, p=[0.45, 0.4, 0.15])]]
    background = np.sum([other / (other.std() + 1e-20) * log_uniform(random, 0.5, 1)
                         for other in others], axis=0)
    tracks.append(background / (background.std() + 1e-20))

    boxed = len(examples) == 1 and random.random() < (0.7 if rare else 0.15)
    band = band_of(examples[0], random) if boxed else (0, RATE)
    rate = draw_rate(RATE_ODDS, random)
    own_rate = rate if random.random() < 0.7 else int(random.choice(list(RATE_ODDS)))
    tracks = [heard(track, band, rate) for track in tracks]
    mixture = np.sum(tracks, axis=0)
    given = [table for example in examples
             for table in (heard(example, band, own_rate), np.array(own_rate, np.float32))]
    fit = core.step("joint fit", mixture, rate, *given)
    levels = [core.step("magnitudes", track, rate)[0] * abs(track).max() for track in tracks]
    return [search_of([*fit[:3], spectra, activations], levels[number],
                      np.sqrt(np.sum(np.delete(levels, number, axis=0) ** 2, axis=0)))
            for number, (spectra, activations) in enumerate(zip(fit[3::2], fit[4::2]))
            if len(spectra)]
