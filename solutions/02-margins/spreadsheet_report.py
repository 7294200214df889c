"""No better than a shuffle

A weekly report sums up each model in one number, its mean margin. The function is one line long,
it passed its unit test, and it has never raised an error.

Since the labels began to come from a spreadsheet, every model has looked feeble.
"""

import numpy as np
from hypothesis import given
from strategies import decimals, rows

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.margins import mean_margin as reference

exercise = Exercise(
    reference=reference,
    topic="margins",
    contract="""
    `mean_margin(y, y_pred)` returns one number: the mean of the margins of the `n` rows. Each
    argument holds one value for each row, and has the shape `(n,)` or `(n, 1)`.
    """,
    evidence="""
    Shuffling the labels destroys whatever a model has learned. So any honest measure of quality
    must put this model, which gets every row right, above all of the shuffles.

    ```python
    sheet = np.column_stack(data.lecture_points())
    X, labels = sheet[:, :3], sheet[:, 3:]
    scores = X @ np.array([-2.5, 3.0, 2.75])

    rng = np.random.default_rng(0)
    real = mean_margin(labels, scores)
    shuffled = [mean_margin(rng.permutation(labels), scores) for _ in range(40)]
    print(f"real labels {real:.3f}; shuffled labels {min(shuffled):.3f} to {max(shuffled):.3f}")

    (ax,) = plots.panels(width=6)
    series = {"real labels": [real] * 40, "shuffled labels": shuffled}
    plots.lines(ax, range(40), series, "shuffle", "mean margin")
    ax.set(ylim=(-0.8, 1.9))
    plt.show()
    ```
    """,
    hints=[
        "Twenty rows have twenty margins. How many numbers is the mean taken over?",
        "Print the shapes of `labels`, of `scores` and of their product.",
        "NumPy stretches a column and a flat array into a square. Give both arguments the same "
        "shape before they meet, whichever way each one arrives.",
    ],
    explanation="""
    The slice `sheet[:, 3:]` keeps its second axis, so the labels had the shape `(20, 1)`. NumPy
    **broadcast** that against `(20,)` into a 20 by 20 table of every label times every score, and
    `np.mean` folded the evidence back into one plausible number. That number is the mean label
    times the mean score, which no shuffle can change.

    A reduction hides the shape of what went into it. So check shapes before you reduce, and test
    with more than one row: for a single row, the square and the list are the same thing.
    """,
)


@exercise.starter(
    "every-pair",
    "When one argument is a column and the other is flat, you average every label times every "
    "score. It no longer matters which score belongs to which label.",
)
def mean_margin(y, y_pred):
    return np.mean(y * y_pred)


BATCHES = rows()


def expect_mean(answer, y, y_pred):
    expect_close(answer(y, y_pred), reference(y, y_pred))


@given(batch=BATCHES)
def test_column_of_labels(answer, batch):
    """With the labels in a column, each label meets its own score only."""
    expect_mean(answer, batch["y"][:, None], batch["y_pred"])


@given(batch=BATCHES)
def test_column_of_scores(answer, batch):
    """With the scores in a column, each score meets its own label only."""
    expect_mean(answer, batch["y"], batch["y_pred"][:, None])


@given(batch=rows(decimals(0.1, 3, 1)))
def test_perfect_model(answer, batch):
    """With the labels in a column, a model that gets every row right scores above 0."""
    mean = as_numbers(answer(batch["y"][:, None], batch["y_pred"]))
    if not mean > 1e-9:
        raise Broken(None, "a positive number", f"{mean:g}")


@given(batch=BATCHES)
def test_same_shapes(answer, batch):
    """Two flat arrays give the mean margin, and so do two columns."""
    expect_mean(answer, batch["y"], batch["y_pred"])
    expect_mean(answer, batch["y"][:, None], batch["y_pred"][:, None])


@exercise.wrong(
    "labels-only",
    "The labels may now come in either shape, but a column of scores still meets every label.",
    hint="The contract allows four pairs of shapes. Try each of them with two rows.",
)
def flat_labels(y, y_pred):
    return np.mean(y.ravel() * y_pred)


@exercise.wrong(
    "scores-only",
    "The scores may now come in either shape, but flat labels still meet every score.",
    hint="The contract allows four pairs of shapes. Try each of them with two rows.",
)
def column_scores(y, y_pred):
    return np.mean(y * y_pred.reshape(-1, 1))


@exercise.wrong(
    "needs-a-column",
    "You handle a column of labels, but flat labels now raise an error.",
    hint="Is there a way to flatten an array that does not care whether it is flat already?",
)
def first_column(y, y_pred):
    return np.mean(y[:, 0] * y_pred)


@exercise.wrong(
    "total",
    "Each label meets its own score, but you return the sum of the margins and not their mean.",
    hint="Give it the same row twice. Should the report change?",
)
def dotted(y, y_pred):
    return y.ravel() @ y_pred.ravel()


@exercise.wrong(
    "not-averaged",
    "You return the right margins, one for each row. The report needs their mean.",
    hint="What shape does the contract ask for?",
)
def unreduced(y, y_pred):
    return y.ravel() * y_pred.ravel()


@exercise.wrong(
    "sizes-only",
    "You average the sizes of the scores, so a confident mistake counts as much as a confident "
    "success, and the labels do not matter at all.",
    hint="The low number is a symptom. Print the shape of what you average.",
)
def unsigned(y, y_pred):
    return np.mean(np.abs(y * y_pred))


@exercise.right
def matched(y, y_pred):
    return (y.reshape(y_pred.shape) * y_pred).mean()


@exercise.right
def by_vdot(y, y_pred):
    return np.vdot(y, y_pred) / len(y)


@exercise.right
def squeezed(y, y_pred):
    return np.mean(np.squeeze(y) * np.squeeze(y_pred))


@exercise.right
def looped(y, y_pred):
    return sum(label * s for label, s in zip(y.flat, y_pred.flat, strict=True)) / y.size
