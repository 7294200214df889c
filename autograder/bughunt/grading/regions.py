"""Finding where an answer goes wrong: for one label, at one boundary, or in one range."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A range is worth naming only if it leaves a fair share of rows out, and most of it is wrong.
LEAST_OUTSIDE = 0.2
LEAST_WRONG_INSIDE = 0.7


@dataclass(frozen=True)
class Rows:
    """One call's rows."""

    facets: Mapping[str, NDArray[np.float64]]
    wrong: bool
    blame: NDArray[np.bool_] | None
    """Per row, whether it is wrong. None when only the call's total is known to be."""


def find(subject: str, calls: Sequence[Rows]) -> Iterator[tuple[str, str]]:
    told = [call for call in calls if call.blame is not None]
    if not told:
        return
    wrong = np.concatenate([call.blame for call in told if call.blame is not None])
    found = []
    for name in told[0].facets:
        if not wrong.any() or not all(name in call.facets for call in calls):
            continue
        values = np.concatenate([call.facets[name] for call in told])
        low, high = values[wrong].min(), values[wrong].max()
        # A wrong total cannot say which row is at fault, but it must hold a suspect.
        for rows in (call.facets[name] for call in calls if call.blame is None):
            nearest = rows[np.argmin(np.maximum(low - rows, rows - high))]
            low, high = min(low, nearest), max(high, nearest)
        inside = (low <= values) & (values <= high)
        share = wrong[inside].mean()
        if 1 - inside.mean() >= LEAST_OUTSIDE and (low == high or share >= LEAST_WRONG_INSIDE):
            found.append((share, _describe(subject, name, values, low, high)))
    if found:
        yield max(found, key=lambda item: item[0])[1]


def _describe(
    subject: str, name: str, values: NDArray[np.float64], low: float, high: float
) -> tuple[str, str]:
    low, high = low + 0.0, high + 0.0  # not -0
    lead = f"On the inputs tried, {subject} is wrong only where `{name}` is"
    if low == high and len(np.unique(values)) <= 3:
        return "one-label", f"{lead} {low:.7g}. Follow such a row through your code."
    if low == high:
        return "at-boundary", f"{lead} exactly {low:.7g}. What does the contract say happens there?"
    if low == values.min():
        where = f"{high:.7g} or less"
    elif high == values.max():
        where = f"{low:.7g} or more"
    else:
        where = f"between {low:.7g} and {high:.7g}"
    return "one-range", f"{lead} {where}. Work out by hand what should happen there."
