"""What `build` records about an assignment, so that readers need not import its suites."""

from typing import Literal

from msgspec import Struct

Kind = Literal["fix", "input", "test"]


class MistakeCard(Struct, frozen=True):
    advice: str
    hint: str | None = None


class ExerciseCard(Struct, frozen=True):
    id: str
    title: str
    kind: Kind
    name: str
    """The function or class that the student's notebook must define."""
    contract: str
    hints: tuple[str, ...]
    explanation: str
    starter: str
    solution: str
    mistakes: dict[str, MistakeCard]
    """By diagnosis. The first is the bug in the starter."""


class QuestionCard(Struct, frozen=True):
    id: str
    title: str
    prompt: str
    model_answer: str


class Outline(Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    title: str
    exercises: tuple[ExerciseCard, ...]
    questions: tuple[QuestionCard, ...] = ()
