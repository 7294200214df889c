"""A wrong answer's curve beside the right one, where the exercise offers a plot."""

import math

import numpy as np

from bughunt.course.loading import Case
from bughunt.grading.law import Law
from bughunt.grading.proxy import NOT_A_VERDICT, Answer, Line
from bughunt.grading.recording import Recording
from bughunt.learner.verdict import Curve
from bughunt.sandbox.calls import LocalRunner, Runner, Stopped
from bughunt.suite.exercise import Exercise, Plot

POINTS = 49
VISIBLE_GAP = 0.02
"""Curves closer than this share of the plot's height would only suggest that all is well."""


def _grid(plot: Plot) -> tuple[float, ...]:
    return tuple(np.linspace(plot.low, plot.high, POINTS).round(9).tolist())


def _trace(plot: Plot, line: Line) -> tuple[float | None, ...]:
    values: list[float | None] = []
    for x in _grid(plot):
        try:
            value = float(f"{float(plot.value(Answer(line), x)):.5g}")
        except NOT_A_VERDICT:
            raise
        except Exception:
            value = math.nan
        values.append(value if abs(value) < 1e300 else None)
    return tuple(values)


class Curves:
    def __init__(self, exercise: Exercise) -> None:
        self._plots = []
        for plot in exercise.plots:

            def body(line: Line, _: Case, plot: Plot = plot) -> None:
                _trace(plot, line)

            recording = Recording(exercise.reference, [Law("plot", "", body, [{}])])
            right = _trace(plot, Line(LocalRunner(exercise.reference), exercise.reference))
            self._plots.append((plot, recording, tuple(value or 0.0 for value in right)))

    def draw(self, runner: Runner) -> Curve | None:
        """The first plot on which the answer can be seen to differ."""
        for plot, recording, right in self._plots:
            try:
                replies = recording.replay(runner)
                if replies == recording.expected:
                    continue
                actual = _trace(plot, recording.line(runner, replies))
            except Stopped:
                return None
            gap = VISIBLE_GAP * (max(right) - min(right))
            apart = any(a is None or abs(a - r) > gap for a, r in zip(actual, right, strict=True))
            if apart and any(value is not None for value in actual):
                return Curve(plot.label, _grid(plot), right, actual)
        return None
