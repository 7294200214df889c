"""Too wrong to learn

Here is a training step for cross-entropy, worked out with the chain rule. From small
weights it separates the classes, so it was signed off.

Then somebody started it from last year's model, which was trained when the labels were the other
way round. That model is confidently wrong about every row, so it has everything to learn.
"""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import expit
from strategies import FEATURES, MARGINS, decimals, vectors
from target_strategies import target_and_score, target_rows

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.likelihood import descent_direction as reference

exercise = Exercise(
    reference=reference,
    topic="logistic",
    facets=target_and_score,
    contract="""
    `descent_direction(X, targets, y_pred)` returns *minus* the gradient of the summed
    cross-entropy with respect to the weights: one number for each column of `X`. Targets lie from
    0 to 1, and raw scores from -30 to 30.
    """,
    evidence="""
    On the left, two training runs. On the right, the **pull** of one row with a target of 1: the
    direction that it gives when its only feature is 1. The pull should equal the steepness of that
    row's cost, which is measured here by nudging the score.

    ```python
    X, y = data.gapped_points()
    starts = {"small start": np.array([0.6, 0.3, 0.0]), "last year's": np.array([30.0, -30, -30])}
    runs = {}
    for name, w in starts.items():
        runs[name] = []
        for step in range(1000):
            runs[name].append(accuracy(X, y, w))
            w = w + 0.05 * np.asarray(descent_direction(X, (y + 1) / 2, X @ w))
        print(f"{name:12} accuracy {runs[name][0]:.2f} before, {accuracy(X, y, w):.2f} after")

    scores = np.linspace(-10, 10, 201)
    pulls = [descent_direction(np.ones((1, 1)), np.ones(1), np.array([s]))[0] for s in scores]
    left, right = plots.panels(2, width=4.3, height=3.2)
    plots.lines(left, range(1000), runs, "step", "accuracy", "Training")
    steepness = (np.log(expit(scores + 1e-5)) - np.log(expit(scores - 1e-5))) / 2e-5
    curves = {"its pull": pulls, "steepness": steepness}
    plots.lines(right, scores, curves, "score", "pull", "One row with a target of 1")
    plt.show()
    ```
    """,
    hints=[
        "With a target of 1, a score of -10 costs about 10 and a score of -9 about 9. So how hard "
        "should that row pull, and how hard does it?",
        "The chain rule has two links here: from the cost to `p`, and from `p` to the score. Is "
        "`error` really the first link of *this* cost?",
        "Differentiate the cross-entropy with respect to `p`, and put the result over one "
        "denominator. Then multiply by the sigmoid's slope, and see what is left.",
    ],
    explanation="""
    The sigmoid's slope is `p * (1 - p)`, and minus the cross-entropy's slope in `p` is
    `(t - p) / (p * (1 - p))`. They cancel, so `t - p` is already the whole chain. Multiplying by
    the sigmoid's slope once more gives the direction of another cost: half the squared error of
    the probability.

    That cost **saturates**. Where the sigmoid is flat it has no slope, and the sigmoid is as flat
    for a confident mistake as for a confident success. At a score of -10 the pull was 0.00005,
    where it should be almost 1. The logarithm in cross-entropy is what undoes this. Test training
    code from a terrible start as well as from a gentle one.
    """,
)


@exercise.starter(
    "saturates",
    "Each row's pull carries an extra factor of `p * (1 - p)`, which is nearly 0 whenever the "
    "model is confident. So the worst mistakes hardly pull at all.",
)
def descent_direction(X, targets, y_pred):
    p = expit(y_pred)
    error = targets - p
    slope = p * (1 - p)
    return X.T @ (error * slope)


@st.composite
def target_batches(draw):
    batch = draw(target_rows(MARGINS))
    shape = len(batch["targets"]), draw(st.integers(1, 3))
    return {"X": draw(vectors(FEATURES, shape[0] * shape[1])).reshape(shape)} | batch


def one_pull(answer, target, score):
    return as_numbers(answer(np.ones((1, 1)), np.array([target]), np.array([score])), (1,))[0]


@given(batch=target_batches())
def test_direction(answer, batch):
    """The direction is minus the gradient of the summed cross-entropy."""
    expect_close(answer(**batch), reference(**batch))


@given(size=decimals(10, 30, 1))
@example(size=10.0)
def test_confident_mistakes(answer, size):
    """A confident mistake pulls towards its target with a strength of almost 1."""
    expect_close([one_pull(answer, 1.0, -size)], [1.0], atol=1e-4)
    expect_close([one_pull(answer, 0.0, size)], [-1.0], atol=1e-4)


@given(score=decimals(-8, 7, 1))
def test_worse_pulls_harder(answer, score):
    """The further a row is from its target, the harder it pulls."""
    worse, better = one_pull(answer, 1.0, score), one_pull(answer, 1.0, round(score + 1, 1))
    if not worse > better > 0:
        note = f"These are the pulls for a target of 1, at scores of {score:g} and {score + 1:g}."
        raise Broken(note, "both above 0, and the first larger", f"{worse:.6g} and {better:.6g}")


@exercise.plot("score of one row with a target of 1, against its pull", -8, 8)
def sure_row(answer, score):
    return one_pull(answer, 1.0, score)


@exercise.wrong(
    "turned-up",
    "Your pull is right at a score of 0, but it still fades for confident mistakes. No constant "
    "factor can make up for one that goes to 0.",
    hint="Work out `p * (1 - p)` at a score of -10. Does it belong in this gradient?",
)
def rescaled(X, targets, y_pred):
    p = expit(y_pred)
    return X.T @ (4 * (targets - p) * p * (1 - p))


@exercise.wrong(
    "first-link-only",
    "That is the cost's slope with respect to `p`, not to the score. It explodes for a confident "
    "mistake, whose pull should never be more than 1.",
    hint="You have the first link of the chain. How fast does `p` change with the score?",
)
def by_probability(X, targets, y_pred):
    p = expit(y_pred)
    return X.T @ ((targets - p) / (p * (1 - p)))


@exercise.wrong(
    "half-cancelled",
    "Your pull still has an extra factor of `p`. Confident mistakes with a target of 0 are "
    "corrected, but those with a target of 1 hardly pull.",
    hint="The two classes should mirror each other. Try a target of 1 with a score of -10.",
)
def times_p(X, targets, y_pred):
    p = expit(y_pred)
    return X.T @ ((targets - p) * p)


@exercise.wrong(
    "uphill",
    "That is the gradient itself. The trainer adds what you return, so it would climb the cost.",
    hint="A row with a target of 1 should raise its own score. Which sign does its pull need?",
)
def uphill(X, targets, y_pred):
    return X.T @ (expit(y_pred) - targets)


@exercise.wrong(
    "averaged",
    "Each row pulls correctly, but you average the pulls, and the cost is a sum.",
    hint="Give it the same row twice. The cost doubles; what should the direction do?",
)
def averaged(X, targets, y_pred):
    return X.T @ (targets - expit(y_pred)) / len(targets)


@exercise.wrong(
    "other-half-cancelled",
    "Your pull still has an extra factor of `1 - p`. Confident mistakes with a target of 1 are "
    "corrected, but those with a target of 0 hardly pull.",
    hint="The two classes should mirror each other. Try a target of 0 with a score of 10.",
)
def times_the_rest(X, targets, y_pred):
    p = expit(y_pred)
    return X.T @ ((targets - p) * (1 - p))


@exercise.wrong(
    "propped-up-slope",
    "Confident mistakes pull a little now, with a strength of about 0.01 where it should be "
    "almost 1. That is not the gradient of this cost.",
    hint="Work the chain rule through on paper. Does the sigmoid's slope survive?",
)
def propped_up(X, targets, y_pred):
    p = expit(y_pred)
    return X.T @ ((targets - p) * (p * (1 - p) + 0.01))


@exercise.wrong(
    "padded-denominator",
    "You are right for ordinary scores, but the pull fades again for the most confident mistakes. "
    "That happens when a small constant is added to a denominator that gets smaller still.",
    hint="Can you cancel on paper, so that there is nothing left to divide by?",
)
def padded(X, targets, y_pred):
    p = expit(y_pred)
    slope = p * (1 - p)
    return X.T @ ((targets - p) / (slope + 1e-12) * slope)


@exercise.right
def whole_chain(X, targets, y_pred):
    p = expit(y_pred)
    return X.T @ ((targets / p - (1 - targets) / (1 - p)) * p * (1 - p))


@exercise.right
def two_pulls(X, targets, y_pred):
    return (targets * expit(-y_pred) - (1 - targets) * expit(y_pred)) @ X


@exercise.right
def looped(X, targets, y_pred):
    rows = zip(X, targets, y_pred, strict=True)
    return list(sum(row * (t - 1 / (1 + np.exp(-s))) for row, t, s in rows))
