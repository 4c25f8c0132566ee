"""Mixes tracks into examples with known sources, in the spectrogram."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from cells import BINS, analyse, by_band, inner
from device import DEVICE, ON_GPU, between, chance, count_to, draw, fused
from recordings import Shelf
from tracks import FAMILY, STEPS, curve, make_tracks, varied

POOL_FAMILIES, USES = 24, 6

# An example has seven slots. Each takes a track of one layer from some member of its family.
LAYER_OF_SLOT = (0, 0, 1, 1, 2, 2, 2)
MEMBER_OF_SLOT = (0, 1, 0, 1, 0, 1, 2)
VOICES, BACKGROUNDS, SOUNDS = slice(0, 2), slice(2, 4), slice(4, 7)

Slot = tuple[float, float, float]  # The chance to be filled, and the range of levels in dB.
NONE, SURE = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0)

# Each scene's weight and slots. The second background's level is relative to the first's.
SCENES: dict[str, tuple[float, list[Slot]]] = {
    "dialogue": (34, [SURE, (0.4, -4, 4), (1, -18, 3), (0.5, -12, 0), NONE, NONE, NONE]),
    "take": (18, [SURE, (0.3, -4, 4), (1, -25, -8), (0.4, -12, 0), (1, -9, 6), (0.3, -9, 4), NONE]),
    "speech": (12, [SURE, NONE, (0.4, -45, -20), NONE, (1, -7, 7), NONE, NONE]),
    "clean": (5, [SURE, (0.4, -6, 6), (0.3, -50, -22), NONE, NONE, NONE, NONE]),
    "talkers": (15, [SURE, (1, -5, 5), (0.35, -35, -12), NONE, NONE, NONE, NONE]),
    "faint": (8, [NONE, NONE, SURE, (0.4, -12, 0), (1, -16, -2), NONE, NONE]),
    "scene": (8, [NONE, NONE, SURE, (0.4, -12, 0), (1, -5, 14), (1, -5, 14), (0.6, -5, 14)]),
    "even": (8, [NONE, NONE, (0.2, -5, 3), NONE, SURE, (0.9, -5, 5), (0.3, -5, 5)]),
    "background": (2, [NONE, NONE, SURE, (0.7, -5, 0), NONE, NONE, NONE]),
}
SCENE_SLOTS = torch.tensor([slots for _, slots in SCENES.values()], device=DEVICE)


class Batch(NamedTuple):
    """With `power`, `cross` and `energy` give the error of any mask that is real in each band."""

    scene: Tensor  # (examples,)
    track: Tensor  # (examples, slots): equal where two slots hold the same track.
    mixture: Tensor  # (examples, frames, BINS, 2)
    voice: Tensor  # As `mixture`.
    power: Tensor  # (examples, frames, BANDS): the mixture times itself.
    cross: Tensor  # (examples, slots, frames, BANDS): each source times the mixture.
    energy: Tensor  # As `cross`: each source times itself.


def scene_chances(for_voices: float) -> Tensor:
    """The running sum of the scenes' weights, with those of a voice in noise multiplied."""
    noisy = ("dialogue", "take", "speech")
    return torch.tensor([weight * (for_voices if name in noisy else 1.0)
                         for name, (weight, _) in SCENES.items()], device=DEVICE).cumsum(0)


def relative(count: int, member: int) -> Tensor:
    """For each example, the one that is this far on in its family."""
    return count_to(count) // FAMILY * FAMILY + (count_to(count) + member) % FAMILY


def slot_gains(scene: Tensor, frames: int) -> Tensor:
    """Gives (examples, slots, frames)."""
    count, time = len(scene), count_to(frames) / frames
    filled, low, high = SCENE_SLOTS[scene].unbind(-1)
    levels = chance(filled, *filled.shape) * 10 ** (between(low, high, *low.shape) / 20)
    gains = list(levels[..., None].expand(-1, -1, len(time)).unbind(1))

    def after(moment: Tensor) -> Tensor:
        return ((time - moment) * 200).clamp(0, 1)

    in_turn = (levels[:, 1:2] > 0) & (scene[:, None] != list(SCENES).index("talkers"))
    turn = between(0.25, 0.7, count, 1)
    gains[0] = gains[0] * (1 - after(turn) * in_turn)
    gains[1] = gains[1] * torch.where(in_turn, after(turn + between(-0.03, 0.12, count, 1)), 1)
    gains[3] = gains[3] * levels[:, 2:3]
    for slot in (2, 3):
        swell = curve(count, 7, time) * between(0, 1, count, 1) ** 2 * 0.6
        gains[slot] = gains[slot] * swell.exp()
    # Some recordings begin or end with silence, or with something much quieter.
    gate = after(between(0.05, 0.4, count, 1))
    gate = torch.where(chance(0.5, count, 1), gate, gate.flip(1))
    gate = torch.maximum(gate, chance(0.6, count, 1) * 10 ** between(-4, -1, count, 1))
    return torch.stack(gains, 1) * torch.where(chance(0.06, count, 1), gate, 1)[:, None]


@fused
def combine(spectra: Tensor, track: Tensor, gains: Tensor) -> tuple[Tensor, ...]:
    sources = [spectra[track[:, slot]] * gains[:, slot, :, None, None]
               for slot in range(len(LAYER_OF_SLOT))]
    mixture = sum(sources[1:], sources[0])
    read = mixture[..., :BINS - 1, :]
    cross = by_band(torch.stack([inner(each[..., :BINS - 1, :], read) for each in sources], 1))
    spectra = spectra[..., :BINS - 1, :]
    energy = by_band(inner(spectra, spectra))[track] * gains[..., None].square()
    return mixture, sources[0] + sources[1], cross.sum(1).clamp_min(0), cross, energy


def make_spectra(shelf: Shelf, tails: Tensor, count: int) -> Tensor:
    """Of `count` tracks for each layer in turn. `count` is a multiple of FAMILY."""
    return varied(analyse(make_tracks(shelf, tails, count).flatten(0, 1)))


def half_of(spectra: Tensor) -> Tensor:
    """The loudest of three random halves of a track, so that a sparse sound is seldom missed."""
    halves = [spectra[start:start + STEPS] for start in torch.randint(STEPS, (3,)).tolist()]
    return max(halves, key=lambda half: float(half[::4].norm()))


def reused_spectra(shelf: Shelf, tails: Tensor, count: int) -> Iterator[Tensor]:
    """As `make_spectra`, for a CPU. Tracks come from a pool, since making them is a third of a
    step, and are halved, since a few examples teach more when they are many and short."""
    pool: deque[Tensor] = deque(maxlen=POOL_FAMILIES)
    while True:
        made = make_spectra(shelf, tails, 3 * FAMILY).unflatten(0, (3, -1, FAMILY))
        pool.extend(made.unbind(1))
        for _ in range(max(1, 3 * FAMILY * USES // count)):
            drawn = [pool[int(index)] for index in torch.randint(len(pool), (count // FAMILY,))]
            yield torch.stack([half_of(family[layer][member]) for layer in range(3)
                               for family in drawn for member in torch.randperm(FAMILY)])


def stream_spectra(shelf: Shelf, tails: Tensor, count: int) -> Iterator[Tensor]:
    while ON_GPU:
        yield make_spectra(shelf, tails, count)
    yield from reused_spectra(shelf, tails, count)


def make_batch(spectra: Tensor, chances: Tensor) -> Batch:
    count = len(spectra) // 3
    scene = draw(chances, count)
    track = torch.stack([layer * count + relative(count, member)
                         for layer, member in zip(LAYER_OF_SLOT, MEMBER_OF_SLOT)], 1)
    return Batch(scene, track, *combine(spectra, track, slot_gains(scene, spectra.shape[1])))
