"""What the name of a file or folder in an LMS's bulk download says."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bughunt.intake.times import blackboard_time, brightspace_time

Lms = Literal["canvas", "moodle", "blackboard", "brightspace"]

_CANVAS = re.compile(
    r"(?:(?P<name>[^\s.]*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>anon_[A-Za-z0-9]+|[1-9][0-9]*)_"
    r"(?:(?P<upload>[1-9][0-9]{0,19})_(?P<file>.+)|(?:text|link)\.html)",
    re.S,
)
_MOODLE = re.compile(
    r"(?P<entry>(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z0-9]+(?:_\Z)?)(?:_.*)?", re.S
)
_BLACKBOARD = re.compile(
    r"(?P<entry>(?P<id>[^_]*_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5}))"
    r"(?:_(?P<file>.+)|\.txt)",
    re.S,
)
_BRIGHTSPACE = re.compile(
    r"(?P<entry>(?P<id>[0-9]+)-[0-9]+ - (?P<name>.+?) ?- "
    r"(?P<time>(?:(?! - ).){0,20}?[0-9]{4}(?:(?! - ).){0,7} "
    r"[0-9:_.h]{3,5}(?:\s?[AaPp]\.?[Mm]\.?)?))"
    r"(?: - (?P<file>.+))?",
    re.S,
)


@dataclass(frozen=True, slots=True)
class Label:
    student: str
    """For Blackboard `<assignment>_<username>`, which the name alone cannot split."""
    entry: str
    name: str | None = None
    time: datetime | None = None
    late: bool = False
    upload: int | None = None
    """Canvas's file id, which grows with time."""
    file: str | None = None
    """The student's own name for the file."""


def canvas(filename: str) -> Label | None:
    if not (parts := _CANVAS.fullmatch(filename)):
        return None
    upload = int(parts["upload"]) if parts["upload"] else None
    return Label(
        parts["id"],
        filename,
        parts["name"] or None,
        late=bool(parts["late"]),
        upload=upload,
        file=parts["file"],
    )


def moodle(filename: str) -> Label | None:
    parts = _MOODLE.fullmatch(filename)
    return Label(parts["id"], parts["entry"], parts["name"]) if parts else None


def blackboard(filename: str) -> Label | None:
    parts = _BLACKBOARD.fullmatch(filename)
    if not parts or not (time := blackboard_time(parts["time"])):
        return None
    return Label(parts["id"], parts["entry"], time=time, file=parts["file"])


def brightspace(filename: str) -> Label | None:
    """The first number is the user's id, the second the assignment's."""
    if not (parts := _BRIGHTSPACE.fullmatch(filename)):
        return None
    time = brightspace_time(parts["time"])
    return Label(parts["id"], parts["entry"], parts["name"], time, file=parts["file"])


# Canvas comes last: its names are the least distinctive.
READERS: dict[Lms, Callable[[str], Label | None]] = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "canvas": canvas,
}
