"""Wrong values that are a simple formula of the right ones, or of the starter's."""

from collections.abc import Callable, Iterator

import numpy as np

from bughunt.grading.sample import FEWEST_CALLS, Array, Finding, Sample, Table
from bughunt.learner.values import show

_FUNCTIONS: list[tuple[str, str, Callable[[Array], Array]]] = [
    ("complement", "1 minus the right value: the two sides are swapped", lambda e: 1 - e),
    ("absolute-value", "the absolute value of the right one, so its sign is lost", np.abs),
    ("sign-only", "the sign of the right value, so its size is lost", np.sign),
    ("squared", "the square of the right value", np.square),
    ("square-root", "the square root of the right value", np.sqrt),
    ("reciprocal", "1 over the right value. Is a fraction upside down?", np.reciprocal),
    ("logarithm", "the logarithm of the right value", np.log),
    ("exponential", "`exp` of the right value", np.exp),
    (
        "truncated",
        "the right value without its fraction. Is it stored in an array of integers?",
        np.trunc,
    ),
    ("rounded-down", "the right value rounded down. Look for `//` or `floor`", np.floor),
]
_POWERS = {
    1: "times `{}`",
    -1: "divided by `{}`",
    2: "times the square of `{}`",
    -2: "divided by the square of `{}`",
}


def of_the_right_value(sample: Sample) -> Iterator[Finding]:
    table, subject = sample.table, sample.subject
    if table is None:
        return
    actual, expected = table.actual, table.expected
    if table.fits(actual[:1]):
        yield "constant", f"{subject} gives {show(actual[0])} whatever its input is."
    if table.fits(-expected):
        yield "opposite-sign", f"{subject} has the right size but the opposite sign, everywhere."
    if factor := _factor(table, expected):
        advice = "Its form is right; look for a constant factor."
        yield (
            "constant-multiple",
            f"{subject} is always {factor:.6g} times the right value. {advice}",
        )
    if offset := _factor(table, np.ones_like(expected), expected):
        yield "constant-offset", f"{subject} is always the right value {_plus(offset)}."
    for diagnosis, what, function in _FUNCTIONS:
        if table.fits(function(expected)):
            yield diagnosis, f"{subject} is always {what}{'' if what.endswith('?') else '.'}"
    for digits in range(9):
        if table.fits(expected.round(digits)):
            lead = f"{subject} is the right value rounded to {digits} decimal places"
            yield "rounded", f"{lead}. Return it unrounded."
    if line := _line(table, expected):
        lead = f"{subject} is always {line[0]:.6g} times the right value, {_plus(line[1])}"
        yield "rescaled", f"{lead}. Its form is right; check its scale and where its zero lies."
    yield from _with_sizes(sample, table)
    yield from _clipped(subject, table)
    yield from _reordered(subject, table)


def of_the_starter(sample: Sample) -> Iterator[Finding]:
    subject, table = sample.subject, sample.table
    if all(sample.same(one.actual, one.starter) for one in sample.seen):
        lead = f"{subject} still gives just what the starter's does, on every input tried"
        yield "same-as-starter", f"{lead}, so it still has the starter's bug."
    arrays = [one.starter.array for one in sample.seen if one.starter.array is not None]
    if table is None or [a.shape for a in arrays] != [e.shape for _, e in table.pairs]:
        return
    starter = table.join(arrays)
    if table.near(starter, table.expected).all():
        return
    factor = _factor(table, starter)
    if line := (factor, 0.0) if factor else _line(table, starter):
        times = "" if np.isclose(line[0], 1) else f"{line[0]:.6g} times "
        plus = f", {_plus(line[1])}" if line[1] else ""
        lead = f"{subject} is always {times}what the starter gives{plus}"
        yield "rescaled-starter", f"{lead}. That moves the wrong values, but does not mend them."


def _plus(offset: float) -> str:
    return f"{'plus' if offset > 0 else 'minus'} {abs(offset):.6g}"


def _ordinary(values: Array, size: float = 1.5) -> int:
    """Where to estimate a constant: at a value that is neither tiny nor huge."""
    distance = abs(np.log(abs(values) / size))
    return int(np.argmin(np.where(distance == distance, distance, np.inf)))


def _factor(table: Table, term: Array, base: Array | float = 0.0) -> float | None:
    """The constant `c` for which the answer gives `base + c * term`, if there is one."""
    at = _ordinary(term / (1 + np.abs(base)))
    factor = float((table.actual - base)[at] / term[at])
    return factor if table.fits(base + factor * term) else None


def _line(table: Table, values: Array) -> tuple[float, float] | None:
    """The slope and offset that turn `values` into what the answer gives, if any do."""
    if len(np.unique(values)) < FEWEST_CALLS:
        return None
    one = _ordinary(values)
    other = _ordinary(values - values[one])
    slope = float((table.actual[other] - table.actual[one]) / (values[other] - values[one]))
    offset = float(table.actual[one] - slope * values[one])
    return (slope, offset) if table.fits(slope * values + offset) else None


def _with_sizes(sample: Sample, table: Table) -> Iterator[Finding]:
    """A length or a lone number among the arguments is used once too often, or too seldom."""
    subject, calls = sample.subject, [one.call for one in sample.seen]
    tried: set[bytes] = set()
    for name in calls[0].sizes:
        sizes = np.array([call.sizes.get(name, np.nan) for call in calls])
        if sizes.tobytes() in tried:
            continue
        tried.add(sizes.tobytes())
        sizes, length = sizes[table.owner], name.startswith("len(")
        for power, words in _POWERS.items():
            if not (factor := _factor(table, table.expected * sizes**power)):
                continue
            lead = f"{subject} is always the right value {words.format(name)}"
            if length and abs(power) == 1 and np.isclose(factor, 1):
                taken, due = ("sum", "mean") if power == 1 else ("mean", "sum")
                yield f"{taken}-for-{due}", f"{lead}, as when a {taken} is taken for a {due}."
            elif np.isclose(abs(factor), 1):
                lead += ", with the opposite sign" * (factor < 0)
            else:
                lead += f", times {factor:.6g}"
            yield "scaled-by-input", f"{lead}. Check what you multiply and divide by."
        if length and (offset := _factor(table, sizes, table.expected)):
            yield "offset-per-row", f"{subject} is the right value {_plus(offset)} times `{name}`."


def of_an_argument(sample: Sample) -> Iterator[Finding]:
    """An argument is added to the result once too often, or too seldom."""
    if (table := sample.table) is None:
        return
    for name in sample.seen[0].call.arrays:
        found = [one.call.arrays.get(name) for one in sample.seen]
        arrays = [array for array in found if array is not None]
        if len(arrays) < len(found):
            continue
        if not any(array.ndim for array in arrays):
            term = np.array(arrays)[table.owner]
        elif all(a.shape == e.shape for a, (_, e) in zip(arrays, table.pairs, strict=True)):
            term = np.concatenate(arrays, axis=None)
        else:
            continue
        if factor := _factor(table, term, table.expected):
            times = _plus(factor).removesuffix(" 1") + " times" * (not np.isclose(abs(factor), 1))
            lead = f"{sample.subject} is always the right value {times} `{name}`"
            yield "stray-term", f"{lead}. Check each term in which `{name}` belongs."


def _clipped(subject: str, table: Table) -> Iterator[Finding]:
    low, high = table.actual.min(), table.actual.max()
    if not table.fits(table.expected.clip(low, high)):
        return
    beyond = table.expected[table.missed]
    if len(np.unique(beyond)) < FEWEST_CALLS:  # then a limit is only one way to describe it
        return
    ends = [f"below {low + 0.0:.6g}"] * bool((beyond < low).any())
    ends += [f"above {high + 0.0:.6g}"] * bool((beyond > high).any())
    lead = f"{subject} is right, except that it never goes {' or '.join(ends)}"
    yield "clipped", f"{lead}, and the right value does. Look for something that cuts it off."


def _reordered(subject: str, table: Table) -> Iterator[Finding]:
    def in_order(values: Array) -> Array:
        return values[np.lexsort((values, table.owner))]

    if not table.near(in_order(table.actual), in_order(table.expected)).all():
        return
    how = "in the wrong order"
    if table.fits(table.join([np.atleast_1d(e)[..., ::-1] for _, e in table.pairs])):
        how = "in reverse order" + " within each row" * (table.pairs[0][1].ndim > 1)
    elif table.fits(in_order(table.expected)):
        how = "sorted"
    yield "reordered", f"{subject} returns the right values, but {how}."
