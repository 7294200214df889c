"""One scale for every feature

Heights in centimetres would drown out shoe sizes in any distance, so each feature is rescaled
before it is used. This function does return numbers between 0 and 1.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from bughunt.suite import Exercise, as_numbers, expect_close

exercise = Exercise(
    topic="arrays",
    contract="""
    `rescale(X)` shifts and stretches each column of the matrix `X` so that it runs from 0 to 1.
    No column is constant.
    """,
    evidence="""
    ```python
    people = np.array([[160.0, 37.0], [175.0, 42.0], [190.0, 46.0]])
    rescale(people).round(2)
    ```
    """,
    hints=[
        "The last person has the largest shoes. What should their second number be?",
        "Print `low` and `high`. How many numbers does each hold, and how many do you need?",
        "A reduction covers the whole array unless you tell it which way to run.",
    ],
    explanation="""
    Without an axis, `min` and `max` give one number for the whole table, so every column gets
    the same scale. With `axis=0` they run down the rows, and give one number for each column.
    """,
)


@exercise.solution
def by_column(X):
    low, high = X.min(axis=0), X.max(axis=0)
    return (X - low) / (high - low)


@exercise.starter("one-scale", "All columns share one scale, taken from the whole table.")
def rescale(X):
    low, high = X.min(), X.max()
    return (X - low) / (high - low)


SHAPES = st.tuples(st.integers(2, 4), st.integers(1, 3))
TABLES = arrays(float, SHAPES, elements=st.integers(-20, 20).map(lambda n: n / 2), unique=True)


@given(X=TABLES)
def test_values(answer, X):
    """Each value keeps its place between its column's least and greatest."""
    expect_close(answer(X), by_column(X))


@given(X=TABLES)
def test_range(answer, X):
    """Each column spans a range of exactly 1."""
    spans = np.ptp(as_numbers(answer(X), X.shape), axis=0)
    expect_close(spans, np.ones(X.shape[1]), "These are the ranges of your columns.")


@exercise.wrong(
    "not-shifted",
    "Each column has the right range, but does not start at 0.",
    hint="What should a column's least value become?",
)
def not_shifted(X):
    return X / np.ptp(X, axis=0)


@exercise.right
def interpolated(X):
    return np.array([np.interp(column, [min(column), max(column)], [0, 1]) for column in X.T]).T
