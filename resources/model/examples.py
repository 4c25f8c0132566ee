"""Mixtures taken into components by the C++ code, with the truth about each component."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft, signal

from bridge import Case, Core
from clips import Floats, Random
from mixer import Mixture

FRAMES_KEPT = 24


@dataclass
class Example:
    case: Case
    shares: Floats  # components x sources; each row sums to 1
    frames: NDArray[np.int64]  # a few, the loud ones more often
    energies: Floats  # owned_energies() in those frames
    weights: Floats  # how much each component matters; they sum to 1
    codes: Floats  # of the layers' shares in those frames, if there are layers


def draw_loud(levels: Floats, count: int, random: Random) -> NDArray[np.int64]:
    """Indices, more often of what is loud, since an error there costs more."""
    odds = levels.astype(float).clip(1e-30) ** 0.75
    return random.choice(len(odds), count, p=odds / odds.sum())


def spectrograms(samples: Floats, window: int, hop: int) -> NDArray[np.complex64]:
    """The last axis becomes frames x bins, on the grid of core/dsp/FrameGrid.h."""
    length = samples.shape[-1]
    padding = (window - hop, (length + window - 1) // hop * hop - length)
    padded = np.pad(samples, [(0, 0)] * (samples.ndim - 1) + [padding])
    frames = np.lib.stride_tricks.sliding_window_view(padded, window, axis=-1)[..., ::hop, :]
    hann = signal.get_window("hann", window).astype(np.float32)
    spectra: NDArray[np.complex64] = fft.rfft(frames * hann)
    return spectra


def in_phase_energies(sources: Floats, window: int, hop: int) -> Floats:
    """Sources x frames x bins: the part of the mixture's energy that is in phase with a source."""
    spectra = spectrograms(sources, window, hop)
    energies: Floats = (spectra * spectra.sum(axis=0).conj()).real.sum(axis=1)
    return energies


def owned_energies(mixture: Mixture, case: Case) -> Floats:
    return in_phase_energies(mixture.sources, int(case.window_samples.item()),
                             int(case.hop_samples.item()))


def owned_by_components(energies: Floats, case: Case) -> Floats:
    """Components x sources: the energies, shared out by the model."""
    model = case.activations @ case.spectra + 1e-12
    owned: Floats = np.array([
        (source / model @ case.spectra.T * case.activations).sum(axis=0) for source in energies
    ]).T.clip(1e-20)
    return owned


def unit_sum(values: Floats) -> Floats:
    """Along the last axis."""
    shares: Floats = values / values.sum(axis=-1, keepdims=True)
    return shares


def example_of(mixture: Mixture, core: Core, random: Random) -> Example:
    case = core.decompose(mixture.sources.sum(axis=0), mixture.rate)
    energies = owned_energies(mixture, case)
    frames = draw_loud(energies.sum(axis=(0, 2)), FRAMES_KEPT, random)
    return Example(case, unit_sum(owned_by_components(energies, case)), frames, energies[:, frames],
                   unit_sum(case.activations.sum(axis=0) + 1e-20), np.zeros(0, np.float32))
