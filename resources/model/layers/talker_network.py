"""A network that parts each frame of talk into two voices, and gives each a voiceprint."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from device import DEVICE, count_to
from unet import Block, normed

WINDOW, HOP = 1024, 341  # At 16 kHz.
BANDS = 208
PITCHES = 128
WIDTH, VOICE_WIDTH, KEY_SIZE, VOICEPRINT_SIZE = 160, 64, 32, 32
LEVEL_REACH, GLANCE_REACH = 48, 40


def band_widths() -> list[int]:
    """As `Bands` of core/dsp has them, at a resolution of 96."""
    widths: list[int] = []
    while len(widths) < BANDS:
        widths.append(1 + sum(widths) // 96)
    return widths


BINS = sum(band_widths())
BAND_OF_BIN = count_to(BANDS).repeat_interleave(torch.tensor(band_widths(), device=DEVICE))


def by_band(values: Tensor) -> Tensor:
    return values.new_zeros(*values.shape[:-1], BANDS).index_add_(-1, BAND_OF_BIN, values)


def combs() -> Tensor:
    """(PITCHES, BANDS): positive on the harmonics of each pitch from 60 to 440 Hz, and negative
    between them. They fade where a pitch is too rough a guide."""
    hertz = by_band(count_to(BINS) * 16000 / WINDOW) / by_band(torch.ones(BINS, device=DEVICE))
    harmonic = hertz / (60 * (440 / 60) ** (count_to(PITCHES)[:, None] / (PITCHES - 1)))
    return (2 * torch.pi * harmonic).cos() * (harmonic > 0.25) * (-(harmonic / 12) ** 2).exp()


def sieve() -> Tensor:
    """Gives each pitch's strength from the roots of magnitudes, after Camacho's SWIPE."""
    kernels = combs() / (count_to(BANDS) + 4).sqrt()
    return kernels / kernels.clamp_min(0).norm(dim=1, keepdim=True)


def relative(magnitudes: Tensor) -> Tensor:
    """To the level of the frames around, weighted by itself so that a pause does not lower it."""
    levels = magnitudes.mean(-1)
    squares, sums = (functional.avg_pool1d(each, 2 * LEVEL_REACH + 1, 1, LEVEL_REACH)
                     for each in (levels.square(), levels))
    return magnitudes * (sums / (squares + 1e-20))[..., None]


def compressed(magnitudes: Tensor) -> Tensor:
    return (magnitudes + 0.003).log() / 2 + 1


class Glance(nn.Module):  # type: ignore[misc]
    """Each voice attends to those of nearby frames, since their order in a frame means nothing."""

    def __init__(self) -> None:
        super().__init__()
        self.nearness = nn.Parameter(-torch.arange(GLANCE_REACH + 1.0).log1p())
        self.key = nn.Linear(VOICE_WIDTH, KEY_SIZE)
        self.expand = nn.Linear(2 * VOICE_WIDTH, VOICE_WIDTH)
        self.project = nn.Linear(VOICE_WIDTH, VOICE_WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        frame = count_to(x.shape[1]) // 2
        apart = (frame[:, None] - frame).abs()
        nearness = functional.pad(self.nearness, (0, 1), value=-50)
        own = normed(x)
        keys = normed(self.key(own))
        weights = (keys @ keys.mT / 4 + nearness[apart.clamp_max(GLANCE_REACH + 1)]).softmax(-1)
        return x + self.project(functional.silu(self.expand(torch.cat([own, weights @ own], -1))))


def blocks(*strides: int) -> nn.ModuleList:
    return nn.ModuleList(Block(WIDTH, stride, 1) for stride in strides)


def through(some: nn.ModuleList, x: Tensor) -> Tensor:
    for block in some:
        x = block(x[:, :, None], x.new_ones(()))[:, :, 0]
    return x


class TalkerNetwork(nn.Module):  # type: ignore[misc]
    """It finds two pitches first, and starts out knowing their harmonics. Left to find those out,
    it would give all of the sound to one voice."""

    def __init__(self) -> None:
        super().__init__()
        self.entry_sieve = nn.Linear(BANDS, PITCHES)
        self.entry = nn.Linear(BANDS + PITCHES, WIDTH)
        self.before = blocks(1, 2, 4)
        self.pitches = nn.Linear(WIDTH, 2 * PITCHES)
        self.shares_by_pitch = nn.Linear(2 * PITCHES, BANDS)
        self.back = nn.Linear(BANDS, WIDTH)
        self.after = blocks(8, 1, 3)
        self.shares = nn.Linear(WIDTH, BANDS)
        self.context = nn.Linear(WIDTH, 2 * VOICE_WIDTH)
        self.voice = nn.Linear(BANDS, VOICE_WIDTH)
        self.pitch = nn.Linear(PITCHES, VOICE_WIDTH)
        self.glances = nn.Sequential(Glance(), Glance())
        self.fingerprint = nn.Linear(VOICE_WIDTH, VOICEPRINT_SIZE)
        self.entry_sieve.weight.data = sieve()
        self.shares_by_pitch.weight.data = 1.5 * torch.cat([combs(), -combs()]).T.contiguous()
        self.pitch.weight.data = (count_to(VOICE_WIDTH)[:, None] * count_to(PITCHES) / 160).cos()

    def forward(self, magnitudes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From (examples, frames, BANDS), the first voice's log odds in the same shape, and each
        voice's voiceprint and the logits of its pitch, as (examples, frames, 2, ...)."""
        levels = relative(magnitudes)
        roots = (levels + 1e-6).sqrt()
        strengths = normed(self.entry_sieve(roots))
        x = through(self.before, self.entry(torch.cat([compressed(levels), strengths], -1)))
        pitches = 2 * (self.pitches(normed(x)).unflatten(2, (2, -1)) + strengths[:, :, None])
        chances = pitches.softmax(3)
        odds = self.shares_by_pitch(chances.flatten(2))
        x = normed(through(self.after, x + self.back(odds * normed(roots))))
        odds = odds + self.shares(x)
        voices = self.voice(compressed(shares_of(odds) * levels[:, :, None])) + self.pitch(chances)
        voices = functional.silu(voices + self.context(x).view_as(voices)).flatten(1, 2)
        voiceprints = normed(self.fingerprint(normed(self.glances(voices))))
        return odds, voiceprints.unflatten(1, (-1, 2)) / VOICEPRINT_SIZE ** 0.5, pitches


def shares_of(odds: Tensor) -> Tensor:
    return torch.stack([odds.sigmoid(), (-odds).sigmoid()], 2)
