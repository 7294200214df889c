"""The pytest plugin: `pytest solutions` runs the hidden suites, one call at a time.

This is the plain way to a verdict, with none of grading's shortcuts. It is loaded into every
pytest run, so it imports nothing until it meets a course.
"""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("bughunt")
    group.addoption("--notebook", type=Path, help="run the suites against this notebook")
    group.addoption(
        "--known-answers",
        action="store_true",
        help="run the suites against every right and wrong answer in the exercise files",
    )
    group.addoption("--trusted", action="store_true", help="run --notebook without confinement")
    group.addoption("--draw", action="store_true", help="let Hypothesis draw new cases")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".py" or parent.session.isinitpath(file_path):
        return None  # pytest offers a file named on the command line to the next hook
    return _exercise_module(file_path, parent)


def pytest_pycollect_makemodule(
    module_path: Path, parent: pytest.Collector
) -> pytest.Module | None:
    return _exercise_module(module_path, parent)


def _exercise_module(path: Path, parent: pytest.Collector) -> pytest.Module | None:
    root = path.parent.parent.parent
    if path.parent.parent.name != "solutions" or path.name.startswith(("_", "conftest.")):
        return None
    if not (path.parent / "lesson.md").is_file() or not (root / "course.yml").is_file():
        return None
    from bughunt.grading.collection import ExerciseModule

    return ExerciseModule.from_parent(parent, path=path)
