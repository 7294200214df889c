"""Where each student stands: derived on demand from results, marks and the course's policy."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bughunt.grading.result import Result

State = Literal["graded", "awaiting_mark", "not_graded", "excused", "missing"]


@dataclass(frozen=True)
class Standing:
    student: str
    name: str | None
    state: State
    score: float | None
    """The final score. None, never 0, unless the state is "graded"."""
    max_score: float
    result: Result | None = None
    """None for a student who handed in nothing."""
    points: dict[str, float | None] = field(default_factory=dict)
    """Per exercise and question, with a person's marks applied. None awaits a mark."""
    comments: dict[str, str] = field(default_factory=dict)
    """What a person wrote, per exercise and question."""
    submitted_at: datetime | None = None
    due: datetime | None = None
    """This student's own due time, extension included."""
    penalty: float = 0.0
    """Points taken off for lateness."""
    overridden: bool = False
    flags: tuple[str, ...] = ()
    """What needs a person, in plain words."""
