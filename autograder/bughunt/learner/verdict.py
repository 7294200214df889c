"""What a check concludes about one answer."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "failed", "not_attempted"]


@dataclass(frozen=True)
class Evidence:
    """The one counterexample that a learner is shown. All of it is plain text."""

    law: str
    inputs: tuple[tuple[str, str], ...] = ()
    expected: str | None = None
    actual: str | None = None
    detail: str | None = None


@dataclass(frozen=True)
class Curve:
    """The answer's values over the right ones, for a function of one number."""

    label: str
    x: tuple[float, ...]
    expected: tuple[float, ...]
    actual: tuple[float | None, ...]
    """None where the answer is not finite."""


@dataclass(frozen=True)
class Verdict:
    status: Status
    credit: float = 0.0
    """The share of the exercise's points, from 0 to 1."""
    diagnosis: str | None = None
    """The id of the mistake, when one is identified."""
    advice: str | None = None
    """What the diagnosis means, or why the answer could not be tried. `code` is in backticks."""
    evidence: Evidence | None = None
    laws: tuple[tuple[str, bool], ...] = ()
    """Each law's title, and whether it held."""
    curve: Curve | None = None
    behaviour: str | None = None
    """Equal for wrong answers that behave alike, however they are written."""

    @property
    def message(self) -> str:
        """The verdict as plain text."""
        if self.status == "passed":
            return "Passed."
        lines = ["Not attempted."] if self.status == "not_attempted" else []
        if self.evidence:
            lines.append(f"Broken: {self.evidence.law}")
            lines += [f"  {name} = {value}" for name, value in self.evidence.inputs]
            if self.evidence.expected is not None:
                lines.append(f"  expected: {self.evidence.expected}")
            if self.evidence.actual is not None:
                lines.append(f"  actual:   {self.evidence.actual}")
            if self.evidence.detail:
                lines.append(f"  {self.evidence.detail}")
        if self.advice:
            lines.append(self.advice)
        return "\n".join(lines)
