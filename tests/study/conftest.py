import shutil

import pytest
from notebooks import COURSE

from bughunt.cli.main import main
from bughunt.study.workspace import lay_out


@pytest.fixture
def bughunt(capsys):
    """Runs a command, and returns its exit status with all that it printed."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """A fresh workspace of the bundled course, as the working folder."""
    monkeypatch.chdir(tmp_path)
    made, _ = lay_out(tmp_path / "my course")
    monkeypatch.chdir(made.root)
    return made


@pytest.fixture
def own_course(tmp_path):
    """An instructor's course that holds only 01-lecture, with one hint for each exercise."""
    root = tmp_path / "own"
    for part in ("assignments/01-lecture", "solutions/01-lecture/built"):
        shutil.copytree(COURSE.root / part, root / part)
    (root / "course.yml").write_text("format: 1\nhints: 1\nassignments:\n  - id: 01-lecture\n")
    return root
