"""Keeping nbgrader's gradebook and folders in step with the result files."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from bughunt import __version__
from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.grading.result import Result, total
from bughunt.records.cells import Cells, declare
from bughunt.records.course_folder import lay_out, refuse_if_theirs, write_if_changed
from bughunt.records.database import NEW_ID, digest, store_time, transaction
from bughunt.records.entries import Entry, enrol, entries_in
from bughunt.records.folder import Folder
from bughunt.records.marking_notebook import marking_notebook
from bughunt.records.reviews import close_reviews, open_reviews
from bughunt.records.standing import Standing
from bughunt.records.standings import automatic_points, standing

EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")


def prepare(folder: Folder, assignment: Assignment) -> None:
    """Make the folder an nbgrader course folder that holds the assignment as it is today."""
    with editing(folder, assignment):
        pass


@contextmanager
def editing(folder: Folder, assignment: Assignment) -> Iterator[tuple[sqlite3.Connection, Cells]]:
    """One transaction on a prepared folder."""
    if not (assignment.points and assignment.notebook.is_file()):
        raise UserError(f"{assignment.id} is not built; run `bughunt build`")
    refuse_if_theirs(folder, assignment)
    folder.create()
    with transaction(folder, write=True) as db:
        lay_out(folder, assignment)
        yield db, declare(db, assignment)


def sync(folder: Folder, assignment: Assignment) -> None:
    """Bring the gradebook and formgrader's files up to date, touching only what changed."""
    with editing(folder, assignment) as (db, cells):
        catch_up(db, cells, folder, assignment)


def catch_up(db: sqlite3.Connection, cells: Cells, folder: Folder, assignment: Assignment) -> None:
    """Files are written before their rows are committed, so a kill leaves them to be redone."""
    entries = entries_in(db, folder, assignment.id)
    close_reviews(db, entries.values())
    terms = digest(__version__, assignment.outline, assignment.points, cells)
    for result in folder.results(assignment.id):
        student = result.origin.student
        entry = entries.pop(student, None) or Entry()
        _sync_one(db, folder, assignment, cells, terms, student, result, entry)
    for student, entry in entries.items():
        if entry.notebook_id or entry.override is not None:
            _sync_one(db, folder, assignment, cells, terms, student, None, entry)


def _sync_one(
    db: sqlite3.Connection,
    folder: Folder,
    assignment: Assignment,
    cells: Cells,
    terms: str,
    student: str,
    result: Result | None,
    entry: Entry,
) -> None:
    one = standing(assignment, student, result, entry)
    synced = digest(terms, result, one.submitted_at)
    notebook = entry.notebook_id
    if synced != entry.synced or notebook is None:
        submission = enrol(db, assignment.id, folder.key(student))
        notebook = notebook or add_notebook(db, cells, submission)
        _write_details(db, folder.key(student), submission, one)
        automatic = automatic_points(assignment, result)
        write_grades(db, cells, notebook, automatic)
        basis = open_reviews(db, assignment, result, entry, automatic)
        db.execute(
            "UPDATE bughunt_submission SET synced = ?, basis = ? WHERE id = ?",
            [synced, basis, submission],
        )
    if entry.time and entry.time_work is None and result:
        db.execute(
            "UPDATE bughunt_submission SET time_work = ? WHERE id = ?",
            [result.work_digest, entry.id],
        )
    if (deduction := _deduction(one)) != (entry.deduction or 0.0):
        db.execute(
            "UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?",
            [deduction, notebook],
        )
    if result and (synced != entry.synced or _files_are_gone(folder, result)):
        _write_files(folder, assignment, result, one)


def add_notebook(db: sqlite3.Connection, cells: Cells, submission: str) -> str:
    notebook = uuid4().hex
    db.execute(
        "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
        "VALUES (?, ?, ?, 0)",
        [notebook, submission, cells.notebook],
    )
    return notebook


def write_grades(
    db: sqlite3.Connection, cells: Cells, notebook: str, automatic: dict[str, float | None]
) -> None:
    """Set the automatic scores, and leave alone every column that a person fills."""
    db.executemany(
        "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) "
        f"VALUES ({NEW_ID}, ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id) DO UPDATE SET "
        "auto_score = excluded.auto_score, needs_manual_grade = CASE WHEN manual_score IS NULL "
        "THEN excluded.needs_manual_grade ELSE needs_manual_grade END",
        [(notebook, cells.grade[item], score, score is None) for item, score in automatic.items()],
    )
    db.executemany(
        f"INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) VALUES ({NEW_ID}, ?, ?)",
        [(notebook, cell) for cell in cells.solution.values()],
    )


def _write_details(db: sqlite3.Connection, key: str, submission: str, one: Standing) -> None:
    db.execute(
        "UPDATE submitted_assignment SET timestamp = ? WHERE id = ?",
        [store_time(one.submitted_at), submission],
    )
    if one.name:
        name = re.sub("[<>]", "", one.name)  # formgrader puts names into its page as they are
        last, first = name.split(",", 1) if "," in name else name.rpartition(" ")[::-2]
        db.execute(
            "UPDATE student SET first_name = ?, last_name = ? "
            "WHERE id = ? AND first_name IS NULL AND last_name IS NULL",
            [first.strip(), last.strip(), key],
        )


def _deduction(one: Standing) -> float:
    """What to take from nbgrader's sum, for exporters that read only its own columns."""
    if one.overridden and one.score is not None:
        return total([*(value or 0.0 for value in one.points.values()), -one.score])
    return one.penalty


def _files_are_gone(folder: Folder, result: Result) -> bool:
    student = result.origin.student
    if not folder.marking_path(result.assignment, student).exists():
        return True
    return any(
        not folder.feedback_path(result.assignment, student).with_name(name).exists()
        for name in EXCHANGE_FILES
        if name in result.origin.exchange_files
    )


def _write_files(folder: Folder, assignment: Assignment, result: Result, one: Standing) -> None:
    path = folder.marking_path(assignment.id, one.student)
    write_atomically(path, marking_notebook(assignment, result))
    exchanged = result.origin.exchange_files
    if one.submitted_at:
        stamp = f"{store_time(one.submitted_at)} UTC"
        write_atomically(path.with_name("timestamp.txt"), exchanged.get("timestamp.txt", stamp))
    else:
        path.with_name("timestamp.txt").unlink(missing_ok=True)
    # Those of an earlier submission stay, so that feedback on emailed work still finds its way.
    for name in EXCHANGE_FILES:
        if name in exchanged:
            beside = folder.feedback_path(assignment.id, one.student).with_name(name)
            write_if_changed(beside, exchanged[name].encode())
