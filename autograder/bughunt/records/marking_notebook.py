"""The small notebook that formgrader shows a marker. All that a student wrote stays text."""

from html import escape
from typing import Any

import msgspec

from bughunt.course.course import Assignment
from bughunt.grading.result import Result

Cell = dict[str, Any]

_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "python"},
}


def marking_notebook(assignment: Assignment, result: Result) -> bytes:
    title = "Notes" if result.status == "graded" else "Not graded"
    cells = [_markdown(f"**{title}**\n\n{_text(*result.notes)}")] if result.notes else []
    for card in assignment.outline.exercises:
        graded = result.exercises.get(card.id)
        verdict = graded.verdict.message if graded else "Not graded."
        output = {"output_type": "stream", "name": "stdout", "text": verdict}
        cells += [
            _markdown(f"### {card.title}"),
            _code(graded.code if graded else "", _role(f"{card.id}-answer", solution=True), []),
            _code(f'check("{card.id}")', _role(card.id, assignment.points[card.id]), [output]),
        ]
    for question in assignment.outline.questions:
        answer = result.written.get(question.id)
        role = _role(question.id, assignment.points[question.id], solution=True)
        cells += [
            _markdown(f"### {question.title}\n\n{question.prompt}"),
            _markdown(_text(answer) if answer else "*No answer was found.*", role),
        ]
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 4}
    return msgspec.json.encode(notebook)


def _text(*lines: str) -> str:
    """One line of HTML, which neither Markdown nor MathJax reads into."""
    body = escape("\n".join(lines)).replace("\n", "&#10;").replace("\r", "")
    return f'<pre style="white-space: pre-wrap; word-break: normal; margin: 0">{body}</pre>'


def _role(grade_id: str, points: float | None = None, *, solution: bool = False) -> Cell:
    role = {"schema_version": 3, "grade_id": grade_id, "solution": solution, "locked": not solution}
    grade = {"grade": False} if points is None else {"grade": True, "points": points}
    return {"nbgrader": role | grade}


def _markdown(source: str, metadata: Cell | None = None) -> Cell:
    return {"cell_type": "markdown", "metadata": metadata or {}, "source": source}


def _code(source: str, metadata: Cell, outputs: list[Any]) -> Cell:
    cell = {"cell_type": "code", "metadata": metadata, "source": source}
    return cell | {"outputs": outputs, "execution_count": None}
