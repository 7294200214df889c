"""Laws and plots that hold for any of the lecture's cost classes."""

from typing import Any

import numpy as np

from bughunt.suite import as_numbers, expect_slope
from surrogates.arrays import Array

BLEND = np.array([1.0, -0.7, 0.4])


def direction(answer: Any, X: Array, y: Array, y_pred: Array) -> Array:
    return as_numbers(answer.get_gradient(X, y, y_pred), X.shape[1:])


def pull(answer: Any, label: float, margin: float) -> float:
    """How hard a single row with a feature of 1 pulls its score towards its label."""
    y = np.array([label])
    return label * float(direction(answer, np.ones((1, 1)), y, y * margin)[0])


def expect_descends_own_cost(answer: Any, X: Array, y: Array, y_pred: Array) -> None:
    """The direction is minus the gradient of the answer's own cost, along a blend of weights."""
    blend = BLEND[: X.shape[1]]
    expect_slope(
        direction(answer, X, y, y_pred) @ blend,
        lambda step: -as_numbers(answer.get_cost(y, y_pred + step * (X @ blend))),
        f"Moving the weights along {blend.tolist()}: expected is how fast your get_cost falls, "
        "and actual is how fast your get_gradient says that it falls.",
    )
