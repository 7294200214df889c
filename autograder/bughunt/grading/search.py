"""Asking Hypothesis for cases: many at random, or the smallest that an answer fails."""

import contextlib
import time
from collections.abc import Callable, Sequence
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, given, reject, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import UnsatisfiedAssumption

from bughunt.course.loading import Case, HiddenTest
from bughunt.grading.law import Failure, try_case, written_law
from bughunt.grading.proxy import Line
from bughunt.learner.values import dumps, loads
from bughunt.learner.visible import quietly
from bughunt.sandbox.calls import LocalRunner


class _Enough(BaseException):
    """Leaves Hypothesis at once, which no ordinary exception does."""


def size(case: Case) -> tuple[int, int]:
    """Fewer numbers is smaller; then shorter numbers."""
    text = dumps(case)
    return text.count(","), len(text)


def _explore(
    test: HiddenTest, visit: Callable[[Case], None], examples: int, start: int, *phases: Phase
) -> None:
    @seed(start)
    @settings(
        settings.get_profile("default"),
        max_examples=examples,
        phases=[Phase.generate, *phases],
        database=None,
        deadline=None,
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.fixed_dictionaries(dict(sorted(test.strategies.items()))))
    def run(case: Case) -> None:
        visit(loads(dumps({name: case[name] for name in test.strategies})))  # as it will be stored

    with quietly(), contextlib.suppress(_Enough):
        run()


def draw(test: HiddenTest, reference: Any, count: int, start: int = 0) -> Sequence[Case]:
    """`count` distinct cases, or all that there are. Those that `assume` rejects are left out."""
    law, line = written_law(test, []), Line(LocalRunner(reference), reference)
    cases: dict[str, Case] = {}

    def visit(case: Case) -> None:
        failure = try_case(law, line, case)
        if failure and isinstance(failure.error, UnsatisfiedAssumption):
            reject()
        cases[dumps(case)] = case
        if len(cases) >= count:
            raise _Enough

    _explore(test, visit, 5 * count, start)
    return list(cases.values())


def shrink(test: HiddenTest, line: Line, seconds: float, examples: int = 200) -> Failure | None:
    """The smallest failure found in the time given."""
    law = written_law(test, [])
    deadline = time.monotonic() + seconds
    failures: list[Failure] = []

    def visit(case: Case) -> None:
        if time.monotonic() > deadline:
            raise _Enough
        if failure := try_case(law, line, case):
            if isinstance(failure.error, UnsatisfiedAssumption):
                reject()
            failures.append(failure)
            raise AssertionError

    # Hypothesis reports the failure, or an answer that is not repeatable; we have what we need.
    with contextlib.suppress(Exception):
        _explore(test, visit, examples, 0, Phase.shrink)
    return min(failures, key=lambda failure: size(failure.case), default=None)
