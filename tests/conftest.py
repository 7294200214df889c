import json
import shutil
import signal

import pytest

from bughunt.cli.main import main


@pytest.fixture
def bughunt(capfd):
    """Run a command in this process. Returns its exit status, output and error output."""

    def run(*arguments):
        capfd.readouterr()
        status = main([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run


@pytest.fixture
def grade_json(bughunt, tmp_path):
    """Grade into `tmp_path / "out"`, and return the JSON with its submissions keyed by student."""

    def run(source, *options, assignment="01-lecture"):
        arguments = ("grade", assignment, source, "--out", tmp_path / "out", "--json", *options)
        status, output, errors = bughunt(*arguments)
        assert (status, errors) == (0, "")
        document = json.loads(output)
        return document | {"submissions": {s["student"]: s for s in document["submissions"]}}

    return run


def pytest_runtest_setup(item):
    if item.get_closest_marker("browser") and not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")


@pytest.fixture
def ctrl_c():
    """A run in the background inherits an ignored Ctrl-C; a handled one is reset for a child."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, handler)
