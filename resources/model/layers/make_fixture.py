"""Writes what the network gives for one sound, which LayersMethodTest compares the C++ with."""

import argparse
import json
from pathlib import Path

import torch

from device import DEVICE
from score_layers import Heard
from weights_file import read_weights

STEPS = [1, 130, 221, 260, 390]  # At both ends, across turns of the C++, and beside the gap.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("fixture", type=Path)
    args = parser.parse_args()
    torch.set_grad_enabled(False)
    torch.compiler.set_stance("force_eager")
    n = torch.arange(400_000, dtype=torch.float64, device=DEVICE)
    tone = (n // 30_000 % 3 == 1) * (0.05 * n + 1e-7 * n * n).sin()
    sound = (n // 20_000 != 11) * (0.1 * (n * n % 10_007 / 10_007 - 0.5) + 0.3 * tone)
    shares = Heard(read_weights(args.weights), sound.float()).shares[::2][STEPS]
    rows = shares.flatten(1).double().round(decimals=3).tolist()
    args.fixture.write_text(json.dumps({"steps": STEPS, "shares": rows}) + "\n")


if __name__ == "__main__":
    main()
