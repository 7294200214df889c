"""Finding the answers to written questions, wherever the student typed them."""

from collections.abc import Sequence

from bughunt.course.outline import QuestionCard
from bughunt.learner.statements import split
from bughunt.submission import WRITTEN_PLACEHOLDER, Cell

MAX_ANSWER_CHARACTERS = 20_000


class WrittenAnswers:
    def __init__(self, released: Sequence[Cell], questions: Sequence[QuestionCard]) -> None:
        self._questions = questions
        self._cells = {cell.source for cell in released}
        self._lines = {line.strip() for cell in released for line in cell.source.split("\n")} - {""}

    def find(self, cells: Sequence[Cell]) -> dict[str, str]:
        """The student's own prose below each question. Failing that, their prose from anywhere."""
        below: dict[str | None, list[str]] = {None: []} | {q.id: [] for q in self._questions}
        current = None
        for cell in cells if self._questions else ():
            if cell.kind != "code":
                headings = (q.id for q in self._questions if f"## {q.title}\n" in cell.source)
                current = next(headings, current)
            if cell.source not in self._cells and (text := self._prose(cell, current is not None)):
                below[current].append(text)
        return {
            q.id: "\n\n".join(below[q.id] or below[None])[:MAX_ANSWER_CHARACTERS]
            for q in self._questions
        }

    def _prose(self, cell: Cell, below_question: bool) -> str:
        if cell.kind == "code":  # comments, a bare string, or sentences that are not Python
            statements = split(cell.source) if below_question else None
            if statements is None or any(not s.error and (s.uses or s.defines) for s in statements):
                return ""
        lines = cell.source.replace(WRITTEN_PLACEHOLDER, "").split("\n")
        return "\n".join(line for line in lines if line.strip() not in self._lines).strip()
