"""An exercise file as pytest sees it: one item for each law and answer."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import pytest

from bughunt.course.course import Course
from bughunt.course.loading import ExerciseFile, load_file
from bughunt.errors import UserError
from bughunt.grading.judge import Judge
from bughunt.grading.law import Law
from bughunt.grading.proxy import Answer, Line
from bughunt.learner.values import show
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner, Runner

Opener = Callable[[], AbstractContextManager[Runner]]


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
            from bughunt.grading.grader import notebook_runner

            return {"": partial(notebook_runner, file, notebook)}
        codes = {"": file.exercise.reference}
        if self.config.getoption("known_answers"):
            codes |= {f"[{code.__name__}]": code for code in file.exercise.rights}
            codes |= {f"[{wrong.id}]": wrong.code for wrong in file.wrongs}
        return {label: partial(nullcontext, LocalRunner(code)) for label, code in codes.items()}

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
