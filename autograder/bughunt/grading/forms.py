"""Results of the wrong kind: an exception, None, another shape, or numbers that are not finite."""

import builtins
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from bughunt.grading import regions
from bughunt.grading.sample import FEWEST_CALLS, Array, Finding, Observation, Result, Sample, pairs
from bughunt.learner.values import alike

_NOT_FINITE = "Look for a division by zero, a log of zero or an overflow."
_RESHAPINGS: list[tuple[str, str, Callable[[Array], Array]]] = [
    ("transposed", "the right values, but with rows and columns exchanged", np.transpose),
    ("flattened", "the right values, but run together into one flat array", np.ravel),
    ("summed", "the sum of the right values, where the contract asks for each of them", np.sum),
    ("averaged", "the mean of the right values, where the contract asks for each one", np.mean),
    ("first-missing", "the right values without the first", lambda e: np.atleast_1d(e)[1:]),
    ("last-missing", "the right values without the last", lambda e: np.atleast_1d(e)[:-1]),
]


def exception(results: Sequence[Result]) -> str:
    """Its name if they share one of Python's own. A student can name a class anything."""
    name, *others = {result.error for result in results}
    built_in = isinstance(kind := vars(builtins).get(name), type) and issubclass(kind, Exception)
    return f"`{name}`" if built_in and not others else "an exception"


def throughout(sample: Sample) -> Iterator[Finding]:
    """Faults that account for every wrong call."""
    subject, wrong = sample.subject, sample.wrong
    if all(one.actual.error for one in wrong):
        yield _raises(sample, wrong)
    if all(one.actual.value is None and not one.actual.error for one in wrong):
        yield _returns_nothing(sample, wrong)
    if any(one.actual.changed for one in wrong):
        advice = (
            "Operators such as `*=`, and assignment to `a[...]`, write into the caller's array."
        )
        yield "changed-input", f"{subject} changes an array that it is given. {advice}"
    if all(_not_numbers(one) and not one.actual.error for one in wrong):
        advice = "Look for text, a complex number, or parts of unequal length."
        lead = f"On {_inputs(sample, wrong)}, {subject} returns neither a real number nor an array"
        yield "not-numbers", f"{lead} of them. {advice}"
    if not sample.missed:
        return
    yield from _reshapings(sample)
    if all(_misshapen(sample, one) for one in wrong):
        yield _wrong_shape(sample, wrong)
    if sample.exercise.unordered and all(_is_mask(one) for one in wrong):
        advice = "The contract asks for the positions themselves."
        yield "mask-for-indices", f"{subject} returns True or False for each row. {advice}"
    if all(map(_not_finite, wrong)):
        yield "not-finite", f"Wherever {subject} is wrong, it gives inf or NaN. {_NOT_FINITE}"


def in_places(sample: Sample) -> Iterator[Finding]:
    """Faults that account for only some of the wrong calls, but have to be mended anyway."""
    also = "It goes wrong in another way on other inputs."
    wrong = sample.wrong
    found = []
    if calls := [one for one in wrong if one.actual.error]:
        found.append(_raises(sample, calls))
    if calls := [one for one in wrong if one.actual.value is None and not one.actual.error]:
        found.append(_returns_nothing(sample, calls))
    if calls := [one for one in wrong if _misshapen(sample, one)]:
        found.append(_wrong_shape(sample, calls))
    if not found and (calls := [one for one in wrong if _not_finite(one)]):
        advice = f"{sample.subject} gives inf or NaN on {_inputs(sample, calls)}. {_NOT_FINITE}"
        found.append(("not-finite", advice))
    for diagnosis, advice in found:
        yield diagnosis, f"{advice} {also}" if sample.one_right_value else advice


def _inputs(sample: Sample, calls: Sequence[Observation]) -> str:
    if len(calls) == len(sample.seen):
        return "every input"
    condition = regions.condition(sample.seen, calls)
    return f"some inputs, and only when {condition}" if condition else "some inputs"


def _raises(sample: Sample, calls: Sequence[Observation]) -> Finding:
    lead = f"{sample.subject} raises {exception([one.actual for one in calls])}"
    return "raises", f"{lead} on {_inputs(sample, calls)}. Call it yourself to see why."


def _returns_nothing(sample: Sample, calls: Sequence[Observation]) -> Finding:
    lead = f"{sample.subject} returns None on {_inputs(sample, calls)}"
    return "returns-nothing", f"{lead}. Is a `return` missing?"


def _wrong_shape(sample: Sample, calls: Sequence[Observation]) -> Finding:
    shapes = [(a.shape, e.shape) for a, e in pairs(calls[:20])]
    actual, expected = max(shapes, key=lambda pair: sum(pair[0]) + sum(pair[1]))
    lead = f"{sample.subject} has the wrong shape on {_inputs(sample, calls)}"
    return (
        "wrong-shape",
        f"{lead}: it returns shape {actual} where {expected} is right. Check each axis.",
    )


def _reshapings(sample: Sample) -> Iterator[Finding]:
    if len(sample.missed) < FEWEST_CALLS or all(a.shape == e.shape for a, e in sample.missed):
        return
    tolerance = sample.exercise.tolerance
    for diagnosis, what, reshape in _RESHAPINGS:
        if all(alike(a, reshape(e), *tolerance) for a, e in sample.missed):
            yield diagnosis, f"Wherever {sample.subject} is wrong, it returns {what}."
    if all(not e.ndim and alike(a.sum(), e, *tolerance) and a.ndim for a, e in sample.missed):
        lead = f"Wherever {sample.subject} is wrong, it returns an array whose sum is right"
        yield "not-summed", f"{lead}. The contract asks for one number."


def _not_numbers(one: Observation) -> bool:
    return one.actual.array is None and one.expected.array is not None


def _misshapen(sample: Sample, one: Observation) -> bool:
    a, e = one.actual.array, one.expected.array
    if a is None or e is None:
        return False
    # A collection's length is part of its value, not of its shape.
    return a.ndim != e.ndim if sample.exercise.unordered else a.shape != e.shape


def _is_mask(one: Observation) -> bool:
    kinds = [np.asarray(result.value).dtype.kind for result in (one.actual, one.expected)]
    return kinds[0] == "b" != kinds[1]


def _not_finite(one: Observation) -> bool:
    a, e = one.actual.array, one.expected.array
    if a is None or e is None:
        return False
    return not np.isfinite(a).all() and bool(np.isfinite(e).all())
