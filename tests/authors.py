"""Being an author in tests: running commands on a course, and editing its files."""

import contextlib
import io

from bughunt.cli.main import main


def bughunt(*words):
    """The exit status, and all that was printed."""
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        status = main([str(word) for word in words])
    return status, output.getvalue()


def succeed(*words):
    status, output = bughunt(*words)
    assert status == 0, output
    return output


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8", errors="surrogateescape")


def line_of(path, text):
    lines = path.read_text("utf-8", errors="surrogateescape").split("\n")
    return next(number for number, line in enumerate(lines, 1) if text in line)
