"""The calls that laws make, recorded once against the reference and replayed in one batch."""

from collections.abc import Sequence
from typing import Any

from bughunt.grading.law import Failure, Law, try_case
from bughunt.grading.proxy import Line
from bughunt.sandbox.calls import LocalRunner, Runner, pack_batch


class Recording:
    def __init__(self, reference: Any, laws: Sequence[Law]) -> None:
        runner = LocalRunner(reference)
        self.reference = reference
        line = Line(runner, reference)
        places: dict[bytes, int] = {}
        self.failure: Failure | None = None
        """Set if the reference itself breaks a law."""
        self.uses: dict[str, list[tuple[int, ...] | None]] = {}
        """Per law and case, the calls made. None where one of them cannot be stored."""
        for law in laws:
            uses = self.uses[law.name] = []
            for case in law.cases:
                failure = try_case(law, line, case)
                self.failure = self.failure or failure
                used = [places.setdefault(call, len(places)) for call in line.calls if call]
                uses.append(None if None in line.calls else tuple(used))
        self.calls = list(places)
        self._packed = pack_batch(self.calls)
        self.expected = self.replay(runner)

    def replay(self, runner: Runner) -> list[bytes]:
        return runner.batch(self._packed, len(self.calls)) if self.calls else []

    def line(self, runner: Runner, replies: Sequence[bytes]) -> Line:
        return Line(runner, self.reference, dict(zip(self.calls, replies, strict=True)))
