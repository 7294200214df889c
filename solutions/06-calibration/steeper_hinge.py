"""A hinge that tries harder

A colleague wants mistakes to hurt more, so they make the hinge twice as steep on the wrong side.
The new loss is convex (its slope never decreases), and it is never below the 0-1 loss. "So it is as
safe as the hinge," they say, "and I tried it: at a 90% chance of rain it predicts rain."

The code below does just what they meant it to. It is their claim that is under suspicion.
"""

import numpy as np

from bughunt.suite import Exercise

exercise = Exercise(
    kind="input",
    topic="calibration",
    contract="""
    `awkward_chance()` returns one number from 0 to 1: a probability `p` that the label is +1. It
    must break the first promise for `steep_hinge`. That is, one label is more likely than the
    other, and yet the expected loss is at its lowest at a score of 0, or at one with the other
    label's sign. A tie for the lowest counts.
    """,
    evidence="""
    The dots mark the scores that the two losses choose at your `p`.

    ```python
    forecasts.valleys({"steep_hinge": steep_hinge, "hinge": losses["hinge"]}, awkward_chance())
    ```
    """,
    hints=[
        "Move the score from 0 to 0.1. How much does a wet day gain, and how much does a dry day "
        "lose?",
        "Look at the slope of the expected loss just to the right of 0. Write it in terms of `p`.",
        "Each dry day pushes back harder than a wet day pulls. Find a majority of wet days that is "
        "too slim to overcome that.",
    ],
    explanation="""
    Just to the right of 0, wet days gain at a rate of 1 and dry days lose at a rate of 2, so the
    expected loss has slope `-p + 2 * (1 - p)`. That is negative only when `p` is above 2/3. For
    every `p` between 1/3 and 2/3 the best score is exactly 0: the model will not take a side,
    however much data it sees. A trial at 0.9, or even at 0.7, misses this.

    Being convex and being a bound are not enough. A convex loss gets the sign right for every `p`
    exactly when it is differentiable at `m = 0`, with a negative slope there. The hinge's corner
    at 1 is harmless; a corner at 0 is not.
    """,
)


@exercise.suspect
def steep_hinge(m):
    return np.maximum(0, np.maximum(1 - m, 1 - 2 * m))


@exercise.starter(
    "clear-majority",
    "With a majority this clear, the loss does choose a score of the right sign.",
)
def awkward_chance():
    return 0.9


def chance_from(answer):
    p = np.asarray(answer())
    assert p.shape == () and p.dtype.kind in "iuf", "Return one number, and nothing else."
    assert 0 <= p <= 1, "A probability lies between 0 and 1."
    return float(p)


def test_valid(answer):
    """Your answer must be a probability."""
    chance_from(answer)


def test_exposes(answer):
    """Your number must be a counterexample to the colleague's claim."""
    p = chance_from(answer)
    assert p != 0.5, "Neither label is more likely, so there is no right sign to miss."
    assert 0 < p < 1, "When the label is certain, the loss gets it right."
    scores = np.arange(-300, 301) / 100
    expected = p * steep_hinge(scores) + (1 - p) * steep_hinge(-scores)
    right_sign = scores * (p - 0.5) > 0
    lead = expected[~right_sign].min() - expected[right_sign].min()
    gap = f"its lowest expected loss is {lead:.3g} below that of a score of 0 or of the other sign."
    assert lead < 0.3, f"The right sign wins easily: {gap}"
    assert lead < 1e-12, f"Close, but the right sign still wins: {gap}"


@exercise.solution
def slim_majority():
    # Any p from 1/3 to 2/3 will do, except for one half itself.
    return 0.6


@exercise.wrong(
    "coin-toss",
    "At exactly one half, a score of 0 is a perfectly good answer: neither label is the better "
    "bet. The promise is only about cases in which one of them is.",
    hint="Does the valley keep its shape when one label becomes a little more likely?",
)
def coin_toss():
    return 0.5


@exercise.wrong(
    "certain-label",
    "When the label is certain, no row ever lands on the steep side, and this loss behaves just "
    "like the hinge.",
    hint="The two losses differ only for mistakes. For which `p` are mistakes common?",
)
def certain():
    return 1.0


@exercise.wrong(
    "nearly-awkward",
    "At this `p` the valley still slopes down from 0 towards the more likely label, though gently.",
    hint="The floor of the valley tilts as `p` changes. Keep going until it tilts the other way.",
)
def nearly():
    return 0.7


@exercise.wrong(
    "not-a-probability",
    "Your number is not between 0 and 1, so it cannot be a probability.",
    hint="Return the chance that the label is +1, as a fraction: not a percentage or a score.",
)
def percentage():
    return 60


@exercise.right
def slim_minority():
    return np.float64(0.45)


@exercise.right
def level_floor():
    return 2 / 3


@exercise.right
def by_a_hair():
    return 0.5 + 1e-6
