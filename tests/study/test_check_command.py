import json
import os
import queue
import signal
import subprocess
import sys
import threading

import pytest
from notebooks import COURSE, LECTURE, code_cell, save

from bughunt.authoring.synthetic import answered, known_answers, solved
from bughunt.study.checking import read_notebook, recognise
from bughunt.submission import Cell

BAND_ONLY = known_answers(LECTURE)["hinge-margin"][1]["band-only"]


def test_check_records_progress_and_exits_0_only_if_all_pass(workspace, bughunt):
    answers = {"hinge-margin": BAND_ONLY, "upper-bound": "def renamed(m):\n    return m"}
    path = save(answered(LECTURE, answers), workspace.notebook(LECTURE))
    status, shown = bughunt("check", path)
    assert status == 1
    assert "never corrected" in shown
    assert "does not define `logistic_bound`" in shown
    assert "a hint for your last attempt" in bughunt("hint", "hinge-margin")[1]

    status, shown = bughunt("check", save(solved(LECTURE), path))
    assert status == 0
    assert LECTURE.outline.exercises[0].explanation in shown
    assert "5 of 5  01-lecture" in bughunt("progress")[1]


def test_a_notebook_from_elsewhere_is_not_this_learners_progress(workspace, bughunt, tmp_path):
    assert bughunt("check", save(solved(LECTURE), tmp_path / "Copy of friend (1).ipynb"))[0] == 0
    assert workspace.journal.entries() == {}


def test_the_assignment_is_known_by_its_content(workspace, bughunt):
    for assignment in COURSE.assignments:
        assert recognise(COURSE, read_notebook(assignment.notebook), "x.ipynb") == assignment
    assert recognise(COURSE, (Cell("code", BAND_ONLY),), "x.py") == LECTURE
    other = save({"cells": [code_cell("print(1)")]}, workspace.notebook(LECTURE))
    status, shown = bughunt("check", other)
    assert status == 2
    assert "not recognisably an assignment" in shown


@pytest.mark.usefixtures("ctrl_c")
def test_watch_survives_half_saved_missing_and_replaced_files(workspace):
    path, lines = workspace.notebook(LECTURE), queue.Queue()
    command = [sys.executable, "-m", "bughunt", "check", path.name, "--watch"]
    watcher = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
    threading.Thread(target=lambda: list(map(lines.put, watcher.stdout)), daemon=True).start()

    def report():
        text = ""
        while "Watching" not in text:
            text += lines.get(timeout=60)
        return text

    try:
        assert "0 of 5 passed" in report()
        whole = json.dumps(answered(LECTURE, {"hinge-margin": BAND_ONLY}))
        path.write_text(whole[:5000])
        assert "is cut off" in report()
        path.write_text(whole)
        assert "never corrected" in report()
        path.unlink()
        assert "does not exist" in report()
        os.replace(save(solved(LECTURE), path.with_suffix(".tmp")), path)
        assert "5 of 5 passed" in report()
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 0
    finally:
        watcher.kill()
