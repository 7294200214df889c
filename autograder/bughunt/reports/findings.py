"""What a class's results show: the spread of scores, and the mistakes that students share."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bughunt.course.outline import ExerciseCard
from bughunt.grading.result import ExerciseResult
from bughunt.records.standing import Standing
from bughunt.reports.wording import STATES, concerns

MOST_BARS = 12


@dataclass(frozen=True)
class Mistake:
    """Wrong answers to one exercise that share a diagnosis or, lacking one, behave alike."""

    exercise: ExerciseCard
    students: list[Standing]
    example: ExerciseResult
    author: Standing
    """Whose answer the example is."""


@dataclass(frozen=True)
class Tally:
    exercise: ExerciseCard
    passed: int
    failed: int
    not_attempted: int

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.not_attempted


def spread(scores: Sequence[float], maximum: float) -> list[tuple[float, int]]:
    """Each bar's lowest score and its count. Full marks have a bar of their own."""
    if maximum <= 0:
        return [(0, len(scores))]
    steps = (n * 10.0**power for power in range(-3, 9) for n in (1, 2, 5))
    step = next(step for step in steps if maximum / step <= MOST_BARS)
    last = math.ceil(round(maximum / step, 6))
    bars = Counter(last if s >= maximum else max(0, int(round(s / step, 6))) for s in scores)
    return [(min(round(bar * step, 6), maximum), bars[bar]) for bar in range(last + 1)]


def tally(exercise: ExerciseCard, standings: Sequence[Standing]) -> Tally:
    counts = Counter(answer.verdict.status for _, answer in _answers(exercise, standings))
    return Tally(exercise, counts["passed"], counts["failed"], counts["not_attempted"])


def mistakes(exercises: Sequence[ExerciseCard], standings: Sequence[Standing]) -> list[Mistake]:
    """The most common first. Each one's example is its shortest answer."""
    found = []
    for exercise in exercises:
        groups = defaultdict(list)
        for standing, answer in _answers(exercise, standings):
            verdict = answer.verdict
            if verdict.status == "failed":
                alike = None if verdict.diagnosis else verdict.behaviour or verdict.message
                groups[verdict.diagnosis, alike].append((standing, answer))
        for group in groups.values():
            author, example = min(group, key=lambda pair: len(pair[1].code))
            found.append(Mistake(exercise, [standing for standing, _ in group], example, author))
    return sorted(found, key=lambda mistake: -len(mistake.students))


def attention(standings: Sequence[Standing]) -> dict[str, list[tuple[Standing, list[str]]]]:
    """Who needs a person and why, under headings, with the most pressing first."""
    headings = {
        "not_graded": STATES["not_graded"],
        "flagged": "worth a look",
        "awaiting_mark": STATES["awaiting_mark"],
        "missing": STATES["missing"],
    }
    groups: dict[str, list[tuple[Standing, list[str]]]] = {key: [] for key in headings}
    for standing in standings:
        if standing.state in groups or standing.flags:
            key = standing.state if standing.state in groups else "flagged"
            groups[key].append((standing, concerns(standing)))
    return {headings[key]: group for key, group in groups.items() if group}


def _answers(
    exercise: ExerciseCard, standings: Sequence[Standing]
) -> list[tuple[Standing, ExerciseResult]]:
    return [
        (standing, answer)
        for standing in standings
        if standing.result and (answer := standing.result.exercises.get(exercise.id))
    ]
