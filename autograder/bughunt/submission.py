"""What intake hands to grading: plain data that can travel to any worker."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

WRITTEN_PLACEHOLDER = "*Double-click here and write your answer.*"


@dataclass(frozen=True)
class Cell:
    kind: Literal["code", "markdown", "raw"]
    source: str
    """Valid Unicode with LF line ends and no NUL."""


@dataclass(frozen=True)
class Origin:
    """Who handed the work in, when, and through what."""

    student: str
    """Unique in the class, and kept as text. For an LMS download, the LMS's own id."""
    name: str | None = None
    """The name that the download gives, for display only."""
    lms: Literal["canvas", "moodle", "blackboard", "brightspace", "nbgrader"] | None = None
    entry: str | None = None
    """The download's own folder or file name for this work, which bulk feedback must repeat."""
    file: str | None = None
    """The file that was graded, relative to what was handed to `grade`."""
    submitted_at: datetime | None = None
    """Without a zone where the source names none: course.yml's zone then applies."""
    marked_late: bool = False
    """Canvas says LATE, but not by how much."""
    exchange_files: dict[str, str] = field(default_factory=dict)
    """timestamp.txt and submission_secret.txt, verbatim, where `nbgrader submit` wrote them."""


@dataclass(frozen=True)
class Submission:
    origin: Origin
    cells: tuple[Cell, ...] = ()
    notes: tuple[str, ...] = ()
    """Each repair made, and each file set aside with its reason."""
    problem: str | None = None
    """Why this cannot be graded, in plain words. Then there are no cells."""
