"""Holding the mutants of an exercise's reference against its suite."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal

from bughunt.authoring.leash import Leashed
from bughunt.authoring.mutants import Mutant, constants, mutants
from bughunt.authoring.pasting import as_case, as_example
from bughunt.authoring.probes import domains
from bughunt.authoring.rivals import Rivals
from bughunt.course.loading import Case
from bughunt.grading import search
from bughunt.grading.judge import Judge
from bughunt.grading.law import Failure, Law, named_arguments, try_case
from bughunt.grading.proxy import Line, parameters, read_outcome
from bughunt.learner.values import show
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner, perform, unpack_call
from bughunt.sandbox.channel import Outcome

FRESH_CASES = 500
PATIENCE = 50
"""A mutant may take this many times the steps of the reference's longest call."""


@dataclass(frozen=True)
class Survivor:
    """A mutant that is wrong, and that the suite accepts."""

    function: str
    diff: str
    inputs: dict[str, str]
    expected: str | None
    actual: str | None
    case: str
    """Code to paste into the exercise file."""


Fate = Literal["cannot run", "killed", "equivalent"] | Survivor


def _shown(outcome: Outcome) -> str:
    changed = ", and changes its input" if outcome.changed else ""
    return f"raises {outcome.error}" if outcome.error else show(outcome.value) + changed


class Trials:
    def __init__(self, judge: Judge) -> None:
        self.judge, self.file = judge, judge.file
        self.reference = self.file.exercise.reference
        self.source = self.file.answer_source(self.reference).text()
        self.methods: dict[str, list[bytes]] = {}
        for call in judge.recording.calls:
            self.methods.setdefault(unpack_call(call)[0], []).append(call)
        with quietly():
            copied = Leashed(self.source, self.file.name, 10**9)
            if failure := self.first_failure(copied):
                problem = f"copied into a notebook, the reference fails {failure.law.name}"
                raise self.file.error(f"{problem}: {failure.error}")
        self.longest = copied.longest

    @cached_property
    def mutants(self) -> list[Mutant]:
        labels = {
            name
            for domain in domains(self.judge.recording.calls)
            for position, name in enumerate(parameters(self.reference, domain.calls[0][0]))
            if position in domain.arguments and domain.arguments[position].discrete
        }
        return mutants(self.source, frozenset(labels))

    def load(self, mutant: Mutant) -> Leashed | None:
        """None if it cannot run at all: some method raises, whatever it is given."""
        try:
            code = Leashed(mutant.source, self.file.name, 10_000 + PATIENCE * self.longest)
        except Exception:
            return None
        for calls in self.methods.values():
            if all(read_outcome(perform(code, call)).error and not code.ran_out for call in calls):
                return None
        return code

    def first_failure(self, code: Any, laws: list[Law] | None = None) -> Failure | None:
        line = Line(LocalRunner(code), self.reference)
        for law, case in _by_turns(self.judge.laws if laws is None else laws):
            if failure := try_case(law, line, case):
                return failure
        return None

    def fate(self, mutant: Mutant) -> Fate:
        with quietly():
            code = self.load(mutant)
            if code is None:
                return "cannot run"
            if self.first_failure(code):
                return "killed"
            return self._convict(mutant, code) or "equivalent"

    def _convict(self, mutant: Mutant, code: Leashed) -> Survivor | None:
        difference, differs = self._rivals.compare(code)
        if difference:
            arguments = named_arguments(self.reference, difference.call)[1]
            return Survivor(
                mutant.function,
                mutant.diff,
                {name: show(value) for name, value in arguments.items()},
                _shown(difference.expected),
                _shown(difference.actual),
                as_case(self.judge, code, difference),
            )
        unrecorded = any(None in uses for uses in self.judge.recording.uses.values())
        if (differs or unrecorded) and (failure := self.first_failure(code, self._fresh_laws)):
            seen, case = failure.evidence(self.reference), as_example(failure.law, failure.case)
            inputs = dict(seen.inputs)
            return Survivor(mutant.function, mutant.diff, inputs, seen.expected, seen.actual, case)
        return None

    @cached_property
    def _rivals(self) -> Rivals:
        marks = constants(self.source).union(*(constants(m.source) for m in self.mutants))
        return Rivals(self.judge, marks, 100 + 3 * self.longest)

    @cached_property
    def _fresh_laws(self) -> list[Law]:
        """New cases for the laws whose calls no comparison can judge."""
        uses, laws = self.judge.recording.uses, {law.name: law for law in self.judge.laws}
        found = []
        for test in self.file.tests:
            free = test.name in self.file.exercise.open_laws or None in uses[test.name]
            if free and test.strategies:
                law, line = laws[test.name], Line(LocalRunner(self.reference), self.reference)
                drawn = search.draw(test, self.reference, FRESH_CASES, start=1)
                cases = [case for case in drawn if not try_case(law, line, case)]
                found.append(Law(law.name, law.title, law.body, sorted(cases, key=search.size)))
        return found


def _by_turns(laws: list[Law]) -> Iterator[tuple[Law, Case]]:
    """Each law's smallest case, then each one's next: most mutants fall in the first round."""
    for cases in zip_longest(*(law.cases for law in laws)):
        yield from ((law, c) for law, c in zip(laws, cases, strict=True) if c is not None)
