"""Grades as plain CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from bughunt.records.standing import Standing
from bughunt.reports.wording import concerns, figure

COLUMNS = ("student", "name", "assignment", "status", "score", "max_score")
DETAILS = ("late_penalty", "submitted_at", "needs_attention")
_PLACES = 6


def grades_csv(rows: Iterable[tuple[str, Standing]], parts: Sequence[str] = ()) -> str:
    """A row for each assignment id and standing, with the points of each exercise in `parts`."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*COLUMNS, *parts, *DETAILS])
    writer.writerows(_row(assignment, standing, parts) for assignment, standing in rows)
    return text.getvalue()


def _row(assignment: str, standing: Standing, parts: Sequence[str]) -> list[str]:
    points = [standing.score, standing.max_score, *map(standing.points.get, parts)]
    return [
        _text(standing.student),
        _text(standing.name or ""),
        assignment,
        standing.state,
        *(figure(value, _PLACES) for value in [*points, standing.penalty or None]),
        standing.submitted_at.isoformat(" ", "seconds") if standing.submitted_at else "",
        _text(" ".join(concerns(standing))),
    ]


def _text(value: str) -> str:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
