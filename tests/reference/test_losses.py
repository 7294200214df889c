"""The losses of the margin, against scikit-learn and values worked by hand."""

import math

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from surrogates import losses

RNG = np.random.default_rng(0)
Y = RNG.choice([-1.0, 1.0], 60)
SCORES = RNG.normal(0, 3, 60)
MARGINS = Y * SCORES
# scikit-learn only gives averages; unequal weights make each row's value count.
WEIGHTS = RNG.random(60)


def averaged(loss):
    return pytest.approx(np.average(loss(MARGINS), weights=WEIGHTS), rel=1e-10)


def test_zero_one_loss_agrees_with_scikit_learn():
    expected = metrics.zero_one_loss(Y, np.sign(SCORES), sample_weight=WEIGHTS)
    assert expected == averaged(losses.zero_one_loss)


def test_a_margin_of_zero_is_an_error():
    assert losses.zero_one_loss(np.array([-1e-300, -0.0, 0.0, 1e-300])).tolist() == [1, 1, 1, 0]


def test_hinge_loss_agrees_with_scikit_learn():
    assert metrics.hinge_loss(Y, SCORES, sample_weight=WEIGHTS) == averaged(losses.hinge_loss)


def test_logistic_loss_agrees_with_scikit_learn():
    expected = metrics.log_loss(Y, expit(SCORES), sample_weight=WEIGHTS)
    assert expected == averaged(losses.logistic_loss)


def test_logistic_loss_keeps_its_digits_at_both_ends():
    found = losses.logistic_loss(np.array([-1000.0, 40.0, 700.0]))
    np.testing.assert_allclose(found, [1000, math.exp(-40), math.exp(-700)], rtol=1e-12)


def test_logistic_bound_is_the_surprise_in_bits():
    margins = np.log([1 / 7, 1 / 3, 1])  # the odds of probabilities 1/8, 1/4 and 1/2
    np.testing.assert_allclose(losses.logistic_bound(margins), [3, 2, 1], rtol=1e-12)


@pytest.mark.parametrize("bound", [losses.hinge_loss, losses.logistic_bound])
def test_a_bound_touches_the_corner_of_the_step_and_never_dips_below_it(bound):
    margins = np.arange(-500, 501) / 100
    assert (bound(margins) >= (margins <= 0)).all()
    assert bound(np.zeros(1)).tolist() == [1]


def test_marginal_points_are_the_rows_that_scikit_learn_charges():
    charged = [
        row for row in range(60) if metrics.hinge_loss(Y, SCORES, sample_weight=np.eye(60)[row])
    ]
    assert 0 < len(charged) < 60
    assert losses.marginal_points(Y, SCORES).tolist() == charged


def test_a_margin_of_exactly_one_is_not_marginal():
    y, scores = np.array([1.0, -1.0, -1.0, 1.0]), np.array([1.0, -1.0, -0.999999, -9.0])
    assert losses.marginal_points(y, scores).tolist() == [2, 3]
