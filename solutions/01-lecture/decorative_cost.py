"""The cost that nobody calls

The lecture's remaining class is called `SmoothedSurrogate`, but it trains by the perceptron rule: a
row pulls only while it is on the wrong side. It reaches perfect accuracy, and its cost ends at
zero, as it should.

But the trainer never calls `get_cost`. People do: to watch training, to decide when to stop, and
to choose between models.
"""

import numpy as np
from cost_laws import expect_descends_own_cost, pull
from hypothesis import given
from strategies import LABELS, MARGINS, around, away_from, batches, decimals, label_and_margin

from bughunt.suite import Exercise, expect_at_least, expect_at_most, expect_one_of
from surrogates.costs import SmoothedSurrogate as Reference

exercise = Exercise(
    reference=Reference,
    topic="perceptron",
    facets=label_and_margin,
    contract="""
    `SmoothedSurrogate.get_gradient` is the perceptron rule below; you may keep it or halve it.
    `get_cost(y, y_pred)` is the cost that your direction descends: it is 0 when every row is
    right, it has no jumps, and wherever no score is 0, the direction is exactly minus its gradient.
    """,
    evidence="""
    Ask the cost to judge three models. The second calls every point negative, so it is wrong half
    of the time.

    ```python
    X, y = data.gapped_points()
    models = {
        "trained": train(SmoothedSurrogate, X, y),
        "always -1": np.array([-1.0, 0.0, 0.0]),
        "always +1": np.array([1.0, 0.0, 0.0]),
    }
    for name, w in models.items():
        cost = SmoothedSurrogate.get_cost(y, X @ w)
        print(f"{name:10} accuracy {accuracy(X, y, w):.2f}   cost {cost:5.1f}")
    ```

    At every margin, the height of the right-hand plot should be the steepness of the left-hand one.

    ```python
    plots.one_row(SmoothedSurrogate)
    ```
    """,
    hints=[
        "What does a row with `y = 1` and a score of -5 cost? Should it cost more than at -0.1?",
        "Look at `predicted` in `get_cost`. Once it has been rounded to 0 or 1, can the cost have "
        "any slope at all?",
        "Work backwards from the pull: it is constant for a wrong row and zero for a right one, so "
        "the cost is a straight ramp in the margin. The height of the pull is its steepness.",
    ],
    explanation="""
    Rounding the score to 0 or 1 made `-y * predicted` positive only for a negative row that was
    called positive. So the cost counted false positives, and gave a perfect 0 to a model that
    says -1 to everything. Training never noticed, because it never asks for the cost.

    The direction descends a ramp, `max(0, -m)`, and since a mistake's residual `y - sign(y_pred)`
    has size 2, that ramp has a slope of 2. A cost and its gradient are two claims about one
    function: always test each against the other.
    """,
)


@exercise.starter(
    "counts-false-positives",
    "The score is rounded to 0 or 1 before it is used, so the cost only counts negative rows that "
    "were called positive. A count has no slope for the direction to descend.",
)
class SmoothedSurrogate:
    @staticmethod
    def get_cost(y, y_pred):
        predicted = np.where(y_pred > 0, 1, 0)
        return np.sum(np.maximum(0, -y * predicted))

    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - np.sign(y_pred))


def expect_whole_or_half(actual, whole):
    expect_one_of(actual, whole, whole / 2, note="The second goes with the halved direction.")


@given(batch=batches(MARGINS | around(0)))
def test_cost(answer, batch):
    """The cost grows with how wrong each mistake is, and right rows cost nothing."""
    y, y_pred = batch["y"], batch["y_pred"]
    expect_whole_or_half(answer.get_cost(y, y_pred), Reference.get_cost(y, y_pred))


@given(batch=batches(away_from(0) | around(0).filter(bool)))
def test_direction(answer, batch):
    """The direction is still the perceptron rule, whole or halved."""
    expect_whole_or_half(answer.get_gradient(**batch), Reference.get_gradient(**batch))


@given(batch=batches(away_from(0)))
def test_own_cost(answer, batch):
    """The direction descends your own cost."""
    expect_descends_own_cost(answer, **batch)


@exercise.open_ended
@given(label=LABELS, wrong_margin=decimals(-30, -0.01))
def test_corner(answer, label, wrong_margin):
    """At a score of exactly 0, a row pulls no harder than a mistake does, and not backwards."""
    at_zero = pull(answer, label, 0.0)
    expect_at_least(at_zero, 0.0, "This is the pull at a score of 0.")
    expect_at_most(at_zero, pull(answer, label, wrong_margin), "This is the pull at a score of 0.")


@exercise.wrong(
    "half-the-cost",
    "Your cost has the right shape, but it falls only half as fast as your direction says. The "
    "two have to describe the same function.",
    hint="For a wrong row, how large is `y - sign(y_pred)`? How steep is your cost?",
)
class PlainSum(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, -y * y_pred))


@exercise.wrong(
    "counts-mistakes",
    "Your cost counts mistakes of both kinds. That is fairer, but a count is flat almost "
    "everywhere, so it has no slope for the direction to descend.",
    hint="A mistake by 5 should cost more than a mistake by 0.1. Keep the size of the score.",
)
class Count(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, -y * np.sign(y_pred)))


@exercise.wrong(
    "hinge-cost",
    "That is the hinge cost, which charges right rows inside the band. This direction ignores "
    "them, so its cost must be zero for every row that is right.",
    hint="At which margin does the pull stop? The cost reaches zero at that same margin.",
)
class Hinge(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, 1 - y * y_pred))


@exercise.wrong(
    "mean-cost",
    "Your cost is averaged over the rows, but the direction is a sum.",
    hint="Give it the same row twice. The direction doubles; what should the cost do?",
)
class Mean(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return 2 * np.mean(np.maximum(0, -y * y_pred))


@exercise.wrong(
    "charges-right-rows",
    "Your cost charges the rows that are right, and lets the mistakes go free.",
    hint="Which sign does the margin of a mistake have?",
)
class Flipped(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return 2 * np.sum(np.maximum(0, y * y_pred))


@exercise.wrong(
    "squared-residual",
    "You square the residual, as for Widrow-Hoff. But this residual contains `sign`, so its "
    "square is a staircase, with no slope to descend.",
    hint="Which function of the margin has a constant slope below 0, and none above?",
)
class Squared(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum((y - np.sign(y_pred)) ** 2) / 2


@exercise.wrong(
    "rewards-right-rows",
    "Right rows earn a negative cost, which pays for the mistakes. They exert no pull, so they "
    "should add nothing.",
    hint="What should a row with a margin of 10 cost?",
)
class Unclipped(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return -2 * np.sum(y * y_pred)


@exercise.wrong(
    "counts-mistakes-and-ties",
    "Your cost counts the errors, with a score of 0 among them. Every error costs the same "
    "however bad it is, so there is no slope for the direction to descend.",
    hint="A mistake by 5 should cost more than a mistake by 0.1. Keep the size of the score.",
)
class ErrorCount(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(y * y_pred <= 0)


@exercise.wrong(
    "rounds-to-a-label",
    "Your cost now sees mistakes of both kinds, but it still only counts them. A count has no "
    "slope for the direction to descend.",
    hint="Does the cost need a rounded prediction at all?",
)
class SignedCount(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, -y * np.where(y_pred > 0, 1, -1)))


@exercise.wrong(
    "squared-ramp",
    "Your cost grows with the square of a mistake, so it gets ever steeper. But this direction "
    "pulls equally hard on every mistake.",
    hint="Which shape has the same slope everywhere below 0?",
)
class SquaredRamp(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, -y * y_pred) ** 2)


@exercise.right
class Halved:
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, -y * y_pred))

    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - np.sign(y_pred)) / 2


@exercise.right
class Masked:
    @staticmethod
    def get_cost(y, y_pred):
        m = y * y_pred
        return -m[m < 0].sum()

    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * (y * y_pred <= 0))


@exercise.right
class ResidualTimesScore(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return (np.sign(y_pred) - y) @ y_pred


@exercise.right
class Looped(SmoothedSurrogate):
    @staticmethod
    def get_cost(y, y_pred):
        return sum(2 * abs(s) for label, s in zip(y, y_pred, strict=True) if label * s < 0)
