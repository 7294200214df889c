"""One student's feedback, as a self-contained page."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from bughunt.course.course import Assignment
from bughunt.course.outline import ExerciseCard
from bughunt.grading.result import ExerciseResult
from bughunt.learner import render
from bughunt.records.standing import Standing
from bughunt.records.standings import automatic_points
from bughunt.reports.pages import TEMPLATES, render_page


@dataclass(frozen=True)
class _Exercise:
    card: ExerciseCard
    result: ExerciseResult
    automatic: float | None
    points: float | None
    """With a marker's change, if there is one."""

    @property
    def state(self) -> tuple[str, str, str]:
        """A style, a sign and words."""
        verdict = self.result.verdict
        if verdict.status == "failed" and verdict.credit > 0:
            return "partial", "◐", "partly right"
        sign, words, _ = render.STATES[verdict.status]
        return verdict.status, sign, words


def has_feedback(standing: Standing) -> bool:
    result = standing.result
    return result is not None and result.status == "graded" and standing.state != "not_graded"


def feedback_page(standing: Standing, assignment: Assignment, answers_open: bool = False) -> str:
    """The page for work that was graded. Explanations are on it only if `answers_open`."""
    result = standing.result
    assert result is not None

    def when(moment: datetime | None) -> str | None:
        if moment and moment.tzinfo:
            moment = moment.astimezone(assignment.course.zone)
        return f"{moment.day} {moment:%b %Y, %H:%M %Z}".strip() if moment else None

    automatic = automatic_points(assignment, result)
    exercises = [
        _Exercise(card, graded, automatic[card.id], standing.points.get(card.id, graded.score))
        for card in assignment.outline.exercises
        if (graded := result.exercises.get(card.id))
    ]
    return render_page(
        "feedback.html",
        course=assignment.course.config.title,
        outline=assignment.outline,
        worth=assignment.points,
        standing=standing,
        result=result,
        exercises=exercises,
        submitted=when(standing.submitted_at),
        due=when(standing.due),
        answers_open=answers_open,
    )


def edition(assignment: Assignment, answers_open: bool) -> bytes:
    """A digest of all that a page depends on, apart from the student's standing."""
    config = assignment.course.config
    facts = (config.title, config.timezone, assignment.outline, assignment.points, answers_open)
    return sha256(msgspec.json.encode(facts) + _renderer()).digest()


@cache
def _renderer() -> bytes:
    sources = [*TEMPLATES.iterdir(), *Path(__file__).parent.glob("*.py"), Path(render.__file__)]
    return b"".join(path.read_bytes() for path in sorted(sources))
