#!/usr/bin/python3
"""Refit the three networks that find a sound which is pointed at. See docs/pointing.md."""

from collections.abc import Callable
from functools import partial
from itertools import chain

import numpy as np

from bridge import Case, Core
from clips import RATE, Floats, Random
from examples import in_phase_energies, owned_by_components, owned_energies, unit_sum
from lessons import Lesson, joined
from network import fit_and_save
from options import parse_realistic_options
from pointings import absent_examples, boxes_round, examples_of, mixture_to_point_at
from realistic import RealisticMixer
from work import kept, on_all_cores

# Each network's hidden units, epochs, penalty and batch.
SHAPES = {"box": ((48, 16), 4, 0.3, 512), "member": ((48, 16), 8, 1.0, 256),
          "mask": ((48, 24), 5, 0.1, 512)}
MEMBERS_PER_SOUND = 150
FIRST_SEED = 1_000_000  # so that no mixture is one that the other networks were fitted on

Lessons = list[tuple[str, Lesson]]  # each with the name of its network


def shares_at(cells: Floats, own: Floats, total: Floats) -> Floats:
    """From rows of frame, first bin and end bin, and energies as frames x bins."""
    wanted, all_there = (
        np.array([energies[frame, first:end].sum() for frame, first, end in cells.astype(int)])
        for energies in (own, total))
    shares: Floats = (wanted / all_there.clip(1e-30)).clip(0, 1)
    return shares


def box_lessons(mixer: RealisticMixer, core: Core, random: Random) -> Lessons:
    mixture, numbers = mixture_to_point_at(mixer, random)
    lessons: Lessons = []
    for number in numbers:
        sources = mixture.sources
        boxes = boxes_round(sources[number].sum(axis=0), mixture.rate, random)
        if random.random() < 0.1:  # A clip of the sound alone.
            start, end = (boxes[0, :2] * mixture.rate).astype(int)
            sources, number = sources[number:number + 1, :, start:max(end, start + 4000)], 0
            boxes = np.array([[0, sources.shape[-1] / mixture.rate, 0, RATE]], np.float32)
        cells, features, grid = core.step("box features", sources.sum(axis=0), mixture.rate, boxes)
        energies = in_phase_energies(sources, *grid[0].astype(int))
        lessons.append(("box", (features, shares_at(cells, energies[number], energies.sum(0)))))
    return lessons


def search_lessons(mixer: RealisticMixer, core: Core, networks: list[Floats],
                   random: Random) -> Lessons:
    mixture, numbers = mixture_to_point_at(mixer, random)
    sounds = [examples_of(mixture, number, mixer, random) for number in numbers]
    sounds += filter(None, [absent_examples(mixer, random)])
    if not sounds:
        return []
    given = [np.array(table) for place, examples in enumerate(sounds) for each in examples
             for table in (each.samples, RATE, each.boxes, [place, each.has_only_spectra])]
    tables = core.step("search features", mixture.sources.sum(axis=0), mixture.rate, *networks,
                       *given)
    case, found = Case(*tables[:len(Case._fields)]), tables[len(Case._fields):]
    energies = owned_energies(mixture, case)
    total = energies.sum(axis=0)
    lessons: Lessons = []
    for first in range(0, len(found), 4):
        members, cells, features, where = found[first:first + 4]
        place, start, end = where[0].astype(int)
        own = energies[numbers[place]] if place < len(numbers) else 0 * total
        passage = case._replace(activations=case.activations[start:end])
        wanted, held = owned_by_components(np.array([own[start:end], total[start:end]]), passage).T
        # By a component's energy against the sound's own, since that is what an error costs.
        sizes = held.astype(float) / (own if own.any() else total).sum()
        drawn = random.choice(len(sizes), MEMBERS_PER_SOUND,
                              p=unit_sum(sizes.clip(1e-4, 0.3) ** 0.6))
        lessons.append(("member", (members[drawn], (wanted / held).clip(0, 1)[drawn])))
        lessons.append(("mask", (features, shares_at(cells, own, total))))
    return lessons


def main() -> None:
    options = parse_realistic_options(__doc__, mixtures=900)
    core = Core(options.library)
    mixer = RealisticMixer(options.clips, options.rooms, options.corpus)

    def learned(teach: Callable[[Random], Lessons], stage: str, seeds: range) -> Lessons:
        def lessons_of(seed: int, _: Random) -> Lessons:
            return kept(options.work / f"{stage}-{seed}.pickle",
                        partial(teach, np.random.default_rng(FIRST_SEED + seed)))
        return list(chain(*on_all_cores(lessons_of, seeds)))

    def fitted(name: str, lessons: Lessons) -> Floats:
        lesson = joined(each for whose, each in lessons if whose == name)
        return fit_and_save(options.output, f"pointing_{name}", lesson, *SHAPES[name])

    def searched(networks: list[Floats], seeds: range) -> Lessons:
        return learned(partial(search_lessons, mixer, core, networks), "search", seeds)

    # The mask network learns from what a first member network says of later mixtures.
    count, first = options.mixtures, options.mixtures // 4
    box = fitted("box", learned(partial(box_lessons, mixer, core), "box", range(-count, 0)))
    early = searched([box, np.zeros(0, np.float32)], range(first))
    late = searched([box, fitted("member", early)], range(first, count))
    fitted("member", early + late)
    fitted("mask", late)


if __name__ == "__main__":
    main()
