"""The classifier that leans one way

Logistic regression turns a score into a probability with the sigmoid, which SciPy calls `expit`:
`expit(s) = 1 / (1 + exp(-s))` is the probability that the label is +1. Its cost is the **logistic
loss**, `log(1 + exp(-m))`. Its update is famous for being simple: *label minus probability*, times
the features.

The two classes below have a clear gap between them, so almost any linear classifier should
separate them. Run the class as it was written, then the two cells after it.
"""

import numpy as np
from cost_laws import expect_descends_own_cost, pull
from hypothesis import given
from scipy.special import expit, log_expit
from strategies import batches, decimals, label_and_margin

from bughunt.suite import Broken, Exercise, expect_close
from surrogates.costs import LogLikelihood as Reference

exercise = Exercise(
    reference=Reference,
    topic="logistic",
    facets=label_and_margin,
    contract="""
    `LogLikelihood.get_cost(y, y_pred)` is the sum over the rows of `log(1 + exp(-m))`.
    `get_gradient(X, y, y_pred)` is that cost's descent direction, one number for each column
    of `X`.
    """,
    evidence="""
    ```python
    X, y = data.gapped_points()
    plots.boundaries(X, y, {"LogLikelihood": train(LogLikelihood, X, y)})
    ```

    A boundary that cuts through one class is the symptom. To find the cause, question one row at
    a time. The cost depends on the margin alone, so the two labels should give the same curves.

    ```python
    plots.one_row(LogLikelihood)
    ```

    Fix the class, run its cell and both plots again, and then check it.
    """,
    hints=[
        "A row with `y = -1` and a score of -30 is as right as a row can be. How hard should it "
        "pull on the weights, and how hard does it?",
        "The cost is fine. Look at `residual`: what values can each side of the minus sign take?",
        "A probability runs from 0 to 1, and can never get close to a label of -1. The two things "
        "being compared have to be put on one scale.",
    ],
    explanation="""
    "Label minus probability" is derived for labels 0 and 1. With a label of -1 the residual lies
    between -2 and -1, so a negative row never stops pulling, however right it is. Those rows push
    the boundary into the positive class until enough positives are wrong to push back.

    With `(y + 1) / 2` as the label the residual equals `y * expit(-m)`: a pull that is the same
    for both classes and fades as the margin grows. Whenever you borrow a formula, check which
    labels it was derived for.
    """,
)


@exercise.starter(
    "signed-labels",
    "A probability, which lies between 0 and 1, is being compared with a label of -1. So a "
    "negative row goes on pulling even when it is confidently right.",
)
class LogLikelihood:
    @staticmethod
    def get_cost(y, y_pred):
        return np.sum(np.log1p(np.exp(-y * y_pred)))

    @staticmethod
    def get_gradient(X, y, y_pred):
        residual = y - expit(y_pred)
        return X.T @ residual


@given(batch=batches())
def test_direction(answer, batch):
    """The direction is minus the gradient of the logistic cost."""
    expect_close(answer.get_gradient(**batch), Reference.get_gradient(**batch))


@given(batch=batches())
def test_cost(answer, batch):
    """The cost is the sum of log(1 + exp(-m))."""
    y, y_pred = batch["y"], batch["y_pred"]
    expect_close(answer.get_cost(y, y_pred), Reference.get_cost(y, y_pred))


@given(batch=batches())
def test_own_cost(answer, batch):
    """The direction descends your own cost."""
    expect_descends_own_cost(answer, **batch)


@given(margin=decimals(-8, 8))
def test_symmetry(answer, margin):
    """At equal margins, both labels pull towards themselves equally hard."""
    positive, negative = pull(answer, 1.0, margin), pull(answer, -1.0, margin)
    expect_close(negative, positive, "Expected is your pull for y = +1; actual is for y = -1.")
    if not positive > 0:
        raise Broken("A logistic row always pulls a little.", "a pull above 0", str(positive))


@exercise.plot("margin of one row with y = -1, against its pull", -4, 4)
def negative_row(answer, margin):
    return pull(answer, -1.0, margin)


@exercise.wrong(
    "tanh-of-the-score",
    "Your residual is `y - tanh(y_pred)`. It treats both labels alike, but it descends the "
    "logistic loss of twice the margin, which is another curve.",
    hint="Write `expit` in terms of `tanh`. What happens to the argument, and to the height?",
)
class Tanh(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - np.tanh(y_pred))


@exercise.wrong(
    "stretched-probability",
    "Your direction is exactly twice the right one. That happens when the probability is "
    "stretched to run from -1 to 1: the residual is stretched with it.",
    hint="What is the slope of `log(1 + exp(-m))` at `m = 0`? Compare your pull there.",
)
class Stretched(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - (2 * expit(y_pred) - 1))


@exercise.wrong(
    "uphill",
    "That is the gradient itself. The trainer adds what you return, so it would climb the cost: "
    "`get_gradient` has to return the descent direction.",
    hint="A row with `y = +1` should raise its own score. Which sign does its residual need?",
)
class Uphill(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (expit(y_pred) - (y + 1) / 2)


@exercise.wrong(
    "mean-direction",
    "Your direction is averaged over the rows, but the cost is a sum.",
    hint="Give it the same row twice. The cost doubles; what should the direction do?",
)
class Mean(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ ((y + 1) / 2 - expit(y_pred)) / len(y)


@exercise.wrong(
    "right-rows-pull-hardest",
    "Each row pulls with the probability of its own label, so the rows that are already right "
    "pull hardest and the mistakes hardly pull at all.",
    hint="Should the pull grow or fade as the margin grows?",
)
class OwnProbability(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * expit(y * y_pred))


@exercise.wrong(
    "sign-of-the-score",
    "Your residual is `y - sign(y_pred)`: the perceptron's. It trains, but a row that is barely "
    "right no longer pulls, so this is not the slope of the logistic cost.",
    hint="Keep the probability: the cost is smooth, so its slope cannot jump. Change the label.",
)
class Thresholded(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - np.sign(y_pred))


@exercise.wrong(
    "relabelled-in-place",
    "The direction is right, but you overwrite the caller's `y`. After one step the trainer's "
    "labels are 0 and 1, and every margin computed from them is wrong.",
    hint="Assigning to `y[...]` writes into the array that you were given. Make a new one.",
)
class InPlace(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        y[y < 0] = 0
        return X.T @ (y - expit(y_pred))


@exercise.wrong(
    "starter-reversed",
    "You have turned the starter's direction round. Every row now pushes its score away from its "
    "own label, and the two labels still push unequally.",
    hint="The sign was right. For `y = -1`, which values can the residual take?",
)
class Reversed(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (expit(y_pred) - y)


@exercise.wrong(
    "margin-in-the-probability",
    "Rows with `y = +1` are right, but a row with `y = -1` still pulls with a strength above 1, "
    "and now pulls harder the more right it is.",
    hint="Can any probability cancel a label of -1, whatever goes into `expit`?",
)
class MarginInside(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - expit(y * y_pred))


@exercise.wrong(
    "negative-rows-backwards",
    "Rows with `y = +1` are right. A row with `y = -1` pulls the right way, but hardest when it "
    "is already right, and hardly at all when it is badly wrong.",
    hint="For `y = -1`, the score and the margin have opposite signs. Which does your formula "
    "need?",
)
class Backwards(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * expit(-y_pred))


@exercise.wrong(
    "label-left-out",
    "Every row pulls with the right strength, but always towards +1, even when its label is -1.",
    hint="The margin is `y * y_pred`. What does the chain rule bring out of it?",
)
class Unsigned(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ expit(-y * y_pred)


@exercise.right
class ByMargin(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y * expit(-y * y_pred))


@exercise.right
class HalfTanh:
    @staticmethod
    def get_cost(y, y_pred):
        return -log_expit(y * y_pred).sum()

    @staticmethod
    def get_gradient(X, y, y_pred):
        return np.einsum("ij,i->j", X, (y - np.tanh(y_pred / 2)) / 2)


@exercise.right
class Looped(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        total = np.zeros(X.shape[1])
        for row, label, score in zip(X, y, y_pred, strict=True):
            total += row * ((1 if label > 0 else 0) - 1 / (1 + np.exp(-score)))
        return list(total)


@exercise.right
class Masked(LogLikelihood):
    @staticmethod
    def get_gradient(X, y, y_pred):
        residual = (y == 1) - expit(y_pred)
        return (X * residual[:, None]).sum(axis=0)
