"""The files that make the output folder an nbgrader course folder, sparing anyone else's."""

import re
import sys
from pathlib import Path
from typing import Literal

import msgspec

from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.records.database import digest
from bughunt.records.folder import Folder, read_record

_SETTINGS = """\
# nbgrader's settings for this folder. Add your own here: bughunt keeps them.
c = get_config()
c.CourseDirectory.course_id = {course_id!r}
"""
_HOOK = """
# bughunt: this holds nbgrader's commands to the grades of `bughunt grade`.
import os
load_subconfig(".bughunt/hooks.py", os.path.dirname(__file__))
"""
_OTHER_LAYOUT = re.compile(
    rb"^c\.CourseDirectory\.(db_url|directory_structure|"
    rb"(?:source|release|autograded|feedback)_directory)\s*=",
    re.MULTILINE,
)


class Claim(msgspec.Struct, frozen=True, kw_only=True):
    """Says that an assignment in the folder is ours, and how nbgrader's commands reach us."""

    format: Literal[1] = 1
    course: str
    python: str
    notebook_digest: str | None


def claim_path(folder: Folder, assignment_id: str) -> Path:
    return folder.internal / "assignments" / f"{assignment_id}.json"


def refuse_if_theirs(folder: Folder, assignment: Assignment) -> None:
    config = folder.root / "nbgrader_config.py"
    if config.exists() and (setting := _OTHER_LAYOUT.search(config.read_bytes())):
        raise UserError(
            f"{config} sets {setting[1].decode()}, but bughunt needs nbgrader's default layout; "
            "choose another folder with --out"
        )
    if claim_path(folder, assignment.id).exists():
        return
    built = assignment.notebook.read_bytes()
    for place in ("source", "release", "autograded/*"):
        for path in folder.root.glob(f"{place}/{assignment.id}/*.ipynb"):
            if path.name != assignment.notebook.name or path.read_bytes() != built:
                raise UserError(
                    f"{path} was not made by bughunt and is in the way; "
                    "move it, or choose another folder with --out"
                )


def lay_out(folder: Folder, assignment: Assignment) -> None:
    """Write the configuration and the notebooks, where they are absent or out of date."""
    hooks = Path(__file__).with_name("nbgrader_hooks.py").read_bytes()
    write_if_changed(folder.internal / "hooks.py", hooks)
    _hook_into_config(folder.root / "nbgrader_config.py", assignment.course.config.id)

    path = claim_path(folder, assignment.id)
    grades = folder.root / "grades.csv"
    if not path.parent.exists() and grades.exists():  # not ours, and ours will take its name
        _keep_copy(folder, grades)
    earlier = read_record(path, Claim)
    claim = Claim(
        course=str(assignment.course.root),
        python=sys.executable,
        notebook_digest=earlier.notebook_digest if earlier else None,
    )
    write_if_changed(path, msgspec.json.encode(claim))  # first, so that a rerun knows its own files
    built = assignment.notebook.read_bytes()
    old, new = claim.notebook_digest, digest(built)
    for place in ("source", "release"):
        copy = folder.root / place / assignment.id / assignment.notebook.name
        if copy.exists() and old == new:
            continue
        if copy.exists() and digest(copy.read_bytes()) not in (old, new):
            _keep_copy(folder, copy)
        write_atomically(copy, built)
    claim = msgspec.structs.replace(claim, notebook_digest=new)
    write_if_changed(path, msgspec.json.encode(claim))


def _keep_copy(folder: Folder, path: Path) -> None:
    content = path.read_bytes()
    write_atomically(folder.root / f"{path.stem}.kept-{digest(content)[:8]}{path.suffix}", content)


def _hook_into_config(path: Path, course_id: str) -> None:
    if not path.exists():
        write_atomically(path, _SETTINGS.format(course_id=course_id) + _HOOK)
    elif b".bughunt/hooks.py" not in path.read_bytes():
        with path.open("a") as theirs:  # in place, to keep its owner, mode and links
            theirs.write("\n" + _HOOK)


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
