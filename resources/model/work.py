"""Long work that uses all cores, and that can be stopped and resumed."""

import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from os import sched_getaffinity
from pathlib import Path
from typing import TypeVar

import numpy as np

from clips import Random

Item = TypeVar("Item")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Item, Random], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(len(sched_getaffinity(0))) as pool:
        return list(pool.map(lambda item: work(item[1], np.random.default_rng(item[0])),
                             enumerate(items)))


def kept(path: Path, make: Callable[[], Result]) -> Result:
    """Kept in a file, so that a fit which was stopped need not make it again."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".new").write_bytes(pickle.dumps(make()))
        path.with_suffix(".new").replace(path)
    result: Result = pickle.loads(path.read_bytes())
    return result
