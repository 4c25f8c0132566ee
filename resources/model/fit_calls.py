#!/usr/bin/python3
"""Refit the two networks that score calls, and validate them. See docs/calls.md."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge import Core
from call_cases import FAMILIES, CaseMaker
from clips import Floats, Random, one_of
from lessons import Lesson, joined
from network import fit_and_save
from options import parse_realistic_options
from work import kept, on_all_cores

THRESHOLD = 0.6
HELD_OUT_SEED = 1_000_000
UNSURE = -1
STRANGERS = 12
MOST_UNJUDGED = 30
LENS_BYTES, SIDE = 12, 32  # of a calls::Print
LEAST_RICH_CELLS = 200  # seconds times hertz


class Searched(NamedTuple):
    """A case after the cheap pass."""

    family: str
    example: NDArray[np.uint8]
    prints: NDArray[np.uint8]
    truths: Floats  # 1 for a call, 0 for anything else, or UNSURE
    call_count: int
    seconds: float


def searched(maker: CaseMaker, core: Core, seed: int) -> Searched:
    family = FAMILIES[seed % len(FAMILIES)]
    case = maker.case(family, np.random.default_rng(seed))
    example, middle, prints, middles = core.step("candidates of a call", case.source, case.rate,
                                                 case.box, case.scene)
    times = middles.ravel()
    truths = np.zeros(len(times), np.float32)
    length = case.box[1] - case.box[0]
    count = 0
    for start, end in case.calls:
        apart = abs(times - (start + end) / 2)
        # A find beside a better one is dropped, so its score does not matter.
        truths[(apart < max(0.65 * length, (end - start) / 2)) & (truths == 0)] = UNSURE
        if not (case.is_own and start < middle[0, 0] < end):
            count += 1
            if len(times) > 0 and apart.min() < 0.5 * max(length, end - start):
                truths[apart.argmin()] = 1
    is_sure = truths != UNSURE
    return Searched(family, example.astype(np.uint8), prints[is_sure].astype(np.uint8),
                    truths[is_sure], count, len(case.scene) / case.rate)


def with_strangers(cases: list[Searched]) -> list[Searched]:
    """A real chorus has many songs of one size, and a print does not show its own scale. So the
    calls of other cases make hard counter-examples. Simple calls would be too alike for that."""
    seconds, low, high = np.array([case.example[0, :LENS_BYTES].view("<f4") for case in cases]).T
    sizes = np.log([seconds * (high - low), np.log(1.1 / (low / high + 0.1)) ** 2]).T
    is_rich = np.array([case.family != "bats" and case.truths.sum() > 0 for case in cases])
    is_rich &= sizes[:, 0] > np.log(LEAST_RICH_CELLS)
    random = np.random.default_rng(0)
    joined_cases = list(cases)
    for number in np.flatnonzero(is_rich):
        nearest = np.argsort(np.where(is_rich, abs(sizes - sizes[number]).sum(axis=1), np.inf))
        strangers = [one_of(random, list(cases[other].prints[cases[other].truths == 1]))
                     for other in random.choice(nearest[1:40], STRANGERS, replace=False)]
        case = cases[number]
        joined_cases[number] = case._replace(
            prints=np.vstack([case.prints, *strangers]),
            truths=np.pad(case.truths, (0, STRANGERS)))
    return joined_cases


def likeness_lesson(core: Core, case: Searched, random: Random) -> Iterator[Lesson]:
    """Any call that was accepted can be an example too."""
    if len(case.truths) > 0:
        yield core.step("likeness features", case.example, case.prints)[0], case.truths
    calls = np.flatnonzero(case.truths == 1)
    for other in random.permutation(calls)[:2]:
        some = (random.random(len(case.truths)) < 0.6) & (np.arange(len(case.truths)) != other)
        if some.any():
            features, = core.step("likeness features", case.prints[other], case.prints[some])
            yield features, case.truths[some]


def first_scores(core: Core, likeness: Floats, case: Searched) -> Floats:
    features, = core.step("likeness features", case.example, case.prints)
    return core.step("chances", likeness, features)[0].ravel()


def with_cousins(case: Searched, random: Random) -> Searched:
    """Half of its calls become those of a species that calls a little higher or lower. Only
    verdicts can tell such a one apart."""
    _, low, high = case.example[0, :LENS_BYTES].view("<f4")
    span = np.log(1.1 / (low / high + 0.1))
    row_height = (span + 2 * np.clip(0.3 * span, 0.13, 0.35)) / SIDE
    rows = int(np.ceil(random.uniform(0.03, 0.12) / row_height)) * random.choice([-1, 1])
    cousins = case.prints[case.truths == 1].copy()
    # The levels of each moment, and then the background.
    columns = cousins[:, LENS_BYTES:][:, :SIDE * (SIDE + 1)]
    shifted = columns.reshape(-1, SIDE + 1, SIDE)[..., (np.arange(SIDE) - rows).clip(0, SIDE - 1)]
    columns[:] = shifted.reshape(columns.shape)
    is_cousin = random.random(len(cousins)) < 0.5
    prints, truths = case.prints.copy(), case.truths.copy()
    changed = np.flatnonzero(truths == 1)[is_cousin]
    prints[changed], truths[changed] = cousins[is_cousin], 0
    return case._replace(prints=prints, truths=truths)


def verdict_lesson(core: Core, likeness: Floats, case: Searched, random: Random,
                   verdicts: int | None = None) -> Lesson:
    """After verdicts on some of the better finds. The rest are the lesson."""
    if verdicts is None and random.random() < 0.25:
        case = with_cousins(case, random)
    scores = first_scores(core, likeness, case)
    count = min(verdicts or int(random.integers(1, 13)), len(scores) // 2)
    # The best come first, or else the doubtful ones. What is far from both is seldom seen.
    appeal = scores + 0.02 if random.random() < 0.5 else scores * (1 - scores) + 0.005
    order = np.argsort(-appeal * random.exponential(size=len(scores)))
    judged, others = order[:count], order[count:][:MOST_UNJUDGED]
    features, = core.step("testimony features", likeness,
                          np.vstack([case.example, case.prints[judged]]),
                          np.append(0, 1 - case.truths[judged]), case.prints[others])
    return features, case.truths[others]


def report(core: Core, likeness: Floats, verdict: Floats, cases: list[Searched]) -> None:
    for family in FAMILIES:
        own = [case for case in cases if case.family == family and len(case.truths) > 1]
        scores = [first_scores(core, likeness, case) for case in own]
        passed = sum(case.truths.sum() for case in own) / sum(case.call_count for case in own)
        print(f"{family}: {len(own)} cases, {passed:.2f} of the calls pass the cheap pass")
        for threshold in (0.3, 0.45, THRESHOLD, 0.75):
            counts = np.array([[case.truths[each >= threshold].sum(), (each >= threshold).sum(),
                                case.call_count] for case, each in zip(own, scores)])
            right, found, calls = counts.T
            print(f"  from {threshold}: F1 {np.mean(2 * right / (found + calls).clip(1)):.3f},"
                  f" precision {right.sum() / found.sum():.2f},"
                  f" recall {right.sum() / calls.sum():.2f}")
        features, truths = joined(verdict_lesson(core, likeness, case, np.random.default_rng(0), 10)
                                  for case in own)
        before = 1 / (1 + np.exp(-features[:, 2]))
        after = core.step("chances", verdict, features)[0].ravel()
        errors = [((each >= THRESHOLD) != truths).sum() for each in (before, after)]
        print(f"  ten verdicts take the errors among the others from {errors[0]} to {errors[1]}")


def main() -> None:
    options = parse_realistic_options(__doc__, mixtures=2100)
    core = Core(options.library)

    def cases(first_seed: int, count: int) -> list[Searched]:
        maker = CaseMaker(options.clips, options.rooms, options.corpus, first_seed > 0)
        work: Path = options.work
        return with_strangers(on_all_cores(
            lambda seed, _: kept(work / f"{seed}.pickle", partial(searched, maker, core, seed)),
            range(first_seed, first_seed + count)))

    held_out = cases(HELD_OUT_SEED, 450)
    fitted = cases(0, options.mixtures)
    lessons = on_all_cores(lambda case, random: list(likeness_lesson(core, case, random)), fitted)
    lesson = joined(each for some in lessons for each in some)
    likeness = fit_and_save(options.output, "calls_likeness", lesson, (64, 32), 16, 0.1, members=3)
    lesson = joined(on_all_cores(partial(verdict_lesson, core, likeness),
                                 3 * [case for case in fitted if len(case.truths) > 1]))
    verdict = fit_and_save(options.output, "calls_verdict", lesson, (32, 16), 12, 0.1, members=3)
    report(core, likeness, verdict, held_out)


if __name__ == "__main__":
    main()
