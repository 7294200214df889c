"""The instant learner

Rosenblatt's perceptron takes the rows one at a time. When it gets one wrong, it adds that row to
its weights, with the label's sign. If a line can separate the classes, a famous theorem says that
the corrections come to an end, with every row right.

This one stops making corrections sooner than any other that you have seen.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import LABELS, around, vectors

from bughunt.suite import Exercise, expect_close
from surrogates.descent import perceptron as reference

exercise = Exercise(
    reference=reference,
    topic="perceptron",
    contract="""
    `perceptron(X, y, passes)` starts from weights that are all zero, and goes through the rows in
    order, `passes` times. Whenever the current weights do not get a row right, as the conventions
    define it, it at once adds the row times its label to them. It returns the final weights.
    `passes` is a whole number, 1 or more. `X` need not have a bias column.
    """,
    evidence="""
    A line can separate these points. So the weights should come to rest, and by then every row
    should be right.

    ```python
    X, y = data.lecture_points()
    path = np.array([np.zeros(3)] + [perceptron(X, y, passes) for passes in range(1, 31)])
    moved = np.linalg.norm(np.diff(path, axis=0), axis=1)
    right = np.mean(y * (path[1:] @ X.T) > 0, axis=1)

    left, beside = plots.panels(2, width=4.3, height=3)
    plots.lines(left, range(1, 31), {"change in the weights": moved}, "pass", "distance")
    plots.lines(beside, range(1, 31), {"rows that are right": right}, "pass", "share")
    beside.set_ylim(-0.05, 1.05)
    plt.show()
    print("final weights:", path[-1].round(2))
    ```
    """,
    hints=[
        "Follow the very first row by hand. What is its margin?",
        "Look at the test that decides on a correction. Is a row that it skips always right?",
        "There are three kinds of margin, not two. A row that lies on the boundary has not been "
        "got right, whichever label it has.",
    ],
    explanation="""
    With weights of zero every margin is exactly 0, and `0 < 0` is false. So no row was ever
    corrected, and a loop that watches for "no more corrections" would have announced success after
    one pass. A tie is usually a rare event; at the start of training it is the only event.

    A random start would have hidden the bug without curing it. And although any slope from -1 to 0
    is a valid subgradient of `max(0, -m)` at its corner, the zero model minimises that cost. The
    perceptron works only because it refuses to rest there.
    """,
)


@exercise.starter(
    "never-starts",
    "Your weights never leave zero. Every margin is then exactly 0, and none of those rows is "
    "corrected.",
)
def perceptron(X, y, passes):
    w = np.zeros(X.shape[1])
    for _ in range(passes):
        for i in range(len(y)):
            if y[i] * (X[i] @ w) < 0:
                w = w + y[i] * X[i]
    return w


# Quarters add and multiply without rounding, so every right answer meets the same ties.
QUARTERS = st.sampled_from([1.0, -1.0, 0.5, 0.0]) | st.integers(-12, 12).map(lambda n: n / 4)


@st.composite
def data_sets(draw, size=None):
    y, columns = draw(vectors(LABELS, size)), draw(st.integers(1, 3))
    return {"X": draw(vectors(QUARTERS, len(y) * columns)).reshape(len(y), columns), "y": y}


# A row of zeros would not show whether it had been corrected.
@given(rows=data_sets(size=1).filter(lambda rows: rows["X"].any()))
def test_first_row(answer, rows):
    """The very first row is corrected."""
    expect_close(answer(**rows, passes=1), reference(**rows, passes=1))


@given(first=LABELS, second=LABELS, margin=around(0, 1))
def test_threshold(answer, first, second, margin):
    """A later row is corrected exactly when it is not right."""
    y = np.array([first, second])
    X = np.array([[first, 0.0], [second * margin + 0.0, 1.0]])
    expect_close(answer(X, y, 1), reference(X, y, 1))


@given(rows=data_sets(), passes=st.integers(1, 4))
def test_passes(answer, rows, passes):
    """Rows are corrected one at a time, in order, pass after pass."""
    expect_close(answer(**rows, passes=passes), reference(**rows, passes=passes))


@exercise.wrong(
    "starts-elsewhere",
    "You start from weights of 1. That gets things moving, but the contract starts at zero, and a "
    "row that lands on the boundary is still passed over.",
    hint="Keep the start. Why does no row get corrected there?",
)
def from_ones(X, y, passes):
    w = np.ones(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * (y[i] * (X[i] @ w) < 0)
    return w


@exercise.wrong(
    "corrects-right-rows",
    "You also correct rows that are right, if their margin is below 1. That is the hinge's rule, "
    "and not the perceptron's.",
    hint="Should a row with a margin of 0.5 change the weights?",
)
def with_margin(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * (y[i] * (X[i] @ w) < 1)
    return w


@exercise.wrong(
    "ties-go-positive",
    "You read a score of 0 as a prediction of +1, so a positive row on the boundary is never "
    "corrected.",
    hint="Is a margin of 0 right for either label?",
)
def positive_ties(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * ((X[i] @ w >= 0) != (y[i] > 0))
    return w


@exercise.wrong(
    "ties-go-negative",
    "You read a score of 0 as a prediction of -1, so a negative row on the boundary is never "
    "corrected.",
    hint="Is a margin of 0 right for either label?",
)
def negative_ties(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * ((X[i] @ w > 0) != (y[i] > 0))
    return w


@exercise.wrong(
    "only-the-first-tie",
    "You get away from zero, but once the weights have moved, a row that lies exactly on the "
    "boundary is passed over again.",
    hint="The start is not a special case. What is true of every row there?",
)
def kick_started(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * (y[i] * (X[i] @ w) < 0 or not w.any())
    return w


@exercise.wrong(
    "all-rows-at-once",
    "You judge all the rows by the same weights, and correct them together at the end of a pass. "
    "Here each correction takes effect before the next row is judged.",
    hint="Give it the same row twice. Is the second copy still wrong when its turn comes?",
)
def full_batch(X, y, passes):
    w = np.zeros(X.shape[1])
    for _ in range(passes):
        w = w + X.T @ (y * (y * (X @ w) <= 0))
    return w


@exercise.wrong(
    "only-ties",
    "You correct a row that lies on the boundary, but pass over one that is on the wrong side of "
    "it.",
    hint="Which margins count as not right? There is more than one kind.",
)
def ties_alone(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * (y[i] * (X[i] @ w) == 0)
    return w


@exercise.wrong(
    "corrects-the-wrong-rows",
    "You correct the rows that are already right, and pass over those on the wrong side of the "
    "boundary.",
    hint="Should a row with a margin of 2 change the weights? And one with a margin of -2?",
)
def reversed_test(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w + y[i] * X[i] * (y[i] * (X[i] @ w) >= 0)
    return w


@exercise.wrong(
    "corrects-backwards",
    "You pick the rows that need correcting, but each correction lowers that row's margin.",
    hint="Work out a row's margin just after its correction. Has it gone up?",
)
def subtracted(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        w = w - y[i] * X[i] * (y[i] * (X[i] @ w) <= 0)
    return w


@exercise.right
def by_sign(X, y, passes):
    w = np.zeros(X.shape[1])
    for i in list(range(len(y))) * passes:
        if np.sign(X[i] @ w) != y[i]:
            w += y[i] * X[i]
    return w


@exercise.right
def until_clean(X, y, passes):
    w = np.zeros(X.shape[1])
    for _ in range(passes):
        clean = True
        for signed in X * y[:, None]:
            if not signed @ w > 0:
                w, clean = w + signed, False
        if clean:
            break
    return list(w)


@exercise.right
def by_tally(X, y, passes):
    tally, similarity = np.zeros(len(y)), X @ X.T
    for i in list(range(len(y))) * passes:
        tally[i] += y[i] * ((tally * y) @ similarity[i]) <= 0
    return (tally * y) @ X
