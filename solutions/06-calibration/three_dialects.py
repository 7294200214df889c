"""Three losses, one translator

The logistic loss is not alone in keeping the second promise. So do the **exponential** loss
`exp(-m)` and the **squared** loss `(1 - m) ** 2`. A library offers all three, with one function
that turns their scores into probabilities.

Its outputs lie between 0 and 1, they rise with the score, and a score of 0 gives one half. All of
its tests pass. You will want pencil and paper for this one.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from strategies import MARGINS, around, vectors

from bughunt.suite import Exercise, expect_close
from surrogates.calibration import to_probability as reference

exercise = Exercise(
    reference=reference,
    topic="calibration",
    contract="""
    `to_probability(y_pred, loss)` takes an array of scores from -30 to 30, and `"logistic"`,
    `"exponential"` or `"squared"`. For each score it returns the `p` for which that score is the
    best one: the bottom of the valley of expected loss. If a score is too high or too low to be the
    best for any `p`, it returns 1 or 0 respectively.
    """,
    evidence="""
    Make a round trip. Start from a known `p`, find the score that each loss chooses for it, and
    translate that score back. All three lines on the right should lie on the diagonal.

    ```python
    dialects = {
        "logistic": losses["logistic"],
        "exponential": lambda m: np.exp(-m),
        "squared": lambda m: (1 - m) ** 2,
    }
    chances = np.linspace(0.05, 0.95, 91)
    best = {name: forecasts.best_scores(loss, chances) for name, loss in dialects.items()}
    back = {name: to_probability(scores, name) for name, scores in best.items()}

    left, right = plots.panels(2, width=4.5)
    plots.lines(left, chances, best, "true p", "best score", "There")
    forecasts.diagonal(right)
    plots.lines(right, chances, back, "true p", "to_probability", "And back")
    ```
    """,
    hints=[
        "At `p = 0.9`, which score does each loss choose? Can one formula take all three of them "
        "back to 0.9?",
        "The function checks the name of the loss, and then treats all three alike. Two of them "
        "need a formula of their own.",
        "Write out `p * loss(s) + (1 - p) * loss(-s)`, set its derivative in `s` to zero, and "
        "solve for `p`. One loss gives a steeper sigmoid. The other gives a straight line, which "
        "has to be stopped at both ends.",
    ],
    explanation="""
    The sigmoid is not a general way to make probabilities. It is the inverse of what the
    *logistic* loss does: that loss is lowest when the score equals the log-odds.

    For the exponential loss, `p * exp(-s) = (1 - p) * exp(s)` at the bottom of the valley, so the
    score is *half* the log-odds. For the squared loss the best score is the mean label, `2p - 1`.
    A real model can overshoot -1 or +1, so that line must be clipped. The formula that belongs to
    a loss is called its **link**, and a round trip from a known `p` is the way to test one.
    """,
)


@exercise.starter(
    "one-link-for-all",
    "Every score goes through the same sigmoid. That is right for the logistic loss only: the "
    "other two choose smaller scores for the same `p`, so their forecasts come out too timid.",
)
def to_probability(y_pred, loss):
    if loss not in ("logistic", "exponential", "squared"):
        raise ValueError(f"scores from the {loss} loss cannot be read as probabilities")
    return expit(y_pred)


SCORES = vectors(MARGINS)


@given(y_pred=SCORES)
def test_exponential(answer, y_pred):
    """An exponential-loss score gives back the p that it is best for."""
    expect_close(answer(y_pred, "exponential"), reference(y_pred, "exponential"))


@given(y_pred=vectors(st.integers(-100, 100).map(lambda n: n / 100)))
def test_squared(answer, y_pred):
    """A squared-loss score between -1 and 1 gives back the p that it is best for."""
    expect_close(answer(y_pred, "squared"), reference(y_pred, "squared"))


@given(y_pred=vectors(MARGINS | around(-1, 1)))
def test_overshoot(answer, y_pred):
    """A squared-loss score that overshoots still gives a probability."""
    expect_close(answer(y_pred, "squared"), reference(y_pred, "squared"))


@given(y_pred=SCORES)
def test_logistic(answer, y_pred):
    """A logistic-loss score gives back the p that it is best for."""
    expect_close(answer(y_pred, "logistic"), reference(y_pred, "logistic"))


@exercise.plot("exponential-loss score, against its probability", -3, 3)
def exponential_curve(answer, score):
    return answer(np.array([score]), "exponential")[0]


@exercise.plot("squared-loss score, against its probability", -2, 2)
def squared_curve(answer, score):
    return answer(np.array([score]), "squared")[0]


@exercise.wrong(
    "exponential-left-over",
    "The squared loss is right now. Exponential-loss scores are still read as if they were the "
    "log-odds.",
    hint="In the left-hand plot, compare the exponential curve's height with the logistic one's.",
)
def squared_only(y_pred, loss):
    return np.clip((y_pred + 1) / 2, 0, 1) if loss == "squared" else expit(y_pred)


@exercise.wrong(
    "squared-left-over",
    "The exponential loss is right now. Squared-loss scores are still read as if they were the "
    "log-odds.",
    hint="In the left-hand plot, what shape is the squared loss's curve? Where would it end?",
)
def exponential_only(y_pred, loss):
    return expit(2 * y_pred if loss == "exponential" else y_pred)


@exercise.wrong(
    "line-not-clipped",
    "All three round trips work, but a squared-loss score beyond -1 or +1 gives a number that is "
    "not a probability.",
    hint="What do you return for a squared-loss score of 3? What does the contract ask for?",
)
def unclipped(y_pred, loss):
    if loss == "squared":
        return (y_pred + 1) / 2
    return expit(2 * y_pred if loss == "exponential" else y_pred)


@exercise.wrong(
    "link-not-inverted",
    "You shrink the exponential-loss score, which makes its forecasts more timid still. It was "
    "already smaller than the log-odds.",
    hint="You know how to get from the log-odds to the score. This function goes the other way.",
)
def halved(y_pred, loss):
    if loss == "squared":
        return np.clip((y_pred + 1) / 2, 0, 1)
    return expit(y_pred / 2 if loss == "exponential" else y_pred)


@exercise.wrong(
    "score-as-probability",
    "You read a squared-loss score as the probability itself. That would suit labels of 0 and 1, "
    "but ours are -1 and +1.",
    hint="Which score does the squared loss choose when `p` is one half? And when `p` is 0?",
)
def zero_one_labels(y_pred, loss):
    if loss == "squared":
        return np.clip(y_pred, 0, 1)
    return expit(2 * y_pred if loss == "exponential" else y_pred)


@exercise.wrong(
    "link-not-inverted-squared-left-over",
    "You shrink the exponential-loss score, but it was already smaller than the log-odds. And "
    "squared-loss scores are still read as if they were the log-odds.",
    hint="Take one loss at a time. Did its line in the right-hand plot move towards the diagonal?",
)
def halved_only(y_pred, loss):
    return expit(y_pred / 2 if loss == "exponential" else y_pred)


@exercise.wrong(
    "link-not-inverted-line-not-clipped",
    "You shrink the exponential-loss score, but it was already smaller than the log-odds. The "
    "squared loss's round trip works, though a score beyond -1 or +1 does not give a probability.",
    hint="You know how to get from the log-odds to the score. This function goes the other way.",
)
def halved_and_unclipped(y_pred, loss):
    if loss == "squared":
        return (y_pred + 1) / 2
    return expit(y_pred / 2 if loss == "exponential" else y_pred)


@exercise.wrong(
    "line-not-inverted",
    "Your line for the squared loss is the one that takes `p` to its best score. Here the score is "
    "given, and `p` is wanted.",
    hint="A score of 0 should give one half. Solve your equation for `p`.",
)
def line_forwards(y_pred, loss):
    if loss == "squared":
        return np.clip(2 * y_pred - 1, 0, 1)
    return expit(2 * y_pred if loss == "exponential" else y_pred)


@exercise.wrong(
    "exponential-upside-down",
    "For the exponential loss you return the chance of the label -1, so a higher score gets a "
    "lower probability. The other two losses are right.",
    hint="Wet days have margin `s`. Which of your two terms is multiplied by `p`?",
)
def falling(y_pred, loss):
    if loss == "squared":
        return np.clip((y_pred + 1) / 2, 0, 1)
    return expit(-2 * y_pred if loss == "exponential" else y_pred)


@exercise.wrong(
    "squared-read-as-exponential",
    "The exponential loss is right now, but you read squared-loss scores in the same way. The two "
    "losses choose nearly the same score only when `p` is near one half.",
    hint="Find the bottom of the squared loss's own valley. Does a logarithm come into it?",
)
def shared_link(y_pred, loss):
    return expit(y_pred if loss == "logistic" else 2 * y_pred)


@exercise.wrong(
    "another-link-for-all",
    "Every score still goes through one formula. It now suits the exponential loss, and neither of "
    "the others.",
    hint="The logistic loss was right before. Let `loss` choose the formula.",
)
def all_doubled(y_pred, loss):
    return expit(2 * y_pred)


@exercise.right
def by_table(y_pred, loss):
    mean_label = {
        "logistic": np.tanh(y_pred / 2),
        "exponential": np.tanh(y_pred),
        "squared": np.clip(y_pred, -1, 1),
    }
    return (1 + mean_label[loss]) / 2


@exercise.right
def by_odds(y_pred, loss):
    if loss == "squared":
        return np.where(np.abs(y_pred) > 1, y_pred > 0, 0.5 + 0.5 * y_pred)
    odds = np.exp(y_pred) ** (1 if loss == "logistic" else 2)
    return odds / (1 + odds)


@exercise.right
def looped(y_pred, loss):
    if loss == "squared":
        return [min(1, max(0, (s + 1) / 2)) for s in y_pred]
    if loss == "exponential":
        return [np.exp(s) / (np.exp(s) + np.exp(-s)) for s in y_pred]
    return [1 / (1 + np.exp(-s)) for s in y_pred]
