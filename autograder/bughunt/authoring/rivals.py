"""Telling a mutant from the right answers directly, with no help from the suite's assertions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from bughunt.authoring.leash import Leashed
from bughunt.authoring.probes import Probe, probes
from bughunt.grading.judge import Judge
from bughunt.grading.proxy import read_outcome
from bughunt.learner.values import alike, dumps, numbers
from bughunt.sandbox.calls import pack_batch, perform, perform_batch, unpack_call
from bughunt.sandbox.channel import Outcome

PROBES = 5000
PROBING_STEPS = 100_000
"""A reference that iterates gets fewer probes: as many as it answers in this many steps."""
CHUNK = 250
SLACK = 2
"""Two answers that are each within the tolerance of the truth can be twice that far apart."""


@dataclass(frozen=True)
class Difference:
    call: bytes
    expected: Outcome
    actual: Outcome


@dataclass(frozen=True)
class _Chunk:
    probes: Sequence[Probe]
    packed: bytes
    expected: Sequence[bytes]


def usable(outcome: Outcome) -> bool:
    values = numbers(outcome.value)
    return outcome.error is None and (values is None or bool(np.isfinite(values).all()))


class Rivals:
    """An exercise's right answers. Where they agree, the contract leaves no choice."""

    def __init__(self, judge: Judge, constants: Iterable[float], limit: int) -> None:
        file = judge.file
        self.exercise, self.recording, self.constants = file.exercise, judge.recording, constants
        sources = [file.answer_source(code).text() for code in file.rights]
        self.reference = Leashed(sources[0], file.name, limit)
        self.others = [Leashed(source, file.name) for source in sources[1:]]
        self.closed = {
            self.recording.calls[index]
            for law, uses in self.recording.uses.items()
            if law not in self.exercise.open_laws
            for used in uses
            for index in used or ()
        }
        self._expected = dict(zip(self.recording.calls, self.recording.expected, strict=True))
        self._sample = [call for call in self._expected if call in self.closed][
            :: 1 + len(self.closed) // 150
        ]
        self._outcomes: dict[bytes, list[Outcome]] = {}

    def compare(self, mutant: Leashed) -> tuple[Difference | None, bool]:
        """A small input on which the mutant is wrong; and whether it differs anywhere at all."""
        replies = {call: perform(mutant, call) for call in self._expected}
        recorded = [self._difference(c, self._expected[c], reply) for c, reply in replies.items()]
        differences = list(filter(None, recorded))
        # It may take up another right answer's convention, but only as a whole.
        models = self._peers + [
            index
            for index in range(len(self.others))
            if all(
                self._same(read_outcome(replies[c]), self._others(c)[index]) for c in self._sample
            )
        ]
        forbidden = [each for each in differences if self._forbidden(each, models)]
        found = [each for each in forbidden if each.call in self.closed]
        # If an open-ended law let it differ, it may also differ at other such exact points.
        liberty, differs = len(found) < len(forbidden), bool(differences)
        for chunk in [] if found else self._chunks:
            heard = self._replies(mutant, chunk)
            for probe, expected, reply in zip(chunk.probes, chunk.expected, heard, strict=False):
                if difference := self._difference(probe.call, expected, reply):
                    differs = True
                    if (probe.generic or not liberty) and self._forbidden(difference, models):
                        found.append(difference)
            if found:
                break
        return min(found, key=_length, default=None), differs

    @staticmethod
    def _replies(mutant: Leashed, chunk: _Chunk) -> Iterator[bytes]:
        if mutant.longest <= 10:
            yield from perform_batch(mutant, chunk.packed)
            return
        for probe in chunk.probes:  # one at a time, since one that never finishes is enough
            yield perform(mutant, probe.call)
            if mutant.ran_out:
                mutant.ran_out = False
                return

    @cached_property
    def _chunks(self) -> list[_Chunk]:
        """The probes that the reference can answer, smallest first."""
        answered = []
        stream = probes(self.recording.calls, self.constants, PROBES)
        while self.reference.total < PROBING_STEPS and (batch := list(islice(stream, 50))):
            replies = perform_batch(self.reference, pack_batch([probe.call for probe in batch]))
            pairs = zip(batch, replies, strict=True)
            answered += [pair for pair in pairs if usable(read_outcome(pair[1]))]
        answered.sort(key=lambda pair: len(pair[0].call))
        chunks = []
        for start in range(0, len(answered), CHUNK):
            some, expected = zip(*answered[start : start + CHUNK], strict=True)
            chunks.append(_Chunk(some, pack_batch([probe.call for probe in some]), expected))
        return chunks

    def _same(self, one: Outcome, other: Outcome) -> bool:
        atol, rtol = (SLACK * part for part in self.exercise.tolerance)
        if (one.error is None, bool(one.changed)) != (other.error is None, bool(other.changed)):
            return False
        return alike(one.value, other.value, atol, rtol, self.exercise.unordered)

    def _difference(self, call: bytes, expected: bytes, reply: bytes) -> Difference | None:
        if reply == expected:
            return None
        found = Difference(call, read_outcome(expected), read_outcome(reply))
        return None if self._same(found.actual, found.expected) else found

    def _others(self, call: bytes) -> list[Outcome]:
        if call not in self._outcomes:
            self._outcomes[call] = [read_outcome(perform(other, call)) for other in self.others]
        return self._outcomes[call]

    def _forbidden(self, difference: Difference, models: Sequence[int]) -> bool:
        others, expected = self._others(difference.call), difference.expected
        if not all(map(usable, others)):  # a right answer gives up, so this is outside the domain
            return False
        if any(self._same(difference.actual, others[index]) for index in models):
            return False
        agreed = all(self._same(others[index], expected) for index in self._peers)
        return agreed or not usable(difference.actual)

    @cached_property
    def _peers(self) -> list[int]:
        """The right answers that follow the reference's convention, where a contract has two."""
        sample = [(call, read_outcome(self._expected[call])) for call in self._sample]
        return [
            index
            for index in range(len(self.others))
            if sum(not self._same(self._others(call)[index], right) for call, right in sample)
            <= len(sample) / 4
        ]


def _length(difference: Difference) -> int:
    return len(dumps(unpack_call(difference.call)))
