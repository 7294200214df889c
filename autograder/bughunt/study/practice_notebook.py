"""A practice bug's notebook: writing it, and what its set-up cell runs."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bughunt.course.cards import learner_card
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.learner.journal import Card
from bughunt.learner.panels import Panel
from bughunt.learner.plan import SETUP
from bughunt.learner.verdict import Verdict
from bughunt.study.notebook import StudySession
from bughunt.study.panels import solution_panel
from bughunt.study.practice import Practice, notebook_path, recall, remember
from bughunt.study.workspace import Workspace, require_workspace

_OPENING = """\
# {card.title}

The code below was right until one small thing was changed. It still runs without complaint.
Find the change, undo it, and run `check`. `hint()` gives three hints, one at a
time. The notation is that of [{assignment.outline.title}]({lesson}).

**The contract.** {card.contract}"""


def write_notebook(workspace: Workspace, practice: Practice) -> bool:
    """Returns False, and changes nothing, if the learner has this notebook already."""
    card, path = practice.card, notebook_path(workspace, practice.card.id)
    if os.path.lexists(path):
        return False
    assignment = workspace.course.assignment(practice.assignment)
    lesson = quote(Path(os.path.relpath(workspace.notebook(assignment), path.parent)).as_posix())
    setup = f'from {__name__} import attach as {SETUP}\n\n{SETUP}(globals(), "{card.id}")'
    # Plain JSON, since nbformat is slow to import.
    opening = _OPENING.format(card=card, assignment=assignment, lesson=lesson)
    code: dict[str, Any] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "outputs": [],
    }
    cells = [
        {"cell_type": "markdown", "metadata": {}, "id": "contract", "source": opening},
        code | {"id": "setup", "source": f"# Set-up: run this cell first.\n{setup}"},
        code | {"id": "answer", "source": card.starter},
        code | {"id": "check", "source": f'check("{card.id}")'},
    ]
    kernel = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    remember(workspace, practice)
    write_atomically(path, json.dumps(notebook, indent=1) + "\n")
    return True


class PracticeSession(StudySession):
    """One card, checked by the suite of the exercise that it was made from."""

    def __init__(self, namespace: dict[str, Any], workspace: Workspace, practice: Practice):
        assignment = workspace.course.assignment(practice.assignment)
        super().__init__(namespace, workspace, assignment)
        self.practice, self.assignment = practice, practice.card.id
        self.cards = {practice.card.id: learner_card(practice.card, assignment.hints)}

    def check(self, exercise: str | None = None) -> None:
        """Check your answer, as its cell last ran."""
        super().check(exercise or self.practice.card.id)

    def solution(self, exercise: str | None = None) -> None:
        """Show the code as it was before the change."""
        solution_panel(self.practice.card).show()

    def _run(self, card: Card, answer: Any) -> Verdict:
        return self._checker.check(self.practice.exercise, answer)


def attach(namespace: dict[str, Any], name: str) -> None:
    try:
        workspace = require_workspace()
        PracticeSession(namespace, workspace, recall(workspace, name)).install()
    except UserError as error:
        Panel("The checks could not be loaded", str(error)).show()
