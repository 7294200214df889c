"""Grading one submission: the one function that every executor runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from bughunt.course.course import BUNDLED, Assignment
from bughunt.course.loading import ExerciseFile, load_assignment
from bughunt.course.outline import ExerciseCard
from bughunt.errors import UserError
from bughunt.grading import findings
from bughunt.grading.judge import Judge
from bughunt.grading.released import expected_work
from bughunt.grading.result import ExerciseResult, Result, not_graded, our_fault
from bughunt.grading.sitting import Hopeless, Sitting, SittingRunner
from bughunt.grading.written import WrittenAnswers
from bughunt.learner.plan import DRAWING, Lesson, Plan
from bughunt.learner.verdict import Verdict
from bughunt.sandbox import canary
from bughunt.sandbox.calls import Stopped
from bughunt.sandbox.process import Sandbox
from bughunt.sandbox.settings import Settings, strongest_method
from bughunt.submission import Cell, Submission


def _pairs(cells: Sequence[Cell]) -> list[tuple[str, str]]:
    return [(cell.kind, cell.source) for cell in cells]


def _score(points: float, credit: float) -> float:
    """In hundredths, unless rounding would turn part credit into full marks."""
    rounded = round(points * credit, 2)
    return rounded if rounded < points and credit < 1 else points * credit


def _libraries(files: Sequence[ExerciseFile]) -> tuple[str, ...]:
    """What the known right answers import. Loading it before the fork spares each student."""
    codes = [(file, code) for file in files for code in (*file.rights, file.starter.code)]
    lines = {line for file, code in codes for line in file.answer_source(code).imports}
    names = {"numpy.random", "scipy.special"} | {line.split()[1] for line in lines}
    if any(file.exercise.kind == "test" for file in files):
        names |= {"hypothesis", "hypothesis.extra.numpy", "numpy.testing"}
    return tuple(sorted(name for name in names if name.split(".")[0] not in DRAWING))


class Grader:
    """Holds an assignment's suites and a sandbox. Not for use by two threads at once."""

    def __init__(self, assignment: Assignment, confined: bool = True, closed: Sequence[Path] = ()):
        """Student code cannot read the course, nor any of the paths in `closed`."""
        self.assignment = assignment
        course, self.cards = assignment.course, assignment.outline.exercises
        files = [file for file in load_assignment(assignment) if not file.question]
        if {file.id for file in files} != {card.id for card in self.cards}:
            raise UserError(f"{assignment.id} has changed since it was built; run `bughunt build`")
        lab = course.root / "assignments" / "lab"
        self._settings = Settings(
            strongest_method() if confined else "none",
            course.config.limits.cpu_seconds,
            course.config.limits.memory_mb,
            tuple(str(path.resolve()) for path in (course.root, BUNDLED, *closed)),
            str(lab) if lab.is_dir() else None,
            _libraries(files),
        )
        self._sandbox: Sandbox | None = Sandbox(self._settings)  # it starts up while we prepare
        try:
            self._judges = {file.id: Judge(file) for file in files}
            released = expected_work(assignment).cells
            self._lesson = Lesson(_pairs(released), [card.name for card in self.cards])
            self._written = WrittenAnswers(released, assignment.outline.questions)
            self._prove(self._sandbox)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        sandbox, self._sandbox = self._sandbox, None
        if sandbox:
            sandbox.close()

    def _prove(self, sandbox: Sandbox) -> None:
        if self._settings.method != "none":
            canary.prove(sandbox)

    @contextmanager
    def sitting(self, cells: Sequence[Cell]) -> Iterator[Sitting]:
        if self._sandbox is None:
            self._sandbox = Sandbox(self._settings)
            self._prove(self._sandbox)
        sitting = Sitting(self._sandbox, Plan(_pairs(cells), self._lesson))
        try:
            yield sitting
        finally:
            sitting.end()

    def grade(self, submission: Submission) -> Result:
        """Never raises. A fault of ours gets one more try with a new sandbox, and is then owned."""
        if submission.problem:
            return not_graded(self.assignment.id, submission, submission.problem)
        for _ in range(2):
            try:
                return self._grade(submission)
            except Hopeless as cause:
                cause_text = f"The notebook could not be run: {cause}."
                return not_graded(self.assignment.id, submission, cause_text)
            except Exception as error:
                fault = f"{type(error).__name__}: {error}"
                self.close()
        return our_fault(self.assignment.id, submission, fault)

    def _grade(self, submission: Submission) -> Result:
        with self.sitting(submission.cells) as sitting:
            names = [card.name for card in self.cards]
            try:
                defined = sitting.process().defined(names)
            except Stopped:  # scratch code left the process unable to answer
                sitting.end()
                sitting.shed_scratch()
                defined = set(filter(sitting.plan.definitions, names))
            exercises = {c.id: self._exercise(sitting, c, c.name in defined) for c in self.cards}
        written = self._written.find(submission.cells)
        untouched = not any(written.values()) and all(
            result.verdict.status == "not_attempted" and card.name in defined
            for card, result in zip(self.cards, exercises.values(), strict=True)
        )
        notes = [*submission.notes, *findings.notes(sitting, self.cards)]
        notes += ["The notebook is untouched: every answer is still the starter."] * untouched
        return Result(
            assignment=self.assignment.id,
            origin=submission.origin,
            status="graded",
            notes=tuple(notes),
            exercises=exercises,
            written=written,
            untouched=untouched,
        )

    def _judge(self, sitting: Sitting, card: ExerciseCard) -> Verdict:
        runner = SittingRunner(sitting, card.name)
        verdict = self._judges[card.id].judge(runner)
        # Scratch code that holds all the memory, say, must not be blamed on the answer.
        if runner.crashed and sitting.shed_scratch():
            runner = SittingRunner(sitting, card.name)
            verdict = self._judges[card.id].judge(runner)
            sitting.lean = runner.stop is None  # or else it was the answer after all
        return verdict

    def _exercise(self, sitting: Sitting, card: ExerciseCard, defined: bool) -> ExerciseResult:
        verdict = self._judge(sitting, card) if defined else None
        verdict = findings.explain(sitting, card, verdict)
        points = self.assignment.points[card.id]
        score = _score(points, verdict.credit)
        return ExerciseResult(score, points, verdict, findings.graded_code(sitting, card))
