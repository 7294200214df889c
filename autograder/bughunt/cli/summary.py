"""Showing a grading run: a progress bar, then a table for people or JSON for programs."""

import os
import sys
from collections import Counter
from typing import Any

import msgspec
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table

from bughunt.grading.result import Result
from bughunt.records.standing import Standing
from bughunt.teaching.marking import Request, Run, grade_class

LISTED = 40
"""A larger class is summarised, and only those who need a person are listed."""


def _safe(text: str) -> str:
    """A file's name or an exception's text must not send commands to the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


def grade_with_progress(request: Request) -> Run:
    if not sys.stderr.isatty():
        return grade_class(request)
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        return grade_class(request, lambda n, of: progress.update(task, completed=n, total=of))


def _graded(run: Run) -> list[tuple[Standing, Result]]:
    return [(s, s.result) for s in run.standings if s.result and s.student in run.students]


def print_json(request: Request, run: Run) -> None:
    def entry(standing: Standing, result: Result) -> dict[str, Any]:
        page = request.folder.feedback_path(request.assignment.id, standing.student)
        return {
            "student": standing.student,
            "name": standing.name,
            "status": result.status,
            "score": result.score,
            "max_score": standing.max_score,
            "final_score": standing.score,
            "untouched": result.untouched,
            "notes": result.notes,
            "flags": standing.flags,
            "feedback": str(page) if result.status == "graded" else None,
            "exercises": {
                name: {
                    "score": exercise.score,
                    "max_score": exercise.max_score,
                    "status": exercise.verdict.status,
                    "diagnosis": exercise.verdict.diagnosis,
                    "message": exercise.verdict.message,
                }
                for name, exercise in result.exercises.items()
            },
        }

    document = {
        "format": 1,
        "assignment": request.assignment.id,
        "notes": run.notes,
        "moved": run.moved,
        "missing": [standing.student for standing in run.standings if standing.state == "missing"],
        "submissions": [entry(*pair) for pair in _graded(run)],
    }
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(document) + b"\n")


def _students_table(graded: list[tuple[Standing, Result]]) -> Table:
    table = Table("student", "score", "remarks", box=None, pad_edge=False)
    table.columns[0].overflow, table.columns[1].justify = "fold", "right"
    for standing, result in graded:
        score = (
            standing.state.replace("_", " ") if standing.score is None else f"{standing.score:g}"
        )
        remarks = list(filter(None, (e.verdict.diagnosis for e in result.exercises.values())))
        remarks += [f"{standing.penalty:g} off for lateness"] * bool(standing.penalty)
        if result.status == "not_graded":
            remarks.append(result.notes[0])
        elif result.untouched:
            remarks.append("untouched")
        elif result.notes:
            remarks.append(f"{len(result.notes)} note{'s' * (len(result.notes) > 1)}")
        who = f"{standing.student} ({standing.name})" if standing.name else standing.student
        table.add_row(_safe(who), score, _safe(", ".join(remarks)))
    return table


def _exercises_table(request: Request, results: list[Result]) -> Table:
    table = Table("exercise", "passed", "commonest mistake", box=None, pad_edge=False)
    table.columns[1].justify = "right"
    for card in request.assignment.outline.exercises:
        verdicts = [result.exercises[card.id].verdict for result in results]
        passed = sum(verdict.status == "passed" for verdict in verdicts)
        common = Counter(filter(None, (verdict.diagnosis for verdict in verdicts))).most_common(1)
        mistake = "".join(f"{name} ({count})" for name, count in common)
        table.add_row(card.id, f"{passed} of {len(verdicts)}", mistake)
    return table


def _print_list(heading: str, lines: list[str]) -> None:
    if lines:
        more = [f"and {len(lines) - LISTED} more; see --json"] * (len(lines) > LISTED)
        print(f"\n{heading}", *(f"  {_safe(line)}" for line in lines[:LISTED] + more), sep="\n")


def print_summary(request: Request, run: Run) -> None:
    console, graded = Console(markup=False, emoji=False, highlight=False), _graded(run)
    results = [result for _, result in graded if result.status == "graded"]
    if len(graded) <= LISTED:
        console.print(_students_table(graded), "")
    if results:
        console.print(_exercises_table(request, results))
    if len(graded) > LISTED:
        failed = [f"{s.student}: {r.notes[0]}" for s, r in graded if r.status == "not_graded"]
        _print_list("Not graded:", failed)
    _print_list("Scores that moved:", sorted(run.moved))
    flagged = [f"{s.student}: {flag}" for s, _ in graded for flag in s.flags]
    _print_list("For you to look at:", run.notes + flagged)
    missing = [f"{s.student} {s.name or ''}" for s in run.standings if s.state == "missing"]
    _print_list("Handed in nothing:", missing)
    counts = [f"{len(results)} graded", f"{len(graded) - len(results)} not graded"]
    counts += [f"{run.unchanged} unchanged since the last run"] * bool(run.unchanged)
    print(f"\n{request.assignment.id}: {', '.join(counts)}.")
    print(f"Grades: {nearby(request.folder.root / 'grades.csv')}")


def nearby(path: os.PathLike[str]) -> str:
    """A path as short as the working folder allows."""
    return os.fspath(path).removeprefix(os.getcwd() + os.sep)
