"""The true pitch of an isolated source, by YIN (de Cheveigné and Kawahara, 2002)."""

import numpy as np
from numpy.typing import NDArray
from scipy import signal

from clips import Floats

RATE = 16000
WINDOW = 480
LAGS = 300
CLEAR = 0.2  # the first dip under this is the period, so that its multiples are not taken
APERIODIC = 0.4


def pitches_of(sound: Floats, rate: int, seconds: NDArray[np.float64]) -> Floats:
    """In hertz at each of these times, or 0 where the sound has no period."""
    size = WINDOW + LAGS
    padded = np.pad(signal.resample_poly(sound, RATE, rate), 2 * size)
    starts = (seconds * RATE).astype(int) + 2 * size - (WINDOW + LAGS // 3) // 2
    frames = padded[starts[:, None] + np.arange(size)].astype(float)
    products = signal.fftconvolve(frames, frames[:, WINDOW - 1::-1], "valid", axes=1)
    sums = np.pad(frames ** 2, [(0, 0), (1, 0)]).cumsum(axis=1)
    energies = sums[:, WINDOW:] - sums[:, :-WINDOW]
    differences = (energies[:, :1] + energies - 2 * products)[:, 1:].clip(1e-12)
    curve = differences * np.arange(1, LAGS + 1) / differences.cumsum(axis=1)

    before, here, after = curve[:, :-2], curve[:, 1:-1], curve[:, 2:]
    dips = np.where((here < before) & (here <= after), here, 1)
    enough = np.maximum(CLEAR, dips.min(axis=1, keepdims=True) + 0.05)
    best = np.arange(len(dips)), (dips < enough).argmax(axis=1)
    bend = (before[best] + after[best] - 2 * here[best]).clip(1e-9)
    lags = best[1] + 2 + ((before[best] - after[best]) / (2 * bend)).clip(-1, 1)
    pitches: Floats = np.where(dips[best] < APERIODIC, RATE / lags, 0).astype(np.float32)
    return pitches


def usual_pitch(sound: Floats, rate: int) -> float:
    pitches = pitches_of(sound, rate, np.arange(0, len(sound) / rate, 0.02, dtype=float))
    return float(np.median(pitches[pitches > 0]))
