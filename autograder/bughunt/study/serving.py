"""Choosing a mutant that makes a good bug hunt, and writing its hints."""

import ast
import itertools
import random
import re
from collections.abc import Iterator
from functools import cached_property

from bughunt.authoring.mutants import Mutant, constants
from bughunt.authoring.slips import Kind
from bughunt.authoring.trials import Trials
from bughunt.course.course import Assignment
from bughunt.course.loading import load_assignment, load_exercise
from bughunt.course.outline import ExerciseCard
from bughunt.errors import UserError
from bughunt.grading.judge import Judge
from bughunt.grading.proxy import read_outcome
from bughunt.learner.values import numbers
from bughunt.learner.verdict import Evidence
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner
from bughunt.study.practice import PREFIX, Practice, was_served
from bughunt.study.workspace import Workspace

_CHANGES: dict[Kind, str] = {
    "comparison": "A comparison is the wrong one. Check its direction, and what happens at a tie.",
    "threshold": "A threshold is in the wrong place.",
    "constant": "A constant has the wrong value.",
    "sign": "A sign is wrong: a plus for a minus, or a minus too many or too few.",
    "operator": "Two things are combined by the wrong operator.",
    "axis": "An operation runs along the wrong axis.",
    "transpose": "A matrix is used the wrong way round.",
    "reduction": "Many numbers are reduced to one in the wrong way. A sum? A mean? An extreme?",
    "function": "The wrong function is called: one that is easily mistaken for the right one.",
    "dropped": "Something has been left out: a term, a factor or a step.",
    "added": "A value is passed through a function that has no business there.",
    "swapped": "Two things have changed places.",
    "variable": "One argument is used where another was meant.",
}
_GIVEAWAY = re.compile(
    r"\bpass\b|--|expit\(expit|return -(float|np\.flatnonzero|\w+$)| [-+*/] 0(\.0)?\b(?!\.)"
    r"|\b(?P<name>\w+) ([-+*/<>]|[=!<>]=) (?P=name)\b",
    re.MULTILINE,
)


class Pool:
    """One exercise's practice bugs, in a fixed order. They are found only as they are needed."""

    def __init__(self, assignment: Assignment, card: ExerciseCard) -> None:
        self.assignment, self.card = assignment, card
        self._found: list[tuple[Mutant, Evidence]] = []

    def name(self, index: int) -> str:
        return f"{PREFIX}{self.card.id}-{index + 1}"

    def has(self, index: int) -> bool:
        with quietly():
            self._found += itertools.islice(self._bugs, max(0, index + 1 - len(self._found)))
        return index < len(self._found)

    def wrapped(self, index: int) -> int | None:
        """The index, counted round again if there are fewer bugs. None if there are none."""
        return index % len(self._found) if self.has(index) or self._found else None

    def practice(self, index: int) -> Practice:
        mutant, evidence = self._found[index]
        lines = itertools.zip_longest(_code_lines(mutant.source), _code_lines(mutant.original))
        wrong, right = next((bug, fix) for bug, fix in lines if bug != fix)
        place = f"Look at `{wrong}`, in `{mutant.function}`."
        card = ExerciseCard(
            self.name(index),
            f"A fresh bug in {self.card.name}",
            "fix",
            self.card.name,
            self.card.contract,
            (_question(evidence), place, _CHANGES[mutant.kind]),
            f"The code had `{wrong}` in place of `{right}`.",
            mutant.source,
            mutant.original,
            {},
        )
        return Practice(1, self.assignment.id, self.card.id, card)

    @cached_property
    def _bugs(self) -> Iterator[tuple[Mutant, Evidence]]:
        judge = Judge(load_exercise(self.assignment, self.card.id))
        trials = Trials(judge)
        right = [_form(reply) for reply in judge.recording.expected]
        for mutant in _varied([m for m in trials.mutants if _looks_innocent(m)], self.card.id):
            code = trials.load(mutant)
            failure = code and trials.first_failure(code)
            if not code or not failure or code.ran_out:
                continue
            # The bug must be a silent one: no exception, no NaN, no odd shape, no constant result.
            replies = judge.recording.replay(LocalRunner(code))
            heard = dict(zip(judge.recording.calls, replies, strict=True))
            lively = all(len({heard[c] for c in calls}) > 1 for calls in trials.methods.values())
            if lively and list(map(_form, replies)) == right and not code.ran_out:
                yield mutant, failure.evidence(trials.reference)


def _form(reply: bytes) -> tuple[bool, int, bool] | None:
    outcome = read_outcome(reply)
    if (values := numbers(outcome.value)) is None:
        return None if outcome.error else (False, 0, False)
    return True, values.ndim, bool((abs(values) < float("inf")).all())


def _looks_innocent(mutant: Mutant) -> bool:
    """Nobody types 0.999, `x - x` or `+ 0` by mistake, and a reader would see it at once."""
    odd = any(value % 1 for value in constants(mutant.source) - constants(mutant.original))
    before, after = (len(_GIVEAWAY.findall(text)) for text in (mutant.original, mutant.source))
    return not odd and after <= before


def _varied(mutants: list[Mutant], seed: str) -> list[Mutant]:
    """Shuffled, with the kinds of slip taking turns."""
    kinds: dict[Kind, list[Mutant]] = {}
    for mutant in random.Random(seed).sample(mutants, len(mutants)):
        kinds.setdefault(mutant.kind, []).append(mutant)
    return [m for turn in itertools.zip_longest(*kinds.values()) for m in turn if m]


def _code_lines(source: str) -> list[str]:
    """From the last definition to the first, since a slip may leave a helper or import unused."""
    parts = [ast.unparse(node).split("\n") for node in reversed(ast.parse(source).body)]
    return [line.strip() for part in parts for line in part]


def _question(evidence: Evidence) -> str:
    inputs = ", ".join(f"`{name} = {value}`" for name, value in evidence.inputs)
    rule = f'The contract implies: "{evidence.law}"'
    if not inputs:
        return f"{rule} Does this code keep to that?"
    return f"{rule} Work out by hand what should happen for {inputs}. What does the code give?"


def _pools(workspace: Workspace, topic: str | None) -> list[Pool]:
    """In the course's order."""
    pools = [
        Pool(assignment, card)
        for assignment in workspace.assignments
        for card in assignment.outline.exercises
        if card.kind == "fix"
    ]
    if topic is None:
        return pools
    files = [file for a in workspace.assignments for file in load_assignment(a)]
    topics = {file.id: file.exercise.topic.lower() for file in files if not file.question}
    if chosen := [pool for pool in pools if topics.get(pool.card.id) == topic.strip().lower()]:
        return chosen
    known = sorted({topics.get(pool.card.id, "") for pool in pools} - {""})
    if not known:
        raise UserError("this course's exercises have no topics; leave out --topic")
    raise UserError(f"there is no topic {topic!r}; the topics are {', '.join(known)}")


def choose(workspace: Workspace, topic: str | None = None, seed: int | None = None) -> Practice:
    """A seed picks the same bug for everybody. With none, it is one that is new to the learner."""
    pools = _pools(workspace, topic)
    if seed is not None:
        for turn in range(seed, seed + len(pools)):
            pool = pools[turn % len(pools)]
            if (index := pool.wrapped(abs(seed) // len(pools))) is not None:
                return pool.practice(index)
        raise UserError("there is no exercise here that a practice bug can be made from")
    # A practice bug is one slip away from a solution, so solved exercises come first.
    entries = workspace.journal.entries()
    solved = [p for p in pools if p.card.id in entries and entries[p.card.id].status == "passed"]
    for group in (solved, [pool for pool in pools if pool not in solved]):
        unserved = [(_first_unserved(workspace, pool), pool) for pool in group]
        for index, pool in sorted(unserved, key=lambda pair: pair[0]):
            if pool.has(index):
                return pool.practice(index)
    raise UserError(f"you have had every practice bug{' on this topic' * bool(topic)}")


def _first_unserved(workspace: Workspace, pool: Pool) -> int:
    return next(n for n in itertools.count() if not was_served(workspace, pool.name(n)))
