"""Digests that tell whether a stored result is still current. They import no suite."""

import hashlib
from pathlib import Path

import msgspec

from bughunt.course.course import PACKAGE, Assignment
from bughunt.submission import Submission

_ENGINE = ("grading", "sandbox", "suite", "learner")


def work_digest(submission: Submission) -> str:
    return hashlib.sha256(
        msgspec.msgpack.encode((submission.cells, submission.problem))
    ).hexdigest()


def course_files(assignment: Assignment) -> list[Path]:
    """All that grading this assignment can read from its course, apart from course.yml."""
    course = assignment.course
    others = [other.folder for other in course.assignments if other.id != assignment.id]
    tops = [p for p in (course.root / "solutions").iterdir() if p not in others]
    tops += [assignment.notebook, course.root / "assignments" / "lab"]
    found = [path for top in tops for path in (top, *top.rglob("*")) if path.is_file()]
    parts = {path: path.relative_to(course.root).parts for path in found}
    return sorted(p for p in found if not any(n.startswith((".", "__pycache__")) for n in parts[p]))


def suite_digest(assignment: Assignment) -> str:
    terms = (assignment.points, assignment.course.config.limits)
    digest = hashlib.sha256(msgspec.json.encode(terms))
    engine = [path for part in _ENGINE for path in sorted((PACKAGE / part).glob("*.py"))]
    for path in (*course_files(assignment), *engine):
        digest.update(path.read_bytes())
    return digest.hexdigest()
