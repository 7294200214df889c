"""Mistakes in the code cells of a lesson or a story, which would only show in a notebook."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from bughunt.course.course import Assignment
from bughunt.course.loading import ExerciseFile
from bughunt.errors import UserError
from bughunt.learner.statements import split

_FENCE = re.compile(r"^[ \t]*```(\w*)[^`\n]*$", re.MULTILINE)


def proofread(assignment: Assignment, files: Sequence[ExerciseFile]) -> None:
    answers = {file.name for file in files if not file.question}
    for path in (assignment.folder / "lesson.md", *(file.path for file in files)):
        for line, problem in _problems(path, answers):
            raise UserError(f"{path}, line {line}: {problem}")


def _problems(path: Path, answers: set[str]) -> Iterator[tuple[int, str]]:
    text = path.read_text("utf-8-sig")
    fences = _FENCE.finditer(text)
    for opening in fences:
        line, closing = text.count("\n", 0, opening.start()) + 1, next(fences, None)
        if closing is None or closing[1]:
            yield line, "this code block is never closed with ```"
            return
        code = textwrap.dedent(text[opening.end() + 1 : closing.start()])
        # Escapes in a string have not been read yet, so such a cell cannot be judged here.
        if opening[1] != "python" or (path.suffix == ".py" and "\\" in code):
            continue
        for statement in split(code):
            if statement.error:
                yield line + statement.error_line, statement.error
            for name in statement.defines & answers:
                yield line + statement.line, f"{name} is an answer; no other cell may define it"
