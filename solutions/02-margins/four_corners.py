"""The impossible score

Put a point on each corner of a square, and give opposite corners the same label. This is the XOR
problem, famous because no straight line can get all four right.

A club runs it as a contest anyway, and the scoreboard below counts the errors of each entry.
Last night somebody scored zero. Your job is not to mend the scoreboard, but to show how it was
done: hand in weights that do the same.
"""

import numpy as np

from bughunt.suite import Exercise

exercise = Exercise(
    kind="input",
    topic="margins",
    contract="""
    `contest_entry()` returns three finite weights, the bias first, as an array or a list.
    `scoreboard` must report 0 errors for them. Weights that only get it to report fewer errors
    than they really make earn half of the credit.
    """,
    evidence="""
    Here is your entry on the square, and beside it the error counts of 2,000 honest attempts with
    random weights. None reaches 0, so random guesses will not find the trick. Reading the
    scoreboard will.

    ```python
    X = data.with_bias(np.array([[0.0, 0.0], [1.0, 1.0], [0.0, 1.0], [1.0, 0.0]]))
    y = np.array([-1.0, -1.0, 1.0, 1.0])
    w = np.array(contest_entry(), dtype=float)
    attempts = [scoreboard(guess) for guess in np.random.default_rng(0).normal(size=(2000, 3))]

    left, right = plots.panels(2, width=4, height=3.5)
    title = f"Scoreboard errors: {scoreboard(w)}\\ntrue accuracy {accuracy(X, y, w):.2f}"
    plots.boundary(left, X, y, w, title)
    right.bar_label(right.bar(range(5), np.bincount(attempts, minlength=5), color=plots.GREY))
    right.set(xlabel="errors on the scoreboard", ylabel="attempts", title="Random weights")
    right.margins(y=0.12)
    plots.legend_below(left)
    plt.show()
    ```
    """,
    hints=[
        "No model can be right about all four rows. Is there a way for a row to be not right, and "
        "yet not be counted as an error?",
        "Compare the scoreboard's last line with the ground rules. On which one margin do they "
        "disagree?",
        "A row that lies exactly on the boundary escapes the count. You need a model that is "
        "undecided about all four rows at once.",
    ],
    explanation="""
    With every weight at zero, every margin is 0, and `margins < 0` finds no error. The model
    predicts nothing and wins the contest, on this data set or any other. Random tests never find
    it, because a random score is never exactly 0.

    Many textbooks do write the 0-1 loss with `m < 0`, which is harmless in a proof where ties have
    probability zero. In code, all-zero weights are the most common starting point there is. That
    is why this course counts `m = 0` as an error. Whenever you see `<`, try the input that makes
    the two sides equal.
    """,
)


@exercise.suspect
def scoreboard(w):
    X = np.array([[1, 0, 0], [1, 1, 1], [1, 0, 1], [1, 1, 0]])
    y = np.array([-1, -1, 1, 1])
    margins = y * (X @ w)
    return int(np.sum(margins < 0))


@exercise.starter(
    "honest-line",
    "The scoreboard counts one error, and your model makes one. That is the best that an honest "
    "line can do here, so look for a row that the scoreboard judges wrongly.",
)
def contest_entry():
    return np.array([-0.5, 1.0, 1.0])


def checked_entry(answer):
    w = np.asarray(answer(), dtype=float)
    assert w.shape == (3,), f"Return three weights in a flat array, not shape {w.shape}."
    assert np.isfinite(w).all(), "Every weight must be finite."
    return w


def rows_not_right(w):
    scores = np.array([[1, 0, 0], [1, 1, 1], [1, 0, 1], [1, 1, 0]]) @ w
    return 4 - int(np.sum(np.sign(scores) == [-1, -1, 1, 1]))


def test_valid(answer):
    """The entry is three finite weights."""
    checked_entry(answer)


def test_undercounts(answer):
    """The scoreboard reports fewer errors than the entry makes."""
    w = checked_entry(answer)
    reported = scoreboard(w)
    if reported >= rows_not_right(w):
        assert np.abs(w).max() > 1e-3, f"Small as your weights are, it rightly reports {reported}."
        assert reported == 1, f"It reports {reported} errors, and that is the true number."
        raise AssertionError("One error is reported, and that is the true number.")


def test_wins(answer):
    """The scoreboard reports no errors at all."""
    reported = scoreboard(checked_entry(answer))
    assert reported == 0, f"The scoreboard reports {reported}."


@exercise.solution
def undecided():
    # Every margin is exactly 0: no row is right, and none is counted.
    return np.zeros(3)


@exercise.wrong(
    "shrunken-line",
    "Your weights are tiny, but the scoreboard is not fooled. Shrinking all of the weights "
    "together changes no score's sign, so it changes no prediction.",
    hint="Is a margin of -0.000000001 below 0? Which margin is neither below 0 nor above it?",
)
def shrunken():
    return np.array([-0.5, 1.0, 1.0]) * 1e-9


@exercise.wrong(
    "another-line",
    "Your model makes several errors, and the scoreboard counts every one. Trying lines will not "
    "get you there: no line separates these four points.",
    hint="Print your four margins. Which value would be not right, and yet not be counted?",
)
def always_positive():
    return np.array([1.0, 0.0, 0.0])


@exercise.wrong(
    "some-rows-escape",
    "You have found the crack: a row exactly on your boundary is not right, and is not counted. "
    "But at least one other row is still on the wrong side.",
    hint="What would it take for all four rows to escape in the same way?",
)
def diagonal():
    return np.array([-1.0, 1.0, 1.0])


@exercise.wrong(
    "not-a-number",
    "Your weights include NaN or infinity. Every comparison with NaN is false, so that is a real "
    "way to fool a count, but the contest takes finite weights only.",
    hint="There is also an ordinary number that is neither below 0 nor above it.",
)
def missing():
    return np.full(3, np.nan)


@exercise.wrong(
    "not-three-weights",
    "The scoreboard needs a flat array of three weights: the bias, then one for each feature.",
    hint="How many columns does the scoreboard's `X` have?",
)
def no_bias():
    return np.zeros(2)


@exercise.right
def as_list():
    return [0, 0, 0]


@exercise.right
def scaled_away():
    return 0 * np.array([-0.5, 1.0, 1.0])
