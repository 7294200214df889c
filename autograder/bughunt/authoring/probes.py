"""New inputs for an answer, made from the calls that its suite makes but free of their gaps.

A contract is prose, so its domain is read off those calls, generously. Labels and indices keep
their values, probabilities stay probabilities, and other numbers fill their whole range.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bughunt.learner.values import numbers
from bughunt.sandbox.calls import pack_call, unpack_call

Array = NDArray[Any]
Axis = tuple[int, int]
"""An argument's position, and one of its axes."""

LEAST_REACH = 3.0
ENOUGH_EVIDENCE = 10
GRADES = 6


def _restore_column(column: int) -> Callable[[Array], Array]:
    def repair(a: Array) -> Array:
        a[:, column] = 1
        return a

    return repair


# What holds of an argument in every call is taken to be part of the domain. Each has a test, and
# a way to make it true again if there is one.
_HABITS: list[tuple[Callable[[Array], Any], Callable[[Array], Array] | None]] = [
    (lambda a: a.ndim == 2 and (a[:, :1] == 1).all(), _restore_column(0)),
    (lambda a: a.ndim == 2 and (a[:, -1:] == 1).all(), _restore_column(-1)),
    (lambda a: a.ndim == 1 and (a[1:] >= a[:-1]).all(), np.sort),
    (lambda a: (abs(a.sum(-1) - 1) < 1e-9).all(), lambda a: a / a.sum(-1, keepdims=True)),
    (lambda a: a.dtype.kind == "i" and len(np.unique(a)) == a.size, None),
    (lambda a: a.any(), None),
    (lambda a: a.size and a.min() < a.max(), None),
]


@dataclass(frozen=True)
class Probe:
    call: bytes
    generic: bool
    """None of its numbers sits exactly on a threshold."""


def _array(value: Any) -> Array | None:
    plain = isinstance(value, np.ndarray | list | float | int) and numbers(value) is not None
    return np.array(value) if plain else None


class Argument:
    """The values that one numeric parameter may take."""

    def __init__(self, arrays: Sequence[Array], constants: Iterable[float]) -> None:
        everything = np.concatenate([array.ravel() for array in arrays])
        self.seen: list[float] = np.unique(everything[np.isfinite(everything)]).tolist() or [0.0]
        low, high = self.seen[0], self.seen[-1]
        self.labels = set(self.seen) <= {-1, 0, 1} and arrays[0].ndim > 0
        self.whole = all(array.dtype.kind != "f" for array in arrays if array.size)
        # A few small whole numbers, again and again, are grades or classes.
        graded = set(self.seen) <= set(range(GRADES)) and everything.size > 100
        self.discrete = self.labels or self.whole or graded
        if self.labels and not self.whole and self.seen in ([1], [-1]):
            self.seen = [-1.0, 1.0]

        marks = sorted({0.0, 1.0, *map(abs, constants)})
        reach = max(-low, high, LEAST_REACH, *(2 * mark for mark in marks if mark <= 10))
        self.low = -reach if low < 0 else min(low, 0.01)
        self.high = max(high, 0.99) if 0 <= low <= high <= 1 else reach
        between = [(a + b) / 2 for a in marks for b in marks if a < b < a + 0.5]
        near = [mark + hair for mark in marks for hair in (-1e-6, 1e-6)]
        signed = [round(sign * x, 9) + 0.0 for x in marks + between + near for sign in (1, -1)]
        self.marks = [x for x in signed if self.low <= x <= self.high] or self.seen

        telling = sum(array.size > 1 for array in arrays) >= ENOUGH_EVIDENCE
        self.habits = [h for h in _HABITS if telling and all(a.ndim and h[0](a) for a in arrays)]

    def number(self, chance: random.Random) -> float:
        roll = chance.random()
        if self.discrete or roll < 0.15:
            return chance.choice(self.seen)
        if roll < 0.5:
            return chance.choice(self.marks)
        reach = np.inf if roll < 0.65 else 1.5 if roll < 0.85 else LEAST_REACH
        low, high = max(self.low, -reach), min(self.high, reach)
        return min(max(round(chance.uniform(low, high), 2), low), high)

    def vary(self, array: Array, style: str, chance: random.Random) -> Array | None:
        """None if the result would leave the domain."""
        if self.whole and not self.labels:  # an index or a count is only valid where it was
            return self._tidy(array)
        values = array.ravel().tolist()
        lucky = chance.randrange(len(values) or 1)
        for index in range(len(values)):
            if style == "plain" and not self.discrete:
                # With the rest at 0 or 1, a sum of products can land on a threshold too.
                value = chance.choice(self.marks if index == lucky else (0.0, 1.0))
                values[index] = value if self.low <= value <= self.high else values[index]
            elif style != "few" or chance.random() * len(values) < 0.7:
                values[index] = self.number(chance)
            if style == "generic" and not self.discrete:
                moved = round(values[index] + chance.uniform(-0.02, 0.02), 5)
                values[index] = moved if self.low < moved < self.high else self._inside(chance)
        return self._tidy(np.array(values, int if self.whole else float).reshape(array.shape))

    def _inside(self, chance: random.Random) -> float:
        return chance.uniform(self.low, self.high)

    def _tidy(self, array: Array) -> Array | None:
        for holds, repair in self.habits:
            array = repair(array.copy()) if repair and array.size else array
            if not holds(array):
                return None
        return array


class Domain:
    """The inputs that one function or method may be given."""

    def __init__(self, calls: Sequence[bytes], constants: Iterable[float] = ()) -> None:
        self.calls = [unpack_call(call) for call in calls]
        self.arrays = [[_array(value) for value in args] for _, args, _ in self.calls]
        self.arguments: dict[int, Argument] = {}
        sizes: dict[tuple[int, ...], list[Axis]] = defaultdict(list)
        for position, column in enumerate(zip(*self.arrays, strict=True)):
            arrays = [array for array in column if array is not None]
            if len(arrays) == len(column):
                self.arguments[position] = Argument(arrays, constants)
                for axis in range(min(array.ndim for array in arrays)):
                    sizes[tuple(array.shape[axis] for array in arrays)].append((position, axis))
        # Axes that are always equally long grow together. A width that never varies is fixed.
        self.linked = [
            axes
            for lengths, axes in sizes.items()
            if len(set(lengths)) > 1 or lengths[0] == 1 or all(axis == 0 for _, axis in axes)
        ]

    def probe(self, chance: random.Random) -> Probe | None:
        base = chance.randrange(len(self.calls))
        method, args, kwargs = self.calls[base]
        arrays: list[Any] = list(self.arrays[base])
        if self.linked and chance.random() < 0.3:
            axes = chance.choice(self.linked)
            if length := arrays[axes[0][0]].shape[axes[0][1]]:
                rows = [*range(length), *chance.choices(range(length), k=chance.randint(1, 3))]
                for position, axis in axes:
                    arrays[position] = arrays[position].take(rows, axis)
        style = chance.choice(["few", "all", "plain", "generic"])
        values = list(args)
        for position, argument in self.arguments.items():
            array = argument.vary(arrays[position], style, chance)
            if array is None:
                return None
            if isinstance(original := args[position], np.ndarray):
                values[position] = array.astype(bool) if original.dtype == bool else array
            else:
                values[position] = array.tolist()
        return Probe(pack_call(method, values, kwargs)[0], style == "generic")


def domains(calls: Iterable[bytes], constants: Iterable[float] = ()) -> list[Domain]:
    """One for each method and way of calling it."""
    groups = defaultdict(list)
    for call in calls:
        method, args, _ = unpack_call(call)
        groups[method, len(args)].append(call)
    return [Domain(group, constants) for group in groups.values()]


def probes(calls: Sequence[bytes], constants: Iterable[float], count: int) -> Iterator[Probe]:
    """Up to `count` inputs that are not among `calls`. `constants` are likely thresholds."""
    chance, seen = random.Random(0), set(calls)
    choices = domains(calls, sorted(constants))
    for _ in range(2 * count if choices else 0):
        probe = chance.choice(choices).probe(chance)
        if probe and probe.call not in seen:
            seen.add(probe.call)
            yield probe
            if len(seen) >= len(calls) + count:
                return
