"""The learner's commands, in processes that lack what Windows lacks."""

import os
import subprocess
import sys

import pytest
from notebooks import LECTURE, save

from bughunt.authoring.synthetic import solved

# Every child imports this. psutil comes first, since on Windows it has a backend of its own.
SITE = """
import os, sys, psutil
del os.fork, os.forkpty, os.geteuid, os.getuid, os.killpg, os.setsid
sys.modules.update(dict.fromkeys(["resource", "fcntl", "landlock", "pyseccomp"]))
"""


@pytest.fixture
def python(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(SITE)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PYTHONIOENCODING": "cp1252"}

    def run(*words):
        done = subprocess.run(
            [sys.executable, *words],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="cp1252",
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert run("-c", "import os; print(hasattr(os, 'fork'))") == "False\n"
    return run


def test_start_and_check(python, tmp_path):
    python("-m", "bughunt", "start", "mine", "--no-open")
    path = save(solved(LECTURE), tmp_path / "mine" / "01-lecture.ipynb")
    shown = python("-m", "bughunt", "check", path)
    assert "5 of 5 passed" in shown
    assert "+ `hinge-margin`" in shown
    assert "02-" in python("-m", "bughunt", "start", "mine", "--no-open")


def test_demo(python, tmp_path):
    python("-m", "bughunt", "demo")
    grades = next((tmp_path / "bughunt-demo").rglob("grades.csv")).read_text("utf-8-sig")
    assert ",10," in grades
