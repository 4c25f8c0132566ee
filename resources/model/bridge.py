"""Calls the C++ code through Bridge.cpp, so that no feature is written twice."""

import ctypes
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clips import Floats

LIBRARY = Path("build/lib/libstemma-fitting.so")
FLOATS = ctypes.POINTER(ctypes.c_float)


class TableView(ctypes.Structure):
    _fields_ = [("cells", FLOATS), ("rows", ctypes.c_int64), ("columns", ctypes.c_int64)]


class Case(NamedTuple):
    """A recording's components, as the tables that the C++ Case reads."""

    activations: Floats  # frames x components
    spectra: Floats  # components x bins
    balances: Floats
    rate: Floats
    window_samples: Floats
    hop_samples: Floats
    # These four are empty, unless the components were fitted in layers.
    layers: Floats
    fingerprints: Floats
    mean_shares: Floats
    prominences: Floats


class Core:
    def __init__(self, library: Path) -> None:
        self.library = ctypes.CDLL(str(library.resolve()))
        self.library.stemmaStep.restype = ctypes.c_bool

    def step(self, name: str, *inputs: ArrayLike) -> list[Floats]:
        """Bridge.cpp says what each step takes and returns."""
        tables = [np.atleast_2d(np.ascontiguousarray(table, np.float32)) for table in inputs]
        views = (TableView * len(tables))(
            *(TableView(table.ctypes.data_as(FLOATS), *table.shape) for table in tables))
        results: list[Floats] = []

        def take(pointer: Any) -> None:
            view = pointer.contents
            cells = ctypes.string_at(view.cells, 4 * view.rows * view.columns)
            results.append(np.frombuffer(cells, np.float32).reshape(view.rows, view.columns))

        callback = ctypes.CFUNCTYPE(None, ctypes.POINTER(TableView))(take)
        if not self.library.stemmaStep(name.encode(), views, ctypes.c_int64(len(views)), callback):
            raise RuntimeError(f"the step '{name}' failed")
        return results

    def decompose(self, samples: Floats, rate: int) -> Case:
        """From channels x samples, with the default settings."""
        return Case(*self.step("decompose", samples, rate))
