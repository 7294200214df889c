"""Whether some cells are the assignment being graded, judged by their content alone."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from bughunt.intake.work import DEFINITION, Work, work_in
from bughunt.submission import Cell

_STATEMENT = re.compile(r"^(?!import |from )\w", re.M)
# More top-level statements than this for each answer, and the file is about something else.
_STATEMENTS_AN_ANSWER = 10


class Likeness(Enum):
    COPY = auto()
    """Most of the lesson, or most of the answers."""
    FRAGMENT = auto()
    """A few of the answers, and little else."""
    UNRELATED = auto()


@dataclass(frozen=True)
class Expected:
    assignment: str
    cells: tuple[Cell, ...]
    """The released notebook."""
    names: frozenset[str]
    """The functions and classes that it asks for."""
    others: Mapping[str, frozenset[str]]
    """The same names for each of the course's other assignments."""

    @cached_property
    def released(self) -> Work:
        return work_in(self.cells, self.names)

    @cached_property
    def _lesson(self) -> set[str]:
        return _lines(c for c in self.cells if not self.names & _defined(c.source))

    @cached_property
    def _whole(self) -> set[str]:
        return _lines(self.cells)

    def recognise(self, cells: tuple[Cell, ...]) -> Likeness | str:
        """How like this assignment the cells are, or the id of the one that they belong to."""
        # Text cells count too: an answer's cell is easily turned into one by accident.
        defined = set[str]().union(*(_defined(cell.source) for cell in cells))
        own = defined & self.names
        share = _share(self.names, defined)
        other_share, other = max(
            (
                (_share(names, defined), assignment)
                for assignment, names in self.others.items()
                if assignment != self.assignment
            ),
            default=(0.0, ""),
        )
        if share >= 0.5 and share > other_share:
            return Likeness.COPY
        lines = _lines(cells)
        if max(_share(self._lesson, lines), _share(self._whole, lines)) >= 0.5 and (
            own or other_share < 0.5
        ):
            return Likeness.COPY
        statements = sum(len(_STATEMENT.findall(c.source)) for c in cells if c.kind == "code")
        brief = bool(own) and statements <= _STATEMENTS_AN_ANSWER * len(own)
        foreign = defined & self.others.get(other, frozenset()) - self.names
        if other_share >= share and (foreign or (other_share > 0.5 and not brief)):
            return other
        if brief:
            return Likeness.COPY if share >= 0.5 else Likeness.FRAGMENT
        return Likeness.UNRELATED


def _defined(source: str) -> set[str]:
    return set(DEFINITION.findall(source)) if "def " in source or "class " in source else set()


def _lines(cells: Iterable[Cell]) -> set[str]:
    """Without leading #, since an export may have made comments of the text."""
    return {line.strip("# \t") for cell in cells for line in cell.source.split("\n")} - {""}


def _share(wanted: set[str] | frozenset[str], found: set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0
