"""Training rules raced against each other, on Fisher's irises and on two moons."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from sklearn.datasets import load_iris, make_moons
from sklearn.model_selection import train_test_split

from lab import plots
from lab.data import with_bias
from lab.training import Array, CostFunction, accuracy, trajectory


@dataclass(frozen=True)
class Rule:
    """A cost function made from what one row costs and how hard it pulls, given its margin."""

    loss: Callable[[Array], Any]
    pull: Callable[[Array], Any]

    def get_cost(self, y: Array, y_pred: Array) -> float:
        return float(np.sum(self.loss(y * y_pred)))

    def get_gradient(self, X: Array, y: Array, y_pred: Array) -> Array:
        direction: Array = (y * self.pull(y * y_pred)) @ X
        return direction


@dataclass(frozen=True)
class Split:
    """Rows to train on, and three in ten held back for testing."""

    X: Array
    y: Array
    X_test: Array
    y_test: Array

    def test_accuracy(self, w: Array) -> float:
        return accuracy(self.X_test, self.y_test, w)


def _split(points: Array, classes: Array, seed: int) -> Split:
    X, X_test, y, y_test = train_test_split(
        with_bias(points), 2.0 * classes - 1, test_size=0.3, random_state=seed
    )
    return Split(X, y, X_test, y_test)


def iris(seed: int, petals_only: bool = False) -> Split:
    """Setosa (-1) against versicolor (+1), from Fisher (1936) as scikit-learn ships it."""
    points, species = load_iris(return_X_y=True)
    first = 2 if petals_only else 0
    return _split(points[species < 2, first:], species[species < 2], seed)


def moons(seed: int) -> Split:
    """300 points on two noisy, interlocking crescents. No straight line separates them."""
    points, classes = make_moons(300, noise=0.25, random_state=seed)
    return _split(points, classes, seed)


@dataclass(frozen=True)
class Run:
    """One rule trained on one split. `path` holds the weights at the start and after each step."""

    split: Split
    path: Array

    @property
    def last(self) -> Array:
        weights: Array = self.path[-1]
        return weights

    @property
    def averaged(self) -> Array:
        """The mean of the weights over the second half of training."""
        weights: Array = self.path[len(self.path) // 2 :].mean(axis=0)
        return weights


def run(rule: CostFunction, split: Split, seed: int, rate: float = 0.01) -> Run:
    start = np.random.RandomState(seed).random(split.X.shape[1:])
    return Run(split, trajectory(rule, split.X, split.y, start, rate))


def race(
    rules: Mapping[str, CostFunction],
    data: Callable[[int], Split],
    seeds: Iterable[int] = range(20),
    rate: float = 0.01,
) -> dict[str, list[Run]]:
    """Each seed gives one split and one starting point, which all the rules share."""
    splits = {seed: data(seed) for seed in seeds}
    return {
        name: [run(rule, split, seed, rate) for seed, split in splits.items()]
        for name, rule in rules.items()
    }


def _dots(ax: Axes, title: str, values: Mapping[str, list[float]]) -> None:
    for place, (found, (colour, _)) in enumerate(zip(values.values(), plots.STYLES, strict=False)):
        ax.scatter(place + np.linspace(-0.2, 0.2, len(found)), found, s=18, color=colour)
        ax.hlines(np.mean(found), place - 0.3, place + 0.3, color="black")
    ax.set_xticks(
        range(len(values)), [f"{name}\nmean {np.mean(v):.3f}" for name, v in values.items()]
    )
    ax.set_title(title)
    ax.grid(axis="y", alpha=0.2)


def compare(
    runs: Mapping[str, list[Run]],
    measures: Mapping[str, Callable[[Run], float]],
    same_scale: bool = False,
) -> None:
    """A plot for each measure, with a dot for each run and a bar at each rule's mean."""
    axes = plots.panels(len(measures), width=3.2)
    for ax, (title, measure) in zip(axes, measures.items(), strict=True):
        if same_scale:
            ax.sharey(axes[0])
        _dots(ax, title, {name: list(map(measure, group)) for name, group in runs.items()})
    plt.show()
