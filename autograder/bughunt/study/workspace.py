"""A learner's folder: their notebooks, and `.bughunt/` for what we remember. Imports no NumPy."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from bughunt.course.cards import learner_card
from bughunt.course.course import BUNDLED, Assignment, Course, find_course
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.learner.journal import Card
from bughunt.study.journal import DiskJournal

INTERNAL = ".bughunt"
MARKER = f"{INTERNAL}/workspace.json"


class _Marker(msgspec.Struct):
    format: Literal[1]
    course_id: str
    course_folder: str | None
    """None for the bundled course, which moves whenever bughunt is reinstalled."""


@dataclass(frozen=True)
class Workspace:
    """A folder that `bughunt start` laid out, or a course folder that is studied in place."""

    root: Path
    course: Course

    @property
    def internal(self) -> Path:
        return self.root / INTERNAL

    @cached_property
    def journal(self) -> DiskJournal:
        return DiskJournal(self.internal / "progress.json")

    @property
    def assignments(self) -> list[Assignment]:
        return self.course.built

    def notebook(self, assignment: Assignment) -> Path:
        if self.root == self.course.root:
            return assignment.notebook
        return self.root / assignment.notebook.name

    def upcoming(self, current: Assignment | None = None) -> tuple[Assignment, Card] | None:
        """The first exercise that has not passed, going round the course from `current`."""
        order = self.assignments
        start = order.index(current) if current and current in order else 0
        entries = self.journal.entries()
        passed = {name for name, entry in entries.items() if entry.status == "passed"}
        waiting = ((a, card) for a in order[start:] + order[:start] for card in cards(a))
        return next(((a, card) for a, card in waiting if card.id not in passed), None)


def cards(assignment: Assignment) -> list[Card]:
    """With explanations, and as many hints as course.yml allows."""
    return [learner_card(card, assignment.hints) for card in assignment.outline.exercises]


def find_workspace(folder: Path, course: Path | None = None) -> Workspace | None:
    """The nearest workspace or course folder upward. `course` is the `--course` option."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if (root / MARKER).is_file():
            return Workspace(root, _remembered_course(root, course))
        if course is None and (root / "course.yml").is_file():
            return Workspace(root, Course(root))
    return Workspace(course.resolve(), Course(course)) if course else None


def require_workspace(course: Path | None = None) -> Workspace:
    """The workspace around the working folder."""
    if workspace := find_workspace(Path.cwd(), course):
        return workspace
    raise UserError("this is not a workspace; go to yours, or make one with `bughunt start DIR`")


def lay_out(folder: Path, course: Path | None = None) -> tuple[Workspace, list[Path]]:
    """Make a workspace, or complete one. Returns it with the notebooks that were added."""
    root = folder.expanduser().resolve()
    if root.exists() and not root.is_dir():
        raise UserError(f"{folder} is a file; name a folder for the workspace")
    if (root / "course.yml").is_file():
        raise UserError(f"{folder} is a course, where `build` overwrites work; name a new folder")
    known = (root / MARKER).is_file()
    workspace = Workspace(root, _remembered_course(root, course) if known else find_course(course))
    if not workspace.assignments:
        raise UserError(f"{workspace.course.root} has no notebooks yet; run `bughunt build`")
    source = workspace.course.root
    marker = _Marker(1, workspace.course.config.id, None if source == BUNDLED else str(source))
    write_atomically(root / MARKER, msgspec.json.encode(marker) + b"\n")
    workspace.journal.create()
    added = []
    for assignment in workspace.assignments:
        path = workspace.notebook(assignment)
        if not (path.exists() or path.is_symlink()):
            write_atomically(path, assignment.notebook.read_bytes())
            added.append(path)
    return workspace, added


def _remembered_course(root: Path, given: Path | None) -> Course:
    try:
        marker = msgspec.json.decode((root / MARKER).read_bytes(), type=_Marker)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UserError(
            f"{root / MARKER} is damaged or from a newer bughunt; "
            "delete it and run `bughunt start` again, which keeps your work"
        ) from None
    folder = given or Path(marker.course_folder or BUNDLED)
    if not given and not (folder / "course.yml").is_file():
        raise UserError(
            f"this workspace's course is no longer in {folder}; "
            f"run `bughunt start {root} --course DIR` with its new place"
        )
    course = Course(folder)
    if course.config.id != marker.course_id:
        raise UserError(
            f"{root} is a workspace of the course {marker.course_id}, "
            f"not {course.config.id}; start that one in another folder"
        )
    return course
