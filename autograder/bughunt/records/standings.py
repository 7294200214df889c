"""Each student's score and state, from the result files, the gradebook and course.yml."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from types import MappingProxyType

from bughunt.course.course import Assignment
from bughunt.grading.result import Result, total
from bughunt.records.entries import Entry, Mark, read_entries
from bughunt.records.folder import Folder
from bughunt.records.lateness import end_of_grace, in_utc, late_penalty, own_due
from bughunt.records.standing import Standing, State
from bughunt.records.student_ids import folded


def standings(
    folder: Folder, assignment: Assignment, roster: Mapping[str, str] = MappingProxyType({})
) -> list[Standing]:
    """Everyone with a result, an adjustment or a place on the roster (id -> name), by id."""
    entries = read_entries(folder, assignment.id)
    results = {result.origin.student: result for result in folder.results(assignment.id)}
    damaged = {
        student
        for student in {*entries, *roster} - results.keys()
        if folder.result_path(assignment.id, student).exists()
    }
    students = sorted({*results, *roster, *damaged, *(s for s in entries if entries[s].adjusted)})
    lookalikes = defaultdict(list)
    for student in students:
        lookalikes[folded(student.strip())].append(student)
    found = []
    for student in students:
        one = standing(assignment, student, results.get(student), entries.get(student) or Entry())
        flags = [
            f"The id differs from {twin!r} only by case or spaces: they are kept apart."
            for twin in lookalikes[folded(student.strip())]
            if twin != student
        ]
        if student in damaged and one.state == "missing":
            one = replace(one, state="not_graded")
            flags.append("The result file is damaged: run `bughunt grade` again.")
        found.append(replace(one, name=roster.get(student) or one.name, flags=(*one.flags, *flags)))
    return found


def answers_open(folder: Folder, assignment: Assignment, now: datetime | None = None) -> bool:
    """Whether the due time, the last extension and the grace time have all passed."""
    if assignment.due is None:
        return False
    extensions = [entry.extension for entry in read_entries(folder, assignment.id).values()]
    last = assignment.due.astimezone(UTC) + max([timedelta(), *extensions])
    moment = in_utc(now or datetime.now(UTC), assignment.course.zone)
    return moment > end_of_grace(last, assignment.late)


def standing(assignment: Assignment, student: str, result: Result | None, entry: Entry) -> Standing:
    max_score = total(list(assignment.points.values()))
    points = {
        item: _marked(automatic, entry.marks.get(item))
        for item, automatic in automatic_points(assignment, result).items()
    }
    state = _state(assignment, result, entry, points)
    submitted_at = _submitted_at(assignment, result, entry)
    due = own_due(assignment, entry.extension)
    overridden = entry.override is not None
    score, penalty = entry.override, 0.0
    if submitted_at and due and not overridden and state in ("graded", "awaiting_mark"):
        penalty = late_penalty(submitted_at, due, assignment.late, max_score)
    if state == "graded" and not overridden:
        earned = total([value or 0.0 for value in points.values()])
        penalty = min(penalty, earned)
        score = total([earned, -penalty])
    one = Standing(
        student=student,
        name=(result and result.origin.name) or entry.name,
        state=state,
        score=score,
        max_score=max_score,
        result=result,
        points=points,
        comments={item: mark.comment for item, mark in entry.marks.items() if mark.comment},
        submitted_at=submitted_at,
        due=due,
        penalty=penalty,
        overridden=overridden,
    )
    flags = () if entry.excused else tuple(_flags(one, entry))
    return replace(one, flags=flags) if flags else one


def automatic_points(assignment: Assignment, result: Result | None) -> dict[str, float | None]:
    """What each exercise and question earns without a person. None where that is not known."""
    points: dict[str, float | None] = dict.fromkeys(assignment.points)
    if result is None or result.status != "graded":
        return points
    for card in assignment.outline.exercises:
        if graded := result.exercises.get(card.id):
            worth = assignment.points[card.id]  # course.yml may have changed since
            same = worth == graded.max_score
            points[card.id] = graded.score if same else round(graded.verdict.credit * worth, 9)
    for question in assignment.outline.questions:
        answer = result.written.get(question.id)
        if not assignment.points[question.id] or (answer is not None and not answer.strip()):
            points[question.id] = 0.0
    return points


def _marked(automatic: float | None, mark: Mark | None) -> float | None:
    if mark is None:
        return automatic
    base = automatic if mark.score is None else mark.score
    return None if base is None else total([base, mark.extra_credit or 0.0])


def _state(
    assignment: Assignment, result: Result | None, entry: Entry, points: dict[str, float | None]
) -> State:
    if entry.excused:
        return "excused"
    unknown = {item for item, value in points.items() if value is None and assignment.points[item]}
    automatic = result is not None and result.status == "graded"
    if entry.override is not None or (not unknown and (automatic or entry.marks)):
        return "graded"
    if result is None:
        return "missing"
    if not automatic or any(card.id in unknown for card in assignment.outline.exercises):
        return "not_graded"
    return "awaiting_mark"


def _time_is_outdated(result: Result | None, entry: Entry) -> bool:
    return result is not None and entry.time_work not in (None, result.work_digest)


def _submitted_at(assignment: Assignment, result: Result | None, entry: Entry) -> datetime | None:
    own = result.origin.submitted_at if result else None
    moment = (own or entry.time) if _time_is_outdated(result, entry) else (entry.time or own)
    zone = assignment.course.zone
    return moment and in_utc(moment, zone).astimezone(zone)


def _flags(one: Standing, entry: Entry) -> Iterator[str]:
    result = one.result
    for item in one.points:
        if item in entry.marks and entry.marks[item].outdated:
            yield f"{item}: the work or its points changed after it was marked; the mark was kept."
    if entry.flagged and not entry.raised_flag:
        yield "Flagged in formgrader."
    if result is None:
        return
    if one.overridden:
        if entry.override_work != result.work_digest:
            yield "The work changed after the score was overridden; the override was kept."
        return
    if result.untouched:
        yield "Handed in untouched."
    if result.status == "graded" and one.state == "not_graded":
        yield "An exercise was added after this was graded: run `bughunt grade` again."
    if result.origin.marked_late:
        yield "Canvas marks this LATE." + ("" if one.penalty else " No penalty was taken.")
    if one.due and not one.submitted_at:
        yield "The time of submission is unknown, so it is not penalised."
    elif one.due and _time_is_outdated(result, entry) and not result.origin.submitted_at:
        yield "The work changed after its time was entered; that time was kept."
