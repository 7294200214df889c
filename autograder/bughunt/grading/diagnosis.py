"""Naming a wrong answer's mistake from what it does, never from how it is written."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from bughunt.course.loading import ExerciseFile
from bughunt.grading import challenges, patterns
from bughunt.grading.law import named_arguments
from bughunt.grading.misreadings import Misreadings
from bughunt.grading.proxy import read_outcome
from bughunt.grading.recording import Recording
from bughunt.grading.sample import Call, Finding, Observation, Result, Sample
from bughunt.learner.values import alike, close, show
from bughunt.suite.exercise import Mistake

SIGNATURE_CALLS = 40


class Behaviour:
    """An answer's replies to the recorded calls, and the assertions that it failed."""

    def __init__(self, replies: Sequence[bytes], places: Sequence[tuple[str, int | None]]) -> None:
        self.replies, self.places = replies, tuple(places)
        self.broken = {name for name, _ in places}
        self._results: dict[int, Result] = {}

    def result(self, index: int) -> Result:
        result = self._results.get(index) or Result(read_outcome(self.replies[index]))
        if len(self.replies[index]) < 10_000:  # a decoded value can be far larger than its bytes
            self._results[index] = result
        return result

    def signature(self) -> str:
        """Equal for answers that break the same laws and agree to five digits on a sample."""
        parts = sorted(self.broken)
        for index in range(0, len(self.replies), len(self.replies) // SIGNATURE_CALLS + 1):
            result = self.result(index)
            values = result.array
            digits = [] if values is None else values.ravel()[:8].round(8).tolist()
            parts += [result.error, *(f"{digit + 0.0:.5g}" for digit in digits)]
            parts.append(show(result.value) if values is None else str(values.shape))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


class Diagnostician:
    def __init__(
        self, file: ExerciseFile, recording: Recording, behaviour_of: Callable[[Any], Behaviour]
    ) -> None:
        self.file, self.exercise = file, file.exercise
        self.behaviour_of = behaviour_of
        named = (named_arguments(self.exercise.reference, call) for call in recording.calls)
        self.calls = [Call(method, arguments, self.exercise) for method, arguments in named]
        self.methods: dict[str, list[int]] = {}
        for index, call in enumerate(self.calls):
            self.methods.setdefault(call.method, []).append(index)
        self._telling: dict[Mistake, list[int]] = {}
        self._first_wrong: dict[Mistake, list[int]] = {}
        self._misreadings = Misreadings(self.exercise.reference)

    def diagnose(self, answer: Behaviour) -> Finding | None:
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
            return matches[0].id, matches[0].advice + self._besides(answer, matches[0])
        if self.exercise.kind == "test":
            return challenges.of_a_test(self.exercise.subjects, answer.places)
        if self.exercise.kind == "input":
            results = [answer.result(index) for index in range(len(self.calls))]
            starter = self.behaviour_of(self.file.starter.code)
            return challenges.of_an_input(self.file, results, answer.places, starter.broken)
        return self._pattern(answer)

    def _matches(self, answer: Behaviour, mistake: Mistake) -> bool:
        known = self.behaviour_of(mistake.code)
        if self.exercise.kind != "fix":  # no two inputs or tests are equal, but their flaws can be
            # An exception has no place, so one in the answer must not pass for one in a law.
            return answer.places == known.places and all(
                answer.result(i).error == known.result(i).error for i in range(len(self.calls))
            )
        if not known.broken or not answer.broken >= known.broken:
            return False
        # Most mistakes are ruled out by one call, before the rest are looked at.
        if mistake not in self._first_wrong:
            self._first_wrong[mistake] = list(islice(self._wrong_calls(known), 1))
        return self._agree(answer, known, self._first_wrong[mistake]) and self._agree(
            answer, known, self._telling_calls(mistake)
        )

    def _wrong_calls(self, known: Behaviour) -> Iterator[int]:
        calls = range(len(self.calls))
        return (i for i in calls if not any(self._same(known, r, i) for r in self._rights))

    def _agree(self, one: Behaviour, other: Behaviour, calls: Iterable[int]) -> bool:
        return all(self._same(one, other, index) for index in calls)

    def _same(self, one: Behaviour, other: Behaviour, index: int) -> bool:
        return one.replies[index] == other.replies[index] or self._alike(
            one.result(index), other.result(index)
        )

    def _alike(self, a: Result, b: Result) -> bool:
        if a.error != b.error or a.changed.keys() != b.changed.keys():
            return False
        tolerance, unordered = self.exercise.tolerance, self.exercise.unordered
        if a.array is None or b.array is None or unordered:
            return alike(a.value, b.value, *tolerance, unordered)
        return a.array.shape == b.array.shape and close(a.array, b.array, *tolerance)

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
            calls = list(range(len(self.calls)))
            wrong = set(self._wrong_calls(self.behaviour_of(mistake.code)))
            if wrong and not self._several_conventions:
                methods = {self.calls[index].method for index in wrong}
                free = self._disputed - wrong
                calls = [i for i in calls if self.calls[i].method in methods and i not in free]
            self._telling[mistake] = sorted(calls, key=lambda index: index not in wrong)
        return self._telling[mistake]

    def _besides(self, answer: Behaviour, mistake: Mistake) -> str:
        """A mistake's advice was written for an answer whose other methods are right."""
        explained = {self.calls[index].method for index in self._telling_calls(mistake)}
        right = self._rights[0]
        return "".join(
            f" `{method}` has a mistake of its own too."
            for method, calls in self.methods.items()
            if method not in explained
            and not self._agree(answer, right, (i for i in calls if i not in self._disputed))
        )

    def _pattern(self, answer: Behaviour) -> Finding | None:
        def misses(right: Behaviour, calls: Iterable[int]) -> set[int]:
            return {index for index in calls if not self._same(answer, right, index)}

        right, skipped = self._rights[0], self._disputed
        if self._several_conventions:  # compare with the convention that the answer is nearest
            some = range(0, len(self.calls), 7)
            right, skipped = min(self._rights, key=lambda r: len(misses(r, some))), set()
        starter = self.behaviour_of(self.file.starter.code)
        samples, sound = [], []
        for method, every in self.methods.items():
            # A free choice is no evidence, unless the answer gives nothing usable there.
            calls = [i for i in every if i not in skipped or answer.result(i).unusable]
            subject = f"`{method or self.file.name}`"
            if wrong := misses(right, calls):
                seen = [
                    Observation(
                        self.calls[i],
                        answer.result(i),
                        right.result(i),
                        starter.result(i),
                        i in wrong,
                    )
                    for i in calls
                ]
                unique = not self._several_conventions
                samples.append(Sample(subject, seen, self.exercise, self._alike, unique))
            elif self._agree(answer, right, every):
                sound.append(f"{subject} is right on every input tried. ")
        found = patterns.find(samples, self._misreadings)
        return found and (found[0], "".join(sound) + found[1])
