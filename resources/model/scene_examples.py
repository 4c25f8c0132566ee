"""Scenes whose components the C++ code has fitted in layers, with the truth about each."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bridge import Case, Core
from clips import Floats, Random
from examples import (FRAMES_KEPT, Example, draw_loud, owned_by_components, owned_energies,
                      unit_sum)
from mixer import Mixture

LEAST_PRESENT = 0.03  # of a source's energy; with less of it, a scene does not have that source
SPLIT_ODDS = 0.25  # that a mixture is cut into shorter scenes than it need be


@dataclass
class SceneExample(Example):
    owned: Floats  # components x sources: energies
    saliences: Floats
    sources: NDArray[np.int64]  # their numbers in the mixture
    kinds: tuple[str, ...]  # of all the mixture's sources, if they are known


def scene_examples(mixture: Mixture, core: Core, random: Random) -> Iterator[SceneExample]:
    seconds = mixture.sources.shape[-1] / mixture.rate
    is_split = seconds > 55 or (seconds > 26 and random.random() < SPLIT_ODDS)
    tables = core.step("fit scenes", mixture.sources.sum(axis=0), mixture.rate,
                       min(0.75 * seconds, 38) if is_split else 64)
    each = len(Case._fields) + 2
    everywhere = owned_energies(mixture, Case(*tables[:each - 2]))
    for first in range(0, len(tables), each):
        *parts, start, codes = tables[first:first + each]
        case = Case(*parts)
        energies = everywhere[:, int(start.item()):][:, :len(codes)]
        totals = energies.sum(axis=(1, 2))
        sources = np.flatnonzero(totals > LEAST_PRESENT * abs(everywhere.sum(axis=(1, 2))))
        if len(sources) == 0:
            continue
        energies, totals = energies[sources], totals[sources]
        owned = owned_by_components(energies, case)
        # A faint source gains by a component that is only in part its own.
        claims = unit_sum(owned.astype(float) / totals ** 0.25)
        shares = unit_sum(claims ** 2).astype(np.float32)
        saliences = (shares * owned / owned.sum(axis=0)).sum(axis=1)
        # Each source counts alike, however faint it is.
        frames = draw_loud(unit_sum(energies.sum(axis=2).clip(1e-20)).sum(axis=0), FRAMES_KEPT,
                           random)
        weights = 2 * unit_sum(saliences ** 0.8) + unit_sum(case.activations.sum(axis=0))
        yield SceneExample(case, shares, frames, energies[:, frames], unit_sum(weights),
                           codes[frames], owned, saliences, sources, mixture.kinds)
