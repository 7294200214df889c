"""Diagnoses for wrong answers that no exercise file lists."""

import numpy as np
import pytest
from notebooks import LECTURE

from bughunt.course.loading import load_exercise
from bughunt.grading.judge import Judge
from bughunt.sandbox.calls import LocalRunner


@pytest.fixture(scope="module")
def verdict():
    judges = {card.id: Judge(load_exercise(LECTURE, card.id)) for card in LECTURE.outline.exercises}
    return lambda exercise, answer: judges[exercise].judge(LocalRunner(answer))


def bits(m):
    return np.logaddexp(0, -m) / np.log(2)


def hinge(pulls, cost=lambda m: np.maximum(0, 1 - m).sum()):
    class Hinge:
        @staticmethod
        def get_cost(y, y_pred):
            return cost(y * y_pred)

        @staticmethod
        def get_gradient(X, y, y_pred):
            return X.T @ (y * pulls(y, y * y_pred))

    return Hinge


def negate_twice(m):
    m *= -1
    return np.logaddexp(0, m) / np.log(2)


def reshape(m):
    m.shape = (-1, 1)
    return bits(m[:, 0])


@pytest.mark.parametrize(
    ("exercise", "answer", "diagnosis", "words"),
    [
        ("upper-bound", lambda m: 3 * bits(m), "constant-multiple", "3 times"),
        ("upper-bound", lambda m: -bits(m), "opposite-sign", "opposite sign"),
        ("upper-bound", lambda m: bits(m) + 2, "constant-offset", "plus 2"),
        ("upper-bound", lambda m: bits(m)[:, None], "wrong-shape", "shape"),
        ("upper-bound", lambda m: np.where(m < -5, np.inf, bits(m)), "not-finite", "inf or NaN"),
        ("upper-bound", lambda m: None, "returns-nothing", "return"),
        ("upper-bound", lambda m: m.nothing, "raises", "AttributeError"),
        ("upper-bound", lambda m: np.ones_like(m), "constant", "whatever"),
        ("upper-bound", negate_twice, "changed-input", "After the call, margins is"),
        ("upper-bound", reshape, "changed-input", "changes an array"),
        ("upper-bound", lambda m: np.minimum(bits(m), 10), "one-range", "or less"),
        ("upper-bound", lambda m: bits(m) * (m != 0), "at-boundary", "exactly 0"),
        ("hinge-margin", hinge(lambda y, m: (m < 1) / len(m)), "mean-for-sum", "get_gradient"),
        ("hinge-margin", hinge(lambda y, m: (m < 1) & (y > 0)), "one-label", "`y` is -1"),
        ("hinge-margin", hinge(lambda y, m: m < 0.6), "one-range", "between 0."),
        ("hinge-margin", hinge(lambda y, m: (m < 1) & (m != 0)), "at-boundary", "exactly 0"),
        ("marginal-points", lambda y, s: np.flatnonzero(y * s < 2), "one-range", "between 1 and"),
    ],
)
def test_a_general_pattern_is_named(verdict, exercise, answer, diagnosis, words):
    found = verdict(exercise, answer)
    assert (found.status, found.diagnosis) == ("failed", diagnosis)
    assert words in found.message


def test_a_pattern_that_fails_on_one_case_is_not_stated(verdict):
    found = verdict("upper-bound", lambda m: np.where(m == 2, 1, 3 * bits(m)))
    assert (found.status, found.diagnosis) == ("failed", None)
    assert found.evidence.expected


def test_a_known_mistake_is_recognised_beside_another(verdict):
    answer = hinge(lambda y, m: m < 0, cost=lambda m: np.maximum(0, 1 - m).mean())
    assert verdict("hinge-margin", answer).diagnosis == "threshold-at-zero"


@pytest.mark.parametrize("threshold", [0.6, 0.999, 1.001])
def test_a_threshold_slightly_off_is_caught(verdict, threshold):
    assert verdict("hinge-margin", hinge(lambda y, m: m < threshold)).credit < 1


def test_any_subgradient_is_accepted_and_nothing_beyond(verdict):
    assert verdict("hinge-margin", hinge(lambda y, m: np.heaviside(1 - m, 0.3))).status == "passed"
    assert verdict("hinge-margin", hinge(lambda y, m: np.heaviside(1 - m, 1.1))).status == "failed"


def test_alike_answers_share_a_behaviour_and_get_a_curve(verdict):
    one = verdict("upper-bound", lambda m: np.exp(-m / 9))
    assert one.behaviour == verdict("upper-bound", lambda m: 1 / np.exp(m / 9)).behaviour
    assert one.behaviour != verdict("upper-bound", lambda m: np.exp(-m / 8)).behaviour
    assert one.curve.actual[0] == pytest.approx(np.exp(-one.curve.x[0] / 9), rel=1e-4)
