"""Which of one student's files is graded."""

import jupytext
import pytest
from intake.samples import (
    LESSON,
    ORIGINAL,
    REWORKED,
    SOLVED,
    WORKED,
    code,
    edited,
    gather,
    ipynb,
    zipped,
)
from lms_downloads import write_files

from bughunt.submission import Cell

UNRELATED = ipynb(code("import pandas", "def load():\n    pass"))
NEXT_WEEK = ipynb((LESSON[1], *code("def margin(y, s):\n    pass", "def hinge(y, s):\n    pass")))
SCRIPT = jupytext.writes(jupytext.reads(WORKED.decode(), "ipynb"), "py:percent")


@pytest.fixture(params=["class", "class.zip"])
def hand_in(request, tmp_path):
    def hand_in(files):
        files = {"ada/": "", "bo/hw.ipynb": WORKED} | {f"ada/{n}": c for n, c in files.items()}
        submissions, _ = gather(write_files(tmp_path / request.param, files))
        assert submissions["bo"].cells == SOLVED
        return submissions["ada"]

    return hand_in


@pytest.mark.parametrize(
    "name",
    ["hw (1).ipynb", "HW.IPYNB", "hw.ipynb.txt", "hw.json", "hw", "a/b/c/hw.ipynb", "Zoë 🐛.ipynb"],
)
def test_the_name_does_not_matter(hand_in, name):
    submission = hand_in({name: WORKED})
    assert (submission.cells, submission.notes) == (SOLVED, ())
    assert submission.origin.file == f"ada/{name}"


def test_zips_inside_zips_are_opened(hand_in):
    submission = hand_in({"a.ZIP": zipped({"x/b.ipynb": zipped({"hw.ipynb": WORKED})})})
    assert submission.cells == SOLVED
    assert submission.origin.file == "ada/a.ZIP/x/b.ipynb/hw.ipynb"


BESIDE = {
    "__MACOSX": ({"__MACOSX/._hw.ipynb": b"\0\5\26\7"}, "operating system"),
    ".ipynb_checkpoints": ({".ipynb_checkpoints/hw-checkpoint.ipynb": REWORKED}, "editor"),
    "a.ipynb": ({"a.ipynb": ORIGINAL}, "untouched"),
    "z.ipynb": ({"z.ipynb": ipynb(LESSON, outputs=["ran"], execution_count=3)}, "untouched"),
    "spaced": ({"spaced.ipynb": ipynb((*edited("    ", "\t"), *code("", " \n")))}, "untouched"),
    "notes.ipynb": ({"notes.ipynb": UNRELATED}, "neither the lesson nor the answers"),
    "next.ipynb": ({"next.ipynb": NEXT_WEEK}, "02-margins"),
    "same.ipynb": ({"same.ipynb": ipynb(SOLVED, outputs=["ran"])}, "no work that is not in"),
    "export.py": ({"export.py": SCRIPT}, "no work that is not in"),
    "scratch.py": ({"scratch.py": "def hinge(y, s):\n    return 7"}, "few of the answers"),
    "old.ipynb": ({"old.ipynb": WORKED[:99]}, "cut off"),
    "data.csv": ({"data.csv": "1,2"}, "not a notebook"),
}


@pytest.mark.parametrize("name", BESIDE)
def test_what_lies_beside_the_worked_copy_is_set_aside_with_a_reason(hand_in, name):
    files, reason = BESIDE[name]
    submission = hand_in({"hw.ipynb": WORKED, **files})
    assert (submission.cells, submission.origin.file) == (SOLVED, "ada/hw.ipynb")
    (note,) = submission.notes
    assert name in note and reason in note


@pytest.mark.parametrize(
    "cells",
    [
        edited("        return t", "    return t"),
        edited("YOUR ANSWER HERE", "It lies above the step."),
        (*LESSON, Cell("markdown", "It lies above the step.")),
        code("def hinge(y, s):\n    return max(0, 1 - y * s)"),
    ],
    ids=["indentation", "written answer", "new cell", "one answer alone"],
)
def test_any_work_beats_the_original(hand_in, cells):
    assert (
        hand_in({"a.ipynb": ORIGINAL, "b.ipynb": ipynb(cells), "c.ipynb": ORIGINAL}).cells == cells
    )


def test_the_original_of_an_earlier_release_is_no_rival(hand_in):
    earlier = edited("-2, 2", "-3, 3", edited("verdict", "answer"))
    solved = edited("-y * s", "1 - y * s", earlier)
    assert hand_in({"a.ipynb": ipynb(earlier), "b.ipynb": ipynb(solved)}).cells == solved


@pytest.mark.parametrize(
    "cells",
    [
        LESSON,
        SOLVED[:6] + SOLVED[7:],
        (*SOLVED, *code("def sigmoid(s):\n    pass")),
        LESSON[:4] + LESSON[8:],
        edited("def ", "def my_", edited("class ", "class My")),
        code("import numpy as np", "def hinge(y, s):\n    return 1"),
        tuple(Cell("raw", cell.source) for cell in reversed(SOLVED)),
    ],
    ids=["untouched", "fewer", "more", "deleted", "renamed", "one answer", "retyped"],
)
def test_a_changed_copy_is_still_this_assignment(hand_in, cells):
    assert hand_in({"hw.ipynb": ipynb(cells)}).cells == cells


def test_an_export_without_cell_marks_gets_the_lesson_cells_back(hand_in):
    cells = tuple(cell for cell in SOLVED if cell.kind == "code")
    submission = hand_in({"hw.py": "\n\n".join(cell.source for cell in cells)})
    assert submission.cells == cells
    assert "Python script" in submission.notes[0]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({}, ["No file"]),
        ({"hw.ipynb": ""}, ["hw.ipynb is empty"]),
        ({"hw.ipynb": WORKED[:300]}, ["hw.ipynb is cut off"]),
        ({"hw.pdf": "%PDF"}, ["hw.pdf is a PDF"]),
        ({"hw.rar": "Rar!"}, ["hw.rar", "zips are"]),
        ({"hw.zip": zipped({"hw.ipynb": WORKED})[:-30]}, ["hw.zip is a damaged"]),
        ({"01-lecture.ipynb": NEXT_WEEK}, ["02-margins"]),
        ({"hw.ipynb": UNRELATED}, ["neither the lesson"]),
        ({"hw.ipynb": ipynb(code("def hinge(): pass", "x = 1\n" * 40))}, ["neither the lesson"]),
        ({".ipynb_checkpoints/hw.ipynb": WORKED}, [".ipynb_checkpoints"]),
        ({"a.ipynb": WORKED, "b.ipynb": REWORKED}, ["ada/a.ipynb", "ada/b.ipynb"]),
        ({"a.ipynb": REWORKED, "b.py": SCRIPT}, ["ada/a.ipynb", "ada/b.py"]),
        ({"a.ipynb": WORKED, "b.ipynb": ipynb(edited("YOUR", "My"))}, ["a.ipynb", "b.ipynb"]),
        ({"a.ipynb": ORIGINAL, "b.ipynb": WORKED[:300]}, ["b.ipynb is cut off", "untouched"]),
    ],
)
def test_not_graded_with_the_cause(hand_in, files, words):
    submission = hand_in(files)
    assert submission.cells == ()
    assert all(word in submission.problem for word in words), submission.problem


def test_notes_stay_few_when_files_are_many(hand_in):
    submission = hand_in({"hw.ipynb": WORKED} | {f"data/{n}.csv": "" for n in range(200)})
    assert submission.cells == SOLVED
    assert len(submission.notes) == 21
    assert "180 more" in submission.notes[-1]
