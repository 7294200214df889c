"""The lecture's four cost functions.

`get_cost` is summed over the rows. `get_gradient` is the descent direction: minus the gradient
of that sum with respect to the weights.
"""

import numpy as np
from scipy.special import expit

from surrogates.arrays import Array


class WidrowHoff:
    @staticmethod
    def get_cost(y: Array, y_pred: Array) -> float:
        return float(np.sum((y - y_pred) ** 2) / 2)

    @staticmethod
    def get_gradient(X: Array, y: Array, y_pred: Array) -> Array:
        return X.T @ (y - y_pred)


class SmoothedSurrogate:
    @staticmethod
    def get_cost(y: Array, y_pred: Array) -> float:
        # The residual of a mistake is +2 or -2, so the cost has a slope of 2.
        return float(2 * np.sum(np.maximum(0.0, -y * y_pred)))

    @staticmethod
    def get_gradient(X: Array, y: Array, y_pred: Array) -> Array:
        residual: Array = y - np.sign(y_pred)
        return X.T @ residual


class LogLikelihood:
    @staticmethod
    def get_cost(y: Array, y_pred: Array) -> float:
        return float(np.sum(np.logaddexp(0.0, -y * y_pred)))

    @staticmethod
    def get_gradient(X: Array, y: Array, y_pred: Array) -> Array:
        # A probability can only be compared with a 0/1 label.
        residual: Array = (y + 1) / 2 - expit(y_pred)
        return X.T @ residual


class HingeLoss:
    @staticmethod
    def get_cost(y: Array, y_pred: Array) -> float:
        return float(np.sum(np.maximum(0.0, 1 - y * y_pred)))

    @staticmethod
    def get_gradient(X: Array, y: Array, y_pred: Array) -> Array:
        active = y * y_pred < 1
        return X.T @ (y * active)
