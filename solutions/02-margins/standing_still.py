"""A thousand steps, standing still

We can count errors now. Errors are what we care about, so why train on anything else?

`MarginCost` turns any loss of the margin into a cost for the trainer. It nudges each row's margin,
measures how fast the loss falls, and lets the row **pull** on the weights that hard. The trainer
then takes 1,000 small steps.

The function below has no typo in it. This time the bug is the idea, and there is more than one
right repair: you choose the curve.
"""

import numpy as np
from hypothesis import example, given
from scipy.special import expit
from strategies import NEAR, decimals, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_at_least, expect_close
from surrogates.margins import training_loss as reference

exercise = Exercise(
    reference=reference,
    topic="training",
    contract="""
    `training_loss(margins)` returns one finite loss for each margin from -10 to 10. Any curve will
    do that keeps these promises:

    - It is exactly 1 at `m = 0`, and has no jump there.
    - Progress on a mistake is rewarded: below `m = 0`, it falls by at least 0.1 for each unit of
      margin, over even a short step.
    - It never rises as the margin grows, is never negative, and is at most 0.01 by `m = 10`.
    """,
    evidence="""
    On the left is the training run. On the right is the ground that the trainer stands on: the
    cost along one straight line through the starting weights, which leads towards a good model.

    ```python
    X, y = data.gapped_points()
    cost = MarginCost(training_loss)
    path = trajectory(cost, X, y)
    print(f"the weights moved by {np.linalg.norm(path[-1] - path[0]):.3f}")

    left, right = plots.panels(2, width=4.3, height=3.2)
    errors = [1 - accuracy(X, y, w) for w in path]
    plots.lines(left, range(len(path)), {"error rate": errors}, "step", "share of rows")
    left.set(xscale="symlog", xlim=(0, 1000), ylim=(-0.03, 1), title="Training")

    shifts, heading = np.linspace(-0.7, 5, 400), np.array([-1.0, 1.0, 1.0])
    ground = [cost.get_cost(y, X @ (path[0] + shift * heading)) for shift in shifts]
    right.plot(0, cost.get_cost(y, X @ path[0]), "o", color="black", label="the start", zorder=3)
    plots.lines(right, shifts, {"cost": ground}, "shift of the weights", "cost", "The ground")
    plt.show()
    ```

    There are better models to the right of the start. Could you tell, standing on the dot?
    """,
    hints=[
        "A row's margin improves from -3 to -2.99. How much does its loss fall? So how hard does "
        "it pull?",
        "Look at the value that a mistake is given. It is the same number however bad the mistake "
        "is.",
        "Sketch a curve that comes downhill from the left, passes through height 1 at `m = 0`, and "
        "levels off at 0. Two straight pieces are enough.",
    ],
    explanation="""
    The 0-1 loss is flat on both sides of its step, so its slope is 0 wherever it has one. Summed
    over the rows it makes a staircase, and a trainer that feels only the ground under its feet
    finds every stair level. Rounding off the step helps only the rows near it: a bad mistake
    still sits on a plateau.

    A surrogate charges for *how* wrong a row is, so every mistake says which way is better. The
    hinge, its square, and the exponential loss `exp(-m)` all keep this contract. And any curve
    that does so lies on or above the 0-1 loss, so its mean is a ceiling on the training error.
    """,
)


@exercise.starter(
    "flat-loss",
    "Every mistake costs the same, so a small improvement changes nothing. The slope is 0 on both "
    "sides of the step, and no row ever pulls.",
)
def training_loss(margins):
    return np.where(margins <= 0, 1.0, 0.0)


STEP = 0.01


def losses(answer, *margins):
    values = as_numbers(answer(np.array(margins)), (len(margins),))
    if not np.isfinite(values).all():
        raise Broken(None, "finite losses", str(values.tolist()))
    return values


def expect_reward(answer, margin):
    before, after = losses(answer, margin, round(margin + STEP, 2))
    note = "This is how far the loss falls from the first margin to the second."
    expect_at_least(before - after, 0.1 * STEP, note)


@exercise.open_ended
@given(margin=decimals(-1, -STEP))
@example(margin=-STEP)
def test_near_mistakes(answer, margin):
    """A narrow mistake costs less as its margin improves."""
    expect_reward(answer, margin)


@exercise.open_ended
@given(margin=decimals(-10, -1))
@example(margin=-10.0)
def test_far_mistakes(answer, margin):
    """A bad mistake costs less as its margin improves."""
    expect_reward(answer, margin)


def test_height(answer):
    """The loss at m = 0 is 1."""
    expect_close(answer(np.zeros(1)), np.ones(1))


@exercise.open_ended
def test_no_jump(answer):
    """The loss has no jump at m = 0."""
    values = losses(answer, -NEAR, 0.0, NEAR)
    if np.ptp(values) > 0.01:
        raise Broken(None, "three nearly equal losses", str(values.round(6).tolist()))


@exercise.open_ended
@given(margins=vectors(decimals(0, 3) | decimals(-10, 10, 1), 4).map(np.sort))
@example(margins=np.arange(0, 10.25, 0.25))
def test_shape(answer, margins):
    """The loss never rises as the margin grows, and is never negative."""
    values = losses(answer, *margins)
    expect_at_least(values, np.zeros(len(values)))
    for row in np.flatnonzero(np.diff(values) > 1e-9):
        note = f"This is the loss at {margins[row + 1]:g}, against that at {margins[row]:g}."
        raise Broken(note, f"at most {values[row]:g}", f"{values[row + 1]:g}")


@exercise.open_ended
def test_fades(answer):
    """By m = 10 a row costs next to nothing."""
    (value,) = losses(answer, 10.0)
    if not -1e-9 <= value <= 0.01 + 1e-9:
        raise Broken(None, "anything from 0 to 0.01", f"{value:g}")


@exercise.wrong(
    "free-at-zero",
    "Mistakes pull now, but a margin of 0 costs nothing. All-zero weights would have a perfect "
    "cost while getting every row wrong.",
    hint="Keep the shape. Where must the ramp reach the floor, if it is to be 1 at `m = 0`?",
)
def perceptron(margins):
    return np.maximum(0, -margins)


@exercise.wrong(
    "no-floor",
    "Your line goes on below 0, so rows that are already right can pay for any number of "
    "mistakes, and the cost can fall for ever.",
    hint="What should a row cost once it is safely right?",
)
def straight(margins):
    return 1 - margins


@exercise.wrong(
    "punishes-confidence",
    "Your loss rises again past `m = 1`, as squared error does. A row that is very right costs as "
    "much as a mistake, and drags the boundary towards itself.",
    hint="Compare your loss at `m = 3` and at `m = -1`. Which half of the curve do you want?",
)
def squared_error(margins):
    return (1 - margins) ** 2


@exercise.wrong(
    "rounded-step",
    "A sigmoid rounds off the step, but levels out again on the left, so the worst mistakes "
    "hardly pull. It is also only 0.5 at `m = 0`.",
    hint="What is the slope at `m = -10`? Can a loss that has an upper limit keep its slope?",
)
def sigmoid(margins):
    return expit(-margins)


@exercise.wrong(
    "plateau",
    "Narrow mistakes pull now, but your loss levels out at 2, so the worst mistakes hardly pull.",
    hint="What is the slope at `m = -10`? Can a loss that has an upper limit keep its slope?",
)
def tall_sigmoid(margins):
    return 2 * expit(-margins)


@exercise.wrong(
    "v-shape",
    "Your loss is a V, which climbs again past `m = 1`. A row that is very right costs as much as "
    "a mistake.",
    hint="Compare your loss at `m = 3` and at `m = -1`. Which half of the V do you want?",
)
def absolute_error(margins):
    return np.abs(1 - margins)


@exercise.wrong(
    "slope-on-the-wrong-side",
    "Your loss slopes between 0 and 1, but every mistake still costs the same. The rows that most "
    "need to pull cannot.",
    hint="Does the loss need an upper limit?",
)
def ramp(margins):
    return np.clip(1 - margins, 0, 1)


@exercise.wrong(
    "keeps-the-cliff",
    "Mistakes pull now, but the loss still drops from 1 to 0 at the boundary. No slope tells the "
    "trainer about that drop, and a row stops pulling the moment that it is barely right.",
    hint="Let the slope carry on past `m = 0`. Where does it reach the floor?",
)
def cliff(margins):
    return np.where(margins <= 0, 1 - margins, 0.0)


@exercise.wrong(
    "too-low-at-zero",
    "The logistic loss has the right shape and would train well, but it is 0.693 at `m = 0`, and "
    "the contract asks for 1.",
    hint="Multiplying a loss by a positive constant keeps its shape.",
)
def natural_log(margins):
    return np.log1p(np.exp(-margins))


@exercise.wrong(
    "one-margin-at-a-time",
    "Your loss works for a single margin, but raises an error for an array of them. Python's own "
    "`max` and `if` cannot work element by element.",
    hint="Which NumPy functions compare or choose for each element?",
)
def builtin_max(margins):
    return max(0, 1 - margins)


@exercise.right
def hinge(margins):
    return np.maximum(0, 1 - margins)


@exercise.right
def exponential(margins):
    return np.exp(-margins)


@exercise.right
def in_bits(margins):
    return np.log2(1 + np.exp(-margins))


@exercise.right
def gentlest(margins):
    return [max(0.0, 1 - m / 10) for m in margins]
