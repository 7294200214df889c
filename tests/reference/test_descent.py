import numpy as np
import pytest
from scipy.optimize import approx_fprime, rosen, rosen_der
from sklearn.linear_model import Perceptron, Ridge
from sklearn.metrics import mean_squared_error

from lab.data import lecture_points
from lab.training import train
from surrogates.costs import WidrowHoff
from surrogates.descent import SquaredError, measured_gradient, perceptron, tethered_step

X, y = lecture_points()


def test_tethered_steps_settle_at_ridge_regression_around_the_anchor():
    w = anchor = np.array([1.0, -2.0, 0.5])
    for _ in range(1000):
        w = tethered_step(w, WidrowHoff.get_gradient(X, y, X @ w), anchor, 3.0, 0.01)
    ridge = Ridge(alpha=3.0, fit_intercept=False).fit(X, y - X @ anchor)
    assert w == pytest.approx(anchor + ridge.coef_)


def test_one_tethered_step_by_hand():
    assert tethered_step(np.array([3.0]), np.array([10.0]), np.array([1.0]), 2.0, 0.5) == [6.0]


def test_squared_error_is_half_the_mean_and_its_direction_descends_it():
    def cost(w):
        return mean_squared_error(y, X @ w) / 2

    w = np.array([0.5, -1.0, 2.0])
    assert SquaredError.get_cost(y, X @ w) == pytest.approx(cost(w))
    direction = SquaredError.get_gradient(X, y, X @ w)
    assert direction == pytest.approx(-approx_fprime(w, cost), abs=1e-6)


def test_one_rate_reaches_least_squares_at_any_size():
    best = np.linalg.lstsq(X, y)[0]
    for copies in (1, 50):
        w = train(SquaredError, np.tile(X, (copies, 1)), np.tile(y, copies), rate=0.5)
        assert w == pytest.approx(best)


def test_measured_gradient_matches_rosenbrocks_derivative():
    w = np.array([0.3, -1.2, 2.0])
    assert measured_gradient(rosen, w, 1e-5) == pytest.approx(rosen_der(w))


def test_measured_gradient_of_a_cube_is_off_by_the_step_squared():
    assert measured_gradient(lambda w: w[0] ** 3, np.array([2.0]), 0.5) == [12.25]


@pytest.mark.parametrize("passes", [1, 3, 30])
def test_perceptron_matches_scikit_learn(passes):
    theirs = Perceptron(fit_intercept=False, shuffle=False, max_iter=passes, tol=None).fit(X, y)
    assert perceptron(X, y, passes) == pytest.approx(theirs.coef_[0])
