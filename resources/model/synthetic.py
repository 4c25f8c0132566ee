"""Made-up rings, beeps and struck objects, of which folders of recordings tend to have few."""

import numpy as np

from clips import RATE, Floats, Random, filtered, log_uniform


def struck(random: Random) -> Floats:
    """Inharmonic partials that die away after a click: a bell, a glass or a tap on metal."""
    decay_seconds = log_uniform(random, 0.02, 0.8)
    times = np.arange(int(min(6 * decay_seconds, 3) * RATE), dtype=np.float32) / RATE
    lowest_hz = log_uniform(random, 250, 3500)
    ratios = np.cumsum([1, *random.uniform(0.1, 1.6, random.integers(2, 12))])
    sound = random.standard_normal(len(times), np.float32) * np.exp(-times * 200) * random.random()
    for ratio in ratios[ratios * lowest_hz < 18000]:
        fading = np.exp(-times * (ratio ** 0.5 * log_uniform(random, 0.5, 2) / decay_seconds))
        sound += log_uniform(random, 0.1, 1) * fading * np.sin(times * (2 * np.pi * lowest_hz * ratio))
    return filtered(sound, random)


def ringing(random: Random) -> Floats:
    """One or two struck objects under a fast clapper."""
    bells = [struck(random) for _ in range(random.integers(1, 3))]
    starts = np.arange(0, random.uniform(0.4, 2), 1 / random.uniform(10, 40))
    sound = np.zeros(int(starts[-1] * RATE) + max(map(len, bells)) + 1, np.float32)
    for number, start in enumerate((starts * RATE).astype(int)):
        bell = bells[number % len(bells)]
        sound[start:start + len(bell)] += bell * random.uniform(0.6, 1)
    return sound


def beeping(random: Random) -> Floats:
    """An electronic tone that steps through a few pitches."""
    pitches = log_uniform(random, 350, 3000) * 2 ** random.uniform(0, 0.8, random.integers(1, 5))
    times = np.arange(int(log_uniform(random, 0.03, 0.35) * RATE), dtype=np.float32) / RATE
    sounding = times[-1] * min(random.uniform(0.4, 1.4), 1)
    gate = np.clip(np.minimum(times, sounding - times) * 400, 0, 1)
    envelope = gate * np.exp(-times * max(random.uniform(-15, 15), 0))
    harmonics = np.arange(1, random.integers(2, 14), random.integers(1, 3))
    levels = harmonics ** -random.uniform(0.5, 2.5) * random.uniform(0.3, 1, len(harmonics))
    notes = [
        envelope * sum(
            level * np.sin(times * (2 * np.pi * pitch * harmonic))
            for harmonic, level in zip(harmonics, levels) if pitch * harmonic < 20000
        )
        for pitch in pitches
    ]
    count = max(2, int(random.uniform(0.4, 2) / times[-1]))
    return np.concatenate([notes[number % len(notes)] for number in range(count)])


MAKERS = (struck, ringing, beeping)
