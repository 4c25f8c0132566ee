#!/usr/bin/python3
"""Refit Stemma's learned weights from a folder of clips. See docs/model.md."""

from functools import partial
from pathlib import Path

import numpy as np

from bridge import Core
from examples import Example, example_of
from fit_points import fit_points, scenes_of
from lessons import Lesson, count_lesson, joined, mask_lessons, pair_lesson
from mixer import Mixer
from network import fit_and_save
from options import parse_options


def fit_components(examples: list[Example], core: Core, output: Path) -> None:
    """Each network learns from the answers of those before it."""
    random = np.random.default_rng(1)
    fit = partial(fit_and_save, output)
    direct = fit("direct", joined(pair_lesson(each, core, random) for each in examples),
                 layers=(64, 32), epochs=8, penalty=0.05)
    context = fit("context", joined(pair_lesson(each, core, random, direct) for each in examples),
                  layers=(64, 32), epochs=5, penalty=0.15)

    counts: list[Lesson] = []
    masks: list[Lesson] = []
    # These two networks are small, and half of the examples is plenty for them.
    for example in examples[::2]:
        affinities, = core.step("affinities", *example.case, direct, context)
        features, groups = core.step("tree", *example.case, affinities, example.shares.shape[1])
        counts.append(count_lesson(example, features))
        masks += mask_lessons(example, groups[0], core, random)
    fit("count", joined(counts), layers=(8,), epochs=100, penalty=0.2, batch=64)
    fit("mask", joined(masks), layers=(32, 16), epochs=10, penalty=0.001)


def main() -> None:
    options = parse_options(__doc__, mixtures=5000, methods=["nmf", "spectral"])
    core, mixer = Core(options.library), Mixer(options.clips, options.rooms)
    if options.method != "spectral":
        print(f"analysing {options.mixtures} mixtures", flush=True)
        generators = map(np.random.default_rng, range(options.mixtures))
        fit_components([example_of(mixer.mixture(random), core, random) for random in generators],
                       core, options.output)
    if options.method != "nmf":
        scenes = scenes_of(mixer, core, options.mixtures, options.output)
        fit_points(scenes, core, options.output)


if __name__ == "__main__":
    main()
