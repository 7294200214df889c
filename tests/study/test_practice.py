import json
import re

import pytest
from authors import bughunt, succeed
from notebooks import code_cell, execute, save, shown

from bughunt.learner.verdict import Verdict
from bughunt.study.practice import recall
from bughunt.study.workspace import lay_out


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lay_out(tmp_path)[0]


def serve(workspace, *options):
    path = workspace.root / re.search(r"\S+\.ipynb", succeed("practice", *options))[0]
    return path, recall(workspace, path.stem)


def test_the_notebook_checks_and_hints_in_a_kernel(workspace):
    path, practice = serve(workspace, "--seed", 0)
    card, notebook = practice.card, json.loads(path.read_bytes())
    assert "".join(notebook["cells"][2]["source"]) == card.starter != card.solution
    assert "#" not in card.starter  # the reference's comment says what the label must be
    notebook["cells"] += map(code_cell, [*["hint()"] * 3, card.solution, "check()"])
    for number, cell in enumerate(notebook["cells"]):
        cell["id"] = f"cell-{number}"
    node = execute(notebook, path.parent)
    before, after = shown(node, "check(")
    assert "passed" not in before and f"{card.id}: passed" in after
    assert "hint 3 of 3" in shown(node, "hint(")[-1]
    entries = workspace.journal.entries()
    assert entries[card.id].status == "passed" and practice.exercise not in entries


def test_check_and_hint_work_from_the_command_line(workspace):
    path, practice = serve(workspace, "--topic", "Bounds")
    status, output = bughunt("check", path)
    assert status == 1 and "Broken:" in output
    assert " = [" in succeed("hint", path.stem)
    place = re.search(r"Look at `(.+?)`", succeed("hint", path.stem))[1]
    assert place in practice.card.starter and place not in practice.card.solution
    notebook = json.loads(path.read_bytes())
    notebook["cells"][2]["source"] = practice.card.solution
    assert f"{path.stem}: passed" in succeed("check", save(notebook, workspace.root / "mine.ipynb"))


def test_a_seed_gives_the_same_bug_and_overwrites_nothing(workspace):
    path, practice = serve(workspace, "--seed", 100_000)
    path.write_text("my work")
    assert serve(workspace, "--seed", 100_000) == (path, practice)
    assert path.read_text() == "my work"


def test_solved_exercises_come_first_and_no_bug_comes_twice(workspace):
    workspace.journal.record("marginal-points", Verdict("passed", 1.0))
    starters = []
    while (served := serve(workspace))[1].exercise == "marginal-points":
        starters.append(served[1].card.starter)
        served[0].unlink()
    assert len(set(starters)) == len(starters) >= 5
    assert not any("0.999" in starter for starter in starters)


def test_an_unknown_topic_lists_the_topics(workspace):
    status, output = bughunt("practice", "--topic", "cooking")
    assert status == 2 and "hinge, logistic" in output
    assert not (workspace.root / "practice").exists()


def test_outside_a_workspace_it_says_how_to_make_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output = bughunt("practice")
    assert status == 2 and "bughunt start" in output
