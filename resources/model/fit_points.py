"""Fits the spectral method's weights, as a part of fit.py. See docs/spectral.md."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from bridge import Core
from clips import Floats
from lessons import Lesson, joined
from mixer import Mixer, Mixture
from network import fit_and_save
from point_lessons import (harmonic_lessons, link_lessons, pitch_lessons, share_lesson,
                           track_lessons)
from scenes import Scene, scene_of

MIXTURES_PER_SCENE = 5  # a scene gives many more rows than a mixture gives NMF's networks
TALK_ODDS = 0.55
LONGEST_SECONDS = 6  # one section
FIRST_SCALES = [1.5, 1.5, 1, 0.0015, 0.0015, 0.6]  # as FeatureGraph.h lists them
FIRST_STEPS = [1.5, 1.5, 2, 3, 3, 3]
SCENES_PER_SEARCH = 100


def scenes_of(mixer: Mixer, core: Core, mixtures: int, weights: Path) -> list[Scene]:
    """The timbre feature comes from NMF's networks in that folder."""
    networks = [np.fromfile(weights / f"{name}.weights", "<f4") for name in ("direct", "context")]
    print(f"analysing {mixtures // MIXTURES_PER_SCENE} scenes", flush=True)
    scenes = []
    for number in range(mixtures // MIXTURES_PER_SCENE):
        random = np.random.default_rng([7, number])
        whole = mixer.talk(random) if random.random() < TALK_ODDS else mixer.mixture(random)
        mixture = Mixture(whole.rate, whole.sources[..., :LONGEST_SECONDS * whole.rate])
        case = core.decompose(mixture.sources.sum(axis=0), mixture.rate)
        scenes.append(scene_of(mixture, case, core.step("affinities", *case, *networks)[0], core))
    return scenes


def search_scales(scenes: list[Scene], core: Core, networks: list[Floats]) -> Floats:
    """Tries each scale higher and lower, and moves it to the top of the parabola of the scores."""
    scales, steps = np.log(FIRST_SCALES), np.log(FIRST_STEPS)
    for start in range(0, min(len(scenes), 2 * SCENES_PER_SEARCH), SCENES_PER_SEARCH):
        trials = np.exp(np.vstack([scales, scales + np.diag(steps), scales - np.diag(steps)]))
        scores = np.mean([
            [scene.match(np.square(shares.clip(0, 1)))[1] for shares in
             core.step("cuts", *scene.inputs, *networks, scene.shares.shape[1], trials)]
            for scene in scenes[start:start + SCENES_PER_SEARCH]
        ], axis=0)
        higher, lower = (scores[1:] - scores[0]).reshape(2, -1)
        print(f"scales {trials[0].round(4)} score {scores[0]:.2f} dB; higher {higher.round(2)}, "
              f"lower {lower.round(2)}", flush=True)
        scales += steps * ((higher - lower) / (-2 * (higher + lower)).clip(0.05)).clip(-1, 1)
    found: Floats = np.exp(scales).astype("<f4")
    return found


def fit_points(scenes: list[Scene], core: Core, output: Path) -> None:
    """Each network learns from the answers of those before it."""
    random = np.random.default_rng(1)
    fit = partial(fit_and_save, output)

    def gathered(lessons: Callable[..., Iterable[Lesson]], *networks: Floats) -> Lesson:
        return joined(each for scene in scenes for each in lessons(scene, core, random, *networks))

    pitch = fit("pitch", gathered(pitch_lessons), (64, 32), epochs=10, penalty=0.001)
    harmonic = fit("harmonic", gathered(harmonic_lessons, pitch), (64, 32), epochs=10, penalty=0.01)
    track = fit("track", gathered(track_lessons, pitch, harmonic), (32, 16), epochs=10, penalty=0.3)
    link = fit("link", gathered(link_lessons), (8,), epochs=5, penalty=0.01)
    networks = [pitch, harmonic, track, link]

    mixed = [scene for scene in scenes if scene.shares.shape[1] > 1]
    scales = search_scales(mixed, core, networks)
    scales.tofile(output / "scales.weights")
    fit("share", joined(share_lesson(scene, core, random, networks, scales) for scene in mixed),
        (48, 24), epochs=12, penalty=0.02)
