"""The automatic result of one submission, as its result file stores it."""

from decimal import Decimal
from typing import Literal

from msgspec import Struct

from bughunt.learner.verdict import Verdict
from bughunt.submission import Origin, Submission


class ExerciseResult(Struct, frozen=True):
    score: float
    max_score: float
    verdict: Verdict
    code: str
    """The student's code that was graded: the answer and the helpers that it uses."""


class Result(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    assignment: str
    origin: Origin
    status: Literal["graded", "not_graded"]
    notes: tuple[str, ...] = ()
    """For a submission that is not graded, the first note is the cause."""
    exercises: dict[str, ExerciseResult] = {}
    written: dict[str, str] = {}
    """Each written question's answer; empty text where there is none."""
    untouched: bool = False
    our_fault: bool = False
    """Not graded because the grader failed. The next run tries again."""
    work_digest: str = ""
    """Changes when the submission's cells do."""
    suite_digest: str = ""
    """Changes when the suites, points, limits or the grader's version do."""

    @property
    def score(self) -> float | None:
        """The automatic points. None, never 0, when the submission is not graded."""
        if self.status != "graded":
            return None
        return total([exercise.score for exercise in self.exercises.values()])


def not_graded(assignment: str, submission: Submission, cause: str, ours: bool = False) -> Result:
    return Result(
        assignment=assignment,
        origin=submission.origin,
        status="not_graded",
        notes=(cause, *submission.notes),
        our_fault=ours,
    )


def our_fault(assignment: str, submission: Submission, fault: str) -> Result:
    cause = f"The grader failed, not the student ({fault[:300]}). Run `bughunt grade` again."
    return not_graded(assignment, submission, cause, ours=True)


def total(points: list[float]) -> float:
    """Add points as they are written, so that 0.1 and 0.2 make 0.3."""
    return float(sum(Decimal(repr(value)) for value in points))
