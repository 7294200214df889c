"""Writing the files to upload, and saying what is in them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.records.folder import Folder
from bughunt.records.standing import Standing
from bughunt.reports.bundle import UPLOADS, bundle
from bughunt.reports.fill import fill
from bughunt.reports.grades import grades_csv
from bughunt.reports.people import label, match
from bughunt.reports.publish import publish
from bughunt.reports.roster import course_roster
from bughunt.reports.sheets import Sheet, read_sheet
from bughunt.reports.wording import STATES, counted


@dataclass(frozen=True)
class Exported:
    lines: list[str]
    lists: dict[str, list[str]]
    """Students whom the instructor should know about, under a heading that says why."""


def export_csv(folder: Folder, assignment: Assignment, to: Path | None = None) -> Exported:
    """A row for each student, with the points of each exercise."""
    path = _target(folder, assignment, to, f"{assignment.id}.csv")
    standings = publish(folder, assignment)
    text = grades_csv(((assignment.id, one) for one in standings), list(assignment.points))
    write_atomically(path, text.encode("utf-8-sig"))  # Excel needs the BOM for accents
    lists = defaultdict(list)
    for standing in standings:
        if standing.score is None:
            heading = f"{STATES[standing.state].capitalize()}, so left blank"
            lists[heading].append(label(standing.student, standing.name))
    return Exported([f"Grades of {counted(len(standings), 'student')}: {path}"], lists)


def export_sheet(
    folder: Folder,
    assignment: Assignment,
    download: Path,
    to: Path | None = None,
    column: str | None = None,
    pairs: Mapping[str, str] = {},
) -> Exported:
    """A filled copy of the sheet, and the feedback zip. `pairs` maps students to ids in it."""
    sheet = read_sheet(download)
    name = f"{assignment.id}-{sheet.lms}{download.suffix}"
    path = _target(folder, assignment, to, name, download)
    standings = publish(folder, assignment)
    links = _links(assignment, standings, sheet, pairs)
    filled = fill(sheet, assignment, standings, column, links)
    write_atomically(path, filled.content)
    lms, lists = sheet.lms.title(), dict(filled.lists)
    grades = f"{counted(filled.grades, 'grade')} in the column {filled.column.title!r}"
    lines = [f"{lms} sheet, {grades}: {path}", *filled.notes]

    if sheet.lms not in UPLOADS:
        return Exported([*lines, f"{lms} has no bulk upload for feedback files."], lists)
    packed = bundle(folder, assignment.id, standings, sheet.lms, filled.rows)
    archive = path.with_name(f"{path.stem}-feedback.zip")
    if packed.pages:
        write_atomically(archive, packed.content)
        pages = counted(packed.pages, "student")
        lines.append(f"Feedback for {pages}, to upload with {UPLOADS[sheet.lms]!r}: {archive}")
    else:
        archive.unlink(missing_ok=True)
    if packed.by_hand:
        lists[f"Feedback that {lms} cannot take in bulk"] = packed.by_hand
    return Exported(lines, lists)


def _target(
    folder: Folder, assignment: Assignment, to: Path | None, name: str, download: Path | None = None
) -> Path:
    """The file to write. It is never one that was read."""
    to = to or folder.root / "export"
    path = to / name if to.is_dir() or not (to.suffix or to.exists()) else to
    course = assignment.course
    inputs = {
        "the sheet that you downloaded": download,
        "the roster": course.root / course.config.roster if course.config.roster else None,
    }
    for what, other in inputs.items():
        if other and other.exists() and path.exists() and path.samefile(other):
            raise UserError(f"{path} is {what}, which is never overwritten; give another --to")
    return path


def _links(
    assignment: Assignment, standings: Sequence[Standing], sheet: Sheet, pairs: Mapping[str, str]
) -> dict[str, tuple[str, ...]]:
    """The other ids that the roster or the instructor gives for a student."""
    known = match(standings, course_roster(assignment.course))
    links = {
        student: rows[0].other_ids
        for student, rows in known.found.items()
        if len(rows) == 1 and student not in known.by_name
    }
    students = {standing.student for standing in standings}
    in_sheet = {each for person in sheet.people for each in person.ids}
    for student, row in pairs.items():
        if student not in students:
            raise UserError(f"--match: no student has the id {student!r} in {assignment.id}")
        if row.removeprefix("#") not in in_sheet:
            raise UserError(f"--match: no row has the id {row!r} in {sheet.table.path}")
        links[student] = (row.removeprefix("#"),)
    return links
