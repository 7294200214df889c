"""Stock `nbgrader autograde` on the same checks, at its best.

Its notebooks hold the answers and the hidden tests only: no lesson, no plot, no Hypothesis. The
tests are our own test bodies, run on our stored cases, which were drawn beforehand.
"""

import re
import shutil
import sqlite3
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import measure
import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from bughunt.course.bank import bank_path
from bughunt.course.course import PACKAGE, Assignment
from bughunt.course.loading import ExerciseFile, load_assignment
from bughunt.course.sources import Source
from bughunt.learner.statements import split

_CONFIG = """c = get_config()
c.CourseDirectory.course_id = "baseline"
c.ClearSolutions.enforce_metadata = False
"""
_SETUP = """import sys, warnings
import numpy as np
warnings.simplefilter("ignore")
sys.path.insert(0, {support!r})
from collections.abc import Iterator, Set
from checking.values import loads

def listing(answer):  # our tests are given any collection as a list
    def call(*args, **kwargs):
        value = answer(*args, **kwargs)
        return list(value) if isinstance(value, Iterator | Set | range) else value
    return answer if isinstance(answer, type) else call
"""
_RUN = """
cases = loads(open({bank!r}).read())["cases"]
for name, test in list(suite.items()):
    if name in cases:
        for case in cases[name]:
            test(answer=listing({answer}), **case)
"""
_TRIALS = """
for name, right in {subjects!r}:
    try:
        {answer}(suite[name])
        rejected = False
    except Exception:
        rejected = True
    assert rejected != right
"""


def _write_support(folder: Path) -> None:
    """Our assertions, without the imports that only drawing cases needs."""
    package = folder / "checking"
    package.mkdir(parents=True)
    for name in ("learner/values.py", "learner/seeding.py", "suite/laws.py"):
        text = (PACKAGE / name).read_text().replace("bughunt.learner", "checking")
        (package / Path(name).name).write_text(text)
    (package / "__init__.py").write_text("from .laws import *\nfrom .values import Formula\n")


def _undecorated(file: ExerciseFile, test: Any) -> Source:
    """A test's source without `@given`, and so without the strategies that only that needs."""
    source = file.source(test)
    body = source.body[source.body.index(f"def {test.__name__}") :]
    needed, parts = set(re.findall(r"\w+", body)), []
    for part in reversed((*source.imports, *source.helpers)):
        (statement,) = split(part)
        if statement.defines & needed:
            needed |= statement.uses
            parts.insert(0, part)
    return replace(source, imports=(), helpers=tuple(parts), body=body)


def _test_cell(file: ExerciseFile) -> str:
    subjects = file.exercise.subjects
    sources = [_undecorated(file, test.function) for test in file.tests]
    sources += [file.source(subject.code) for subject in subjects]
    parts = [part for source in sources for part in (*source.imports, *source.helpers, source.body)]
    code = "\n".join(dict.fromkeys(parts)).replace("bughunt.suite", "checking")
    head = f"suite = {{}}\nexec({code!r}, suite)\n"
    if subjects:
        named = [(subject.code.__name__, subject.right) for subject in subjects]
        return head + _TRIALS.format(subjects=named, answer=file.name)
    return head + _RUN.format(bank=str(bank_path(file)), answer=file.name)


def _notebook(setup: str, tests: Mapping[str, str], answers: Mapping[str, str]) -> Any:
    def marked(source: str, name: str, **flags: Any) -> Any:
        marks = {"schema_version": 3, "grade_id": name, "grade": False, "solution": False}
        return new_code_cell(source, metadata={"nbgrader": marks | {"locked": False} | flags})

    cells = [marked(setup, "setup", locked=True)]
    for name, test in tests.items():
        cells.append(marked(answers[name], f"{name}-answer", solution=True))
        cells.append(marked(test, name, grade=True, locked=True, points=2))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def seconds_each(
    assignment: Assignment, sample: Sequence[Mapping[str, str]], root: Path
) -> tuple[float, list[set[str]]]:
    """Seconds a submission on one core, start-up left out; and the exercises that each passed."""
    shutil.rmtree(root, ignore_errors=True)
    _write_support(root / "support")
    (root / "nbgrader_config.py").write_text(_CONFIG)
    files = [file for file in load_assignment(assignment) if not file.question]
    tests = {file.id: _test_cell(file) for file in files}
    setup = _SETUP.format(support=str(root / "support"))
    if any("hypothesis" in answer for answers in sample for answer in answers.values()):
        setup += "from checking.seeding import seed_hypothesis\nseed_hypothesis()"

    def save(folder: Path, answers: Mapping[str, str]) -> None:
        folder.mkdir(parents=True)
        nbformat.write(_notebook(setup, tests, answers), folder / "hw.ipynb")

    nbgrader = (sys.executable, "-m", "nbgrader")
    save(root / "source" / "hw", sample[0])
    measure.run(*nbgrader, "generate_assignment", "hw", cwd=root)
    save(root / "submitted" / "warm" / "hw", sample[0])
    measure.run(*nbgrader, "autograde", "hw", cwd=root)
    start_up = measure.run(*nbgrader, "autograde", "hw", cwd=root).seconds  # nothing is left to do
    for number, answers in enumerate(sample):
        save(root / "submitted" / f"s{number}" / "hw", answers)
    whole = measure.run(*nbgrader, "autograde", "hw", cwd=root).seconds
    return (whole - start_up) / len(sample), [_passed(root, f"s{n}") for n in range(len(sample))]


def _passed(root: Path, student: str) -> set[str]:
    query = """SELECT c.name FROM grade g JOIN base_cell c ON c.id = g.cell_id
        JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment a ON a.id = n.assignment_id
        WHERE a.student_id = ? AND g.auto_score > 0"""
    with sqlite3.connect(root / "gradebook.db") as db:
        return {name for (name,) in db.execute(query, (student,))}
