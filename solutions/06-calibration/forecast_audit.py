"""The audit

Several teams have each written a **calibrator**: a function that takes labels and scores, and
returns a probability for each of those rows. Their methods differ, so there is no one right output
to compare with. You are the auditor, and all that you can hold them to is what they promise.

Two of the calibrators are below, for practice. `by_counting` gives each row the share of +1 labels
among the rows with the same score. Your test will meet others. Plain `assert` and a few well-chosen
rows are enough.

Optional: if you have the Hypothesis testing library installed, it can choose rows for you.

    def audit(calibrate):
        from hypothesis import given, settings, strategies as st

        @settings(max_examples=30)
        @given(st.lists(st.tuples(st.sampled_from([-1, 1]), st.integers(-9, 9)), min_size=2))
        def holds(rows):
            y, y_pred = np.array(rows, dtype=float).T
            assert len(calibrate(y, y_pred)) == len(y)

        holds()
"""

import numpy as np
from scipy.special import expit

from bughunt.suite import Exercise

exercise = Exercise(
    kind="test",
    topic="calibration",
    contract="""
    `audit(calibrate)` raises `AssertionError` for a wrong calibrator, and returns quietly for a
    right one. Given two or more rows, a right `calibrate(y, y_pred)` returns an array with one
    number for each row, and keeps four promises, to within rounding error (allow 1e-9):

    1. Every number lies between 0 and 1, inclusive.
    2. Their mean is the share of rows whose label is +1.
    3. Multiplying all the scores by one positive number changes nothing, unless rounding then makes
       two different scores equal.
    4. If both labels occur, and every +1 row scores higher than every -1 row, then the row with
       the highest score gets a strictly higher probability than the row with the lowest.

    It promises nothing else.
    """,
    evidence="""
    A good audit fails the first of these and passes the second.

    ```python
    for calibrator in (by_sigmoid, by_counting):
        try:
            audit(calibrator)
            print(f"{calibrator.__name__}: passes your audit")
        except AssertionError as error:
            print(f"{calibrator.__name__}: fails your audit. {error}")
    ```
    """,
    hints=[
        "Which of the four promises does the audit check so far? Would `by_sigmoid` break the "
        "second one on these four rows?",
        "Look at the rows as well as the asserts. They are balanced, symmetric and all classified "
        "correctly, so a calibrator that ignores the labels gets the mean right by luck.",
        "Check every promise on several sets of rows: one where the labels disagree with the signs "
        "of the scores and one label is rare, and one where the classes are cleanly apart. Rescale "
        "by a lot, both up and down.",
    ],
    explanation="""
    When there is no single right output, test relations instead: between the output and the labels,
    and between two calls. Rescaling convicts anything that reads a meaning into the size of a
    score, as the sigmoid of a hinge score does. The mean convicts anything that does not learn from
    the labels, but only on lopsided rows: on neat, symmetric ones, every method gives one half.

    The fourth promise is there because the first three can be kept by giving every row the base
    rate. Always ask what the laziest function is that would pass your test.
    """,
)


@exercise.suspect
@exercise.rejects("takes the sigmoid of each score")
def by_sigmoid(y, y_pred):
    return expit(y_pred)


@exercise.suspect
@exercise.accepts("counts the labels of the rows that share a score")
def by_counting(y, y_pred):
    _, group = np.unique(y_pred, return_inverse=True)
    return (np.bincount(group, np.greater(y, 0)) / np.bincount(group))[group]


def bands(y_pred, count):
    levels, level = np.unique(y_pred, return_inverse=True)
    return level * count // len(levels)


def shares(hits, groups):
    return (np.bincount(groups, hits) / np.maximum(np.bincount(groups), 1))[groups]


@exercise.accepts("counts the labels in a lower and an upper half")
def by_halves(y, y_pred):
    return shares(np.greater(y, 0), bands(y_pred, 2))


@exercise.accepts("counts in three bands, and leans towards the base rate")
def cautious(y, y_pred):
    wet = np.greater(y, 0)
    return (shares(wet, bands(y_pred, 3)) + wet.mean()) / 2


@exercise.rejects("counts the model's predictions, not the labels")
def self_taught(y, y_pred):
    return shares(np.greater(y_pred, 0), bands(y_pred, 2))


@exercise.rejects("depends on the scale of the scores")
def fixed_curve(y, y_pred):
    base, tilt = np.mean(np.greater(y, 0)), expit(np.divide(y_pred, np.mean(np.abs(y_pred)) + 1))
    return base + min(base, 1 - base) * (tilt - tilt.mean())


@exercise.rejects("turns the order of the rows upside down")
def upside_down(y, y_pred):
    wet = np.greater(y, 0)
    base = wet.mean()
    return base - min(base, 1 - base) * (shares(wet, bands(y_pred, 2)) - base)


@exercise.rejects("gives every row the base rate")
def lazy(y, y_pred):
    return np.full(len(y), np.mean(np.greater(y, 0)))


@exercise.rejects("can go below 0 or above 1")
def overshooting(y, y_pred):
    wet = np.greater(y, 0)
    return 2 * shares(wet, bands(y_pred, 4)) - wet.mean()


@exercise.starter(
    "catches-nothing",
    "Every calibrator passes your audit, right or wrong. It has to hold them to their promises, "
    "on rows where a wrong one cannot keep them by luck.",
)
def audit(calibrate):
    y = np.array([-1.0, -1.0, 1.0, 1.0])
    y_pred = np.array([-2.0, -1.0, 1.0, 2.0])
    p = calibrate(y, y_pred)
    assert len(p) == len(y), "one probability for each row"
    assert abs(np.mean(p) - 0.5) < 1e-9, "the mean is the share of +1 labels"


@exercise.solution
def four_promises(calibrate):
    y_pred = np.array([-2.0, -1.0, 0.5, 1.0, 3.0])
    # Both are lopsided, and both disagree with the signs of the scores.
    apart, mixed = np.array([-1.0, -1, -1, -1, 1]), np.array([1.0, -1, 1, -1, -1])
    for y in (apart, mixed):
        p = calibrate(y, y_pred)
        assert np.all((p >= -1e-9) & (p <= 1 + 1e-9)), "not a probability"
        assert abs(np.mean(p) - np.mean(y > 0)) < 1e-9, "the mean is not the base rate"
        assert np.allclose(calibrate(y, 100 * y_pred), p), "the scale matters"
    p = calibrate(apart, y_pred)
    assert p[-1] > p[0], "the best day does not beat the worst"


@exercise.wrong(
    "never-rescales",
    "A calibrator whose output depends on the size of the scores gets past your audit.",
    hint="One promise is about two calls. Do you make both, with scales that are far apart?",
)
def one_scale(calibrate):
    p = calibrate(np.array([-1.0, -1, -1, 1]), np.array([-1.0, 1, 2, 3]))
    assert p.min() >= 0 and p.max() <= 1 and np.isclose(p.mean(), 0.25) and p[-1] > p[0]


@exercise.wrong(
    "never-compares-rows",
    "Calibrators that flatten or reverse the order of the rows get past your audit. They keep the "
    "first three promises, and are of no use to anyone.",
    hint="Do you have a set of rows to which the fourth promise applies, and do you assert it?",
)
def no_order(calibrate):
    y, y_pred = np.array([-1.0, -1, -1, 1]), np.array([-1.0, 1, 2, 3])
    p = calibrate(y, y_pred)
    assert p.min() >= 0 and p.max() <= 1 and np.isclose(p.mean(), 0.25)
    assert np.allclose(calibrate(y, 10 * y_pred), p)


@exercise.wrong(
    "lets-a-constant-through",
    "A calibrator that gives every row the same number gets past your audit.",
    hint="Read the fourth promise again. Is an equal probability good enough?",
)
def not_strict(calibrate):
    y, y_pred = np.array([-1.0, -1, -1, 1]), np.array([-1.0, 1, 2, 3])
    p = calibrate(y, y_pred)
    assert p.min() >= 0 and p.max() <= 1 and np.isclose(p.mean(), 0.25) and p[-1] >= p[0]
    assert np.allclose(calibrate(y, 10 * y_pred), p)


@exercise.wrong(
    "labels-agree-with-scores",
    "A calibrator that learns from the model's own predictions, and never reads the labels, gets "
    "past your audit.",
    hint="Check the mean on rows where the share of positive scores is not the share of +1 labels.",
)
def neat_rows(calibrate):
    y, y_pred = np.array([-1.0, -1, 1, 1]), np.array([-2.0, -1, 1, 2])
    p = calibrate(y, y_pred)
    assert p.min() >= 0 and p.max() <= 1 and np.isclose(p.mean(), 0.5) and p[-1] > p[0]
    assert np.allclose(calibrate(y, 10 * y_pred), p)


@exercise.wrong(
    "never-leaves-the-range",
    "A calibrator that can return numbers below 0 or above 1 gets past your audit.",
    hint="Assert the first promise on rows that tempt it to extremes: classes cleanly apart.",
)
def no_range(calibrate):
    y, y_pred = np.array([-1.0, -1, -1, 1]), np.array([-1.0, 1, 2, 3])
    p = calibrate(y, y_pred)
    assert np.isclose(p.mean(), 0.25) and p[-1] > p[0]
    assert np.allclose(calibrate(y, 10 * y_pred), p)


@exercise.wrong(
    "demands-one-method",
    "Your audit catches every wrong calibrator, but it also fails right ones that pool several "
    "scores into one group. It asks for something that was not promised.",
    hint="Match each assert to one of the four promises. Is there one that has no match?",
)
def exact_values(calibrate):
    y = np.array([-1.0, -1, -1, 1])
    assert np.allclose(calibrate(y, np.array([-1.0, 1, 2, 3])), y > 0)


@exercise.wrong(
    "fails-every-calibrator",
    "Your audit fails right calibrators as well as wrong ones, so one of your asserts asks for "
    "something that was not promised, or not promised for the rows that you chose. A right one may "
    "return exactly 0 or 1, and need not rise with the score where the classes overlap.",
    hint="`by_counting` is right. Which assert does it fail, and what does the contract say there?",
)
def mean_label(calibrate):
    y = np.array([-1.0, -1, -1, 1])
    assert np.isclose(calibrate(y, np.array([-1.0, 1, 2, 3])).mean(), y.mean())


@exercise.wrong(
    "demands-a-tidy-curve",
    "Your audit catches every wrong calibrator, but it also fails `by_counting`, which is right. "
    "Its numbers can be exactly 0 or 1, and where the classes overlap they can fall as the score "
    "rises.",
    hint="Which promise speaks of order? When does it apply, and to which two rows?",
)
def always_rising(calibrate):
    y_pred = np.array([-1.0, 1, 2, 3])
    for y in np.array([[-1.0, -1, -1, 1], [-1, 1, -1, 1]]):
        p = calibrate(y, y_pred)
        assert p.min() >= 0 and p.max() <= 1 and np.isclose(p.mean(), np.mean(y > 0))
        assert np.allclose(calibrate(y, 10 * y_pred), p)
        assert np.all(np.diff(p) >= 0)
    assert np.ptp(calibrate(np.array([-1.0, -1, -1, 1]), y_pred)) > 0


@exercise.wrong(
    "mean-only",
    "Your audit catches the calibrators that get the mean wrong, and none of the others.",
    hint="The second promise is covered. Write an assert for each of the other three.",
)
def only_the_mean(calibrate):
    assert np.isclose(
        calibrate(np.array([-1.0, -1, -1, 1]), np.array([-1.0, 1, 2, 3])).mean(), 0.25
    )


@exercise.right
def random_rows(calibrate):
    rng = np.random.default_rng(0)
    for cut in (-0.5, 0.8):
        y_pred = rng.normal(size=30)
        y = np.where(y_pred > cut, 1.0, -1.0)
        p = calibrate(y, y_pred)
        np.testing.assert_allclose(p, np.clip(p, 0, 1), atol=1e-9)
        np.testing.assert_allclose(p.mean(), (y.mean() + 1) / 2)
        np.testing.assert_allclose(calibrate(y, y_pred / 7), p, atol=1e-9)
        assert p[y_pred.argmax()] > p[y_pred.argmin()]


@exercise.right
def with_hypothesis(calibrate):
    from hypothesis import given, settings
    from hypothesis import strategies as st

    @settings(max_examples=30)
    @given(st.lists(st.integers(-9, 9), min_size=2, max_size=8, unique=True), st.integers(1, 7))
    def holds(scores, dry):
        y_pred = np.sort(scores).astype(float)
        y = np.where(np.arange(len(scores)) < min(dry, len(scores) - 1), -1.0, 1.0)
        p = calibrate(y, y_pred)
        assert p.min() >= -1e-9 and p.max() <= 1 + 1e-9 and p[0] < p[-1]
        assert np.isclose(p.mean(), np.mean(y > 0))
        assert np.allclose(calibrate(y, 3 * y_pred), p)

    holds()
