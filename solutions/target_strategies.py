"""Inputs for suites whose truth is a target: the probability that a row's label is +1."""

from collections.abc import Mapping
from typing import Any

from hypothesis import strategies as st
from strategies import decimals, vectors

from surrogates.arrays import Array

TARGETS = st.sampled_from([1.0, 0.0]) | decimals(0, 1, 1)


@st.composite
def target_rows(draw: st.DrawFn, scores: st.SearchStrategy[float]) -> dict[str, Array]:
    """`targets` and `y_pred`, with scores from the given strategy."""
    y_pred = draw(vectors(scores))
    return {"targets": draw(vectors(TARGETS, len(y_pred))), "y_pred": y_pred}


def target_and_score(arguments: Mapping[str, Any]) -> dict[str, Array]:
    """An exercise's `facets`: lets a diagnosis speak of a row's target or score."""
    return {name: arguments[name] for name in ("targets", "y_pred")}
