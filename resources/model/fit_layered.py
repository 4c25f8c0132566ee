#!/usr/bin/python3
"""Refit the small networks that read components which were fitted in layers. See docs/layers.md."""

import argparse
import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from pathlib import Path
from typing import TypeVar

import numpy as np

from bridge import LIBRARY, Core
from clips import Floats
from examples import Example, example_of
from lessons import Lesson, count_lesson, joined, mask_lessons, pair_lesson
from network import fit_and_save
from realistic import RealisticMixer

Item = TypeVar("Item")
Result = TypeVar("Result")

STAGES = ["direct", "context", "count", "mask"]


def on_all_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(work, items))


def kept_example(mixer: RealisticMixer, core: Core, folder: Path, seed: int) -> Example:
    """Analyses are kept in a folder, so that a fit which was stopped need not make them again."""
    path = folder / f"{seed}.pickle"
    if not path.exists():
        random = np.random.default_rng(seed)
        made = example_of(mixer.mixture(random), core, random, layered=True)
        path.with_suffix(".new").write_bytes(pickle.dumps(made))
        path.with_suffix(".new").replace(path)
    example: Example = pickle.loads(path.read_bytes())
    return example


def fit_layered(examples: list[Example], core: Core, output: Path, stages: list[str]) -> None:
    """Each network learns from the answers of those before it."""
    def fitted(name: str, lessons: Callable[[], Iterable[Lesson]], layers: tuple[int, ...],
               epochs: int, penalty: float, batch: int = 512) -> Floats:
        if name in stages:
            lesson = joined(lessons())
            fit_and_save(output, f"layers_{name}", lesson, layers, epochs, penalty, batch)
        return np.fromfile(output / f"layers_{name}.weights", "<f4")

    def pairs(*direct: Floats) -> list[Lesson]:
        return on_all_cores(
            lambda seed: pair_lesson(examples[seed], core, np.random.default_rng(seed), *direct),
            range(len(examples)))

    direct = fitted("direct", pairs, (64, 32), epochs=6, penalty=0.05)
    context = fitted("context", partial(pairs, direct), (64, 32), epochs=4, penalty=0.15)

    def tree_of(example: Example) -> list[Floats]:
        affinities, = core.step("affinities", *example.case, direct, context)
        return core.step("tree", *example.case, affinities, example.shares.shape[1])

    if {"count", "mask"}.isdisjoint(stages):
        return
    trees = list(zip(examples, on_all_cores(tree_of, examples)))
    random = np.random.default_rng(1)
    fitted("count", lambda: (count_lesson(example, tree[0]) for example, tree in trees),
           (16,), epochs=100, penalty=0.2, batch=64)
    fitted("mask", lambda: (lesson for example, tree in trees
                            for lesson in mask_lessons(example, tree[1][0], core, random)),
           (32, 16), epochs=8, penalty=0.001)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, help="one folder of isolated recordings per class")
    parser.add_argument("rooms", type=Path, help="a folder of room impulse responses")
    parser.add_argument("work", type=Path, help="a folder that keeps the analyses")
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--mixtures", type=int, default=3000, help="how many to fit on")
    parser.add_argument("--stages", nargs="*", choices=STAGES, default=STAGES)
    parser.add_argument("--library", type=Path, default=LIBRARY, help="the built stemma-fitting")
    parser.add_argument("--output", type=Path, default=Path(__file__).parent)
    options = parser.parse_args()
    core = Core(options.library)
    mixer = RealisticMixer(options.clips, options.rooms, options.corpus)
    options.work.mkdir(parents=True, exist_ok=True)
    examples = on_all_cores(partial(kept_example, mixer, core, options.work),
                            range(options.mixtures))
    fit_layered(examples, core, options.output, options.stages)


if __name__ == "__main__":
    main()
