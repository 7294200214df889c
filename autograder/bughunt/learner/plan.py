"""Which statements of a notebook to run, so that its answers are as after Run All.

The answers run, with all that they depend on. So does whatever else the student wrote, unless
it only draws. An unchanged statement of the lesson runs only if one of those needs its names.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass

from .statements import Statement, split

SETUP = "_bughunt_setup"
DRAWING = frozenset({"lab", "matplotlib", "pylab", "seaborn", "plotly", "IPython", "ipywidgets"})
_FENCE = re.compile(r"^```[^\n`]*\n(.*?)^```", re.MULTILINE | re.DOTALL)
_CODE = re.compile(r"^(?:def |class |import |from |\w+ *=)", re.MULTILINE)

Cells = Sequence[tuple[str, str]]
"""Each cell's type and source."""


@dataclass(frozen=True, eq=False)
class Step:
    statement: Statement
    cell: int
    """Counted from 1 over all cells. 0 for what we supply."""
    own: bool
    """A starter, or something that the student wrote or changed."""

    @property
    def place(self) -> str:
        opening = self.statement.magic or self.statement.text.strip().partition("\n")[0]
        opening = opening[:50].replace("`", "'") + "…" * (len(opening) > 50)
        return f"cell {self.cell}, at `{opening}`"


class Lesson:
    """The notebook as it was released."""

    def __init__(self, cells: Cells, answers: Collection[str]) -> None:
        self.answers = frozenset(answers)
        self.prose = {source.strip() for kind, source in cells if kind != "code"}
        found = [s for kind, source in cells if kind == "code" for s in split(source)]
        self.statements = [s for s in found if not s.defines & self.answers and not _is_setup(s)]
        self.texts = {statement.text for statement in self.statements}


def _is_setup(statement: Statement) -> bool:
    return SETUP in statement.defines or SETUP in statement.uses or "bughunt" in statement.packages


class Plan:
    def __init__(self, cells: Cells, lesson: Lesson) -> None:
        self.notes: list[str] = []
        self._binders: dict[str, list[Step]] = defaultdict(list)
        self._all: list[Step] = []
        self._rebound: set[str] = set()
        fresh = [
            (n, *cell) for n, cell in enumerate(cells, 1) if cell[1].strip() not in lesson.prose
        ]
        for number, kind, source in fresh:
            if kind == "code":
                for statement in split(source):
                    self._add(Step(statement, number, statement.text not in lesson.texts))
        self._rescue([cell for cell in fresh if cell[1] != "code"], lesson)
        present = set(self._binders)
        for statement in lesson.statements:
            if statement.packages or not statement.defines <= present:
                self._add(Step(statement, 0, own=False))
        self._all.sort(key=lambda step: step.cell)

        self.essential = set(self.needed_by(lesson.answers))
        drawing = self._drawing()
        extras = [step for step in self._all if step.own and step not in drawing]
        wanted = self._closure(extras, lambda step: step not in drawing) | self.essential
        self.steps = [s for s in self._all if s in wanted or s.statement.error or s.statement.magic]

    def _add(self, step: Step) -> None:
        statement = step.statement
        # The lesson's own `scores = ...` must not replace a helper that the student gave that name.
        shadows = step.cell and not step.own and not statement.packages
        if _is_setup(statement) or (shadows and statement.defines & self._rebound):
            return
        self._all.append(step)
        for name in statement.defines | statement.alters:
            self._binders[name].append(step)
        if step.own and not statement.error:
            self._rebound |= statement.defines

    def _rescue(self, cells: list[tuple[int, str, str]], lesson: Lesson) -> None:
        """Take code from a text cell, where nothing else defines a name that is needed."""
        while cells:
            needed = {n for step in self.needed_by(lesson.answers) for n in step.statement.uses}
            missing = (needed | lesson.answers) - self._binders.keys()
            for number, kind, source in reversed(cells):
                if missing.isdisjoint(re.findall(r"\w+", source)) or not _CODE.search(source):
                    continue
                found = split("\n".join(_FENCE.findall(source)) or source)
                if any(s.defines & missing and not s.error for s in found):
                    self.notes.append(f"Cell {number} is a {kind} cell, but was run as code.")
                    for statement in found:
                        if not statement.error and not statement.defines & self._rebound:
                            self._add(Step(statement, number, own=True))
                    cells = [cell for cell in cells if cell[0] != number]
                    break
            else:
                return

    def definitions(self, name: str) -> list[Step]:
        steps = [step for step in self._binders.get(name, []) if name in step.statement.defines]
        return sorted(steps, key=lambda step: step.cell)

    def needed_by(self, names: Iterable[str]) -> list[Step]:
        """The steps that bind these names, and all that those depend on, in order."""
        first = [step for name in (*names, "*") for step in self._binders.get(name, [])]
        found = self._closure(first, lambda step: True)
        return [step for step in self._all if step in found]

    def _closure(self, steps: Iterable[Step], allowed: Callable[[Step], bool]) -> set[Step]:
        found, seen = set(steps), set[str]()
        pending = list(found)
        while pending:
            for name in pending.pop().statement.uses - seen:
                seen.add(name)
                new = [s for s in self._binders.get(name, []) if s not in found and allowed(s)]
                found.update(new)
                pending += new
        return found

    def _drawing(self) -> set[Step]:
        """The steps that depend on a plotting library: slow, and of no use to a grade."""
        users = defaultdict(list)
        for step in self._all:
            for name in step.statement.uses:
                users[name].append(step)
        pending = [step for step in self._all if step.statement.packages & DRAWING]
        found = set(pending)
        while pending:
            for name in pending.pop().statement.defines:
                new = [step for step in users.pop(name, []) if step not in found]
                found.update(new)
                pending += new
        return found
