"""The parts of a training loop: a step, a mean cost, a gradient check and the perceptron."""

from collections.abc import Callable

import numpy as np

from surrogates.arrays import Array


def tethered_step(w: Array, direction: Array, anchor: Array, strength: float, rate: float) -> Array:
    # `direction` points downhill and the tether's gradient uphill, so one of them must turn round.
    gradient = -direction + strength * (w - anchor)
    return w - rate * gradient


class SquaredError:
    @staticmethod
    def get_cost(y: Array, y_pred: Array) -> float:
        return float(np.mean((y - y_pred) ** 2) / 2)

    @staticmethod
    def get_gradient(X: Array, y: Array, y_pred: Array) -> Array:
        # The cost is divided by the number of rows, so its slope is too.
        return X.T @ (y - y_pred) / len(y)


def measured_gradient(cost: Callable[[Array], float], w: Array, step: float) -> Array:
    slopes = np.zeros(len(w))
    for i in range(len(w)):
        # Each probe is an array of its own, so both are measured from the same w.
        ahead, behind = w.copy(), w.copy()
        ahead[i] = w[i] + step
        behind[i] = w[i] - step
        slopes[i] = (cost(ahead) - cost(behind)) / (2 * step)
    return slopes


def perceptron(X: Array, y: Array, passes: int) -> Array:
    w = np.zeros(X.shape[1])
    for _ in range(passes):
        for row, label in zip(X, y, strict=True):
            # At the start every margin is exactly 0. Unless that is an error, nothing ever moves.
            if label * (row @ w) <= 0:
                w = w + label * row
    return w
