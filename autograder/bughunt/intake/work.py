"""What a student did to a copy, apart from running it, spacing it or exporting it."""

import re
from dataclasses import dataclass

from bughunt.submission import Cell

DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.M)

Line = tuple[int, str]
"""How deep a line of code is indented, and its text without spaces."""


@dataclass(frozen=True)
class Work:
    code: tuple[Line, ...]
    answers: frozenset[tuple[Line, ...]]
    prose: frozenset[str]
    """The lines of text cells and of comments."""

    def adds_to(self, other: "Work", released: "Work", *, in_prose: bool = True) -> bool:
        """Whether grading `other` instead would lose something that the student wrote."""
        if in_prose and not self.prose - released.prose <= other.prose:
            return True
        if self.code == other.code:
            return False
        # Lesson cells that both copies have, but today's release has not, are an earlier release's.
        return not (
            self.answers <= released.answers and {*self.code} <= {*released.code, *other.code}
        )


def work_in(cells: tuple[Cell, ...], names: frozenset[str]) -> Work:
    code: list[Line] = []
    answers: list[list[Line]] = []
    prose = set()
    for cell in cells:
        indents = [0]
        answer: list[Line] | None = None
        for line in cell.source.split("\n"):
            text = "".join(line.split())
            if cell.kind != "code" or text.startswith("#"):
                prose.add(text.lstrip("#"))
            elif text and not text.startswith(("%", "!")):
                # Depth is kept though width is not: moving a `return` out of a loop is a fix.
                width = len(line[: -len(line.lstrip())].expandtabs(4))
                while indents[-1] > width:
                    indents.pop()
                if indents[-1] < width:
                    indents.append(width)
                code.append((len(indents), text))
                if not width and not text.startswith(")"):
                    definition = DEFINITION.match(line)
                    answer = [] if definition and definition[1] in names else None
                    if answer is not None:
                        answers.append(answer)
                if answer is not None:
                    answer.append(code[-1])
    return Work(tuple(code), frozenset(map(tuple, answers)), frozenset(prose - {""}))
