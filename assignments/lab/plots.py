"""Plots that every lesson uses. Shapes and dashes repeat whatever a colour says."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes

from lab.training import Array, CostFunction, accuracy

BLUE, ORANGE, GREEN, PURPLE, GREY = "#0072b2", "#d55e00", "#009e73", "#8a4fa8", "#777777"
STYLES = [(BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (PURPLE, ":")]


def panels(count: int = 1, width: float = 5.2, height: float = 3.4) -> list[Axes]:
    """A new figure with this many plots side by side."""
    size = (width * count, height)
    _, axes = plt.subplots(1, count, figsize=size, layout="constrained", squeeze=False)
    for ax in axes[0]:
        ax.spines[["top", "right"]].set_visible(False)
    return list(axes[0])


def lines(
    ax: Axes, x: Any, series: Mapping[str, Any], xlabel: str, ylabel: str, title: str = ""
) -> None:
    """One labelled line for each entry of `series`."""
    for (name, values), (colour, dashes) in zip(series.items(), cycle(STYLES)):
        ax.plot(x, values, dashes, color=colour, label=name, linewidth=2)
    ax.set(xlabel=xlabel, ylabel=ylabel, title=title)
    ax.grid(alpha=0.2)
    ax.legend(frameon=False)


def points(ax: Axes, X: Array, y: Array) -> None:
    """A data set with a bias column and two features."""
    ax.scatter(X[y > 0, 1], X[y > 0, 2], marker="^", color=BLUE, s=28, label="y = +1", zorder=2)
    ax.scatter(X[y < 0, 1], X[y < 0, 2], marker="o", color=ORANGE, s=24, label="y = -1", zorder=2)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")


def boundary(ax: Axes, X: Array, y: Array, w: Array, title: str, band: bool = False) -> None:
    """The points and the line where the score is 0; with `band`, also where it is -1 and +1."""
    points(ax, X, y)
    low, high = X[:, 1:].min(axis=0), X[:, 1:].max(axis=0)
    room = 0.08 * (high - low)
    x1, x2 = np.meshgrid(*np.linspace(low - room, high + room, 60).T)
    score = w[0] + w[1] * x1 + w[2] * x2
    for level in (0, -1, 1) if band else (0,):
        if score.min() < level < score.max():
            colour, dashes = (GREY, "dashed") if level else ("black", "solid")
            ax.contour(x1, x2, score, [level], colors=colour, linestyles=dashes, linewidths=1.3)
    if band and np.isfinite(score).all():
        ax.contourf(x1, x2, score, [-1, 1], colors=[GREY], alpha=0.12)
    ax.set(xlim=(x1.min(), x1.max()), ylim=(x2.min(), x2.max()), title=title)


def legend_below(ax: Axes) -> None:
    """One legend for the whole figure, taken from `ax`."""
    handles, names = ax.get_legend_handles_labels()
    ax.figure.legend(handles, names, loc="outside lower center", ncols=len(names), frameon=False)


def boundaries(X: Array, y: Array, weights: Mapping[str, Array], band: bool = False) -> None:
    """Several models side by side, each with its accuracy."""
    axes = panels(len(weights), width=3.6 if len(weights) < 3 else 2.7, height=3.5)
    for ax, (name, w) in zip(axes, weights.items(), strict=True):
        boundary(ax, X, y, w, f"{name}\naccuracy {accuracy(X, y, w):.2f}", band)
    legend_below(axes[0])
    plt.show()


def ringed(X: Array, y: Array, w: Array, rows: Sequence[int], title: str) -> None:
    """A model and its band, with every point numbered and a ring around the chosen rows."""
    (ax,) = panels(width=4.8, height=4.4)
    boundary(ax, X, y, w, title, band=True)
    across, up = X[list(rows), 1:].T
    ax.scatter(across, up, s=170, facecolors="none", edgecolors="black", label="returned")
    for row, site in enumerate(X[:, 1:]):
        # Each number goes on the side away from the nearest point, so close pairs stay legible.
        gaps = [site - other for other in X[:, 1:] if (site != other).any()]
        away = min(gaps, key=lambda gap: float(gap @ gap), default=np.ones(2))
        offset = tuple(13 * away / np.linalg.norm(away))
        centred: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 8}
        ax.annotate(str(row), tuple(site), offset, textcoords="offset points", **centred)
    legend_below(ax)
    plt.show()


def one_row(cost: CostFunction) -> None:
    """What one row costs, and how hard it pulls its score towards its own label."""
    margins = np.linspace(-3, 3, 241)
    costs, pulls = {}, {}
    for label in (1.0, -1.0):
        y, name = np.array([label]), f"y = {label:+.0f}"
        costs[name] = [cost.get_cost(y, y * m) for m in margins]
        pulls[name] = [label * cost.get_gradient(np.ones((1, 1)), y, y * m)[0] for m in margins]
    left, right = panels(2, width=4.3, height=3.1)
    lines(left, margins, costs, "margin m", "cost", "What one row costs")
    lines(right, margins, pulls, "margin m", "pull towards its label", "How hard it pulls")
    plt.show()


def over_zero_one(losses: Mapping[str, Callable[[Array], Any]]) -> None:
    """Losses of the margin over the 0-1 loss, hatched wherever one dips below it."""
    margins = np.linspace(-2, 3, 501)
    errors = (margins <= 0).astype(float)
    values = {name: np.asarray(loss(margins), dtype=float) for name, loss in losses.items()}
    (ax,) = panels(width=6)
    ax.step(margins, errors, color="black", label="0-1 loss", linewidth=1.3)
    lowest = np.min(list(values.values()), axis=0)
    if (below := lowest < errors - 1e-9).any():
        style: dict[str, Any] = {"facecolor": "none", "edgecolor": ORANGE, "hatch": "////"}
        ax.fill_between(margins, lowest, errors, where=below, label="below 0-1 loss", **style)
    lines(ax, margins, values, "margin m", "loss")
    plt.show()
