"""The logistic model's numbers, against scikit-learn, SciPy and decimals with 60 digits."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from scipy.stats import entropy
from sklearn.metrics import log_loss

from surrogates.likelihood import class_probabilities, cross_entropy, descent_direction, row_losses

RNG = np.random.default_rng(0)
X = RNG.normal(size=(30, 3))
W = np.array([0.5, -2.0, 1.0])
TARGETS = RNG.random(30)


def precisely(formula, value):
    with localcontext(prec=60):
        return float(formula(Decimal(value)))


def test_cross_entropy_of_sure_targets_agrees_with_scikit_learn():
    sure = TARGETS.round()
    expected = log_loss(sure, expit(X @ W), normalize=False)
    assert cross_entropy(sure, X @ W) == pytest.approx(expected)


def test_cross_entropy_is_entropy_plus_divergence():
    truth, bet = [TARGETS, 1 - TARGETS], [expit(X @ W), 1 - expit(X @ W)]
    expected = np.sum(entropy(truth) + entropy(truth, bet))
    assert cross_entropy(TARGETS, X @ W) == pytest.approx(expected)


def test_the_direction_is_minus_the_gradient_of_cross_entropy():
    gradient = approx_fprime(W, lambda w: cross_entropy(TARGETS, X @ w))
    np.testing.assert_allclose(descent_direction(X, TARGETS, X @ W), -gradient, rtol=1e-5)


def test_a_confident_mistake_pulls_with_full_strength():
    pulls = descent_direction(np.eye(2), np.array([1.0, 0.0]), np.array([-1000.0, 1000.0]))
    assert pulls.tolist() == [1, -1]


@pytest.mark.parametrize("margin", [-1e6, -1000, -710, -30, -0.5, 0, 2, 40, 90])
def test_row_losses_keep_their_digits(margin):
    y = np.array([1.0, -1.0])
    with np.errstate(over="raise"):
        found = row_losses(y, y * margin)
    expected = precisely(lambda m: (1 + (-m).exp()).ln(), margin)
    np.testing.assert_allclose(found, [expected, expected], rtol=1e-13)


@pytest.mark.parametrize("score", [-90, -40, -1, 0, 0.3, 25, 40, 90])
def test_both_probabilities_keep_their_digits(score):
    negative = precisely(lambda s: 1 - 1 / (1 + (-s).exp()), score)
    positive = precisely(lambda s: 1 / (1 + (-s).exp()), score)
    found = class_probabilities(np.array([float(score)]))
    np.testing.assert_allclose(found, [[negative, positive]], rtol=1e-13)
