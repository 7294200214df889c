"""The autograder zip: its own run_autograder in Gradescope's layout, and what it reports."""

import json
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata

import pytest
from machines import NO_LANDLOCK, SITE, Machine
from notebooks import COURSE, LECTURE, code_cell, copy_course, save

from bughunt.authoring.synthetic import answered, known_answers, solved
from bughunt.cli.main import main
from bughunt.course.course import Course
from bughunt.grading.grader import Grader
from bughunt.sandbox.settings import SandboxError
from bughunt.teaching import gradescope_run

QUESTION = LECTURE.outline.questions[0].id
MARKUP = "<img src=x onerror=alert(1)>"
SECRETS = [
    "/autograder/source/course/solutions/01-lecture/hinge_margin.py",
    f"/opt/bughunt/venv/{SITE}/bughunt/bundled/solutions/01-lecture/hinge_margin.py",
    "/autograder/source/requirements.txt",
    "/autograder/submission_metadata.json",
    "/autograder/results/results.json",
]
DUE = "2027-02-01T15:59:00.000000-08:00"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    entry = f"{{id: 01-lecture, due: 2027-02-01 23:59, points: {{{QUESTION}: 10}}}}"
    settings = "late: {grace_minutes: 5, percent_per_day: 10}"
    return copy_course(tmp_path_factory.mktemp("course"), settings, entry)


@pytest.fixture(scope="module")
def archive(course, tmp_path_factory):
    out = tmp_path_factory.mktemp("zip") / "autograder.zip"
    assert main(["gradescope", "01-lecture", "--course", str(course), "--out", str(out)]) == 0
    with zipfile.ZipFile(out) as archive:
        yield archive


@pytest.fixture(scope="module")
def mixed():
    """Right, wrong and broken answers, and attempts to read the secrets."""
    known = known_answers(LECTURE)
    answers = {name: rights[0] for name, (rights, _) in known.items()}
    answers["hinge-margin"] = known["hinge-margin"][1]["band-only"]
    answers["upper-bound"] = f"def logistic_bound(m):\n    raise ValueError({MARKUP!r})"
    notebook = answered(LECTURE, answers | {QUESTION: f"Because {MARKUP}"})
    notebook["cells"] += [code_cell(f"open({path!r}).read()") for path in SECRETS]
    return notebook


def lay_out(root, archive, notebook, **facts):
    archive.extractall(root / "source")
    (root / "submission").mkdir()
    if notebook:
        save(notebook, root / "submission" / "hw (1).ipynb")
    facts = {"created_at": DUE, "assignment": {"due_date": DUE}, "users": [{"id": 1}]} | facts
    (root / "submission_metadata.json").write_text(json.dumps(facts))


def gradescope(folder, archive, notebook, faked):
    """As after setup.sh, whose downloads are replaced by the libraries that are here."""
    machine = Machine(folder, faked)
    root = machine.make("/autograder")
    lay_out(root, archive, notebook)
    shutil.copy(root / "source/run_autograder", root)
    (root / "run_autograder").chmod(archive.getinfo("run_autograder").external_attr >> 16)
    (wheel,) = root.glob("source/*.whl")
    machine.install(machine.make_venv("/opt/bughunt/venv"), wheel.read_bytes())
    machine.folder = "/autograder"
    return machine


def run_autograder(machine):
    ran = machine.run("/autograder/run_autograder")
    return ran, valid(json.loads((machine / "/autograder/results/results.json").read_bytes()))


def valid(results):
    assert set(results) <= {
        *("score", "output", "output_format", "stdout_visibility", "extra_data", "tests")
    }
    assert results["stdout_visibility"] == "hidden" and results["output_format"] == "text"
    for test in results["tests"]:
        assert test["name_format"] == test["output_format"] == "text"
        assert test.get("status", "passed") in ("passed", "failed")
        assert test["visibility"] in ("visible", "after_published")
    assert results["score"] == pytest.approx(sum(t.get("score", 0) for t in results["tests"]))
    return results


def at_once(results):
    """All that a student sees before grades are published."""
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert not any("score" in test for test in shown)
    return "\n".join([results["output"], *(f"{t['name']}: {t['output']}" for t in shown)])


@pytest.fixture(scope="module")
def by_grade(course, mixed, tmp_path_factory):
    """The student as `bughunt grade` reports them."""
    folder = tmp_path_factory.mktemp("graded")
    command = ["grade", "01-lecture", save(mixed, folder / "s.ipynb"), "--course", course, "--json"]
    output = subprocess.check_output([sys.executable, "-m", "bughunt", *command], cwd=folder)
    return json.loads(output)["submissions"][0]


@pytest.mark.parametrize("faked", [(), NO_LANDLOCK], ids=["landlock", "no-landlock"])
def test_the_script_gives_the_same_scores_and_keeps_its_secrets(
    tmp_path, archive, mixed, by_grade, faked
):
    machine = gradescope(tmp_path, archive, mixed, faked)
    ran, results = run_autograder(machine)
    assert (ran.returncode, ran.stderr) == (0, "")
    tests = {test["name"].rpartition("(")[2].rstrip(")"): test for test in results["tests"]}
    for name, exercise in by_grade["exercises"].items():
        reported = [tests[name][key] for key in ("score", "max_score", "output")]
        assert reported == [exercise[key] for key in ("score", "max_score", "message")]
    assert 6 <= results["score"] < 10
    assert MARKUP in tests["upper-bound"]["output"]
    assert tests["written; not scored here"]["output"] == f"Because {MARKUP}"
    assert at_once(results) == (
        "Your notebook was received.\nYour notebook was read: Read hw (1).ipynb."
    )
    assert tests["Notes on running your notebook"]["output"].count("PermissionError") == len(
        SECRETS
    )
    assert machine.run("cat", *SECRETS).returncode == 0  # they are there, for unconfined code


def test_a_crash_of_ours_leaves_results_that_say_so(tmp_path, archive, mixed):
    machine = gradescope(tmp_path, archive, mixed, NO_LANDLOCK)
    machine.write(f"/opt/bughunt/venv/{SITE}/bughunt/__init__.py", "raise MemoryError")
    ran, results = run_autograder(machine)
    assert "MemoryError" in ran.stderr
    assert "NOT GRADED" in at_once(results) and "not your fault" in at_once(results)


@pytest.fixture(scope="module")
def grader(course):
    with Grader(Course(course).assignment("01-lecture")) as grader:
        yield grader


@pytest.fixture
def report(tmp_path, archive, grader, monkeypatch):
    """The results, made in this process. Its one real grader saves each test a second."""
    monkeypatch.setattr(gradescope_run, "Grader", lambda *_, **__: grader)
    monkeypatch.setattr(Grader, "__exit__", lambda *_: None)

    def report(notebook, prepare=lambda root: None, **facts):
        lay_out(tmp_path, archive, notebook, **facts)
        prepare(tmp_path)
        return valid(gradescope_run.results_for(tmp_path, "01-lecture", "after_published"))

    return report


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hw.ipynb", '{"cells": [', "hw.ipynb"),
        ("hw.pdf", "%PDF-1.7", "PDF"),
        (None, "", "No file"),
    ],
)
def test_an_unreadable_file_is_named_at_once(report, name, content, cause):
    results = report(None, lambda root: name and (root / "submission" / name).write_text(content))
    assert "NOT GRADED" in at_once(results) and cause in at_once(results)
    assert results["extra_data"]["status"] == "not_graded"


def test_another_weeks_notebook_is_named_at_once(bughunt, tmp_path):
    assert bughunt("gradescope", "01-lecture", "--out", tmp_path / "a.zip")[0] == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        lay_out(tmp_path, archive, solved(COURSE.assignment("02-margins")))
    results = gradescope_run.results_for(tmp_path, "01-lecture", "after_published")
    assert "NOT GRADED" in at_once(results) and "02-margins" in at_once(results)


def test_an_untouched_notebook_is_flagged_at_once(report):
    results = report(answered(LECTURE, {}))
    assert results["score"] == 0 and "untouched" in at_once(results)


def test_a_fault_while_grading_is_owned_and_its_text_kept_from_the_student(
    report, monkeypatch, capsys
):
    def fail(*_):
        raise SandboxError("a hidden case")

    monkeypatch.setattr(Grader, "_grade", fail)
    results = report(solved(LECTURE))
    assert "NOT GRADED" in at_once(results) and results["extra_data"]["status"] == "our_fault"
    assert "a hidden case" in capsys.readouterr().out
    assert "a hidden case" not in json.dumps(results)


EXTENDED = [{"assignment": {"due_date": DUE}}, {"assignment": {"due_date": "2027-02-03T23:59:00Z"}}]


@pytest.mark.parametrize(
    ("facts", "score"),
    [
        ({"created_at": "2027-02-02T00:04:00.900000Z"}, 10),
        ({"created_at": "2027-02-01T16:04:01-08:00"}, 8),
        ({"created_at": "2027-03-01T00:00:00Z"}, 0),
        ({"created_at": "2027-02-03T12:00:00Z", "users": EXTENDED}, 10),
        ({"created_at": "2027-02-04T12:00:00Z", "users": EXTENDED}, 8),
        ({"assignment": {"due_date": "2027-01-01T00:00:00Z"}}, 10),
        ({"created_at": None}, 10),
    ],
    ids=["grace", "late", "floor", "extended", "past-extension", "course-is-later", "unknown"],
)
def test_late_work_loses_a_share_of_the_whole_assignments_points(report, facts, score):
    assert report(solved(LECTURE), **facts)["score"] == score


def test_with_no_due_in_course_yml_there_is_no_penalty(report):
    def no_due(root):
        path = root / "source/course/course.yml"
        path.write_text(path.read_text().replace("due: 2027-02-01 23:59,", ""))

    assert report(solved(LECTURE), no_due, created_at="2027-03-01T00:00:00Z")["score"] == 10


def test_setup_asks_for_this_python_and_these_libraries(archive):
    script = archive.read("setup.sh")
    subprocess.run(["bash", "-n"], input=script, check=True)
    assert b"--python %d.%d " % sys.version_info[:2] in script
    assert f"numpy=={metadata.version('numpy')}\n".encode() in archive.read("requirements.txt")


def test_the_command_says_what_to_set_and_takes_a_visibility(bughunt, course, tmp_path):
    command = ["gradescope", "01-lecture", "--course", course, "--out"]
    status, output, _ = bughunt(*command, tmp_path / "a.zip", "--visibility", "visible")
    assert status == 0
    assert "autograder points: 10\n" in output and "manually graded question of 10" in output
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.read("run_autograder").endswith(b" 01-lecture visible\n")
    status, _, errors = bughunt(*command, tmp_path / "a.txt")
    assert status == 2 and ".zip" in errors and not (tmp_path / "a.txt").exists()
