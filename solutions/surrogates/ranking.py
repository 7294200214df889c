"""Learning an order from pairs, and judging an order."""

import numpy as np
from scipy.special import expit

from surrogates.arrays import Array, Indices


def ranknet_cost(scores: Array, first: Indices, second: Indices, y: Array) -> float:
    # y = +1 says that the first item won, so a pair's score is how far the first is ahead.
    margins = y * (scores[first] - scores[second])
    return float(np.sum(np.logaddexp(0.0, -margins)))


def ranknet_direction(scores: Array, winners: Indices, losers: Indices) -> Array:
    pulls = expit(scores[losers] - scores[winners])
    direction = np.zeros(len(scores))
    # Unlike `+=` through an index array, `at` applies every repeat of an index.
    np.add.at(direction, winners, pulls)
    np.subtract.at(direction, losers, pulls)
    return direction


def auc(y: Array, y_pred: Array) -> float:
    # One entry for each pair of a positive row and a negative row.
    leads = y_pred[y > 0][:, None] - y_pred[y < 0]
    return float(np.mean((leads > 0) + 0.5 * (leads == 0)))


def ndcg(grades: Array, scores: Array, k: int) -> float:
    gains = 2**grades - 1
    shown = gains[np.argsort(-scores)][:k]
    # The ideal page is chosen from all of the items, so no model can move it.
    ideal = np.sort(gains)[::-1][:k]
    discounts = 1 / np.log2(np.arange(len(shown)) + 2)
    best = ideal @ discounts
    return float(shown @ discounts / best) if best > 0 else 0.0
