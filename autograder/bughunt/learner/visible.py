"""The few checks that a released notebook carries: stored inputs and outputs, and no suite."""

import contextlib
import copy
import io
import random
import warnings
from collections.abc import Iterator, Set
from typing import Any

import numpy as np

from .values import alike, numbers, show
from .verdict import Evidence, Verdict

UNCHANGED = "It leaves its inputs unchanged."
AS_CONTRACTED = "It returns what the contract asks for."
LIKE_THE_STARTER = "On these checks it does just what the starter does, so the bug is still there."
Observed = list[Any]
"""A call's value, its exception as text or None, and whether it changed an argument."""


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Wrong answers overflow, and right ones may print or warn. None of it is a verdict."""
    with (
        np.errstate(all="ignore"),
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        yield


@contextlib.contextmanager
def keeping_random_state() -> Iterator[None]:
    """A check must not change the numbers that the learner's next cell draws."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


def _exactly(value: Any) -> Any:
    """Differs wherever grading would see a change, even from 0.0 to -0.0."""
    if isinstance(value, list | dict):
        return [_exactly(item) for item in (value.values() if isinstance(value, dict) else value)]
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else repr(value)


def observe(answer: Any, call: dict[str, Any]) -> Observed:
    args, kwargs = copy.deepcopy((call["args"], call["kwargs"]))
    try:
        value = (getattr(answer, call["method"]) if call["method"] else answer)(*args, **kwargs)
        if isinstance(value, Iterator | Set | range):
            value = list(value)
    except Exception as error:
        return [None, f"{type(error).__name__}: {error}"[:200], False]
    return [value, None, _exactly([args, kwargs]) != _exactly([call["args"], call["kwargs"]])]


def same(seen: list[Observed], stored: list[Observed], atol: float, checks: Any) -> bool:
    return all(
        (str(a[1]).split(":")[0], a[2]) == (str(b[1]).split(":")[0], b[2])
        and alike(a[0], b[0], atol, checks["tolerance"][1], checks["unordered"])
        for a, b in zip(seen, stored, strict=True)
    )


def examine(checks: Any, answer: Any) -> tuple[list[list[Observed]], list[tuple[str, Evidence]]]:
    """What an answer does on each stored case, and which of the programs it fails."""
    with quietly():
        seen = [[observe(answer, call) for call in case["calls"]] for case in checks["cases"]]
        return seen, list(_program_failures(checks["programs"], answer))


def judge(checks: dict[str, Any], answer: Any) -> Verdict:
    """The verdict of the visible checks. A diagnosis here is an id; the card has its advice."""
    seen, failures = examine(checks, answer)
    with quietly():
        flaws = [place for place, _ in failures]
        evidence = failures[0][1] if failures else next(_case_failures(checks, seen), None)
        if evidence is None:
            return Verdict("passed", 1.0)
        atol = checks["tolerance"][0]
        matches = [
            mistake["id"]
            for mistake in checks["mistakes"]
            if mistake["flaws"] == flaws
            and all(same(a, b, atol, checks) for a, b in zip(seen, mistake["seen"], strict=True))
        ]
    if matches == [None]:
        return Verdict("failed", advice=LIKE_THE_STARTER, evidence=evidence)
    return Verdict("failed", diagnosis=matches[0] if len(matches) == 1 else None, evidence=evidence)


def _case_failures(checks: Any, seen: list[list[Observed]]) -> Iterator[Evidence]:
    atol, rtol = checks["tolerance"]
    for index, (case, outputs) in enumerate(zip(checks["cases"], seen, strict=True)):
        for mistake in checks["mistakes"]:
            # These very outputs are known to break a law. No absolute tolerance: 0 is not 1e-18.
            known = mistake["case"] == index and not any(output[1] for output in outputs)
            if known and same(outputs, mistake["seen"][index], 0, checks):
                stored = mistake["evidence"]
                yield Evidence(**stored | {"inputs": tuple(map(tuple, stored["inputs"]))})
        for call, output in zip(case["calls"], outputs, strict=True):
            named = dict(zip(call["names"], call["args"], strict=False)) | call["kwargs"]
            inputs = tuple((name, show(value)) for name, value in named.items())
            accepted = call["accepted"]
            if output[1]:
                yield Evidence(case["law"], inputs, detail=f"Your code raised {output[1]}")
            elif output[2]:
                yield Evidence(UNCHANGED, inputs)
            elif accepted and not any(
                alike(output[0], value, atol, rtol, checks["unordered"]) for value in accepted
            ):
                # Not under the case's own law, which a wrong value may well obey.
                expected = " or ".join(map(show, accepted))
                detail = _remark(call["method"], output[0], accepted[0], checks["unordered"])
                yield Evidence(AS_CONTRACTED, inputs, expected, show(output[0]), detail)


def _remark(method: str, value: Any, expected: Any, unordered: bool) -> str | None:
    remarks = [f"This is the result of {method}."] * bool(method)
    got, wanted = numbers(value), numbers(expected)
    if not (unordered or got is None or wanted is None or got.shape == wanted.shape):
        remarks.append(f"Its shape is {got.shape}, and should be {wanted.shape}.")
    return " ".join(remarks) or None


def _program_failures(programs: Any, answer: Any) -> Iterator[tuple[str, Evidence]]:
    """Find-an-input ships its referees, and write-the-test a few implementations."""
    for program in programs:
        namespace: dict[str, Any] = {}
        exec(program["source"], namespace)
        law, role, code = program["law"], program["role"], namespace["program"]
        try:
            code(answer) if role == "referee" else answer(code)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # pytest.fail raises something that is not an Exception
            text = f"{type(error).__name__}: {error}"[:400].rstrip(": ")
            if role == "right":
                yield law, Evidence(law, (), "the test passes", "it fails", f"It raised {text}")
            elif role == "referee" and isinstance(error, AssertionError):
                yield f"{law} {str(error)[:12]}", Evidence(law, detail=str(error)[:400])
            elif role == "referee":
                yield text, Evidence(law, detail=f"Trying your input raised {text}")
        else:
            if role == "wrong":
                yield law, Evidence(law, (), "an assertion fails", "the test passes")
