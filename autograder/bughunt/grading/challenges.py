"""General diagnoses for find-the-input and write-the-test answers."""

from collections.abc import Sequence, Set

from bughunt.course.loading import ExerciseFile
from bughunt.grading import forms
from bughunt.grading.law import trial
from bughunt.grading.sample import Finding, Result
from bughunt.suite.exercise import Subject

Places = Sequence[tuple[str, int | None]]
"""Each broken law, with its failed assertion, or None if an exception ended it."""


def of_an_input(
    file: ExerciseFile, results: Sequence[Result], places: Places, starter_breaks: Set[str]
) -> Finding | None:
    subject = f"`{file.name}`"
    if failed := [result for result in results if result.error]:
        lead = f"{subject} raises {forms.exception(failed)} before it returns an input"
        return "raises", f"{lead}. It should only build the input; call it yourself to see why."
    if results and all(result.value is None for result in results):
        return "returns-nothing", f"{subject} returns None. Is a `return` missing?"
    # The starter is a fair try that exposes nothing, so the laws that it keeps are the rules.
    rules = [line for name, line in places if name not in starter_breaks]
    if rules and all(line is None for line in rules):
        lead = f"What {subject} returns cannot be read as an input"
        return "unreadable-input", f"{lead}. Give it the same parts, in the starter's order."
    if rules:
        lead = "Your input breaks a rule that the starter's input keeps, so it does not count"
        advice = "The bug can be exposed by an input that the contract allows."
        return "input-not-allowed", f"{lead}, whatever it does to the code. {advice}"
    return None


def of_a_test(subjects: Sequence[Subject], places: Places) -> Finding | None:
    lines = dict(places)
    broken = [(s, lines[name]) for s in subjects if (name := trial(s).name) in lines]
    rejected = [subject for subject, _ in broken if subject.right]
    missed = [subject for subject, _ in broken if not subject.right]
    accepted = [subject for subject in subjects if subject.right and subject not in rejected]
    if crashed := [subject for subject, line in broken if subject.right and line is None]:
        lead = "Your test stops with an exception that is not a failed `assert`"
        if accepted:
            advice = "It assumes something about the result that the contract does not promise."
            return (
                "test-crashes",
                f"{lead} on a right version that {crashed[0].description}. {advice}",
            )
        advice = "Run it on a version that you trust, and read the traceback."
        return "test-crashes", f"{lead}, even on a right version. {advice}"
    if rejected and accepted:
        lead = f"Your test accepts a right version that {accepted[0].description}"
        advice = "One of your asserts demands something that the contract leaves free."
        return "too-strict", f"{lead}, but not one that {rejected[0].description}. {advice}"
    if rejected and missed:
        lead = "Your test fails every right version, and yet passes a wrong one that"
        advice = "So one of your asserts expects what the contract does not say."
        return "expects-a-bug", f"{lead} {missed[0].description}. {advice}"
    if rejected:
        lead = "Every version fails your test, right or wrong, so one of your asserts is itself"
        advice = "Check each expected value against the contract, and leave room for rounding."
        return "rejects-everything", f"{lead} at fault. {advice}"
    if missed:
        wrong = sum(not subject.right for subject in subjects)
        lead = f"Your test accepts every right version, but catches {wrong - len(missed)} of the"
        advice = (
            f"Write a version that {missed[0].description}, find an input on which it breaks the "
            "contract, and assert the right result there."
        )
        return "misses-bugs", f"{lead} {wrong} wrong ones. {advice}"
    return None
