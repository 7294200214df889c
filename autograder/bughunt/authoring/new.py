"""Laying out a new course: from the template, or from a copy of one assignment."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from bughunt.course.course import Assignment, Course
from bughunt.errors import UserError
from bughunt.files import write_atomically

TEMPLATE = Path(__file__).with_name("template") / "01-arrays"
STOCK_ID = "bughunt"
_IGNORED = "__pycache__/\n.bughunt/\n.hypothesis/\n.pytest_cache/\n"
_CONFIG = """\
format: 1
{names}
# Due dates are read in this zone.
timezone: UTC
# How many of each exercise's three hints a class gets.
hints: 3

# Each assignment is a folder of solutions/. It may have `due: 2027-02-01 23:59`, and `points`:
# without those an exercise is worth 2, and a written question 0.
{assignments}"""


def new_course(folder: Path, source: Assignment | None = None) -> Course:
    """Write the sources of a course with one assignment. It still has to be built."""
    root = folder.expanduser().resolve()
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise UserError(f"{folder} is not an empty folder; name a new one")
    origin = source.folder if source else TEMPLATE
    if not (origin / "lesson.md").is_file():
        raise UserError(f"{origin / 'lesson.md'} is missing")
    own = [p for p in origin.rglob("[!.]*") if p.is_file() and "__pycache__" not in p.parts]
    files = {Path("solutions", path.relative_to(origin.parent)): path for path in own}
    if source:
        files |= {path.relative_to(source.course.root): path for path in _modules(source, own)}
    for name, path in files.items():
        write_atomically(root / name, path.read_bytes())
    write_atomically(root / ".gitignore", _IGNORED)
    write_atomically(root / "course.yml", _config(root.name, origin.name, source))
    return Course(root)


def _config(title: str, assignment: str, source: Assignment | None) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", title.lower())) or "course"
    # Notebooks find their course by its id, so a copy must not answer to the original's.
    if name in (STOCK_ID, source and source.course.config.id):
        name = f"my-{name}"
    points = {"points": source.config.points} if source and source.config.points else {}
    return _CONFIG.format(
        names=yaml.safe_dump({"id": name, "title": title}, allow_unicode=True),
        assignments=yaml.safe_dump({"assignments": [{"id": assignment} | points]}, sort_keys=False),
    )


def _modules(source: Assignment, own: list[Path]) -> set[Path]:
    """The course's modules that the assignment's code, lesson or notebook import, at any remove."""
    roots = [source.course.root / "solutions", source.course.root / "assignments"]
    texts = [(path.read_text("utf-8-sig"), "") for path in own if path.suffix in (".py", ".md")]
    found: set[Path] = set()
    while texts:
        for parts in _imported(*texts.pop()):
            stems = [root.joinpath(*parts[: n + 1]) for root in roots for n in range(len(parts))]
            for path in (p for stem in stems for p in (stem / "__init__.py", Path(f"{stem}.py"))):
                if path.is_file() and path not in found:
                    found.add(path)
                    texts.append((path.read_text("utf-8-sig"), path.parent.name))
    return found


def _imported(text: str, package: str) -> Iterator[list[str]]:
    """Read as text, since the code cells of a story sit inside strings."""
    for statement in re.findall(r"^ *((?:from \S+ )?import (?:\([^)]*\)|.*))", text, re.MULTILINE):
        try:
            node = ast.parse(statement).body[0]
        except SyntaxError:  # prose that begins with the word
            continue
        assert isinstance(node, ast.Import | ast.ImportFrom)
        lead = [package if node.level else "", node.module] if type(node) is ast.ImportFrom else []
        for alias in node.names:
            yield ".".join(filter(None, [*lead, alias.name])).split(".")
