import subprocess
import sys

import pytest


@pytest.fixture
def unconfined(tmp_path):
    """Run code in a plain interpreter in an empty folder, and return its output."""

    def run(code, *arguments):
        command = [sys.executable, "-c", code, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run
