import json

import nbformat
import pytest
from notebooks import LECTURE, code_cell, save

from bughunt.authoring.synthetic import solved
from bughunt.learner.journal import Entry

CARDS = {card.id: card for card in LECTURE.outline.exercises}
HINGE = CARDS["hinge-margin"]


def place(notebook):
    return [cell["id"] for cell in notebook["cells"]].index("hinge-margin-answer")


def sources(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def test_only_one_cell_changes_and_every_version_is_kept(workspace, bughunt):
    notebook, path, versions = solved(LECTURE), workspace.notebook(LECTURE), []
    expected = [cell["source"] for cell in notebook["cells"]]
    expected[place(notebook)] = HINGE.starter
    for comment in ("# één", "# 二"):
        notebook["cells"][place(notebook)]["source"] += f"\n{comment}"
        versions.append(save(notebook, path).read_bytes())
        workspace.journal.put(HINGE.id, Entry("passed", hints=2))
        assert "backups" in bughunt("restore", HINGE.id)[1]
        assert sources(path) == expected
        assert workspace.journal.get(HINGE.id) == Entry(hints=2)
    assert "already has the starter" in bughunt("restore", HINGE.id)[1]
    assert [p.read_bytes() for p in sorted((workspace.root / "backups").iterdir())] == versions


@pytest.mark.parametrize("accident", ["deleted", "made text", "retyped"])
def test_the_starter_returns_after_an_accident(workspace, bughunt, accident):
    notebook = solved(LECTURE)
    cells, at = notebook["cells"], place(notebook)
    if accident == "deleted":
        del cells[at]
    elif accident == "made text":
        cells[at] = {key: cells[at][key] for key in ("id", "metadata", "source")}
        cells[at]["cell_type"] = "markdown"
    else:
        cells[at] = code_cell(HINGE.solution) | {"id": "new"}
    path = save(notebook, workspace.notebook(LECTURE))
    bughunt("restore", HINGE.id)
    assert sources(path).index(HINGE.starter) == at
    assert json.loads(path.read_bytes())["cells"][at]["cell_type"] == "code"
    assert HINGE.solution not in sources(path)


def test_another_answer_in_the_same_cell_stays(workspace, bughunt):
    notebook, other = solved(LECTURE), CARDS["upper-bound"].solution
    notebook["cells"][place(notebook)]["source"] += f"\n{other}"
    path = save(notebook, workspace.notebook(LECTURE))
    bughunt("restore", HINGE.id)
    assert sources(path)[place(notebook)].endswith(f"{HINGE.starter}\n{other}")


def test_a_later_definition_is_pointed_out(workspace, bughunt):
    notebook = solved(LECTURE)
    notebook["cells"].append(code_cell(HINGE.solution))
    save(notebook, workspace.notebook(LECTURE))
    assert f"Cell {len(notebook['cells'])} also defines" in bughunt("restore", HINGE.id)[1]


@pytest.mark.parametrize("content", ['{"cells": [', "[]", '{"cells": [1]}'])
def test_a_damaged_notebook_is_left_alone(workspace, bughunt, content):
    path = workspace.notebook(LECTURE)
    path.write_text(content)
    assert bughunt("restore", HINGE.id)[0] == 2
    assert path.read_text() == content
