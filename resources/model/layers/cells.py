"""The spectrogram that the network reads and masks: frames, steps, bins and bands."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from device import DEVICE

RATE = 48000
WINDOW = 2048
HOP = 512
STEP = 2 * HOP  # The network takes two frames at a time.
MARGIN = (WINDOW - HOP) // 2
BINS = WINDOW // 2 + 1
BANDS = 192


def band_edges() -> list[int]:
    """Each band's first bin, and 1024. From band 88 on, widths grow by about 3.4% a band."""
    widths = 1.0337 ** np.maximum(np.arange(BANDS) - 87, 0)
    return [0, *np.rint(widths.cumsum()[:-1]).astype(int).tolist(), BINS - 1]


WIDTHS = torch.tensor(band_edges(), device=DEVICE).diff()
# The last bin is not read, and takes the last band's mask.
BAND_OF_BIN = functional.pad(torch.repeat_interleave(WIDTHS), (0, 1), value=BANDS - 1)
MEMBERS = functional.one_hot(BAND_OF_BIN[:-1]).float()
SINE = torch.sin((torch.arange(WINDOW, device=DEVICE) + 0.5) * torch.pi / WINDOW)


def analyse(sound: Tensor) -> Tensor:
    """From (..., samples), a multiple of STEP, to (..., frames, BINS, real and imaginary)."""
    frames = functional.pad(sound, (MARGIN, MARGIN)).unfold(-1, WINDOW, HOP)
    return torch.view_as_real(torch.fft.rfft(frames * SINE))


def synthesise(spectra: Tensor) -> Tensor:
    """The inverse of `analyse`, but for MARGIN samples at each end, which fade."""
    frames = torch.fft.irfft(torch.view_as_complex(spectra.contiguous())) * (SINE / 2)
    quarters = frames.unflatten(-1, (4, HOP)).unbind(-2)
    hops = [functional.pad(part, (0, 0, index, 3 - index)) for index, part in enumerate(quarters)]
    return (hops[0] + hops[1] + hops[2] + hops[3]).flatten(-2)[..., MARGIN:-MARGIN]


def inner(first: Tensor, second: Tensor) -> Tensor:
    """The real part of first times the conjugate of second."""
    return first[..., 0] * second[..., 0] + first[..., 1] * second[..., 1]


def by_band(values: Tensor) -> Tensor:
    return values[..., :BINS - 1] @ MEMBERS


def by_step(values: Tensor) -> Tensor:
    """Adds the two frames of each step in (..., frames, any)."""
    return values[..., 0::2, :] + values[..., 1::2, :]


def masked(spectra: Tensor, mask: Tensor) -> Tensor:
    """Applies a mask of (..., frames, BANDS)."""
    return spectra * mask.index_select(-1, BAND_OF_BIN)[..., None]
