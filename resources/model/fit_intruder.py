#!/usr/bin/python3
"""Refit the two networks that find what Remove takes out. See docs/repairs.md."""

from functools import partial

import numpy as np

from bridge import Core
from clips import Floats, Random
from examples import in_phase_energies
from fit_pointing import shares_at
from lessons import Lesson, joined
from network import fit_and_save
from options import parse_realistic_options
from pointings import boxes_round
from realistic import RealisticMixer
from work import kept, on_all_cores

# Each network's hidden units, epochs and penalty.
SUSPECT, INTRUDER = ((64, 32), 5, 0.3), ((32, 16), 2, 3.0)
FIRST_SEED = 2_000_000


def lesson_of(mixer: RealisticMixer, core: Core, suspect: Floats, random: Random) -> Lesson:
    """A selection round a sound, or round some talk if there is none."""
    mixture = mixer.recording(random, 8, voice_odds=0.9, sound_odds=[0.08, 0.77, 0.15])
    sources = mixture.sources
    intrudes = np.array(mixture.kinds) == "sound"
    sources[intrudes] *= 10 ** random.uniform(-0.1, 0.3)
    boxes = boxes_round(sources[-1].sum(axis=0), mixture.rate, random, band_odds=0.5)
    if len(boxes) == 1 and random.random() < 0.4:
        boxes[0, :2] = (boxes[0, :2] + random.random(2) ** 2 * [-1, 1]).clip(0, 8)
    cells, features, grid = core.step("intruder features", sources.sum(axis=0), mixture.rate, boxes,
                                      suspect)
    sides = np.array([sources[intrudes].sum(axis=0), sources[~intrudes].sum(axis=0)])
    energies = in_phase_energies(sides, *grid[0].astype(int))
    return features, shares_at(cells, energies[0], energies.sum(axis=0))


def main() -> None:
    options = parse_realistic_options(__doc__, mixtures=1500)
    core = Core(options.library)
    mixer = RealisticMixer(options.clips, options.rooms, options.corpus)

    def lessons(suspect: Floats, seeds: range) -> Lesson:
        return joined(on_all_cores(lambda seed, _: kept(
            options.work / f"intruder-{seed}.pickle",
            partial(lesson_of, mixer, core, suspect, np.random.default_rng(FIRST_SEED + seed))),
            seeds))

    # The second network learns from what the first says of mixtures that it has not seen.
    first = options.mixtures // 3
    suspect = fit_and_save(options.output, "pointing_suspect",
                           lessons(np.zeros(0, np.float32), range(first)), *SUSPECT)
    fit_and_save(options.output, "pointing_intruder",
                 lessons(suspect, range(first, options.mixtures)), *INTRUDER)


if __name__ == "__main__":
    main()
