"""Assertions that carry what a learner needs: expected, actual, and a word on what they are.

Each checks shape before values, and none is satisfied by a NaN that was not asked for.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bughunt.learner.values import close, numbers, show

ATOL, RTOL = 1e-9, 1e-6
# Central differences need this step: at 1e-6, rounding error alone rejects right answers.
STEP = 1e-5


class Broken(AssertionError):
    """A law does not hold. The three texts are shown to the learner."""

    def __init__(
        self, detail: str | None = None, expected: str | None = None, actual: str | None = None
    ) -> None:
        values = f"expected {expected}, got {actual}" if expected or actual else None
        super().__init__(": ".join(filter(None, [detail, values])))
        self.detail, self.expected, self.actual = detail, expected, actual


def _describe(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"


def as_numbers(value: Any, shape: tuple[int, ...] = ()) -> NDArray[np.float64]:
    """An answer's output as floats, provided that it has this shape (by default, one number)."""
    array = numbers(value)
    if array is None:
        raise Broken("The result is not made of real numbers.", _describe(shape), show(value))
    if array.shape != shape:
        actual = f"{_describe(array.shape)}: {show(value)}"
        raise Broken("The result has the wrong shape.", _describe(shape), actual)
    return array


def expect_close(
    actual: Any, expected: Any, note: str | None = None, *, atol: float = ATOL, rtol: float = RTOL
) -> None:
    wanted = np.asarray(expected, dtype=float)
    if not close(as_numbers(actual, wanted.shape), wanted, atol, rtol):
        raise Broken(note, show(expected), show(actual))


def expect_one_of(actual: Any, *choices: Any, note: str | None = None) -> None:
    """For a contract that allows more than one convention."""
    wanted = [np.asarray(choice, dtype=float) for choice in choices]
    if not any(close(as_numbers(actual, w.shape), w, ATOL, RTOL) for w in wanted):
        raise Broken(note, " or ".join(map(show, wanted)), show(actual))


def expect_at_least(
    actual: Any, bound: Any, note: str | None = None, *, atol: float = ATOL
) -> None:
    if not (as_numbers(actual, np.shape(bound)) >= np.subtract(bound, atol)).all():
        raise Broken(note, f"at least {show(bound)}", show(actual))


def expect_at_most(actual: Any, bound: Any, note: str | None = None, *, atol: float = ATOL) -> None:
    if not (as_numbers(actual, np.shape(bound)) <= np.add(bound, atol)).all():
        raise Broken(note, f"at most {show(bound)}", show(actual))


def expect_indices(actual: Any, expected: Iterable[int], note: str | None = None) -> None:
    """The same positions, each once, in any order and any container. A mask is not accepted."""
    wanted = sorted(int(index) for index in expected)
    found = numbers(actual)
    if found is None or found.ndim != 1:
        raise Broken("The result is not a flat collection of indices.", show(wanted), show(actual))
    if sorted(found.tolist()) != wanted or (wanted and np.asarray(actual).dtype == bool):
        raise Broken(note, show(wanted), show(actual))


def expect_slope(slope: Any, along: Callable[[float], Any], note: str | None = None) -> None:
    """`slope` is the derivative of `along` at 0, by central differences. Stay 1e-3 from kinks."""
    ahead, behind = float(as_numbers(along(STEP))), float(as_numbers(along(-STEP)))
    measured = (ahead - behind) / (2 * STEP)
    # The difference of two large costs is only as exact as their last digits.
    noise = 1e-7 + 1e-10 * abs(ahead)
    if not abs(float(as_numbers(slope)) - measured) <= noise + RTOL * abs(measured) < np.inf:
        raise Broken(note, show(float(f"{measured:.7g}")), show(slope))


def expect_subgradient(
    slope: Any, along: Callable[[float], Any], note: str | None = None, *, step: float = 1e-3
) -> None:
    """`slope` is a subgradient of the convex function `along` at 0, which may be a kink."""
    here = as_numbers(along(0.0))
    left = (here - as_numbers(along(-step))) / step
    right = (as_numbers(along(step)) - here) / step
    if not left - 1e-7 <= as_numbers(slope) <= right + 1e-7:
        ends = [show(round(float(end), 6)) for end in (left, right)]
        raise Broken(note, f"anything from {ends[0]} to {ends[1]}", show(slope))


def expect_convex(function: Callable[[Any], Any], a: Any, b: Any) -> None:
    """Halfway between `a` and `b`, the function is on or below its chord."""
    chord = (as_numbers(function(a)) + as_numbers(function(b))) / 2
    note = "Halfway between the two inputs, the value lies above the chord."
    expect_at_most(function((a + b) / 2), chord, note, atol=ATOL + RTOL * abs(float(chord)))
