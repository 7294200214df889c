"""Moving house

A gentle score has a wide band, and a steep score a narrow one. So a support vector machine adds a
**penalty** on steepness to the hinge cost, and trains on the sum. The hinge clears the band; the
penalty widens it.

This penalty worked well, until the day when a sensor was moved and every reading rose by 2.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import FEATURES, decimals, vectors

from bughunt.suite import Exercise, expect_close
from surrogates.hinge import NormPenalty as Reference

exercise = Exercise(
    reference=Reference,
    topic="hinge",
    contract="""
    `NormPenalty.get_cost(w, strength)` is `strength / 2` times the square of the score's steepness:
    how much the score rises in one unit of distance, straight across the boundary.
    `get_gradient(w, strength)` is that cost's descent direction, with the shape of `w`. There are 2
    to 4 weights, laid out as always, and `strength` is a number from 0 to 5.
    """,
    evidence="""
    It is the same cloud of points in both plots, so it deserves the same boundary and the same
    band.

    ```python
    def fit_svm(X, y):
        w = np.zeros(3)
        for rate in np.geomspace(0.02, 0.0005, 8000):
            w = w + rate * (hinge.get_gradient(X, y, X @ w) + NormPenalty.get_gradient(w, 1.0))
        return w


    for ax, shift in zip(plots.panels(2, width=3.8, height=3.6), (0, 2)):
        X, y = data.gapped_points()
        X[:, 1:] += shift
        w = fit_svm(X, y)
        title = f"features + {shift}: {np.sum(y * (X @ w) <= 0)} errors\\nw = {w.round(1)}"
        plots.boundary(ax, X, y, w, title, band=True)
    plt.show()
    ```
    """,
    hints=[
        "To slide a boundary along with the data, without turning it or changing its band, which "
        "weights have to change?",
        "Compare the cost of `w = [0, 1, 1]` with that of `w = [-4, 1, 1]`. Is either score "
        "steeper than the other?",
        "One weight only sets where the boundary lies. It should add nothing to the cost, and the "
        "direction should still have a place for it, but leave it alone.",
    ],
    explanation="""
    The bias is stored with the other weights, so `w @ w` charged for it too. But the bias says
    where the boundary lies, not how wide the band is. Charging for it drags the boundary towards
    the origin, which is an accident of how the features were measured. Near the origin you hardly
    notice; further out, the model would sooner make mistakes than pay for the bias that it needs.

    The law that catches this is an **invariance**: shift every feature, and the predictions should
    stay the same. You can test that without knowing what the right weights are.
    """,
)


@exercise.starter(
    "charges-the-bias",
    "Your penalty charges for every weight, the bias included. So it grows when a boundary merely "
    "slides away from the origin, with its band as wide as before.",
)
class NormPenalty:
    @staticmethod
    def get_cost(w, strength):
        return strength / 2 * (w @ w)

    @staticmethod
    def get_gradient(w, strength):
        return -strength * w


WEIGHTS = st.integers(2, 4).flatmap(lambda count: vectors(FEATURES | decimals(-30, 30, 0), count))
STRENGTHS = st.sampled_from([1.0, 2.0, 0.5]) | decimals(0, 5, 1)


@given(w=WEIGHTS, strength=STRENGTHS)
def test_cost(answer, w, strength):
    """The cost depends on how steep the score is, wherever the boundary lies."""
    expect_close(answer.get_cost(w, strength), Reference.get_cost(w, strength))


@given(w=WEIGHTS, strength=STRENGTHS)
def test_direction(answer, w, strength):
    """The direction is minus the gradient of the contract's cost."""
    expect_close(answer.get_gradient(w, strength), Reference.get_gradient(w, strength))


@exercise.plot("w[0], against the cost of w = [w[0], 1, 1]", -3, 3)
def sliding(answer, bias):
    return answer.get_cost(np.array([bias, 1.0, 1.0]), 1.0)


class CostRepaired(NormPenalty):
    @staticmethod
    def get_cost(w, strength):
        return strength / 2 * (w[1:] @ w[1:])


@exercise.wrong(
    "direction-shrinks-bias",
    "Your direction still shrinks the bias. The trainer only ever calls the direction, so it will "
    "train just as before.",
    hint="If the cost does not depend on a weight, what is its slope along that weight?",
)
class CostOnly(CostRepaired):
    pass


@exercise.wrong(
    "cost-charges-bias",
    "Your cost still charges for the bias. Training never calls it, but anyone who compares two "
    "models by it will be misled.",
    hint="A cost and its direction describe one function. Have you changed both?",
)
class DirectionOnly(NormPenalty):
    @staticmethod
    def get_gradient(w, strength):
        return np.append(0, -strength * w[1:])


@exercise.wrong(
    "direction-too-short",
    "Your direction has no entry for the bias, so it cannot be added to `w`.",
    hint="The bias needs an entry too. Which number means 'do not move'?",
)
class Short(CostRepaired):
    @staticmethod
    def get_gradient(w, strength):
        return -strength * w[1:]


@exercise.wrong(
    "spares-the-last",
    "You spare the last weight, and still charge for the first. Here the bias comes first.",
    hint="Which column of `X` is all ones?",
)
class Last:
    @staticmethod
    def get_cost(w, strength):
        return strength / 2 * (w[:-1] @ w[:-1])

    @staticmethod
    def get_gradient(w, strength):
        return np.append(-strength * w[:-1], 0)


@exercise.wrong(
    "erases-the-bias",
    "Your direction is right, but computing it changes the caller's `w`. A trainer would lose its "
    "bias at every step.",
    hint="Which array do you write into? Make sure that it is one of your own.",
)
class Erased(CostRepaired):
    @staticmethod
    def get_gradient(w, strength):
        w[0] = 0
        return -strength * w


@exercise.wrong(
    "direction-uphill",
    "Your direction leaves the bias alone, but it makes the other weights grow. That is the "
    "gradient, which points uphill.",
    hint="What do the conventions say that `get_gradient` returns?",
)
class Uphill(CostRepaired):
    @staticmethod
    def get_gradient(w, strength):
        return np.append(0, strength * w[1:])


@exercise.wrong(
    "direction-holds-bias",
    "The first entry of your direction is the bias itself. The trainer adds the direction to `w`, "
    "so that makes the bias grow.",
    hint="What must be added to a weight to leave it as it is?",
)
class BiasKept(CostRepaired):
    @staticmethod
    def get_gradient(w, strength):
        return np.append(w[0], -strength * w[1:])


@exercise.wrong(
    "cost-not-squared",
    "Your cost is in proportion to the steepness. The contract asks for its square.",
    hint="If the weights double, by what factor should the cost grow?",
)
class Unsquared(DirectionOnly):
    @staticmethod
    def get_cost(w, strength):
        return strength / 2 * np.linalg.norm(w[1:])


@exercise.right
class Masked:
    @staticmethod
    def get_cost(w, strength):
        return strength * np.sum(w**2 * (np.arange(len(w)) > 0)) / 2

    @staticmethod
    def get_gradient(w, strength):
        return -strength * w * (np.arange(len(w)) > 0)


@exercise.right
class ByNorm:
    @staticmethod
    def get_cost(w, strength):
        return 0.5 * strength * np.linalg.norm(w[1:]) ** 2

    @staticmethod
    def get_gradient(w, strength):
        return [0] + [-strength * weight for weight in w[1:]]


@exercise.right
class Refunded:
    @staticmethod
    def get_cost(w, strength):
        return strength / 2 * (w @ w - w[0] ** 2)

    @staticmethod
    def get_gradient(w, strength):
        return strength * (w[0] * np.eye(len(w))[0] - w)
