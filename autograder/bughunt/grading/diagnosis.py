"""Naming a wrong answer's mistake from what it does, never from how it is written."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from bughunt.course.loading import ExerciseFile
from bughunt.grading import patterns
from bughunt.grading.law import named_arguments
from bughunt.grading.proxy import read_outcome
from bughunt.grading.recording import Recording
from bughunt.learner.values import alike, numbers, show
from bughunt.sandbox.channel import Outcome
from bughunt.suite.exercise import Mistake

SIGNATURE_CALLS = 40


class Behaviour:
    """An answer's replies to the recorded calls, and the assertions that it failed."""

    def __init__(self, replies: Sequence[bytes], places: Sequence[tuple[str, int | None]]) -> None:
        self.replies, self.places = replies, tuple(places)
        self.broken = {name for name, _ in places}
        self._outcomes: dict[int, Outcome] = {}

    def outcome(self, index: int) -> Outcome:
        outcome = self._outcomes.get(index) or read_outcome(self.replies[index])
        if len(self.replies[index]) < 10_000:  # a decoded value can be far larger than its bytes
            self._outcomes[index] = outcome
        return outcome

    def signature(self) -> str:
        """Equal for answers that break the same laws and agree to five digits on a sample."""
        parts = sorted(self.broken)
        for index in range(0, len(self.replies), len(self.replies) // SIGNATURE_CALLS + 1):
            outcome = self.outcome(index)
            values = numbers(outcome.value)
            digits = [] if values is None else values.ravel()[:8].round(8).tolist()
            parts += [_error_type(outcome), *(f"{digit + 0.0:.5g}" for digit in digits)]
            parts.append(show(outcome.value) if values is None else str(values.shape))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _error_type(outcome: Outcome) -> str:
    return "" if outcome.error is None else outcome.error.split(" ")[0].rstrip(":") or "Error"


class Diagnostician:
    def __init__(
        self, file: ExerciseFile, recording: Recording, behaviour_of: Callable[[Any], Behaviour]
    ) -> None:
        self.file, self.exercise = file, file.exercise
        self.behaviour_of = behaviour_of
        self.calls = [named_arguments(self.exercise.reference, call) for call in recording.calls]
        self.methods: dict[str, list[int]] = {}
        for index, (method, _) in enumerate(self.calls):
            self.methods.setdefault(method, []).append(index)
        self._telling: dict[Mistake, list[int]] = {}

    def diagnose(self, answer: Behaviour) -> tuple[str, str] | None:
        """A known mistake that the answer matches, else a pattern that holds on every call."""
        # A mistake that explains more broken laws is the better match.
        wrongs = sorted(self.file.wrongs, key=lambda w: -len(self.behaviour_of(w.code).broken))
        matches = [mistake for mistake in wrongs if self._matches(answer, mistake)]
        if len(matches) > 1:
            everything = range(len(self.calls))
            matches.sort(
                key=lambda w: not self._agree(answer, self.behaviour_of(w.code), everything)
            )
        if matches:
            return matches[0].id, matches[0].advice
        return self._pattern(answer) if self.exercise.kind == "fix" else None

    def _matches(self, answer: Behaviour, mistake: Mistake) -> bool:
        known = self.behaviour_of(mistake.code)
        if self.exercise.kind != "fix":  # no two inputs or tests are equal, but their flaws can be
            return answer.places == known.places
        if not known.broken or not answer.broken >= known.broken:
            return False
        return self._agree(answer, known, self._telling_calls(mistake))

    def _agree(self, one: Behaviour, other: Behaviour, calls: Iterable[int]) -> bool:
        return all(self._same(one, other, index) for index in calls)

    def _same(self, one: Behaviour, other: Behaviour, index: int) -> bool:
        if one.replies[index] == other.replies[index]:
            return True
        a, b = one.outcome(index), other.outcome(index)
        if _error_type(a) != _error_type(b) or a.changed.keys() != b.changed.keys():
            return False
        return alike(a.value, b.value, *self.exercise.tolerance, self.exercise.unordered)

    @cached_property
    def _rights(self) -> list[Behaviour]:
        return [self.behaviour_of(code) for code in self.file.rights]

    @cached_property
    def _disputed(self) -> set[int]:
        """The calls on which right answers differ, such as at a kink."""
        reference, *others = self._rights
        everything = range(len(self.calls))
        return {i for i in everything if not all(self._same(o, reference, i) for o in others)}

    @cached_property
    def _several_conventions(self) -> bool:
        """Right answers differ on most calls, so only a whole answer can be called wrong."""
        return any(
            2 * len(self._disputed.intersection(calls)) > len(calls)
            for calls in self.methods.values()
        )

    def _telling_calls(self, mistake: Mistake) -> list[int]:
        """The calls that an answer must share with a mistake, the most revealing first.

        Methods that the mistake has right are left out, and so are free choices, so that it is
        recognised beside another mistake or another valid subgradient.
        """
        if mistake not in self._telling:
            known = self.behaviour_of(mistake.code)
            calls = list(range(len(self.calls)))
            wrong = {i for i in calls if not any(self._same(known, r, i) for r in self._rights)}
            if wrong and not self._several_conventions:
                methods = {self.calls[index][0] for index in wrong}
                free = self._disputed - wrong
                calls = [i for i in calls if self.calls[i][0] in methods and i not in free]
            self._telling[mistake] = sorted(calls, key=lambda index: index not in wrong)
        return self._telling[mistake]

    @cached_property
    def _facets(self) -> list[dict[str, Any]]:
        facets = self.exercise.facets or dict
        return [patterns.row_facets(facets(arguments)) for _, arguments in self.calls]

    def _pattern(self, answer: Behaviour) -> tuple[str, str] | None:
        def misses(right: Behaviour, calls: Iterable[int]) -> set[int]:
            return {index for index in calls if not self._same(answer, right, index)}

        right, skipped = self._rights[0], self._disputed
        if self._several_conventions:  # compare with the convention that the answer is nearest
            sample = range(0, len(self.calls), 7)
            right, skipped = min(self._rights, key=lambda r: len(misses(r, sample))), set()
        for method, calls in self.methods.items():
            # A free choice is no evidence, unless the answer gives nothing usable there.
            calls = [i for i in calls if i not in skipped or patterns.unusable(answer.outcome(i))]
            if not (wrong := misses(right, calls)):
                continue
            observations = [
                patterns.Observation(
                    self.calls[i][1],
                    self._facets[i],
                    answer.outcome(i),
                    right.outcome(i),
                    i in wrong,
                )
                for i in calls
            ]
            subject = f"`{method or self.file.name}`"
            if found := patterns.find(subject, observations, self.exercise):
                return found
        return None
