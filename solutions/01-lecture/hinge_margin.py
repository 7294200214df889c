"""The hinge that gets everything right

The hinge loss `max(0, 1 - m)` asks for more than being right. A row goes on costing, and goes on
pulling, until its margin reaches 1. The strip where the score lies between -1 and +1 is called
the **band**.

This one has no symptom in its accuracy. Run it, and see whether you would have signed it off.
"""

import numpy as np
from cost_laws import direction, expect_descends_own_cost, pull
from hypothesis import given
from strategies import LABELS, around, away_from, batches, label_and_margin

from bughunt.suite import Broken, Exercise, expect_close
from surrogates.costs import HingeLoss as Reference

exercise = Exercise(
    reference=Reference,
    topic="hinge",
    facets=label_and_margin,
    contract="""
    `HingeLoss.get_cost(y, y_pred)` is the sum over the rows of `max(0, 1 - m)`.
    `get_gradient(X, y, y_pred)` is that cost's descent direction. At exactly `m = 1` the cost has
    a corner, and any slope from -1 to 0 is accepted there.
    """,
    evidence="""
    ```python
    X, y = data.gapped_points()
    w = train(HingeLoss, X, y)
    print(f"cost after training: {HingeLoss.get_cost(y, X @ w):.2f}")
    plots.boundaries(X, y, {"HingeLoss": w}, band=True)
    ```

    The band is shaded grey, with dashed edges. If the whole plot is grey, every row is inside it,
    although training is meant to lower the cost by moving rows out. Now question one row: wherever
    the cost slopes, the row should pull.

    ```python
    plots.one_row(HingeLoss)
    ```
    """,
    hints=[
        "Take one row with `y = 1` and a score of 0.5. It is classified correctly. Does it cost "
        "anything? Does it pull?",
        "Look at what `active` is computed from. How many different values can `y * predicted` "
        "take?",
        "The hinge cares how far a row is from the boundary, not only which side it is on. That "
        "distance is thrown away before it is compared with 1.",
    ],
    explanation="""
    After `sign`, every margin is -1, 0 or +1, so `< 1` is true for mistakes only. That is the
    perceptron rule: it stops the moment that every row is on its own side, however narrowly.
    Its accuracy on the training set is perfect, and often better than the real hinge's, which is
    why nobody notices.

    The real hinge keeps pulling on rows with `0 < m < 1`, and that pull is what opens a gap
    between the classes. Accuracy looks at signs only, so it cannot see a bug that keeps the signs.
    """,
)


@exercise.starter(
    "perceptron-rule",
    "Only mistakes pull, which is the perceptron rule. A row that is right but inside the band, "
    "with `0 < m < 1`, has a cost and yet exerts no pull.",
)
class HingeLoss:
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.maximum(0, 1 - y * y_pred))

    @staticmethod
    def get_gradient(X, y, y_pred):
        predicted = np.sign(y_pred)
        active = y * predicted < 1
        return X.T @ (y * active)


@given(batch=batches(away_from(1)))
def test_direction(answer, batch):
    """Every row with a margin below 1 pulls, and no other row does."""
    expect_close(answer.get_gradient(**batch), Reference.get_gradient(**batch))


@given(batch=batches(away_from(1) | around(0, 1)))
def test_cost(answer, batch):
    """The cost is the sum of max(0, 1 - m)."""
    y, y_pred = batch["y"], batch["y_pred"]
    expect_close(answer.get_cost(y, y_pred), Reference.get_cost(y, y_pred))


@given(batch=batches(away_from(1)))
def test_own_cost(answer, batch):
    """The direction descends your own cost."""
    expect_descends_own_cost(answer, **batch)


@given(batch=batches(around(0, 1).filter(lambda m: m != 1)))
def test_thresholds(answer, batch):
    """The pull stops at a margin of 1: not a hair earlier or later, and not at 0."""
    expect_close(answer.get_gradient(**batch), Reference.get_gradient(**batch))


@exercise.open_ended
@given(batch=batches(around(1).filter(lambda m: m == 1)), label=LABELS)
def test_corner(answer, batch, label):
    """At exactly m = 1, a row's pull lies between 0 and 1."""
    X, y = batch["X"][:1], np.array([label])
    full = label * X[0]
    got = direction(answer, X, y, y)
    share = min(max(got @ full / (full @ full), 0), 1) if full.any() else 0
    if not abs(got - share * full).max() <= 1e-9:
        raise Broken(None, f"anything from no pull up to {full.tolist()}", str(got.tolist()))


@exercise.plot("margin of one row, against its pull", -2, 2.75)
def one_row(answer, margin):
    return pull(answer, 1.0, margin)


@exercise.wrong(
    "threshold-at-zero",
    "You use the raw margin, but only rows with `m < 0` pull. That is still the perceptron: the "
    "hinge goes on pulling until the margin reaches 1.",
    hint="For which margins is `max(0, 1 - m)` above zero?",
)
class AtZero(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * (y * y_pred < 0))


@exercise.wrong(
    "band-only",
    "Only rows with `0 <= m < 1` pull, so mistakes are never corrected. They have the largest "
    "cost of all.",
    hint="What does a row with `m = -2` cost? Does that cost have a slope?",
)
class BandOnly(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        m = y * y_pred
        return X.T @ (y * ((m >= 0) & (m < 1)))


@exercise.wrong(
    "distance-not-margin",
    "Rows pull when `abs(y_pred) < 1`, whatever their label. A confident mistake lies outside the "
    "band, on the wrong side, and is left there.",
    hint="Try `y = 1` with a score of -3. The test for pulling needs the label too.",
)
class Distance(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * (np.abs(y_pred) < 1))


@exercise.wrong(
    "score-not-margin",
    "You compare the score with 1, not the margin. That works for `y = +1`, but a negative row "
    "then pulls for ever.",
    hint="For `y = -1`, is a score of -5 good or bad? What is its margin?",
)
class Score(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * (y_pred < 1))


@exercise.wrong(
    "every-row-pulls",
    "Every row pulls, even far beyond the margin. Your condition is always true, as `<= 1` is of "
    "a label times a sign.",
    hint="Changing the comparison cannot bring back what `sign` has thrown away.",
)
class Always(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * (y * np.sign(y_pred) <= 1))


@exercise.wrong(
    "squared-hinge",
    "Each row pulls in proportion to its loss, which descends the squared hinge. The plain hinge "
    "is a straight line below 1, so all of those rows pull equally.",
    hint="What is the slope of `1 - m`? Does it depend on `m`?",
)
class Squared(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * np.maximum(0, 1 - y * y_pred))


@exercise.wrong(
    "uphill",
    "That is the gradient itself. The trainer adds what you return, so `get_gradient` has to "
    "return the descent direction.",
    hint="A row with `y = +1` should raise its own score. Which sign does its pull need?",
)
class Uphill(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return -X.T @ (y * (y * y_pred < 1))


@exercise.wrong(
    "safe-rows-pull",
    "The wrong rows pull: those beyond the margin, which cost nothing. The rows that have a cost "
    "are left where they are.",
    hint="On which side of the corner does the cost have a slope?",
)
class Safe(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * (y * y_pred > 1))


@exercise.right
class Inclusive(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        active = y * y_pred <= 1
        return y[active] @ X[active]


@exercise.right
class HalfAtTheCorner:
    @staticmethod
    def get_cost(y, y_pred):
        return np.clip(1 - y * y_pred, 0, None).sum()

    @staticmethod
    def get_gradient(X, y, y_pred):
        return np.einsum("ij,i,i->j", X, y, np.heaviside(1 - y * y_pred, 0.5))


@exercise.right
class Looped(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        total = np.zeros(X.shape[1])
        for row, label, score in zip(X, y, y_pred, strict=True):
            if label * score < 1:
                total += label * row
        return total.tolist()


@exercise.right
class Where(HingeLoss):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return np.where(1 - y * y_pred > 0, y, 0) @ X
