"""`bughunt grade`, as an instructor calls it."""

import csv
import json
from pathlib import Path

import pytest
from notebooks import COURSE, LECTURE, copy_course, save, write_class

from bughunt.authoring.synthetic import answered, known_answers, reworded, solved

SOLUTIONS = {card.id: card.solution for card in LECTURE.outline.exercises}
STARTERS = {card.id: card.starter for card in LECTURE.outline.exercises}


def test_every_kind_of_submission_is_accounted_for(tmp_path, grade_json):
    source = tmp_path / "class"
    perceptron = {"hinge-margin": reworded(STARTERS["hinge-margin"])}
    save(solved(LECTURE), source / "007" / "hw (1).IPYNB")
    save(answered(LECTURE, {}), source / "007" / "01-lecture.ipynb")
    save(answered(LECTURE, SOLUTIONS | perceptron), source / "=1+1" / "hw.ipynb")
    save(answered(LECTURE, {}), source / "untouched" / "hw.ipynb")
    save(solved(COURSE.assignments[1]), source / "other" / "hw.ipynb")
    (source / "empty").mkdir()
    (source / "script").mkdir()
    (source / "script" / "hw.py").write_text("\n\n".join(SOLUTIONS.values()))
    before = {path: path.read_bytes() for path in source.rglob("*") if path.is_file()}

    document = grade_json(source)
    found = document["submissions"]
    assert (document["format"], document["assignment"]) == (1, "01-lecture")
    scores = {"007": 10, "=1+1": 8, "untouched": 0, "other": None, "empty": None, "script": 10}
    assert {student: entry["score"] for student, entry in found.items()} == scores
    assert {entry["max_score"] for entry in found.values()} == {10}
    assert found["=1+1"]["exercises"]["hinge-margin"]["diagnosis"] == "perceptron-rule"
    assert COURSE.assignments[1].id in found["other"]["notes"][0]
    assert (found["empty"]["status"], found["empty"]["feedback"]) == ("not_graded", None)
    page = Path(found["=1+1"]["feedback"]).read_text("utf-8")
    assert "perceptron rule" in page
    assert not any(word in page for word in ("expect_close", "@given", "Reference"))
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["score"] for row in csv.DictReader(file)) == [
            "",
            "",
            "0",
            "10",
            "10",
            "8",
        ]
    assert before == {path: path.read_bytes() for path in source.rglob("*") if path.is_file()}


def test_awkward_points_add_up_exactly(tmp_path, grade_json):
    points = json.dumps(dict(zip(SOLUTIONS, [0.1, 0.2, 0, 0.001, 0.7], strict=True)))
    course = copy_course(tmp_path / "course", assignment=f"{{id: 01-lecture, points: {points}}}")
    save(solved(LECTURE), tmp_path / "class" / "right.ipynb")
    wrong = {name: reworded(source) for name, source in STARTERS.items()}
    save(answered(LECTURE, wrong), tmp_path / "class" / "wrong.ipynb")
    found = grade_json(tmp_path / "class", "--course", course)["submissions"]
    assert found["right"]["score"] == found["right"]["max_score"] == 1.001
    assert found["wrong"]["score"] == 0


def test_a_regrade_runs_only_what_changed_and_says_why(tmp_path, bughunt, grade_json):
    course = copy_course(tmp_path / "course")
    source = write_class(tmp_path / "class", 4)
    inclusive = known_answers(LECTURE)["marginal-points"][1]["includes-the-edge"]
    save(answered(LECTURE, SOLUTIONS | {"marginal-points": inclusive}), source / "edge.ipynb")
    first = grade_json(source, "--course", course)["submissions"]
    results = tmp_path / "out" / "results" / "01-lecture"
    stamps = {path.stem: path.stat().st_mtime_ns for path in results.iterdir()}

    save(solved(LECTURE), source / "s001.ipynb")
    (moved,) = grade_json(source, "--course", course)["moved"]
    assert moved.startswith(f"s001: {first['s001']['score']:g} to 10 (the work changed")
    assert [p.stem for p in results.iterdir() if p.stat().st_mtime_ns != stamps[p.stem]] == ["s001"]

    suite = course / "solutions" / "01-lecture" / "marginal_points.py"
    suite.write_text(suite.read_text().replace("rows(away_from(1))", "rows(around(1, -2))", 1))
    status, _, error = bughunt(
        "grade", "01-lecture", source, "--out", tmp_path / "out", "--course", course
    )
    assert status == 2
    assert "run `bughunt build`" in error
    assert bughunt("build", "--course", course)[0] == 0
    moved = grade_json(source, "--course", course)["moved"]
    assert (
        "edge: 9.33 to 8.67 (the suite, points or limits changed; marginal-points 1.33 to 0.67)"
        in moved
    )


def test_an_emailed_notebook_survives_regrading_the_download(tmp_path, grade_json):
    source = write_class(tmp_path / "class", 2)
    assert grade_json(source)["submissions"]["s001"]["score"] < 10
    emailed = save(solved(LECTURE), tmp_path / "attachment.ipynb")
    assert list(grade_json(emailed, "--student", "s001")["submissions"]) == ["s001"]
    scores = {
        student: entry["score"] for student, entry in grade_json(source)["submissions"].items()
    }
    assert scores == {"s000": 10, "s001": 10}
    save(answered(LECTURE, {}), source / "s001.ipynb")  # handed in anew
    assert grade_json(source)["submissions"]["s001"]["score"] == 0


def test_an_older_release_is_graded_on_todays_exercises(tmp_path, grade_json):
    notebook = answered(
        LECTURE, SOLUTIONS | {"upper-bound": "def dropped_exercise(x):\n    return x"}
    )
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("hint", "clue").replace("Clean labels", "Clean")
    found = grade_json(save(notebook, tmp_path / "old.ipynb"))["submissions"]["old"]
    assert (found["score"], found["notes"]) == (8, [])
    assert found["exercises"]["upper-bound"]["status"] == "not_attempted"


def test_a_notebook_full_of_plots_is_graded(tmp_path, grade_json):
    notebook = solved(LECTURE)
    plot = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 500_000}}
    notebook["cells"][-1]["outputs"] = [plot] * 100
    assert grade_json(save(notebook, tmp_path / "big.ipynb"))["submissions"]["big"]["score"] == 10


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade", "01-lecture", "nowhere"], "nowhere does not exist"),
        (["grade", "01-lectur", "."], "did you mean 01-lecture?"),
        (["grade", "01-lecture", ".", "--jobs", "0"], "--jobs"),
        (["grade", "01-lecture", ".", "--course", "nowhere"], "no course.yml"),
        (["release", "01-lecture", "--out", "notes.txt"], ".zip"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(
    tmp_path, monkeypatch, bughunt, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    status, output, error = bughunt(*arguments)
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert cause in error
    assert not list(tmp_path.iterdir())


def test_the_demo_grades_a_varied_class_and_can_be_repeated(tmp_path, monkeypatch, bughunt):
    monkeypatch.chdir(tmp_path)
    status, output, _ = bughunt("demo")
    assert status == 0
    assert "29 graded, 1 not graded" in output
    assert all(word in output for word in ("syntax-error", "untouched", "perceptron-rule"))
    pages = [word for word in output.split() if word.endswith(".html")]
    assert len(pages) == 2
    assert all(Path(page).is_file() for page in pages)
    results = [json.loads(path.read_text()) for path in tmp_path.rglob("results/*/*.json")]
    assert len(results) == 30
    assert "30 unchanged" in bughunt("demo")[1]
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "notes.txt").touch()
    assert bughunt("demo", "--out", "mine")[0] == 2
