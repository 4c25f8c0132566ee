"""The features that the spectral method's networks read, with the answers that they should give."""

from collections.abc import Iterable

import numpy as np

from bridge import Core
from clips import Floats, Random
from examples import draw_loud
from lessons import Lesson
from scenes import Scene

PITCH_WIDTH = 0.025  # in octaves: how far from a true pitch a candidate still half counts
SAME_PITCH = 0.06


def octaves_between(first: Floats, second: Floats) -> Floats:
    """Very many where either has no pitch."""
    octaves: Floats = abs(np.log2((first + 1e-3) / (second + 1e-9)))
    return octaves


def pitch_lessons(scene: Scene, core: Core, random: Random) -> Iterable[Lesson]:
    """Whether a source has a candidate's pitch."""
    frames = draw_loud(scene.frame_energies ** 0.5, 16, random)
    for frame, features in zip(frames, core.step("pitch features", *scene.inputs, frames)):
        misses = octaves_between(scene.candidates, scene.pitches[:, frame, None]).min(axis=0)
        yield features, 0.5 ** ((misses / PITCH_WIDTH).clip(0, 5) ** 2)


def harmonic_lessons(scene: Scene, core: Core, random: Random, pitch: Floats) -> Iterable[Lesson]:
    """The share of a point that is the source's which has a track's pitch, if any has."""
    frames = draw_loud(scene.frame_energies, 40, random)
    tracks, *tables = core.step("harmonic features", *scene.inputs, pitch, frames)
    for frame, features in zip(frames, tables):
        if len(features) > 0:
            nodes = np.flatnonzero(scene.frames == frame)
            found = tracks[tracks[:, frame] > 0, frame]
            owners = octaves_between(found, scene.pitches[:, frame, None]) < SAME_PITCH
            targets = (scene.shares[nodes] @ owners).ravel().clip(0, 1)
            levels = np.repeat(scene.energies[nodes] ** 0.7, len(found))
            drawn = draw_loud(levels, 20 * len(found), random)
            yield features[drawn], targets[drawn]


def track_lessons(scene: Scene, core: Core, random: Random, *networks: Floats) -> Iterable[Lesson]:
    """The chance that two tracks share a source."""
    values = scene.shares * np.sqrt(scene.energies[:, None])
    features, owned = core.step("track features", *scene.inputs, *networks, values)
    if len(features) > 0:
        weights = owned.sum(axis=1) + 1e-20
        # A track's points hold some of every source, but the track is nearly always one's.
        shares = (owned / weights[:, None]) ** 3 + 1e-9
        shares /= shares.sum(axis=1, keepdims=True)
        first, second = np.tril_indices(len(owned), -1)
        drawn = draw_loud(weights[first] * weights[second], min(len(features), 600), random)
        yield features[drawn], (shares[first] * shares[second]).sum(axis=1)[drawn]


def link_lessons(scene: Scene, core: Core, random: Random) -> Iterable[Lesson]:
    """The chance that a link's ends share a source."""
    results = core.step("link features", *scene.inputs, draw_loud(scene.frame_energies, 10, random))
    for ends, features in zip(results[::2], results[1::2]):
        if len(ends) > 0:
            pairs = ends.astype(int).T
            drawn = draw_loud(np.sqrt(scene.energies[pairs].min(axis=0)), 30, random)
            first, second = scene.shares[pairs[:, drawn]]
            yield features[drawn], (first * second).sum(axis=1)


def share_lesson(scene: Scene, core: Core, random: Random, networks: list[Floats],
                 scales: Floats) -> Lesson:
    """The first cluster's share of a point. Poor cuts are kept, so that it learns when to hedge."""
    shares, claims, features = core.step("share features", *scene.inputs, *networks,
                                         scene.shares.shape[1], scales)
    sources, _ = scene.match(shares.clip(0, 1))
    drawn = draw_loud(scene.energies, 1500, random)
    first, second = scene.shares[drawn, sources[claims[drawn].astype(int).T]] + 1e-3
    return features[drawn], first / (first + second)
