import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from sklearn.metrics import hinge_loss
from sklearn.svm import SVC

from lab.data import gapped_points
from surrogates.costs import HingeLoss
from surrogates.hinge import NormPenalty, census, clearance, margin_loss


@pytest.mark.parametrize("goal", [0.1, 1.0, 2.5])
def test_margin_loss_is_scikit_learns_hinge_of_rescaled_scores(goal):
    rng = np.random.default_rng(0)
    y, scores = rng.choice([-1.0, 1.0], 50), rng.normal(0, 2, 50)
    assert margin_loss(y * scores, goal).mean() == pytest.approx(hinge_loss(y, scores / goal))
    assert margin_loss(np.array([0.0, goal]), goal).tolist() == [1, 0]


def test_census_counts_each_class_and_writes_nothing():
    y = np.array([1.0, 1.0, 1.0, 1.0, -1.0, -1.0, -1.0])
    scores = np.array([-4.0, 0.0, 0.999, 1.0, -1.0, -3.0, 2.0])
    y.flags.writeable = scores.flags.writeable = False
    assert census(y, scores) == (3, 1)


def svm_weights(X, y, C):
    svm = SVC(kernel="linear", C=C, tol=1e-9).fit(X[:, 1:], y)
    return np.append(svm.intercept_, svm.coef_)


def test_clearance_is_the_distance_to_the_nearest_point_of_the_boundary():
    X, y, w = np.array([[1.0, 2.0, 3.0]]), np.ones(1), np.array([-2.0, 3.0, 4.0])
    on_boundary = {"type": "eq", "fun": lambda point: w[0] + w[1:] @ point}
    nearest = minimize(lambda p: np.linalg.norm(p - X[0, 1:]), [0, 0], constraints=on_boundary)
    assert clearance(X, y, w) == pytest.approx(nearest.fun, rel=1e-5)
    assert clearance(X, -y, 7 * w) == pytest.approx(-nearest.fun, rel=1e-5)


def test_a_hard_margin_svm_has_a_clearance_of_one_over_its_steepness():
    X, y = gapped_points()
    w = svm_weights(X, y, C=1e6)
    assert clearance(X, y, w) == pytest.approx(1 / np.hypot(w[1], w[2]), rel=1e-4)


@pytest.mark.parametrize("shift", [0, 2])
def test_hinge_plus_penalty_trains_to_libsvms_weights(shift):
    X, y = gapped_points()
    X[:, 1:] += shift
    w = np.zeros(3)
    for rate in np.geomspace(0.02, 0.0005, 8000):
        w = w + rate * (HingeLoss.get_gradient(X, y, X @ w) + NormPenalty.get_gradient(w, 1.0))
    assert w == pytest.approx(svm_weights(X, y, C=1.0), rel=0.03)


def test_the_penalty_has_a_known_value_and_its_direction_descends_it():
    w = np.array([7.0, 3.0, -4.0])
    assert NormPenalty.get_cost(w, 3.0) == 37.5
    slopes = approx_fprime(w, NormPenalty.get_cost, 1e-7, 3.0)
    assert NormPenalty.get_gradient(w, 3.0) == pytest.approx(-slopes, abs=1e-5)
