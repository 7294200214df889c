"""The star witness

A **gradient check** needs no calculus. Nudge one weight up and then down, see how much the cost
changes, and compare that slope with the one that your formula claims. It is the star witness in
most trials of numerical code.

Today it testifies that the direction of squared error is wrong, by a suspiciously round factor.
Before you convict, cross-examine the witness.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import FEATURES, vectors

from bughunt.suite import Exercise, Formula, expect_close
from surrogates.descent import measured_gradient as reference

exercise = Exercise(
    reference=reference,
    topic="training",
    contract="""
    `measured_gradient(cost, w, step)` returns one slope for each weight: that of the straight line
    between the costs at two points, where that weight is `step` below and `step` above its value in
    `w`, and the others are as in `w`. `cost` takes a flat array of weights and returns a number.
    `step` is the size of the nudge, from 0.001 to 1. The result is the gradient itself, not the
    descent direction: a slope is positive if the cost rises with that weight.
    """,
    evidence="""
    First the accusation. Then a question to which we know the answer: the slope of `w ** 2`.

    ```python
    X, y = data.gapped_points()
    w = np.array([0.5, -1.0, 2.0])
    measured = measured_gradient(lambda w: squares.get_cost(y, X @ w), w, 0.001)
    print("the formula claims:", -squares.get_gradient(X, y, X @ w).round(2))
    print("the witness says:  ", np.round(measured, 2))

    grid = np.linspace(-2, 2, 41)
    slopes = [measured_gradient(lambda w: w @ w, np.array([at]), 0.5)[0] for at in grid]
    (ax,) = plots.panels(height=3)
    plots.lines(ax, grid, {"2 w": 2 * grid, "measured": slopes}, "w", "slope", "With a step of 0.5")
    plt.show()
    ```
    """,
    hints=[
        "At which two points is the cost really evaluated? Pass in a cost that prints its "
        "argument.",
        "Look at the line that should move the probe below `w[i]`. What is `w[i]` by then?",
        "The probe has to move while the point that it is measured from stays still. They cannot "
        "do that if they share their memory, as a second name or a slice does.",
    ],
    explanation="""
    `probe = w` made no copy, so moving the probe moved `w` as well. The step down only undid the
    step up, and the function measured across one step while dividing by two. The result was about
    half the gradient: just the fingerprint of a forgotten 2, which invites you to "repair" a
    formula that was right.

    So test the tester, on a cost whose slope you know. A quadratic is ideal, because central
    differences are exact for it at any step. A large step then tells them apart from a one-sided
    difference, whose error a tiny step would hide.
    """,
)


@exercise.starter(
    "half-a-chord",
    "You measure from `w` to one step above it, and divide by two steps. The point below `w` is "
    "never visited, so the slopes come out at about half their size.",
)
def measured_gradient(cost, w, step):
    w = np.array(w, dtype=float)
    slopes = np.zeros(len(w))
    for i in range(len(w)):
        probe = w
        probe[i] = w[i] + step
        ahead = cost(probe)
        probe[i] = w[i] - step
        behind = cost(probe)
        slopes[i] = (ahead - behind) / (2 * step)
    return slopes


def costs(*formulas):
    return st.sampled_from([Formula(f"lambda w: {formula}") for formula in formulas])


WEIGHTS = st.integers(1, 3).flatmap(lambda count: vectors(FEATURES, count))
STEPS = st.sampled_from([0.5, 1.0, 0.1, 0.001])


@given(cost=costs("w @ w", "w[0] * w[-1]", "(sum(w) - 1) ** 2"), w=WEIGHTS, step=STEPS)
def test_quadratic(answer, cost, w, step):
    """For a quadratic cost it finds the exact gradient, whatever the step."""
    expect_close(answer(cost, w, step), reference(cost, w, step))


@given(cost=costs("3 * w[0]", "w[0] - 2 * w[-1] + 5"), w=WEIGHTS, step=STEPS)
def test_linear(answer, cost, w, step):
    """For a straight-line cost it finds the line's slopes."""
    expect_close(answer(cost, w, step), reference(cost, w, step))


@given(cost=costs("w[0] ** 3", "w[0] * w[-1] ** 3", "abs(w[-1] - 1)"), w=WEIGHTS, step=STEPS)
def test_chord(answer, cost, w, step):
    """For any cost it measures from one step below each weight to one step above."""
    expect_close(answer(cost, w, step), reference(cost, w, step))


@exercise.plot("w, against the measured slope of w ** 2 with a step of 0.5", -2, 2)
def parabola(answer, weight):
    return answer(Formula("lambda w: w @ w"), np.array([weight]), 0.5)[0]


@exercise.wrong(
    "one-sided",
    "Your slopes have about the right size, but they are measured from `w` to one step above it. "
    "On a curved cost that is off by an amount that grows with the step.",
    hint="The factor of 2 was a symptom. Is the cost ever evaluated below `w`?",
)
def forward(cost, w, step):
    return [(cost(w + nudge) - cost(w)) / step for nudge in step * np.eye(len(w))]


@exercise.wrong(
    "probe-left-behind",
    "The first slope is right. After that, each weight that you have probed stays one step too "
    "low, so later slopes are measured at the wrong point.",
    hint="When you start on the second weight, where is the first one?",
)
def one_probe(cost, w, step):
    probe, slopes = w.copy(), []
    for i in range(len(w)):
        probe[i] = w[i] + step
        ahead = cost(probe)
        probe[i] = w[i] - step
        slopes.append((ahead - cost(probe)) / (2 * step))
    return slopes


@exercise.wrong(
    "twice-the-slope",
    "You visit the right two points, but your slopes are twice what they should be.",
    hint="How far apart are the two points?",
)
def one_step_apart(cost, w, step):
    return [(cost(w + nudge) - cost(w - nudge)) / step for nudge in step * np.eye(len(w))]


@exercise.wrong(
    "all-at-once",
    "You move all the weights together, so every entry holds the same combined slope.",
    hint="How many weights should differ from `w` when you measure slope number `i`?",
)
def together(cost, w, step):
    return np.full(len(w), (cost(w + step) - cost(w - step)) / (2 * step))


@exercise.wrong(
    "downhill-positive",
    "You return the descent direction. This function measures the gradient, which points uphill.",
    hint="For the cost `3 * w[0]`, which sign should the slope have?",
)
def downhill(cost, w, step):
    return [(cost(w - nudge) - cost(w + nudge)) / (2 * step) for nudge in step * np.eye(len(w))]


@exercise.right
def by_unit_vectors(cost, w, step):
    return [(cost(w + nudge) - cost(w - nudge)) / (2 * step) for nudge in step * np.eye(len(w))]


@exercise.right
def put_back(cost, w, step):
    slopes = np.empty_like(w)
    for i, centre in enumerate(w.tolist()):
        w[i] = centre + step
        ahead = cost(w)
        w[i] = centre - step
        slopes[i] = (ahead - cost(w)) / step / 2
        w[i] = centre
    return slopes


@exercise.right
def there_and_back(cost, w, step):
    probe, slopes = w.copy(), []
    for i in range(len(w)):
        probe[i] += step
        ahead = cost(probe)
        probe[i] -= 2 * step
        slopes.append(0.5 * (ahead - cost(probe)) / step)
        probe[i] += step
    return np.array(slopes)
