"""The ceiling with a hole in it

Why should lowering a surrogate do anything for the number of mistakes? The usual argument: if the
surrogate lies on or above the 0-1 loss at every margin, then its average is a **ceiling** on the
training error. Push the ceiling down, and the error has less room.

The hinge loss is such a ceiling. The lecture offers the logistic loss as another.
"""

import numpy as np
from hypothesis import given
from scipy.special import expit, log_expit
from strategies import MARGINS, around, vectors

from bughunt.suite import Exercise, as_numbers, expect_at_least, expect_close
from surrogates.losses import logistic_bound as reference
from surrogates.losses import zero_one_loss

exercise = Exercise(
    reference=reference,
    topic="bounds",
    contract="""
    `logistic_bound(margins)` returns, element by element, the smallest constant multiple of the
    logistic loss that is never below the 0-1 loss. Remember that `m = 0` counts as an error.
    """,
    evidence="""
    A model that is slightly wrong about everything puts the ceiling to the test.

    ```python
    margins = np.full(10, -0.2)
    print(f"training error: {np.mean(margins <= 0):.3f}")
    print(f"its 'ceiling':  {np.mean(logistic_bound(margins)):.3f}")
    plots.over_zero_one({"logistic_bound": logistic_bound})
    ```
    """,
    hints=[
        "Among the margins that count as errors, at which one is the logistic loss lowest?",
        "Work out by hand what the function returns at `m = 0`, and what the 0-1 loss is there.",
        "The curve's shape is right and only its height is wrong. Scale it so that it just touches "
        "the corner of the step.",
    ],
    explanation="""
    With natural logarithms the logistic loss is `ln 2 = 0.693` at `m = 0`, and it stays below 1
    all the way down to `m = -0.541`. Dividing by `ln 2`, which is the same as using base 2, lifts
    it to exactly 1 at the corner. No smaller multiple will do.

    A constant factor does not move the minimum, so training finds the same weights with either
    and can never reveal this bug. Only the claim "the error is at most this" was false.
    """,
)


@exercise.starter(
    "natural-log",
    "In natural logarithms the logistic loss is only 0.693 at `m = 0`, so a narrow mistake costs "
    "less than the 1 that the 0-1 loss charges.",
)
def logistic_bound(margins):
    return np.log1p(np.exp(-margins))


@given(margins=vectors(MARGINS | around(0)))
def test_bound(answer, margins):
    """It is never below the 0-1 loss."""
    expect_at_least(answer(margins), zero_one_loss(margins))


@given(margins=vectors(MARGINS | around(0)))
def test_multiple(answer, margins):
    """It is a constant multiple of the logistic loss."""
    at_zero = as_numbers(answer(np.zeros(1)), (1,))
    note = "Expected is the logistic loss, scaled to agree with yours at m = 0."
    expect_close(answer(margins), at_zero * reference(margins), note)


@given(margins=vectors(MARGINS | around(0)))
def test_smallest(answer, margins):
    """It is the smallest multiple that is a bound."""
    expect_close(answer(margins), reference(margins))


@exercise.plot("margin", -2, 3)
def curve(answer, margin):
    return answer(np.array([margin]))[0]


@exercise.wrong(
    "base-ten",
    "You changed the base to 10, which makes the loss smaller still: 0.301 at `m = 0`.",
    hint="At `m = 0` you take the logarithm of 2. In which base does that come to 1?",
)
def base_ten(margins):
    return np.log10(1 + np.exp(-margins))


@exercise.wrong(
    "times-ln-2",
    "You multiply by `ln 2`. That is less than 1, so the curve moves down instead of up.",
    hint="Which operation turns 0.693 into 1?",
)
def times(margins):
    return np.log1p(np.exp(-margins)) * np.log(2)


@exercise.wrong(
    "loose-bound",
    "Twice the logistic loss is a bound, but not the smallest one: it clears the corner of the "
    "step with room to spare.",
    hint="The smallest multiple touches the 0-1 loss. Where, and at what height?",
)
def doubled(margins):
    return 2 * np.log1p(np.exp(-margins))


@exercise.wrong(
    "shifted-up",
    "Adding a constant gives a bound, but not a multiple: rows that are far on the right side now "
    "keep a cost that never fades.",
    hint="Find a change that lifts the curve at `m = 0` and still lets it fall to 0.",
)
def shifted(margins):
    return np.log1p(np.exp(-margins)) + 1 - np.log(2)


@exercise.wrong(
    "patched-hole",
    "You lift the curve only where it was too low. That is a bound, but it has a flat part with "
    "no slope to train on, and it is not a multiple of the logistic loss.",
    hint="Apply one change to every margin alike.",
)
def patched(margins):
    return np.maximum(np.log1p(np.exp(-margins)), margins <= 0)


@exercise.wrong(
    "base-two-twice",
    "You changed the base of the exponential as well as that of the logarithm. That stretches the "
    "curve sideways, so it is no longer a multiple of the logistic loss.",
    hint="Only the height has to change. Leave the inside of the logarithm alone.",
)
def both_bases(margins):
    return np.log2(1 + 2.0**-margins)


@exercise.wrong(
    "averaged",
    "You return one average, where the contract asks for one value for each margin.",
    hint="What shape should the result have for three margins?",
)
def averaged(margins):
    return np.mean(np.log2(1 + np.exp(-margins)))


@exercise.wrong(
    "rounded-down",
    "Your factor of 1.44 is close, but a little too small: the loss is 0.998 at `m = 0`.",
    hint="Write the factor as an exact expression, and let NumPy work out its digits.",
)
def rounded_down(margins):
    return 1.44 * np.log1p(np.exp(-margins))


@exercise.wrong(
    "rounded-up",
    "Your factor of about 1.443 gives a bound, but a little more than the smallest one.",
    hint="Write the factor as an exact expression, and let NumPy work out its digits.",
)
def rounded_up(margins):
    return 1.443 * np.log1p(np.exp(-margins))


@exercise.wrong(
    "shifted-sideways",
    "You slide the curve to the right. That is a bound, but not a multiple of the logistic loss.",
    hint="Only the height has to change. Leave the inside of the logarithm alone.",
)
def slid(margins):
    return np.log1p(np.exp(1 - margins))


@exercise.right
def log_two(margins):
    return np.log2(1 + np.exp(-margins))


@exercise.right
def by_log_expit(margins):
    return -log_expit(margins) * np.log2(np.e)


@exercise.right
def surprise(margins):
    return -np.log2(expit(margins))


@exercise.right
def looped(margins):
    return [float(np.log1p(np.exp(-m)) / np.log(2)) for m in margins]
