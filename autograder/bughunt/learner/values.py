"""The values that pass between checks and answers: comparing, showing and storing them."""

import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

SHOWN_NUMBERS = 24
SHOWN_CHARACTERS = 400


class Formula:
    """A function that is an input to an answer, such as `Formula("lambda w: w @ w")`.

    Unlike an ordinary function it can be stored with a case and shown in feedback.
    """

    def __init__(self, source: str) -> None:
        self.source = source
        self._function: Callable[..., Any] = eval(source, {"np": np})

    def __call__(self, *args: Any) -> Any:
        return self._function(*args)

    def __repr__(self) -> str:
        return self.source


def numbers(value: Any) -> NDArray[np.float64] | None:
    """The value as an array of floats, or None if it is not a rectangle of real numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind == "O" and all(hasattr(item, "__float__") for item in array.flat):
            return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def close(
    actual: NDArray[np.float64], expected: NDArray[np.float64], atol: float, rtol: float
) -> bool:
    """Like np.allclose with equal NaNs, for arrays of one shape. Quicker on small ones."""
    pairs = zip(actual.ravel().tolist(), expected.ravel().tolist(), strict=True)
    return all(
        abs(a - e) <= atol + rtol * abs(e) < math.inf or a == e or (a != a and e != e)
        for a, e in pairs
    )


def alike(actual: Any, expected: Any, atol: float, rtol: float, unordered: bool = False) -> bool:
    """Whether two outputs have one shape and nearly the same values."""
    left, right = numbers(actual), numbers(expected)
    if left is not None and right is not None:
        if left.shape != right.shape:
            return False
        if unordered and left.ndim:
            left, right = np.sort(left, axis=0), np.sort(right, axis=0)
        return close(left, right, atol, rtol)
    if left is not None or right is not None:
        return False
    if isinstance(actual, dict) and isinstance(expected, dict) and actual.keys() == expected.keys():
        actual, expected = [actual[key] for key in expected], list(expected.values())
    if isinstance(actual, list | tuple) and isinstance(expected, list | tuple):
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all(alike(a, b, atol, rtol) for a, b in pairs)
    return show(actual) == show(expected)


def show(value: Any) -> str:
    """A value as a learner would type it, shortened if it is long."""
    text = _show(value, [SHOWN_NUMBERS])
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…"


def _show(value: Any, room: list[int]) -> str:
    if isinstance(value, np.ndarray | np.generic) and value.ndim == 0:
        value = value.item()
    if isinstance(value, list | tuple | np.ndarray | dict):
        parts: list[str] = []
        for item in value:
            if room[0] <= 0 or len(parts) > SHOWN_NUMBERS:
                parts.append("…")
                break
            text = _show(item, room)
            parts.append(f"{text}: {_show(value[item], room)}" if isinstance(value, dict) else text)
        return ("{%s}" if isinstance(value, dict) else "[%s]") % ", ".join(parts)
    room[0] -= 1
    return repr(float(f"{value:.9g}") + 0.0 if isinstance(value, float) else value)


def dumps(value: Any) -> str:
    """JSON that keeps arrays and formulas. Only for data that we wrote ourselves."""
    return json.dumps(value, default=_tag, separators=(",", ":"))


def loads(text: str) -> Any:
    return json.loads(text, object_hook=_untag)


def _tag(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        kind = {} if value.dtype == float else {"dtype": value.dtype.name}
        shape = {} if value.size else {"shape": value.shape}
        return {"$array": value.tolist()} | kind | shape
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Formula):
        return {"$formula": value.source}
    raise TypeError(f"a {type(value).__name__} cannot be stored; use numbers, text and arrays")


def _untag(item: dict[str, Any]) -> Any:
    if "$array" in item:
        array = np.array(item["$array"], dtype=item.get("dtype", float))
        return array.reshape(item["shape"]) if "shape" in item else array
    return Formula(item["$formula"]) if "$formula" in item else item
