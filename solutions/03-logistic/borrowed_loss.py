"""The loss that will not come down

This cost is built on a helper borrowed from another project, where it worked well. It is always
finite, it is lower for good models than for bad ones, and it falls during training.

Then it stops falling. However good the model gets, the cost stays at about half a unit a row.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, xlogy
from strategies import LABELS, decimals, vectors
from target_strategies import target_and_score, target_rows

from bughunt.suite import Exercise, expect_close
from surrogates.likelihood import cross_entropy as reference
from surrogates.losses import logistic_loss

exercise = Exercise(
    reference=reference,
    topic="logistic",
    facets=target_and_score,
    contract="""
    `cross_entropy(targets, y_pred)` returns one number: the cross-entropy in natural logarithms,
    summed over the rows. Targets lie from 0 to 1, and raw scores from -10 to 10. You may change or
    remove the helper.
    """,
    evidence="""
    The two stories give us a law. For a target of 1, the cross-entropy of one row must be the
    logistic loss of its score. For a target of 0.7, it must be lowest where `p` is 0.7.

    ```python
    scores = np.linspace(-6, 6, 241)
    sure = [cross_entropy(np.array([1.0]), np.array([s])) for s in scores]
    split = [cross_entropy(np.array([0.7]), np.array([s])) for s in scores]
    print(f"target 1:   from {sure[0]:.3f} at a score of -6 to {sure[-1]:.3f} at +6")
    print(f"target 0.7: lowest at p = {expit(scores[np.argmin(split)]):.2f}")
    sure_and_right = cross_entropy(np.array([1.0, 0.0]), np.array([10.0, -10.0]))
    print(f"a model that is sure and right about both classes: {sure_and_right / 2:.3f} a row")

    left, right = plots.panels(2, width=4.3, height=3.2)
    curves = {"cross_entropy": sure, "logistic loss": np.log(1 + np.exp(-scores))}
    plots.lines(left, scores, curves, "score", "cost", "Target 1")
    right.axvline(0.7, color=plots.GREY, linestyle=":", label="p = 0.7")
    plots.lines(right, expit(scores), {"cross_entropy": split}, "p", "cost", "Target 0.7")
    plt.show()
    ```
    """,
    hints=[
        "A score of 0 is a fifty-fifty bet, so it should cost `log(2) = 0.693` for any target. "
        "What does it cost?",
        "Follow a score of 0 through both functions by hand. What is `p` when it reaches the "
        "logarithm?",
        "The helper and its caller each think that turning a score into a probability is their "
        "own job. Only one of them should do it.",
    ],
    explanation="""
    The helper expected raw scores and was given probabilities, so the sigmoid was applied twice.
    The first squeezes every score into 0 to 1, and the second squeezes that into 0.5 to 0.731. As
    far as the loss could see, the model never bet against +1 and was never sure of it. So a sure
    +1 cost at least 0.313, and a sure -1 at least 0.693.

    Sigmoids keep the order of the scores, which is why better models still looked better. This is
    a classic slip in deep learning, where many losses take raw scores, or *logits*, and many
    models end in a sigmoid. One known value exposes it: a score of 0 must cost `log(2)`.
    """,
)


def binary_loss(targets, outputs):
    p = 1 / (1 + np.exp(-outputs))
    return -(targets * np.log(p) + (1 - targets) * np.log(1 - p))


@exercise.starter(
    "sigmoid-twice",
    "The score goes through a sigmoid twice, so the probability that reaches the logarithm always "
    "lies between 0.5 and 0.731.",
)
def cross_entropy(targets, y_pred):
    outputs = expit(y_pred)
    return np.sum(binary_loss(targets, outputs))


SCORES = st.sampled_from([0.0, 1.0, -2.0, 10.0, -10.0]) | decimals(-3, 3) | decimals(-10, 10, 1)


@given(batch=target_rows(SCORES))
def test_value(answer, batch):
    """The cost is the cross-entropy, summed over the rows."""
    expect_close(answer(**batch), reference(**batch))


@given(label=LABELS, score=SCORES)
def test_logistic_loss(answer, label, score):
    """For one row with a target of 0 or 1, it equals the logistic loss."""
    cost = answer(np.array([(label + 1) / 2]), np.array([score]))
    expect_close(cost, logistic_loss(label * score))


@given(targets=vectors(decimals(0, 1)))
def test_undecided(answer, targets):
    """A score of 0 costs log(2) for each row, whatever the target."""
    expect_close(answer(targets, np.zeros(len(targets))), len(targets) * np.log(2))


@exercise.plot("score of one row with a target of 1, against its cost", -6, 6)
def sure_row(answer, score):
    return answer(np.ones(1), np.array([score]))


@exercise.wrong(
    "no-sigmoid",
    "Now no sigmoid is applied at all. A raw score is not a probability, and outside 0 to 1 one "
    "of its logarithms is not a number.",
    hint="How many times should a score be turned into a probability?",
)
def raw(targets, y_pred):
    return -np.sum(targets * np.log(y_pred) + (1 - targets) * np.log(1 - y_pred))


@exercise.wrong(
    "averaged",
    "Each row's cost is right, but you return their mean. In this course a cost is a sum.",
    hint="Give it the same row twice. What should happen to the cost?",
)
def averaged(targets, y_pred):
    return np.mean(binary_loss(targets, y_pred))


@exercise.wrong(
    "target-as-label",
    "You take the logistic loss of the target times the score. That formula is for labels of -1 "
    "and +1: with a target of 0, every score costs the same.",
    hint="A target weighs two surprises: one if the label is +1, and one if it is -1.",
)
def as_label(targets, y_pred):
    return np.sum(np.log1p(np.exp(-targets * y_pred)))


@exercise.wrong(
    "sure-targets-only",
    "You are right for targets of 0 and 1, but not between them. A target of 0.5 does not shrink "
    "the margin to 0: it mixes the costs of the two labels.",
    hint="With a target of 0.5, should a score of 10 cost as little as a score of 0?",
)
def stretched(targets, y_pred):
    return np.sum(np.log1p(np.exp(-(2 * targets - 1) * y_pred)))


@exercise.wrong(
    "one-term",
    "You charge for the surprise of a +1 only. A target of 0 costs nothing, so the best model "
    "would call everything positive.",
    hint="What probability does the model give to the label -1? Where is its surprise?",
)
def one_term(targets, y_pred):
    return -np.sum(targets * np.log(expit(y_pred)))


@exercise.wrong(
    "in-bits",
    "Your cost has the right shape, but it is 1.443 times too large: it is in base 2, and the "
    "contract asks for natural logarithms.",
    hint="What should one row with a score of 0 cost?",
)
def in_bits(targets, y_pred):
    return np.sum(binary_loss(targets, y_pred)) / np.log(2)


@exercise.right
def helper_alone(targets, y_pred):
    return np.sum(binary_loss(targets, y_pred))


@exercise.right
def by_xlogy(targets, y_pred):
    p = expit(y_pred)
    return -(xlogy(targets, p) + xlogy(1 - targets, 1 - p)).sum()


@exercise.right
def simplified(targets, y_pred):
    return sum(np.log(1 + np.exp(s)) - t * s for t, s in zip(targets, y_pred, strict=True))
