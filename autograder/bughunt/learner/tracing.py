"""Which line of a learner's cell raised, since a check reports only the exception."""

import linecache
import traceback
from dataclasses import replace
from typing import Any

from .verdict import Verdict


class Traced:
    """Stands in for an answer, and notes in `lines` where each distinct exception came from."""

    def __init__(self, target: Any, lines: dict[str, str]) -> None:
        self._target, self._lines = target, lines

    def __getattr__(self, name: str) -> "Traced":
        return Traced(getattr(self._target, name), self._lines)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return self._target(*args, **kwargs)
        except Exception as error:
            text = " ".join(f"{type(error).__name__}: {error}"[:120].split()).rstrip(":")
            self._lines.setdefault(text, _line(error))
            raise


def _line(error: Exception) -> str:
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals.get("__name__") == "__main__":
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            return text and f"\nLine {number} of its cell: {text[:200]}"
    return ""


def with_line(verdict: Verdict, lines: dict[str, str]) -> Verdict:
    if not (verdict.evidence and (detail := verdict.evidence.detail)):
        return verdict
    shown = " ".join(detail.split())
    line = next((line for text, line in lines.items() if f"raised {text}" in shown), "")
    return replace(verdict, evidence=replace(verdict.evidence, detail=detail + line))
