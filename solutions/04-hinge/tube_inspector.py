"""Inspector of tubes

Regression has a hinge of its own. A **residual** `r` is a target minus its prediction, and its
**tube loss** is `max(0, abs(r) - 1)`: a prediction within 1 of its target is free, and beyond that
the cost rises in a straight line.

Ten people have each written a function for its slope. Four are right, and do not all agree with
each other. Six are wrong. Write the test that tells them apart: it is handed one of the functions,
and should return quietly if that one is right and fail an `assert` if it is wrong. Returning
`False` does not count as failing.

Beware of rounding when you choose inputs. `np.arange(-10, 10, 0.01)` drifts a hair off most
multiples of 0.01, so write out any value that you need exactly.

Plain asserts are enough. If you have Hypothesis installed, you can also have it choose the inputs.
This is the pattern, with a property that is far too weak:

    from hypothesis import example, given, strategies as st

    def inspect_slopes(slopes):
        @given(r=st.floats(-10, 10))
        @example(r=0.0)  # a case that must be tried
        def holds(r):
            assert slopes(np.array([r])).shape == (1,)

        holds()
"""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bughunt.suite import Exercise

exercise = Exercise(
    kind="test",
    topic="hinge",
    contract="""
    `inspect_slopes(slopes)` must accept every right `slopes`, and raise on every wrong one. A right
    `slopes(r)` takes a flat array of floats from -10 to 10, and returns an array that holds a
    subgradient of the tube loss at each. Every wrong one goes wrong at some multiple of 0.01. You
    earn credit for each bug caught, and none at all if you reject a right version.
    """,
    evidence="""
    Here are three versions to practise on. `check` has others.

    ```python
    try_out(
        inspect_slopes,
        right={"flat at the corners": lambda r: np.sign(r) * (np.abs(r) > 1)},
        wrong={
            "too steep far out": lambda r: np.sign(r) * (np.abs(r) > 1) * (1 + (np.abs(r) > 4)),
            "backwards at r = 1": lambda r: np.sign(r) * (np.abs(r) > 1) - 1.0 * (r == 1),
        },
    )

    r = np.linspace(-3, 3, 121)
    (ax,) = plots.panels(height=2.6)
    plots.lines(ax, r, {"tube loss": np.maximum(0, np.abs(r) - 1)}, "residual r", "loss")
    plt.show()
    ```
    """,
    hints=[
        "The loss has three straight pieces and two corners. On which of those five is there "
        "exactly one right answer?",
        "Try every piece, each corner exactly, and a hair to either side of each corner. The two "
        "corners do not allow the same slopes.",
        "At each point, a slope is right if it lies between the loss's slope just to the left and "
        "its slope just to the right. Or use the subgradient inequality, which covers every case.",
    ],
    explanation="""
    A test for a loss with corners has to be strict and generous at once. On a straight piece there
    is one right slope, so demand it, right up to the corner. At a corner, demand the range and no
    more: from -1 to 0 at `r = -1`, and from 0 to 1 at `r = 1`.

    Comparing with your own implementation fails here, and so do central differences, which give
    half the slope at a corner: each rejects right code. The subgradient inequality is the
    definition, so it accepts exactly what is right. State it as what must hold, as in
    `assert a >= b`, and a NaN fails it for free.
    """,
)


@exercise.starter(
    "catches-nothing",
    "Your test accepts every version, right or wrong. No assert of yours tells them apart.",
)
def inspect_slopes(slopes):
    found = slopes(np.array([-0.5, 0.0, 0.5, 2.0]))
    assert np.allclose(found, [0, 0, 0, 1])


@exercise.solution
def by_inequality(slopes):
    # Both corners exactly, a hair to either side of each, and every straight piece.
    half = np.array([0.5, 1 - 1e-3, 1.0, 1 + 1e-3, 2.0, 9.0])
    r = np.concatenate([-half, [0.0], half])
    found = slopes(r)
    for other in (r - 1e-4, r + 1e-4):
        line = np.maximum(0, np.abs(r) - 1) + found * (other - r)
        assert np.all(np.maximum(0, np.abs(other) - 1) >= line - 1e-12)


@exercise.accepts("is flat at both corners")
def flat_corners(r):
    return np.where(np.abs(r) > 1, np.sign(r), 0.0)


@exercise.accepts("takes the full slope at both corners")
def steep_corners(r):
    return np.where(np.abs(r) >= 1, np.sign(r), 0.0)


@exercise.accepts("takes half the slope at both corners")
def halfway_corners(r):
    return (np.sign(r - 1) + np.sign(r + 1)) / 2


@exercise.accepts("makes a different choice at each corner")
def uneven_corners(r):
    return np.heaviside(r - 1, 0.75) - np.heaviside(-r - 1, 0.125)


@exercise.rejects("ignores negative residuals")
def one_sided(r):
    return np.where(r > 1, 1.0, 0.0)


@exercise.rejects("gets steeper with distance")
def steepening(r):
    return np.sign(r) * np.maximum(0, np.abs(r) - 1)


@exercise.rejects("has a tube that is slightly too narrow")
def narrow(r):
    return np.where(np.abs(r) > 0.98, np.sign(r), 0.0)


@exercise.rejects("returns NaN at the corners")
def undefined_corners(r):
    return np.where(np.abs(r) == 1, np.nan, np.sign(r) * (np.abs(r) > 1))


@exercise.rejects("is too steep at the corners")
def overshooting(r):
    return np.sign(r) * ((np.abs(r) > 1) + 2.0 * (np.abs(r) == 1))


@exercise.rejects("slopes the wrong way at one corner")
def same_corners(r):
    return np.where(np.abs(r) == 1, 0.5, np.sign(r) * (np.abs(r) > 1))


@exercise.wrong(
    "demands-flat-corners",
    "Your test accepts only the right version that is flat at the corners. The others are just as "
    "right.",
    hint="How many lines through a corner stay below the loss? Accept all of their slopes.",
)
def against_own_version(slopes):
    r = np.arange(-300, 301) / 100
    assert np.allclose(slopes(r), np.sign(r) * (np.abs(r) > 1))


@exercise.wrong(
    "demands-half-slope",
    "Your test accepts only the right version that takes half the slope at a corner, which is what "
    "central differences measure there. It is one valid choice among many.",
    hint="Measure the slope on each side of the point separately. What may lie between the two?",
)
def central_differences(slopes):
    r = np.arange(-300, 301) / 100
    rise = np.maximum(0, np.abs(r + 1e-5) - 1) - np.maximum(0, np.abs(r - 1e-5) - 1)
    assert np.allclose(slopes(r), rise / 2e-5)


@exercise.wrong(
    "skips-the-corners",
    "You catch every version that is wrong along a straight piece, and none of those that are "
    "wrong only at a corner.",
    hint="Do your inputs hold each corner exactly? Many slopes are allowed there, but not all.",
)
def smooth_parts(slopes):
    r = np.array([-5, -1.01, -0.99, 0, 0.99, 1.01, 5])
    assert np.allclose(slopes(r), [-1, -1, 0, 0, 0, 1, 1])


@exercise.wrong(
    "only-far-from-corners",
    "You catch the versions that are wrong far from the corners, but none that is wrong at a "
    "corner or just beside one.",
    hint="Where does the slope change? Try those very points, and their close neighbours.",
)
def round_numbers(slopes):
    assert np.allclose(slopes(np.array([-5, -0.5, 0.5, 5])), [-1, 0, 0, 1])


@exercise.wrong(
    "not-close-enough",
    "One version gets past you: its corners are in slightly the wrong place.",
    hint="How close to a corner is the nearest point that you try inside the tube?",
)
def coarse(slopes):
    assert np.allclose(slopes(np.array([-5, -0.5, 0.5, 5])), [-1, 0, 0, 1])
    left, right = slopes(np.array([-1.0, 1.0]))
    assert -1 <= left <= 0 <= right <= 1


@exercise.wrong(
    "one-range-for-both",
    "One version gets past you: at one corner its slope has a fair size but the wrong sign.",
    hint="Sketch the lines that fit under each corner. Is the range the same for both?",
)
def size_only(slopes):
    assert np.allclose(slopes(np.array([-5, -0.99, 0.99, 5])), [-1, 0, 0, 1])
    assert np.all(np.abs(slopes(np.array([-1.0, 1.0]))) <= 1)


@exercise.right
def by_table(slopes):
    allowed = {-4: (-1, -1), -1: (-1, 0), -0.99: (0, 0), 0.99: (0, 0), 1: (0, 1), 4: (1, 1)}
    for r, (low, high) in allowed.items():
        assert low <= slopes(np.array([float(r)]))[0] <= high


@exercise.right
def with_hypothesis(slopes):
    @settings(max_examples=30)
    @given(r=st.floats(-10, 10))
    @example(r=1.0)
    @example(r=-1.0)
    @example(r=0.999)
    @example(r=-3.0)
    def holds(r):
        slope = slopes(np.array([r]))[0]
        for other in (r - 0.1, r + 0.1):
            assert max(0, abs(other) - 1) >= max(0, abs(r) - 1) + slope * (other - r) - 1e-9

    holds()
