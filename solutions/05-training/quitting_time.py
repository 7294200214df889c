"""Quitting time

Why run every step? "The cost is convex, shaped like a bowl, so it has only one valley," says a
colleague. "The moment it goes up, we must have crossed the bottom, and there is no more to gain."

Their cost is absolute error. Like the hinge, it is made of straight pieces that meet at corners.
The trainer is right, and the cost really is convex. Build a data set that shows the stopping rule
to be wrong all the same.
"""

import numpy as np
from handmade_data import checked_data_set

from bughunt.suite import Exercise

exercise = Exercise(
    kind="input",
    topic="training",
    contract="""
    `awkward_data()` returns `(X, y)` on which the rule quits too soon: some later cost in
    `cost_history(X, y)` is at least 0.5 below the cost at `stopping_step`. `X` has 1 to 20 rows and
    1 to 5 columns of numbers from -10 to 10; it needs no bias column. `y` is flat, with a label of
    -1 or +1 for each row.
    """,
    evidence="""
    The plot shows the whole run, including the steps that the rule would have skipped.

    ```python
    X, y = (np.asarray(part, dtype=float) for part in awkward_data())
    history = cost_history(X, y)
    stop = stopping_step(history)
    print(f"stops at step {stop} with a cost of {history[stop]:.3f}")
    print(f"the lowest cost in the run is {history.min():.3f}")

    (ax,) = plots.panels(width=6.5, height=3)
    ax.plot(stop, history[stop], "ko", label="the rule stops here", zorder=3)
    plots.lines(ax, range(len(history)), {"cost": history}, "step", "cost")
    plt.show()
    ```
    """,
    hints=[
        "With one weight, crossing the valley does mean crossing its lowest point. Is that still "
        "so with two?",
        "Picture a steep gully whose floor slopes gently downhill. The size of a feature sets how "
        "fast its weight moves the score.",
        "Give two rows a column each. Let one overshoot its label and bounce within a few steps, "
        "while the other needs most of the run to creep up to its own.",
    ],
    explanation="""
    At a corner the slope does not fade, so a fixed step jumps across the gully and lands higher on
    the far wall. Meanwhile the weights still drift along the gully's floor. The cost zigzags, and
    its trend goes on falling long after its first rise.

    "A small step lowers the cost" is a law of *smooth* costs. For absolute error or the hinge, a
    subgradient step can go up however small it is, so never test them for a cost that falls at
    every step. Instead keep the best weights so far, wait many steps before giving up, or average
    the weights, as the last section does.
    """,
)


@exercise.suspect
def cost_history(X, y):
    w, history = np.zeros(X.shape[1]), []
    for _ in range(100):
        residuals = y - X @ w
        history.append(np.sum(np.abs(residuals)))
        w = w + 0.05 * X.T @ np.sign(residuals)
    return np.array(history)


@exercise.suspect
def stopping_step(history):
    for step in range(len(history) - 1):
        if history[step + 1] > history[step] + 1e-9:
            return step
    return len(history) - 1


@exercise.starter(
    "stops-at-the-best",
    "On your data the cost does go up, but no later step does any better, so the rule was right to "
    "stop.",
)
def awkward_data():
    X = np.array([[3.0]])
    y = np.array([1.0])
    return X, y


@exercise.solution
def fast_and_slow():
    # The first row overshoots at the third step. The second needs 80 steps to reach its label.
    X = np.array([[3.0, 0.0], [0.0, 0.5]])
    y = np.array([1.0, 1.0])
    return X, y


def test_valid(answer):
    """It is a small data set with labels of -1 or +1."""
    checked_data_set(answer)


def test_too_soon(answer):
    """A later step has a cost at least 0.5 below the one at which the rule stops."""
    history = cost_history(*checked_data_set(answer))
    stop = stopping_step(history)
    missed = history[stop] - history[stop:].min()
    assert stop < len(history) - 1, "The cost never rises, so the rule never stops the run."
    assert missed > 1e-6, f"The cost rises after step {stop}, but never gets any lower than there."
    assert missed >= 0.5 - 1e-9, f"Carrying on gains only {missed:.3g}."


@exercise.wrong(
    "never-stops",
    "On your data the cost never goes up, so the rule is never put to the test.",
    hint="The cost rises when a score jumps past its label. What makes a score take big jumps?",
)
def gentle():
    return np.array([[0.3]]), np.array([1.0])


@exercise.wrong(
    "gains-too-little",
    "You have the effect: a later step does beat the one at which the rule stops. But it wins by "
    "less than 0.5.",
    hint="Some row should be far from its label when the rule stops, and get there by the end.",
)
def too_slow():
    return np.array([[3.0, 0.0], [0.0, 0.1]]), np.array([1.0, 1.0])


@exercise.wrong(
    "other-labels",
    "One of your labels is neither -1 nor +1.",
    hint="Keep the labels to -1 and +1, and set each row's pace with its features.",
)
def far_target():
    return np.array([[3.0, 0.0], [0.0, 1.0]]), np.array([1.0, 5.0])


@exercise.wrong(
    "features-out-of-range",
    "One of your features is not a number from -10 to 10.",
    hint="A modest feature already overshoots. How far does one step move that row's score?",
)
def huge():
    return np.array([[100.0, 0.0], [0.0, 1.0]]), np.array([1.0, 1.0])


@exercise.right
def leaps_at_once():
    return [[7, 0], [0, 1]], [1, -1]


@exercise.right
def with_a_bias():
    return np.array([[1, 2.0], [1, 3.0], [1, 1.0], [1, 0.0]]), np.array([1, 1, -1, -1])
