"""What general diagnoses look at: one method's calls, with the answer's and the right results."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bughunt.learner.values import numbers
from bughunt.sandbox.channel import Outcome
from bughunt.suite.exercise import Exercise

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Finding = tuple[str, str]
"""A diagnosis and its advice."""
FEWEST_CALLS = 5
"""Fewer wrong calls than this could fit a pattern by chance."""


class Result:
    """An outcome, with its value as an array if it is one."""

    def __init__(self, outcome: Outcome) -> None:
        self.value, self.changed = outcome.value, outcome.changed
        error = outcome.error
        self.error = "" if error is None else error.split(" ")[0].rstrip(":") or "Error"
        """Only the exception's type. Its text is the student's, and may hold a hidden case."""
        self.array = numbers(outcome.value)

    @property
    def unusable(self) -> bool:
        return self.array is None or bool(self.changed) or not np.isfinite(self.array).all()


class Call:
    """A recorded call. What is worked out about it here serves every answer."""

    def __init__(self, method: str, arguments: Mapping[str, Any], exercise: Exercise) -> None:
        self.method, self.arguments, self._exercise = method, arguments, exercise

    @cached_property
    def arrays(self) -> dict[str, Array]:
        """The arguments that are made of numbers."""
        found = {name: numbers(value) for name, value in self.arguments.items()}
        return {name: array for name, array in found.items() if array is not None}

    @cached_property
    def facets(self) -> dict[str, Array]:
        """The quantities that have one number a row."""
        named = (self._exercise.facets or dict)(self.arguments)
        found = {name: numbers(value) for name, value in named.items()}
        flat = {name: v.ravel() for name, v in found.items() if v is not None and v.ndim <= 1}
        rows = max(map(len, flat.values()), default=0)
        return {name: values for name, values in flat.items() if len(values) == rows}

    @cached_property
    def sizes(self) -> dict[str, float]:
        """Each length and each lone number, under the expression that gives it."""
        found = {}
        for name, array in self.arrays.items():
            if array.ndim:
                found[f"len({name})"] = float(len(array))
            if array.ndim == 2:
                found[f"{name}.shape[1]"] = float(array.shape[1])
        return found | {name: float(a) for name, a in self.arrays.items() if not a.ndim}

    @cached_property
    def traits(self) -> dict[str, bool]:
        """Whether each of some plain statements is true of the arguments, simplest first."""
        found = {}
        for name, size in self.sizes.items():
            found[f"`{name}` is not 1"], found[f"`{name}` is 1"] = size != 1, size == 1
            found[f"`{name}` is not 0"], found[f"`{name}` is 0"] = size != 0, size == 0
            found[f"`{name}` is negative"], found[f"`{name}` is positive"] = size < 0, size > 0
            if name not in self.arguments:
                found[f"`{name}` is more than 2"] = size > 2
            for other, bound in self.sizes.items():
                if isinstance(self.arguments.get(name), int) and other not in self.arguments:
                    found[f"`{name}` is less than `{other}`"] = size < bound
                    found[f"`{name}` is more than `{other}`"] = size > bound
        for name, value in self.arguments.items():
            if isinstance(value, str):
                found[f"`{name}` is {value!r}"] = True
            elif name in self.arrays and (array := self.arrays[name]).ndim:
                kind = np.asarray(value).dtype.kind
                distinct = len(np.unique(array))
                found |= {
                    f"`{name}` has {array.ndim}-D shape": True,
                    f"`{name}` holds booleans": kind == "b",
                    f"`{name}` holds integers, not floats": kind in "iu",
                    f"`{name}` does not hold floats": kind != "f",
                    f"`{name}` holds a negative number": bool((array < 0).any()),
                    f"`{name}` holds a 0": bool((array == 0).any()),
                    f"`{name}` is all zeros": not array.any(),
                    f"`{name}` holds a value more than once": distinct < array.size,
                }
        return found


@dataclass(frozen=True)
class Observation:
    call: Call
    actual: Result
    expected: Result
    starter: Result
    wrong: bool


class Table:
    """Results that all have the right shape, laid end to end."""

    def __init__(self, pairs: Sequence[tuple[Array, Array]], exercise: Exercise) -> None:
        self.pairs, self._exercise = pairs, exercise
        self.actual = self.join([a for a, _ in pairs])
        self.expected = self.join([e for _, e in pairs])
        self.owner = np.repeat(np.arange(len(pairs)), [e.size for _, e in pairs])
        """For each entry, the call that it belongs to."""
        self.missed = ~self.near(self.actual, self.expected)

    def join(self, arrays: Sequence[Array]) -> Array:
        if self._exercise.unordered:
            arrays = [np.sort(array, axis=0) if array.ndim else array for array in arrays]
        return np.concatenate(arrays, axis=None)

    def near(self, one: Array, other: Array) -> Mask:
        atol, rtol = self._exercise.tolerance
        return np.isclose(one, other, rtol, atol, equal_nan=True)

    def fits(self, values: Array) -> bool:
        """Whether the answer gave just these values."""
        atol, rtol = self._exercise.tolerance
        excess = abs(self.actual - values) - rtol * abs(values)
        return bool((excess <= atol).all())  # never, with an infinity or a NaN on either side


@dataclass(frozen=True)
class Sample:
    subject: str
    """The function or method, as advice names it."""
    seen: Sequence[Observation]
    exercise: Exercise
    same: Callable[[Result, Result], bool]
    one_right_value: bool
    """If not, a value that differs from the expected one may be right as well."""

    @cached_property
    def wrong(self) -> list[Observation]:
        return [one for one in self.seen if one.wrong]

    @cached_property
    def missed(self) -> list[tuple[Array, Array]]:
        return pairs(self.wrong)

    @cached_property
    def table(self) -> Table | None:
        """None unless every result has the right shape, and enough of them are wrong."""
        both = pairs(self.seen)
        if len(self.missed) < FEWEST_CALLS or any(a.shape != e.shape for a, e in both):
            return None
        return Table(both, self.exercise) if any(e.size for _, e in both) else None


def pairs(seen: Sequence[Observation]) -> list[tuple[Array, Array]]:
    """Each call's actual and expected array; nothing unless all are made of numbers."""
    found = [(one.actual.array, one.expected.array) for one in seen]
    both = [(a, e) for a, e in found if a is not None and e is not None]
    return both if len(both) == len(seen) else []
