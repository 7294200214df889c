"""A tiny course with synthetic results, and stock nbgrader to look at its folder."""

import csv
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime

import msgspec
import nbformat
import yaml

from bughunt.course.course import Course
from bughunt.course.outline import ExerciseCard, Outline, QuestionCard
from bughunt.grading.result import ExerciseResult, Result
from bughunt.learner.verdict import Verdict
from bughunt.records.folder import Folder
from bughunt.records.gradebook import sync
from bughunt.records.standings import standings
from bughunt.submission import Origin

ODD_IDS = [
    *("007", "7", "DOM\\s1", "DOM_s1", "a+b", "O'Neil, Zoë", "O'Neil, Zoe\u0308", "=1+1", ".."),
    *(".", "", "a/b", "a_b", "/etc", "Ada", "ada", " ada", "ada ", "ada.", "CON", "a\nb", "*"),
    *("é" * 400, "é" * 401, "<img src=x onerror=alert(1)>", "[a]", "a%20b", "nul\0"),
]


class Classroom:
    def __init__(self, home):
        self.home = home
        self.folder = Folder(home / "graded")
        self.configure()
        for name in (".jupyter", "exchange"):
            (home / name).mkdir()
        exchange = f"c.Exchange.root = {str(home / 'exchange')!r}"
        (home / ".jupyter/nbgrader_config.py").write_text(exchange)

    def configure(self, points=None, due=None, late=None, zone="UTC", **course):
        """Write and build the course. `why` is the written question; the rest are exercises."""
        points = points or {"hinge": 4, "bound": 6, "why": 0}
        root = self.home / "course"
        (root / "solutions/hw/built").mkdir(parents=True, exist_ok=True)
        (root / "assignments/hw").mkdir(parents=True, exist_ok=True)
        entry = {"id": "hw", "points": points, "due": due, "late": late}
        course |= {"format": 1, "id": "ml", "timezone": zone, "assignments": [entry]}
        (root / "course.yml").write_text(yaml.safe_dump(course))
        outline = Outline(
            title="Homework",
            exercises=tuple(
                ExerciseCard(name, name.title(), "fix", name, "", (), "", "bug", "fix", {})
                for name in points
                if name != "why"
            ),
            questions=(QuestionCard("why", "Why", "Say why.", "Because."),) * ("why" in points),
        )
        (root / "solutions/hw/built/outline.json").write_bytes(msgspec.json.encode(outline))
        cells = [nbformat.v4.new_code_cell(f"{name} = 'bug'", id=name) for name in points]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "assignments/hw/hw.ipynb")
        self.assignment = Course(root).assignment("hw")

    def result(self, student, credit=1.0, *, code=None, why="It is convex.", at=None, **origin):
        """`credit` is one share for all exercises, or None for work that is not graded."""
        origin = Origin(student, submitted_at=at and datetime.fromisoformat(at), **origin)
        if credit is None:
            return Result(assignment="hw", origin=origin, status="not_graded", notes=("A PDF.",))
        verdict = Verdict("passed" if credit == 1 else "failed", credit, advice="Look at m = 1.")
        exercises = {
            name: ExerciseResult(credit * worth, worth, verdict, (code or {}).get(name, "x = 1"))
            for name, worth in self.assignment.points.items()
            if name != "why"
        }
        return Result(
            assignment="hw",
            origin=origin,
            status="graded",
            exercises=exercises,
            written={"why": why},
            work_digest=repr((code, why)),
        )

    def grade(self, student, *args, **kwargs):
        self.folder.save(self.result(student, *args, **kwargs))
        return self.sync()[student]

    def sync(self):
        sync(self.folder, self.assignment)
        return self.standings()

    def standings(self, **roster):
        return {one.student: one for one in standings(self.folder, self.assignment, roster)}

    @contextmanager
    def gradebook(self):
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{self.folder.gradebook}", "ml") as gradebook:
            yield gradebook
            gradebook.db.commit()

    def mark(self, student, item, score=None, extra=None, comment=None):
        """What formgrader's handlers do when a marker types."""
        with self.gradebook() as gradebook:
            if score is not None or extra is not None:
                grade = gradebook.find_grade(item, "hw", "hw", student)
                grade.manual_score, grade.extra_credit = score, extra
                grade.needs_manual_grade = False
            if comment:
                cell = item if item == "why" else f"{item}-answer"
                gradebook.find_comment(cell, "hw", "hw", student).manual_comment = comment

    @property
    def environment(self):
        """No environment is activated, and Jupyter sees none of this machine's settings."""
        home = str(self.home)
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("JUPYTER", "XDG"))}
        return kept | {"PATH": os.defpath, "HOME": home, "JUPYTER_CONFIG_DIR": f"{home}/.jupyter"}

    def nbgrader(self, *arguments, cwd=None, succeeds=True):
        done = subprocess.run(
            [sys.executable, "-m", "nbgrader", *map(str, arguments)],
            cwd=cwd or self.folder.root,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stderr
        return done.stderr

    def export(self):
        self.nbgrader("export")
        with (self.folder.root / "nbgrader_grades.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


def snapshot(root):
    """Every file's content and the time it was written."""
    files = (path for path in root.rglob("*") if path.is_file() and path.name != "lock")
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
