"""The practice bugs that a learner has been served. Imports no NumPy, so `hint` stays fast."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec

from bughunt.course.course import Assignment
from bughunt.course.outline import ExerciseCard
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.study.workspace import Workspace

PREFIX = "practice-"


class Practice(msgspec.Struct, frozen=True):
    """Stored whole, so that its hints still fit its notebook after the course has changed."""

    format: Literal[1]
    assignment: str
    exercise: str
    """The exercise whose suite checks it."""
    card: ExerciseCard


def _record(workspace: Workspace, name: str) -> Path:
    return workspace.internal / "practice" / f"{name}.json"


def notebook_path(workspace: Workspace, name: str) -> Path:
    return workspace.root / "practice" / f"{name}.ipynb"


def was_served(workspace: Workspace, name: str) -> bool:
    return _record(workspace, name).exists() or notebook_path(workspace, name).exists()


def remember(workspace: Workspace, practice: Practice) -> None:
    write_atomically(_record(workspace, practice.card.id), msgspec.json.encode(practice) + b"\n")


def recall(workspace: Workspace, name: str) -> Practice:
    try:
        return msgspec.json.decode(_record(workspace, name).read_bytes(), type=Practice)
    except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
        problem = f"{workspace.root} has no record of {name}"
        raise UserError(f"{problem}; `bughunt practice` serves a new bug") from None


def find_exercise(workspace: Workspace, name: str) -> tuple[Assignment, ExerciseCard]:
    """An exercise of the course, or a practice bug."""
    if not _record(workspace, name).is_file():
        return workspace.course.exercise(name)
    practice = recall(workspace, name)
    return workspace.course.assignment(practice.assignment), practice.card


def practice_name(sources: Iterable[str]) -> str | None:
    """The practice bug that a notebook with these cells was made for, if any."""
    call = re.compile(rf"""(?:globals\(\), |check\()["']({PREFIX}[\w-]+-\d+)["']\)""")
    return next((found[1] for source in sources if (found := call.search(source))), None)
