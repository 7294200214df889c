"""An exercise file as pytest sees it: one item for each law and answer."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path

import pytest

from bughunt.course.course import Course
from bughunt.course.loading import ExerciseFile, load_file
from bughunt.errors import UserError
from bughunt.grading.grader import Grader
from bughunt.grading.judge import Judge
from bughunt.grading.law import Law
from bughunt.grading.proxy import Answer, Line
from bughunt.grading.sitting import SittingRunner
from bughunt.intake.notebook import read_cells
from bughunt.learner.values import show
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner, Runner

Opener = Callable[[], AbstractContextManager[Runner]]
_GRADERS = pytest.StashKey[dict[str, Grader]]()


def _known(code: object) -> AbstractContextManager[Runner]:
    return nullcontext(LocalRunner(code))


class ExerciseModule(pytest.Module):
    def _getobj(self) -> object:
        try:
            assignment = Course(self.path.parents[2]).assignment(self.path.parent.name)
            self.file: ExerciseFile = load_file(assignment, self.path)
        except UserError as error:
            raise self.CollectError(str(error)) from None
        return self.file.module

    def collect(self) -> Iterator[pytest.Function]:
        if self.obj and self.file.question:
            return
        try:
            laws = Judge(self.file).laws
            answers = self._answers()
        except UserError as error:
            raise self.CollectError(str(error)) from None
        for law in laws:
            for label, opener in answers.items():
                test = self._test(law, opener)
                yield pytest.Function.from_parent(self, name=law.name + label, callobj=test)

    def _answers(self) -> dict[str, Opener]:
        file = self.file
        if notebook := self.config.getoption("notebook"):
            return {"": partial(self._in_notebook, notebook)}
        codes = {"": file.exercise.reference}
        if self.config.getoption("known_answers"):
            codes |= {f"[{code.__name__}]": code for code in file.exercise.rights}
            codes |= {f"[{wrong.id}]": wrong.code for wrong in file.wrongs}
        return {label: partial(_known, code) for label, code in codes.items()}

    @contextmanager
    def _in_notebook(self, path: Path) -> Iterator[Runner]:
        assignment, graders = self.file.assignment, self.config.stash.setdefault(_GRADERS, {})
        if assignment.id not in graders:
            confined = not self.config.getoption("trusted")
            graders[assignment.id] = Grader(assignment, confined, closed=[path])
            self.config.add_cleanup(graders[assignment.id].close)
        with graders[assignment.id].sitting(read_cells(path.read_bytes(), path.name)[0]) as sitting:
            yield SittingRunner(sitting, self.file.name)

    def _test(self, law: Law, opener: Opener) -> Callable[[], None]:
        drawn = [t.function for t in self.file.tests if t.name == law.name and t.strategies]

        def test() -> None:
            with opener() as runner, quietly():
                line = Line(runner, self.file.exercise.reference)
                if drawn and self.config.getoption("draw"):
                    drawn[0](answer=Answer(line))
                    return
                for case in law.cases:
                    try:
                        law.body(line, case)
                    except Exception as error:
                        error.add_note(f"Law: {law.title}\nCase: {show(case)}")
                        raise

        return test
