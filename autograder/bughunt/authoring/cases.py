"""Drawing an exercise's stored cases."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from bughunt.authoring.visible import visible_checks
from bughunt.course.bank import Bank
from bughunt.course.loading import Case, ExerciseFile, HiddenTest
from bughunt.grading import search
from bughunt.grading.judge import Judge
from bughunt.grading.law import try_case, written_law
from bughunt.grading.proxy import Line, read_outcome
from bughunt.learner.values import dumps, loads
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner

DRAWN_CASES, POOL = 100, 350
SHRINK_SECONDS = 1.0
TINY = 4
"""A counterexample with so few numbers is not worth shrinking."""
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d+)?")


def draw_bank(file: ExerciseFile) -> Bank:
    cases = {}
    for test in file.tests:
        try:
            cases[test.name] = _cases(file, test)
        except Exception as error:
            raise file.blame(error, f"drawing cases for {test.name}: ", test.function) from None
    judge = Judge(file, cases)
    if any(read_outcome(reply).changed for reply in judge.recording.expected):
        raise file.error("the reference changes its input", file.exercise.reference)
    return Bank(cases, visible_checks(judge))


def _spread(pool: Sequence[Case]) -> list[Case]:
    """Half as they were drawn, and half chosen for the numbers that they add.

    Hypothesis repeats and varies what it has drawn. That suits a search, but a hundred of its
    cases can miss a whole range, such as every margin between 0.5 and 1.
    """
    numbers = [list(map(float, _NUMBER.findall(dumps(case)))) for case in pool]
    ranges = [{round(np.arcsinh(value) * 12) for value in found} for found in numbers]
    chosen = list(range(len(pool)))[: DRAWN_CASES // 2]
    seen = Counter(bucket for index in chosen for bucket in ranges[index])

    def novelty(index: int) -> float:
        return sum(1 / (1 + seen[bucket]) ** 2 for bucket in ranges[index]) / len(
            numbers[index] or [0]
        )

    rest = list(range(len(chosen), len(pool)))
    while rest and len(chosen) < DRAWN_CASES:
        chosen.append(max(rest, key=novelty))
        rest.remove(chosen[-1])
        seen.update(ranges[chosen[-1]])
    return [pool[index] for index in chosen]


def _cases(file: ExerciseFile, test: HiddenTest) -> list[Case]:
    """Written cases, drawn ones, and a small counterexample to each known bug; smallest first."""
    cases: list[Case] = loads(dumps(test.written_cases()))
    if test.strategies:
        cases += _spread(search.draw(test, file.exercise.reference, POOL))
        law = written_law(test, [])
        for mistake in file.wrongs:
            line = Line(LocalRunner(mistake.code), file.exercise.reference)
            with quietly():
                ordered = sorted(cases, key=search.size)
                first = next((c for c in ordered if try_case(law, line, c)), None)
            if first and search.size(first)[0] > TINY:
                smaller = search.shrink(test, line, SHRINK_SECONDS)
                cases += [smaller.case] if smaller else []
    return sorted({dumps(case): case for case in cases}.values(), key=search.size)
