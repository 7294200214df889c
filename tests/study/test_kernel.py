"""Whole notebooks, run top to bottom in a real kernel."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from notebooks import COURSE, LECTURE, execute, save, shown

from bughunt.authoring.synthetic import answered, solved
from bughunt.study.workspace import lay_out

ABSENT = ["bughunt", "surrogates", "msgspec", "nbgrader", "filelock", "hypothesis", "pytest"]


def run_untouched_and_solved(assignment, folders):
    """Each is saved in its folder first, so that the last cell has a file to check."""
    notebooks = [answered(assignment, {}), solved(assignment)]
    for notebook, folder in zip(notebooks, folders, strict=True):
        save(notebook, folder / assignment.notebook.name)
    with ThreadPoolExecutor() as pool:
        untouched, done = pool.map(execute, notebooks, folders)
    ids = [card.id for card in assignment.outline.exercises]
    for node, heading, count in (
        (untouched, "○ {}: not attempted", 0),
        (done, "✓ {}: passed", len(ids)),
    ):
        headings = [text.split("\n")[0] for text in shown(node, 'check("')]
        assert headings == [heading.format(name) for name in ids]
        [saved] = shown(node, "check_saved(")
        assert saved.split("\n")[0].endswith(f"as saved: {count} of {len(ids)} pass"), saved
    return untouched, done


@pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)
def test_a_notebook_works_alone_and_is_then_graded(assignment, tmp_path, monkeypatch, bughunt):
    site = f"import sys; sys.modules.update(dict.fromkeys({ABSENT}))"
    (tmp_path / "sitecustomize.py").write_text(site)
    folders = [tmp_path / "class" / name for name in ("untouched", "solved")]
    with monkeypatch.context() as kernels:
        kernels.setenv("PYTHONPATH", str(tmp_path))
        kernels.setenv("OPENBLAS_NUM_THREADS", "1")
        nodes = run_untouched_and_solved(assignment, folders)
    assert all("small subset" in text for text in shown(nodes[1], 'check("'))

    for node, folder in zip(nodes, folders, strict=True):
        save(node, folder / assignment.notebook.name)
    monkeypatch.chdir(tmp_path)
    status, text = bughunt("grade", assignment.id, "class", "--json", "--jobs", 1)
    results = json.JSONDecoder().raw_decode(text)[0]["submissions"]
    everything = sum(assignment.points[card.id] for card in assignment.outline.exercises)
    assert status == 0
    assert {r["student"]: r["score"] for r in results} == {"untouched": 0, "solved": everything}


def test_a_notebook_in_a_workspace_explains_and_keeps_progress(tmp_path, monkeypatch, bughunt):
    folders = [lay_out(tmp_path / name)[0].root for name in ("untouched", "solved")]
    untouched, done = run_untouched_and_solved(LECTURE, folders)
    for card, text in zip(LECTURE.outline.exercises, shown(done, 'check("'), strict=True):
        assert card.explanation in text
    assert COURSE.assignments[-1].id in shown(untouched, "progress(")[0]
    monkeypatch.chdir(folders[1])
    assert "5 of 5  01-lecture" in bughunt("progress")[1]
