"""A law is one hidden test with its cases. Here laws are made, and held against an answer."""

import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from bughunt.course.loading import Case, HiddenTest
from bughunt.grading.proxy import NOT_A_VERDICT, Answer, Line, Raised, parameters
from bughunt.learner.values import show
from bughunt.learner.verdict import Evidence
from bughunt.learner.visible import UNCHANGED
from bughunt.sandbox.calls import pack_call, unpack_call
from bughunt.suite.exercise import Subject
from bughunt.suite.laws import Broken

LEAVES_INPUTS = "test_leaves_its_inputs_alone"


@dataclass(frozen=True)
class Law:
    name: str
    title: str
    body: Callable[[Line, Case], None]
    cases: Sequence[Case]
    essential: bool = False
    """Breaking it leaves no credit at all."""


@dataclass(frozen=True)
class Failure:
    law: Law
    case: Case
    calls: tuple[bytes | None, ...]
    error: Exception

    @property
    def place(self) -> tuple[str, int | None]:
        """Which assertion failed, as against an exception in the answer."""
        if isinstance(self.error, Raised) or not isinstance(self.error, AssertionError):
            return self.law.name, None
        lines = [line for _, line in traceback.walk_tb(self.error.__traceback__)]
        return self.law.name, hash(tuple(lines))

    def evidence(self, reference: Any) -> Evidence:
        inputs: dict[str, Any] = {}
        for name, value in self.case.items():
            inputs |= value if isinstance(value, dict) else {name: value}
        calls = set(self.calls)
        if len(calls) == 1 and (call := calls.pop()):
            inputs = named_arguments(reference, call)[1]
        shown = tuple((str(name), show(value)) for name, value in inputs.items())
        if isinstance(self.error, Broken):
            error = self.error
            return Evidence(self.law.title, shown, error.expected, error.actual, error.detail)
        detail = str(self.error)[:400] or None
        if not isinstance(self.error, AssertionError):
            detail = "The result does not have the form that the contract asks for."
        return Evidence(self.law.title, shown, detail=detail)


def try_case(law: Law, line: Line, case: Case) -> Failure | None:
    line.calls.clear()
    try:
        law.body(line, case)
    except NOT_A_VERDICT:
        raise
    except Exception as error:  # the reference passes this case, so the answer's output did this
        return Failure(law, case, tuple(line.calls), error)
    return None


def named_arguments(reference: Any, call: bytes) -> tuple[str, dict[str, Any]]:
    """A call's method, and its arguments under the names that the contract gives them."""
    method, args, kwargs = unpack_call(call)
    return method, dict(zip(parameters(reference, method), args, strict=False)) | kwargs


def written_law(test: HiddenTest, cases: Sequence[Case]) -> Law:
    body = test.body
    return Law(test.name, test.title, lambda line, case: body(answer=Answer(line), **case), cases)


def leaves_inputs_alone(reference: Any, calls: Sequence[bytes]) -> Law:
    """Part of every contract, so no exercise has to write it."""

    def body(line: Line, case: Case) -> None:
        if changed := line.send(case["call"]).changed:
            names = list(named_arguments(reference, case["call"])[1])
            key, value = next(iter(changed.items()))
            name = names[key] if isinstance(key, int) else key[:40]
            raise Broken(f"After the call, {name} is {show(value)}.")

    cases = [{"call": call} for call in sorted(calls, key=len)]
    return Law(LEAVES_INPUTS, UNCHANGED, body, cases)


def trial(subject: Subject) -> Law:
    """Write-the-test: the student's test meets one implementation, in a process of its own."""

    def body(line: Line, _: Case) -> None:
        line.runner.refresh()
        error = line.send(*pack_call("", [subject.code], {})).error
        if subject.right and error is not None:
            kind = Broken if error.startswith("AssertionError") else Raised
            raise kind(f"Your test raised {error}", "the test passes", "it fails")
        if not subject.right and error is None:
            raise Broken(None, "an assertion fails", "the test passes")

    verb = "accepts a right" if subject.right else "catches a"
    title = f"It {verb} version that {subject.description}."
    return Law(f"test_on_{subject.code.__name__}", title, body, [{}], essential=subject.right)
