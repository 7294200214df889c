"""The test that everything passes

Now change sides. Several people have each written an `error_rate(y, y_pred)`, and you write the
test. It is handed one version at a time, without being told which. It must raise an
`AssertionError` for each wrong version, and return quietly for each right one.

The test below is true, and every version passes it. Make it harder to please. A few rows that you
can work by hand are enough, if you choose them well.

If Hypothesis is installed, you can also state a law and let it choose the inputs. Define the law
inside your function, and remember to call it:

    from hypothesis import given, settings, strategies as st

    def audit_error_rate(error_rate):
        @settings(max_examples=30)
        @given(st.floats(0.1, 30))
        def law(score):
            assert abs(error_rate(np.array([1.0]), np.array([score]))) <= 1e-9

        law()
"""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bughunt.suite import Exercise

exercise = Exercise(
    kind="test",
    topic="margins",
    contract="""
    A right `error_rate(y, y_pred)` takes flat arrays of one or more labels (-1 or +1) and finite
    scores. It returns the share of the rows that are errors under the ground rules, to within
    1e-9. `audit_error_rate(error_rate)` must accept every right version and reject seven wrong
    ones. Each one that you catch earns credit, but rejecting a right version earns 0.
    """,
    evidence="""
    Here are two versions to practise on. The check has others, so add suspects of your own: every
    slip that you can imagine making is a case for your test.

    ```python
    def careful(y, y_pred):
        return 1 - np.mean(np.sign(y_pred) == y)


    def hasty(y, y_pred):
        return np.mean((y < 0) & (y_pred >= 0))


    for version, wanted in [(careful, "accepted"), (hasty, "rejected")]:
        try:
            audit_error_rate(version)
            verdict = "accepted"
        except AssertionError:
            verdict = "rejected"
        print(f"{version.__name__:8} should be {wanted}, and is {verdict}")
    ```
    """,
    hints=[
        "Would a function that always returns 0 pass your test? Which kinds of row has it never "
        "been shown?",
        "A row has one of two labels, and a margin that is negative, zero, barely positive or "
        "clearly positive. Then there is the way in which the rows are put together.",
        "Try each kind of row alone, so that two faults cannot cancel. Then try a batch with "
        "classes of unequal size, and compare with a tolerance.",
    ],
    explanation="""
    A test in which nothing is wrong cannot tell whether errors are counted. A strong test walks
    through the kinds of input: each label, on each side of the threshold, close to it and exactly
    on it. Rows tried alone cannot cover for one another.

    Then it needs one lopsided batch. With a single row, a count and a share are the same number;
    with equal classes, so are the plain rate and the average of the two classes' rates. And it
    needs a tolerance, since `1 - 2/3` is not `1/3` in floating point. A test that cries wolf gets
    switched off.
    """,
)


@exercise.starter(
    "no-errors-shown",
    "Your test passes every version, right or wrong. It needs rows on which a faulty count would "
    "give a different number.",
)
def audit_error_rate(error_rate):
    y = np.array([1.0, -1.0])
    y_pred = np.array([2.0, -3.0])
    assert abs(error_rate(y, y_pred) - 0.0) <= 1e-9


@exercise.solution
def by_kind_of_row(error_rate):
    def expect(labels, scores, share):
        got = error_rate(np.array(labels), np.array(scores))
        assert abs(got - share) <= 1e-9, f"labels {labels}, scores {scores}: got {got}"

    # Each kind of row alone, so that two faults cannot cancel.
    for label in (1.0, -1.0):
        for margin, share in [(-2.0, 1), (-1e-6, 1), (0.0, 1), (1e-6, 0), (2.0, 0)]:
            expect([label], [label * margin], share)
    # Unequal classes, and a share that is not a round number.
    expect([1.0, 1.0, -1.0], [2.0, 2.0, 2.0], 1 / 3)


@exercise.accepts("loops over the rows")
def row_by_row(y, y_pred):
    return sum(not label * s > 0 for label, s in zip(y, y_pred, strict=True)) / len(y)


@exercise.accepts("subtracts the accuracy from 1")
def from_accuracy(y, y_pred):
    return 1 - np.mean(np.sign(y_pred) == y)


@exercise.accepts("rounds to twelve decimal places")
def twelve_places(y, y_pred):
    return round(float(np.mean(np.multiply(y, y_pred) <= 0)), 12)


@exercise.rejects("overlooks the errors of one class")
def one_class(y, y_pred):
    return np.mean(np.less(y, 0) & np.greater_equal(y_pred, 0))


@exercise.rejects("returns a count and not a share")
def counted(y, y_pred):
    return float(np.sum(np.multiply(y, y_pred) <= 0))


@exercise.rejects("reads an undecided score as a vote for -1")
def ties_down(y, y_pred):
    return np.mean(np.where(np.greater(y_pred, 0), 1, -1) != y)


@exercise.rejects("reads an undecided score as a vote for +1")
def ties_up(y, y_pred):
    return np.mean(np.where(np.less(y_pred, 0), -1, 1) != y)


@exercise.rejects("counts narrow wins as errors")
def inside_the_band(y, y_pred):
    return np.mean(np.multiply(y, y_pred) < 1)


@exercise.rejects("gives the two classes equal weight")
def balanced(y, y_pred):
    errors = np.multiply(y, y_pred) <= 0
    return np.mean([errors[np.equal(y, label)].mean() for label in (1, -1) if label in y])


@exercise.rejects("rounds to a whole percentage")
def whole_percent(y, y_pred):
    return round(float(np.mean(np.multiply(y, y_pred) <= 0)), 2)


@exercise.wrong(
    "no-ties",
    "You catch every version except those that mishandle a score of exactly 0.",
    hint="What do the ground rules say about a margin of 0? Does that depend on the label?",
)
def without_ties(error_rate):
    y, y_pred = np.array([1.0, 1.0, -1.0]), np.array([0.5, -2.0, -2.0])
    assert abs(error_rate(y, y_pred) - 1 / 3) <= 1e-9


@exercise.wrong(
    "positive-ties-only",
    "You catch a version that gives the ties to +1, but not one that gives them to -1.",
    hint="For which label would a tie then look like a right answer?",
)
def positive_tie(error_rate):
    y, y_pred = np.array([1.0, 1.0, -1.0]), np.array([0.5, 0.0, -2.0])
    assert abs(error_rate(y, y_pred) - 1 / 3) <= 1e-9


@exercise.wrong(
    "negative-ties-only",
    "You catch a version that gives the ties to -1, but not one that gives them to +1.",
    hint="For which label would a tie then look like a right answer?",
)
def negative_tie(error_rate):
    y, y_pred = np.array([1.0, 1.0, -1.0, -1.0, -1.0, -1.0]), np.array([0.5, -1, 0, -2, -2, -2])
    assert abs(error_rate(y, y_pred) - 1 / 3) <= 1e-9


@exercise.wrong(
    "single-rows",
    "You catch every version that misjudges a row, but none of those that judge each row "
    "correctly and then combine them wrongly.",
    hint="For which batches do a count, a share and a rounded share all differ?",
)
def one_at_a_time(error_rate):
    for label in (1.0, -1.0):
        for margin in (-1.0, 0.0, 0.5):
            got = error_rate(np.array([label]), np.array([label * margin]))
            assert abs(got - (margin <= 0)) <= 1e-9


@exercise.wrong(
    "tidy-batches",
    "Two versions slip through. One is right whenever the classes are of equal size, and the "
    "other whenever the share is a round number.",
    hint="Try a batch that is less tidy: how many rows, and how many of each class?",
)
def even_classes(error_rate):
    y, y_pred = np.array([1.0, 1.0, -1.0, -1.0]), np.array([0.5, 0.0, 0.0, -2.0])
    assert abs(error_rate(y, y_pred) - 0.5) <= 1e-9


@exercise.wrong(
    "no-tolerance",
    "You catch every wrong version, but you also reject right ones that differ from your value "
    "in the last digits.",
    hint="Print `1 - 2/3 == 1/3`. How much room does the contract give?",
)
def exactly(error_rate):
    for label in (1.0, -1.0):
        y, y_pred = label * np.array([1.0, 1.0, -1.0]), label * np.array([0.5, 0.0, -2.0])
        assert error_rate(y, y_pred) == 1 / 3


@exercise.wrong(
    "clear-wins-only",
    "You catch all but one version. It goes wrong only on a row that is right by a small margin.",
    hint="What is the smallest positive margin in your test?",
)
def wide_margins(error_rate):
    for label in (1.0, -1.0):
        y, y_pred = label * np.array([1.0, 1.0, -1.0]), label * np.array([2.0, 0.0, -2.0])
        assert abs(error_rate(y, y_pred) - 1 / 3) <= 1e-9


@exercise.wrong(
    "round-shares",
    "You catch all but one version. It is right whenever the share is a whole percentage.",
    hint="Which numbers of rows give a share with many decimal places?",
)
def quarters(error_rate):
    for label in (1.0, -1.0):
        y, y_pred = label * np.array([1.0, 1.0, 1.0, -1.0]), label * np.array([0.5, 0.0, 2.0, -2.0])
        assert abs(error_rate(y, y_pred) - 1 / 4) <= 1e-9


@exercise.wrong(
    "equal-classes",
    "You catch all but one version. It is right whenever the two classes are of equal size, or "
    "have the same share of errors.",
    hint="Try a batch with more of one class than of the other, and errors in only one of them.",
)
def three_of_each(error_rate):
    for label in (1.0, -1.0):
        y, y_pred = (
            label * np.array([1.0, 1.0, 1.0, -1.0, -1.0, -1.0]),
            label * np.array([0.5, 0.0, 2.0, -2.0, -2.0, -2.0]),
        )
        assert abs(error_rate(y, y_pred) - 1 / 6) <= 1e-9


@exercise.wrong(
    "rejects-everything",
    "Your test fails every version, right or wrong. Either a value that you expect is wrong, or "
    "the test itself raises an error.",
    hint="Run it on `careful`, and work the failing rows by hand. Is a margin of 0 an error?",
)
def ties_are_right(error_rate):
    for label in (1.0, -1.0):
        y, y_pred = label * np.array([1.0, 1.0, -1.0]), label * np.array([0.5, 0.0, 2.0])
        assert abs(error_rate(y, y_pred) - 1 / 3) <= 1e-9


@exercise.wrong(
    "tie-expected-right",
    "Your test rejects every right version, and accepts only one that reads a score of 0 as a "
    "vote for +1.",
    hint="What do the ground rules say about a margin of 0?",
)
def tie_for_the_positive(error_rate):
    assert abs(error_rate(np.array([1.0]), np.array([0.0]))) <= 1e-9


@exercise.right
def mirrored_batch(error_rate):
    for side in (1, -1):
        got = error_rate([side, side, -side], [0.5 * side, 0, -2 * side])
        np.testing.assert_allclose(got, 1 / 3, atol=1e-9)


@exercise.right
def by_hypothesis(error_rate):
    row = st.tuples(st.sampled_from([1.0, -1.0]), st.sampled_from([-2.0, 0.0, 0.5, 2.0]))

    @settings(max_examples=30)
    @given(st.lists(row, min_size=1, max_size=7))
    @example([(1.0, 0.0), (1.0, 0.5), (-1.0, 2.0)])
    @example([(-1.0, 0.0)])
    def law(batch):
        y, margins = np.array(batch).T
        assert abs(error_rate(y, y * margins) - np.mean(margins <= 0)) <= 1e-9

    law()
