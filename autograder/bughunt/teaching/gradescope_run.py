"""What `run_autograder` runs: one submission, in Gradescope's folders.

It has already written the results for a fault of ours, so any exception here leaves those.
"""

import sys
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from bughunt.course.course import Assignment, Course
from bughunt.files import write_atomically
from bughunt.grading.grader import Grader
from bughunt.grading.released import expected_work
from bughunt.intake.collect import collect
from bughunt.intake.work import work_in
from bughunt.records.lateness import in_utc
from bughunt.teaching import gradescope_results as results


class _Dates(Struct):
    due_date: datetime | None = None


class _User(Struct):
    assignment: _Dates | None = None
    """With this student's extension."""


class _Metadata(Struct):
    created_at: datetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []


def _due(assignment: Assignment, metadata: _Metadata) -> datetime | None:
    """The latest time that anyone in the group was promised. Only course.yml turns penalties on."""
    if assignment.due is None:
        return None
    promises = [metadata.assignment, *(user.assignment for user in metadata.users)]
    times = [dates.due_date for dates in promises if dates and dates.due_date]
    return max(in_utc(time, assignment.course.zone) for time in (assignment.due, *times))


def results_for(root: Path, assignment_id: str, visibility: str) -> results.Entry:
    assignment = Course(root / "source" / "course").assignment(assignment_id)
    metadata = msgspec.json.decode((root / "submission_metadata.json").read_bytes(), type=_Metadata)
    expected = expected_work(assignment)
    with collect(root / "submission", expected, student="student") as intake:
        (submission,) = intake
    if submission.problem:
        return results.not_graded([submission.problem, *submission.notes])
    origin = replace(submission.origin, submitted_at=metadata.created_at)
    with Grader(assignment, closed=[root]) as grader:
        result = grader.grade(replace(submission, origin=origin, notes=()))
    if result.our_fault:
        print(result.notes[0])  # for the instructor only: it could quote a hidden case
        return results.FAILED
    if result.status != "graded":
        return results.not_graded(result.notes)
    worked = work_in(submission.cells, expected.names).adds_to(expected.released, expected.released)
    receipt = results.receipt(origin.file, submission.notes, worked)
    return results.graded(assignment, result, receipt, visibility, _due(assignment, metadata))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    document = results_for(folder, *sys.argv[2:])
    write_atomically(folder / "results" / "results.json", msgspec.json.encode(document))
