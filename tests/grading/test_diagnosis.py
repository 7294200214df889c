"""Diagnoses for wrong answers that no exercise file lists."""

from functools import cache

import numpy as np
import pytest
from scipy.special import expit

from bughunt.course.course import BUNDLED, Course
from bughunt.course.loading import load_exercise
from bughunt.grading.judge import Judge
from bughunt.grading.misreadings import _bounded
from bughunt.sandbox.calls import LocalRunner


@cache
def judge_of(exercise, known=False):
    """Without the known wrong fixes by default, since they come before any pattern."""
    path = next(BUNDLED.glob(f"solutions/*/{exercise.replace('-', '_')}.py"))
    judge = Judge(load_exercise(Course(BUNDLED).assignment(path.parent.name), exercise))
    if not known:
        judge.file.exercise.mistakes.clear()
    return judge


def verdict(exercise, answer, known=False):
    return judge_of(exercise, known).judge(LocalRunner(answer))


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
        ("upper-bound", lambda m: bits(m) + m * (m < -7), "one-range", "or less"),
        ("upper-bound", lambda m: bits(m) * (m != 0), "at-boundary", "exactly 0"),
        ("hinge-margin", hinge(lambda y, m: (m < 1) / len(m)), "mean-for-sum", "get_gradient"),
        ("hinge-margin", hinge(lambda y, m: (m < 1) & (y > 0)), "one-label", "`y` is -1"),
        ("hinge-margin", hinge(lambda y, m: m < 0.6), "one-range", "between 0."),
        ("hinge-margin", hinge(lambda y, m: (m < 1) & (m != 0)), "at-boundary", "exactly 0"),
        ("marginal-points", lambda y, s: np.flatnonzero(y * s < 2), "one-range", "between 1 and"),
    ],
)
def test_a_general_pattern_is_named(exercise, answer, diagnosis, words):
    found = verdict(exercise, answer)
    assert (found.status, found.diagnosis) == ("failed", diagnosis)
    assert words in found.message


def test_a_pattern_that_fails_on_one_case_is_not_stated():
    found = verdict("upper-bound", lambda m: np.where(m == 2, 1, 3 * bits(m)))
    assert (found.status, found.diagnosis) == ("failed", "too-high")
    assert found.evidence.expected


def test_a_known_mistake_is_recognised_beside_another():
    answer = hinge(lambda y, m: m < 0, cost=lambda m: np.maximum(0, 1 - m).mean())
    found = verdict("hinge-margin", answer, known=True)
    assert found.diagnosis == "threshold-at-zero"
    assert "`get_cost` has a mistake of its own" in found.advice
    assert "get_cost" not in verdict("hinge-margin", hinge(lambda y, m: m < 0), known=True).advice


@pytest.mark.parametrize("threshold", [0.6, 0.999, 1.001])
def test_a_threshold_slightly_off_is_caught(threshold):
    assert verdict("hinge-margin", hinge(lambda y, m: m < threshold)).credit < 1


def test_any_subgradient_is_accepted_and_nothing_beyond():
    assert verdict("hinge-margin", hinge(lambda y, m: np.heaviside(1 - m, 0.3))).status == "passed"
    assert verdict("hinge-margin", hinge(lambda y, m: np.heaviside(1 - m, 1.1))).status == "failed"


def test_alike_answers_share_a_behaviour_and_get_a_curve():
    one = verdict("upper-bound", lambda m: np.exp(-m / 9))
    assert one.behaviour == verdict("upper-bound", lambda m: 1 / np.exp(m / 9)).behaviour
    assert one.behaviour != verdict("upper-bound", lambda m: np.exp(-m / 8)).behaviour
    assert one.curve.actual[0] == pytest.approx(np.exp(-one.curve.x[0] / 9), rel=1e-4)


def step(w, direction, anchor, strength, rate):
    return w + rate * (direction - strength * (w - anchor))


def odds(s):
    return np.column_stack([expit(-s), expit(s)])


def entropies(t, s):
    return t * np.logaddexp(0, -s) + (1 - t) * np.logaddexp(0, s)


def descent(X, t, s):
    return X.T @ (t - expit(s))


def margins(outcomes, s):
    return np.where(outcomes, s, -s)


def ramp(m, goal):
    return np.maximum(0, 1 - m / goal)


def inside(y, s):
    return np.flatnonzero(y * s < 1)


def all_but_the_first(m):
    return np.concatenate([bits(m[:1]), bits(m[1:]) + np.sin(m[1:] + 1)])


PATTERNS = [
    ("transposed", "long-odds", lambda s: odds(s).T),
    ("flattened", "long-odds", lambda s: odds(s).ravel()),
    ("summed", "upper-bound", lambda m: bits(m).sum()),
    ("averaged", "upper-bound", lambda m: bits(m).mean()),
    ("first-missing", "upper-bound", lambda m: bits(m)[1:]),
    ("last-missing", "upper-bound", lambda m: bits(m)[:-1]),
    ("not-summed", "borrowed-loss", lambda t, s: np.append(entropies(t, s), 0)),
    ("not-numbers", "upper-bound", lambda m: [1, [2, 3]]),
    ("mask-for-indices", "marginal-points", lambda y, s: y * s < 0.5),
    ("complement", "upper-bound", lambda m: 1 - bits(m)),
    ("absolute-value", "bad-start", lambda *a: abs(descent(*a))),
    ("sign-only", "bad-start", lambda *a: np.sign(descent(*a))),
    ("squared", "upper-bound", lambda m: bits(m) ** 2),
    ("square-root", "upper-bound", lambda m: np.sqrt(bits(m))),
    ("reciprocal", "upper-bound", lambda m: 1 / bits(m)),
    ("logarithm", "upper-bound", lambda m: np.log(bits(m))),
    ("exponential", "upper-bound", lambda m: np.exp(bits(m))),
    ("truncated", "upper-bound", lambda m: bits(m).astype(int)),
    ("rounded-down", "bad-start", lambda *a: descent(*a) // 1),
    ("rounded", "upper-bound", lambda m: bits(m).round(2)),
    ("rescaled", "upper-bound", lambda m: 3 * bits(m) + 1),
    ("sum-for-mean", "upper-bound", lambda m: bits(m) * len(m)),
    ("offset-per-row", "borrowed-loss", lambda t, s: (entropies(t, s) + 1).sum()),
    ("scaled-by-input", "bad-start", lambda X, t, s: -descent(X, t, s) / len(X)),
    ("scaled-by-input", "unbeatable-model", lambda m, goal: ramp(m, goal) / goal),
    ("stray-term", "yesterdays-model", lambda w, *a: step(w, *a) - w),
    ("clipped", "upper-bound", lambda m: np.minimum(bits(m), 10)),
    ("reordered", "upper-bound", lambda m: np.sort(bits(m))),
    ("rescaled-starter", "clinic-records", lambda outcomes, s: 3 * outcomes * s),
    ("ignores-argument", "yesterdays-model", lambda w, d, a, *r: step(w, d, 0, *r)),
    ("misread-argument", "upper-bound", lambda m: bits(2 * m)),
    ("swapped-arguments", "yesterdays-model", lambda w, d, a, s, r: step(w, d, a, r, s)),
    ("wrong-rows", "borrowed-loss", lambda t, s: entropies(t, s)[1:].sum()),
    ("one-entry", "long-odds", lambda s: odds(s) * [1, 2]),
    ("one-entry-right", "upper-bound", all_but_the_first),
    ("right-for-one-row", "borrowed-loss", lambda t, s: entropies(t, s).max()),
    ("wrong-sign", "bad-start", lambda *a: descent(*a) * np.sign(np.sin(99 * a[2].sum() + 1))),
    ("imprecise", "upper-bound", lambda m: bits(m) * (1 + 1e-4 * np.cos(m))),
    ("varying-factor", "bad-start", lambda X, t, s: descent(X, t, s) * (2 + s @ s)),
    ("repeats", "marginal-points", lambda y, s: [*inside(y, s), *inside(y, s)]),
    ("too-few", "marginal-points", lambda y, s: inside(y, s)[::2]),
    ("too-many", "marginal-points", lambda y, s: [*inside(y, s), len(y)]),
    ("wrong-items", "marginal-points", lambda y, s: np.flatnonzero(y * s > 1)),
    ("opposite-trend", "upper-bound", lambda m: np.exp(m / 9)),
    ("wrong-size", "bad-start", lambda *a: descent(*a) ** 3 + descent(*a)),
    ("too-high", "upper-bound", lambda m: bits(m) + 2 + np.sin(m)),
    ("too-low", "upper-bound", lambda m: bits(m) * expit(np.sin(m))),
    ("wrong-curve", "upper-bound", lambda m: np.exp(-m / 9)),
]


def spoiled(answer, exercise):
    """The same answer, except on the first calls with one row and with several."""
    reference, chosen = judge_of(exercise).file.exercise.reference, {}

    def near_miss(*args):
        rows, text = min(len(args[0]), 3), repr(args)
        if rows == 2 or chosen.setdefault(rows, text) != text:
            return answer(*args)
        right = np.asarray(reference(*args), dtype=float)
        if exercise == "marginal-points":
            return [*right[1:], -1]
        return np.where(rows == 1, 77.0, -77.0) * (1 + np.arange(right.size).reshape(right.shape))

    return near_miss


@pytest.mark.parametrize(("diagnosis", "exercise", "answer"), PATTERNS)
def test_a_pattern_is_named_and_its_near_miss_is_not(diagnosis, exercise, answer):
    assert verdict(exercise, answer).diagnosis == diagnosis
    assert verdict(exercise, spoiled(answer, exercise)).diagnosis != diagnosis


def test_a_bug_that_survives_on_some_inputs_is_named():
    starter = judge_of("borrowed-loss").file.starter.code

    def answer(slip):
        return lambda t, s: (
            starter(t, s) + slip if np.sin(99 * s.sum()) > 0.8 else entropies(t, s).sum()
        )

    assert verdict("borrowed-loss", answer(0)).diagnosis == "partly-mended"
    assert verdict("borrowed-loss", answer(0.01)).diagnosis != "partly-mended"


@pytest.mark.parametrize(
    ("diagnosis", "answer", "near_miss"),
    [
        ("out-of-range", lambda m: bits(m) + np.cos(m + 1), lambda m: abs(bits(m) + np.cos(m + 1))),
        ("varying-offset", lambda m: bits(m) + 1 + m @ m, lambda m: bits(m) + 1 + m * m),
    ],
)
def test_a_tendency_is_named_and_its_near_miss_is_not(diagnosis, answer, near_miss):
    assert verdict("upper-bound", answer).diagnosis == diagnosis
    assert verdict("upper-bound", near_miss).diagnosis != diagnosis


def test_a_method_left_as_it_was_is_named():
    judge = judge_of("moving-house")
    right, starter = judge.file.exercise.reference, judge.file.starter.code

    def penalty(cost):
        return type("Penalty", (), {"get_cost": cost, "get_gradient": right.get_gradient})

    assert verdict("moving-house", penalty(starter.get_cost)).diagnosis == "same-as-starter"
    changed = penalty(lambda w, strength: starter.get_cost(w, strength) + (len(w) == 3))
    assert verdict("moving-house", changed).diagnosis != "same-as-starter"


def test_an_allowed_input_is_not_said_to_break_a_rule():
    found = verdict("league-table", lambda: [7, 9, 4, 1])
    assert (found.status, found.diagnosis) == ("failed", None)


def test_the_right_method_is_named_beside_the_wrong_one():
    only = verdict("hinge-margin", hinge(lambda y, m: 3 * (m < 1)))
    both = verdict("hinge-margin", hinge(lambda y, m: 3 * (m < 1), cost=np.sum))
    assert "`get_cost` is right" in only.advice
    assert "is right on every" not in both.advice


def test_an_argument_that_decides_the_mistake_is_named():
    def forecast(wrong_for):
        right = judge_of("three-dialects").file.exercise.reference
        return lambda s, loss: right(s, loss) + np.sin(s + 1) * (loss in wrong_for)

    found = verdict("three-dialects", forecast({"squared"}))
    assert found.diagnosis == "one-kind-of-input"
    assert "only when `loss` is 'squared'" in found.advice
    assert "`loss`" not in verdict("three-dialects", forecast({"squared", "logistic"})).advice


@pytest.mark.parametrize(
    ("diagnosis", "elsewhere"),
    [
        ("stuck-value", lambda outcomes, s: np.full(len(s), 9.0)),
        ("not-finite", lambda outcomes, s: s * (np.nan if len(s) % 2 else 3)),
        ("raises", lambda outcomes, s: s + 1 / (len(s) % 2)),
    ],
)
def test_a_fault_on_scattered_inputs_is_named_only_if_it_is_there(diagnosis, elsewhere):
    def scattered(fault):
        return lambda o, s: fault(o, s) if np.sin(99 * s.sum()) > 0.8 else margins(o, s)

    assert verdict("clinic-records", scattered(elsewhere)).diagnosis == diagnosis
    assert verdict("clinic-records", scattered(lambda o, s: s + 1)).diagnosis != diagnosis


def test_a_mistake_that_the_starter_did_not_have_is_called_new():
    def cost(m):
        return np.maximum(0, 1 - m).sum() + np.sin(99 * m.sum() + 1)

    assert verdict("hinge-margin", hinge(lambda y, m: m < 1, cost)).diagnosis == "new-mistake"
    assert verdict("hinge-margin", hinge(lambda y, m: np.sin(m))).diagnosis != "new-mistake"


def test_no_value_is_called_too_high_where_many_are_right():
    found = verdict("standing-still", lambda m: np.exp(-m) + 50 + np.sin(m))
    assert (found.status, found.diagnosis) == ("failed", None)


def test_advice_repeats_nothing_that_an_answer_wrote():
    def smuggle(m):
        raise type("Case" + str(len(m) > 0), (Exception,), {})(m)

    found = verdict("upper-bound", smuggle)
    assert "raises an exception on every input" in found.advice


@pytest.mark.parametrize("exercise", ["upper-bound", "marginal-points", "borrowed-loss"])
@pytest.mark.parametrize(
    "value",
    [np.nan, np.inf, 1e308, 10**30, "text", [], [[]], {1: 2}, [None], 1j, np.ones(999), True],
    ids=lambda value: repr(value)[:9],
)
def test_odd_values_are_diagnosed_without_an_exception(exercise, value):
    reference = judge_of(exercise).file.exercise.reference
    for answer in (
        lambda *args: value,
        lambda *args: value if len(args[0]) == 2 else reference(*args),
        lambda *args: np.full(np.shape(reference(*args)), value),
    ):
        assert verdict(exercise, answer).status == "failed"


def test_a_reference_that_never_finishes_on_a_misread_argument_is_stopped():
    def endless():
        while True:
            pass

    assert _bounded(endless).error == "TimeoutError"
    assert _bounded(lambda: 3).value == 3


def deals(check):
    def test(deal):
        assert check(deal(7, 3))

    return test


@pytest.mark.parametrize(
    ("diagnosis", "exercise", "answer", "words"),
    [
        ("test-crashes", "fair-deal", lambda deal: deal(), "even on a right version"),
        ("rejects-everything", "fair-deal", deals(lambda b: len(b) == 99), "Every version"),
        ("expects-a-bug", "fair-deal", deals(lambda b: len(b) == 2), "drops the rows"),
        ("too-strict", "fair-deal", deals(lambda b: list(b[0]) == [0, 1, 2]), "shuffles"),
        ("misses-bugs", "fair-deal", deals(lambda b: len(b) == 3), "of the 7 wrong"),
        ("raises", "league-table", lambda: 1 / 0, "ZeroDivisionError"),
        ("returns-nothing", "league-table", lambda: None, "`return`"),
        ("unreadable-input", "quitting-time", lambda: [1, 2, 3], "cannot be read"),
        ("input-not-allowed", "league-table", lambda: [2, 1, np.inf], "breaks a rule"),
    ],
)
def test_a_flaw_in_a_test_or_an_input_is_named(diagnosis, exercise, answer, words):
    found = verdict(exercise, answer)
    assert found.diagnosis == diagnosis
    assert words in found.advice


def test_no_range_is_blamed_where_many_answers_are_right():
    """This one is wrong only for its jump at 0, though it differs from the reference up to 1."""
    found = verdict("standing-still", lambda m: np.where(m <= 0, 1 - m / 2, 0.0), known=True)
    assert found.status == "failed" and "wrong only where" not in (found.advice or "")
