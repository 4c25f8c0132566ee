"""What the network is told about each cell. No cue depends on the recording's level."""

import torch
from torch import Tensor
from torch.nn import functional

from cells import BINS, WIDTHS, by_band, by_step, inner
from device import DEVICE, fused

CUES = 16
SILENT_POWER = 1e-20
FLOOR = 1e-9  # For one bin, as a share of the reference power.
LEVEL_REACH = 48  # Steps.
CONTRAST_REACH = 64
QUARTER_TURNS = torch.arange(BINS, device=DEVICE) % 4 * torch.pi / 2
TURN_COS, TURN_SIN = QUARTER_TURNS.cos().round(), QUARTER_TURNS.sin().round()


def outer(first: Tensor, second: Tensor) -> Tensor:
    """The imaginary part of first times the conjugate of second."""
    return first[..., 1] * second[..., 0] - first[..., 0] * second[..., 1]


def band_sums(spectra: Tensor) -> Tensor:
    """The power, then each bin's product with the frame before and with the bin above."""
    here, above = spectra[..., :-1, :], spectra[..., 1:, :]
    before = functional.pad(here, (0, 0, 0, 0, 1, 0))[..., :-1, :, :]
    real, imaginary, power = inner(here, before), outer(here, before), inner(here, here)
    cos, sin = TURN_COS[:-1], TURN_SIN[:-1]
    return by_band(torch.stack([
        power,
        real * cos + imaginary * sin, imaginary * cos - real * sin,
        power.sqrt() * inner(before, before).sqrt(),
        inner(above, here), outer(above, here), power.sqrt() * inner(above, above).sqrt()]))


def local_mean(values: Tensor, live: Tensor, back: int, ahead: int) -> Tensor:
    """The mean over the nearby steps that are not silent, of (batch, steps, any)."""
    def total(terms: Tensor) -> Tensor:
        return functional.pad(terms, (0, 0, back, ahead)).unfold(1, back + ahead + 1, 1).sum(-1)

    return total(values * live) / total(live).clamp_min(1)


@fused
def cues(spectra: Tensor) -> tuple[Tensor, Tensor]:
    """Gives (batch, steps, BANDS, CUES), and (batch, steps, 1), which is 0 in silence, else 1."""
    power, *products = band_sums(spectra)
    step_power = by_step(power) / 2
    total = step_power.sum(-1, keepdim=True)
    live = (total > SILENT_POWER).float()
    reference = local_mean(total.sqrt(), live, LEVEL_REACH, LEVEL_REACH).square() + SILENT_POWER
    floor = FLOOR * reference * WIDTHS

    level = (step_power + floor).log10()
    smooth = torch.where(live > 0, local_mean(level, live, 2, 2), 99)
    lowest = functional.pad(smooth, (0, 0, CONTRAST_REACH, CONTRAST_REACH), value=99)
    found = [(level - base).clamp(-4, 6) / 1.5 for base in (
        local_mean(level, live, CONTRAST_REACH, 0), local_mean(level, live, 0, CONTRAST_REACH),
        lowest.unfold(1, 2 * CONTRAST_REACH + 1, 1).amin(-1))]
    found.append((total / reference + 1e-6).log10().expand_as(level) / 2)
    for frame in (0, 1):
        relative = (power[:, frame::2] + floor) / reference
        found += [(relative / WIDTHS).log10() / 2 + 2.5, 3 * relative**0.25]
        for real, imaginary, size in (products[:3], products[3:]):
            found += [part[:, frame::2] / (size[:, frame::2] + floor) for part in (real, imaginary)]
    return torch.stack(found, -1) * live[..., None], live
