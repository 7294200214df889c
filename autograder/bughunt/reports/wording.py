"""How numbers and states are written, alike in pages, tables and the terminal."""

from bughunt.records.standing import Standing

STATES = {
    "graded": "graded",
    "awaiting_mark": "awaiting a mark",
    "not_graded": "not graded",
    "excused": "excused",
    "missing": "handed in nothing",
}


def figure(points: float | None, places: int = 2) -> str:
    """Points without trailing zeros. No score is blank, never 0."""
    return "" if points is None else f"{points:.{places}f}".rstrip("0").rstrip(".")


def concerns(standing: Standing) -> list[str]:
    """Why the work is not graded, if it is not, and whatever else needs a person."""
    result = standing.result
    unsettled = result and result.status == standing.state == "not_graded"
    return [*(result.notes[:1] if result and unsettled else ()), *standing.flags]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
