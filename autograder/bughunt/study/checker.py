"""The full suites, run in the learner's own kernel and leaving it as it was."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import settings

from bughunt.course.course import Assignment, Course
from bughunt.course.loading import load_exercise
from bughunt.grading.judge import Judge
from bughunt.grading.proxy import Line
from bughunt.grading.search import shrink
from bughunt.learner.verdict import Evidence, Verdict
from bughunt.learner.visible import keeping_random_state, quietly
from bughunt.sandbox.calls import LocalRunner, reseed

SHRINK_SECONDS = 0.4
"""Hypothesis needs a moment to stop, and the whole search may take half a second."""
TINY_NUMBERS, TINY_DIGITS = 6, 8


class Checker:
    """Loads each exercise's suite when it is first needed, and keeps it."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self._judges: dict[str, Judge] = {}

    def check(self, exercise: str, answer: Any) -> Verdict:
        with undisturbed(self.assignment.course):
            if exercise not in self._judges:
                self._judges[exercise] = Judge(load_exercise(self.assignment, exercise))
            return full_verdict(self._judges[exercise], answer)


def full_verdict(judge: Judge, answer: Any) -> Verdict:
    """The verdict that grading gives, with a smaller counterexample if one is quickly found."""
    runner = LocalRunner(answer)
    reseed()
    verdict = judge.judge(runner)
    stored = verdict.evidence
    if stored is None or _is_tiny(stored):
        return verdict
    reference = judge.file.exercise.reference
    for test in judge.file.tests:
        if test.title == stored.law and test.strategies:
            failure = shrink(test, Line(runner, reference), SHRINK_SECONDS)
            if failure and _size(fresh := failure.evidence(reference)) < _size(stored):
                return replace(verdict, evidence=fresh)
    return verdict


def _numbers(evidence: Evidence) -> list[str]:
    return [n for _, value in evidence.inputs for n in re.findall(r"\d[\d.]*", value)]


def _is_tiny(evidence: Evidence) -> bool:
    numbers = _numbers(evidence)
    return len(numbers) <= TINY_NUMBERS and all(len(n) <= TINY_DIGITS for n in numbers)


def _size(evidence: Evidence) -> tuple[int, int]:
    numbers = _numbers(evidence)
    return len(numbers), sum(map(len, numbers))


@contextmanager
def undisturbed(course: Course) -> Iterator[None]:
    """Lend the process to the suites, then put back its random state, settings and import path."""
    generators = vars(np.random.bit_generator)
    entropy = generators["randbits"]
    profile, path = settings.get_current_profile_name(), list(sys.path)
    helpers = course.root / "assignments"
    sys.path[:0] = [str(course.root / "solutions"), str(helpers)]
    # A notebook carries only the `lab` modules that its lesson uses; a suite may need others.
    if (lab := getattr(sys.modules.get("lab"), "__path__", None)) and len(lab) == 1:
        lab.append(str(helpers / "lab"))
    try:
        with quietly(), keeping_random_state():
            yield
    finally:
        sys.path[:] = path
        settings.load_profile(profile)
        generators["randbits"] = entropy
