"""From labels and scores, as they really arrive, to margins and a loss that can be trained on."""

import numpy as np
from numpy.typing import NDArray

from surrogates.arrays import Array


def label_rows(X: Array, w: Array) -> Array:
    # Two branches can give only two labels. np.sign has a third value, for a score of 0.
    return np.where(X @ w > 0, 1.0, -1.0)


def outcome_margins(outcomes: NDArray[np.generic], y_pred: Array) -> Array:
    # Floats first: in unsigned bytes, 2 * 0 - 1 wraps round to 255.
    y: Array = 2 * outcomes.astype(float) - 1
    return y * y_pred


def mean_margin(y: Array, y_pred: Array) -> float:
    # A column times a flat array would pair every label with every score.
    margins = np.ravel(y) * np.ravel(y_pred)
    return float(np.mean(margins))


def training_loss(margins: Array) -> Array:
    # The squared hinge, one right answer of many: the worse a mistake, the harder it pulls.
    shortfall = np.maximum(0.0, 1 - margins)
    return shortfall**2
