"""The network: a U-Net over frequency whose narrowest level also sees the whole spectrum."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from cells import BANDS
from cues import CUES

LAYERS = 3  # Voice, background, other sounds.
FINGERPRINT = 32


def normed(x: Tensor) -> Tensor:
    wide = x.float()
    return (wide * (wide.square().mean(-1, keepdim=True) + 1e-5).rsqrt()).to(x.dtype)


def regrouped(x: Tensor, places: int) -> Tensor:
    """The same numbers for each step, read as another number of places along frequency."""
    return x.reshape(x.shape[0], x.shape[1], places, -1)


class Block(nn.Module):  # type: ignore[misc]
    """A gated residual block on (batch, steps, places, width). Only its taps look across time."""

    def __init__(self, width: int, stride: int, across: int = 3) -> None:
        super().__init__()
        self.stride = stride
        self.expand = nn.Linear(width, 2 * width)
        self.taps = nn.Parameter(torch.randn(3, across, width) / (3 * across) ** 0.5)
        self.project = nn.Linear(width, width)

    def spread(self, x: Tensor) -> Tensor:
        steps, places, across = x.shape[1], x.shape[2], self.taps.shape[1]
        padded = functional.pad(x, (0, 0, across // 2, across // 2, self.stride, self.stride))
        terms = [padded.narrow(1, row * self.stride, steps).narrow(2, column, places)
                 * self.taps[row, column] for row in range(3) for column in range(across)]
        return sum(terms[1:], terms[0]).to(x.dtype)

    def forward(self, x: Tensor, live: Tensor) -> Tensor:
        value, gate = self.expand(normed(x)).chunk(2, -1)
        return x + self.project(functional.silu(self.spread(value * live)) * gate)


class Stage(nn.Module):  # type: ignore[misc]
    """Two blocks at 16 places, then two on a summary of all places, which is handed back."""

    def __init__(self, strides: tuple[int, int], whole_strides: tuple[int, int]) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(Block(96, stride) for stride in strides)
        self.squeeze = nn.Linear(96, 24)
        self.gather = nn.Linear(16 * 24, 224)
        self.whole = nn.ModuleList(Block(224, stride, 1) for stride in whole_strides)
        self.scatter = nn.Linear(224, 16 * 24)
        self.widen = nn.Linear(24, 2 * 96)

    def forward(self, x: Tensor, whole: Tensor, live: Tensor) -> tuple[Tensor, Tensor]:
        for block in self.blocks:
            x = block(x, live)
        whole = whole + self.gather(regrouped(self.squeeze(normed(x)), 1))
        for block in self.whole:
            whole = block(whole, live)
        shift, scale = self.widen(regrouped(self.scatter(normed(whole)), 16)).chunk(2, -1)
        return x + shift + scale * normed(x), whole


class Network(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.entry = nn.Linear(3 * CUES, 32)
        self.place_192 = nn.Parameter(torch.zeros(BANDS, 32))
        self.down_48 = nn.Linear(4 * 32, 64)
        self.place_48 = nn.Parameter(0.1 * torch.randn(48, 64))
        self.encoder = nn.ModuleList(Block(64, stride) for stride in (1, 2))
        self.down_16 = nn.Linear(3 * 64, 96)
        self.place_16 = nn.Parameter(0.1 * torch.randn(16, 96))
        self.stages = nn.ModuleList([
            Stage((1, 4), (1, 3)), Stage((2, 12), (9, 27)), Stage((6, 1), (40, 2))])
        self.up_48 = nn.Linear(96, 3 * 64)
        self.decoder = nn.ModuleList(Block(64, stride) for stride in (3, 1))
        self.up_192 = nn.Linear(64, 4 * 48)
        self.skip = nn.Linear(32, 48)
        self.shares = nn.Linear(48, 2 * LAYERS)
        self.fingerprint = nn.Linear(48, FINGERPRINT)

    def forward(self, cues: Tensor, live: Tensor) -> tuple[Tensor, Tensor]:
        """The shares' logarithms as (batch, frames, BANDS, LAYERS), and the fingerprints as
        (batch, steps, BANDS, FINGERPRINT)."""
        padded = functional.pad(cues, (0, 0, 1, 1))
        fine = self.entry(torch.cat([padded[:, :, :-2], cues, padded[:, :, 2:]], -1))
        kind = fine.dtype
        live = live[..., None].to(kind)
        fine = functional.silu(fine + self.place_192.to(kind))
        middle = self.down_48(regrouped(fine, 48)) + self.place_48.to(kind)
        for block in self.encoder:
            middle = block(middle, live)
        coarse = self.down_16(regrouped(middle, 16)) + self.place_16.to(kind)
        whole = torch.zeros_like(live)
        for stage in self.stages:
            coarse, whole = stage(coarse, whole, live)
        middle = middle + regrouped(self.up_48(normed(coarse)), 48)
        for block in self.decoder:
            middle = block(middle, live)
        fine = functional.silu(regrouped(self.up_192(normed(middle)), BANDS) + self.skip(fine))
        # Eight outputs, not six, keep a GPU's matrix product aligned.
        logits = functional.linear(fine, functional.pad(self.shares.weight, (0, 0, 0, 2)))
        logits = (logits[..., :2 * LAYERS].float() + self.shares.bias).unflatten(-1, (2, LAYERS))
        prints = normed(self.fingerprint(fine)) * FINGERPRINT**-0.5
        return logits.transpose(2, 3).flatten(1, 2).log_softmax(-1), prints
