"""Training on any loss of the margin, with no calculus: its slope is measured."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lab.training import Array

NUDGE = 1e-5


@dataclass(frozen=True)
class MarginCost:
    """A cost function for the trainer, made from a loss that takes an array of margins."""

    loss: Callable[[Array], ArrayLike]

    def _losses(self, margins: Array) -> Array:
        return np.asarray(self.loss(margins), dtype=float)

    def get_cost(self, y: Array, y_pred: Array) -> float:
        return float(np.sum(self._losses(y * y_pred)))

    def get_gradient(self, X: Array, y: Array, y_pred: Array) -> Array:
        margins = y * y_pred
        pulls = (self._losses(margins - NUDGE) - self._losses(margins + NUDGE)) / (2 * NUDGE)
        return X.T @ (y * pulls)
