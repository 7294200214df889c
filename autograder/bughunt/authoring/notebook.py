"""Assembling a student notebook from a lesson and its exercise files."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import jupytext

from bughunt.authoring.kit import setup_cell
from bughunt.course.course import Assignment
from bughunt.course.loading import PLACEHOLDER, ExerciseFile
from bughunt.course.outline import ExerciseCard, MistakeCard, Outline, QuestionCard
from bughunt.errors import UserError
from bughunt.learner.statements import split
from bughunt.submission import WRITTEN_PLACEHOLDER

JsonCell = dict[str, Any]
_TASKS = {"fix": "Fix the bug", "input": "Find an input", "test": "Write the test"}
_CLOSING = """\
## Before you finish

`progress()` shows what your checks have found. Then save the notebook and run the last cell,
which reads the saved file just as grading would."""


def _cell(kind: str, source: str, name: str | None = None, **metadata: Any) -> JsonCell:
    cell: JsonCell = {"cell_type": kind, "id": name, "metadata": metadata, "source": source}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _graded(kind: str, source: str, name: str, solution: bool, points: float | None) -> JsonCell:
    flags = {"grade": points is not None, "solution": solution, "locked": not solution}
    worth = {} if points is None else {"points": points}
    return _cell(
        kind, source, name, nbgrader={"schema_version": 3, "grade_id": name} | flags | worth
    )


def _markdown(text: str) -> list[JsonCell]:
    """Markdown in which each ```python block is a code cell."""
    cells = jupytext.reads(text.strip(), "md").cells if text.strip() else []
    return [_cell(cell.cell_type, cell.source.strip()) for cell in cells if cell.source.strip()]


def _lesson(assignment: Assignment) -> str:
    return (assignment.folder / "lesson.md").read_text("utf-8-sig")


def _opening_imports(assignment: Assignment) -> frozenset[str]:
    """A starter need not repeat these."""
    code = [c["source"] for c in _markdown(_lesson(assignment)) if c["cell_type"] == "code"]
    return frozenset(s.text for source in code[:1] for s in split(source) if s.packages)


def make_outline(assignment: Assignment, files: Sequence[ExerciseFile]) -> Outline:
    heading = re.search(r"^# (.+)$", _lesson(assignment), re.MULTILINE)
    imported = _opening_imports(assignment)
    exercises = tuple(
        ExerciseCard(
            file.id,
            file.title,
            file.exercise.kind,
            file.name,
            file.exercise.contract,
            tuple(file.exercise.hints),
            file.exercise.explanation,
            file.answer_source(file.starter.code).text(imported),
            file.answer_source(file.exercise.reference).text(imported),
            {wrong.id: MistakeCard(wrong.advice, wrong.hint) for wrong in file.wrongs},
        )
        for file in files
        if not file.question
    )
    questions = tuple(
        QuestionCard(file.id, file.title, file.story, " ".join(file.question.model_answer.split()))
        for file in files
        if file.question
    )
    title = heading[1].strip() if heading else assignment.id
    return Outline(title=title, exercises=exercises, questions=questions)


def _worth(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def _exercise(file: ExerciseFile, outline: Outline, points: float) -> Iterator[JsonCell]:
    if file.question:
        label = f"*Written question · {_worth(points)}*" if points else "*Written question*"
        yield from _markdown(f"## {file.title}\n\n{label}\n\n{file.story}")
        yield _graded("markdown", WRITTEN_PLACEHOLDER, file.id, True, points)
        return
    card = next(card for card in outline.exercises if card.id == file.id)
    label = f"*{_TASKS[card.kind]} · `{card.id}` · {_worth(points)}*"
    yield from _markdown(f"## {card.title}\n\n{label}\n\n{file.story}")
    for code in file.exercise.suspects:
        yield _cell("code", file.source(code).text(_opening_imports(file.assignment)))
    yield _cell("markdown", f"**The contract.** {card.contract}")
    yield _graded("code", card.starter, f"{card.id}-answer", True, None)
    yield from _markdown(file.exercise.evidence)
    yield _graded("code", f'check("{card.id}")', card.id, False, points)


def make_notebook(
    assignment: Assignment,
    files: Sequence[ExerciseFile],
    outline: Outline,
    checks: Mapping[str, Any],
) -> str:
    points = assignment.points_for(outline)
    waiting = {file.id: file for file in files}
    parts = PLACEHOLDER.split(_lesson(assignment))
    cells: list[JsonCell] = []
    for index, part in enumerate(parts):
        if index % 2 == 0:
            cells += _markdown(part)
        elif part in waiting:
            cells += _exercise(waiting.pop(part), outline, points[part])
    for file in waiting.values():
        cells += _exercise(file, outline, points[file.id])
    cells += [
        _cell("markdown", _CLOSING),
        _cell("code", "progress()"),
        _cell("code", "check_saved()"),
    ]

    code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    _check_names(assignment, outline, code)
    hidden = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    setup = _cell("code", setup_cell(assignment, outline, checks, code), "setup", **hidden)
    cells.insert([cell["cell_type"] for cell in cells].index("code"), setup)
    for number, cell in enumerate(cells):
        cell["id"] = re.sub(r"[^\w-]", "-", cell["id"] or f"lesson-{number}", flags=re.ASCII)[:64]
        cell["source"] = cell["source"].splitlines(keepends=True)
    metadata = {
        "bughunt": {"format": 1, "assignment": assignment.id},
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    notebook = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _check_names(assignment: Assignment, outline: Outline, code: Sequence[str]) -> None:
    """Answers are found by name, so nothing else in the notebook may take one."""
    defined = [name for cell in code for statement in split(cell) for name in statement.defines]
    for card in outline.exercises:
        if defined.count(card.name) != 1:
            raise UserError(f"{assignment.folder}: more than one cell defines {card.name}")
