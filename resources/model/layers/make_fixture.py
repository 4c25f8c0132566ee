"""Writes what a network gives for one input, which the tests compare the C++ with."""

import argparse
import json
from pathlib import Path

import torch
from torch import Tensor

from device import DEVICE, count_to
from score_layers import Heard
from talker_network import BANDS, TalkerNetwork
from unet import Network
from weights_file import read_weights

STEPS = [1, 130, 221, 260, 390]  # At both ends, across turns of the C++, and beside the gap.


def rounded(rows: Tensor) -> object:
    return rows.flatten(1).double().round(decimals=3).tolist()


def of_layers(weights: Path) -> dict[str, object]:
    n = torch.arange(400_000, dtype=torch.float64, device=DEVICE)
    tone = (n // 30_000 % 3 == 1) * (0.05 * n + 1e-7 * n * n).sin()
    sound = (n // 20_000 != 11) * (0.1 * (n * n % 10_007 / 10_007 - 0.5) + 0.3 * tone)
    heard = Heard(read_weights(Network().to(DEVICE), weights), sound.float())
    return {"steps": STEPS, "shares": rounded(heard.shares[::2][STEPS])}


def of_talkers(weights: Path) -> dict[str, object]:
    frame, band = count_to(120)[:, None], count_to(BANDS)
    magnitudes = (1 + 9 * (band % (7 + frame // 30) == 0) + (band + frame) % 13) / (8 + band)
    odds, voiceprints, _ = read_weights(TalkerNetwork().to(DEVICE), weights)(magnitudes[None])
    return {"shares": rounded(odds[0, [0, 60, 119]].sigmoid()),
            "voiceprints": rounded(voiceprints.flatten(0, 2)[[0, 121, 239]])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path, help="layers.weights or talkers.weights")
    parser.add_argument("fixture", type=Path)
    args = parser.parse_args()
    torch.set_grad_enabled(False)
    torch.compiler.set_stance("force_eager")
    answers = {"layers": of_layers, "talkers": of_talkers}[args.weights.stem](args.weights)
    args.fixture.write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    main()
