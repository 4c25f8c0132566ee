#!/usr/bin/python3
"""Refit the small networks that read components which were fitted in layers. See docs/layers.md."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, combinations
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from bridge import Core
from clips import Floats, Random
from examples import draw_loud
from lessons import Lesson, count_lesson, joined, mask_lessons, pair_lesson
from network import fit_and_save
from options import parse_realistic_options
from realistic import RealisticMixer
from scene_examples import SceneExample, scene_examples
from work import kept, on_all_cores

Item = TypeVar("Item")

# Each network's hidden units, epochs, penalty and batch. It learns from those before it.
STAGES = {
    "direct": ((64, 32), 8, 0.05, 512),
    "context": ((64, 32), 5, 0.15, 512),
    "salience": ((48, 16), 12, 0.005, 512),
    "count": ((16,), 100, 0.2, 64),
    "mask": ((48, 24), 8, 0.001, 512),
    "link": ((32, 16), 8, 0.3, 512),
}
LINKS_PER_PAIR = 150


class Judged(NamedTuple):
    """A scene, with what the networks say of it."""

    example: SceneExample
    affinities: Floats
    saliences: Floats


def kept_scenes(mixer: RealisticMixer, core: Core, path: Path,
                random: Random) -> list[SceneExample]:
    return kept(path, lambda: list(scene_examples(mixer.mixture(random), core, random)))


def pairs_to_link(judged: list[Judged], sizes: list[int]) -> Iterator[tuple[Judged, Judged, bool]]:
    """Scenes of one mixture, and as many of two. `sizes` has each mixture's number of scenes."""
    random = np.random.default_rng(0)
    known = [scene for scene in judged if scene.example.kinds]
    for first, size in zip(np.cumsum([0, *sizes]), sizes):
        own = [scene for scene in judged[first:first + size] if scene.example.kinds]
        for one, other in combinations(own, 2):
            yield one, other, True
            stranger = known[random.integers(len(known))]
            yield one, stranger, any(stranger is scene for scene in own)


def link_lesson(core: Core, pair: tuple[Judged, Judged, bool], random: Random) -> Lesson:
    """All talk is one source and so is all background, wherever they were recorded."""
    *scenes, is_one_mixture = pair
    one, other = (scene.example for scene in scenes)
    same = np.array([[a == b and is_one_mixture or one.kinds[a] == other.kinds[b] != "sound"
                      for b in other.sources] for a in one.sources])
    first, second = (draw_loud(each.weights, LINKS_PER_PAIR, random) for each in (one, other))
    tables = [table for scene in scenes for table in (*scene.example.case, *scene[1:])]
    features, = core.step("features across scenes", *tables,
                          np.transpose([first, second + len(one.weights)]))
    return features, (one.shares[first] @ same * other.shares[second]).sum(axis=1)


def fit_layered(mixtures: list[list[SceneExample]], core: Core, output: Path,
                stages: list[str]) -> None:
    def fitted(name: str, teach: Callable[[Item, Random], Iterable[Lesson]],
               items: Iterable[Item]) -> Floats:
        if name in stages:
            lesson = joined(chain(*on_all_cores(lambda *given: list(teach(*given)), items)))
            fit_and_save(output, f"layers_{name}", lesson, *STAGES[name])
        return np.fromfile(output / f"layers_{name}.weights", "<f4")

    examples = list(chain(*mixtures))
    direct = fitted("direct", lambda each, random: [pair_lesson(each, core, random)], examples)
    context = fitted("context", lambda each, random: [pair_lesson(each, core, random, direct)],
                     examples)

    def affinities_of(example: SceneExample, _: Random) -> tuple[Floats, Floats]:
        affinities, = core.step("affinities", *example.case, direct, context)
        return affinities, core.step("salience features", *example.case, affinities)[0]

    found = list(zip(examples, on_all_cores(affinities_of, examples)))
    salience = fitted("salience", lambda each, _: [(each[1][1], each[0].saliences)], found)
    judged = [Judged(example, affinities, core.step("chances", salience, features)[0] + 1e-6)
              for example, (affinities, features) in found]

    def tree_of(scene: Judged) -> list[Floats]:
        return core.step("tree", *scene.example.case, scene.affinities, len(scene.example.sources),
                         scene.saliences)

    fitted("count", lambda scene, _: [count_lesson(scene.example, tree_of(scene)[0])], judged)
    fitted("mask", lambda scene, random: mask_lessons(scene.example, tree_of(scene)[1][0], core,
                                                      random), judged)
    fitted("link", lambda pair, random: [link_lesson(core, pair, random)],
           pairs_to_link(judged, [len(scenes) for scenes in mixtures]))


def main() -> None:
    options = parse_realistic_options(__doc__, mixtures=3300, stages=list(STAGES))
    core = Core(options.library)
    mixer = RealisticMixer(options.clips, options.rooms, options.corpus)
    paths = [options.work / f"{number}.pickle" for number in range(options.mixtures)]
    mixtures = on_all_cores(partial(kept_scenes, mixer, core), paths)
    if options.stages:
        fit_layered(mixtures, core, options.output, options.stages)


if __name__ == "__main__":
    main()
