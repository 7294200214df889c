"""Answers that do what the reference does, but with one argument misread."""

import itertools
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from bughunt.grading.sample import FEWEST_CALLS, Call, Finding, Result, Sample
from bughunt.sandbox.channel import Outcome

Arguments = Mapping[str, Any]
MOST_LINES = 100_000

_IGNORED = {"0": lambda x: x * 0, "1": lambda x: x * 0 + 1}
_VALUES: dict[str, Callable[[Any], Any]] = {
    "-{0}": lambda x: -x,
    "abs({0})": abs,
    "np.sign({0})": np.sign,
    "2 * {0}": lambda x: 2 * x,
    "{0} / 2": lambda x: x / 2,
    "{0} + 1": lambda x: x + 1,
    "{0} - 1": lambda x: x - 1,
    "1 - {0}": lambda x: 1 - x,
    "({0} + 1) / 2": lambda x: (x + 1) / 2,
    "2 * {0} - 1": lambda x: 2 * x - 1,
    "{0} ** 2": lambda x: x**2,
    "1 / {0}": lambda x: 1 / x,
    "np.maximum({0}, 0)": lambda x: np.maximum(x, 0),
    "np.trunc({0})": np.trunc,
    "{0}[::-1]": lambda x: x[::-1],
    "np.sort({0})": np.sort,
}
_ROWS = {
    "leaves out the first row or entry": slice(1, None),
    "leaves out the last row or entry": slice(-1),
    "uses only the first row or entry": slice(1),
    "uses only the last row or entry": slice(-1, None),
    "takes the rows or entries in reverse order": slice(None, None, -1),
}


@dataclass(frozen=True, eq=False)
class Misreading:
    diagnosis: str
    advice: str
    """Follows the name of the function."""
    change: Callable[[Arguments], Arguments]
    """Gives the arguments that are read differently."""


class Misreadings:
    """The reference's results on misread arguments, worked out as needed and kept."""

    def __init__(self, reference: Any) -> None:
        self._reference = reference
        self._candidates: dict[str, list[Misreading]] = {}
        self._results: dict[tuple[Misreading, Call], Result] = {}

    def find(self, sample: Sample) -> Iterator[Finding]:
        if sum(not one.actual.error for one in sample.wrong) < FEWEST_CALLS:
            return
        first = sample.seen[0].call
        if first.method not in self._candidates:
            self._candidates[first.method] = list(_candidates(first))
        # Nearly every candidate fails on the first wrong call, so it costs one call.
        seen = sorted(sample.seen, key=lambda one: not one.wrong)
        fitting = [
            candidate
            for candidate in self._candidates[first.method]
            if all(self._explains(sample, candidate, one.call, one.actual) for one in seen)
        ]
        # An answer that seems to ignore several arguments has lost something else.
        if fitting and sum(found.diagnosis == "ignores-argument" for found in fitting) < 2:
            yield fitting[0].diagnosis, f"{sample.subject} {fitting[0].advice}"

    def _explains(self, sample: Sample, misreading: Misreading, call: Call, actual: Result) -> bool:
        if (misreading, call) not in self._results:
            function = getattr(self._reference, call.method) if call.method else self._reference
            outcome = _bounded(
                lambda: function(**{**call.arguments, **misreading.change(call.arguments)})
            )
            self._results[misreading, call] = Result(outcome)
        return sample.same(actual, self._results[misreading, call])


def _bounded(run: Callable[[], Any]) -> Outcome:
    """Outside its contract the reference may never finish, so its lines are counted."""
    lines = itertools.count()

    def trace(*_: Any) -> Any:
        if next(lines) > MOST_LINES:
            raise TimeoutError
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        return Outcome(run())
    except Exception as error:
        return Outcome(error=type(error).__name__)
    finally:
        sys.settrace(previous)


def _candidates(call: Call) -> Iterator[Misreading]:
    """The simplest first, since several can describe one behaviour."""
    names = list(call.arrays)
    like = "gives what a right answer would give if"
    for (value, function), name in itertools.product(_IGNORED.items(), names):
        were = f"`{name}` were {'all ' * bool(call.arrays[name].ndim)}{value}"
        advice = f"ignores the value of `{name}`: it {like} {were}."
        yield Misreading("ignores-argument", advice, partial(_replace, name, function))
    for (text, function), name in itertools.product(_VALUES.items(), names):
        advice = f"{like} `{name}` were `{text.format(name)}`. Check how you use `{name}`."
        yield Misreading("misread-argument", advice, partial(_replace, name, function))
    for one, other in itertools.combinations(names, 2):
        advice = f"{like} `{one}` and `{other}` changed places."
        yield Misreading("swapped-arguments", advice, partial(_swap, one, other))
    for words, rows in _ROWS.items():
        advice = f"gives the result of a right answer that {words}. Check your loops and slices."
        yield Misreading("wrong-rows", advice, partial(_select, rows))


def _replace(name: str, function: Callable[[Any], Any], arguments: Arguments) -> Arguments:
    return {name: function(arguments[name])}


def _swap(one: str, other: str, arguments: Arguments) -> Arguments:
    return {one: arguments[other], other: arguments[one]}


def _select(rows: slice, arguments: Arguments) -> Arguments:
    """The same rows of every array that is as long as the first."""
    arrays = {name: value for name, value in arguments.items() if np.ndim(value)}
    count = len(next(iter(arrays.values())))
    return {name: array[rows] for name, array in arrays.items() if len(array) == count}
