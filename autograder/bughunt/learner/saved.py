"""Checking the saved notebook, which is what gets handed in, rather than the running one."""

import contextlib
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import render
from .journal import Card
from .panels import Panel
from .plan import Lesson, Plan
from .statements import shape
from .verdict import Verdict
from .visible import quietly

Compare = Callable[[Card, str, dict[str, Any]], tuple[Verdict, str]]


def find(path: str | None, namespace: dict[str, Any], assignment: str) -> Path | None:
    """Jupyter and VS Code each tell a kernel its notebook in their own way."""
    told = [os.environ.get("JPY_SESSION_NAME"), namespace.get("__vsc_ipynb_file__")]
    names = [path] if path else [*filter(None, told), f"{assignment}.ipynb"]
    places = [place for name in names for place in (Path(name), Path(Path(name).name))]
    return next((place for place in places if place.is_file()), None)


def report(path: Path | None, cards: Sequence[Card], compare: Compare) -> Panel:
    if path is None:
        advice = (
            "That is normal on Colab: restart, run all cells, read the checks, then download the "
            'notebook as .ipynb. Elsewhere, name the file: `check_saved("my-copy.ipynb")`.'
        )
        return Panel("There is no saved file to read here", advice)
    try:
        stored = json.loads(path.read_bytes())["cells"]
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in stored]
    except (ValueError, KeyError, TypeError):
        return Panel(f"{path.name} cannot be read as a notebook", "Save it again, and retry.")
    plan = Plan(cells, Lesson([], [card.name for card in cards]))
    rows = [row for card in cards for row in _rows(card, plan, compare)]
    passed = sum(row.startswith(render.STATES["passed"][0]) for row in rows)
    heading = f"{path.name}, as saved: {passed} of {len(cards)} pass"
    colour = render.STATES["passed"][2] if passed == len(cards) else render.NEUTRAL
    if any(row.startswith("⚠") for row in rows):
        heading, colour = f"{heading}, with warnings", render.WARNING
    return Panel(heading, "\n".join(rows), render.lines(rows), colour)


def _rows(card: Card, plan: Plan, compare: Compare) -> list[str]:
    steps = plan.definitions(card.name)
    rows = [f"⚠ {step.statement.error}, in {step.place}." for step in steps if step.statement.error]
    steps = [step for step in steps if not step.statement.error]
    if not steps:
        return [f"○ `{card.id}`: the file does not define `{card.name}`.", *rows]
    namespace: dict[str, Any] = {"__name__": "__main__"}
    # Twice, as in grading, so that a helper in a later cell is found.
    for step in 2 * plan.needed_by([card.name]):
        with quietly(), contextlib.suppress(Exception):
            exec(step.statement.text, namespace)
    verdict, warning = compare(card, steps[-1].statement.text, namespace)
    sign, words, _ = render.STATES[verdict.status]
    if warning:
        rows.append(f"⚠ {warning}")
    if len({shape(step.statement.text) for step in steps}) > 1:
        last, earlier = steps[-1].cell, steps[-2].cell
        rows.append(f"⚠ `{card.name}` in cell {last} replaces the one in cell {earlier}.")
    return [f"{sign} `{card.id}`: {words}", *rows]
