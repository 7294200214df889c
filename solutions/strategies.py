"""Inputs that the hidden suites share. Numbers are short, so a learner can redo a case by hand."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from hypothesis import strategies as st

from surrogates.arrays import Array

NEAR = 1e-6


def decimals(low: float, high: float, places: int = 2) -> st.SearchStrategy[float]:
    scale = 10**places
    return st.integers(round(low * scale), round(high * scale)).map(lambda n: n / scale)


def around(*thresholds: float) -> st.SearchStrategy[float]:
    """Each threshold, and a hair to either side: random numbers miss a threshold of 0.999."""
    return st.sampled_from([t + step for t in thresholds for step in (0.0, NEAR, -NEAR)])


LABELS = st.sampled_from([1.0, -1.0])
FEATURES = st.one_of(st.sampled_from([1.0, 2.0, -1.0, 0.5]), decimals(-3, 3, 1))
MARGINS = st.one_of(
    st.sampled_from([0.5, -1.0, 2.0, -2.0, 0.0, 1.0, -0.5, 30.0, -30.0]),
    decimals(-3, 3),
    decimals(-1.5, 1.5),
    decimals(-30, 30, 1),
)


def away_from(*kinks: float) -> st.SearchStrategy[float]:
    """Margins at which slopes can be measured by finite differences."""
    return MARGINS.filter(lambda m: all(abs(m - kink) >= 1e-3 for kink in kinks))


def vectors(
    elements: st.SearchStrategy[float], size: int | None = None
) -> st.SearchStrategy[Array]:
    """Of the given size; or else a single number half of the time, and otherwise up to six."""
    sizes = st.one_of(st.just(1), st.integers(2, 6)) if size is None else st.just(size)
    return sizes.flatmap(lambda n: st.lists(elements, min_size=n, max_size=n)).map(np.array)


@st.composite
def rows(draw: st.DrawFn, margins: st.SearchStrategy[float] = MARGINS) -> dict[str, Array]:
    """`y` and `y_pred`, with margins from the given strategy."""
    m = draw(vectors(margins))
    y = draw(vectors(LABELS, len(m)))
    return {"y": y, "y_pred": y * m + 0.0}


@st.composite
def batches(draw: st.DrawFn, margins: st.SearchStrategy[float] = MARGINS) -> dict[str, Array]:
    """`X`, `y` and `y_pred`: the arguments of `get_gradient`."""
    batch = draw(rows(margins))
    count, columns = len(batch["y"]), draw(st.integers(1, 3))
    return {"X": draw(vectors(FEATURES, count * columns)).reshape(count, columns)} | batch


def label_and_margin(arguments: Mapping[str, Any]) -> dict[str, Array]:
    """An exercise's `facets`: lets a diagnosis speak of a row's label or margin."""
    return {"y": arguments["y"], "y * y_pred": arguments["y"] * arguments["y_pred"]}
