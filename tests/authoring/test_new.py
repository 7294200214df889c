import re
import shutil
import subprocess
import sys

import pytest
from authors import bughunt, edit, line_of, succeed
from notebooks import COURSE, execute, shown

from bughunt.authoring.new import new_course
from bughunt.authoring.synthetic import solved
from bughunt.course.course import Course

EXERCISE = "solutions/01-arrays/rescale_columns.py"
LESSON = "solutions/01-arrays/lesson.md"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "Bughunt"
    assert "Built and verified" in succeed("new", folder)
    return folder


def test_a_new_course_is_built_and_its_notebook_works(fresh, tmp_path):
    course = Course(fresh)
    assert course.config.id == "my-bughunt"
    succeed("build", "--check", "--course", fresh)
    [verdict] = shown(execute(solved(course.assignments[0]), tmp_path), 'check("')
    assert "rescale-columns: passed" in verdict


def test_a_folder_that_is_not_empty_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target in (tmp_path, tmp_path / "notes.txt"):
        status, output = bughunt("new", target)
        assert status == 2 and "not an empty folder" in output
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_unknown_assignment_makes_no_folder(tmp_path):
    status, output = bughunt("new", tmp_path / "copy", "--from", "01-lectur")
    assert status == 2 and "did you mean 01-lecture" in output
    assert not list(tmp_path.iterdir())


def test_a_copy_of_each_stock_assignment_has_all_the_modules_that_it_needs(tmp_path):
    present = [each for each in COURSE.assignments if each.notebook.is_file()]
    roots = [str(new_course(tmp_path / each.id, each).root) for each in present]
    # Elsewhere, since in this process the stock course's modules could stand in for missing ones.
    script = "import sys; from bughunt.cli.main import main\n"
    script += "sys.exit(max(main(['build', '--course', root]) for root in sys.argv[1:]))"
    subprocess.run([sys.executable, "-c", script, *roots], cwd=tmp_path, check=True)
    for stock in present:
        [copy] = Course(tmp_path / stock.id).assignments
        assert copy.points == stock.points
        labs = [
            set(re.findall(r"lab/\w+\.py", a.notebook.read_text("utf-8"))) for a in (copy, stock)
        ]
        assert labs[0] == labs[1]


MISTAKES = [
    (EXERCISE, "def by_column(X):", "def by_column(X)", "def by_column", "expected ':'"),
    (EXERCISE, "import numpy as", "import nump as", "import nump", "No module named"),
    (EXERCISE, "topic=", "topc=", "exercise = ", "topc"),
    (EXERCISE, 'topic="arrays"', "tolerance=1e-3", "exercise = ", "two numbers"),
    (EXERCISE, "@exercise.solution", "", "exercise = ", "no right answer"),
    (EXERCISE, "def rescale(X)", "def rescale(X, n)", "def rescale", "same arguments"),
    (EXERCISE, '"not-shifted"', '"one-scale"', "def not_shifted", "already called"),
    (EXERCISE, "test_values(answer, X)", "test_values(X)", "def test_values", "take `answer`"),
    (EXERCISE, "given(X=TABLES)", "given(X=3)", "def test_values", "SearchStrategy"),
    (EXERCISE, "by_column(X))", "by_colum(X))", "by_colum(X))", "NameError"),
    (EXERCISE, "[0, 1]) for", "[0, 2]) for", "def interpolated", "right answer fails"),
    (EXERCISE, "X / np.ptp(", "X / np.ptpp(", "def not_shifted", "never runs"),
    (EXERCISE, "return (X - low) /", "X -= low; return X /", "def by_column", "changes its input"),
    (EXERCISE, 'topic="arrays"', 'facets=lambda a: a["Y"]', "facets=", "KeyError"),
    (EXERCISE, "(people).round", "(people.round", "(people.round", "never closed"),
    (LESSON, ": rescale-columns", ": rescale_columns", "<!--", "did you mean rescale-columns"),
    (LESSON, "exercise: ", "exercise ", "<!--", "expected `<!-- exercise: "),
    (LESSON, "as np\n```", "as np", "```python", "never closed"),
    (LESSON, "as np", "as np\nrescale = 1", "rescale = 1", "is an answer"),
    (LESSON, "rarely", "rar\udce9ly", "complains", "UTF-8"),
]


@pytest.mark.parametrize(
    ("name", "old", "new", "culprit", "words"), MISTAKES, ids=[row[-1] for row in MISTAKES]
)
def test_a_mistake_is_reported_at_its_line(fresh, tmp_path, name, old, new, culprit, words):
    root = shutil.copytree(fresh, tmp_path / "course")
    edit(root / name, old, new)
    status, output = bughunt("build", "--course", root)
    if not status:
        status, output = bughunt("verify", "--course", root)
    [message] = [line for line in output.split("\n") if words in line]
    assert status and f"{root / name}, line {line_of(root / name, culprit)}: " in message
