"""A result in the form of Gradescope's results.json.

What a student sees at once must not depend on how their code did against the hidden cases.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from bughunt.course.course import Assignment
from bughunt.grading.result import Result, total
from bughunt.records.lateness import late_penalty

Entry = dict[str, Any]


def _test(name: str, lines: Sequence[str], visibility: str, **more: Any) -> Entry:
    formats = {"name_format": "text", "output_format": "text"}
    return {"name": name, "output": "\n".join(lines), "visibility": visibility, **formats, **more}


def _document(status: str, score: float, output: str, tests: list[Entry]) -> Entry:
    return {
        "score": score,
        "output": output,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"format": 1, "status": status},
        "tests": tests,
    }


def not_graded(notes: Sequence[str], status: str = "not_graded") -> Entry:
    """Gradescope insists on a number, so this says at once that the number is no grade."""
    output = "NOT GRADED. The 0 shown is a placeholder, not a grade. The cause is below."
    return _document(status, 0, output, [_test("Not graded", notes, "visible", status="failed")])


FAILED = not_graded(
    ["The autograder failed, which is not your fault. Please tell your instructor."], "our_fault"
)


def receipt(file: str | None, notes: Sequence[str], worked: bool) -> Entry:
    """From reading the file alone."""
    lines = [f"Read {file}.", *notes]
    if worked:
        return _test("Your notebook was read", lines, "visible", status="passed")
    lines.append("It holds no work of yours. Did you save it, and hand in the right copy?")
    return _test("Your notebook is untouched", lines, "visible", status="failed")


def graded(
    assignment: Assignment,
    result: Result,
    first: Entry,
    visibility: str,
    due: datetime | None,
) -> Entry:
    tests = [first]
    for card in assignment.outline.exercises:
        exercise = result.exercises[card.id]
        status = "passed" if exercise.verdict.status == "passed" else "failed"
        marks = {"score": exercise.score, "max_score": exercise.max_score, "status": status}
        name = f"{card.title} ({card.id})"
        tests.append(_test(name, [exercise.verdict.message], visibility, **marks))
    for question in assignment.outline.questions:
        answer = result.written.get(question.id) or "No answer was found."
        tests.append(_test(f"{question.title} (written; not scored here)", [answer], visibility))
    notes, score = list(result.notes), result.score or 0.0
    submitted = result.origin.submitted_at
    if due and submitted:
        most = total(list(assignment.points.values()))
        if penalty := min(score, late_penalty(submitted, due, assignment.late, most)):
            zone = assignment.course.zone
            times = [f"{moment.astimezone(zone):%Y-%m-%d %H:%M %Z}" for moment in (due, submitted)]
            lines = ["Due {}, and handed in {}.".format(*times)]
            tests.append(_test("Late penalty", lines, visibility, score=-penalty, max_score=0))
            score = total([score, -penalty])
    elif due:
        notes.append("The time of submission is unknown, so no late penalty was taken.")
    if notes:
        tests.append(_test("Notes on running your notebook", notes, visibility))
    return _document("graded", score, "Your notebook was received.", tests)
