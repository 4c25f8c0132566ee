"""Random tracks of one voice, background or sound, each at unit level while it sounds."""

import torch
from torch import Tensor
from torch.nn import functional

from cells import BANDS, RATE, STEP, WIDTHS, WINDOW, by_band, inner, masked
from device import between, chance, count_to, draw, fused, normal
from recordings import BLOCK, Shelf

STEPS = 384
SAMPLES = STEPS * STEP
PIECES = 8  # The most excerpts in a track.
FAMILY = 4  # This many examples share their tracks and their bandwidth.
FADE_SAMPLES = 240
BAND_HERTZ = (WIDTHS.cumsum(0) - (WIDTHS + 1) / 2) * RATE / WINDOW


@fused
def interpolate(samples: Tensor, start: Tensor, length: Tensor, place: Tensor) -> Tensor:
    """Reads each clip at fractional places by a Lanczos kernel, turning round at its ends."""
    last = (length - 7).double()
    place = (place - 2 * last * (place / (2 * last) + 0.5).floor()).abs() + 2
    index, fraction = start + place.long(), (place - place.floor()).float()
    wave = torch.zeros_like(fraction)
    for tap in range(-2, 4):
        wave = wave + samples[index + tap] * (fraction - tap).sinc() * ((fraction - tap) / 3).sinc()
    return wave


@fused
def lay_out(onsets: Tensor, spans: Tensor, offsets: Tensor, speeds: Tensor, gains: Tensor,
            wavers: Tensor, paces: Tensor) -> tuple[Tensor, Tensor]:
    """Each sample's place in its clip, and its gain, from (tracks, PIECES) of excerpts.

    An excerpt's speed swings by its waver, at its pace in radians for each sample.
    """
    time = count_to(SAMPLES)
    piece = (time >= onsets[:, 1:2]).long()
    for later in range(2, PIECES):
        piece = piece + (time >= onsets[:, later:later + 1])
    elapsed = time - onsets.gather(1, piece)
    fade = (torch.minimum(elapsed, spans.gather(1, piece) - elapsed) / FADE_SAMPLES).clamp(0, 1)
    place = offsets.gather(1, piece).double() + elapsed.double() * speeds.gather(1, piece)
    swing = (wavers / paces).gather(1, piece) * (elapsed * paces.gather(1, piece)).sin()
    return place + swing, fade * gains.gather(1, piece)


def excerpts(shelf: Shelf, block: Tensor, centres: Tensor, seconds: Tensor, pauses: Tensor,
             speeds: Tensor, lead: Tensor, waver: Tensor) -> Tensor:
    """Excerpts round `centres` in a row, each after a pause. `lead` is the first one's onset."""
    start, length = shelf.start[block, None], shelf.length[block, None]
    taken = torch.minimum(seconds * RATE * speeds, length - 8)
    offsets = torch.minimum((centres - taken * between(0.1, 0.5, *taken.shape)).clamp_min(0),
                            length - 8 - taken)
    periods = taken / speeds + pauses * RATE
    onsets = (periods.cumsum(1) - periods + torch.maximum(lead * RATE, -0.3 * taken[:, :1])).round()
    place, gain = lay_out(onsets, taken / speeds, offsets, speeds, between(0.6, 1, *taken.shape),
                          waver * between(-1, 1, *taken.shape),
                          2 ** between(-1.5, 1.5, *taken.shape) * (2 * torch.pi / RATE))
    return interpolate(shelf.samples, start, length, place) * gain


def voices(shelf: Shelf, count: int) -> Tensor:
    block, shape = draw(shelf.chances["voice"], count), (count, PIECES)
    change = between(-0.33, 0.3, count, 1) * torch.where(chance(0.4, count, 1), 0.3, 1)
    return excerpts(shelf, block, shelf.length[block, None] * between(0, 1, *shape),
                    between(1, 7, *shape), between(0, 1, *shape) ** 3 * 1.3,
                    2 ** (change + 0.03 * normal(*shape)), between(-1.5, 1.2, count, 1),
                    0.1 * chance(0.6, count, 1))


def sounds(shelf: Shelf, count: int) -> Tensor:
    block, shape = draw(shelf.chances["sound"], count), (count, PIECES)
    busy = chance(0.5, count, 1)
    centres = ((block + 0.5) * BLOCK - shelf.start[block])[:, None]
    centres = centres + RATE * normal(*shape) * chance(0.3, count, 1)
    seconds = between(0.6, torch.where(busy, 8, 3.5), count, 1) * between(0.8, 1, *shape)
    pauses = between(0.05, torch.where(busy, 0.9, 7), *shape)
    speeds = 2 ** ((0.3 * normal(count, 1)).clamp(-1, 0.8) + between(-0.05, 0.05, *shape))
    lead = between(-0.5, torch.where(busy, 1, 6), count, 1)
    return excerpts(shelf, block, centres, seconds, pauses, speeds, lead,
                    0.04 * chance(0.12, count, 1))


def backgrounds(shelf: Shelf, count: int) -> Tensor:
    block = draw(shelf.chances["background"], count)
    start, length = shelf.start[block, None], shelf.length[block, None]
    place = count_to(SAMPLES).double() * 2 ** between(-0.8, 0.6, count, 1)
    return interpolate(shelf.samples, start, length, place + length * between(0, 2, count, 1))


def levelled(tracks: Tensor) -> Tensor:
    """Scales each track so that its blocks within 25 dB of the loudest have unit power."""
    powers = tracks.unflatten(-1, (-1, BLOCK)).norm(dim=-1).square() / BLOCK
    active = powers >= powers.amax(-1, keepdim=True) * 10**-2.5
    return tracks * ((powers * active).sum(-1) / active.sum(-1) + 1e-14).rsqrt()[..., None]


def throng(tracks: Tensor) -> Tensor:
    """For each track, a sum of many from other families: babble, or clatter."""
    count = len(tracks)
    family = count_to(count) // FAMILY
    weights = chance(between(0.3, 1, count, 1), count, count) * between(0.4, 1, count, count)
    return levelled((weights * (family[:, None] != family)) @ tracks.roll(SAMPLES // 3, -1))


def curve(count: int, knots: int, places: Tensor) -> Tensor:
    """Random straight pieces of about unit size, read at places from 0 to 1."""
    nearness = 1 - (places * (knots - 1) - count_to(knots)[:, None]).abs()
    return normal(count, knots) @ nearness.clamp_min(0)


def colours(count: int, depth_db: float, tilt_db: float, low_hz: float, hertz: Tensor) -> Tensor:
    """The gains of random microphones: ripples, a tilt over the whole range, and a low cut."""
    places = (hertz.clamp_min(30) / 30).log() / 6.7
    ripple = curve(count, 8, places) + 0.5 * curve(count, 40, places)
    decibels = depth_db * between(0, 1.5, count, 1) * ripple + tilt_db * normal(count, 1) * places
    corner = low_hz * (320 / low_hz) ** between(0, 1, count, 1) ** 4
    return 10 ** (decibels / 20) * (1 + (corner / (hertz + 1)) ** 6).rsqrt()


def bandwidths(count: int, probability: float, hertz: Tensor) -> Tensor:
    """The gains of recordings made at 8, 16, 22 or 32 kHz, or of a full band."""
    pick = between(0, 1, count, 1)
    top = 4000 + 4000 * (pick > 0.25) + 3025 * (pick > 0.6) + 4975 * (pick > 0.8)
    edge = ((top * between(0.88, 1, count, 1) - hertz) / between(15, 80, count, 1)).sigmoid()
    leak = 10 ** between(-6, -3, count, 1)
    return torch.where(chance(probability, count, 1), edge + leak, 1)


def make_tracks(shelf: Shelf, tails: Tensor, count: int) -> Tensor:
    """Gives (voice, background or sound; count; SAMPLES)."""
    voice, sound = levelled(voices(shelf, count)), levelled(sounds(shelf, count))
    crowded = chance(0.25, count, 1)
    crowd = (throng(voice) * chance(0.8, count, 1) + throng(sound) * between(0, 1, count, 1) ** 2)
    background = levelled(backgrounds(shelf, count)) + crowd * crowded * between(0.5, 4, count, 1)

    hertz = count_to(SAMPLES // 2 + 1) * (RATE / SAMPLES)
    gains = torch.stack([colours(count, 3, 6, 15, hertz) * bandwidths(count, 0.15, hertz),
                         colours(count, 5, 14, 40, hertz), colours(count, 4, 8, 20, hertz)])
    shared = bandwidths(count // FAMILY, 0.22, hertz)
    gains = gains * shared[count_to(count) // FAMILY]
    wet = torch.stack([
        chance(0.3, count, 1) * 10 ** between(-1.2, 0.05, count, 1),
        (crowded | chance(0.2, count, 1)) * between(0.5, 4, count, 1),
        chance(0.35, count, 1) * 10 ** between(-1, 0.3, count, 1)])
    rooms = tails[torch.randint(len(tails), (3, count), device=tails.device)] * wet
    rooms[..., 0].fill_(1)
    # The convolution wraps round, which sounds like the echo of something before the track.
    spectra = torch.fft.rfft(torch.stack([voice, background, sound]))
    rooms = functional.pad(rooms, (0, SAMPLES - rooms.shape[-1]))
    return levelled(torch.fft.irfft(spectra * torch.fft.rfft(rooms) * gains))


@fused
def filtered(spectra: Tensor, stretch: Tensor, sway: Tensor) -> Tensor:
    """Stretches each track's spectral envelope and multiplies it by `sway`, at the same energy."""
    def envelope(hertz: Tensor) -> Tensor:
        nearness = (-0.5 * ((BAND_HERTZ[:, None] - hertz) / (140 + 0.04 * hertz)).square()).exp()
        return power @ (nearness / ((nearness * WIDTHS[:, None]).sum(-2, keepdim=True) + 1e-9))

    power = by_band(inner(spectra, spectra))
    moved = envelope((BAND_HERTZ / stretch).clamp_max(RATE / 2)[:, None])
    gains = ((moved + 1e-9) / (envelope(BAND_HERTZ[None]) + 1e-9)).sqrt().clamp(1 / 3, 3) * sway
    before, after = (each.sum((1, 2), keepdim=True) for each in (power, power * gains.square()))
    return masked(spectra, gains * (before / (after + 1e-9)).sqrt())


def varied(spectra: Tensor) -> Tensor:
    """Moves the formants of some voices without their pitch, and lets each track's colour drift.

    `spectra` holds the tracks of `make_tracks` in one row, so its first third are voices.
    """
    count, frames = spectra.shape[:2]
    moved = chance(0.5, count, 1) & (count_to(count) < count // 3)[:, None]
    courses = curve(4 * count, 9, count_to(frames) / frames).view(count, 4, frames)
    shapes = curve(4 * count, 12, count_to(BANDS) / BANDS).view(count, 4, BANDS)
    sway = (0.3 * between(0, 1, count, 1, 1) ** 2 * courses.mT @ shapes).exp()
    return filtered(spectra, 2 ** (between(-0.25, 0.25, count, 1) * moved), sway)
