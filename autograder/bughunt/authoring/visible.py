"""Choosing the few checks that a released notebook carries.

They must accept every right answer and reject the starter and every known wrong fix.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import combinations, islice
from typing import Any

from bughunt.course.loading import ExerciseFile
from bughunt.grading.judge import Judge
from bughunt.grading.law import Failure, named_arguments, trial
from bughunt.learner import visible
from bughunt.learner.values import alike, dumps, loads
from bughunt.sandbox.calls import unpack_call
from bughunt.suite.exercise import Mistake

SAMPLE_POSITIONS = (0.1, 0.5)
"""Where in each law's cases, which run from small to large, the ordinary samples are taken."""


def visible_checks(judge: Judge) -> dict[str, Any]:
    file, exercise = judge.file, judge.file.exercise
    failures = {wrong: judge.hear_known(wrong.code).failures for wrong in file.wrongs}
    for code in file.rights:
        for failure in judge.hear_known(code).failures:
            raise file.error(f"this right answer fails {failure.law.name}: {failure.error}", code)
    for wrong in file.wrongs:
        if not failures[wrong]:
            raise file.error("this wrong answer passes every test", wrong.code)

    checks: dict[str, Any] = {"tolerance": exercise.tolerance, "unordered": exercise.unordered}
    checks["programs"] = _programs(judge, [[f.law.name for f in fs] for fs in failures.values()])
    chosen: dict[tuple[bytes, ...], dict[str, Any]] = {}
    witnesses: dict[Any, tuple[tuple[bytes, ...], Failure]] = {}
    if exercise.kind == "fix":
        for wrong, found in failures.items():
            storable = [failure for failure in found if None not in failure.calls]
            if not storable:
                raise file.error("to be shown in a notebook, pass functions as Formula", wrong.code)
            calls = tuple(dict.fromkeys(call for call in storable[0].calls if call))
            chosen.setdefault(
                calls, _case(file, storable[0].law.name, storable[0].law.title, calls)
            )
            witnesses[wrong] = (calls, storable[0])
        for test in file.tests:
            uses = judge.recording.uses[test.name]
            for used in filter(None, (uses[int(at * len(uses))] for at in SAMPLE_POSITIONS)):
                calls = _calls(judge, used)
                chosen.setdefault(calls, _case(file, test.name, test.title, calls))
        for one, other in combinations(file.wrongs, 2):
            if not any(_separates(checks, case, one, other) for case in chosen.values()):
                found_cases = _differing(judge, one, other)
                chosen |= islice(
                    (c for c in found_cases if _separates(checks, c[1], one, other)), 1
                )
    checks["cases"] = list(chosen.values())
    checks["mistakes"] = []
    for wrong in file.wrongs:
        calls, witness = witnesses.get(wrong, ((), None))
        seen, flaws = visible.examine(checks, wrong.code)
        checks["mistakes"].append(
            {
                "id": None if wrong is file.starter else wrong.id,  # its id names the bug
                "seen": seen,
                "flaws": [place for place, _ in flaws],
                "case": list(chosen).index(calls) if witness else None,
                "evidence": witness and asdict(witness.evidence(exercise.reference)),
            }
        )
    stored: dict[str, Any] = loads(dumps(checks))
    _prove(file, stored)
    return stored


def _separates(checks: dict[str, Any], case: dict[str, Any], *mistakes: Mistake) -> bool:
    """Two mistakes that agree on every visible case could not be told apart in the notebook."""
    with visible.quietly():
        one, other = ([visible.observe(m.code, call) for call in case["calls"]] for m in mistakes)
        return not visible.same(one, other, checks["tolerance"][0], checks)


def _differing(judge: Judge, *mistakes: Mistake) -> Iterator[tuple[tuple[bytes, ...], Any]]:
    one, other = (judge.hear_known(mistake.code).behaviour.replies for mistake in mistakes)
    for test in judge.file.tests:
        for used in filter(None, judge.recording.uses[test.name]):
            if any(one[index] != other[index] for index in used):
                calls = _calls(judge, used)
                yield calls, _case(judge.file, test.name, test.title, calls)


def _calls(judge: Judge, used: Sequence[int]) -> tuple[bytes, ...]:
    return tuple(judge.recording.calls[index] for index in dict.fromkeys(used))


def _case(file: ExerciseFile, law: str, title: str, calls: Sequence[bytes]) -> dict[str, Any]:
    exercise = file.exercise
    stored = []
    for packed in calls:
        method, args, kwargs = unpack_call(packed)
        names = list(named_arguments(exercise.reference, packed)[1])
        accepted: list[Any] = []
        call = {"method": method, "args": args, "kwargs": kwargs, "names": names}
        for code in () if law in exercise.open_laws else file.rights:
            with visible.quietly():
                value = visible.observe(code, call)[0]
                if not any(
                    alike(value, a, *exercise.tolerance, exercise.unordered) for a in accepted
                ):
                    accepted.append(value)
        stored.append(call | {"accepted": accepted})
    return {"law": title, "calls": stored}


def _programs(judge: Judge, broken: Sequence[list[str]]) -> list[dict[str, str]]:
    """`broken` names the laws that each known wrong answer breaks."""
    file, exercise = judge.file, judge.file.exercise
    if exercise.kind == "input":
        codes = [(test.title, "referee", test.function) for test in file.tests]
    else:
        subjects = sorted(exercise.subjects, key=lambda subject: not subject.right)
        needed = {names[0] for names in broken}
        for one, other in combinations(broken, 2):  # enough to tell any two apart
            if needed.isdisjoint(difference := set(one) ^ set(other)):
                needed.update(sorted(difference)[:1])
        codes = [
            (trial(s).title, "right" if s.right else "wrong", s.code)
            for s in subjects
            if trial(s).name in needed or s is subjects[0]
        ]
    programs = []
    for title, role, code in codes:
        source = file.source(code, "program")
        if any("bughunt" in line or "pytest" in line for line in source.imports):
            raise file.error("this runs in released notebooks: use plain asserts only", code)
        programs.append({"law": title, "role": role, "source": source.text()})
    return programs


def _prove(file: ExerciseFile, checks: dict[str, Any]) -> None:
    for code in file.rights:
        if evidence := visible.judge(checks, code).evidence:
            raise file.error(f"the visible checks reject this right answer: {evidence.law}", code)
    for wrong in file.wrongs:
        if visible.judge(checks, wrong.code).status == "passed":
            raise file.error("the visible checks accept this wrong answer", wrong.code)
