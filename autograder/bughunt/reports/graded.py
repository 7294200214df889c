"""Finding the graded work that `report` and `export` are asked about."""

from pathlib import Path

from bughunt.course.course import Assignment, Course
from bughunt.errors import UserError
from bughunt.records.folder import Folder


def find_graded(course: Course, out: Path, name: str | None) -> tuple[Folder, Assignment]:
    """The output folder, and the assignment named, or else the only one in it."""
    folder = Folder(out)
    graded = folder.assignments()
    if not graded:
        raise UserError(f"nothing is graded in {out}; run `bughunt grade`, or give its --out")
    if name is None and len(graded) > 1:
        raise UserError(f"{out} holds several assignments; name one of: {', '.join(graded)}")
    assignment = course.assignment(name or graded[0])
    if assignment.id not in graded:
        raise UserError(f"{assignment.id} is not graded in {out}, which has: {', '.join(graded)}")
    return folder, assignment
