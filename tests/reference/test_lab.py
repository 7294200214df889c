"""The experiments of 01-lecture show what the lesson says that they show."""

import math

import numpy as np
import pytest

from bughunt.course.course import BUNDLED, Course
from bughunt.course.loading import load_exercise
from lab import data
from lab.training import accuracy, train, trajectory
from surrogates.costs import HingeLoss, LogLikelihood, SmoothedSurrogate
from surrogates.losses import logistic_bound, marginal_points


def starter(exercise):
    """The very code that learners are given."""
    return load_exercise(Course(BUNDLED).assignment("01-lecture"), exercise).starter.code


@pytest.mark.parametrize("seed", range(10))
def test_gapped_points_are_twenty_a_class_with_an_empty_strip(seed):
    X, y = data.gapped_points(seed)
    assert y.tolist() == [1] * 20 + [-1] * 20
    assert (y * (X @ [-1, 1, 1]) > 0.15).all()


@pytest.mark.parametrize("seed", range(10))
def test_signed_labels_spoil_a_classifier_that_would_be_perfect(seed):
    X, y = data.gapped_points(seed)
    assert accuracy(X, y, train(LogLikelihood, X, y)) == 1
    assert 0.6 <= accuracy(X, y, train(starter("logistic-labels"), X, y)) <= 0.7


@pytest.mark.parametrize("seed", range(3))
def test_the_sign_hinge_is_smoothed_surrogate_at_half_of_the_rate(seed):
    X, y = data.lecture_points()
    start = np.random.default_rng(seed).random(3)
    path = trajectory(starter("hinge-margin"), X, y, start, rate=0.01)
    np.testing.assert_allclose(path, trajectory(SmoothedSurrogate, X, y, start, rate=0.005))
    assert not np.allclose(path[-1], train(HingeLoss, X, y, start))


def test_the_sign_hinge_is_half_of_smoothed_surrogate_except_at_a_score_of_zero():
    X, y, scores = np.eye(4), np.ones(4), np.array([-2.0, 0.0, 0.5, 2.0])
    assert starter("hinge-margin").get_gradient(X, y, scores).tolist() == [1, 1, 0, 0]
    assert SmoothedSurrogate.get_gradient(X, y, scores).tolist() == [2, 1, 0, 0]


def test_the_lecture_points_are_separated_with_nine_in_the_band():
    X, y = data.lecture_points()
    w = np.array([-2.5, 3.0, 2.75])
    assert len(y) == 20
    assert accuracy(X, y, w) == 1
    assert len(marginal_points(y, X @ w)) == 9
    assert len(starter("marginal-points")(y, X @ w)) == 9


def test_the_natural_log_bound_has_a_hole_that_base_two_closes():
    natural, edge = starter("upper-bound"), -math.log(math.e - 1)
    assert edge == pytest.approx(-0.5413, abs=5e-5)
    assert natural(-0.2) == pytest.approx(0.798, abs=5e-4)
    assert natural(edge - 1e-6) > 1 > natural(edge + 1e-6)
    assert logistic_bound(np.zeros(1)).tolist() == [1]


def test_the_zero_model_gets_no_row_right():
    assert accuracy(*data.lecture_points(), np.zeros(3)) == 0
