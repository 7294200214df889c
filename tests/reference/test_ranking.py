import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.metrics import log_loss, ndcg_score, roc_auc_score

from surrogates.ranking import auc, ndcg, ranknet_cost, ranknet_direction

seeds = pytest.mark.parametrize("seed", range(5))


def season(rng):
    """Thirty games among five players, so there are rematches; a sixth never plays."""
    first = rng.integers(5, size=30)
    return rng.normal(size=6), first, (first + rng.integers(1, 5, size=30)) % 5


def bradley_terry(scores, first, second):
    return np.exp(scores[first]) / (np.exp(scores[first]) + np.exp(scores[second]))


@seeds
def test_the_cost_is_the_log_loss_of_the_bradley_terry_model(seed):
    rng = np.random.default_rng(seed)
    scores, first, second = season(rng)
    y = rng.choice([-1.0, 1.0], size=30)
    expected = log_loss(y, bradley_terry(scores, first, second), normalize=False)
    assert ranknet_cost(scores, first, second, y) == pytest.approx(expected)


@seeds
def test_the_direction_climbs_the_log_likelihood(seed):
    scores, winners, losers = season(np.random.default_rng(seed))
    slopes = approx_fprime(scores, lambda s: np.log(bradley_terry(s, winners, losers)).sum())
    assert ranknet_direction(scores, winners, losers) == pytest.approx(slopes, abs=1e-5)


@seeds
@pytest.mark.parametrize("places", [-2, 0, 8])
def test_auc_agrees_with_scikit_learn_however_many_ties(seed, places):
    rng = np.random.default_rng(seed)
    y = rng.choice([-1.0, 1.0], size=40)
    scores = np.round(y + 2 * rng.normal(size=40), places)
    assert auc(y, scores) == pytest.approx(roc_auc_score(y, scores))


@seeds
@pytest.mark.parametrize("k", [1, 3, 8, 20])
def test_ndcg_agrees_with_scikit_learn(seed, k):
    rng = np.random.default_rng(seed)
    grades, scores = rng.integers(4, size=8).astype(float), rng.normal(size=8)
    assert ndcg(grades, scores, k) == pytest.approx(ndcg_score([2**grades - 1], [scores], k=k))


def test_ndcg_is_zero_when_every_item_is_useless():
    assert ndcg(np.zeros(3), np.arange(3.0), 2) == 0
