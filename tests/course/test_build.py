"""The generated notebooks, and what a release gives away."""

import ast
import inspect
import json
import zipfile

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from notebooks import COURSE, copy_course

from bughunt.course.bank import read_bank
from bughunt.course.loading import load_assignment
from bughunt.learner.values import dumps

EVERY_ASSIGNMENT = pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)


def test_the_committed_notebooks_have_not_drifted(bughunt):
    status, output, _ = bughunt("build", "--check", "--course", COURSE.root)
    assert status == 0, output


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("solutions/01-lecture/lesson.md", "five-minute", "brief"),
        ("solutions/surrogates/losses.py", "y * y_pred < 1", "y_pred * y < 1"),
        ("assignments/01-lecture/01-lecture.ipynb", "five-minute", "brief"),
    ],
)
def test_drift_is_found_and_mended(tmp_path, bughunt, path, old, new):
    file = copy_course(tmp_path) / path
    assert bughunt("build", "--check", "--course", tmp_path)[0] == 0
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    assert bughunt("build", "--check", "--course", tmp_path)[0] == 1
    assert bughunt("build", "--course", tmp_path)[0] == 0
    assert bughunt("build", "--check", "--course", tmp_path)[0] == 0


@EVERY_ASSIGNMENT
def test_a_notebook_is_valid_for_jupyter_and_nbgrader(assignment):
    notebook = nbformat.read(assignment.notebook, as_version=4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    marks = [cell.metadata.get("nbgrader", {}) for cell in notebook.cells]
    assert {m["grade_id"]: m["points"] for m in marks if m.get("grade")} == assignment.points


def unpacked(path):
    """All the text of a release, with the modules and data in its set-up cell spelled out."""
    with zipfile.ZipFile(path) as archive:
        (name,) = archive.namelist()
        cells = json.loads(archive.read(name))["cells"]
    sources = {cell["id"]: "".join(cell["source"]) for cell in cells}
    _, files, kit = ast.parse(sources.pop("setup")).body[-1].value.args
    files, kit = ast.literal_eval(files), kit.value
    data = json.loads(kit)
    programs = [p["source"] for checks in data["checks"].values() for p in checks["programs"]]
    texts = [*sources.values(), *files.values(), *programs, json.dumps(data, ensure_ascii=False)]
    return " ".join(" ".join(texts).split()), files, data


def body(source):
    """A function's or class's code without its signatures and comments, as one line each."""
    functions = [n for n in ast.walk(ast.parse(source)) if isinstance(n, ast.FunctionDef)]
    return {" ".join(" ".join(map(ast.unparse, f.body)).split()) for f in functions}


@EVERY_ASSIGNMENT
def test_a_release_holds_no_reference_suite_or_explanation(assignment, tmp_path, bughunt):
    assert bughunt("release", assignment.id, "--out", tmp_path / "r.zip")[0] == 0
    text, files, kit = unpacked(tmp_path / "r.zip")
    assert {name.split("/")[0] for name in files} <= {"bughunt_kit", "lab"}
    for card in assignment.outline.exercises:
        assert " ".join(card.starter.split()) in text  # the search does find what is there
        assert card.explanation[:60] not in text
        assert next(iter(card.mistakes.values())).advice[:80] not in text
        fixed = body(card.solution) - body(card.starter)
        assert not [code for code in fixed if code in text], card.id
    for question in assignment.outline.questions:
        assert question.model_answer[:60] not in text
    for file in load_assignment(assignment):
        if file.question or file.exercise.kind != "fix":
            continue
        for test in file.tests:
            assert f"def {test.name}" not in text
            assert inspect.getsource(test.body).strip().split("\n")[-1].strip() not in text
        hidden = {dumps(case) for cases in read_bank(file).cases.values() for case in cases}
        assert len(kit["checks"][file.id]["cases"]) <= len(hidden) / 5


def test_a_release_obeys_the_hint_policy(tmp_path, bughunt):
    course = copy_course(tmp_path / "course", "hints: 1")
    assert bughunt("release", "01-lecture", "--out", tmp_path / "r.zip", "--course", course)[0] == 0
    assert {len(card["hints"]) for card in unpacked(tmp_path / "r.zip")[2]["cards"]} == {1}
