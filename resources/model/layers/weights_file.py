"""The stored weights: a table as text, an empty line, and the numbers in half precision."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import nn

Module = TypeVar("Module", bound=nn.Module)

FIRST_LINE = "stemma layers 1"


def table(network: nn.Module) -> bytes:
    rows = [" ".join(map(str, [name, *value.shape])) for name, value in network.named_parameters()]
    return "\n".join([FIRST_LINE, *rows, "", ""]).encode("ascii")


def write_weights(network: nn.Module, path: Path) -> None:
    numbers = torch.nn.utils.parameters_to_vector(network.parameters()).detach().cpu().numpy()
    path.write_bytes(table(network) + numbers.astype("<f2").tobytes())


def read_weights(network: Module, path: Path) -> Module:
    data = path.read_bytes()
    head, sizes = table(network), [value.numel() for value in network.parameters()]
    if not data.startswith(head) or len(data) != len(head) + 2 * sum(sizes):
        raise ValueError(f"{path} does not hold weights of this network")
    numbers = torch.from_numpy(np.frombuffer(data[len(head):], "<f2").astype(np.float32))
    for value, part in zip(network.parameters(), numbers.split(sizes)):
        value.data.copy_(part.view_as(value))
    return network
