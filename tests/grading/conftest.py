import json

import pytest
from notebooks import copy_course

from bughunt.course.course import Course
from bughunt.grading.grader import Grader
from bughunt.intake.notebook import read_cells
from bughunt.submission import Origin, Submission


@pytest.fixture(scope="session")
def impatient(tmp_path_factory):
    """A copy of the lecture with small limits, so that loops cost little."""
    root = copy_course(
        tmp_path_factory.mktemp("course"), "limits: {cpu_seconds: 0.6, memory_mb: 200}"
    )
    return Course(root).assignment("01-lecture")


@pytest.fixture(scope="module")
def grade(impatient):
    with Grader(impatient) as grader:

        def grade(notebook):
            cells, _ = read_cells(json.dumps(notebook).encode(), "hw.ipynb")
            return grader.grade(Submission(Origin("s"), cells))

        yield grade
