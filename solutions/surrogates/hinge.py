"""Around the hinge loss: its unit, its census, the geometric margin and the norm penalty."""

import numpy as np

from surrogates.arrays import Array


def margin_loss(margins: Array, goal: float) -> Array:
    # The line through (0, 1) and (goal, 0): the usual hinge, with margins measured in goals.
    return np.maximum(0.0, 1 - margins / goal)


def census(y: Array, y_pred: Array) -> tuple[int, int]:
    # Reading through a mask makes a new array, and nothing is ever written to y.
    labels = y[y * y_pred < 1]
    return int(np.sum(labels == 1)), int(np.sum(labels == -1))


def clearance(X: Array, y: Array, w: Array) -> float:
    # A margin is a distance times the score's steepness. The bias adds no steepness.
    steepness = np.sqrt(np.sum(w[1:] ** 2))
    return float(np.min(y * (X @ w)) / steepness)


class NormPenalty:
    @staticmethod
    def get_cost(w: Array, strength: float) -> float:
        # The bias, w[0], says where the band lies and not how wide it is, so it goes free.
        return float(strength / 2 * np.sum(w[1:] ** 2))

    @staticmethod
    def get_gradient(w: Array, strength: float) -> Array:
        direction = -strength * w
        direction[0] = 0.0
        return direction
