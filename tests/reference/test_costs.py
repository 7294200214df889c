"""The lecture's cost classes, against scikit-learn, least squares and finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Perceptron

from lab.data import with_bias
from lab.training import train
from surrogates.costs import HingeLoss, LogLikelihood, SmoothedSurrogate, WidrowHoff

COSTS = [WidrowHoff, SmoothedSurrogate, LogLikelihood, HingeLoss]
RNG = np.random.default_rng(0)
X = with_bias(RNG.normal(size=(40, 2)))
Y = np.where(X[:, 1] + RNG.normal(size=40) > 0, 1.0, -1.0)
W = np.array([0.3, 1.1, -0.8])
SCORES = X @ W


@pytest.mark.parametrize(
    ("cost", "mean"),
    [
        (WidrowHoff, metrics.mean_squared_error(Y, SCORES) / 2),
        (LogLikelihood, metrics.log_loss(Y, expit(SCORES))),
        (HingeLoss, metrics.hinge_loss(Y, SCORES)),
        # Adding the label to a score moves the hinge's corner from a margin of 1 to 0.
        (SmoothedSurrogate, 2 * metrics.hinge_loss(Y, SCORES + Y)),
    ],
)
def test_a_cost_is_the_sum_of_what_scikit_learn_averages(cost, mean):
    assert cost.get_cost(Y, SCORES) == pytest.approx(len(Y) * mean)


@pytest.mark.parametrize("cost", COSTS)
def test_a_direction_is_minus_the_gradient_of_its_cost(cost):
    gradient = approx_fprime(W, lambda w: cost.get_cost(Y, X @ w))
    np.testing.assert_allclose(cost.get_gradient(X, Y, SCORES), -gradient, rtol=1e-5)


@pytest.mark.parametrize(("cost", "corner", "most"), [(HingeLoss, 1, 1), (SmoothedSurrogate, 0, 2)])
@pytest.mark.parametrize("label", [-1.0, 1.0])
def test_the_pull_at_a_corner_lies_between_those_on_either_side(cost, corner, most, label):
    y = np.array([label])
    before, at, after = (
        label * cost.get_gradient(np.ones((1, 1)), y, y * (corner + step))[0]
        for step in (-1e-6, 0, 1e-6)
    )
    assert most == before >= at >= after == 0


def test_widrow_hoff_trains_to_the_least_squares_weights():
    np.testing.assert_allclose(train(WidrowHoff, X, Y), np.linalg.lstsq(X, Y)[0], atol=1e-8)


def test_log_likelihood_trains_to_logistic_regression():
    model = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10).fit(X, Y)
    np.testing.assert_allclose(train(LogLikelihood, X, Y, rate=0.05), model.coef_[0], atol=1e-5)


def test_smoothed_surrogate_row_by_row_is_the_perceptron():
    model = Perceptron(fit_intercept=False, shuffle=False, max_iter=1, tol=None, eta0=2)
    model.fit(X, Y, coef_init=W.copy())
    w = W
    for row in range(len(Y)):
        w = train(SmoothedSurrogate, X[[row]], Y[[row]], start=w, rate=1, steps=1)
    np.testing.assert_allclose(w, model.coef_[0])


@pytest.mark.parametrize("cost", COSTS)
def test_no_argument_is_changed(cost):
    arguments = X.copy(), Y.copy(), SCORES.copy()
    cost.get_cost(*arguments[1:])
    cost.get_gradient(*arguments)
    assert all(map(np.array_equal, arguments, (X, Y, SCORES)))
