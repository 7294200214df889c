"""The model that cannot be beaten

A team wants to choose for itself how large a margin is large enough. So they write a hinge with a
setting, `goal`: a row should go on costing something until its margin reaches the goal.

They use it to pick the best of several models, and one candidate keeps winning.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import MARGINS, around, decimals, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_at_least, expect_close
from surrogates.hinge import margin_loss as reference
from surrogates.losses import zero_one_loss

exercise = Exercise(
    reference=reference,
    topic="hinge",
    facets=lambda arguments: {"margins": arguments["margins"]},
    contract="""
    `margin_loss(margins, goal)` returns one loss for each margin. It is 0 from `goal` upwards.
    Below `goal` it is one straight line, which meets 0 at `goal`: the lowest such line that is
    never below the 0-1 loss. Margins lie between -30 and 30, and `goal` is a number from 0.1 to 5.
    """,
    evidence="""
    The labels of two points have been swapped, so no line is perfect. Lower is better: who wins?

    ```python
    X, y = data.gapped_points()
    y[[0, -1]] *= -1
    w = train(hinge, X, y)
    for name, weights in {"trained": w, "trained / 100": w / 100, "all zeros": 0 * w}.items():
        margins = y * (X @ weights)
        loss = np.mean(margin_loss(margins, 2.0))
        print(f"{name:14} mean loss {loss:.3f}   error rate {np.mean(margins <= 0):.3f}")

    plots.over_zero_one({f"goal {g}": lambda m, g=g: margin_loss(m, g) for g in (0.5, 2.0)})
    ```
    """,
    hints=[
        "What does a row with a margin of 0 cost? Is that row right or wrong?",
        "In the plot, look at where each line reaches zero. Does `goal` move that point?",
        "The contract fixes two points of the line: its height at `m = 0`, and its height at "
        "`m = goal`. The steepness is already right, so the line only has to be lifted.",
    ],
    explanation="""
    Without the `1 -`, the loss reaches zero at a margin of 0, whatever the goal. Shrinking the
    weights then shrinks every cost, and the model that says nothing at all gets a perfect score.
    Asking for a positive margin is what makes silence expensive, and it puts the loss above the
    0-1 loss.

    Which positive margin you ask for matters far less. `max(0, 1 - m / goal)` is the ordinary
    hinge applied to `w / goal`, so doubling the goal just doubles the best weights and leaves
    their boundary where it was. The 1 in the hinge is a choice of unit.
    """,
)


@exercise.starter(
    "no-margin-asked",
    "Your loss reaches zero at a margin of 0, whatever the goal. So weights that are all zero "
    "cost nothing, although every row is then an error.",
)
def margin_loss(margins, goal):
    return np.maximum(0, -margins / goal)


@st.composite
def cases(draw):
    goal = draw(st.sampled_from([1.0, 2.0, 0.5, 0.1, 5.0]) | decimals(0.1, 5, 1))
    return {"margins": draw(vectors(MARGINS | around(0, goal))), "goal": goal}


# First, because its title is true of any wrong value, whether too high or too low.
@given(case=cases())
def test_line(answer, case):
    """Each loss is 0 from the goal up, and below it on the lowest line that the contract allows."""
    expect_close(answer(**case), reference(**case))


@given(case=cases())
def test_bound(answer, case):
    """It is never below the 0-1 loss."""
    expect_at_least(answer(**case), zero_one_loss(case["margins"]))


@given(case=cases())
def test_goal(answer, case):
    """A row costs something exactly when its margin is short of the goal."""
    losses = as_numbers(answer(**case), case["margins"].shape)
    for margin, loss in zip(case["margins"], losses, strict=True):
        short = margin < case["goal"]
        if not (loss > 1e-9 if short else abs(loss) <= 1e-9):
            raise Broken(f"At a margin of {margin}.", "above 0" if short else "0", f"{loss:g}")


@given(goal=decimals(0.1, 5, 1))
def test_worse_costs_more(answer, goal):
    """A worse mistake costs more."""
    bad, worse = as_numbers(answer(np.array([-1.0, -2.0]), goal), (2,))
    if not worse > bad:
        raise Broken("This is the second loss.", f"more than {bad:g}", f"{worse:g}")


@exercise.plot("margin, with a goal of 2", -2, 3)
def curve(answer, margin):
    return answer(np.array([margin]), 2.0)[0]


@exercise.wrong(
    "height-follows-goal",
    "Your line ends at the goal, but its height at `m = 0` is the goal too. That is below the 0-1 "
    "loss for a small goal, and higher than it need be for a large one.",
    hint="With a goal of 0.5, what do you return at `m = 0`? What should it be, for every goal?",
)
def shortfall(margins, goal):
    return np.maximum(0, goal - margins)


@exercise.wrong(
    "always-ends-at-one",
    "Your line reaches zero at a margin of 1, whatever the goal. The goal only changes its height.",
    hint="With a goal of 2, a margin of 1.5 should still cost something. What should be divided?",
)
def scaled_hinge(margins, goal):
    return np.maximum(0, (1 - margins) / goal)


@exercise.wrong(
    "ignores-the-goal",
    "That is the ordinary hinge, which is right for a goal of 1 only. Your result does not depend "
    "on `goal`.",
    hint="Where should the line reach zero when the goal is 2?",
)
def ordinary(margins, goal):
    return np.maximum(0, 1 - margins)


@exercise.wrong(
    "floor-lifted-too",
    "The flat part has been lifted along with the slope, so every right row costs 1, even beyond "
    "the goal.",
    hint="Should the lift come before the clipping at zero, or after it?",
)
def lifted(margins, goal):
    return 1 + np.maximum(0, -margins / goal)


@exercise.wrong(
    "negative-loss",
    "Beyond the goal your loss goes negative, so easy rows pay for the mistakes of others.",
    hint="What should a row cost once it has passed the goal?",
)
def unclipped(margins, goal):
    return 1 - margins / goal


@exercise.wrong(
    "flat-for-mistakes",
    "Every mistake costs exactly 1. That is a bound, but it is flat just where training needs a "
    "slope.",
    hint="The contract asks for one straight line below the goal. Does yours go on past `m = 0`?",
)
def capped(margins, goal):
    return np.clip(1 - margins / goal, 0, 1)


@exercise.wrong(
    "ends-at-the-reciprocal",
    "Your line has the right height at `m = 0`, but a larger goal makes it reach zero sooner, not "
    "later.",
    hint="With a goal of 2, at which margin does your loss reach zero?",
)
def times_goal(margins, goal):
    return np.maximum(0, 1 - margins * goal)


@exercise.wrong(
    "slopes-upwards",
    "Your loss grows with the margin, so the best rows cost the most.",
    hint="Which should cost more, a margin of -1 or a margin of +1?",
)
def rising(margins, goal):
    return np.maximum(0, 1 + margins / goal)


@exercise.wrong(
    "lifted-by-the-goal",
    "Your line has the right steepness, but its height at `m = 0` is the goal, so it reaches zero "
    "at the square of the goal.",
    hint="How high is the 0-1 loss at `m = 0`? Does that depend on the goal?",
)
def lifted_by_goal(margins, goal):
    return np.maximum(0, goal - margins / goal)


@exercise.wrong(
    "perceptron-loss",
    "That is the perceptron's loss. It does not depend on `goal`, and a margin of 0 costs nothing.",
    hint="What should a row cost when it lies on the boundary?",
)
def no_goal(margins, goal):
    return np.maximum(0, -margins)


@exercise.wrong(
    "one-number",
    "You return the mean loss. The contract asks for one loss for each margin.",
    hint="Leave the averaging to the caller.",
)
def averaged(margins, goal):
    return np.mean(np.maximum(0, 1 - margins / goal))


@exercise.right
def share_of_goal(margins, goal):
    return np.clip(goal - margins, 0, None) / goal


@exercise.right
def by_cases(margins, goal):
    return [(goal - m) / goal if m < goal else 0 for m in margins]


@exercise.right
def by_minimum(margins, goal):
    return 1 - np.minimum(margins, goal) / goal
