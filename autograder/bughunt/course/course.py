"""Finding a course, and looking things up in it. Imports nothing heavy."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from zoneinfo import ZoneInfo

import msgspec

from bughunt.course.config import AssignmentConfig, ConfigFile, Late
from bughunt.course.outline import ExerciseCard, Outline
from bughunt.course.times import parse_deadline
from bughunt.errors import UserError

EXERCISE_POINTS = 2.0
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course inside the package; a checkout keeps it at the top level.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]


def unknown(what: str, name: str, known: Iterable[str]) -> UserError:
    names = list(known)
    close = difflib.get_close_matches(name, names, 1)
    advice = f"did you mean {close[0]}?" if close else f"there are: {', '.join(names)}"
    return UserError(f"there is no {what} {name!r}; {advice}")


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (self.root / "course.yml").is_file():
            raise UserError(f"there is no course.yml in {root}")
        self.file = ConfigFile(self.root / "course.yml")
        self.config = self.file.config
        self.zone = ZoneInfo(self.config.timezone)
        self.assignments = [Assignment(self, entry) for entry in self.config.assignments]

    @property
    def built(self) -> list["Assignment"]:
        """An assignment that is still being written must not block the others."""
        return [a for a in self.assignments if a.notebook.is_file()]

    def assignment(self, name: str) -> "Assignment":
        for assignment in self.assignments:
            if assignment.id.lower() == name.lower():
                return assignment
        raise unknown("assignment", name, (a.id for a in self.assignments))

    def exercise(self, name: str) -> tuple["Assignment", ExerciseCard]:
        cards = {c.id: (a, c) for a in self.built for c in a.outline.exercises}
        if found := cards.get(name.lower().replace("_", "-")):
            return found
        raise unknown("exercise", name, cards)


@dataclass(frozen=True)
class Assignment:
    course: Course
    config: AssignmentConfig

    @property
    def id(self) -> str:
        return self.config.id

    @property
    def folder(self) -> Path:
        """The lesson and the exercise files."""
        return self.course.root / "solutions" / self.id

    @property
    def built(self) -> Path:
        """The outline and the stored cases."""
        return self.folder / "built"

    @property
    def notebook(self) -> Path:
        return self.course.root / "assignments" / self.id / f"{self.id}.ipynb"

    @property
    def due(self) -> datetime | None:
        return parse_deadline(self.config.due, self.course.zone) if self.config.due else None

    @property
    def late(self) -> Late:
        return self.config.late or self.course.config.late

    @property
    def hints(self) -> int:
        return self.course.config.hints if self.config.hints is None else self.config.hints

    @cached_property
    def outline(self) -> Outline:
        try:
            return msgspec.json.decode((self.built / "outline.json").read_bytes(), type=Outline)
        except (FileNotFoundError, msgspec.DecodeError):
            raise UserError(f"{self.id} is not built; run `bughunt build`") from None

    @cached_property
    def points(self) -> dict[str, float]:
        """What each exercise, and then each written question, is worth."""
        return self.points_for(self.outline)

    def points_for(self, outline: Outline) -> dict[str, float]:
        defaults = {card.id: EXERCISE_POINTS for card in outline.exercises}
        defaults |= {card.id: 0.0 for card in outline.questions}
        for name in self.config.points:
            if name not in defaults:
                key = f"assignments[{self.course.assignments.index(self)}].points.{name}"
                raise self.course.file.error(key, f"expected one of {', '.join(defaults)}")
        return defaults | self.config.points


def nearest(folder: Path, marker: str) -> Path | None:
    """The folder, or the closest one above it, that holds `marker`."""
    folder = folder.resolve()
    return next((f for f in (folder, *folder.parents) if (f / marker).exists()), None)


def find_course(folder: Path | None = None) -> Course:
    """The course in `folder`, else the nearest one upward, else the bundled one."""
    return Course(folder or nearest(Path.cwd(), "course.yml") or BUNDLED)
