"""Drawing an exercise's stored cases."""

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

DRAWN_CASES = 100
SHRINK_SECONDS = 1.0
TINY = 4
"""A counterexample with so few numbers is not worth shrinking."""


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


def _cases(file: ExerciseFile, test: HiddenTest) -> list[Case]:
    """Written cases, drawn ones, and a small counterexample to each known bug; smallest first."""
    cases: list[Case] = loads(dumps(test.written_cases()))
    if test.strategies:
        cases += search.draw(test, file.exercise.reference, DRAWN_CASES)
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
