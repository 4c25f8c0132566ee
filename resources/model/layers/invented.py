"""Synthetic backgrounds, sounds and rooms, for what the recordings hold too little of."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, signal

from cells import RATE

Wave = NDArray[np.float64]
Random = np.random.Generator

BACKGROUND_SAMPLES = 3 << 17
ROOM_SAMPLES = 1 << 16


def ratio(random: Random, low: float, high: float) -> float:
    return float(low * (high / low) ** random.random())


def clock(length: int) -> Wave:
    return np.arange(length) / RATE


def sine(turns: Wave) -> Wave:
    return np.asarray(np.sin((turns - np.floor(turns)).astype(np.float32) * np.float32(2 * np.pi)))


def wander(random: Random, length: int, hertz: float) -> Wave:
    """A random curve of about unit size that turns this often."""
    knots = random.normal(size=int(length / RATE * hertz) + 3)
    return np.interp(clock(length) * hertz + random.random(), np.arange(len(knots)), knots)


def unit(wave: Wave) -> Wave:
    return np.asarray(wave / (wave.std() + 1e-12))


def coloured(random: Random, wave: Wave, centre: float, octaves: float) -> Wave:
    """Keeps an uneven band of this half-width."""
    size = fft.next_fast_len(len(wave), True)
    away = np.log2(np.maximum(fft.rfftfreq(size, 1 / RATE), 10) / centre) / octaves
    ripple = np.interp(away, np.linspace(-6, 6, 24), random.normal(0, 0.4, 24))
    shape = (np.exp(ripple) / (1 + away**4)).astype(np.float32)
    return unit(fft.irfft(fft.rfft(wave.astype(np.float32), size) * shape, size)[:len(wave)])


def hiss(random: Random, length: int, low: float = 60, high: float = 10000) -> Wave:
    return coloured(random, random.normal(size=length), ratio(random, low, high),
                    ratio(random, 0.3, 4))


def partials(random: Random, hertz: Wave, most: int) -> Wave:
    turns, slope, wave = hertz.cumsum() / RATE, random.uniform(0.3, 2.5), np.zeros(len(hertz))
    for number in range(1, min(most, int(22000 / hertz.max())) + 1, random.choice([1, 1, 2])):
        wave += sine(number * turns + random.random()) * random.lognormal(0, 0.7) / number**slope
    return unit(wave)


def pulses(random: Random, length: int, hertz: float) -> Wave:
    turns = (hertz * (1 + ratio(random, 0.001, 0.08) * wander(random, length, 2))).cumsum() / RATE
    opening = (sine(turns + random.random()) - random.uniform(-0.6, 0.7)) * ratio(random, 2, 30)
    return np.asarray(opening.clip(0, 1))


def rumble(random: Random, length: int) -> Wave:
    """Traffic, wind or thunder: a few bands of noise that swell on their own."""
    wave = np.zeros(length)
    for top in (300, 1500, 8000):
        swell = np.exp(random.uniform(0, 0.9) * wander(random, length, ratio(random, 0.2, 8)))
        wave += hiss(random, length, 40, top) * swell * ratio(random, 0.15, 1)
    return wave


def hum(random: Random, length: int) -> Wave:
    drift = np.exp(ratio(random, 0.0002, 0.12) * wander(random, length, ratio(random, 0.1, 1)))
    hertz = random.choice([50, 60, ratio(random, 20, 130), ratio(random, 100, 3000)])
    return partials(random, hertz * drift, 24)


def patter(random: Random, length: int) -> Wave:
    drops = (random.random(length) < ratio(random, 8, 2000) / RATE) * random.lognormal(0, 1, length)
    ring = random.normal(size=960) * np.exp(-clock(960) / ratio(random, 0.0002, 0.005))
    return coloured(random, signal.oaconvolve(drops, ring)[:length], ratio(random, 400, 9000), 2)


def insects(random: Random, length: int) -> Wave:
    wave = np.zeros(length)
    for _ in range(random.integers(1, 4)):
        song = coloured(random, random.normal(size=length), ratio(random, 1800, 11000),
                        ratio(random, 0.005, 0.25))
        wave += (song * (0.1 + pulses(random, length, ratio(random, 12, 120)))
                 * (ratio(random, 0.01, 2) + pulses(random, length, ratio(random, 0.5, 6))))
    return wave


def background(random: Random) -> Wave:
    wave = unit(hiss(random, BACKGROUND_SAMPLES) if random.integers(2)
                else rumble(random, BACKGROUND_SAMPLES))
    for _ in range(random.integers(3)):
        part = [rumble, hum, patter, insects][random.integers(4)](random, BACKGROUND_SAMPLES)
        wave = wave + unit(part) * ratio(random, 0.2, 4)
    return wave


def ring(random: Random, length: int) -> Wave:
    """A telephone, an alarm or a tune of beeps."""
    notes = ratio(random, 300, 3500) * 2 ** (random.integers(0, 12, random.integers(1, 6)) / 12)
    speed = ratio(random, 2, 40)
    hertz = notes[(clock(length) * speed).astype(int) % len(notes)]
    wave = partials(random, hertz, int(random.integers(1, 10)))
    if random.random() < 0.3:
        wave = wave + partials(random, hertz * random.uniform(1.02, 1.7), 3)
    return wave * pulses(random, length, ratio(random, 1.5, 25)) if random.random() < 0.7 else wave


def sweep(random: Random, length: int) -> Wave:
    """A bird, a whistle or a siren."""
    speed = ratio(random, 1, 16)
    contour = [wander(random, length, 3 * speed), sine(clock(length) * speed),
               (clock(length) * speed % 1 - 0.5) * random.choice([-2, 2])][random.integers(3)]
    hertz = ratio(random, 600, 7000) * np.exp(ratio(random, 0.03, 0.3) * contour)
    wave = partials(random, hertz.clip(200, 16000), int(random.integers(1, 6)))
    return wave * pulses(random, length, speed) if random.random() < 0.75 else wave


def struck(random: Random, length: int) -> Wave:
    """A bell, a plate or a piece of wood, hit once or several times."""
    time, base, decay = clock(length), ratio(random, 90, 4000), ratio(random, 0.01, 1.2)
    wave = hiss(random, length) * np.exp(-time / ratio(random, 0.002, 0.06)) * random.random()
    for hertz in base * np.r_[1, random.uniform(1.2, 9, random.integers(1, 14))]:
        if hertz < 20000:
            fading = np.exp(-time / decay * (hertz / base) ** random.random())
            wave += sine(hertz * time) * fading * random.lognormal(-1, 0.8)
    hits = np.zeros(length)
    hits[0] = 1
    if random.random() < 0.5:
        places = np.arange(0, length // 2, int(ratio(random, 0.04, 0.6) * RATE))
        hits[places] = random.uniform(0.4, 1, len(places))
    return np.asarray(signal.fftconvolve(hits, wave)[:length])


def rustle(random: Random, length: int) -> Wave:
    grain = patter(random, length) if random.random() < 0.5 else hiss(random, length, 300)
    return np.asarray(grain * np.exp(1.3 * wander(random, length, ratio(random, 3, 40))))


def sound(random: Random) -> Wave:
    length = int(ratio(random, 0.4, 3.5) * RATE)
    wave = [ring, sweep, struck, struck, rustle][random.integers(5)](random, length)
    return np.asarray(wave * np.minimum(np.arange(length)[::-1] / (0.1 * length), 1))


def room(random: Random) -> Wave:
    """A room's response without the direct sound, with unit energy."""
    time, seconds = clock(ROOM_SAMPLES), ratio(random, 0.12, 1.2)
    noise = random.normal(size=ROOM_SAMPLES)
    density = np.minimum((time / ratio(random, 0.01, 0.12)) ** 2 + 0.004, 1)
    noise *= (random.random(ROOM_SAMPLES) < density) / density**0.5 * (time > 0.001)
    low = signal.sosfilt(signal.butter(1, ratio(random, 800, 6000), fs=RATE, output="sos"), noise)
    wave = (low * np.exp(-6.9 * time / seconds)
            + (noise - low) * np.exp(-6.9 * time / seconds / random.uniform(0.3, 0.9)))
    return np.asarray(wave / np.linalg.norm(wave))
