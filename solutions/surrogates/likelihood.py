"""The logistic model's probabilities and costs, in forms that survive floating point.

A target is the probability, from 0 to 1, that a row's label is +1.
"""

import numpy as np
from scipy.special import expit, log_expit

from surrogates.arrays import Array


def cross_entropy(targets: Array, y_pred: Array) -> float:
    # log_expit takes the raw score: the one sigmoid that is needed is inside it.
    log_likelihoods = targets * log_expit(y_pred) + (1 - targets) * log_expit(-y_pred)
    return float(-np.sum(log_likelihoods))


def descent_direction(X: Array, targets: Array, y_pred: Array) -> Array:
    # The sigmoid's slope, p * (1 - p), has cancelled against the slope of the logarithms.
    residual: Array = targets - expit(y_pred)
    return X.T @ residual


def row_losses(y: Array, y_pred: Array) -> Array:
    margins = y * y_pred
    # A ramp plus a bump, so exp never sees a positive number. np.logaddexp does the same.
    bump: Array = np.log1p(np.exp(-np.abs(margins)))
    return np.maximum(0.0, -margins) + bump


def class_probabilities(y_pred: Array) -> Array:
    # Each column has its own sigmoid. Subtracting from 1 would lose the digits of a small one.
    return np.column_stack([expit(-y_pred), expit(y_pred)])
