"""The features that each network reads, with the answers that it should give."""

from collections.abc import Iterable

import numpy as np
from scipy import optimize

from bridge import Core
from clips import Floats, Random
from examples import Example, draw_loud

PAIRS_PER_MIXTURE = 300
CLAIMS_PER_FRAME = 60
LEAST_WELL_GROUPED = 0.7  # of the weight; masks cannot mend a grouping that is worse

Lesson = tuple[Floats, Floats]  # rows of features, and a target for each


def joined(lessons: Iterable[Lesson]) -> Lesson:
    features, targets = zip(*lessons)
    return np.vstack(features), np.concatenate(targets).astype(np.float32)


def pair_lesson(example: Example, core: Core, random: Random, *direct: Floats) -> Lesson:
    """The chance that two components share a source. The direct network adds their context."""
    # Every pair of a lone source has the same answer.
    count = PAIRS_PER_MIXTURE // (3 if example.shares.shape[1] == 1 else 1)
    pairs = draw_loud(example.weights, 2 * count, random).reshape(count, 2)
    first, second = example.shares[pairs.T]
    features = core.step("pair features", *example.case, pairs, *direct)[0]
    return features, (first * second).sum(axis=1)


def count_lesson(example: Example, features: Floats) -> Lesson:
    """Whether there is a further source, up to the first answer of no."""
    count = example.shares.shape[1]
    return features[:count], (np.arange(1, count + 1) < count).astype(np.float32)


def mask_lessons(example: Example, groups: Floats, core: Core, random: Random) -> Iterable[Lesson]:
    """The share of a band that belongs to the source which a group stands for."""
    overlaps = np.array([
        example.weights[groups == group] @ example.shares[groups == group]
        for group in range(example.shares.shape[1])
    ])
    match = optimize.linear_sum_assignment(overlaps, maximize=True)
    if overlaps[match].sum() < LEAST_WELL_GROUPED:
        return
    results = core.step("mask features", *example.case, groups, example.frames,
                        example.codes)
    for number, (claims, features) in enumerate(zip(results[::2], results[1::2])):
        if len(claims) == 0:
            continue
        group, first_bin, end_bin = claims.astype(int).T
        sums = np.pad(example.energies[match[1], number], [(0, 0), (1, 0)]).cumsum(1, float)
        owned = sums[:, end_bin] - sums[:, first_bin]
        totals = owned.sum(axis=0).clip(1e-30)
        drawn = draw_loud(totals, CLAIMS_PER_FRAME, random)
        yield features[drawn], (owned[group[drawn], drawn] / totals[drawn]).clip(0, 1)
