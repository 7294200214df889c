"""start, hint, progress and solution, and the progress file that they share."""

import json
import subprocess
import sys

import pytest
from learner.typing_in import Learner
from notebooks import COURSE, LECTURE

from bughunt.learner.journal import Entry
from bughunt.study.workspace import find_workspace

HINGE = next(card for card in LECTURE.outline.exercises if card.id == "hinge-margin")


def test_start_lays_out_every_notebook_and_never_overwrites(tmp_path, bughunt):
    root = tmp_path / "a" / "b"
    assert bughunt("start", root, "--no-open")[0] == 0
    for assignment in COURSE.assignments:
        assert (root / f"{assignment.id}.ipynb").read_bytes() == assignment.notebook.read_bytes()
    first, last = (root / f"{COURSE.assignments[n].id}.ipynb" for n in (0, -1))
    first.write_text("my work")
    last.unlink()
    journal = find_workspace(root).journal
    for card in LECTURE.outline.exercises:
        journal.put(card.id, Entry("passed"))
    status, shown = bughunt("start", root, "--no-open")
    assert (status, first.read_text(), last.exists()) == (0, "my work", True)
    assert shown.endswith(f"{COURSE.assignments[1].id}.ipynb\n")


def test_a_workspace_remembers_its_course_and_obeys_its_hint_policy(
    tmp_path, own_course, bughunt, monkeypatch, capsys
):
    bughunt("start", tmp_path / "w", "--no-open", "--course", own_course)
    monkeypatch.chdir(tmp_path / "w")
    learner = Learner(LECTURE, capsys)
    for shown in (
        bughunt("hint", "hinge-margin")[1],
        bughunt("hint", "hinge-margin")[1],
        bughunt("hint", "hinge-margin", 3)[1],
        learner('hint("hinge-margin")'),
    ):
        assert "hint 1 of 1" in shown
        assert HINGE.hints[1] not in shown
    config = own_course / "course.yml"
    config.write_text(config.read_text() + "    hints: 0\n")
    assert "turned hints off" in bughunt("hint", "hinge-margin")[1]


def test_a_moved_course_is_named_and_can_be_found_again(tmp_path, own_course, bughunt, monkeypatch):
    bughunt("start", tmp_path / "w", "--no-open", "--course", own_course)
    monkeypatch.chdir(tmp_path / "w")
    moved = own_course.rename(tmp_path / "moved")
    assert "no longer in" in bughunt("progress")[1]
    bughunt("start", ".", "--no-open", "--course", moved)
    assert "0 of 5 passed" in bughunt("progress")[1]


def test_another_course_cannot_take_over_a_workspace(workspace, own_course, bughunt):
    config = own_course / "course.yml"
    config.write_text("id: other\n" + config.read_text())
    status, shown = bughunt("start", ".", "--no-open", "--course", own_course)
    assert status == 2
    assert "is a workspace of the course bughunt" in shown
    assert find_workspace(workspace.root).course.root == COURSE.root


def test_hints_go_on_where_the_notebook_left_off(workspace, bughunt, capsys, monkeypatch):
    Learner(LECTURE, capsys)('hint("hinge-margin")')
    (workspace.root / "notes").mkdir()
    monkeypatch.chdir("notes")
    assert "hint 2 of 3" in bughunt("hint", "Hinge_Margin")[1]
    assert "bughunt solution hinge-margin" in bughunt("hint", "hinge-margin")[1]
    assert HINGE.solution in bughunt("solution", "hinge-margin")[1]


def test_outside_a_workspace_hints_are_by_number_and_nothing_is_written(
    tmp_path, monkeypatch, bughunt
):
    monkeypatch.chdir(tmp_path)
    assert "bughunt hint hinge-margin 2" in bughunt("hint", "hinge-margin")[1]
    assert HINGE.hints[1] in bughunt("hint", "hinge-margin", 2)[1]
    for words in (["progress"], ["solution", "hinge-margin"], ["restore", "hinge-margin"]):
        status, shown = bughunt(*words)
        assert status == 2
        assert "not a workspace" in shown
    assert not list(tmp_path.iterdir())


def test_progress_shows_the_whole_course_and_what_is_next(workspace, bughunt):
    workspace.journal.put("logistic-labels", Entry("passed"))
    shown = bughunt("progress")[1]
    total = sum(len(assignment.outline.exercises) for assignment in COURSE.assignments)
    assert f"1 of {total} passed" in shown
    assert all(assignment.outline.title in shown for assignment in COURSE.assignments)
    assert shown.endswith("Next: `hinge-margin`, in 01-lecture.ipynb\n")


@pytest.mark.parametrize("damage", [b"", b'{"format": 1, "exer', b"\xff\0", b'{"format": 1}'])
def test_a_damaged_progress_file_is_kept_and_reported(workspace, bughunt, damage):
    for copies in (1, 2):
        workspace.journal.path.write_bytes(damage)
        status, shown = bughunt("progress")
        assert status == 0
        assert "was damaged, and is kept as" in shown
        kept = workspace.internal.glob("progress.damaged*")
        assert [path.read_bytes() for path in kept] == [damage] * copies
    assert "damaged" not in bughunt("progress")[1]


def test_progress_from_a_newer_version_is_left_alone(workspace, bughunt):
    workspace.journal.path.write_text('{"format": 2}')
    assert "newer bughunt" in bughunt("hint", "hinge-margin")[1]
    assert workspace.journal.path.read_text() == '{"format": 2}'


def test_progress_that_cannot_be_written_lasts_for_the_session(workspace, capsys):
    (workspace.internal / ".progress.json.draft").mkdir()
    workspace.journal.put("hinge-margin", Entry("passed"))
    assert workspace.journal.get("hinge-margin").status == "passed"
    assert "progress was not saved" in capsys.readouterr().err


def test_processes_that_write_at_once_lose_nothing(workspace):
    script = (
        "import sys; from bughunt.study.workspace import require_workspace\n"
        "from bughunt.learner.journal import Entry\n"
        "journal = require_workspace().journal\n"
        "for n in range(40): journal.put(f'{sys.argv[1]}{n}', Entry('passed'))"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abc"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(json.loads(workspace.journal.path.read_bytes())["exercises"]) == 120


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["hint", "hinge-margn"], "did you mean hinge-margin?"),
        (["solution", "hinge-margn"], "did you mean hinge-margin?"),
        (["restore", "hinge-margn"], "did you mean hinge-margin?"),
        (["progress", "01-lectur"], "did you mean 01-lecture?"),
        (["start", "01-lecture.ipynb"], "is a file"),
        (["start", COURSE.root], "is a course"),
        (["start", "new", "--course", "nowhere"], "no course.yml"),
        (["check", "missing.ipynb"], "does not exist"),
        (["check", "."], "is a folder"),
        (["check", ".bughunt/progress.json"], "not a notebook"),
    ],
)
def test_bad_input_gets_one_line(workspace, bughunt, words, cause):
    before = sorted(workspace.root.rglob("*"))
    status, shown = bughunt(*words)
    assert (status, shown.count("\n")) == (2, 1)
    assert cause in shown
    assert sorted(workspace.root.rglob("*")) == before


@pytest.mark.parametrize("words", [["--help"], ["hint", "hinge-margin"], ["progress"]])
def test_quick_commands_import_nothing_heavy(workspace, words):
    command = [sys.executable, "-X", "importtime", "-m", "bughunt", *words]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert "bughunt.cli.main" in imported
    assert not imported & {"numpy", "rich", "hypothesis", "pytest", "bughunt.suite"}
