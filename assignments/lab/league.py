"""A synthetic league, in which the true strength of every player is known."""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

from lab.plots import BLUE, GREY, panels
from lab.training import Array

Players = NDArray[np.intp]
STRENGTHS = np.linspace(-2, 2, 12)


def season(games: int = 400, seed: int = 0) -> tuple[Players, Players, Array]:
    """Who played first, who played second, and +1 where the first of them won."""
    rng = np.random.default_rng(seed)
    first = rng.integers(len(STRENGTHS), size=games)
    second = (first + rng.integers(1, len(STRENGTHS), size=games)) % len(STRENGTHS)
    form = rng.logistic(STRENGTHS[first]) - STRENGTHS[second]
    return first, second, np.where(form > 0, 1.0, -1.0)


def results(games: int = 400, seed: int = 0) -> tuple[Players, Players]:
    """The same games as `season`: the winner of each, and its loser."""
    first, second, y = season(games, seed)
    return np.where(y > 0, first, second), np.where(y > 0, second, first)


def rate(direction: Callable[..., Any], winners: Players, losers: Players) -> Array:
    """The players' scores after 1,000 steps of 0.01 along `direction`, starting from zero."""
    scores = np.zeros(len(STRENGTHS))
    for _ in range(1000):
        scores = scores + 0.01 * np.asarray(direction(scores, winners, losers))
    return scores


def against_truth(scores: Array) -> None:
    """Each player's learned score against their true strength."""
    (ax,) = panels(width=5.6, height=3.8)
    ax.plot(STRENGTHS, STRENGTHS, color=GREY, linewidth=5, alpha=0.3, label="the truth")
    ax.plot(STRENGTHS, scores, "o", color=BLUE, label="a player")
    ax.set(xlabel="true strength", ylabel="learned score")
    ax.grid(alpha=0.2)
    ax.legend(frameon=False)
    plt.show()
