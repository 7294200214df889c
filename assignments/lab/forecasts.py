"""Synthetic weather, and plots that hold a forecast against what happened."""

from collections.abc import Callable, Mapping
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from sklearn.svm import LinearSVC

from lab.plots import GREY, STYLES, legend_below, lines, panels
from lab.training import Array

Loss = Callable[[Array], Array]
SCORES = np.arange(-3000, 3001) / 1000


def _days(count: int, seed: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(seed)
    readings = rng.normal(size=(count, 2))
    wetness = readings @ [1.6, 1.2] - 1.2 + rng.logistic(size=count)
    return readings, np.where(wetness > 0, 1.0, -1.0)


def rain(seed: int = 1, count: int = 2000) -> tuple[Array, Array]:
    """Labels (+1 for rain) and a hinge model's scores, for days that it was not trained on."""
    model = LinearSVC(loss="hinge", C=0.003, class_weight="balanced", random_state=0)
    model.fit(*_days(500, seed=0))
    readings, y = _days(count, seed)
    return y, model.decision_function(readings)


def expected_loss(loss: Loss, p: float) -> Array:
    """At each of SCORES, for a row whose label is +1 with probability p."""
    return p * loss(SCORES) + (1 - p) * loss(-SCORES)


def best_scores(loss: Loss, chances: Array) -> Array:
    """For each probability, the score with the lowest expected loss, by trying them all."""
    return np.array([SCORES[np.argmin(expected_loss(loss, p))] for p in chances])


def valleys(losses: Mapping[str, Loss], p: float) -> None:
    """Expected loss against the score, with a dot at the lowest point of each curve."""
    (ax,) = panels(width=6)
    curves = {name: expected_loss(loss, p) for name, loss in losses.items()}
    near = np.abs(SCORES) <= 2
    series = {name: curve[near] for name, curve in curves.items()}
    lines(ax, SCORES[near], series, "score", "expected loss", f"P(y = +1) = {p:g}")
    ax.axvline(0, color=GREY, linewidth=1)
    for (name, curve), (colour, _) in zip(curves.items(), cycle(STYLES)):
        ax.plot(SCORES[curve.argmin()], curve.min(), "o", color=colour, markersize=8)
        print(f"{name}: lowest at a score of {SCORES[curve.argmin()]:.2f}")
    plt.show()


def diagonal(ax: Axes) -> None:
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=5, alpha=0.3, label="honest")


def reliability(y: Array, forecasts: Mapping[str, Any]) -> None:
    """The days in ten equal groups, by forecast: what each was promised, and what it got."""
    (ax,) = panels(width=5.6, height=4)
    diagonal(ax)
    for (name, forecast), (colour, dashes), marker in zip(
        forecasts.items(), cycle(STYLES), cycle("os^v")
    ):
        chances = np.asarray(forecast, dtype=float)
        groups = np.array_split(np.argsort(chances), 10)
        promised = [chances[group].mean() for group in groups]
        seen = [np.mean(y[group] > 0) for group in groups]
        ax.plot(promised, seen, dashes, marker=marker, color=colour, label=name, linewidth=2)
    ax.set(xlabel="forecast chance of rain", ylabel="share of days with rain")
    ax.grid(alpha=0.2)
    legend_below(ax)
    plt.show()
