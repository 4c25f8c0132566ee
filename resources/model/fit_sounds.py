#!/usr/bin/python3
"""Fit the two networks that find saved sounds. Run it after fit.py; see docs/sounds.md."""

import numpy as np

from bridge import Core
from clips import Floats
from mixer import Mixer
from network import fit_network
from options import parse_options
from searches import Search, searches_of


def fit_member(searches: list[Search], core: Core) -> Floats:
    """On sounds that are there. A component is drawn more often the louder it is."""
    random = np.random.default_rng(0)
    cues, shares = [], []
    for search in searches:
        if search.present:
            odds = np.sqrt(search.energies, dtype=np.float64) + 0.004
            drawn = random.choice(len(odds), len(odds), p=odds / odds.sum())
            cues.append(core.step("sound cues", *search.evidence)[0][drawn])
            shares.append(search.shares[drawn])
    return fit_network(np.vstack(cues), np.concatenate(shares), (48, 16), 8, 0.5, 256)


def fit_presence(searches: list[Search], core: Core, member: Floats) -> Floats:
    cues = [core.step("sound cues", *search.evidence, member)[1] for search in searches]
    present = np.array([search.present for search in searches], np.float32)
    return fit_network(np.vstack(cues), present, (16,), 60, 0.3, 64)


def main() -> None:
    options = parse_options(__doc__, mixtures=2000)
    core, mixer = Core(options.library), Mixer(options.clips, options.rooms)
    print(f"searching {options.mixtures} mixtures", flush=True)
    searches = [search for seed in range(options.mixtures)
                for search in searches_of(mixer, core, np.random.default_rng(seed))]
    member = fit_member(searches, core)
    member.tofile(options.output / "member.weights")
    fit_presence(searches, core, member).tofile(options.output / "presence.weights")


if __name__ == "__main__":
    main()
