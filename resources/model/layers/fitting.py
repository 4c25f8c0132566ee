"""A fit of a set length. Run again with the same folder, it resumes."""

import argparse
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn

from device import DEVICE, ON_GPU, replayed
from muon import Optimiser
from weights_file import read_weights, write_weights

WARM_UP_STEPS = 200 if ON_GPU else 60
REPORT_SECONDS = 60 if ON_GPU else 240


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("out", type=Path, help="a folder for the checkpoint and the weights")
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--classes", type=Path, required=True)
    parser.add_argument("--rooms", type=Path, required=True)
    parser.add_argument("--minutes", type=float, required=True, help="for all runs together")
    parser.add_argument("--start", type=Path, help="weights that a new fit begins with")
    parser.add_argument("--rate", type=float, default=3e-3, help="the highest learning rate")
    return parser


def fit(network: nn.Module, name: str, args: argparse.Namespace, loss_of: Callable[[], Tensor],
        report: Callable[[], str]) -> None:
    """`loss_of` draws a new batch each time, and `report` gives the figures on held-out ones."""
    torch.set_flush_denormal(True)  # They are slow to multiply.
    if args.start:
        read_weights(network, args.start)
    checkpoint, steps, seconds = args.out / "checkpoint.pt", 0, 0.0
    args.out.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        state, steps, seconds = torch.load(checkpoint, DEVICE)
        network.load_state_dict(state)
    # Not the mixtures that the weights which it starts from have already seen.
    torch.manual_seed(steps + zlib.crc32(args.start.read_bytes() if args.start else b"new"))
    optimiser, total = Optimiser(network), torch.zeros((), device=DEVICE)

    def step() -> None:
        loss = loss_of()
        optimiser.step(loss)
        total.add_(loss.detach())

    take_step, first_step = replayed(step), steps
    take_step()  # It compiles, which is no part of the fit's time.
    while seconds < 60 * args.minutes:
        began, until = time.monotonic() - seconds, min(seconds + REPORT_SECONDS, 60 * args.minutes)
        reported = steps
        total.zero_()
        while seconds < until:
            steps += 1
            warmth = min((steps - first_step) / WARM_UP_STEPS, 1)
            left = 1 - seconds / 60 / args.minutes
            optimiser.rate.fill_(args.rate * warmth * min(1.25 * left, 1))
            take_step()
            if steps % 8 == 0:
                total.item()  # Keeps the clock from running ahead of a GPU.
            seconds = time.monotonic() - began
        torch.save((network.state_dict(), steps, seconds), checkpoint.with_suffix(".new"))
        checkpoint.with_suffix(".new").replace(checkpoint)
        write_weights(network, args.out / f"{name}.weights")
        print(f"{seconds:.0f} s, step {steps}, loss {total / (steps - reported):.2f}; "
              f"held out: {report()}", flush=True)
