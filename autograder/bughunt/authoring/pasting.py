"""Writing an input that convicts a mutant as code that an author can paste into the suite."""

import math
from typing import Any

import numpy as np

from bughunt.authoring.rivals import Difference
from bughunt.course.loading import Case
from bughunt.grading.judge import Judge
from bughunt.grading.law import Law, named_arguments, try_case
from bughunt.grading.proxy import Line
from bughunt.learner.values import Formula, numbers
from bughunt.sandbox.calls import LocalRunner


def literal(value: Any) -> str:
    """Python that evaluates to the value, to the last digit."""
    if isinstance(value, np.ndarray):
        if not value.size:
            return f"np.zeros({value.shape}, dtype={value.dtype.name!r})"
        return f"np.array({literal(value.tolist())})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Formula):
        return f"Formula({value.source!r})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    return repr(value.item() if isinstance(value, np.generic) else value)


def _keywords(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={literal(value)}" for name, value in values.items())


def as_example(law: Law, case: Case) -> str:
    return f"# above {law.name}\n@example({_keywords(case)})"


def as_case(judge: Judge, mutant: Any, difference: Difference) -> str:
    """An `@example` for a test that then rejects the mutant; a new test if there is none."""
    file = judge.file
    reference = file.exercise.reference
    method, arguments = named_arguments(reference, difference.call)
    drawn = {test.name for test in file.tests if test.strategies}

    def fails(code: Any, law: Law, case: Case) -> bool:
        return try_case(law, Line(LocalRunner(code), reference), case) is not None

    for law in (law for law in judge.laws if law.name in drawn):
        # Whatever else the test takes comes from the stored case that is nearest in shape.
        model = min(law.cases, key=lambda case: _misfits(case, arguments))
        case = _filled(model, arguments)
        if fails(mutant, law, case) and not any(fails(code, law, case) for code in file.rights):
            return as_example(law, case)

    call = f"answer{'.' * bool(method)}{method}({_keywords(arguments)})"
    expected = difference.expected.value
    if numbers(expected) is None:
        check = f"assert {call} == {literal(expected)}"
    else:
        if file.exercise.unordered:
            call, expected = f"sorted({call})", np.sort(expected, axis=0)
        atol, rtol = file.exercise.tolerance
        check = f"expect_close({call}, {literal(expected)}, atol={atol!r}, rtol={rtol!r})"
    return (
        "# a new test: none of the present ones rejects it, even on this input\n"
        f'def test_known_value(answer):\n    """It gives the right value here."""\n    {check}'
    )


def _filled(case: Case, arguments: dict[str, Any]) -> Case:
    if len(case) == len(arguments) == 1 and not isinstance(next(iter(case.values())), dict):
        return dict(zip(case, arguments.values(), strict=True))
    return {
        name: _filled(value, arguments) if isinstance(value, dict) else arguments.get(name, value)
        for name, value in case.items()
    }


def _misfits(case: Case, arguments: dict[str, Any]) -> int:
    return sum(
        _misfits(value, arguments)
        if isinstance(value, dict)
        else getattr(value, "shape", ()) != getattr(arguments.get(name, value), "shape", ())
        for name, value in case.items()
    )
