"""Finding where an answer goes wrong: in which part of its result, rows or inputs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context

import numpy as np

from bughunt.grading.sample import FEWEST_CALLS, Array, Finding, Mask, Observation, Sample

# A place is worth naming only if it leaves a fair share out, and most of it is wrong.
LEAST_OUTSIDE = 0.2
LEAST_WRONG_INSIDE = 0.7


def in_the_result(sample: Sample) -> Iterator[Finding]:
    """Only the first or the last entry is wrong, or only that one is right."""
    table = sample.table
    if table is None or sample.exercise.unordered:
        return
    widths = np.array([e.shape[-1] if e.ndim else 1 for _, e in table.pairs])[table.owner]
    starts = np.searchsorted(table.owner, table.owner)
    places = (np.arange(len(widths)) - starts) % widths
    part = "column" if table.pairs[0][1].ndim == 2 else "entry"
    for end, there in (("first", places == 0), ("last", places == widths - 1)):
        here, elsewhere = table.missed[there & (widths > 1)], table.missed[~there]
        if not elsewhere.any() and here.sum() >= 2 * FEWEST_CALLS:
            lead = f"Only the {end} {part} of what {sample.subject} returns is ever wrong"
            yield "one-entry", f"{lead}. Check how that one is worked out."
        # Small cases tend to start alike, so an entry can be right only for being easy.
        often = elsewhere.sum() >= max(2 * FEWEST_CALLS, len(elsewhere) * LEAST_WRONG_INSIDE / 2)
        if often and not table.missed[there].any() and (widths > 2).any():
            lead = f"The {end} {part} of what {sample.subject} returns is always right"
            yield "one-entry-right", f"{lead}. Check what you do differently for the rest."


def in_the_arguments(sample: Sample) -> Iterator[Finding]:
    if found := condition(sample.seen, sample.wrong):
        lead = f"On the inputs tried, {sample.subject} is wrong only when {found}"
        if found.startswith("`len(") and found.endswith(" is not 1"):
            advice = "Check how you combine several, on a case with two."
            yield "right-for-one-row", f"{lead}: with a single row or entry it is right. {advice}"
        yield "one-kind-of-input", f"{lead}. Follow the smallest such input through your code."


def condition(seen: Sequence[Observation], failing: Sequence[Observation]) -> str | None:
    """A statement about the arguments that is true of every failing call, and of few others."""
    if len(failing) < FEWEST_CALLS:
        return None
    shared = [trait for trait, holds in failing[0].call.traits.items() if holds]
    for one in failing:
        shared = [trait for trait in shared if one.call.traits.get(trait)]
    counts = Counter(trait for one in seen for trait in shared if one.call.traits.get(trait))
    if not shared:
        return None
    # Traits come simplest first, and a slightly narrower one is most often a coincidence.
    narrowest = min(counts.values())
    best = next(trait for trait in shared if counts[trait] * (1 - LEAST_OUTSIDE) <= narrowest)
    share = len(failing) / counts[best]
    # Had the statement nothing to do with it, this many of the other calls would have failed.
    spared = share * (len(seen) - counts[best])
    return best if share >= LEAST_WRONG_INSIDE / 2 and spared >= 2 * FEWEST_CALLS else None


def in_the_rows(sample: Sample) -> Iterator[Finding]:
    """Only rows with one label are wrong, or those at one boundary, or in one range."""
    if not (sample.missed and sample.one_right_value):
        return
    # A result can be as long as the rows by chance, and yet have one number a column.
    row_wise = all(
        one.expected.array is not None and one.expected.array.shape[:1] == (_rows(one),)
        for one in sample.seen
    )
    calls = [(one.call.facets, _blame(one, sample, row_wise)) for one in sample.seen]
    told = [(facets, blame) for facets, blame in calls if blame is not None]
    if not told:
        return
    wrong = np.concatenate([blame for _, blame in told])
    found = []
    for name in told[0][0]:
        if not wrong.any() or not all(name in facets for facets, _ in calls):
            continue
        values = np.concatenate([facets[name] for facets, _ in told])
        low, high = float(values[wrong].min()), float(values[wrong].max())
        # A wrong total cannot say which row is at fault, but it must hold a suspect.
        for rows in (facets[name].tolist() for facets, blame in calls if blame is None):
            if not any(low <= value <= high for value in rows):
                nearest = min(rows, key=lambda v: max(low - v, v - high), default=low)
                low, high = min(low, nearest), max(high, nearest)
        inside = (low <= values) & (values <= high)
        share = wrong[inside].mean()
        if 1 - inside.mean() >= LEAST_OUTSIDE and (low == high or share >= LEAST_WRONG_INSIDE):
            found.append((share, _describe(sample.subject, name, values, low, high)))
    if found:
        yield max(found, key=lambda item: item[0])[1]


def _rows(one: Observation) -> int:
    return len(next(iter(one.call.facets.values()), ()))


def _blame(one: Observation, sample: Sample, row_wise: bool) -> Mask | None:
    """Which of a call's rows are wrong. None when only the call's total is known to be."""
    count = _rows(one)
    actual, expected = one.actual.array, one.expected.array
    if not one.wrong or count == 1:
        return np.full(count, one.wrong)
    if actual is None or expected is None:
        return None
    if sample.exercise.unordered and actual.ndim == expected.ndim == 1:
        differing = set(actual.tolist()) ^ set(expected.tolist())
        blame = np.array([row in differing for row in range(count)], dtype=bool)
    elif row_wise and actual.shape == expected.shape:
        atol, rtol = sample.exercise.tolerance
        near = (abs(actual - expected) <= atol + rtol * abs(expected)) | (actual == expected)
        blame = ~near.reshape(count, -1).all(axis=1) if count else near
    else:
        return None
    return blame if blame.any() else None


def _outwards(value: float, rounding: str) -> str:
    """Three digits, so that the end of a range is still true but is not a hidden case."""
    return f"{float(Context(3, rounding).create_decimal(repr(value))):g}"


def _describe(subject: str, name: str, values: Array, low: float, high: float) -> Finding:
    low, high = low + 0.0, high + 0.0  # not -0
    lead = f"On the inputs tried, {subject} is wrong only where `{name}` is"
    if low == high and len(np.unique(values)) <= 3:
        return "one-label", f"{lead} {low:.7g}. Follow such a row through your code."
    if low == high:
        return "at-boundary", f"{lead} exactly {low:.7g}. What does the contract say happens there?"
    least, most = _outwards(low, ROUND_FLOOR), _outwards(high, ROUND_CEILING)
    if low == values.min():
        where = f"{most} or less"
    elif high == values.max():
        where = f"{least} or more"
    else:
        where = f"between {least} and {most}"
    return "one-range", f"{lead} {where}. Work out by hand what should happen there."
