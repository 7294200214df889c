"""Proving an exercise's suite: it accepts what is right, and rejects and names what is wrong."""

import inspect
import multiprocessing
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from bughunt.authoring.trials import Survivor, Trials
from bughunt.course.bank import read_bank
from bughunt.course.course import Assignment, Course
from bughunt.course.loading import ExerciseFile, load_assignment, load_exercise
from bughunt.errors import UserError
from bughunt.grading.judge import Judge
from bughunt.grading.law import named_arguments
from bughunt.grading.proxy import Answer, Line, parameters, read_outcome
from bughunt.sandbox.calls import LocalRunner


@dataclass(frozen=True)
class Proof:
    """What `verify` found out about one exercise."""

    exercise: str
    rights: int
    wrongs: int
    problems: list[str]
    """Known answers that are judged wrongly."""
    notes: list[str] = field(default_factory=list)
    killed: int = 0
    equivalent: list[str] = field(default_factory=list)
    """As diffs."""
    survivors: list[Survivor] = field(default_factory=list)

    @property
    def mutants(self) -> int:
        return self.killed + len(self.equivalent) + len(self.survivors)

    @property
    def sound(self) -> bool:
        return not self.problems and not self.survivors


def verify(assignments: Sequence[Assignment], jobs: int = 1) -> Iterator[Proof]:
    """A proof for each exercise, in order. A stale build is refused before any is tried."""
    files = [file for a in assignments for file in load_assignment(a) if not file.question]
    for file in files:
        read_bank(file)
    if jobs == 1 or len(files) <= 2:
        yield from map(prove, files)
        return
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, len(files)), context)
    try:
        names = [(file.assignment.course.root, file.assignment.id, file.id) for file in files]
        yield from pool.map(_prove_by_name, *zip(*names, strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def _prove_by_name(root: Path, assignment: str, exercise: str) -> Proof:
    return prove(load_exercise(Course(root).assignment(assignment), exercise))


def prove(file: ExerciseFile) -> Proof:
    judge = Judge(file)
    known = (file.id, len(file.rights), len(file.wrongs), [*_misjudged(judge), *_faults(judge)])
    if file.exercise.kind != "fix":
        return Proof(*known)
    trials = Trials(judge)
    fates = [(mutant, trials.fate(mutant)) for mutant in trials.mutants]
    return Proof(
        *known,
        notes=list(_rewarded_junk(judge, list(trials.methods))),
        killed=sum(fate == "killed" for _, fate in fates),
        equivalent=[mutant.diff for mutant, fate in fates if fate == "equivalent"],
        survivors=[fate for _, fate in fates if isinstance(fate, Survivor)],
    )


def _misjudged(judge: Judge) -> Iterator[str]:
    file = judge.file
    for code in file.rights:
        if evidence := judge.judge(LocalRunner(code)).evidence:
            yield str(file.error(f"this right answer breaks a law: {evidence.law}", code))
    for wrong in file.wrongs:
        verdict = judge.judge(LocalRunner(wrong.code))
        if verdict.status == "passed":
            yield str(file.error(f"{wrong.id} passes every test", wrong.code))
        elif wrong is file.starter and verdict.credit:
            yield str(file.error(f"the starter earns {verdict.credit:.0%}", wrong.code))
        elif verdict.diagnosis != wrong.id:
            problem = f"{wrong.id} is diagnosed as {verdict.diagnosis or 'nothing'}"
            advice = "add a case that tells them apart, or keep only one"
            yield str(file.error(f"{problem}; {advice}", wrong.code))


def _faults(judge: Judge) -> Iterator[str]:
    """What grading would get past in silence, at the cost of worse feedback."""
    file, exercise = judge.file, judge.file.exercise
    for code in (*file.rights, *(wrong.code for wrong in file.wrongs)):
        try:
            file.answer_source(code)
        except UserError as error:
            yield str(error)
        errors = [read_outcome(reply).error for reply in judge.hear_known(code).behaviour.replies]
        if errors and all(re.match("NameError|AttributeError", error or "") for error in errors):
            yield str(file.error(f"this answer never runs: {errors[0]}", code))
    answer = Answer(Line(LocalRunner(exercise.reference), exercise.reference))
    try:
        for plot in exercise.plots:
            plot.value(answer, plot.low)
        if exercise.facets:
            for call in judge.recording.calls:
                exercise.facets(named_arguments(exercise.reference, call)[1])
    except Exception as error:
        yield str(file.blame(error, "a plot or facets= fails on the reference: "))


def _rewarded_junk(judge: Judge, methods: Sequence[str]) -> Iterator[str]:
    reference = judge.file.exercise.reference

    def filled(value: float, method: str, *args: Any) -> Any:
        right = getattr(reference, method) if method else reference
        return np.full(np.shape(right(*args)), value)

    def argument(name: str, method: str, *args: Any) -> Any:
        return dict(zip(parameters(reference, method), args, strict=False))[name]

    junk: dict[str, Callable[..., Any]] = {
        "zeros": partial(filled, 0.0),
        "ones": partial(filled, 1.0),
        "the number 0": lambda *_: 0.0,
        "an empty list": lambda *_: [],
    }
    for name in dict.fromkeys(name for m in methods for name in parameters(reference, m)):
        junk[f"its argument `{name}`"] = partial(argument, name)
    for what, body in junk.items():
        answer: Any = partial(body, "")
        if inspect.isclass(reference):
            answer = SimpleNamespace(**{method: partial(body, method) for method in methods})
        broken = judge.hear(LocalRunner(answer)).behaviour.broken
        if credit := judge.credit(broken):
            yield f"returning {what} earns {credit:.0%}"
