"""The watched pot

It is good practice to watch a model train. This function takes a census of the rows that still
have a hinge loss, class by class, so that you can log it at every step.

Try it on any input you like, and the two numbers are right. Yet a colleague swears that training
goes worse on the days when logging is switched on.
"""

import numpy as np
from hypothesis import given
from strategies import MARGINS, around, label_and_margin, rows

from bughunt.suite import Exercise, expect_close
from surrogates.hinge import census as reference

exercise = Exercise(
    reference=reference,
    topic="hinge",
    facets=label_and_margin,
    contract="""
    `census(y, y_pred)` returns a pair: how many rows labelled +1 have a margin below 1, and how
    many rows labelled -1 do. Scores lie between -30 and 30. The conventions at the top apply, as
    they do everywhere.
    """,
    evidence="""
    The same data, the same start and the same steps, once in private and once with logging.

    ```python
    def fit(logging):
        X, y = data.gapped_points()
        w, log = np.array([0.0, 1.5, 0.0]), []
        for _ in range(1000):
            if logging:
                log.append(census(y, X @ w))
            w = w + 0.01 * hinge.get_gradient(X, y, X @ w)
        return w


    X, y = data.gapped_points()
    plots.boundaries(X, y, {"not watched": fit(False), "watched": fit(True)}, band=True)
    ```
    """,
    hints=[
        "The log is never read. By what other road could `census` reach the trainer?",
        "Make a small `y`, call `census` with some large margins, and then print `y`.",
        "Neither a new name, a slice nor `np.asarray` copies an array. Either write into an array "
        "of your own, or count without writing at all.",
    ],
    explanation="""
    `labels = y` gives one array a second name, so zeroing `labels` zeroed the trainer's labels. A
    row with a label of 0 never pulls again. The hinge lets a row go only for as long as its margin
    stays at 1 or more; here a row that got there once was gone for good, even when the boundary
    later swept back over it.

    No test of the returned value could see this, because the returned value was right. Keep a copy
    of the arguments, make the call, and compare. In NumPy, `a[...] = ` and `a *= ` write in place,
    and neither `a[:]` nor `np.asarray(a)` makes a copy.
    """,
)


@exercise.starter(
    "overwrites-labels",
    "Your counts are right, but the caller's labels are different after the call. A new name, a "
    "slice and `np.asarray` all share their memory with the original array.",
)
def census(y, y_pred):
    labels = y
    labels[y * y_pred >= 1] = 0
    return np.sum(labels > 0), np.sum(labels < 0)


@given(batch=rows(MARGINS))
def test_counts(answer, batch):
    """It counts the rows with a margin below 1: first the +1 class, then the -1 class."""
    expect_close(answer(**batch), reference(**batch))


@given(batch=rows(around(1, 0, -1)))
def test_thresholds(answer, batch):
    """A margin of exactly 1 is not counted; anything less is."""
    expect_close(answer(**batch), reference(**batch))


@exercise.wrong(
    "overwrites-scores",
    "The labels are safe now, but the caller's scores are different after the call.",
    hint="Which of your lines writes into `y_pred`? An operator such as `*=` works in place.",
)
def in_scores(y, y_pred):
    y_pred *= y
    return np.sum(y[y_pred < 1] > 0), np.sum(y[y_pred < 1] < 0)


@exercise.wrong(
    "counts-every-row",
    "Nothing is overwritten, but you count every row of each class, whatever its margin.",
    hint="Rows with a margin of 1 or more must still be left out of the array that you count.",
)
def everyone(y, y_pred):
    return np.sum(y > 0), np.sum(y < 0)


@exercise.wrong(
    "counts-the-edge",
    "You count rows with a margin of exactly 1. Their hinge loss is already 0.",
    hint="What is the opposite of `>= 1`?",
)
def inclusive(y, y_pred):
    labels = y[y * y_pred <= 1]
    return np.sum(labels > 0), np.sum(labels < 0)


@exercise.wrong(
    "counts-the-others",
    "You count the rows that have reached a margin of 1, and leave out those that have not.",
    hint="The starter's mask picked the rows to throw away. Which rows does yours pick?",
)
def finished(y, y_pred):
    labels = y[y * y_pred >= 1]
    return np.sum(labels > 0), np.sum(labels < 0)


@exercise.wrong(
    "counts-errors",
    "You count only the errors. A row that is right but inside the band still has a hinge loss.",
    hint="Should a row with a margin of 0.5 be counted?",
)
def errors(y, y_pred):
    labels = y[y * y_pred <= 0]
    return np.sum(labels > 0), np.sum(labels < 0)


@exercise.wrong(
    "scores-for-margins",
    "You compare the score with 1, not the margin. The two agree only for rows labelled +1.",
    hint="A row labelled -1 has a score of -5. What is its margin?",
)
def low_scores(y, y_pred):
    labels = y[y_pred < 1]
    return np.sum(labels > 0), np.sum(labels < 0)


@exercise.right
def on_a_copy(y, y_pred):
    labels = y.copy()
    labels[y * y_pred >= 1] = 0
    return np.sum(labels > 0), np.sum(labels < 0)


@exercise.right
def by_score(y, y_pred):
    return np.array([np.count_nonzero(y_pred[y > 0] < 1), np.count_nonzero(y_pred[y < 0] > -1)])


@exercise.right
def by_list(y, y_pred):
    short = [label for label, score in zip(y, y_pred, strict=True) if label * score < 1]
    return [short.count(1), short.count(-1)]
