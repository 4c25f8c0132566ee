"""Fits a perceptron with scikit-learn, in the form that core/methods/learned/Network.h reads."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

from clips import Floats
from lessons import Lesson

# A refit retires these, as saved projects go on using them.
KEPT_BY_PROJECTS = {"mask", "layers_mask"}
# Unused weights decay until they are denormal, and those are slow to multiply.
LEAST_WEIGHT = 1e-12


class ChanceRegressor(MLPRegressor):  # type: ignore[misc]
    """Cross-entropy against targets from 0 to 1, which MLPClassifier takes only as 0 or 1."""

    def _initialize(self, *arguments: Any) -> None:
        super()._initialize(*arguments)
        self.out_activation_ = "logistic"
        self.loss = "log_loss"


def parameters_of(models: list[MLPRegressor], scaler: StandardScaler) -> Floats:
    """One network for the mean of their odds' logarithms, with the inputs' scaling folded in."""
    first, *middle, last = zip(*(model.coefs_ for model in models))
    *hidden, offsets = zip(*(model.intercepts_ for model in models))
    weights = [np.hstack(first), *(linalg.block_diag(*each) for each in middle),
               np.vstack(last) / len(models)]
    biases = [*map(np.concatenate, hidden), np.mean(offsets, axis=0)]
    weights[0] = weights[0] / scaler.scale_[:, None]
    biases[0] = biases[0] - scaler.mean_ @ weights[0]
    parts = [part for w, b in zip(weights, biases) for part in (w.shape, w.ravel(), b)]
    parameters: Floats = np.concatenate(parts).astype("<f4")
    parameters[abs(parameters) < LEAST_WEIGHT] = 0
    return parameters


def fitted_model(lesson: Lesson, layers: tuple[int, ...], epochs: int, penalty: float, batch: int,
                 seed: int) -> MLPRegressor:
    """The learning rate falls to zero, so the last step is the best."""
    features, targets = lesson
    model = ChanceRegressor(layers, alpha=penalty, batch_size=batch, shuffle=False,
                            random_state=seed)
    random = np.random.default_rng(seed)
    pieces = 1 + len(features) // 50_000
    rates = iter(np.linspace(3e-3, 0, epochs * pieces, endpoint=False))
    for _ in range(epochs):
        for rows in np.array_split(random.permutation(len(features)), pieces):
            model.partial_fit(features[rows], targets[rows])
            model._optimizer.learning_rate_init = float(next(rates))
            for weights in model.coefs_:
                weights[abs(weights) < LEAST_WEIGHT] = 0
    return model


def fit_network(features: Floats, targets: Floats, layers: tuple[int, ...], epochs: int,
                penalty: float, batch: int, members: int = 1) -> Floats:
    """Scales `features` in place. Several members, from different starts, even out their errors."""
    scaler = StandardScaler(copy=False).fit(features[::1 + len(features) // 200_000])
    lesson = scaler.transform(features), targets
    return parameters_of([fitted_model(lesson, layers, epochs, penalty, batch, seed)
                          for seed in range(members)], scaler)


def fit_and_save(output: Path, name: str, lesson: Lesson, layers: tuple[int, ...],
                 epochs: int, penalty: float, batch: int = 512, members: int = 1) -> Floats:
    print(f"fitting {name} on {len(lesson[0])} rows of {lesson[0].shape[1]} features", flush=True)
    parameters = fit_network(*lesson, layers, epochs, penalty, batch, members)
    path = output / f"{name}.weights"
    if name in KEPT_BY_PROJECTS and path.exists():
        identity = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
        path.rename(path.with_stem(f"{name}-{identity}"))
    parameters.tofile(path)
    return parameters
