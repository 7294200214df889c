"""The points that hold the boundary

Under the hinge loss most rows cost nothing and pull nothing: you could delete them and the next
step would be the same. The rest are the **marginal points**. They are the ones to look at when
you want to know why a boundary sits where it does.
"""

import numpy as np
from hypothesis import given
from strategies import around, away_from, label_and_margin, rows

from bughunt.suite import Broken, Exercise, as_numbers, expect_indices
from surrogates.losses import marginal_points as reference

exercise = Exercise(
    reference=reference,
    topic="hinge",
    unordered=True,
    facets=label_and_margin,
    contract="""
    `marginal_points(y, y_pred)` returns the indices of exactly those rows whose hinge loss is
    positive: as an array, a list or a set, in any order.
    """,
    evidence="""
    Here are the lecture's twenty points under a boundary that separates them, and then the same
    points after somebody mislabels two. The table goes through the second case point by point.

    ```python
    X, y = data.lecture_points()
    w = np.array([-2.5, 3.0, 2.75])
    scores = X @ w
    found = sorted(marginal_points(y, scores))
    plots.ringed(X, y, w, found, f"Clean labels: {len(found)} returned")

    y[[scores.argmin(), scores.argmax()]] *= -1
    found = sorted(marginal_points(y, scores))
    plots.ringed(X, y, w, found, f"Two labels flipped: {len(found)} returned")

    print("row  label   score   hinge loss   returned")
    for row in np.argsort(y * scores):
        loss = HingeLoss.get_cost(y[[row]], scores[[row]])
        returned = "yes" if row in found else "no"
        print(f"{row:3} {y[row]:+6.0f} {scores[row]:7.2f} {loss:12.2f} {returned:>10}")
    ```
    """,
    hints=[
        "Which two rows of the table have the largest loss? Are they returned?",
        "The function takes two arguments. Which of them does its test use?",
        "Being near the boundary is one way to have a loss; being far from it on the wrong side is "
        "another. One quantity from the primer covers both.",
    ],
    explanation="""
    `abs(y_pred) < 1` describes the band, and on separable data the band is the whole story, so
    the function passed the first test that anyone would try. A confident mistake lies outside the
    band, and has the largest loss of all. The test has to be on the margin: `y * y_pred < 1`.

    An argument that a function never uses is always worth a second look. So is any test on data
    so clean that the hard case never comes up.
    """,
)


@exercise.starter(
    "drops-confident-mistakes",
    "You return the rows inside the band, whatever their label. A confident mistake lies outside "
    "it and is dropped, although it has the largest loss.",
)
def marginal_points(y, y_pred):
    return np.flatnonzero(np.abs(y_pred) < 1)


def returned(answer, y, y_pred):
    found = answer(y, y_pred)
    return set(as_numbers(found, (np.size(found),)).tolist())


@given(batch=rows(away_from(1)))
def test_exact_set(answer, batch):
    """Exactly the rows with positive hinge loss are returned."""
    expect_indices(answer(**batch), reference(**batch))


@given(batch=rows(away_from(1)))
def test_mistakes(answer, batch):
    """Every mistake is returned, however confident it is."""
    found = returned(answer, **batch)
    for row in np.flatnonzero(batch["y"] * batch["y_pred"] < 0):
        if row not in found:
            raise Broken(f"Row {row} is a mistake, and is missing.")


@given(batch=rows(away_from(1)))
def test_right_rows(answer, batch):
    """A row that is right is returned only if it lies inside the band."""
    found, margins = returned(answer, **batch), batch["y"] * batch["y_pred"]
    for row in np.flatnonzero(margins > 0):
        if (row in found) != (margins[row] < 1):
            raise Broken(f"Row {row} has a margin of {margins[row]:g}.")


@given(batch=rows(around(1, 0, -1)))
def test_thresholds(answer, batch):
    """A margin of exactly 1 has no loss; anything less has."""
    expect_indices(answer(**batch), reference(**batch))


@exercise.wrong(
    "mistakes-only",
    "You return the mistakes only. A row that is right by less than 1 has a positive loss too.",
    hint="What is the hinge loss at `m = 0.5`?",
)
def mistakes_only(y, y_pred):
    return np.flatnonzero(y * y_pred < 0)


@exercise.wrong(
    "errors-only",
    "You return the errors, with `m <= 0`. A row that is right by less than 1 has a loss too.",
    hint="What is the hinge loss at `m = 0.5`?",
)
def errors_only(y, y_pred):
    return np.flatnonzero(y * y_pred <= 0)


@exercise.wrong(
    "band-only",
    "You return the rows with `0 <= m < 1`, and leave out every mistake.",
    hint="What is the hinge loss at `m = -2`? Do you need a lower limit at all?",
)
def band_only(y, y_pred):
    m = y * y_pred
    return np.flatnonzero((m >= 0) & (m < 1))


@exercise.wrong(
    "includes-the-edge",
    "You include rows with a margin of exactly 1. Their loss is 0, which is not positive.",
    hint="Work out `max(0, 1 - m)` at `m = 1`, and look at your comparison.",
)
def inclusive(y, y_pred):
    return np.flatnonzero(y * y_pred <= 1)


@exercise.wrong(
    "mask-for-indices",
    "You pick the right rows, but return a True/False mask where the contract asks for indices.",
    hint="Which NumPy function turns a mask into the positions of its True entries?",
)
def mask(y, y_pred):
    return y * y_pred < 1


@exercise.wrong(
    "tuple-of-indices",
    "You pick the right rows, but they come wrapped in a tuple. `np.where` and `np.nonzero` "
    "return one array for each axis.",
    hint="Print what you return. Is it the indices, or something that contains them?",
)
def wrapped(y, y_pred):
    return np.where(y * y_pred < 1)


@exercise.wrong(
    "score-not-margin",
    "You compare the score with 1, not the margin. That is right for `y = +1` only.",
    hint="For `y = -1`, is a score of -5 good or bad? What is its margin?",
)
def by_score(y, y_pred):
    return np.flatnonzero(y_pred < 1)


@exercise.wrong(
    "band-with-its-edges",
    "You return the rows in the band or on its edges, whatever their label. A confident mistake "
    "is still dropped, and a margin of exactly 1, which has no loss, is returned.",
    hint="The rows that are missing are nowhere near the edge. What do they have in common?",
)
def closed_band(y, y_pred):
    return np.flatnonzero(np.abs(y_pred) <= 1)


@exercise.wrong(
    "the-other-rows",
    "You return the rows that lie safely beyond the margin. They cost nothing.",
    hint="For which margins is `max(0, 1 - m)` above zero?",
)
def safe_rows(y, y_pred):
    return np.flatnonzero(y * y_pred > 1)


@exercise.right
def as_list(y, y_pred):
    return [row for row in range(len(y)) if y[row] * y_pred[row] < 1]


@exercise.right
def as_set(y, y_pred):
    return set(np.nonzero(np.maximum(0, 1 - y * y_pred))[0])


@exercise.right
def worst_first(y, y_pred):
    m = y * y_pred
    return np.argsort(m)[: np.sum(m < 1)]


@exercise.right
def band_or_mistake(y, y_pred):
    return np.where((np.abs(y_pred) < 1) | (np.sign(y_pred) != y))[0]
