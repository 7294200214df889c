"""Losses as functions of the margin, element by element."""

import numpy as np

from surrogates.arrays import Array, Indices


def zero_one_loss(margins: Array) -> Array:
    # With m < 0 here, a model whose weights are all zero would look perfect.
    return np.where(margins <= 0, 1.0, 0.0)


def hinge_loss(margins: Array) -> Array:
    return np.maximum(0.0, 1 - margins)


def logistic_loss(margins: Array) -> Array:
    # log(1 + exp(-m)), without overflow on one side or lost digits on the other
    return np.logaddexp(0.0, -margins)


def logistic_bound(margins: Array) -> Array:
    # In base 2 the logistic loss is exactly 1 at m = 0, so it never dips below 0-1 loss.
    bits: Array = np.logaddexp(0.0, -margins) / np.log(2)
    return bits


def marginal_points(y: Array, y_pred: Array) -> Indices:
    # The rows with positive hinge loss: those inside the band, and all mistakes.
    return np.flatnonzero(y * y_pred < 1)
