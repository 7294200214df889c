"""Holding one answer against one exercise's laws, and deciding its credit."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bughunt.course.bank import read_bank
from bughunt.course.loading import Case, ExerciseFile, located
from bughunt.grading import law as laws
from bughunt.grading.curves import Curves
from bughunt.grading.diagnosis import Behaviour, Diagnostician
from bughunt.grading.law import Failure, try_case
from bughunt.grading.proxy import Line
from bughunt.grading.recording import Recording
from bughunt.learner.verdict import Verdict
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner, Runner, Stopped
from bughunt.sandbox.channel import is_value_alone

REMEMBERED_VERDICTS = 2000


@dataclass(frozen=True)
class Hearing:
    """An answer's replies to the recorded calls, and its first failure of each law."""

    behaviour: Behaviour
    failures: tuple[Failure, ...]


class Judge:
    """Prepared once per exercise; then judges any number of answers."""

    def __init__(self, file: ExerciseFile, cases: Mapping[str, Sequence[Case]] | None = None):
        self.file = file
        exercise = file.exercise
        cases = read_bank(file).cases if cases is None else cases
        self.laws = [laws.written_law(test, cases[test.name]) for test in file.tests]
        with quietly():
            self.recording = Recording(exercise.reference, self.laws)
        if failure := self.recording.failure:
            lead = f"the reference fails {failure.law.name}: "
            raise located(failure.error, file.assignment.folder.parent, lead)
        subjects = sorted(exercise.subjects, key=lambda subject: not subject.right)
        self.laws += [laws.trial(subject) for subject in subjects]
        self._uses = dict(self.recording.uses)
        if exercise.kind == "fix":
            alone = laws.leaves_inputs_alone(exercise.reference, self.recording.calls)
            place = {call: index for index, call in enumerate(self.recording.calls)}
            self.laws.append(alone)
            self._uses[alone.name] = [(place[case["call"]],) for case in alone.cases]
        self._verdicts: dict[bytes, Verdict] = {}
        self._hearings: dict[Any, Hearing] = {}

    def judge(self, runner: Runner) -> Verdict:
        """The whole verdict: credit, evidence, diagnosis and curve."""
        with quietly():
            try:
                verdict = self._judge(runner)
            except Stopped as stop:
                return Verdict("failed", diagnosis="did-not-finish", advice=f"Your code {stop}.")
            if verdict.status == "failed" and self.file.exercise.plots:
                return replace(verdict, curve=self._curves.draw(runner))
        return verdict

    def hear(self, runner: Runner, first_only: bool = False) -> Hearing:
        """Only the failures: enough to know whether an answer is right."""
        with quietly():
            replies = self.recording.replay(runner)
            return self._hear(self.recording.line(runner, replies), replies, first_only)

    def hear_known(self, code: Any) -> Hearing:
        """`hear` for one of the exercise file's own answers, remembered."""
        if code not in self._hearings:
            self._hearings[code] = self.hear(LocalRunner(code))
        return self._hearings[code]

    def _judge(self, runner: Runner) -> Verdict:
        replies = self.recording.replay(runner)
        digest = hashlib.sha256(repr(list(map(len, replies))).encode() + b"".join(replies)).digest()
        if digest in self._verdicts:
            return self._verdicts[digest]
        line = self.recording.line(runner, replies)
        verdict = self._conclude(self._hear(line, replies))
        # Equal replies mean an equal verdict only if nothing else was asked of the answer.
        if not line.went_live and len(self._verdicts) < REMEMBERED_VERDICTS:
            self._verdicts[digest] = verdict
        return verdict

    def _hear(self, line: Line, replies: list[bytes], first_only: bool = False) -> Hearing:
        pairs = zip(replies, self.recording.expected, strict=True)
        same = {index for index, (reply, expected) in enumerate(pairs) if reply == expected}
        harmless = {index for index, reply in enumerate(replies) if is_value_alone(reply)}
        failures = []
        for law in self.laws:
            passing = harmless if law.name == laws.LEAVES_INPUTS else same
            for case, used in zip(law.cases, self._uses.get(law.name, [None]), strict=True):
                # The reference passes, so a case that got its very bytes would pass too.
                if used is not None and passing.issuperset(used):
                    continue
                if failure := try_case(law, line, case):
                    failures.append(failure)
                    break
            if failures and first_only:
                break
        return Hearing(Behaviour(replies, [f.place for f in failures]), tuple(failures))

    def _conclude(self, hearing: Hearing) -> Verdict:
        broken = {failure.law.name for failure in hearing.failures}
        held = tuple((law.title, law.name not in broken) for law in self.laws)
        if not broken:
            return Verdict("passed", 1.0, laws=held)
        diagnosis, advice = self._diagnostician.diagnose(hearing.behaviour) or (None, None)
        return Verdict(
            "failed",
            self.credit(broken),
            diagnosis,
            advice,
            hearing.failures[0].evidence(self.file.exercise.reference),
            held,
            behaviour=hearing.behaviour.signature(),
        )

    def credit(self, broken: set[str]) -> float:
        """Each law that the starter breaks earns a share; each other law broken costs one."""
        if any(law.essential and law.name in broken for law in self.laws):
            return 0.0
        earning = len(self.hear_known(self.file.starter.code).failures)
        return max(0.0, 1 - len(broken) / earning) if earning else float(not broken)

    @cached_property
    def _diagnostician(self) -> Diagnostician:
        return Diagnostician(self.file, self.recording, lambda c: self.hear_known(c).behaviour)

    @cached_property
    def _curves(self) -> Curves:
        return Curves(self.file.exercise)
