"""A small synthetic assignment, and a short way to collect it."""

import io
import json
import zipfile

from bughunt.intake.collect import Expected, collect
from bughunt.submission import Cell

LESSON = (
    Cell("markdown", "# Margins\n\nA margin is a label times a score.\nIts sign is the verdict."),
    Cell("code", "import numpy as np\nfrom bughunt import check"),
    Cell("code", "scores = np.linspace(-2, 2)\n\nprint(scores)"),
    Cell("markdown", "## Find the bugs\n\nEach function below runs, and is wrong."),
    Cell("code", "def hinge(y, s):\n    return max(0, -y * s)"),
    Cell("code", 'check("hinge")'),
    Cell("code", "def total(xs):\n    t = 0\n\n    for x in xs:\n        t += x\n        return t"),
    Cell("code", "class Cost:\n    weight = 0"),
    Cell("markdown", "Why does the hinge bound the error?"),
    Cell("markdown", "YOUR ANSWER HERE"),
)
EXPECTED = Expected(
    "01-lecture",
    LESSON,
    frozenset({"hinge", "total", "Cost"}),
    {"02-margins": frozenset({"margin", "hinge"}), "03-logistic": frozenset({"sigmoid"})},
)


def edited(old, new, cells=LESSON):
    assert any(old in cell.source for cell in cells)
    return tuple(Cell(cell.kind, cell.source.replace(old, new)) for cell in cells)


def ipynb(cells, **cell_keys):
    stored = [
        {"cell_type": c.kind, "metadata": {}, "source": c.source.splitlines(True), **cell_keys}
        for c in cells
    ]
    notebook = {"cells": stored, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1).encode()


def code(*sources):
    return tuple(Cell("code", source) for source in sources)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def gather(source, **options):
    """The submissions by student, and the instructor's notes as one text."""
    with collect(source, EXPECTED, **options) as intake:
        submissions = {submission.origin.student: submission for submission in intake}
        assert len(submissions) == len(intake)
        return submissions, " ".join(intake.notes)


SOLVED = edited("-y * s", "1 - y * s")
OTHER_TRY = edited("-y * s", "2 - y * s")
ORIGINAL, WORKED, REWORKED = ipynb(LESSON), ipynb(SOLVED), ipynb(OTHER_TRY)
