"""Never say never

A mail filter scores each message, positive for spam. For each one it reports two probabilities:
that it is genuine (-1), and that it is spam (+1). They lie between 0 and 1, they add up to 1, and
they match the textbook to fifteen decimal places.

Once a week, somebody looks through the spam folder, starting with the messages that are most
likely to be genuine. They complain that the order makes no sense.
"""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import expit, log_expit, softmax
from strategies import MARGINS, decimals, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.likelihood import class_probabilities as reference

exercise = Exercise(
    reference=reference,
    topic="stability",
    tolerance=(0.0, 1e-6),
    contract="""
    `class_probabilities(y_pred)` takes `n` scores from -200 to 200, and returns an array of shape
    `(n, 2)`: each row's probability of -1, then its probability of +1. Here there is no allowance
    for tiny results. Every probability must be right to six *significant* digits, however small.
    """,
    evidence="""
    On an ordinary axis nothing is wrong. A logarithmic axis shows the small probabilities, and
    there the two classes should be mirror images.

    ```python
    folder = np.array([30.0, 36.0, 38.0, 45.0, 60.0])
    for score, (genuine, spam) in zip(folder, class_probabilities(folder)):
        print(f"score {score:.0f}: probability of being genuine {genuine:.4g}")

    scores = np.linspace(-60, 60, 481)
    genuine, spam = np.asarray(class_probabilities(scores)).T
    left, right = plots.panels(2, width=4.3, height=3.2)
    for ax, title in [(left, "Ordinary axis"), (right, "Logarithmic axis")]:
        plots.lines(ax, scores, {"genuine": genuine, "spam": spam}, "score", "probability", title)
    right.set(yscale="log", ylim=(1e-28, 10))
    plt.show()
    ```
    """,
    hints=[
        "A float can hold 1e-18 with ease. Can it hold 1 - 1e-18?",
        "Print `expit(40.0) == 1`. What is left for the subtraction to work with?",
        "The column that is computed directly keeps its digits, however small it gets. Use the "
        "sigmoid's symmetry to compute the other one directly too.",
    ],
    explanation="""
    Floats are crowded near 0 and sparse near 1: the last one below 1 is about 1e-16 away. From a
    score of about 37, `p` is rounded to exactly 1, and `1 - p` is 0. Well before that it has only
    a few good digits. This is **cancellation**: the subtraction is exact, but it exposes the
    rounding that came before. By symmetry the same number is `expit(-y_pred)`, which never goes
    near 1 on the way.

    An error of 1e-16 is harmless in a sum, and `np.allclose` would never report it. It is ruinous
    once you sort, divide or take a logarithm. Choose the tolerance of a test by what will be done
    with the number.
    """,
)


@exercise.starter(
    "cancellation",
    "For large positive scores, your probability of -1 loses its digits and then becomes exactly "
    "0. That happens when it is found as the gap between 1 and a number very close to 1.",
)
def class_probabilities(y_pred):
    p = expit(y_pred)
    return np.column_stack([1 - p, p])


FAR = st.sampled_from([40.0, 200.0]) | decimals(20, 50, 1) | decimals(40, 200, 0)


def expect_digits(answer, y_pred):
    expect_close(answer(y_pred), reference(y_pred), atol=0)


@given(y_pred=vectors(FAR | FAR.map(lambda score: -score)))
@example(y_pred=np.array([40.0]))
def test_small_probabilities(answer, y_pred):
    """Even a very small probability has six right digits."""
    expect_digits(answer, y_pred)


@given(score=FAR)
def test_mirror(answer, score):
    """Negating a score swaps its two probabilities, and neither of them is 0."""
    plus, minus = as_numbers(answer(np.array([score, -score])), (2, 2))
    note = "Expected is your second row, reversed; actual is your first row."
    expect_close(plus, minus[::-1], note, atol=0, rtol=3e-6)
    if not (plus > 0).all():
        raise Broken("This is your first row.", "two numbers above 0", str(plus.tolist()))


@given(y_pred=vectors(MARGINS.filter(lambda score: abs(score) <= 15) | decimals(-15, 15, 1)))
def test_ordinary_scores(answer, y_pred):
    """Ordinary scores still get the probability of -1, and then that of +1."""
    expect_digits(answer, y_pred)


@exercise.plot("score, against log10 of the probability of -1", -10, 62)
def tail(answer, score):
    return np.log10(answer(np.array([score]))[0][0])


@exercise.wrong(
    "floor",
    "No probability is 0 now, but all of the smallest ones are the same made-up number, about "
    "1e-15. The messages still cannot be put in order.",
    hint="At a score of 40 the true value is about 4e-18. How could you get it without a 1 in it?",
)
def clipped(y_pred):
    p = np.clip(expit(y_pred), 1e-15, 1 - 1e-15)
    return np.column_stack([1 - p, p])


@exercise.wrong(
    "other-tail",
    "The probability of -1 is right now, but the probability of +1 loses its digits for large "
    "negative scores. The trouble has changed columns.",
    hint="Either column can be the tiny one. Does either have to be worked out from the other?",
)
def moved(y_pred):
    q = expit(-y_pred)
    return np.column_stack([q, 1 - q])


@exercise.wrong(
    "tail-formula-everywhere",
    "Your probability of -1 is `exp(-score)`. That is very close for large scores, but it is 1 at "
    "a score of 0, and more than 1 below that.",
    hint="Write `1 - 1 / (1 + exp(-s))` over one denominator. What is missing from yours?",
)
def asymptote(y_pred):
    return np.column_stack([np.exp(-y_pred), expit(y_pred)])


@exercise.wrong(
    "columns-swapped",
    "Both probabilities keep their digits, but they are in the wrong order.",
    hint="For a large positive score, which column should be close to 1?",
)
def swapped(y_pred):
    return np.column_stack([expit(y_pred), expit(-y_pred)])


@exercise.wrong(
    "floor-on-one-side",
    "Your probability of -1 never falls below 1e-15, so all of the smallest ones are the same "
    "made-up number. The messages still cannot be put in order.",
    hint="At a score of 40 the true value is about 4e-18. Can you get it without subtracting?",
)
def floored(y_pred):
    p = expit(y_pred)
    return np.column_stack([np.maximum(1 - p, 1e-15), p])


@exercise.right
def written_out(y_pred):
    return [[1 / (1 + np.exp(s)), 1 / (1 + np.exp(-s))] for s in y_pred]


@exercise.right
def by_softmax(y_pred):
    return softmax(np.outer(y_pred, [0, 1]), axis=1)


@exercise.right
def from_logarithms(y_pred):
    return np.exp(log_expit(y_pred[:, None] * [-1, 1]))


@exercise.right
def by_odds(y_pred):
    p = expit(y_pred)
    return np.stack([p * np.exp(-y_pred), p], axis=1)
