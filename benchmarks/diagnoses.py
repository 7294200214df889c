"""How often a wrong answer gets a diagnosis: python benchmarks/diagnoses.py SET.json.

A set is a JSON list of {"assignment", "exercise", "source", "mistake"}. Those in wrong_answers/
are synthetic: a model wrote them from the lessons alone, without seeing any diagnosis. Whether
advice is true takes reading, so each is printed beside the mistake that was meant.

The sources run in this process, unconfined. Use `bughunt grade` for students' work.
"""

import argparse
import json
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from bughunt.course.course import BUNDLED, Course
from bughunt.course.loading import load_exercise
from bughunt.grading.judge import Judge
from bughunt.learner.verdict import Verdict
from bughunt.sandbox.calls import LocalRunner

PASSED, KNOWN, GENERAL, NONE = OUTCOMES = (
    "passed",
    "diagnosed by a known wrong fix",
    "diagnosed by a general pattern",
    "undiagnosed",
)


@cache
def judge_of(assignment: str, exercise: str) -> Judge:
    return Judge(load_exercise(Course(BUNDLED).assignment(assignment), exercise))


def verdict_on(judge: Judge, source: str) -> Verdict:
    names: dict[str, Any] = {"np": np}
    exec(source, names)
    return judge.judge(LocalRunner(names[judge.file.name]))


def outcome(judge: Judge, verdict: Verdict) -> str:
    if verdict.status == "passed":
        return PASSED
    if verdict.diagnosis is None:
        return NONE
    return KNOWN if verdict.diagnosis in {wrong.id for wrong in judge.file.wrongs} else GENERAL


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a JSON file of wrong answers")
    answers = json.loads(parser.parse_args().set.read_text("utf-8"))
    counts: Counter[str] = Counter()
    for number, answer in enumerate(answers, 1):
        judge = judge_of(answer["assignment"], answer["exercise"])
        verdict = verdict_on(judge, answer["source"])
        counts[found := outcome(judge, verdict)] += 1
        print(f"{number}. {answer['exercise']}: {found}\n   mistake: {answer['mistake']}")
        if verdict.diagnosis:
            print(f"   {verdict.diagnosis}: {verdict.advice}")
    print()
    for name in OUTCOMES:
        print(f"{counts[name]:4} of {len(answers)}  {name}")
    return int(counts[PASSED] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
