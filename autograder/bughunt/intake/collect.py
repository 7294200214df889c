"""A class's submissions, from whatever the instructor points `grade` at."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, Self

from bughunt.errors import UserError
from bughunt.intake.choose import choose
from bughunt.intake.entries import Entry, OnDisk, as_text, unzipped
from bughunt.intake.expected import Expected
from bughunt.intake.handin import Attempt, Batch, listed
from bughunt.intake.kinds import is_zip, stem
from bughunt.intake.layout import find_students
from bughunt.submission import Origin, Submission

__all__ = ["Expected", "Intake", "collect"]


class Intake:
    """One submission per student, in order of id. Each is read only when its turn comes."""

    def __init__(self, batch: Batch, expected: Expected, *, latest: bool, opened: ExitStack):
        self.notes: list[str] = _notes(batch)
        """What the instructor should know about the batch as a whole."""
        self._students = batch.students
        self._expected = expected
        self._latest = latest
        self._opened = opened

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def __len__(self) -> int:
        return len(self._students)

    def __iter__(self) -> Iterator[Submission]:
        for student in sorted(self._students):
            attempts = self._students[student]
            attempts = attempts[::-1] if self._latest else attempts
            try:
                submission = choose(attempts, self._expected)
            except Exception as error:
                # The rest of the class must not wait for a fault of ours.
                problem = f"bughunt failed while reading this submission: {ascii(error)[:200]}."
                submission = Submission(attempts[0].origin, problem=problem)
            yield submission


def collect(
    source: Path,
    expected: Expected,
    *,
    attempts: Literal["last", "first"] = "last",
    student: str | None = None,
    ignore: Collection[Path] = (),
) -> Intake:
    """Find the students in a folder, a zip or one file.

    With `student`, all of `source` is that student's. Folders in `ignore` are left alone.
    """
    root = _root(source, ignore)
    with ExitStack() as opened:
        if student is not None or not (root.is_folder or is_zip(root)):
            student = stem(root) if student is None else as_text(student)
            if not student.strip():
                raise UserError("The student's id is empty.")
            batch = Batch({student: [Attempt(Origin(student), [root])]})
        else:
            batch = find_students(
                root if root.is_folder else opened.enter_context(unzipped(root, "")),
                stem(root),
                expected,
                zipped=not root.is_folder,
                unzip=lambda entry: opened.enter_context(unzipped(entry, entry.path)),
            )
        if not batch.students:
            said = " ".join([f"of {expected.assignment}.", *_notes(batch)])
            raise UserError(f"{as_text(str(source))} holds no submissions {said}")
        systems = {tries[0].origin.lms for tries in batch.students.values()}
        if attempts == "first" and systems & {"canvas", "moodle", "nbgrader"}:
            batch.notes.append(
                "The first attempt should count, but Canvas, Moodle and nbgrader "
                "give out only each student's last."
            )
        return Intake(batch, expected, latest=attempts == "last", opened=opened.pop_all())


def _root(source: Path, ignore: Collection[Path]) -> Entry:
    location = os.path.realpath(source)
    is_folder = os.path.isdir(location)
    if not is_folder and not os.path.isfile(location):
        cause = "is neither a file nor a folder" if os.path.exists(location) else "does not exist"
        raise UserError(f"{as_text(str(source))} {cause}.")
    name = as_text(os.path.basename(os.path.abspath(source)))
    left_alone = frozenset(map(os.path.realpath, ignore))
    return OnDisk(name, "" if is_folder else name, is_folder, None, location, left_alone)


def _notes(batch: Batch) -> list[str]:
    notes = list(batch.notes)
    if batch.strays:
        strays = [f"{e.path} (it {e.refusal})" if e.refusal else e.path for e in batch.strays]
        notes.append(f"Set aside, as belonging to no student: {listed(strays)}.")
    alike = defaultdict(list)
    for student in sorted(batch.students):
        alike[unicodedata.normalize("NFC", student.strip().casefold())].append(f'"{student}"')
    if clashes := [" and ".join(ids[:10]) for ids in alike.values() if len(ids) > 1]:
        notes.append(
            "These ids differ only by case, outer spaces or how an accent is stored, and are "
            f"graded as different students: {listed(clashes)}."
        )
    return notes
