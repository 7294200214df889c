"""Exceptions for one student. Each is stored in the gradebook, and `clear` undoes it."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from bughunt.course.course import Assignment, unknown
from bughunt.errors import UserError
from bughunt.grading.result import total
from bughunt.records.cells import Cells
from bughunt.records.database import store_interval
from bughunt.records.entries import Entry, enrol, read_entries
from bughunt.records.folder import Folder
from bughunt.records.gradebook import add_notebook, catch_up, editing, write_grades
from bughunt.records.lateness import in_utc

LONGEST_EXTENSION = timedelta(days=3660)


def extend(folder: Folder, assignment: Assignment, student: str, until: datetime) -> None:
    """Give the student their own due time, in place of any earlier extension."""
    due = _due(assignment)
    # Compared before any conversion, which would overflow in the year 9999.
    until = until if until.tzinfo else until.replace(tzinfo=assignment.course.zone)
    extension = until - due.astimezone(UTC)
    if not timedelta() < extension <= LONGEST_EXTENSION:
        raise UserError(
            f"an extension must end after the due time, {due:%Y-%m-%d %H:%M %Z}, "
            "and within ten years of it"
        )
    with _adjusting(folder, assignment, student) as (db, _, submission):
        _set_extension(db, submission, store_interval(extension))


def extend_days(folder: Folder, assignment: Assignment, student: str, days: float) -> None:
    """Days on the calendar: 23:59 stays 23:59 when the clocks change."""
    if not 0 < days <= LONGEST_EXTENSION.days:
        raise UserError(f"expected more than 0 and at most {LONGEST_EXTENSION.days} days")
    extend(folder, assignment, student, _due(assignment) + timedelta(days=days))


def excuse(folder: Folder, assignment: Assignment, student: str) -> None:
    with _adjusting(folder, assignment, student) as (db, _, submission):
        _set_outcome(db, submission, excused=True)


def override(
    folder: Folder, assignment: Assignment, student: str, score: float, exercise: str | None = None
) -> None:
    """Set the final score, or else the mark of one exercise or question."""
    points = assignment.points
    worth = (
        total(list(points.values())) if exercise is None else points[_item(assignment, exercise)]
    )
    if not 0 <= score <= worth:
        raise UserError(f"expected a score from 0 to {worth:g}, not {score:g}")
    with _adjusting(folder, assignment, student) as (db, cells, submission):
        if exercise is None:
            result = folder.load(assignment.id, student)
            _set_outcome(db, submission, score=score, work=result.work_digest if result else None)
            return
        grade = _grade(db, cells, submission, exercise)
        db.execute(
            "INSERT INTO bughunt_adjusted SELECT id, :score, manual_score FROM grade "
            "WHERE id = :grade ON CONFLICT (grade_id) DO UPDATE SET score = :score, previous = "
            "CASE WHEN score IS excluded.previous THEN previous ELSE excluded.previous END",
            {"score": score, "grade": grade},
        )
        _set_mark(db, grade, score)


def clear(
    folder: Folder, assignment: Assignment, student: str, exercise: str | None = None
) -> None:
    """Undo the student's adjustments, which leaves marks from formgrader, or drop one mark."""
    if exercise is not None:
        _item(assignment, exercise)
    with _adjusting(folder, assignment, student) as (db, cells, submission):
        if exercise is not None:
            grade = _grade(db, cells, submission, exercise)
            db.execute("DELETE FROM bughunt_adjusted WHERE grade_id = ?", [grade])
            _set_mark(db, grade, None)
            return
        _set_extension(db, submission, None)
        _set_outcome(db, submission)
        adjusted = db.execute(
            "SELECT g.id, g.manual_score IS a.score, a.previous FROM submitted_notebook n "
            "JOIN grade g ON g.notebook_id = n.id JOIN bughunt_adjusted a ON a.grade_id = g.id "
            "WHERE n.assignment_id = ?",
            [submission],
        )
        for grade, still_ours, previous in adjusted.fetchall():
            db.execute("DELETE FROM bughunt_adjusted WHERE grade_id = ?", [grade])
            if still_ours:
                _set_mark(db, grade, previous)


def hand_over(folder: Folder, assignment: Assignment, earlier: str, student: str) -> None:
    """Move adjustments to the student's other id. What that id already has stands.

    They are cleared last, so that an interrupted move is finished by the next one.
    """
    entries = read_entries(folder, assignment.id)
    old, new = entries[earlier], entries.get(student) or Entry()
    with _adjusting(folder, assignment, student) as (db, _, submission):
        if old.extension and not new.extension:
            _set_extension(db, submission, store_interval(old.extension))
        if not new.excused and new.override is None:
            _set_outcome(db, submission, excused=old.excused, score=old.override)
    for item, mark in old.marks.items():
        if mark.score is not None and item not in new.marks:
            override(folder, assignment, student, min(mark.score, assignment.points[item]), item)
    clear(folder, assignment, earlier)


def set_times(folder: Folder, assignment: Assignment, times: Mapping[str, datetime]) -> list[str]:
    """Record when the work now in the folder was handed in, so call this after the batch.

    Returns the ids that have no result. Their times wait for their work.
    """
    with editing(folder, assignment) as (db, cells):
        for student, moment in times.items():
            submission = enrol(db, assignment.id, folder.key(student))
            db.execute(
                "UPDATE bughunt_submission SET time = ?, time_work = NULL WHERE id = ?",
                [in_utc(moment, assignment.course.zone).isoformat(), submission],
            )
        catch_up(db, cells, folder, assignment)
    return [student for student in times if not folder.result_path(assignment.id, student).exists()]


@contextmanager
def _adjusting(
    folder: Folder, assignment: Assignment, student: str
) -> Iterator[tuple[sqlite3.Connection, Cells, str]]:
    with editing(folder, assignment) as (db, cells):
        catch_up(db, cells, folder, assignment)  # so that a new mark is a mark on today's work
        yield db, cells, enrol(db, assignment.id, folder.key(student))
        catch_up(db, cells, folder, assignment)


def _due(assignment: Assignment) -> datetime:
    if assignment.due is None:
        raise UserError(
            f"{assignment.id} has no `due` in course.yml, so there is nothing to extend"
        )
    return assignment.due.astimezone(assignment.course.zone)


def _item(assignment: Assignment, name: str) -> str:
    if name not in assignment.points:
        raise unknown("exercise", name, assignment.points)
    return name


def _grade(db: sqlite3.Connection, cells: Cells, submission: str, item: str) -> str:
    query = (
        "SELECT g.id FROM grade g JOIN submitted_notebook n ON n.id = g.notebook_id "
        "WHERE n.assignment_id = ? AND g.cell_id = ?"
    )
    if not db.execute(query, [submission, cells.grade[item]]).fetchone():  # nothing handed in
        write_grades(db, cells, add_notebook(db, cells, submission), dict.fromkeys(cells.grade))
    return str(db.execute(query, [submission, cells.grade[item]]).fetchone()[0])


def _set_mark(db: sqlite3.Connection, grade: str, score: float | None) -> None:
    db.execute(
        "UPDATE grade SET manual_score = :score, "
        "needs_manual_grade = (:score IS NULL AND auto_score IS NULL) WHERE id = :grade",
        {"score": score, "grade": grade},
    )


def _set_extension(db: sqlite3.Connection, submission: str, stored: str | None) -> None:
    db.execute("UPDATE submitted_assignment SET extension = ? WHERE id = ?", [stored, submission])


def _set_outcome(
    db: sqlite3.Connection,
    submission: str,
    *,
    excused: bool = False,
    score: float | None = None,
    work: str | None = None,
) -> None:
    """An excusal and an override exclude each other: the later one holds."""
    db.execute(
        "UPDATE bughunt_submission SET excused = ?, override = ?, override_work = ? WHERE id = ?",
        [excused, score, work, submission],
    )
