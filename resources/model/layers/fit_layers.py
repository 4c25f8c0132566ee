"""Fits the network of layers and fingerprints. Run again with the same OUT, it resumes."""

import argparse
import time
import zlib
from collections import defaultdict
from pathlib import Path

import torch
from torch import Tensor

from cues import cues
from device import DEVICE, HAS_BFLOAT16, ON_GPU, fused, replayed
from losses import Errors, by_layer, is_present, judge
from mixtures import (SCENES, SOUNDS, VOICES, Batch, make_batch, make_spectra, scene_chances,
                      stream_spectra)
from muon import Optimiser
from recordings import Shelf, invent_clips, is_held_out, read_clips, room_tails
from tracks import FAMILY, STEPS
from unet import Network
from weights_file import read_weights, write_weights

WARM_UP_STEPS = 200 if ON_GPU else 60
REPORT_SECONDS = 60 if ON_GPU else 240


def attempt(network: Network, batch: Batch) -> tuple[Tensor, Errors]:
    inputs = cues(batch.mixture)
    with torch.autocast(DEVICE.type, torch.bfloat16, HAS_BFLOAT16, cache_enabled=False):
        outputs = network(*inputs)
    return judge(batch, *outputs)


def report(network: Network, batches: list[Batch]) -> str:
    """Gains in dB over the mixture; for `clean` the voice's ratio to its error, and for `false`
    the level of the voice layer where nobody speaks."""
    rows: dict[str, list[Tensor]] = defaultdict(list)
    for batch in batches:
        loss, errors = attempt(network, batch)
        totals = batch.energy.sum((2, 3))
        mixture = totals.sum(1, keepdim=True)
        present, voice = is_present(totals, mixture), by_layer(totals)[:, :1]
        before = 10 * (mixture / totals - 1).clamp_min(1e-9).log10()
        scene = {name: batch.scene[:, None] == index for index, name in enumerate(SCENES)}
        figures = {name: (10 * (mixture / voice - 1).log10() - errors.voice, scene[name])
                   for name in ("dialogue", "take")}
        figures["clean"] = -errors.voice, scene["clean"] & (voice >= mixture)
        figures["false"] = errors.voice, voice == 0
        for name in ("talkers", "faint", "scene", "even"):
            slots = VOICES if name == "talkers" else SOUNDS
            chosen = scene[name] & present & (before > -20)
            figures[name] = (before - errors.grouped)[:, slots], chosen[:, slots]
        figures["boxed"] = before[:, SOUNDS] - errors.boxed, (present & (before > -20))[:, SOUNDS]
        rows["loss"].append(loss.detach()[None])
        for name, (values, chosen) in figures.items():
            rows[name].append(values.detach()[chosen])
    return " ".join(f"{name} {torch.cat(values).mean():.2f}" for name, values in rows.items())


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder for the checkpoint and the weights")
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--classes", type=Path, required=True)
    parser.add_argument("--rooms", type=Path, required=True)
    parser.add_argument("--minutes", type=float, required=True, help="for all runs together")
    parser.add_argument("--start", type=Path, help="weights that a new fit begins with")
    parser.add_argument("--rate", type=float, default=3e-3, help="the highest learning rate")
    parser.add_argument("--batch", type=int, default=32, choices=range(FAMILY, 129, FAMILY))
    parser.add_argument("--voices", type=float, default=1,
                        help="how many times as often to draw a voice in noise")
    parser.add_argument("--invented", type=int, default=2000, help="backgrounds to synthesise")
    parser.add_argument("--checks", type=int, default=24, help="batches to validate on")
    return parser.parse_args()


def main() -> None:
    args = arguments()
    torch.set_float32_matmul_precision("high" if ON_GPU else "highest")
    torch.manual_seed(0)
    clips = read_clips(args.corpus, args.classes)
    tails = room_tails(args.rooms, args.invented)
    held_out = Shelf([clip for clip in clips if is_held_out(clip)])
    shelf = Shelf([clip for clip in clips if not is_held_out(clip)] + invent_clips(args.invented))
    frames = None if ON_GPU else STEPS  # As `stream_spectra` gives.
    checks = [make_batch(make_spectra(held_out, tails, args.batch)[:, :frames].clone(),
                         scene_chances(1)) for _ in range(args.checks)]

    network = read_weights(args.start) if args.start else Network().to(DEVICE)
    checkpoint, steps, seconds = args.out / "checkpoint.pt", 0, 0.0
    args.out.mkdir(parents=True, exist_ok=True)
    if checkpoint.exists():
        state, steps, seconds = torch.load(checkpoint, DEVICE)
        network.load_state_dict(state)
    # Not the mixtures that the weights which it starts from have already seen.
    torch.manual_seed(steps + zlib.crc32(args.start.read_bytes() if args.start else b"new"))
    optimiser, compiled, total = Optimiser(network), fused(network), torch.zeros((), device=DEVICE)

    stream, chances = stream_spectra(shelf, tails, args.batch), scene_chances(args.voices)

    def step() -> None:
        loss, _ = attempt(compiled, make_batch(next(stream), chances))
        optimiser.step(loss)
        total.add_(loss.detach())

    take_step, first_step = replayed(step), steps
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
        write_weights(network, args.out / "layers.weights")
        print(f"{seconds:.0f} s, step {steps}, loss {total / (steps - reported):.2f}; "
              f"held out: {report(compiled, checks)}", flush=True)


if __name__ == "__main__":
    main()
