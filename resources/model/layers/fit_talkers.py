"""Fits the network of talkers. Run again with the same OUT, it resumes."""

import torch
from torch import Tensor

from device import DEVICE, fused
from fitting import common_parser, fit
from recordings import is_held_out, room_tails
from talk import Talk, Talkers, read_speech
from talker_losses import scores_of, loss_of
from talker_network import TalkerNetwork


def main() -> None:
    parser = common_parser(__doc__)
    parser.add_argument("--batch", type=int, default=16)
    args = parser.parse_args()
    torch.manual_seed(0)
    clips, tails = read_speech(args.corpus, args.classes), room_tails(args.rooms, 100)
    held_out = Talkers([clip for clip in clips if is_held_out(clip)], tails)
    talkers = Talkers([clip for clip in clips if not is_held_out(clip)], tails)
    checks = [held_out.talk(args.batch) for _ in range(256 // args.batch)]
    network = TalkerNetwork().to(DEVICE)

    @fused
    def attempt(talk: Talk) -> Tensor:
        return loss_of(talk, *network(talk.magnitudes))

    @torch.no_grad()  # type: ignore[misc]
    def report() -> str:
        answers = [(talk, *network(talk.magnitudes)) for talk in checks]
        loss = torch.stack([loss_of(*each) for each in answers]).mean()
        given, blind = map(torch.cat, zip(*(scores_of(*each[:3]) for each in answers)))
        return f"loss {loss:.2f} frame by frame {given.mean():.2f} blind {blind.mean():.2f}"

    fit(network, "talkers", args, lambda: attempt(talkers.talk(args.batch)), report)


if __name__ == "__main__":
    main()
