"""From scores to probabilities, and how far those probabilities can be trusted."""

import numpy as np
from scipy.special import expit

from surrogates.arrays import Array


def to_probability(y_pred: Array, loss: str) -> Array:
    # Each line comes from setting the slope of the expected loss to zero, and solving for p.
    if loss == "squared":
        return np.clip((y_pred + 1) / 2, 0.0, 1.0)
    log_odds = 2 * y_pred if loss == "exponential" else y_pred
    chances: Array = expit(log_odds)
    return chances


def calibration_error(y: Array, probabilities: Array) -> float:
    # With only the inner edges to compare against, no forecast can fall off either end.
    bins = np.digitize(probabilities, [0.25, 0.5, 0.75])
    surplus = np.bincount(bins, weights=probabilities - (y > 0))
    return float(np.sum(np.abs(surplus)) / len(y))


def fit_sigmoid(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    # Newton's method on the cross-entropy. Returns the slope and the intercept.
    if np.any(targets < 0):
        raise ValueError("a target is a probability, so it cannot be negative")
    X = np.column_stack([scores, np.ones(len(scores))])
    line = np.zeros(2)
    for _ in range(15):
        p = expit(X @ line)
        line += np.linalg.solve((X.T * (p * (1 - p))) @ X, X.T @ (targets - p))
    return line


def platt(y: Array, y_pred: Array, new_scores: Array) -> Array:
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    # Only the true labels can say how often a score is wrong.
    targets = np.where(y > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    chances: Array = expit(slope * new_scores + intercept)
    return chances


def stored_probability(y_pred: Array, A: float, B: float) -> Array:
    # A * y_pred + B is the log-odds of y = -1, so the whole of it changes sign.
    chances: Array = expit(-(A * y_pred + B))
    return chances
