"""A second opinion

The rows are independent, so the likelihood of a whole data set is the product of the rows'
likelihoods. The function below follows that definition to the letter. On paper, it is the sum of
the logistic losses.

Its author has tested it, and has ruled out wild scores: every margin lies between -5 and 5. Show
that it can still be badly wrong.
"""

import numpy as np
from scipy.special import expit

from bughunt.suite import Exercise

exercise = Exercise(
    kind="input",
    topic="stability",
    contract="""
    `awkward_margins()` returns a flat array or list of 1 to 10,000 margins, each from -5 to 5. For
    them, `total_surprise` must differ from the sum of the logistic losses by more than 1%. An
    infinite result counts as differing.
    """,
    evidence="""
    The plot feeds your margins to both formulas, taking in more of them from left to right. You
    are looking for an input that makes the two lines part, or one of them stop: an infinity
    cannot be drawn.

    ```python
    margins = np.array(awkward_margins(), dtype=float)
    true_totals = np.cumsum(np.log(1 + np.exp(-margins)))
    counts = np.unique(np.linspace(1, len(margins), 200).astype(int))
    with np.errstate(divide="ignore"):
        reported = [total_surprise(margins[:count]) for count in counts]
    print(f"sum of the losses {true_totals[-1]:.6f}, total_surprise {reported[-1]:.6f}")

    (ax,) = plots.panels(width=6)
    totals = {"sum of the losses": true_totals[counts - 1], "total_surprise": reported}
    for count in counts[np.isinf(reported)][:1]:
        ax.axvline(count, color=plots.GREY, linestyle=":", label="infinite from here on")
    plots.lines(ax, counts, totals, "margins taken in", "cost")
    ax.locator_params(axis="x", integer=True)
    plt.show()
    ```
    """,
    hints=[
        "No single margin from -5 to 5 troubles a float. What else does the contract let you "
        "choose?",
        "Print `np.prod(expit(margins))`. Which of the three limits above is it heading for?",
        "Every factor is below 1, so each one shrinks the product. Keep going until the true "
        "product is smaller than any float.",
    ],
    explanation="""
    The likelihood is `exp(-cost)`, and the smallest float is about `exp(-744.4)`. So this function
    cannot report any finite cost above 744.4. That takes only 149 bad mistakes, or 1,075 coin
    tosses, before the product **underflows** to 0 and the cost is `inf`. If every row is narrowly
    right it is quieter still: each factor is above a half, so the product can round back to the
    smallest float at every step, and the cost sticks at 744.4 with no warning.

    Take the logarithm of each factor and add, and no such limit is in sight. That is a good
    reason to work with the *log*-likelihood. And size is an input too: a test with five rows says
    little about five thousand.
    """,
)


@exercise.suspect
def total_surprise(margins):
    likelihood = np.prod(expit(margins))
    return -np.log(likelihood)


@exercise.starter(
    "ordinary-input",
    "On a few ordinary margins the two formulas agree, as the algebra says that they must. Look "
    "for an input that pushes a step on the way past what a float can hold.",
)
def awkward_margins():
    return np.array([2.0, -1.0, 0.5, 3.0, -0.5])


def checked_margins(answer):
    margins = np.asarray(answer(), dtype=float)
    assert margins.ndim == 1, f"Return a flat array, not one of shape {margins.shape}."
    assert 1 <= len(margins) <= 10_000, f"There must be 1 to 10,000 margins, not {len(margins)}."
    assert (np.abs(margins) <= 5).all(), "Every margin must lie from -5 to 5."
    return margins


def test_valid(answer):
    """The input is 1 to 10,000 margins, each from -5 to 5."""
    checked_margins(answer)


def test_differs(answer):
    """The two formulas differ by more than 1%."""
    margins = checked_margins(answer)
    true, reported = np.sum(np.log(1 + np.exp(-margins))), total_surprise(margins)
    if abs(reported - true) <= 0.01 * true:
        both = f"the losses add up to {true:.6g}, and total_surprise gives {reported:.6g}."
        assert true < 700, f"Nearly there: {both}"
        assert len(margins) < 100, f"For these {len(margins)} margins, {both}"
        assert np.abs(margins).max() < 4.5, f"Even at the edge of the range, {both}"
        raise AssertionError(f"They agree: {both}")


@exercise.solution
def coin_tosses():
    # Each row has a likelihood of a half, and 0.5 ** 2000 is smaller than any float.
    return np.zeros(2000)


@exercise.wrong(
    "out-of-range",
    "At least one of your margins is not between -5 and 5. A wild enough margin does break this "
    "function, but it can also be broken with margins that are all ordinary.",
    hint="If one tiny factor can ruin a product, what else could make it just as small?",
)
def wild():
    return np.array([-1000.0])


@exercise.wrong(
    "extreme-but-few",
    "You go to the edge of the range, but the likelihood of so few rows still fits in a float "
    "with ease.",
    hint="A margin of -5 has a likelihood of about 0.007. How far is that from the smallest float?",
)
def edges():
    return np.array([-5.0, 5.0, -5.0])


@exercise.wrong(
    "not-surprising-enough",
    "You use plenty of rows, but their likelihood still fits in a float. What counts is the total "
    "surprise, which depends on how many rows there are and on how wrong each one is.",
    hint="The likelihood is `exp(-cost)`. How large must the cost be for that to be too small?",
)
def confident():
    return np.full(1000, 5.0)


@exercise.wrong(
    "on-the-brink",
    "Your likelihood is down among the very smallest floats, but the reported cost is still "
    "within 1% of the true one.",
    hint="Carry on in the same direction.",
)
def brink():
    return np.zeros(1050)


@exercise.wrong(
    "wrong-count",
    "The contract allows 1 to 10,000 margins, and that is enough.",
    hint="How much surprise does one row add? How much does it take to leave the range of a float?",
)
def too_many():
    return np.zeros(20_000)


@exercise.right
def bad_mistakes():
    return [-5] * 149


@exercise.right
def narrowly_right():
    return np.full(2000, 0.5)


@exercise.right
def spread_out():
    return np.linspace(-5, 5, 10_000)
