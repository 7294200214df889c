"""Holds nbgrader's commands to bughunt's grades. Other assignments in the folder are left alone.

bughunt copies this file into the output folder, whose nbgrader_config.py loads it. nbgrader may be
installed apart from bughunt, so this imports none of it and runs it as a program. It wraps methods
because nbgrader's own hooks run after `--force` has deleted the output, and cannot stop a command.
"""

import csv
import fnmatch
import functools
import glob
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.plugins import CsvExportPlugin


def _ours(root: str, pattern: str) -> list[str]:
    claimed = sorted(path.stem for path in Path(root, ".bughunt", "assignments").glob("*.json"))
    return [name for name in claimed if fnmatch.fnmatch(name.lower(), pattern.lower())]


def _stop(app: Any, message: str) -> NoReturn:
    app.log.error(message)
    raise NbGraderException(message)


def _run_bughunt(app: Any, root: str, assignment: str, *module: str) -> str:
    claim = json.loads(Path(root, ".bughunt", "assignments", f"{assignment}.json").read_bytes())
    # The folder may have been moved together with its course, or written in a container.
    python = claim["python"] if Path(claim["python"]).exists() else sys.executable
    places = (Path(claim["course"]), Path(root), *Path(root).parents)
    course = next((place for place in places if (place / "course.yml").is_file()), None)
    if course is None:
        _stop(app, f"The course has left {claim['course']}: run `bughunt grade` again.")
    command = [python, "-P", "-m", *module, assignment, "--out", root, "--course", str(course)]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        _stop(app, done.stderr.strip())
    return done.stdout


def _autograde(app: Any, stock: Callable[..., None]) -> None:
    root = app.coursedir.root
    for name in _ours(root, app.coursedir.assignment_id):
        submitted = Path(root, app.coursedir.submitted_directory)
        _stop(
            app,
            f"nbgrader cannot run the hidden suites of {name}, so nothing was changed. Run:\n"
            f'bughunt grade {name} "{submitted}" --out "{root}"',
        )
    stock(app)


def _generate_assignment(app: Any, stock: Callable[..., None]) -> None:
    """nbgrader would put a stub in place of each buggy starter."""
    wanted = app.coursedir.assignment_id
    ours = _ours(app.coursedir.root, wanted)
    if not ours:
        stock(app)
    elif ours == [wanted] and Path(app.coursedir.root, "release", wanted).is_dir():
        app.log.info("bughunt has generated %s already; it is ready to release.", wanted)
    else:
        _stop(
            app,
            f"{ours[0]} comes from `bughunt release --nbgrader`; name other assignments singly.",
        )


def _refresh_feedback(app: Any) -> list[str]:
    ours = _ours(app.coursedir.root, app.coursedir.assignment_id)
    for name in ours:
        _run_bughunt(app, app.coursedir.root, name, "bughunt", "report")
        app.log.info("bughunt's feedback pages for %s are up to date with the marks.", name)
    return ours


def _generate_feedback(app: Any, stock: Callable[..., None]) -> None:
    ours = _refresh_feedback(app)
    if not ours:
        stock(app)
    elif ours != [app.coursedir.assignment_id]:
        _stop(app, "Name each other assignment singly, so that bughunt's pages are not replaced.")


def _release_feedback(app: Any, stock: Callable[..., None]) -> None:
    """nbgrader would stop at the first student whose work did not come through the exchange."""
    if not _refresh_feedback(app):
        stock(app)
        return
    for place in sorted(map(Path, glob.glob(app.src_path))):
        if (place / "submission_secret.txt").exists() and (place / "timestamp.txt").exists():
            app.src_path = glob.escape(str(place))
            stock(app)
        elif any(place.glob("*.html")):
            app.log.warning("Not submitted through the exchange, so send it yourself: %s", place)


def _export(plugin: Any, stock: Callable[..., None], gradebook: Any) -> None:
    """nbgrader would print 0 for work that has no grade, and knows no override or excusal."""
    root = plugin.parent.coursedir.root if plugin.parent else "."
    ours = _ours(root, "*")
    if not ours:
        stock(plugin, gradebook)
        return
    chosen = [str(name) for name in plugin.assignment]
    students = [str(name) for name in plugin.student]
    rows = []
    for assignment in gradebook.assignments:
        if assignment.name in ours and (not chosen or assignment.name in chosen):
            rows += _rows(plugin, root, gradebook, assignment, students)
    if not plugin.to and Path(root).samefile("."):
        plugin.to = "nbgrader_grades.csv"  # grades.csv, the default, is bughunt's here
    theirs = SimpleNamespace(
        assignments=[one for one in gradebook.assignments if one.name not in ours],
        students=gradebook.students,
        find_submission=gradebook.find_submission,
    )
    stock(plugin, theirs)
    with open(plugin.to or "grades.csv", "r+", encoding="utf-8", newline="") as file:
        columns = file.readline().strip().split(",")
        file.seek(0, 2)
        csv.DictWriter(file, columns, lineterminator="\n").writerows(rows)


def _rows(
    plugin: Any, root: str, gradebook: Any, assignment: Any, students: list[str]
) -> list[dict[str, Any]]:
    printed = _run_bughunt(plugin, root, assignment.name, "bughunt.records.nbgrader_export")
    scores = json.loads(printed)
    shared = {
        "assignment": assignment.name,
        "duedate": assignment.duedate,
        "max_score": assignment.max_score,
    }
    details = ("last_name", "first_name", "email")
    people = {one.id: {d: getattr(one, d) for d in details} for one in gradebook.students}
    rows = {}  # by real id, since nbgrader may also know an odd one as it stands
    for key in [*people, *scores]:
        row = shared | {"student_id": key} | people.get(key, {}) | scores.get(key, {})
        if not students or key in students or row["student_id"] in students:
            rows[row["student_id"]] = {column: _as_text(value) for column, value in row.items()}
    return list(rows.values())


def _as_text(value: Any) -> Any:
    """A spreadsheet must not take a student's id or name for a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _wrap(owner: type, name: str, hook: Callable[..., None]) -> None:
    stock = getattr(owner, name)
    stock = getattr(stock, "stock", stock)  # formgrader loads its settings again and again

    @functools.wraps(stock)
    def wrapped(self: Any, *args: Any) -> None:
        hook(self, stock, *args)

    wrapped.stock = stock  # type: ignore[attr-defined]
    setattr(owner, name, wrapped)


if "get_config" in globals():  # nbgrader is loading this as settings
    _wrap(Autograde, "start", _autograde)
    _wrap(GenerateAssignment, "start", _generate_assignment)
    _wrap(GenerateFeedback, "start", _generate_feedback)
    _wrap(ExchangeReleaseFeedback, "copy_files", _release_feedback)
    _wrap(CsvExportPlugin, "export", _export)
