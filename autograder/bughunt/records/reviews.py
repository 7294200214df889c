"""Asking a marker to look again when the work beneath a mark has changed."""

import sqlite3
from collections.abc import Iterable

import msgspec

from bughunt.course.course import Assignment
from bughunt.grading.result import Result
from bughunt.records.database import digest
from bughunt.records.entries import Entry


def open_reviews(
    db: sqlite3.Connection,
    assignment: Assignment,
    result: Result | None,
    entry: Entry,
    automatic: dict[str, float | None],
) -> str | None:
    """Flag each mark that was given on other work than this, and return the new basis."""
    if result is None or result.our_fault:  # says nothing about the work
        return entry.basis
    before = msgspec.json.decode(entry.basis or "{}", type=dict[str, str])
    now = {}
    for item, worth in assignment.points.items():
        graded = result.exercises.get(item)
        work = graded.code if graded else result.written.get(item, result.work_digest)
        now[item] = digest(work, graded and automatic[item], worth)
    for item, mark in entry.marks.items():
        if before.get(item) == now[item]:
            continue
        db.execute("REPLACE INTO bughunt_review VALUES (?, ?)", [mark.grade_id, mark.entered])
        if mark.score is not None:  # formgrader then shows it in red, with a Resolve button
            db.execute("UPDATE grade SET needs_manual_grade = 1 WHERE id = ?", [mark.grade_id])
        if not entry.flagged or entry.raised_flag:
            _set_flag(db, entry, True)
    return msgspec.json.encode(before | now).decode()


def close_reviews(db: sqlite3.Connection, entries: Iterable[Entry]) -> None:
    """Forget those that a person has dealt with, and lower the flags that we raised for them."""
    under_review = {grade for (grade,) in db.execute("SELECT grade_id FROM bughunt_review")}
    for entry in entries:
        for mark in entry.marks.values():
            if mark.grade_id in under_review and not mark.outdated:
                db.execute("DELETE FROM bughunt_review WHERE grade_id = ?", [mark.grade_id])
                if mark.score is not None:
                    db.execute(
                        "UPDATE grade SET needs_manual_grade = 0 WHERE id = ?", [mark.grade_id]
                    )
        if entry.raised_flag and not any(mark.outdated for mark in entry.marks.values()):
            _set_flag(db, entry, False)


def _set_flag(db: sqlite3.Connection, entry: Entry, up: bool) -> None:
    db.execute("UPDATE submitted_notebook SET flagged = ? WHERE id = ?", [up, entry.notebook_id])
    db.execute("UPDATE bughunt_submission SET raised_flag = ? WHERE id = ?", [up, entry.id])
