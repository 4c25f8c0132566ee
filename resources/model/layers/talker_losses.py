"""What is asked of the network of talkers."""

import torch
from torch import Tensor
from torch.nn import functional

from device import count_to
from talk import Talk
from talker_network import PITCHES, shares_of

SHARPNESS = 10  # Of the softmax of cosines that gives a voice to the talkers.


def errors_of(talk: Talk, masks: Tensor) -> Tensor:
    """Gives (examples, frames, talkers)."""
    return (masks * (masks * talk.power[:, :, None] - 2 * talk.cross)).sum(3) + talk.energy


def decibels(errors: Tensor, talk: Talk) -> Tensor:
    """For each example, relative to half of its sound. Errors under -20 dB count little."""
    return 10 * (errors.sum((1, 2)) / talk.energy.sum((1, 2)) + 0.01).log10()


def masks_by(centres: Tensor, shares: Tensor, voiceprints: Tensor) -> Tensor:
    chances = (SHARPNESS * voiceprints @ centres[:, None].mT).softmax(3)
    return chances.mT @ shares


def centres_of(weights: Tensor, voiceprints: Tensor) -> Tensor:
    """The weights are (examples, frames, voices, talkers)."""
    return functional.normalize(weights.flatten(1, 2).mT @ voiceprints.flatten(1, 2), dim=2)


def frame_loss(talk: Talk, odds: Tensor, pitches: Tensor) -> Tensor:
    """Where both pitches are clear, the lower is the first voice. Elsewhere either order counts."""
    shares, total = shares_of(odds), talk.energy.sum(2, True)
    straight, crossed = (errors_of(talk, each).sum(2, True) for each in (shares, shares.flip(2)))
    clear = talk.voiced & (talk.energy > 0.03 * total)
    swaps = torch.where(clear.all(2, True), talk.pitch[..., :1] > talk.pitch[..., 1:],
                        crossed < straight)

    apart = count_to(PITCHES) - talk.pitch[..., None]
    ordered = torch.where(swaps[..., None], pitches.flip(2), pitches)
    surprise = -((-apart.square() / 1.5).softmax(3) * ordered.log_softmax(3)).sum(3)
    weights = clear * talk.energy ** 0.25

    # Unlike the errors, this does not vanish where a share is sure and wrong.
    ideal = (talk.cross[:, :, 0] / (talk.power + 1e-9)).clamp(0, 1)
    misses = functional.binary_cross_entropy_with_logits(torch.where(swaps, -odds, odds), ideal,
                                                         reduction="none")
    return (0.4 * decibels(torch.where(swaps, crossed, straight), talk).mean()
            + (weights * surprise).sum() / weights.sum()
            + 6 * (talk.magnitudes * misses).sum() / talk.magnitudes.sum())


def loss_of(talk: Talk, odds: Tensor, voiceprints: Tensor, pitches: Tensor) -> Tensor:
    shares = shares_of(odds)
    with torch.no_grad():
        owned = (shares.square() @ talk.cross.mT).clamp_min(0)
        weights = owned / (owned.sum(3, True) + 1e-6).sqrt()
    centres = centres_of(weights, voiceprints)
    both = (talk.energy.sum(1) > 0).all(1)
    grouped = decibels(errors_of(talk, masks_by(centres, shares, voiceprints)), talk) * both

    # A voice has to find its talker among those of the other examples, so that a voiceprint holds
    # through a long recording.
    count = len(centres)
    targets = torch.stack([2 * count_to(count) - 1, 2 * count_to(count) + 2], 1) % (2 * count)
    is_there = (talk.energy.sum(1) > 0).flatten()
    is_other = count_to(2 * count) // 2 != count_to(count)[:, None]
    logits = SHARPNESS * voiceprints.flatten(1, 2) @ centres.flatten(0, 1).T
    chances = (logits - 1e3 * ~(is_other & is_there)[:, None]).log_softmax(2)
    found = chances.gather(2, targets[:, None].expand(-1, chances.shape[1], -1))
    weights = weights.flatten(1, 2) * is_there[targets][:, None]
    lost = -(weights * found).sum() / weights.sum()
    return frame_loss(talk, odds, pitches) + 0.7 * grouped.mean() + lost


def scores_of(talk: Talk, odds: Tensor, voiceprints: Tensor) -> tuple[Tensor, Tensor]:
    """The SDR of talk at once, with each frame's voices given rightly, and grouped by k-means."""
    shares = shares_of(odds)
    straight, crossed = (errors_of(talk, each).sum(2, True) for each in (shares, shares.flip(2)))
    weights = (shares.square() * talk.power[:, :, None]).sum(3, True).sqrt()
    points, mass = voiceprints.flatten(1, 2), weights.flatten(1, 2)
    spread = points - (mass * points).sum(1, True) / mass.sum(1, True)
    axis = torch.linalg.eigh((mass * spread).mT @ spread)[1][..., -1:]
    side = (spread @ axis > 0).view_as(weights)
    for _ in range(8):
        centres = centres_of(weights * torch.cat([side, ~side], 3), voiceprints)
        side = (voiceprints @ centres[:, None].mT).diff(dim=3) < 0
    masks = masks_by(centres, shares, voiceprints)
    blind = torch.minimum(*(decibels(errors_of(talk, each), talk)
                            for each in (masks, masks.flip(2))))
    return -decibels(torch.minimum(straight, crossed), talk)[talk.at_once], -blind[talk.at_once]
