"""The optimiser: orthogonalised momentum (Muon) for the inner matrices, AdamW for the rest."""

import torch
from torch import Tensor, nn

from device import DEVICE, ON_GPU

MOMENTUM = 0.95
DECAY = 0.1
OUTER = ("entry", "shares", "fingerprint")


def orthogonal(matrices: Tensor) -> Tensor:
    """Brings the singular values near 1, by Newton-Schulz steps."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonal(matrices.mT).mT
    x = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    x = x.bfloat16() if ON_GPU else x
    for _ in range(5):
        square = x @ x.mT
        factor = torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315)
        x = torch.baddbmm(x, factor, x, beta=3.4445)
    return x.float()


class Optimiser:
    """`rate` is a tensor, so that a recorded step follows it."""

    def __init__(self, network: nn.Module) -> None:
        self.rate = torch.zeros((), device=DEVICE)
        self.parameters = list(network.parameters())
        shapes: dict[tuple[int, ...], list[Tensor]] = {}
        others = []
        for name, value in network.named_parameters():
            if name.endswith(".weight") and not name.startswith(OUTER):
                shapes.setdefault(tuple(value.shape), []).append(value)
            else:
                others.append(value)
        self.stacks = [(stack, torch.zeros(len(stack), *shape, device=DEVICE))
                       for shape, stack in shapes.items()]
        self.adam = torch.optim.AdamW(others, self.rate, (0.9, 0.98), weight_decay=0.01,
                                      fused=True, capturable=ON_GPU)

    def step(self, loss: Tensor) -> None:
        gradients = torch.autograd.grad(loss, self.parameters)
        flat = torch.cat([gradient.flatten() for gradient in gradients]).nan_to_num(0, 0, 0)
        flat /= flat.norm() + 1e-9  # No batch outweighs another, however odd it is.
        for value, part in zip(self.parameters, flat.split([p.numel() for p in self.parameters])):
            value.grad = part.view_as(value)
        self.adam.step()
        with torch.no_grad():
            for stack, momentum in self.stacks:
                gradient = torch.stack([value.grad for value in stack])
                momentum.lerp_(gradient, 1 - MOMENTUM)
                update = orthogonal(gradient.lerp(momentum, MOMENTUM))
                update = 0.2 * max(update.shape[1:]) ** 0.5 * update + DECAY * torch.stack(stack)
                torch._foreach_sub_(stack, (self.rate * update).contiguous().unbind())
