"""Too much data

Gradient descent on squared error is known as the Widrow-Hoff rule. Here it has one improvement: its
cost is reported per row, so that data sets of different sizes can be compared.

It passed its trial on twenty points, and again on a hundred. Then more data arrived.
"""

import numpy as np
from cost_laws import direction, expect_descends_own_cost
from hypothesis import given
from strategies import batches, label_and_margin

from bughunt.suite import Broken, Exercise, expect_close
from surrogates.descent import SquaredError as Reference

exercise = Exercise(
    reference=Reference,
    topic="training",
    facets=label_and_margin,
    contract="""
    `SquaredError.get_cost(y, y_pred)` is half the mean of the squared residuals, `y - y_pred`.
    `get_gradient(X, y, y_pred)` is that cost's descent direction, with one entry for each column of
    `X`. There is at least one row, and scores lie between -30 and 30.
    """,
    evidence="""
    These are the same twenty points, repeated. Copies hold no new information, so they should make
    no difference to what is learned. Look for a level line, not a low one: these runs are too short
    to reach the minimum at a gentle rate.

    ```python
    X, y = data.lecture_points()
    sizes, costs = range(20, 161, 20), []
    for size in sizes:
        w = train(SquaredError, np.resize(X, (size, 3)), np.resize(y, size), steps=100)
        costs.append(SquaredError.get_cost(y, X @ w))
        print(f"{size:4} rows: cost {costs[-1]:.3g}")

    (ax,) = plots.panels(height=3)
    plots.lines(ax, sizes, {"after 100 steps": costs}, "rows", "cost")
    ax.set(yscale="log", ylim=(0.01, 100 * max(costs)))
    plt.show()
    ```
    """,
    hints=[
        "Give both methods one row, and then that same row twice. Which result changes?",
        "`X.T @ ...` does more than multiply. What does it do across the rows, and what does "
        "`get_cost` do across them?",
        "If a cost is divided by some number, so is its slope. Find the number that `np.mean` "
        "divides by.",
    ],
    explanation="""
    The cost was a mean, but the direction was still a sum, and so was `n` times too long for `n`
    rows. It pointed the right way, which is why small trials passed: the bug acts just like a rate
    of `0.01 * n`. With enough rows every step overshoots by more than the last.

    Sums and means are both fine, so long as the cost and the direction agree. With a sum, the rate
    has to shrink as the data grow. With a mean, one rate suits every size, and you can now afford
    a much larger one than 0.01. A test on a single row cannot tell the two apart; doubling the
    rows can.
    """,
)


@exercise.starter(
    "summed-direction",
    "Your direction is summed over the rows, but the contract's cost is a mean. So the steps grow "
    "with the size of the data set.",
)
class SquaredError:
    @staticmethod
    def get_cost(y, y_pred):
        return np.mean((y - y_pred) ** 2) / 2

    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred)


@given(batch=batches())
def test_cost(answer, batch):
    """The cost is half the mean squared residual."""
    y, y_pred = batch["y"], batch["y_pred"]
    expect_close(answer.get_cost(y, y_pred), Reference.get_cost(y, y_pred))


@given(batch=batches())
def test_direction(answer, batch):
    """The direction is minus the gradient of the contract's cost."""
    expect_close(answer.get_gradient(**batch), Reference.get_gradient(**batch))


@given(batch=batches())
def test_copies(answer, batch):
    """Listing every row twice does not change the direction."""
    twice = {name: np.concatenate([values, values]) for name, values in batch.items()}
    note = "Expected is your direction for these rows, and actual is yours for two copies of them."
    expect_close(answer.get_gradient(**twice), direction(answer, **batch), note)


@given(batch=batches())
def test_own_cost(answer, batch):
    """The direction descends your own cost."""
    expect_descends_own_cost(answer, **batch)


@given(batch=batches())
def test_downhill(answer, batch):
    """Whatever its length, the direction points downhill."""
    downhill = Reference.get_gradient(**batch)
    if np.abs(downhill).max() > 1e-6 and not direction(answer, **batch) @ downhill > 0:
        raise Broken("A small step along your direction does not lower the contract's cost.")


@exercise.plot("copies of one row, against the direction", 1, 10)
def copies(answer, count):
    ones = np.ones(round(count))
    return answer.get_gradient(ones[:, None], ones, 0 * ones)[0]


@exercise.wrong(
    "summed-cost",
    "Your cost and direction agree, but both are sums. The contract asks for a mean, and the steps "
    "still grow with the data.",
    hint="The trainer never calls `get_cost`. Which method decides how long a step is?",
)
class BothSummed(SquaredError):
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum((y - y_pred) ** 2) / 2

    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred)


@exercise.wrong(
    "one-number",
    "You average the entries of the direction, which leaves one number for all of the weights.",
    hint="After `X.T @ ...` the rows have already been added up. What is left to average over?",
)
class Collapsed(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return np.mean(X.T @ (y - y_pred))


@exercise.wrong(
    "divided-by-columns",
    "You divide by the number of columns, so the direction still grows with the number of rows.",
    hint="What does `np.mean` divide by in `get_cost`? Which axis of `X` has that length?",
)
class ByColumns(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred) / X.shape[1]


@exercise.wrong(
    "halved-again",
    "Your direction no longer grows with the data, but it is half as long as it should be.",
    hint="Differentiate `r ** 2 / 2`. Is there still a half?",
)
class Halved(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred) / (2 * len(y))


@exercise.wrong(
    "unit-length",
    "Your direction always has a length of 1. That stops the explosion, but it is no longer the "
    "slope of the cost, and the steps will not shrink near the minimum.",
    hint="The direction is too long by a factor that does not depend on the residuals. Which?",
)
class Normalised(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        total = X.T @ (y - y_pred)
        return total / np.linalg.norm(total)


@exercise.wrong(
    "direction-uphill",
    "Your direction has the right length, but it is the gradient, which points uphill.",
    hint="What do the conventions say that `get_gradient` returns?",
)
class Uphill(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y_pred - y) / len(y)


@exercise.wrong(
    "divided-by-twenty",
    "You divide by 20, however many rows there are. That is only a smaller rate, and enough data "
    "will still make it overshoot.",
    hint="Your divisor suits twenty rows. What should it be for forty?",
)
class ByTwenty(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred) / 20


@exercise.wrong(
    "divided-by-entries",
    "You divide by the number of entries in `X`, so your direction is too short whenever there is "
    "more than one column.",
    hint="How many numbers does `get_cost` take the mean of?",
)
class ByEntries(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred) / X.size


@exercise.wrong(
    "halved-sum",
    "Your direction is half of a sum over the rows, so it still grows with the data.",
    hint="The half cancels when you differentiate. What else does the cost divide by?",
)
class HalfSum(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - y_pred) / 2


@exercise.right
class MeanOfRows(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return np.mean(X * (y - y_pred)[:, None], axis=0)


@exercise.right
class ByDotProduct:
    @staticmethod
    def get_cost(y, y_pred):
        return (y - y_pred) @ (y - y_pred) / (2 * y.size)

    @staticmethod
    def get_gradient(X, y, y_pred):
        return -((y_pred - y) / X.shape[0]) @ X


@exercise.right
class ColumnByColumn(SquaredError):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return [sum(column * (y - y_pred)) / len(column) for column in X.T]
