"""Yesterday's model

A model is retrained each night, and its users dislike surprises. So the new weights are tied to
yesterday's by a **tether**: an extra cost that grows with the distance from that anchor.

Two people wrote the step between them. One supplied `direction`, straight from a cost's
`get_gradient`. The other worked out the tether's slope on paper. Each has checked their own half.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import FEATURES, decimals, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.descent import tethered_step as reference

exercise = Exercise(
    reference=reference,
    topic="training",
    contract="""
    `tethered_step(w, direction, anchor, strength, rate)` returns the weights after one ordinary
    step of gradient descent, at the given `rate`, on the total
    `cost(w) + strength / 2 * sum((w - anchor) ** 2)`. `direction` is what the cost's `get_gradient`
    returned at `w`. The three arrays are flat and of one length, `strength` is a number from 0 to
    100, and `rate` is a number from 0.001 to 0.01.
    """,
    evidence="""
    The tether is strong and the rate is small. Nothing blows up, and the total levels off
    nicely. But is it lower than it began?

    ```python
    X, y = data.gapped_points()
    anchor = np.array([-1.0, 1.5, 0.5])
    w, totals = anchor, []
    for _ in range(150):
        totals.append(squares.get_cost(y, X @ w) + 100 / 2 * np.sum((w - anchor) ** 2))
        w = tethered_step(w, squares.get_gradient(X, y, X @ w), anchor, 100.0, 0.001)

    (ax,) = plots.panels(height=3)
    plots.lines(ax, range(150), {"cost + tether": totals}, "step", "total")
    plt.show()
    print(f"the total went from {totals[0]:.2f} to {totals[-1]:.2f}")
    ```
    """,
    hints=[
        "Set `strength` to 0, so that only the data matter. Which way do the weights move?",
        "Two terms are added to make `gradient`. Does each of them point uphill, or downhill?",
        "Reread what `get_gradient` returns. The tether's half of the step is already right, so "
        "turning the whole step round would only move the bug.",
    ],
    explanation="""
    `get_gradient` returns a direction that already points downhill, and the tether's term is a true
    gradient, which points uphill. Adding them and subtracting the sum sent the weights *up* the
    cost, until the tether stopped them. So the run converged, smoothly, to a worse model than it
    began with.

    Sign errors gather where two conventions meet. Test each term alone, with the other switched
    off, and then test the law that needs no formula: a small step lowers a smooth cost.
    """,
)


@exercise.starter(
    "climbs-the-cost",
    "The tether draws the weights in as it should, but your step goes against `direction`, which "
    "is up the cost.",
)
def tethered_step(w, direction, anchor, strength, rate):
    gradient = direction + strength * (w - anchor)
    return w - rate * gradient


@st.composite
def steps(draw):
    count = draw(st.integers(1, 3))
    arrays = {name: draw(vectors(FEATURES, count)) for name in ("w", "direction", "anchor")}
    strength = draw(st.sampled_from([1.0, 2.0, 10.0, 100.0]) | decimals(0, 5, 1))
    return arrays | {"strength": strength, "rate": draw(st.sampled_from([0.01, 0.002, 0.001]))}


@given(step=steps())
def test_cost_alone(answer, step):
    """With a strength of 0, it is a plain step down the cost."""
    loose = step | {"strength": 0.0}
    expect_close(answer(**loose), reference(**loose))


@given(step=steps())
def test_tether_alone(answer, step):
    """Where the cost is flat, the tether draws the weights towards the anchor."""
    flat = step | {"direction": np.zeros(len(step["w"]))}
    expect_close(answer(**flat), reference(**flat))


@given(step=steps())
def test_descends(answer, step):
    """A small step lowers the total."""
    w = step["w"]

    def total(at):
        """The cost is a round bowl whose descent direction at w is the given one."""
        bowl = np.sum((at - w - step["direction"]) ** 2)
        return (bowl + step["strength"] * np.sum((at - step["anchor"]) ** 2)) / 2

    after = total(as_numbers(answer(**step), w.shape))
    if total(reference(**step)) < total(w) - 1e-9 and not after < total(w):
        note = "This is the total after your step, for a bowl-shaped cost."
        raise Broken(note, f"less than {total(w):.9g}", f"{after:.9g}")


@given(step=steps())
def test_both(answer, step):
    """It is one step of gradient descent on the cost and the tether together."""
    expect_close(answer(**step), reference(**step))


@exercise.wrong(
    "tether-repels",
    "The weights now go down the cost, but the tether pushes them away from the anchor.",
    hint="Try a `direction` of 0, with `w` above the anchor. Only one term needed turning round.",
)
def all_turned(w, direction, anchor, strength, rate):
    return w + rate * (direction + strength * (w - anchor))


@exercise.wrong(
    "climbs-both",
    "Your step is exactly backwards: it climbs the cost, and moves away from the anchor too.",
    hint="If the sum that you build is a gradient, should the step go with it or against it?",
)
def uphill(w, direction, anchor, strength, rate):
    return w + rate * (-direction + strength * (w - anchor))


@exercise.wrong(
    "no-tether",
    "You take a plain step down the cost, and the tether has no effect.",
    hint="The total has two terms. What does the second add to the step?",
)
def untethered(w, direction, anchor, strength, rate):
    return w + rate * direction


@exercise.wrong(
    "rate-on-one-term",
    "Both terms point the right way, but the tether's is not multiplied by the rate.",
    hint="If the rate were 0, should the weights move at all?",
)
def yanked(w, direction, anchor, strength, rate):
    return w + rate * direction - strength * (w - anchor)


@exercise.wrong(
    "half-a-tether",
    "Both terms point the right way, but the tether draws only half as hard as it should.",
    hint="What happens to the `/ 2` when you differentiate a square?",
)
def slack(w, direction, anchor, strength, rate):
    return w + rate * (direction - strength / 2 * (w - anchor))


@exercise.wrong(
    "steps-in-place",
    "The new weights are right, but you write them into the caller's `w`. If that array is also "
    "the anchor, as on the first step, the anchor moves with it.",
    hint="`+=` and `-=` change an array in place. Return a new one.",
)
def in_place(w, direction, anchor, strength, rate):
    w += rate * (direction - strength * (w - anchor))
    return w


@exercise.wrong(
    "tethered-to-zero",
    "Your tether draws the weights towards zero, wherever the anchor is.",
    hint="What should the tether do when `w` is already at the anchor?",
)
def decayed(w, direction, anchor, strength, rate):
    return w + rate * (direction - strength * w)


@exercise.wrong(
    "double-tether",
    "Both terms point the right way, but the tether draws twice as hard as it should.",
    hint="Differentiating the square gives a 2. What else stands in front of the sum?",
)
def taut(w, direction, anchor, strength, rate):
    return w + rate * (direction - 2 * strength * (w - anchor))


@exercise.right
def all_downhill(w, direction, anchor, strength, rate):
    return w + rate * (direction + strength * (anchor - w))


@exercise.right
def as_a_blend(w, direction, anchor, strength, rate):
    share = rate * strength
    return (1 - share) * w + share * anchor + rate * direction


@exercise.right
def one_by_one(w, direction, anchor, strength, rate):
    triples = zip(w, direction, anchor, strict=True)
    return [now + rate * d - rate * strength * (now - old) for now, d, old in triples]
