"""Checking a saved notebook from the command line, exactly as grading would."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from bughunt.course.cards import learner_card
from bughunt.course.course import Assignment, Course
from bughunt.errors import UserError
from bughunt.grading.grader import Grader
from bughunt.grading.released import expected_work
from bughunt.grading.result import Result
from bughunt.intake.expected import Likeness
from bughunt.intake.limits import check_size
from bughunt.intake.notebook import Unreadable, read_cells
from bughunt.learner import render
from bughunt.learner.journal import Journal
from bughunt.learner.panels import Panel, progress_panel, verdict_panel
from bughunt.study.practice import Practice, practice_name, recall
from bughunt.study.terminal import show
from bughunt.study.workspace import Workspace, cards
from bughunt.submission import Cell, Origin, Submission


def read_notebook(path: Path) -> tuple[Cell, ...]:
    if not path.is_file():
        what = "is a folder; name one notebook" if path.is_dir() else "does not exist"
        raise UserError(f"{path} {what}")
    try:
        check_size(path.name, path.stat().st_size)
        return read_cells(path.read_bytes(), path.name)[0]
    except Unreadable as error:
        raise UserError(str(error)) from None


def recognise(course: Course, cells: tuple[Cell, ...], filename: str) -> Assignment:
    """Which assignment these cells are, whatever their file is called."""
    fragments = []
    for assignment in course.built:
        likeness = expected_work(assignment).recognise(cells)
        if likeness is Likeness.COPY:
            return assignment
        if likeness is Likeness.FRAGMENT:
            fragments.append(assignment)
    if len(fragments) == 1:
        return fragments[0]
    raise UserError(
        f"{filename} is not recognisably an assignment of the course {course.config.id}"
    )


class FileChecker(ExitStack):
    """Keeps each assignment's suites loaded from one save to the next."""

    def __init__(self, course: Course, journal: Journal, workspace: Workspace | None = None):
        super().__init__()
        self.course, self.journal, self.workspace = course, journal, workspace
        self._graders: dict[str, Grader] = {}

    def check(self, cells: tuple[Cell, ...], filename: str) -> bool:
        """Show and record the verdicts. Returns whether every exercise passes."""
        if self.workspace and (name := practice_name(cell.source for cell in cells)):
            return self._check_practice(recall(self.workspace, name), cells, filename)
        assignment = recognise(self.course, cells, filename)
        result = self._grade(assignment, cells, filename)
        for panel in self._report(assignment, result):
            show(panel)
            print()
        show(progress_panel(assignment.id, cards(assignment), self.journal))
        return all(each.verdict.status == "passed" for each in result.exercises.values())

    def _grade(self, assignment: Assignment, cells: tuple[Cell, ...], filename: str) -> Result:
        if assignment.id not in self._graders:
            self._graders[assignment.id] = self.enter_context(Grader(assignment, confined=False))
        submission = Submission(Origin("you", file=filename), cells)
        result = self._graders[assignment.id].grade(submission)
        if result.status != "graded":
            raise UserError(f"{filename} could not be checked: {result.notes[0]}")
        return result

    def _check_practice(self, practice: Practice, cells: tuple[Cell, ...], filename: str) -> bool:
        assignment = self.course.assignment(practice.assignment)
        verdict = self._grade(assignment, cells, filename).exercises[practice.exercise].verdict
        card, passed = learner_card(practice.card, assignment.hints), verdict.status == "passed"
        self.journal.record(card.id, verdict)
        stuck = f"Stuck? Run `bughunt hint {card.id}`." if card.hints and not passed else ""
        show(verdict_panel(card, verdict, stuck))
        return passed

    def _report(self, assignment: Assignment, result: Result) -> Iterator[Panel]:
        """Each failure and missing answer, and each explanation once: at the first pass."""
        for card in cards(assignment):
            verdict = result.exercises[card.id].verdict
            news = self.journal.get(card.id).status != "passed"
            self.journal.record(card.id, verdict)
            if verdict.status == "failed":
                stuck = f"Stuck? Run `bughunt hint {card.id}`." if card.hints else ""
                yield verdict_panel(card, verdict, stuck)
            elif (verdict.status == "passed" and news) or not result.exercises[card.id].code:
                yield verdict_panel(card, verdict)
        if result.notes:
            yield Panel("⚠ Notes", "\n".join(result.notes), colour=render.WARNING)
