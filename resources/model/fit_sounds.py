#!/usr/bin/python3
"""Fit the two networks that find saved sounds. Run it after fit.py; see docs/sounds.md."""

from functools import partial

import numpy as np

from bridge import Core
from clips import Floats, Random
from lessons import Lesson, joined
from mixer import Mixer
from network import fit_and_save
from options import parse_options
from searches import Search, searches_of


def member_lesson(search: Search, core: Core, random: Random) -> Lesson:
    """The sound's share of a component, which is drawn more often the louder it is."""
    odds = np.sqrt(search.energies, dtype=np.float64) + 0.004
    drawn = random.choice(len(odds), len(odds), p=odds / odds.sum())
    return core.step("sound features", *search.evidence)[0][drawn], search.shares[drawn]


def presence_lesson(search: Search, core: Core, member: Floats) -> Lesson:
    """Whether the sound is in the mixture at all."""
    features = core.step("sound features", *search.evidence, member)[1]
    return features, np.array([search.present], np.float32)


def main() -> None:
    options = parse_options(__doc__, mixtures=2000)
    core, mixer = Core(options.library), Mixer(options.clips, options.rooms)
    print(f"searching {options.mixtures} mixtures", flush=True)
    searches = [search for seed in range(options.mixtures)
                for search in searches_of(mixer, core, np.random.default_rng(seed))]
    random = np.random.default_rng(0)
    fit = partial(fit_and_save, options.output)
    present = [search for search in searches if search.present]
    member = fit("member", joined(member_lesson(each, core, random) for each in present),
                 layers=(48, 16), epochs=8, penalty=0.5, batch=256)
    fit("presence", joined(presence_lesson(each, core, member) for each in searches),
        layers=(16,), epochs=60, penalty=0.3, batch=64)


if __name__ == "__main__":
    main()
