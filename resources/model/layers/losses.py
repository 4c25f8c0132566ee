"""What the fit minimises: errors in dB of the masks that shares and fingerprints give."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from cells import BANDS, HOP, RATE, WINDOW, by_step, masked, synthesise
from device import between, count_to, fused
from mixtures import BACKGROUNDS, SOUNDS, VOICES, Batch, relative

SHARPNESS = 10  # Of the softmax that shares a cell out among fingerprints.
QUERY_SHARPNESS, QUERY_THRESHOLD = 14, 0.6
PARTS = 4  # A source must keep its fingerprint over this many parts of an example.
BOX_REACH = round(1.5 * RATE / (2 * HOP))


class Errors(NamedTuple):
    """Each is (examples, sources), in dB. An absent source's is relative to the mixture."""

    voice: Tensor
    layers: Tensor
    grouped: Tensor  # Each cell shared out among the true sources' mean fingerprints.
    boxed: Tensor  # Each sound found from a box round it.
    elsewhere: Tensor  # The same box's query, in the next mixture of the family.


def unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors.float(), dim=-1, eps=1e-12)


def is_present(energy: Tensor, mixture: Tensor) -> Tensor:
    return energy > 1e-5 * mixture


def decibels(error: Tensor, energy: Tensor, mixture: Tensor, enough: float) -> Tensor:
    """Levels off at `enough`, and 10 dB lower for a source that is absent."""
    share = torch.where(is_present(energy, mixture), error / (energy + 1e-9) + enough,
                        error / (mixture + 1e-9) + enough / 10)
    return 10 * share.log10()


def mask_error(masks: Tensor, power: Tensor, cross: Tensor, energy: Tensor) -> Tensor:
    """`masks` and `cross` are (examples, sources, time, BANDS); `energy` is each source's total."""
    error = (masks * (masks * power[:, None] - 2 * cross)).sum((2, 3)) + energy
    return decibels(error.clamp_min(0), energy, power.sum((1, 2))[:, None], 2e-3)


def loose_boxes(energy: Tensor) -> Tensor:
    """A box round each sound's loudest occurrence, tight or up to about twice its size."""
    def extent(profile: Tensor, slack: float) -> Tensor:
        running = profile.cumsum(-1) / (profile.sum(-1, keepdim=True) + 1e-20)
        shape = (*profile.shape[:-1], 1)
        cut = 0.01 * 10 ** between(-0.5, 1, *shape)
        first, last = ((running < edge).sum(-1, keepdim=True) for edge in (cut, 1 - cut))
        margins = 1 + between(0, 1, 2, *shape) ** 3 * (slack + (last - first) / 2)
        places = count_to(profile.shape[-1])
        return (places >= first - margins[0]) & (places <= last + margins[1])

    course = energy.sum(-1)
    near = (count_to(course.shape[-1]) - course.argmax(-1, keepdim=True)).abs() < BOX_REACH
    during = extent(course * near, 15)[..., None]
    return during & extent((energy * during).sum(-2), 25)[..., None, :]


def box_weights(shares: Tensor, power: Tensor) -> Tensor:
    """How much each cell of a box counts towards its query, by step."""
    return (by_step(shares[..., 2]) / 2 + 0.02).square() * power.clamp_min(0).sqrt()


def query_mask(likeness: Tensor) -> Tensor:
    return (QUERY_SHARPNESS * (likeness - QUERY_THRESHOLD)).sigmoid()


def by_layer(values: Tensor) -> Tensor:
    return torch.stack([values[:, slots].sum(1) for slots in (VOICES, BACKGROUNDS, SOUNDS)], 1)


def weighted_sums(weights: Tensor, prints: Tensor) -> Tensor:
    """From (examples, sources, steps, BANDS) to (examples, sources, PARTS, FINGERPRINT)."""
    weights = weights.reshape(*weights.shape[:2], PARTS, -1).transpose(1, 2).to(prints.dtype)
    sums = weights @ prints.reshape(len(prints), PARTS, -1, prints.shape[-1])
    return sums.transpose(1, 2).float()


def identity_loss(parts: Tensor, heard: Tensor, track: Tensor) -> Tensor:
    """Cross-entropy of telling which parts of the batch hold the same track at another time."""
    vectors, heard = unit(parts).flatten(0, 2), heard.flatten()
    track = track[..., None].expand(-1, -1, PARTS).flatten()
    part = count_to(len(track)) % PARTS
    same = track[:, None] == track
    rivals = heard & ~(same & (part[:, None] == part))
    chances = torch.where(rivals, SHARPNESS * vectors @ vectors.T, -1e4).log_softmax(1)
    pairs = same & rivals & heard[:, None]
    return -(chances * pairs).sum() / pairs.sum().clamp_min(1)


def average(errors: Tensor, energy: Tensor, mixture: Tensor, absent: float) -> Tensor:
    """The sum over each example's sources, an absent one at a lower weight, averaged."""
    return (errors * torch.where(is_present(energy, mixture), 1, absent)).sum() / len(errors)


@fused
def layer_losses(log_shares: Tensor, power: Tensor, cross: Tensor,
                 energy: Tensor) -> tuple[Tensor, Tensor]:
    """Also a cross-entropy, which cares for the quiet cells that an error in dB neglects."""
    log_shares, energy = log_shares.permute(0, 3, 1, 2), by_layer(energy)
    errors = mask_error(log_shares.exp(), power, by_layer(cross), energy.sum((2, 3)))
    truth, weight = energy / (energy.sum(1, keepdim=True) + 1e-12), power[:, None] ** 0.25
    entropy = -(truth * log_shares * weight).sum((1, 2, 3)) / (weight.sum((1, 2, 3)) + 1e-9)
    return errors, entropy.mean()


@fused
def fingerprint_losses(log_shares: Tensor, prints: Tensor, power: Tensor, cross: Tensor,
                       energy: Tensor, boxes: Tensor, track: Tensor) -> tuple[Tensor, ...]:
    """All but `log_shares` are by step."""
    totals, mixture = energy.sum((2, 3)), power.sum((1, 2))[:, None]
    present, slots = is_present(totals, mixture), totals.shape[1]
    own = (energy / (energy.sum(1, keepdim=True) + 1e-12)).square() * energy.sqrt()
    pointed = boxes * box_weights(log_shares.exp(), power)[:, None]
    sums = weighted_sums(functional.pad(torch.cat([own, pointed], 1), (0, 0, 0, 0, 0, 6)), prints)
    centres, queries = unit(sums[:, :slots + 3].sum(2)).split([slots, 3], 1)
    # The next example's sounds are this one's second and third, and one that is not here.
    probes = torch.cat([centres, queries, queries[relative(len(power), 1)]], 1)
    probes = functional.pad(probes, (0, 0, 0, 3)).to(prints.dtype)
    likeness = (probes @ prints.flatten(1, 2).mT).unflatten(-1, (-1, BANDS)).float()

    logits = torch.where(present[..., None, None], SHARPNESS * likeness[:, :slots], -1e4)
    grouped = mask_error(logits.softmax(1), power, cross, totals)
    cross, sounds = cross[:, SOUNDS], totals[:, SOUNDS]
    boxed = mask_error(query_mask(likeness[:, slots:slots + 3]), power, cross, sounds)
    elsewhere = mask_error(query_mask(likeness[:, slots + 3:slots + 6]), power,
                           functional.pad(cross[:, 1:], (0, 0, 0, 0, 0, 1)),
                           functional.pad(sounds[:, 1:], (0, 1)))
    loudness = own.unflatten(2, (PARTS, -1)).sum((3, 4))
    heard = present[..., None] & (loudness > 0.2 * loudness.amax(-1, keepdim=True))
    voices, others = (identity_loss(sums[:, kind], heard[:, kind], track[:, kind])
                      for kind in (VOICES, SOUNDS))
    return grouped, boxed, elsewhere, voices + 0.3 * others


def judge(batch: Batch, log_shares: Tensor, prints: Tensor) -> tuple[Tensor, Errors]:
    energy = by_step(batch.energy)
    totals, mixture = energy.sum((2, 3)), batch.power.sum((1, 2))[:, None]
    layers, entropy = layer_losses(log_shares, batch.power, batch.cross, batch.energy)
    grouped, boxed, elsewhere, identity = fingerprint_losses(
        log_shares, prints, by_step(batch.power), by_step(batch.cross), energy,
        loose_boxes(energy[:, SOUNDS]), batch.track)
    # The voice is judged as a waveform. By Parseval, its energy is the bins' over WINDOW.
    miss = synthesise(masked(batch.mixture, log_shares[..., 0].exp()) - batch.voice)
    layer_totals = by_layer(totals)
    voice = decibels(WINDOW * miss.square().sum(-1, keepdim=True), layer_totals[:, :1], mixture,
                     3e-4)

    present = is_present(totals, mixture)
    asked = present[:, SOUNDS]
    rivalled = grouped * present
    loss = (average(voice, layer_totals[:, :1], mixture, 0.15) + 4 * entropy
            + 0.15 * average(layers[:, 1:], layer_totals[:, 1:], mixture, 0.2)
            + (0.2 * rivalled[:, VOICES].sum() + 0.05 * rivalled[:, BACKGROUNDS].sum()
               + 0.25 * rivalled[:, SOUNDS].sum() + 0.2 * (boxed * asked).sum()) / len(voice)
            + 0.1 * average(elsewhere * asked[relative(len(voice), 1)],
                            functional.pad(totals[:, SOUNDS][:, 1:], (0, 1)), mixture, 0.2)
            + 0.3 * identity)
    return loss, Errors(voice, layers, grouped, boxed, elsewhere)
