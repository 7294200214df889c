"""General diagnoses, for mistakes that nobody listed. Each is stated only if every call fits."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bughunt.grading import regions
from bughunt.learner.values import close, numbers, show
from bughunt.sandbox.channel import Outcome
from bughunt.suite.exercise import Exercise

Array = NDArray[np.float64]
Finding = tuple[str, str]
FEWEST_CALLS = 5
"""Fewer wrong calls than this could fit a formula by chance."""


@dataclass(frozen=True)
class Observation:
    arguments: Mapping[str, Any]
    facets: Mapping[str, Array]
    actual: Outcome
    expected: Outcome
    wrong: bool

    @property
    def rows(self) -> int:
        arrays = [a for a in self.arguments.values() if isinstance(a, np.ndarray) and a.ndim]
        return len(arrays[0]) if arrays else 1


def row_facets(facets: Mapping[str, Any]) -> dict[str, Array]:
    """Those of a call's quantities that are one number, or one number a row."""
    found = {name: numbers(value) for name, value in facets.items()}
    return {n: v.ravel() for n, v in found.items() if v is not None and v.ndim <= 1}


def unusable(outcome: Outcome) -> bool:
    values = numbers(outcome.value)
    return values is None or bool(outcome.changed) or not np.isfinite(values).all()


def find(subject: str, seen: Sequence[Observation], exercise: Exercise) -> Finding | None:
    return next(_findings(subject, seen, exercise), None)


def _findings(subject: str, seen: Sequence[Observation], exercise: Exercise) -> Iterator[Finding]:
    wrong = [call for call in seen if call.wrong]
    some = "every input" if len(wrong) == len(seen) else "some inputs"
    if all(call.actual.error is not None for call in wrong):
        yield "raises", f"{subject} raises an exception on {some}. Call it yourself to see why."
    if all(call.actual.value is None and call.actual.error is None for call in wrong):
        yield "returns-nothing", f"{subject} returns None on {some}. Is a `return` missing?"
    if any(call.actual.changed for call in wrong):
        advice = (
            "Operators such as `*=`, and assignment to `a[...]`, write into the caller's array."
        )
        yield "changed-input", f"{subject} changes an array that it is given. {advice}"

    actual = [numbers(call.actual.value) for call in seen]
    expected = [numbers(call.expected.value) for call in seen]
    pairs = [
        (a, e) for a, e in zip(actual, expected, strict=True) if a is not None and e is not None
    ]
    if len(pairs) < len(seen):
        return
    missed = [pair for pair, call in zip(pairs, seen, strict=True) if call.wrong]
    # A collection's length is part of its value, not of its shape.
    misshapen = [
        (a, e)
        for a, e in missed
        if a.ndim != e.ndim or (a.shape != e.shape and not exercise.unordered)
    ]
    if len(misshapen) == len(missed):
        a, e = max(misshapen[:20], key=lambda pair: pair[0].size + pair[1].size)
        shapes = f"it returns shape {a.shape} where {e.shape} is right"
        yield "wrong-shape", f"{subject} has the wrong shape on {some}: {shapes}. Check each axis."
    if all(not np.isfinite(a).all() and np.isfinite(e).all() for a, e in missed):
        advice = "Look for a division by zero, a log of zero or an overflow."
        yield "not-finite", f"Wherever {subject} is wrong, it gives inf or NaN. {advice}"
    if len(missed) >= FEWEST_CALLS and all(a.shape == e.shape for a, e in pairs):
        yield from _formulas(subject, pairs, [call.rows for call in seen], exercise.tolerance)
    rows = [_rows(call, *pair, exercise) for call, pair in zip(seen, pairs, strict=True)]
    yield from regions.find(subject, rows)


def _formulas(
    subject: str, pairs: Sequence[tuple[Array, Array]], rows: list[int], tolerance: Sequence[float]
) -> Iterator[Finding]:
    actual = np.concatenate([a.ravel() for a, _ in pairs])
    expected = np.concatenate([e.ravel() for _, e in pairs])
    counts = np.repeat(np.maximum(rows, 1), [e.size for _, e in pairs])
    atol, rtol = tolerance

    def fits(values: Array) -> bool:
        return close(actual, values, atol, rtol) and bool(np.isfinite(actual).all())

    # Constants are estimated where the right value is of ordinary size.
    at = int(np.argmin(np.nan_to_num(abs(abs(expected) - 1.5), nan=np.inf)))
    if fits(np.full_like(actual, actual[0])):
        yield "constant", f"{subject} gives {show(actual[0])} whatever its input is."
    if fits(-expected):
        yield "opposite-sign", f"{subject} has the right size but the opposite sign, everywhere."
    if fits(expected / counts):
        advice = "It takes a mean where the contract asks for a sum."
        yield "mean-for-sum", f"{subject} is the right value divided by the row count. {advice}"
    if fits(expected * counts):
        advice = "It takes a sum where the contract asks for a mean."
        yield "sum-for-mean", f"{subject} is the right value times the row count. {advice}"
    factor = actual[at] / expected[at]
    if fits(factor * expected):
        advice = "Its form is right; look for a constant factor."
        yield (
            "constant-multiple",
            f"{subject} is always {factor:.6g} times the right value. {advice}",
        )
    offset = actual[at] - expected[at]
    if fits(expected + offset):
        yield "constant-offset", f"{subject} is always the right value plus {offset:.6g}."
    offset = (actual[at] - expected[at]) / counts[at]
    if fits(expected + offset * counts):
        yield "offset-per-row", f"{subject} is the right value plus {offset:.6g} for each row."
    if fits(1 - expected):
        yield (
            "complement",
            f"{subject} is always 1 minus the right value: the two sides are swapped.",
        )


def _rows(call: Observation, actual: Array, expected: Array, exercise: Exercise) -> regions.Rows:
    """Which of a call's rows are wrong, where that can be told."""
    count = max(map(len, call.facets.values()), default=0)
    blame: NDArray[np.bool_] | None = None
    if not call.wrong or count == 1:
        blame = np.full(count, call.wrong)
    elif exercise.unordered and actual.ndim == expected.ndim == 1:
        blame = np.isin(np.arange(count), np.setxor1d(actual, expected))
    elif actual.shape == expected.shape == (count,) and not _has_matrix(call):
        blame = ~np.isclose(actual, expected, exercise.tolerance[1], exercise.tolerance[0])
    if blame is not None and call.wrong and not blame.any():
        blame = None
    facets = {name: values for name, values in call.facets.items() if len(values) == count}
    return regions.Rows(facets, call.wrong, blame)


def _has_matrix(call: Observation) -> bool:
    """Then an output as long as the rows may well be one number a column."""
    return any(getattr(value, "ndim", 0) > 1 for value in call.arguments.values())
