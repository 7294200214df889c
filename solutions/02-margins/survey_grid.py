"""The survey that does not add up

To make test data, you choose a true boundary and label each point by its side. The function below
has done that for years, on random points, without complaint.

Today the points are a surveyor's grid, and the two classes do not add up to the whole.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import around, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.margins import label_rows as reference

exercise = Exercise(
    reference=reference,
    topic="margins",
    facets=lambda arguments: {"X @ w": arguments["X"] @ arguments["w"]},
    contract="""
    `label_rows(X, w)` returns a flat array with one label for each row of `X`: +1 if the row's
    score is positive, however slightly, and -1 otherwise.
    """,
    evidence="""
    ```python
    w = np.array([-1.0, 1.0, 1.0])
    surveys = {
        "Random": np.random.default_rng(0).random((81, 2)),
        "Grid": np.mgrid[0:9, 0:9].reshape(2, -1).T / 8,
    }
    axes = plots.panels(2, width=4, height=3.8)
    for ax, (name, sites) in zip(axes, surveys.items()):
        X = data.with_bias(sites)
        y = np.asarray(label_rows(X, w))
        title = f"{name}, 81 points\\n{np.sum(y == 1)} positive, {np.sum(y == -1)} negative"
        plots.boundary(ax, X, y, w, title)
    plots.legend_below(axes[0])
    plt.show()
    ```

    Where on the grid are the missing points?
    """,
    hints=[
        "The missing points have something in common. What is their score?",
        "Print `np.unique` of the grid's labels. How many different values can `np.sign` return?",
        "There are two labels, so ask one question with a yes-or-no answer, and give each answer a "
        "label. The contract says which side gets the ties.",
    ],
    explanation="""
    `np.sign` has three values, and nine points of the grid score exactly 0. A row with the label 0
    belongs to neither class. Its margin is 0 under every model, so it is an error for ever, and
    it never pulls on the weights. Accuracy on this grid could not have passed 72 out of 81, and
    you would have blamed the model.

    Random floats almost never tie. Real data ties all the time: counts, ratings, pixels, anything
    rounded. Which side gets the ties is only a convention, but some side must.
    """,
)


@exercise.starter(
    "third-label",
    "A row with a score of exactly 0 gets the label 0, which belongs to neither class.",
)
def label_rows(X, w):
    scores = X @ w
    return np.sign(scores)


# Sums of products of halves are exact, so a tie is a tie in whatever order it is added up.
HALVES = st.integers(-6, 6).map(lambda n: n / 2)


@st.composite
def surveys(draw):
    """`X` and `w`, with the bias chosen to put one row on the boundary or near it."""
    count, features = draw(st.integers(1, 4)), draw(st.integers(1, 2))
    sites = draw(vectors(HALVES, count * features)).reshape(count, features)
    slopes = draw(vectors(HALVES, features))
    bias = draw(around(0) | HALVES) - sites[draw(st.integers(0, count - 1))] @ slopes
    return {"X": np.column_stack([np.ones(count), sites]), "w": np.r_[round(bias, 6), slopes]}


SURVEYS = surveys()


@given(survey=SURVEYS)
def test_labels(answer, survey):
    """A positive score gets +1, and any other score gets -1."""
    expect_close(answer(**survey), reference(**survey))


@given(survey=SURVEYS)
def test_two_classes(answer, survey):
    """Every row is in one of the two classes."""
    for row, label in enumerate(as_numbers(answer(**survey), survey["X"].shape[:1])):
        if abs(label) != 1:
            raise Broken(f"This is the label of row {row}.", "-1 or +1", f"{label:g}")


@given(survey=SURVEYS.filter(lambda s: (s["X"] @ s["w"]).all()), scale=st.sampled_from([1, 1e-12]))
def test_sides(answer, survey, scale):
    """A row off the boundary gets the label of its side, however small its score."""
    X, w = survey["X"], survey["w"] * scale
    expect_close(answer(X, w), reference(X, w))


@exercise.wrong(
    "ties-go-up",
    "Every row now has a proper label, but a score of exactly 0 gets +1. That convention would "
    "do elsewhere; this contract chooses the other.",
    hint="Is 0 positive?",
)
def inclusive(X, w):
    return np.where(X @ w >= 0, 1.0, -1.0)


@exercise.wrong(
    "nudged-boundary",
    "The ties are right, but rows with a tiny positive score get -1 too. The boundary has moved, "
    "and with small enough weights it swallows the whole positive class.",
    hint="Shrinking `w` should change no label. Can you settle the ties with no small constant?",
)
def nudged(X, w):
    return np.sign(X @ w - 1e-9)


@exercise.wrong(
    "zero-and-one",
    "You split the rows in the right place, but the negative class comes out as 0 or False, where "
    "it should be -1.",
    hint="What is the margin of a row whose label is 0?",
)
def flags(X, w):
    return (X @ w > 0).astype(float)


@exercise.wrong(
    "drops-the-ties",
    "You leave out the rows on the boundary, so there are fewer labels than rows, and the labels "
    "after a gap no longer line up with `X`.",
    hint="Keep every row. Which label does the contract give to a score of 0?",
)
def dropped(X, w):
    labels = np.sign(X @ w)
    return labels[labels != 0]


@exercise.wrong(
    "nudged-upwards",
    "A score of exactly 0 now gets +1, where the contract asks for -1, and so does a tiny "
    "negative score. The boundary has moved.",
    hint="Can you settle the ties with a comparison, and no small constant?",
)
def nudged_up(X, w):
    return np.sign(X @ w + 1e-9)


@exercise.right
def arithmetic(X, w):
    return 2 * (X @ w > 0) - 1


@exercise.right
def patched(X, w):
    labels = np.sign(X @ w)
    labels[labels == 0] = -1
    return labels


@exercise.right
def looped(X, w):
    return [1 if sum(x * v for x, v in zip(row, w, strict=True)) > 0 else -1 for row in X]
