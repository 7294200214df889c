"""Two numbers from another program

The forecast is going into service. Another team has run Platt scaling with their own software, and
sent you the result: two numbers called `A` and `B`. All that is left is to apply them, in one line
that could hardly go wrong.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from strategies import MARGINS, decimals, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.calibration import stored_probability as reference

exercise = Exercise(
    reference=reference,
    topic="calibration",
    contract="""
    `stored_probability(y_pred, A, B)` returns `P(y = +1)` for each score. The other team's manual
    defines their numbers by `P(y = -1) / P(y = +1) = exp(A * y_pred + B)`. Each of `A` and `B` is a
    float from -5 to 5, and scores lie between -30 and 30.
    """,
    evidence="""
    These two numbers were fitted to our model, so the line should follow the diagonal, and the
    forecasts should average out near the base rate.

    ```python
    y_new, new_scores = forecasts.rain(seed=2)
    forecast = stored_probability(new_scores, -3.26, 1.05)
    print(f"mean forecast {np.mean(forecast):.2f}, base rate {np.mean(y_new > 0):.2f}")
    forecasts.reliability(y_new, {"stored_probability": forecast})
    ```
    """,
    hints=[
        "A higher score means that rain is more likely, and yet their `A` is negative. Why might "
        "that be?",
        "The sigmoid turns the log-odds of an event into its probability. In the manual's formula, "
        "which event is on top?",
        "Turning odds upside down changes the sign of their logarithm: of all of it, and not of "
        "one term alone.",
    ],
    explanation="""
    `A * y_pred + B` is the log-odds of a *dry* day, so its sigmoid was the chance of no rain. This
    is how Platt wrote his curve, `1 / (1 + exp(A * score + B))`, and software that follows him
    reports a negative `A` for a good model. Our own `fit_sigmoid` uses the opposite signs.

    A calibrator for a good model must keep the order of its scores, and that law catches the bug
    at once. It does not prove the fix, though: changing the sign of `A` alone restores the order
    and leaves the probabilities wrong. Pair every law about order with one known value, such as
    the forecast at a score of 0.
    """,
)


@exercise.starter(
    "chance-of-the-other-label",
    "You return the chance of the label -1, so the wettest days get the lowest forecasts.",
)
def stored_probability(y_pred, A, B):
    log_odds = A * y_pred + B
    return expit(log_odds)


NUMBERS = st.sampled_from([-1.0, 1.0, -2.0, 0.0]) | decimals(-5, 5, 1)
CALLS = st.fixed_dictionaries({"y_pred": vectors(MARGINS), "A": NUMBERS, "B": NUMBERS})


@given(call=CALLS)
def test_value(answer, call):
    """It is the chance of the label +1, as the manual defines it."""
    expect_close(answer(**call), reference(**call))


@given(A=st.sampled_from([-1.0, -0.1, -3.0]), B=st.sampled_from([0.0, 1.0, -2.0]))
def test_order(answer, A, B):
    """When A is negative, a higher score gets a higher probability."""
    low, high = as_numbers(answer(np.array([-1.0, 1.0]), A, B), (2,))
    if not 0 <= low < high <= 1:
        raise Broken(None, "two rising probabilities", f"{low:.3g}, then {high:.3g}")


@given(B=st.sampled_from([1.0, -1.0, 0.5, -5.0, 5.0]))
def test_intercept(answer, B):
    """At a score of 0, the odds are set by B alone."""
    expect_close(answer(np.zeros(1), -1.0, B), [1 / (1 + np.exp(B))])


@exercise.plot("score, against its probability for A = -2 and B = 1", -3, 3)
def curve(answer, score):
    return answer(np.array([score]), -2.0, 1.0)[0]


@exercise.wrong(
    "slope-only",
    "The order of the days is right now, but the curve sits in the wrong place: `B` still pushes "
    "towards the wrong label.",
    hint="Take a score of 0 and `B = 1`. By the manual's formula, which label is more likely?",
)
def slope_only(y_pred, A, B):
    return expit(-A * y_pred + B)


@exercise.wrong(
    "intercept-only",
    "The forecast at a score of 0 is right now, but the curve still runs the wrong way.",
    hint="With `A` negative, do the manual's odds of a dry day rise or fall with the score?",
)
def intercept_only(y_pred, A, B):
    return expit(A * y_pred - B)


@exercise.wrong(
    "forced-upwards",
    "You force the curve to rise, whatever the sign of `A`. That hides the symptom: a positive `A` "
    "should give a falling curve, and `B` still pushes towards the wrong label.",
    hint="Do not overrule their numbers. Solve the manual's formula for `P(y = +1)`.",
)
def forced(y_pred, A, B):
    return expit(abs(A) * y_pred + B)


@exercise.wrong(
    "odds-not-probability",
    "You return the odds of rain, which can be any positive number, and not its probability.",
    hint="The two probabilities add up to 1. What is the chance of rain at odds of 3 to 1?",
)
def odds(y_pred, A, B):
    return np.exp(-(A * y_pred + B))


@exercise.wrong(
    "odds-of-the-other-label",
    "You return the manual's ratio itself. That is the odds of a dry day, which can be any "
    "positive number, and not the probability of a wet one.",
    hint="Call the chance of rain `p`. Write the manual's ratio in terms of `p`, and solve for it.",
)
def ratio(y_pred, A, B):
    return np.exp(A * y_pred + B)


@exercise.wrong(
    "negated-probability",
    "You return minus the chance of the label -1. That puts the days in the right order, but a "
    "probability cannot be negative.",
    hint="If the chance of a dry day is 0.8, what is the chance of a wet one?",
)
def negated(y_pred, A, B):
    return -expit(A * y_pred + B)


@exercise.wrong(
    "reciprocal-probability",
    "You return one over the chance of the label -1, which is never below 1. Turning odds upside "
    "down gives the other label's odds, but that does not work for probabilities.",
    hint="If the chance of a dry day is 0.8, what is the chance of a wet one?",
)
def reciprocal(y_pred, A, B):
    return 1 / expit(A * y_pred + B)


@exercise.wrong(
    "reciprocal-log-odds",
    "You take one over the log-odds, which keeps their sign, so the wrong label is still the "
    "favourite. It is the odds that are upside down, and not their logarithm.",
    hint="How is `log(1 / x)` related to `log(x)`?",
)
def reciprocal_inside(y_pred, A, B):
    return expit(1 / (A * y_pred + B))


@exercise.right
def as_platt_wrote_it(y_pred, A, B):
    return 1 / (1 + np.exp(A * y_pred + B))


@exercise.right
def complement(y_pred, A, B):
    return 1 - expit(A * y_pred + B)


@exercise.right
def looped(y_pred, A, B):
    return [(1 - np.tanh((A * score + B) / 2)) / 2 for score in y_pred]
