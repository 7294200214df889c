"""A synthetic class, with the mistakes and the mess that a real one hands in."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

from bughunt.authoring.synthetic import Notebook, answered, synthetic_answers
from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.files import write_atomically

SIZE = 30
_MARK = "synthetic-class.txt"


def _with_cell(notebook: Notebook, source: str) -> Notebook:
    cell: dict[str, Any] = {"cell_type": "code", "metadata": {}, "outputs": [], "source": source}
    return notebook | {"cells": [*notebook["cells"][:3], cell, *notebook["cells"][3:]]}


def write_class(assignment: Assignment, root: Path) -> Path:
    """Write the submissions below `root`, which must be new or an earlier demo's."""
    if root.exists() and any(root.iterdir()) and not (root / _MARK).exists():
        raise UserError(f"{root} holds other files; choose another folder with --out")
    write_atomically(root / _MARK, "Made by `bughunt demo`. Every submission here is synthetic.\n")
    answers = list(islice(synthetic_answers(assignment), SIZE))
    first = assignment.outline.exercises[0]
    answers[12][first.id] = first.solution.replace(":\n", "\n", 1)
    answers[14] = {}
    notebooks = [answered(assignment, chosen) for chosen in answers]
    notebooks[4] = _with_cell(notebooks[4], "!pip install seaborn\nfrom google.colab import drive")
    notebooks[6] = _with_cell(notebooks[6], "import os\nos._exit(0)")
    notebooks[8]["cells"].reverse()
    texts = [json.dumps(notebook) for notebook in notebooks]
    texts[22] = texts[22][: len(texts[22]) // 2]
    for number, text in enumerate(texts, 1):
        name = f"{assignment.id} (1).ipynb.txt" if number == 11 else f"{assignment.id}.ipynb"
        write_atomically(root / "submissions" / f"s{number:02}" / name, text)
    return root / "submissions"
