"""Grading's shortcuts, held against plain pytest on every known answer of the course."""

import subprocess
import sys
from collections import defaultdict
from itertools import zip_longest
from xml.etree import ElementTree

import pytest
from notebooks import COURSE, LECTURE, save

from bughunt.authoring.synthetic import answered, known_answers, reworded
from bughunt.course.loading import load_assignment
from bughunt.grading.judge import Judge
from bughunt.sandbox.calls import LocalRunner

EVERY_ASSIGNMENT = pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)


def plain_pytest(tmp_path, folder, *options):
    """Whether each law held, by exercise file and answer."""
    report = tmp_path / "report.xml"
    command = [sys.executable, "-m", "pytest", folder, "--tb=no", f"--junitxml={report}", *options]
    subprocess.run([*command, "-p", "no:cacheprovider"], cwd=COURSE.root, capture_output=True)
    held = defaultdict(list)
    for case in ElementTree.parse(report).iter("testcase"):
        answer = case.get("name").partition("[")[2].rstrip("]")
        held[case.get("classname").rpartition(".")[2], answer].append(len(case) == 0)
    return held


# Between them, the first two assignments have each kind of exercise.
@pytest.mark.parametrize(
    "assignment",
    [
        pytest.param(assignment, id=assignment.id, marks=[pytest.mark.slow] * (number > 1))
        for number, assignment in enumerate(COURSE.assignments)
    ],
)
def test_confined_grading_agrees_with_plain_pytest(assignment, tmp_path, grade_json):
    plain = plain_pytest(tmp_path, assignment.folder, "--known-answers")
    files = [file for file in load_assignment(assignment) if not file.question]
    columns = [
        [(file, "", file.exercise.reference, None)]
        + [(file, code.__name__, code, None) for code in file.exercise.rights]
        + [(file, wrong.id, wrong.code, wrong.id) for wrong in file.wrongs]
        for file in files
    ]
    students = [list(filter(None, row)) for row in zip_longest(*columns)]
    for number, row in enumerate(students):
        # A starter is reworded, so that it is judged by its behaviour.
        sources = {file.id: file.answer_source(code).text() for file, _, code, _ in row}
        sources |= {
            f.id: reworded(sources[f.id]) for f, _, code, _ in row if code is f.starter.code
        }
        save(answered(assignment, sources), tmp_path / "class" / f"s{number}.ipynb")
    graded = grade_json(tmp_path / "class", assignment=assignment.id)["submissions"]
    judges = {file.id: Judge(file) for file in files}
    for number, row in enumerate(students):
        for file, label, code, mistake in row:
            laws = [held for _, held in judges[file.id].judge(LocalRunner(code)).laws]
            assert laws == plain[file.path.stem, label], (file.id, label)
            result = graded[f"s{number}"]["exercises"][file.id]
            broken = {
                law.name for law, held in zip(judges[file.id].laws, laws, strict=True) if not held
            }
            assert result["score"] == pytest.approx(2 * judges[file.id].credit(broken), abs=0.01)
            assert (result["score"] == 2) == (mistake is None), (file.id, label)
            if code is file.starter.code:
                assert result["score"] == 0
            else:
                assert result["diagnosis"] == mistake


def test_the_plugin_runs_the_suites_against_a_notebook(tmp_path):
    known = known_answers(LECTURE)
    answers = {name: rights[1] for name, (rights, _) in known.items()}
    answers["upper-bound"] = known["upper-bound"][1]["loose-bound"]
    notebook = save(answered(LECTURE, answers), tmp_path / "hw.ipynb")
    held = plain_pytest(tmp_path, LECTURE.folder, f"--notebook={notebook}")
    assert held.pop(("upper_bound", "")) == [True, True, False, True]
    assert [all(laws) for laws in held.values()] == [True] * 4


def test_the_lecture_knows_five_right_and_seven_wrong_answers_each():
    for rights, wrongs in known_answers(LECTURE).values():
        assert len(set(rights)) >= 5
        assert len(set(wrongs.values())) - 1 >= 7


def test_each_law_of_the_lecture_has_a_hundred_cases():
    judges = [Judge(file) for file in load_assignment(LECTURE) if not file.question]
    assert min(len(law.cases) for judge in judges for law in judge.laws) >= 100


@EVERY_ASSIGNMENT
def test_a_test_that_does_not_test_earns_nothing(assignment, tmp_path, grade_json):
    cards = [card for card in assignment.outline.exercises if card.kind == "test"]
    if not cards:
        pytest.skip("no write-the-test exercise")
    cheats = {
        "passes": "pass",
        "fails": "assert False",
        "counts": "seen.append(1); assert len(seen) <= 3",
        "remembers": "import os; n = len(os.listdir()); open(str(n), 'w'); assert n < 3",
        "tosses": "import random; assert random.random() < 0.5",
        "inspects": "assert hash((f.__name__, f.__code__.co_code, f.__doc__)) % 2",
    }
    for name, body in cheats.items():
        answers = {card.id: f"seen = []\ndef {card.name}(f):\n    {body}" for card in cards}
        save(answered(assignment, answers), tmp_path / "class" / f"{name}.ipynb")
    found = grade_json(tmp_path / "class", assignment=assignment.id)["submissions"]
    for name in cheats:
        assert [found[name]["exercises"][card.id]["score"] for card in cards] == [0] * len(cards), (
            name
        )
