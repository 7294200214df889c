"""The lecture's trainer."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class CostFunction(Protocol):
    def get_cost(self, y: Array, y_pred: Array, /) -> float:
        """The cost, summed over the rows."""

    def get_gradient(self, X: Array, y: Array, y_pred: Array, /) -> Array:
        """Despite its name, the descent direction: minus the gradient, summed over the rows."""


def trajectory(
    cost: CostFunction,
    X: Array,
    y: Array,
    start: Array | None = None,
    rate: float = 0.01,
    steps: int = 1000,
) -> Array:
    """The weights before the first step and after each one. `get_cost` is never called."""
    w = np.random.default_rng(0).random(X.shape[1]) if start is None else np.array(start, float)
    path = [w]
    for _ in range(steps):
        w = w + rate * np.asarray(cost.get_gradient(X, y, X @ w))
        path.append(w)
    return np.array(path)


def train(
    cost: CostFunction,
    X: Array,
    y: Array,
    start: Array | None = None,
    rate: float = 0.01,
    steps: int = 1000,
) -> Array:
    """The weights after full-batch training."""
    weights: Array = trajectory(cost, X, y, start, rate, steps)[-1]
    return weights


def accuracy(X: Array, y: Array, w: Array) -> float:
    """The share of rows that lie strictly on their own side of the boundary."""
    return float(np.mean(y * (X @ w) > 0))
