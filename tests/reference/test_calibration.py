import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from surrogates.calibration import calibration_error, platt, stored_probability, to_probability

LOSSES = {
    "logistic": lambda m: np.log1p(np.exp(-m)),
    "exponential": lambda m: np.exp(-m),
    "squared": lambda m: (1 - m) ** 2,
}


def logistic_regression(scores, targets):
    """A soft target is one row of each label, weighted."""
    model = LogisticRegression(C=1e12, tol=1e-10, max_iter=1000)
    labels = np.repeat([1, -1], len(scores))
    return model.fit(np.tile(scores, 2)[:, None], labels, np.concatenate([targets, 1 - targets]))


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("p", [0.02, 0.3, 0.5, 0.85])
def test_the_best_score_translates_back_to_its_probability(name, p):
    loss = LOSSES[name]
    best = minimize_scalar(lambda s: p * loss(s) + (1 - p) * loss(-s)).x
    assert to_probability(np.array([best]), name) == pytest.approx([p], abs=1e-6)


def test_squared_scores_that_overshoot_are_certain():
    assert to_probability(np.array([-3.0, 1.5]), "squared").tolist() == [0, 1]


@pytest.mark.parametrize("seed", range(5))
def test_calibration_error_is_the_weighted_gap_of_scikit_learns_curve(seed):
    rng = np.random.default_rng(seed)
    p = np.append(rng.random(80), [0.0, 1.0])
    y = np.where(rng.random(82) < 0.4, 1.0, -1.0)
    seen, promised = calibration_curve(y, p, n_bins=4)
    sizes, _ = np.histogram(p, 4, (0, 1))
    assert calibration_error(y, p) == pytest.approx(np.average(abs(seen - promised), weights=sizes))


def test_a_forecast_on_an_edge_is_in_the_higher_bin():
    y = np.array([-1.0, 1.0])
    assert calibration_error(y, np.array([0.5, 0.6])) == pytest.approx((0.5 - 0.4) / 2)
    assert calibration_error(y, np.array([0.5, 0.4])) == pytest.approx((0.5 + 0.6) / 2)


@pytest.mark.parametrize("rows", [2, 7, 60, 2000])
@pytest.mark.parametrize("noise", [0, 1, 20])
def test_platt_is_logistic_regression_on_softened_targets(rows, noise):
    rng = np.random.default_rng(rows)
    scores, new_scores = rng.uniform(-5, 5, rows), np.linspace(-5, 5, 101)
    merit = scores + noise * rng.normal(size=rows)
    y = np.where(merit > np.quantile(merit, 0.7), 1.0, -1.0)
    targets = np.array([1 - 1 / (sum(y == 1) + 2), 1 / (sum(y == -1) + 2)])[(y < 0).astype(int)]
    expected = logistic_regression(scores, targets).predict_proba(new_scores[:, None])[:, 1]
    assert platt(y, scores, new_scores) == pytest.approx(expected, abs=1e-4)


def test_platt_passes_through_both_targets_of_two_rows():
    scores = np.array([1.0, 2.0])
    assert platt(np.array([-1.0, 1.0]), scores, scores) == pytest.approx([1 / 3, 2 / 3])


@pytest.mark.parametrize(("A", "B"), [(-2.0, 1.0), (0.5, -3.0), (0.0, 0.0)])
def test_stored_numbers_give_the_odds_against(A, B):
    scores = np.linspace(-3, 3, 7)
    p = stored_probability(scores, A, B)
    assert (1 - p) / p == pytest.approx(np.exp(A * scores + B))
