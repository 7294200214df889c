"""Making, saving and running notebooks in tests."""

import json
import shutil
from itertools import islice

import nbformat
from nbclient import NotebookClient

from bughunt.authoring.synthetic import answered, synthetic_answers
from bughunt.course.course import BUNDLED, Course

COURSE = Course(BUNDLED)
LECTURE = COURSE.assignment("01-lecture")


def code_cell(source):
    return {
        "cell_type": "code",
        "metadata": {},
        "source": source,
        "outputs": [],
        "execution_count": None,
    }


def text_cell(source):
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return path


def execute(notebook, folder):
    """Run All in a real kernel, with `folder` as its working folder. Any error fails the test."""
    node = nbformat.reads(json.dumps(notebook), as_version=4)
    NotebookClient(node, timeout=300, resources={"metadata": {"path": str(folder)}}).execute()
    return node


def shown(node, start):
    """The plain text that each cell shows, for the cells whose source begins with `start`."""
    return [
        "".join(output.get("data", {}).get("text/plain", "") for output in cell.outputs)
        for cell in node.cells
        if cell.cell_type == "code" and cell.source.startswith(start)
    ]


def copy_course(root, settings="", assignment="{id: 01-lecture}"):
    """A private copy of the lecture, with its own course.yml."""
    skipped = shutil.ignore_patterns("0[2-9]-*", "__pycache__")
    for folder in ("solutions", "assignments"):
        shutil.copytree(COURSE.root / folder, root / folder, ignore=skipped)
    (root / "course.yml").write_text(f"format: 1\n{settings}\nassignments: [{assignment}]\n")
    return root


def write_class(folder, size):
    """A flat folder of synthetic submissions of the lecture, every other one all right."""
    for number, answers in enumerate(islice(synthetic_answers(LECTURE), size)):
        save(answered(LECTURE, answers), folder / f"s{number:03}.ipynb")
    return folder
