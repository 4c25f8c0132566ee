"""Mixes talkers, at once or in turn, into examples for the network of talkers."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import signal
from torch import Tensor

from cells import inner
from device import DEVICE, between, chance, count_to, draw, fused, normal
from recordings import Clip, clip_weight, listed, make_clip, read_wave
from talker_network import BINS, HOP, WINDOW, by_band, sieve
from tracks import curve

FRAMES = 144
# From 48 kHz to about 16. Each speed is another talker.
DIVISORS = (52, 56, 60, 64, 68)
AT_ONCE, IN_TURN = 0.72, 0.14


class Talk(NamedTuple):
    """An example's second talker is the first of the next, in other words."""

    magnitudes: Tensor  # (examples, frames, BANDS)
    power: Tensor  # As `magnitudes`: the mixture times itself.
    cross: Tensor  # (examples, frames, 2, BANDS): each talker times the mixture.
    energy: Tensor  # (examples, frames, 2)
    pitch: Tensor  # As `energy`: each talker's, as an index.
    voiced: Tensor  # As `energy`: whether that pitch is clear.
    at_once: Tensor  # (examples,)


def read_speech(corpora: list[Path], classes: Path) -> list[Clip]:
    return [make_clip(kind, group, read_wave(path))
            for kind, group, path in listed(corpora, classes) if "speech" in kind]


def spectrum_of(wave: NDArray[np.float32], divisor: int) -> Tensor:
    samples = torch.from_numpy(signal.resample_poly(wave, 20, divisor)).float().to(DEVICE)
    spectrum = torch.stft(samples, WINDOW, HOP, window=torch.hann_window(WINDOW, device=DEVICE),
                          pad_mode="constant", return_complex=True)[:BINS].T
    return torch.view_as_real(spectrum / spectrum.abs().square().mean().sqrt()).half()


def pitches_of(spectrum: Tensor, kernels: Tensor) -> tuple[Tensor, Tensor]:
    roots = by_band(spectrum.float().norm(dim=2)).sqrt()
    strength, pitch = (roots @ kernels.T / (roots[:, :96].norm(dim=1)[:, None] + 1e-9)).max(1)
    voiced = strength > 0.25
    # One that is far from the talker's usual pitch is likely an octave off.
    return pitch, voiced & ((pitch - pitch[voiced].float().nanmedian()).abs() < 32)


class Talkers:
    """The spectrograms of clips at several speeds, end to end. Some are in a room."""

    def __init__(self, clips: list[Clip], tails: Tensor) -> None:
        random = np.random.default_rng(0)
        groups = [clip.group for clip in clips]
        spectra, weights = [], []
        for clip in clips:
            dry = clip.samples.float().cpu().numpy()
            tail = tails[random.integers(len(tails))].cpu().numpy()
            wet = dry + random.uniform(0.2, 1) * signal.oaconvolve(dry, tail)[:len(dry)]
            for divisor in DIVISORS:
                spectra.append(spectrum_of(wet if random.random() < 0.15 else dry, divisor))
                weights.append(clip_weight(clip, groups.count(clip.group)) ** 0.7)
        self.frames = torch.cat(spectra)
        kernels = sieve()
        self.pitch, self.voiced = map(torch.cat, zip(*(pitches_of(each, kernels)
                                                       for each in spectra)))
        self.length = torch.tensor([len(each) for each in spectra], device=DEVICE)
        self.start = self.length.cumsum(0) - self.length
        self.chances = torch.tensor(weights, device=DEVICE).cumsum(0)

    def talk(self, count: int) -> Talk:
        talker = draw(self.chances, count)
        place = (count_to(BINS) / 12).log1p() / np.log1p(BINS / 12)
        filters = (0.5 * curve(count, 6, place)).exp()
        # A talker's two turns start half a clip apart.
        length, first = self.length[talker, None], between(0, 1, count, 1)
        turns = [self.start[talker, None]
                 + (((first + half) * length).long() + count_to(FRAMES)) % length
                 for half in (0, 0.5)]
        frames = torch.stack([turns[0], turns[1].roll(-1, 0)], 2)
        gains = torch.stack([filters, filters.roll(-1, 0)], 1)
        gains = gains * (0.1 * curve(2 * count, 6, place)).exp().view_as(gains)

        kind, time = between(0, 1, count, 1), count_to(FRAMES) / FRAMES
        at_once, turn = kind < AT_ONCE, between(0.25, 0.75, count, 1)
        in_turn = ~at_once & (kind < AT_ONCE + IN_TURN)
        gates = torch.stack([~in_turn | (time < turn), at_once | in_turn & (
            time > turn + between(-0.1, 0.1, count, 1))], 2)
        bandwidth = torch.where(chance(0.1, count, 1), between(220, 420, count, 1), BINS)
        heard = count_to(BINS) < bandwidth
        hiss = 10 ** between(-3, -1, count, 1) * (curve(count, 6, place) - 2 * place + 1).exp()
        mixture, cross, energy = mixed(
            self.frames[frames], gains * heard[:, None],
            gates * 10 ** between(-0.2, 0.2, count, 1, 2),
            normal(FRAMES, BINS, 2) * (hiss * heard)[:, None, :, None])
        return Talk(by_band(mixture.sqrt()), by_band(mixture), by_band(cross), energy,
                    self.pitch[frames], self.voiced[frames] & gates, at_once[:, 0])


@fused
def mixed(spectra: Tensor, filters: Tensor, gates: Tensor, noise: Tensor) -> tuple[Tensor, ...]:
    voices = spectra.float() * filters[:, None, :, :, None]
    level = inner(voices, voices).mean((1, 3), keepdim=True).sqrt()
    voices = voices * (gates[..., None] / (level + 1e-3))[..., None]
    mixture = voices.sum(2) + noise
    return inner(mixture, mixture), inner(voices, mixture[:, :, None]), inner(voices, voices).sum(3)
