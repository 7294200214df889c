"""What an exercise file declares: its texts, its starter, and answers known right or wrong."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Any, Literal, TypeVar

from bughunt.learner.seeding import seed_hypothesis
from bughunt.suite.laws import ATOL, RTOL

Code = TypeVar("Code", bound=Callable[..., Any])
Facets = Callable[[Mapping[str, Any]], Mapping[str, Any]]


@dataclass(frozen=True)
class Mistake:
    id: str
    advice: str
    hint: str | None
    code: Any


@dataclass(frozen=True)
class Subject:
    """An implementation that a student's test is tried on."""

    description: str
    right: bool
    code: Any


@dataclass(frozen=True)
class Plot:
    label: str
    low: float
    high: float
    value: Callable[[Any, float], Any]


def _paragraph(text: str) -> str:
    return " ".join(text.split())


@dataclass(kw_only=True)
class Exercise:
    """One exercise. Its id is the file's name; its title and story are the file's docstring."""

    contract: str
    hints: Sequence[str]
    explanation: str
    reference: Any = None
    """The right answer, from the reference package. Or use `@exercise.solution`."""
    kind: Literal["fix", "input", "test"] = "fix"
    """Fix the bug; find an input that exposes it; or write the test that catches it."""
    evidence: str = ""
    """Markdown, with code cells, that goes between the answer and its check."""
    topic: str = ""
    """What `bughunt practice` files this exercise under."""
    tolerance: tuple[float, float] = (ATOL, RTOL)
    """Absolute and relative: how far the outputs of two right answers may differ."""
    unordered: bool = False
    """The order of the output does not matter."""
    facets: Facets | None = None
    """From a call's arguments by name to the per-row quantities that diagnoses may speak of."""

    planted: Mistake | None = field(default=None, init=False)
    mistakes: list[Mistake] = field(default_factory=list, init=False)
    rights: list[Any] = field(default_factory=list, init=False)
    subjects: list[Subject] = field(default_factory=list, init=False)
    suspects: list[Any] = field(default_factory=list, init=False)
    plots: list[Plot] = field(default_factory=list, init=False)
    open_laws: set[str] = field(default_factory=set, init=False)

    def __post_init__(self) -> None:
        if len(self.hints) != 3 or isinstance(self.hints, str):
            raise ValueError("an exercise has three hints: a question, the place, the idea")
        if self.kind not in ("fix", "input", "test"):
            raise ValueError("kind is 'fix', 'input' or 'test'")
        if self.kind == "test":  # this file's own answers are seeded as a student's are
            seed_hypothesis()
        self.hints = tuple(map(_paragraph, self.hints))
        self.contract, self.evidence = cleandoc(self.contract), cleandoc(self.evidence)
        self.explanation = "\n\n".join(map(_paragraph, self.explanation.split("\n\n")))

    def solution(self, code: Code) -> Code:
        """The right answer, when it lives in the exercise file."""
        self.reference = code
        return code

    def starter(self, id: str, advice: str) -> Callable[[Code], Code]:
        """The code that students are given, with the diagnosis for answers that keep its bug."""

        def register(code: Code) -> Code:
            self.planted = Mistake(id, _paragraph(advice), None, code)
            return code

        return register

    def wrong(self, id: str, advice: str, hint: str | None = None) -> Callable[[Code], Code]:
        """A known wrong fix. Every answer that behaves like it gets this advice and hint."""

        def register(code: Code) -> Code:
            self.mistakes.append(Mistake(id, _paragraph(advice), hint and _paragraph(hint), code))
            return code

        return register

    def right(self, code: Code) -> Code:
        """Another right answer, which the suite must accept."""
        self.rights.append(code)
        return code

    def suspect(self, code: Code) -> Code:
        """Code that the notebook shows, in a cell of its own, just above the answer."""
        self.suspects.append(code)
        return code

    def accepts(self, description: str) -> Callable[[Code], Code]:
        """Write-the-test: a right version. The description completes "a right version that"."""
        return self._subject(description, right=True)

    def rejects(self, description: str) -> Callable[[Code], Code]:
        """Write-the-test: a wrong version. The description completes "a version that"."""
        return self._subject(description, right=False)

    def _subject(self, description: str, right: bool) -> Callable[[Code], Code]:
        def register(code: Code) -> Code:
            self.subjects.append(Subject(_paragraph(description), right, code))
            return code

        return register

    def plot(self, label: str, low: float, high: float) -> Callable[[Code], Code]:
        """A function of `(answer, x)`. Feedback draws it for a wrong answer over the right one."""

        def register(code: Code) -> Code:
            self.plots.append(Plot(label, low, high, code))
            return code

        return register

    def open_ended(self, test: Code) -> Code:
        """Marks a test that right answers can pass with outputs that no known answer gives.

        A released notebook then does not hold that test's cases against stored outputs.
        """
        self.open_laws.add(test.__name__)
        return test


@dataclass(frozen=True, kw_only=True)
class Question:
    """A short written question. Its title and prompt are the file's docstring."""

    model_answer: str
