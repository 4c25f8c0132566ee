"""Mixtures as the spectral method sees them, with the truth about each point and each pitch."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize

from bridge import Case, Core
from clips import Floats
from examples import owned_energies
from mixer import Mixture
from pitch import pitches_of

LEAST_PITCHED_SHARE = 0.02  # of a frame's energy; a fainter source's pitch cannot be found
LEAST_PITCHED_LEVEL = 1e-4  # of the loudest frame's energy


@dataclass
class Scene:
    inputs: list[Floats]  # what PointSteps.cpp calls a Scene
    frames: NDArray[np.int64]  # of each node
    energies: Floats  # of each node
    shares: Floats  # nodes x sources; each row sums to 1
    pitches: Floats  # sources x frames, in hertz or 0
    candidates: Floats  # the pitches that the features are computed for

    @property
    def frame_energies(self) -> Floats:
        return np.bincount(self.frames, self.energies, self.pitches.shape[1]).astype(np.float32)

    def match(self, masks: Floats) -> tuple[NDArray[np.int64], float]:
        """Each cluster's source, and about the mean SDR of those masks (nodes x clusters) in dB."""
        weighted = masks * self.energies[:, None]
        wanted = (self.shares ** 2).T @ self.energies + 1e-20
        agreement = (weighted.T @ self.shares) ** 2 / wanted
        cosines = agreement / ((weighted * masks).sum(axis=0)[:, None] + 1e-20)
        # No mask is judged better than 20 dB, so that the easy cases do not decide the fit.
        decibels = 10 * np.log10((cosines + 0.01) / (1.01 - cosines))
        clusters, sources = optimize.linear_sum_assignment(decibels, maximize=True)
        return sources, float(decibels[clusters, sources].mean())


def scene_of(mixture: Mixture, case: Case, affinities: Floats, core: Core) -> Scene:
    inputs = [*case, affinities, mixture.sources.sum(axis=0)]
    nodes, seconds, candidates = core.step("nodes", *inputs)
    frames, first_bins, end_bins = nodes.astype(np.int64).T
    sums = np.pad(owned_energies(mixture, case), [(0, 0), (0, 0), (1, 0)]).cumsum(2, float)
    owned = (sums[:, frames, end_bins] - sums[:, frames, first_bins]).T
    shares = owned.clip(1e-20) / owned.clip(1e-20).sum(axis=1, keepdims=True)

    totals = sums[..., -1].sum(axis=0)
    heard = sums[..., -1] > LEAST_PITCHED_SHARE * totals + LEAST_PITCHED_LEVEL * totals.max()
    pitches = heard * np.array([
        pitches_of(source.mean(axis=0), mixture.rate, seconds[0].astype(float))
        for source in mixture.sources
    ])
    energies = owned.sum(axis=1).clip(0) / totals.sum()
    return Scene(inputs, frames, energies.astype(np.float32), shares.astype(np.float32), pitches,
                 candidates[0])
