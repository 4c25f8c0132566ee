#!/usr/bin/python3
"""Refit Stemma's learned weights from a folder of clips. See docs/model.md."""

import argparse
from pathlib import Path

import numpy as np

from bridge import Core
from clips import Floats
from examples import Example, draw_pairs, example_of
from mixer import Mixer
from network import fit_network

PAIRS_PER_MIXTURE = 500


def pair_data(core: Core, examples: list[Example], *direct: Floats) -> tuple[Floats, Floats]:
    """Cues and targets; with the direct network, the cues include their context."""
    random = np.random.default_rng(len(direct))
    cues, targets = [], []
    for example in examples:
        # Every pair of a lone source has the same answer.
        count = PAIRS_PER_MIXTURE // (3 if example.shares.shape[1] == 1 else 1)
        pairs, chances = draw_pairs(example, count, random)
        cues += core.step("pair cues", *example.case, pairs, *direct)
        targets.append(chances)
    return np.vstack(cues), np.concatenate(targets)


def count_data(core: Core, examples: list[Example],
               affinities: list[Floats]) -> tuple[Floats, Floats]:
    """The questions that counting asks: each up to the first whose answer is no."""
    cues, targets = [], []
    for example, table in zip(examples, affinities):
        count = example.shares.shape[1]
        cues.append(core.step("count cues", *example.case, table)[0][:count])
        targets += [1] * (count - 1) + [0]
    return np.vstack(cues), np.array(targets, np.float32)
