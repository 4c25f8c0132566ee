"""Fits a perceptron with scikit-learn, in the form that core/methods/learned/Network.h reads."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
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


def parameters_of(model: MLPRegressor, scaler: StandardScaler) -> Floats:
    """The scaling of the inputs is folded into the first layer."""
    weights, biases = list(model.coefs_), list(model.intercepts_)
    weights[0] = weights[0] / scaler.scale_[:, None]
    biases[0] = biases[0] - scaler.mean_ @ weights[0]
    parts = [part for w, b in zip(weights, biases) for part in (w.shape, w.ravel(), b)]
    parameters: Floats = np.concatenate(parts).astype("<f4")
    parameters[abs(parameters) < LEAST_WEIGHT] = 0
    return parameters


def fit_network(features: Floats, targets: Floats, layers: tuple[int, ...], epochs: int,
                penalty: float, batch: int) -> Floats:
    """Scales `features` in place. The learning rate falls to zero, so the last step is the best."""
    scaler = StandardScaler(copy=False).fit(features[::1 + len(features) // 200_000])
    features = scaler.transform(features)
    model = ChanceRegressor(layers, alpha=penalty, batch_size=batch, shuffle=False, random_state=0)
    random = np.random.default_rng(0)
    pieces = 1 + len(features) // 50_000
    rates = iter(np.linspace(3e-3, 0, epochs * pieces, endpoint=False))
    for _ in range(epochs):
        for rows in np.array_split(random.permutation(len(features)), pieces):
            model.partial_fit(features[rows], targets[rows])
            model._optimizer.learning_rate_init = float(next(rates))
            for weights in model.coefs_:
                weights[abs(weights) < LEAST_WEIGHT] = 0
    return parameters_of(model, scaler)


def fit_and_save(output: Path, name: str, lesson: Lesson, layers: tuple[int, ...],
                 epochs: int, penalty: float, batch: int = 512) -> Floats:
    print(f"fitting {name} on {len(lesson[0])} rows of {lesson[0].shape[1]} features", flush=True)
    parameters = fit_network(*lesson, layers, epochs, penalty, batch)
    path = output / f"{name}.weights"
    if name in KEPT_BY_PROJECTS and path.exists():
        identity = hashlib.sha256(path.read_bytes()).hexdigest()[:8]
        path.rename(path.with_stem(f"{name}-{identity}"))
    parameters.tofile(path)
    return parameters
