"""The collapsed set-up cell, which lets a notebook work with nothing but the scientific stack."""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from bughunt.course.cards import learner_card
from bughunt.course.course import PACKAGE, Assignment
from bughunt.course.outline import Outline
from bughunt.learner.plan import SETUP
from bughunt.learner.statements import split
from bughunt.learner.values import dumps

_TEMPLATE = """\
#@title Set-up: run this cell first. There is nothing in it to read or edit.
def {setup}(namespace, files, kit):
    import atexit, importlib, pathlib, shutil, sys, tempfile

    folder = pathlib.Path(tempfile.mkdtemp(prefix="bughunt-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    sys.path.insert(0, str(folder))
    importlib.import_module("bughunt_kit.kit").start(namespace, kit)


{setup}(globals(), {{
{files}
}}, {kit!r})"""


def setup_cell(
    assignment: Assignment, outline: Outline, checks: Mapping[str, Any], code: Iterable[str]
) -> str:
    """`code` is the lesson's cells. Only the `lab` modules that they import are carried."""
    files = {f"bughunt_kit/{p.name}": p for p in sorted((PACKAGE / "learner").glob("*.py"))}
    statements = [s.text for cell in code for s in split(cell) if not s.error]
    files |= _lab_files(assignment.course.root / "assignments" / "lab", statements)
    kit = {
        "format": 1,
        "course": assignment.course.config.id,
        "assignment": assignment.id,
        "hypothesis": any(card.kind == "test" for card in outline.exercises),
        "cards": [
            asdict(learner_card(c, assignment.hints, released=True)) for c in outline.exercises
        ],
        "checks": checks,
    }
    listing = "\n".join(
        f"{name!r}: {path.read_text('utf-8-sig')!r}," for name, path in files.items()
    )
    return _TEMPLATE.format(setup=SETUP, files=listing, kit=dumps(kit))


def _lab_files(lab: Path, sources: list[str]) -> dict[str, Path]:
    found: dict[str, Path] = {}
    while sources:
        for node in ast.walk(ast.parse(sources.pop())):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            prefix = "lab" if getattr(node, "level", 0) else ""
            names = [f"{prefix}.{getattr(node, 'module', '') or ''}.{a.name}" for a in node.names]
            for parts in ([part for part in name.split(".") if part] for name in names):
                for stem in ("__init__", *parts[1:2]) if parts[0] == "lab" else ():
                    path = lab / f"{stem}.py"
                    if path.is_file() and path not in found.values():
                        found[f"lab/{path.name}"] = path
                        sources.append(path.read_text("utf-8-sig"))
    return dict(sorted(found.items()))
