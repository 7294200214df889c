"""Putting one starter back in a notebook, after keeping a copy of the notebook as it was."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bughunt.course.course import Assignment
from bughunt.course.outline import ExerciseCard
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.learner.statements import split
from bughunt.study.keeping import unused_path

BACKUPS = "backups"
JsonCell = dict[str, Any]


@dataclass(frozen=True)
class Restored:
    backup: Path | None
    """None if the starter was there already."""
    replaced_in: list[int]
    """The later cells that define the answer again, counted from 1."""


def restore(path: Path, assignment: Assignment, card: ExerciseCard) -> Restored:
    content = path.read_bytes()
    try:
        notebook = json.loads(content)
        cells: list[JsonCell] = notebook["cells"]
        before = json.dumps(cells)
        place = _put_back(cells, assignment, card)
        later = [n + 1 for n, cell in enumerate(cells) if n > place and card.name in _names(cell)]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UserError(
            f"{path} cannot be read as a notebook; rename it, and `bughunt start` adds a fresh one"
        ) from None
    if json.dumps(cells) == before:
        return Restored(None, later)
    backup = unused_path(path.parent / BACKUPS / f"{path.stem}-before-{card.id}.ipynb")
    write_atomically(backup, content)
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    write_atomically(path.resolve(), text.encode(errors="backslashreplace"))
    return Restored(backup, later)


def _put_back(cells: list[JsonCell], assignment: Assignment, card: ExerciseCard) -> int:
    """Returns the starter's place. Its cell may have been deleted, retyped or merged."""
    name = f"{card.id}-answer"
    marked = [n for n, cell in enumerate(cells) if _is(cell, name)]
    defining = [n for n, cell in enumerate(cells) if card.name in _names(cell)]
    if not (marked or defining):
        return _insert(cells, json.loads(assignment.notebook.read_bytes())["cells"], name)
    place = (marked or defining)[0]
    cell, source = cells[place], card.starter
    text = "".join(cell["source"])
    if _names(cell) & {other.name for other in assignment.outline.exercises if other != card}:
        own = [statement.text for statement in split(text) if card.name in statement.defines]
        found = own and own[-1] in text
        source = text.replace(own[-1], source) if found else f"{text}\n\n\n{source}"
    if (cell["cell_type"], text) != ("code", source):
        cell.pop("attachments", None)
        cell.update(cell_type="code", outputs=[], execution_count=None)
        cell["source"] = source.splitlines(keepends=True)
    return place


def _insert(cells: list[JsonCell], released: list[JsonCell], name: str) -> int:
    """Add the released cell of this name, above the first of its followers that is still here."""
    at = next(n for n, cell in enumerate(released) if _is(cell, name))
    followers = (n for later in released[at:] for n, c in enumerate(cells) if _is(c, later["id"]))
    place = next(followers, len(cells))
    if cells and "id" not in cells[0]:  # before nbformat 4.5, an id is invalid
        del released[at]["id"]
    cells.insert(place, released[at])
    return place


def _is(cell: JsonCell, name: str) -> bool:
    return name in (cell.get("id"), cell.get("metadata", {}).get("nbgrader", {}).get("grade_id"))


def _names(cell: JsonCell) -> set[str]:
    statements = split("".join(cell["source"])) if cell["cell_type"] == "code" else ()
    return {name for statement in statements for name in statement.defines}
