"""Where the fit runs, and random numbers that are drawn there."""

from collections.abc import Callable
from typing import TypeVar, cast

import torch
from torch import Tensor

Function = TypeVar("Function", bound=Callable[..., object])

ON_GPU = bool(torch.cuda.is_available())
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
HAS_BFLOAT16 = ON_GPU or bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def fused(function: Function) -> Function:
    """Compiles, since passes over memory are most of a step's time."""
    return cast(Function, torch.compile(function, dynamic=False))


def replayed(step: Callable[[], None]) -> Callable[[], None]:
    """On a GPU, runs `step` a few times and records it, so that a call costs one launch.

    `step` must not copy between the GPU and the host.
    """
    if not ON_GPU:
        return step
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            step()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, stream=stream):
        step()
    return cast(Callable[[], None], graph.replay)


def count_to(end: int) -> Tensor:
    return torch.arange(end, device=DEVICE)


def between(low: float | Tensor, high: float | Tensor, *shape: int) -> Tensor:
    return low + (high - low) * torch.rand(shape, device=DEVICE)


def normal(*shape: int) -> Tensor:
    return torch.randn(shape, device=DEVICE)


def chance(probability: float | Tensor, *shape: int) -> Tensor:
    return torch.rand(shape, device=DEVICE) < probability


def draw(cumulative: Tensor, count: int) -> Tensor:
    """Indices drawn by weight, from the running sum of the weights."""
    points = torch.rand(count, device=DEVICE, dtype=cumulative.dtype) * cumulative[-1]
    return torch.searchsorted(cumulative, points).clamp_max(len(cumulative) - 1)
