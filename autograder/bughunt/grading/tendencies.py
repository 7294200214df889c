"""What all of an answer's wrong values have in common, when no formula gives them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bughunt.grading.sample import FEWEST_CALLS, Array, Finding, Mask, Sample, Table, pairs

NEARLY = 1e-3
"""A relative error below this comes from lost digits, and not from another formula."""


def strong(sample: Sample) -> Iterator[Finding]:
    """Each of these says which part of the answer is right."""
    if not sample.one_right_value:
        return
    yield from _sets(sample)
    if (table := sample.table) is None:
        return
    subject, actual, expected = sample.subject, table.actual, table.expected
    if table.near(abs(actual), abs(expected)).all():
        lead = f"{subject} always has the right size, but sometimes the wrong sign"
        yield "wrong-sign", f"{lead}. Check what decides the sign."
    if (abs(actual - expected) <= NEARLY * np.maximum(abs(expected), NEARLY)).all():
        lead = f"{subject} is always close to the right value, but not close enough"
        advice = "Look for an added epsilon, a rounded constant or a step that loses digits."
        yield "imprecise", f"{lead}. {advice}"
    if _varies_within_calls(sample, table):
        at = _largest(table, abs(expected))
        ratios = np.where(expected[at] == 0, 1, actual[at] / expected[at])
        if (ratios > 0).all() and table.fits(ratios * expected):
            lead = f"The entries that {subject} returns are in the right proportions"
            advice = "but share a wrong factor that depends on the input"
            yield "varying-factor", f"{lead}, {advice}. Check what you multiply and divide by."
        if table.fits(expected + (actual - expected)[at]):
            lead = f"The entries that {subject} returns are the right distances apart"
            advice = "but are all shifted by an amount that depends on the input"
            yield "varying-offset", f"{lead}, {advice}. Check what you add to all of them."


def weak(sample: Sample) -> Iterator[Finding]:
    if not sample.one_right_value or len(sample.wrong) < FEWEST_CALLS:
        return
    subject = sample.subject
    if all(sample.same(one.actual, one.starter) for one in sample.wrong):
        lead = f"{subject} mends some inputs, but wherever it is still wrong"
        advice = "Your change does not reach every case of the bug."
        yield "partly-mended", f"{lead} it gives just what the starter gives. {advice}"
    if all(sample.same(one.starter, one.expected) for one in sample.wrong):
        lead = f"{subject} is wrong only on inputs that the starter gets right"
        advice = "Compare the two on the example."
        yield "new-mistake", f"{lead}, so your own change brought this mistake in. {advice}"
    if (table := sample.table) is None:
        return
    actual, expected = table.actual[table.missed], table.expected[table.missed]
    if not actual.size:
        return
    if (actual == actual[0]).all() and len(np.unique(expected)) >= FEWEST_CALLS:
        advice = "Look for a default value, or a branch that is taken too often."
        yield "stuck-value", f"Wherever {subject} is wrong, it gives {actual[0] + 0:.6g}. {advice}"
    if _rises_together(-table.actual, table.expected):
        advice = "Look for a sign, or two things that have changed places."
        yield "opposite-trend", f"{subject} falls wherever the right value rises. {advice}"
    if (table.expected >= 0).all() and (actual < 0).sum() >= FEWEST_CALLS:
        lead = f"On the inputs tried the right value is never negative, but {subject} can be"
        yield "out-of-range", f"{lead}. Which of your terms can take it below 0?"
    if (abs(table.expected) <= 1).all() and (actual > 1 + NEARLY).sum() >= FEWEST_CALLS:
        lead = f"On the inputs tried the right value is never above 1, but {subject} can be"
        yield "out-of-range", f"{lead}. What should keep it within its range?"
    signed = (expected > 0).any() and (expected < 0).any()
    if signed and (np.sign(actual) == np.sign(expected)).all():
        size = _always(abs(actual) > abs(expected), "is too large", "is too small")
        lead = f"{subject} always has the right sign, but where it is wrong it"
        advice = "Check the part that sets its size."
        yield "wrong-size", f"{lead} {size or 'has the wrong size'}. {advice}"
    lead = f"Wherever {subject} is wrong, it"
    if (actual > expected).all():
        advice = "Work the example by hand, and find the first step at which yours is higher."
        yield "too-high", f"{lead} is too high, and never too low. {advice}"
    if (actual < expected).all():
        advice = "Work the example by hand, and find the first step at which yours is lower."
        yield "too-low", f"{lead} is too low, and never too high. {advice}"
    if _rises_together(table.actual, table.expected):
        lead = f"{subject} rises and falls with the right value, but along another curve"
        yield "wrong-curve", f"{lead}. Check the function that you apply, and its constants."


def _rises_together(actual: Array, expected: Array) -> bool:
    if min(len(np.unique(actual)), len(np.unique(expected))) < 4 * FEWEST_CALLS:
        return False
    order = np.argsort(expected)
    rounding = 1e-9 * (1 + abs(actual[order][1:]))
    return bool((np.diff(actual[order]) >= -rounding).all())


def _always(mask: Mask, if_all: str, if_none: str) -> str | None:
    return if_all if mask.all() else None if mask.any() else if_none


def _are_sets(sample: Sample) -> bool:
    flat = all(a.ndim == e.ndim == 1 for a, e in sample.missed)
    return sample.exercise.unordered and bool(sample.missed) and flat


def repeats(sample: Sample) -> Iterator[Finding]:
    if _are_sets(sample) and all(
        a.size > e.size and np.array_equal(np.unique(a), np.unique(e)) for a, e in sample.missed
    ):
        lead = f"{sample.subject} returns the right items, but some more than once"
        yield "repeats", f"{lead}. Can an item meet two of your conditions?"


def _sets(sample: Sample) -> Iterator[Finding]:
    if not _are_sets(sample):
        return
    subject = sample.subject
    if all(a.size < e.size and np.isin(a, e).all() for a, e in sample.missed):
        lead = f"All that {subject} returns belongs there, but it leaves some items out"
        yield "too-few", f"{lead}. Your condition is too strict."
    if all(np.isin(e, a).all() and not np.isin(a, e).all() for a, e in sample.missed):
        lead = f"{subject} returns every item that it should, and others as well"
        yield "too-many", f"{lead}. Your condition is too loose."
    if any(a.size for a, _ in sample.missed) and not any(
        np.isin(a, e).any() for a, e in pairs(sample.seen)
    ):
        advice = "Is a comparison the wrong way round?"
        yield "wrong-items", f"Nothing that {subject} returns belongs there. {advice}"


def _varies_within_calls(sample: Sample, table: Table) -> bool:
    """A result with one value in it has the right proportions by default."""
    varied = table.owner[1:][(np.diff(table.owner) == 0) & _differ(abs(table.expected))]
    return sum(sample.seen[index].wrong for index in set(varied.tolist())) >= FEWEST_CALLS


def _differ(values: Array) -> Mask:
    differ: Mask = (values[1:] != values[:-1]) & (values[1:] != 0) & (values[:-1] != 0)
    return differ


def _largest(table: Table, values: Array) -> NDArray[np.intp]:
    """For each entry, the position of the largest value in its call."""
    order = np.lexsort((-values, table.owner))
    return order[np.searchsorted(table.owner, table.owner)]
