"""Work graded under `--student`, such as an emailed notebook.

It is kept in the output folder, so that grading the class's download again does not undo it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec

from bughunt.files import write_atomically
from bughunt.grading.digests import work_digest
from bughunt.records.folder import Folder, read_record
from bughunt.records.student_ids import file_stem
from bughunt.submission import Origin, Submission


class Kept(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    submission: Submission
    replaces: str | None
    """The digest of the download's work that this stands in for, once there has been any."""


def _path(folder: Folder, assignment: str, student: str) -> Path:
    return folder.internal / "by-hand" / assignment / f"{file_stem(student)}.json"


def _save(folder: Folder, assignment: str, submission: Submission, replaces: str | None) -> None:
    kept = Kept(submission=submission, replaces=replaces)
    write_atomically(
        _path(folder, assignment, submission.origin.student), msgspec.json.encode(kept)
    )


def _from(submission: Submission, download: Origin) -> Submission:
    """The LMS still has to recognise the student. Its time was that of other work."""
    origin = replace(download, file=submission.origin.file, submitted_at=None, marked_late=False)
    return replace(submission, origin=origin)


def keep(folder: Folder, assignment: str, submission: Submission) -> Submission:
    student = submission.origin.student
    earlier = read_record(_path(folder, assignment, student), Kept)
    result = folder.load(assignment, student)
    submission = replace(submission, notes=(*submission.notes, "Handed in outside the download."))
    submission = _from(submission, result.origin) if result else submission
    replaces = earlier.replaces if earlier else result.work_digest if result else None
    _save(folder, assignment, submission, replaces)
    return submission


def overlay(
    folder: Folder, assignment: str, download: Iterable[Submission]
) -> Iterator[Submission]:
    """The download with kept work in its place, unless the student has handed in anew since."""
    paths = sorted((folder.internal / "by-hand" / assignment).glob("*.json"))
    records = filter(None, (read_record(path, Kept) for path in paths))
    waiting = {kept.submission.origin.student: kept for kept in records}
    for submission in download:
        kept = waiting.pop(submission.origin.student, None)
        if kept and kept.replaces in (None, digest := work_digest(submission)):
            submission = _from(kept.submission, submission.origin)
            _save(folder, assignment, submission, digest)
        elif kept:
            _path(folder, assignment, submission.origin.student).unlink()
        yield submission
    yield from (kept.submission for kept in waiting.values())
