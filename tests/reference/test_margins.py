"""Labels, margins and the training loss, against scikit-learn and values worked by hand."""

import numpy as np
import pytest
from sklearn.linear_model import Perceptron
from sklearn.svm import LinearSVC

from lab import data
from lab.slopes import MarginCost
from lab.training import accuracy, train, trajectory
from surrogates.costs import LogLikelihood
from surrogates.losses import logistic_loss, zero_one_loss
from surrogates.margins import label_rows, mean_margin, outcome_margins, training_loss


def test_labels_agree_with_scikit_learn_on_a_grid_with_ties():
    X, w = data.with_bias(np.mgrid[0:9, 0:9].reshape(2, -1).T / 8), np.array([-1.0, 1.0, 1.0])
    model = Perceptron()
    model.coef_, model.intercept_, model.classes_ = w[None], np.zeros(1), np.array([-1, 1])
    assert np.sum(X @ w == 0) == 9
    np.testing.assert_array_equal(label_rows(X, w), model.predict(X))
    np.testing.assert_array_equal(label_rows(X, w / 2**200), model.predict(X))


@pytest.mark.parametrize("dtype", [float, int, bool, np.uint8])
def test_outcome_margins_however_the_outcomes_are_stored(dtype):
    outcomes, scores = np.array([1, 1, 0, 0], dtype), np.array([2.0, -3.0, 5.0, -0.5])
    assert outcome_margins(outcomes, scores).tolist() == [2, -3, -5, 0.5]


@pytest.mark.parametrize("labels_shape", [(3,), (3, 1)])
@pytest.mark.parametrize("scores_shape", [(3,), (3, 1)])
def test_mean_margin_pairs_each_label_with_its_own_score(labels_shape, scores_shape):
    y, scores = np.reshape([1.0, -1.0, 1.0], labels_shape), np.reshape([4.0, -3, -1], scores_shape)
    assert mean_margin(y, scores) == 2


def test_training_loss_by_hand():
    assert training_loss(np.array([-2, 0, 0.5, 1, 3])).tolist() == [9, 1, 0.25, 0, 0]


def test_training_loss_trains_to_scikit_learns_squared_hinge():
    X, y = data.lecture_points()
    y[:4] *= -1  # on separable data the weights would not be unique
    model = LinearSVC(C=1e8, fit_intercept=False, dual=False, tol=1e-10).fit(X, y)
    w = train(MarginCost(training_loss), X, y, rate=0.02)
    np.testing.assert_allclose(w, model.coef_[0], atol=1e-4)


def test_measured_slopes_agree_with_calculus():
    X, y = data.lecture_points()
    measured, scores = MarginCost(logistic_loss), X @ [0.5, -2, 1]
    assert measured.get_cost(y, scores) == pytest.approx(LogLikelihood.get_cost(y, scores))
    expected = LogLikelihood.get_gradient(X, y, scores)
    np.testing.assert_allclose(measured.get_gradient(X, y, scores), expected, rtol=1e-7)


def test_zero_one_loss_never_moves_the_weights_and_the_training_loss_separates():
    X, y = data.gapped_points()
    path = trajectory(MarginCost(zero_one_loss), X, y)
    assert (path == path[0]).all()
    assert accuracy(X, y, path[-1]) == 0.5
    assert accuracy(X, y, train(MarginCost(training_loss), X, y)) == 1
