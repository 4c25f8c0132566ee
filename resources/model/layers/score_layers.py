"""Scores the network alone on cases with known sources, as SI-SDR gains in dB.

Each CASES/SET/CASE/references holds WAV files that add up to a mixture. Those named `speech` and
`background` stand for these layers.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from scipy import optimize
from torch import Tensor
from torch.nn import functional

from cells import STEP, analyse, by_band, by_step, inner, masked, synthesise
from cues import cues
from device import DEVICE, count_to
from losses import BOX_REACH, SHARPNESS, box_weights, query_mask, unit
from recordings import read_wave
from unet import Network
from weights_file import read_weights


def spectrogram(sound: Tensor) -> Tensor:
    return analyse(functional.pad(sound, (STEP, STEP + -len(sound) % STEP)))


def step_power(spectra: Tensor) -> Tensor:
    return by_step(by_band(inner(spectra, spectra)))


def si_sdr(estimate: Tensor, reference: Tensor) -> float:
    estimate, reference = estimate.double(), reference.double()
    along = (estimate @ reference).square() / (reference @ reference)
    across = (estimate @ estimate - along).clamp_min(1e-20)
    return float((10 * (along / across).log10()).clamp(-30, 60))


class Heard:
    """One recording as the network gives it."""

    def __init__(self, network: Network, sound: Tensor) -> None:
        self.length, self.spectra = len(sound), spectrogram(sound)
        log_shares, prints = network(*cues(self.spectra[None]))
        self.shares, self.prints = log_shares[0].exp(), prints[0]
        self.power = step_power(self.spectra)

    def stem(self, mask: Tensor) -> Tensor:
        return synthesise(masked(self.spectra, mask))[STEP:STEP + self.length]

    def likeness(self, probes: Tensor) -> Tensor:
        """Gives (probes, frames, BANDS)."""
        return (self.prints @ probes.T).movedim(-1, 0).repeat_interleave(2, 1)

    def mean_print(self, weights: Tensor) -> Tensor:
        return unit(weights.flatten() @ self.prints.flatten(0, 1))

    def clusters(self, weights: Tensor, count: int) -> Tensor:
        """The best of ten runs of k-means on the sphere."""
        torch.manual_seed(0)
        points = self.prints.flatten(0, 1)[weights.flatten().multinomial(3000, True)]
        best, highest = points[:count], -2.0
        for run in range(10):
            centres = points[run:run + 1]
            for _ in range(count - 1):
                distances = (1.001 - (points @ centres.T).amax(1)).square()
                centres = torch.cat([centres, points[distances.multinomial(1)]])
            for _ in range(12):
                centres = unit(centres.index_add(0, (points @ centres.T).argmax(1), points))
            if (fit := float((points @ centres.T).amax(1).mean())) > highest:
                best, highest = centres, fit
        return best


def tight_box(energy: Tensor) -> Tensor:
    """The middle 98% of the loudest occurrence, in time and in frequency."""
    near = (count_to(len(energy)) - energy.sum(1).argmax()).abs() < BOX_REACH
    energy = energy * near[:, None]
    sides = []
    for profile in (energy.sum(1), energy.sum(0)):
        running = profile.cumsum(0) / profile.sum()
        sides.append((running >= 0.01) & (running - profile / profile.sum() <= 0.99))
    return sides[0][:, None] & sides[1]


def score(network: Network, case: Path) -> dict[str, float]:
    sources = {path.stem: torch.from_numpy(read_wave(path)).float().to(DEVICE)
               for path in sorted(case.glob("references/*.wav"))}
    mixture = torch.stack(list(sources.values())).sum(0)
    heard, layered = Heard(network, mixture), "background" in sources
    energy = {name: step_power(spectrogram(source)) for name, source in sources.items()}
    scored = [name for name in sources if name != "background"]
    sounds = [name for name in scored if not (layered and name == "speech")]

    def gain(stem: Tensor, name: str) -> float:
        return si_sdr(stem, sources[name]) - si_sdr(mixture, sources[name])

    def mean_gain(masks: Tensor, names: list[str]) -> float:
        return float(np.mean([gain(heard.stem(mask), name) for mask, name in zip(masks, names)]))

    row, voice = {}, heard.stem(heard.shares[..., 0])
    if "speech" in sources:
        alone = Heard(network, sources["speech"])
        row["voice"] = gain(voice, "speech")
        row["clean"] = min(si_sdr(alone.stem(alone.shares[..., 0]), sources["speech"]), 40)
    elif layered:
        row["false_voice"] = max(float(20 * (voice.norm() / mixture.norm()).log10()), -60)

    stems = [voice] if len(sounds) < len(scored) else []
    if sounds:
        weights = box_weights(heard.shares, heard.power) if layered else heard.power.sqrt()
        masks = (SHARPNESS * heard.likeness(heard.clusters(weights, len(sounds)))).softmax(0)
        stems += [heard.stem(mask * heard.shares[..., 2] if layered else mask) for mask in masks]
    gains = np.array([[gain(stem, name) for stem in stems] for name in scored])
    row["blind"] = gains[optimize.linear_sum_assignment(-gains)].mean()

    total = torch.stack(list(energy.values())).sum(0) + 1e-12
    centres = torch.stack([heard.mean_print((energy[name] / total).square() * energy[name].sqrt())
                           for name in scored + ["background"] * layered])
    row["known"] = mean_gain((SHARPNESS * heard.likeness(centres)).softmax(0), scored)
    if layered and sounds:
        queries = [heard.mean_print(weights * tight_box(energy[name])) for name in sounds]
        row["boxed"] = mean_gain(query_mask(heard.likeness(torch.stack(queries))), sounds)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("cases", type=Path, nargs="+")
    args = parser.parse_args()
    torch.set_grad_enabled(False)
    torch.compiler.set_stance("force_eager")  # Each length would be compiled anew.
    network = read_weights(Network().to(DEVICE), args.weights)
    table: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for folder in args.cases:
        for case in sorted(folder.glob("*/*")):
            for figure, value in score(network, case).items():
                table[case.parent.name][figure].append(value)
    for name, figures in table.items():
        print(name, *(f"{figure} {np.mean(values):.2f}" for figure, values in figures.items()))


if __name__ == "__main__":
    main()
