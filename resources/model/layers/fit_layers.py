"""Fits the network of layers and fingerprints. Run again with the same OUT, it resumes."""

import argparse
from collections import defaultdict

import torch
from torch import Tensor

from cues import cues
from device import DEVICE, HAS_BFLOAT16, ON_GPU, fused
from fitting import common_parser, fit
from losses import Errors, by_layer, is_present, judge
from mixtures import (SCENES, SOUNDS, VOICES, Batch, make_batch, make_spectra, scene_chances,
                      stream_spectra)
from recordings import Shelf, invent_clips, is_held_out, read_clips, room_tails
from tracks import FAMILY, STEPS
from unet import Network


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
    parser = common_parser(__doc__)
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

    network = Network().to(DEVICE)
    compiled = fused(network)
    stream, chances = stream_spectra(shelf, tails, args.batch), scene_chances(args.voices)
    fit(network, "layers", args, lambda: attempt(compiled, make_batch(next(stream), chances))[0],
        lambda: report(compiled, checks))


if __name__ == "__main__":
    main()
