"""Where a notebook's set-up cell meets self-study."""

import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.learner.journal import Card
from bughunt.learner.panels import Panel
from bughunt.learner.session import Session
from bughunt.learner.verdict import Verdict
from bughunt.study.panels import course_panel, solution_panel
from bughunt.study.workspace import Workspace, cards, find_workspace

if TYPE_CHECKING:
    from bughunt.study.checker import Checker


class StudySession(Session):
    """The full suites, explanations, solutions on request, and progress on disk."""

    def __init__(self, namespace: dict[str, Any], workspace: Workspace, assignment: Assignment):
        super().__init__(namespace, assignment.id, cards(assignment), self._run, workspace.journal)
        self.workspace, self._assignment = workspace, assignment

    def greet(self) -> None:
        calls = '`check("name")`, `hint("name")`, `progress()` and `solution("name")`'
        text = f"You now have {calls}. Checks run the full suites, and your progress is kept."
        Panel("Ready for self-study", text).show()

    def check(self, exercise: str | None = None) -> None:
        """Check your answer to one exercise, as its cell last ran. With no name, check them all."""
        try:
            super().check(exercise)
        except UserError as error:  # the course is at fault, so no verdict is given or recorded
            Panel("The checks could not be loaded", str(error)).show()

    def progress(self) -> None:
        """Show the whole course, and what is next."""
        course_panel(self.workspace, self._assignment).show()

    def solution(self, exercise: str) -> None:
        """Show one solution to an exercise, and why it is right."""
        if card := self._card(exercise):
            outline = self._assignment.outline
            solution_panel(next(c for c in outline.exercises if c.id == card.id)).show()

    def _last_resort(self, card: Card) -> str:
        return f'As a last resort, `solution("{card.id}")` shows the answer.'

    def _run(self, card: Card, answer: Any) -> Verdict:
        return self._checker.check(card.id, answer)

    @cached_property
    def _checker(self) -> "Checker":
        from bughunt.study.checker import Checker  # Hypothesis would slow the first cell

        return Checker(self._assignment)


def attach(namespace: dict[str, Any], course_id: str, assignment_id: str) -> Session | None:
    """A session if the kernel runs in a workspace, or a course folder, that has this assignment."""
    try:
        workspace = find_workspace(Path.cwd())
        if workspace is None or workspace.course.config.id != course_id:
            return None
        for assignment in workspace.assignments:
            if assignment.id == assignment_id:
                workspace.journal.entries()  # an unreadable file is reported now, and only once
                return StudySession(namespace, workspace, assignment)
    except (UserError, OSError) as error:
        print(f"bughunt: {error}. This notebook's own few checks serve instead.", file=sys.stderr)
    return None
