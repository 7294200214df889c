"""The recipes of docs/authors.md, taken from its text."""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from authors import succeed
from notebooks import LECTURE, save

from bughunt.authoring.synthetic import answered, solved
from bughunt.course.course import Course

GUIDE = (Path(__file__).parents[2] / "docs/authors.md").read_text("utf-8")


def run(folder, *words):
    done = subprocess.run(
        [sys.executable, "-m", *words], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_softmax_exercise_is_built_verified_released_and_graded(tmp_path):
    [source] = re.findall(r"^```python\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)
    assert source.count("\n") < 60
    root = tmp_path / "my-course"
    run(tmp_path, "bughunt", "new", "my-course")
    (root / "solutions/01-arrays/softmax.py").write_text(source, "utf-8")
    run(root, "bughunt", "build")
    proof = json.loads(run(root, "bughunt", "verify", "--json"))["exercises"]["softmax"]
    assert proof["killed"] >= 20
    run(root, "pytest", "solutions")

    run(root, "bughunt", "release", "01-arrays", "--out", "01-arrays.zip")
    released = zipfile.ZipFile(root / "01-arrays.zip").read("01-arrays.ipynb").decode()
    assert "Z.max" not in released
    fixes = {"s1": "Z - np.max(Z, axis=1)[:, None]", "s2": "Z.clip(-700, 700)", "s3": "Z"}
    for student, fix in fixes.items():
        notebook = json.loads(released.replace("np.exp(Z)", f"np.exp({fix})"))
        save(notebook, root / "submissions" / student / "01-arrays.ipynb")
    graded = json.loads(run(root, "bughunt", "grade", "01-arrays", "submissions", "--json"))
    results = {each["student"]: each["exercises"]["softmax"] for each in graded["submissions"]}
    assert {student: result["score"] for student, result in results.items()} == {
        "s1": 2,
        "s2": 1,
        "s3": 0,
    }
    assert results["s2"]["diagnosis"] == "clipped"


@pytest.mark.slow
def test_a_margin_of_two_makes_the_public_answer_fail(tmp_path):
    root = tmp_path / "private"
    succeed("new", root, "--from", "01-lecture")
    table = re.findall(r"^ +\| `(.+)` \| `(.+)` \|$", GUIDE, re.MULTILINE)
    paths = [
        root / "solutions" / name for name in ("surrogates/costs.py", "01-lecture/hinge_margin.py")
    ]
    for old, new in table:
        assert any(old in path.read_text("utf-8") for path in paths)
        for path in paths:
            path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    run(root, "bughunt", "build")
    run(root, "bughunt", "verify")

    [private] = Course(root).assignments
    public = {card.id: card.solution for card in LECTURE.outline.exercises}
    save(answered(private, public), root / "submissions/public.ipynb")
    save(solved(private), root / "submissions/own.ipynb")
    graded = json.loads(run(root, "bughunt", "grade", "01-lecture", "submissions", "--json"))
    scores = {s["student"]: s["exercises"]["hinge-margin"]["score"] for s in graded["submissions"]}
    assert scores == {"public": 0, "own": 2}
