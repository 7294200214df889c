"""Bringing the feedback pages and grades.csv up to date with the results and the gradebook."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from itertools import repeat
from pathlib import Path

import msgspec

from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.records.folder import Folder
from bughunt.records.standing import Standing
from bughunt.records.standings import answers_open, standings
from bughunt.reports.feedback import edition, feedback_page, has_feedback
from bughunt.reports.grades import grades_csv
from bughunt.reports.people import NO_ROW, Person, match
from bughunt.reports.roster import course_roster


def publish(folder: Folder, assignment: Assignment) -> list[Standing]:
    """Write what has changed, and return where each student stands."""
    roster = course_roster(assignment.course)
    with folder.lock():
        current = _standings(folder, assignment, roster)
        _write_pages(folder, assignment, current)
        rows = _all_rows(folder, assignment, current, roster)
        write_atomically(folder.root / "grades.csv", grades_csv(rows))
    return current


def _all_rows(
    folder: Folder, assignment: Assignment, current: list[Standing], roster: list[Person]
) -> Iterator[tuple[str, Standing]]:
    """Other assignments are read afresh, as their marks may have changed, and one at a time."""
    graded = folder.assignments()
    for other in assignment.course.assignments:
        if other.id == assignment.id:
            yield from zip(repeat(other.id), current)
        elif other.id in graded:
            try:
                yield from zip(repeat(other.id), _standings(folder, other, roster))
            except UserError as error:
                logging.getLogger(__name__).warning("grades.csv lacks %s: %s", other.id, error)


def _standings(folder: Folder, assignment: Assignment, roster: list[Person]) -> list[Standing]:
    """A roster may know a student by another id than the download does; that is one student."""
    current = standings(folder, assignment, {person.id: person.name for person in roster})
    if not roster:
        return current
    matches = match([standing for standing in current if standing.result], roster)
    names = {person.id: person.name for person in matches.unclaimed(roster)}
    for student, rows in matches.found.items():
        names[student] = rows[0].name if len(rows) == 1 else rows[0].team
    if names.keys() == {person.id for person in roster}:
        return current
    del current  # a large class should not be in memory twice
    return [
        replace(one, flags=(*one.flags, f"On the roster, this student {doubt}."))
        if (doubt := matches.unmatched.get(one.student, NO_ROW)) != NO_ROW
        else one
        for one in standings(folder, assignment, names)
    ]


def _write_pages(folder: Folder, assignment: Assignment, current: list[Standing]) -> None:
    is_open = answers_open(folder, assignment)
    shared = edition(assignment, is_open)
    for standing in current:
        path = folder.feedback_path(assignment.id, standing.student)
        if not has_feedback(standing):
            path.unlink(missing_ok=True)
            continue
        # A page ends with a digest of what it was made from, so a rerun can skip it.
        stamp = f"<!-- {sha256(shared + msgspec.msgpack.encode(standing)).hexdigest()} -->\n"
        if not _ends_with(path, stamp.encode()):
            write_atomically(path, f"{feedback_page(standing, assignment, is_open)}\n{stamp}")


def _ends_with(path: Path, ending: bytes) -> bool:
    try:
        return path.read_bytes().endswith(ending)
    except FileNotFoundError:
        return False
