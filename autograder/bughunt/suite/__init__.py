"""All that an exercise file needs: `Exercise`, `Question`, and laws that explain themselves."""

from bughunt.learner.values import Formula
from bughunt.suite.exercise import Exercise, Question
from bughunt.suite.laws import (
    Broken,
    as_numbers,
    expect_at_least,
    expect_at_most,
    expect_close,
    expect_convex,
    expect_indices,
    expect_one_of,
    expect_slope,
    expect_subgradient,
)

__all__ = [
    "Broken",
    "Exercise",
    "Formula",
    "Question",
    "as_numbers",
    "expect_at_least",
    "expect_at_most",
    "expect_close",
    "expect_convex",
    "expect_indices",
    "expect_one_of",
    "expect_slope",
    "expect_subgradient",
]
