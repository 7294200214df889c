"""Generating all that derives from an assignment's sources: cases, outline and notebook."""

from pathlib import Path

import msgspec

from bughunt.authoring.cases import draw_bank
from bughunt.authoring.notebook import make_notebook, make_outline
from bughunt.authoring.proofreading import proofread
from bughunt.course.bank import StaleBank, bank_path, bank_text, read_bank
from bughunt.course.course import Assignment
from bughunt.course.loading import load_assignment
from bughunt.errors import UserError
from bughunt.files import write_atomically


def _outdated(assignment: Assignment, draw: bool) -> dict[Path, str | None]:
    """Each generated file that is not as it should be, with its new text; None to delete it."""
    files = load_assignment(assignment)
    proofread(assignment, files)
    wanted: dict[Path, str | None] = dict.fromkeys(assignment.built.glob("*.cases.json"))
    checks = {}
    for file in files:
        if file.question:
            continue
        try:
            bank = read_bank(file)
        except StaleBank:
            if not draw:
                return {bank_path(file): None}
            bank = draw_bank(file)
        wanted[bank_path(file)], checks[file.id] = bank_text(file, bank), bank.visible
    if not checks:
        raise UserError(f"{assignment.folder} holds no exercise")
    outline = make_outline(assignment, files)
    text = msgspec.json.format(msgspec.json.encode(outline), indent=1).decode()
    wanted[assignment.built / "outline.json"] = text + "\n"
    wanted[assignment.notebook] = make_notebook(assignment, files, outline, checks)
    return {
        p: text for p, text in wanted.items() if not p.is_file() or p.read_text("utf-8") != text
    }


def drift(assignment: Assignment) -> list[Path]:
    """The generated files that `build` would change."""
    return list(_outdated(assignment, draw=False))


def build(assignment: Assignment) -> list[Path]:
    """Bring the generated files up to date. Cases are drawn anew only where code has changed."""
    changes = _outdated(assignment, draw=True)
    for path, text in changes.items():
        path.unlink() if text is None else write_atomically(path, text)
    return list(changes)
