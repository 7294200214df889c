"""Never seen in testing

Somebody who dislikes comparisons has found a neat way to tell which rows should pull: divide each
row's loss by its **shortfall**, `1 - m`. That gives 1 for a row that has a loss, and 0 for a row
that has none.

The trainer below has run on hundreds of random data sets without a hitch. This time you do not fix
the code. You convict it: build a small, honest data set that ruins its weights.
"""

import numpy as np
from handmade_data import checked_data_set

from bughunt.suite import Exercise

exercise = Exercise(
    kind="input",
    topic="hinge",
    contract="""
    `ruinous_data()` returns `(X, y)` on which `neat_trainer` ends with weights that are not finite:
    at least one is infinite or NaN (not a number).
    `X` has 1 to 20 rows and 1 to 5 columns of numbers from -10 to 10; it needs no bias column. `y`
    is flat, with a label of -1 or +1 for each row.
    """,
    evidence="""
    First the case for the defence, and then your data. The plot follows each row's margin, for as
    long as it is finite.

    ```python
    rng = np.random.default_rng(0)
    trials = [neat_trainer(rng.normal(size=(10, 3)), rng.choice([-1, 1], 10)) for _ in range(300)]
    print(f"random data sets that end well: {sum(np.isfinite(t).all() for t in trials)} of 300")

    X, y = (np.asarray(part, dtype=float) for part in ruinous_data())
    with np.errstate(invalid="ignore"):
        path = neat_trainer(X, y)
    print("final weights on your data:", path[-1])

    (ax,) = plots.panels(height=2.8)
    ax.plot(y * (path @ X.T), ".-")
    ax.set(xlabel="step", ylabel="margin", xlim=(-1, 41), title="Your rows during training")
    plt.show()
    ```
    """,
    hints=[
        "Is there a margin for which the neat division has no answer?",
        "Look at `loss / shortfall` at the hinge's corner. Random margins jump over that point, "
        "and yours must land on it exactly.",
        "Take one row with one feature, `x`. Work out by how much its margin grows at each step, "
        "and choose `x` so that a whole number of steps lands on the corner. Floats hold halves "
        "and quarters exactly, but a rounded square root will just miss.",
    ],
    explanation="""
    At a margin of exactly 1 the loss and the shortfall are both 0, and `0 / 0` is NaN. One NaN in
    the direction spreads to every weight and never leaves. NumPy warns once and carries on. The
    repair is the comparison that the author avoided, which picks a valid subgradient at the corner.

    Random numbers almost never land on one exact value, so random testing said nothing. Real data
    is not like that: counts, 0/1 features and a round learning rate readily give round
    margins. Whenever a formula has a corner, put the corner in the test yourself.
    """,
)


@exercise.suspect
def neat_trainer(X, y):
    path = [np.zeros(X.shape[1])]
    for _ in range(40):
        w = path[-1]
        shortfall = 1 - y * (X @ w)
        loss = np.maximum(0, shortfall)
        path.append(w + 0.125 * X.T @ (y * loss / shortfall))
    return np.array(path)


@exercise.starter(
    "trains-well",
    "Your data set is valid, but the trainer gets through it with finite weights.",
)
def ruinous_data():
    X = np.array([[1.0, 0.7], [1.0, -0.6]])
    y = np.array([1.0, -1.0])
    return X, y


@exercise.solution
def four_even_steps():
    # Each step adds 0.25 to both margins, so after four steps they are exactly 1.
    X = np.array([[1.0, 1.0], [1.0, -1.0]])
    y = np.array([1.0, -1.0])
    return X, y


def test_valid(answer):
    """It is a small data set with labels of -1 or +1."""
    checked_data_set(answer)


def test_ruins(answer):
    """The trainer ends with weights that are not finite."""
    path = neat_trainer(*checked_data_set(answer))
    assert path.any(), "The weights never leave zero."
    assert not np.isfinite(path[-1]).all(), f"Training ends well, at {path[-1].round(3).tolist()}."


@exercise.wrong(
    "never-moves",
    "On your data the pulls add up to nothing, so the weights stay at zero and every margin stays "
    "at 0. The division is harmless there.",
    hint="A margin of 0 gives a shortfall of 1. Which margin gives a shortfall of 0?",
)
def contradictory():
    return np.array([[1.0], [1.0]]), np.array([1.0, -1.0])


@exercise.wrong(
    "features-out-of-range",
    "A feature is outside the range that the contract allows. Extreme numbers could ruin a right "
    "trainer too, so they prove nothing about this one.",
    hint="Small, ordinary numbers are enough. Look for a division, not an overflow.",
)
def poisoned():
    return np.array([[1.0, np.nan]]), np.array([1.0])


@exercise.wrong(
    "other-labels",
    "One of your labels is neither -1 nor +1, so the trainer is not to blame for what follows.",
    hint="Keep the labels honest, and steer the margins with the features.",
)
def zero_label():
    return np.array([[1.0], [-1.0]]), np.array([1.0, 0.0])


@exercise.wrong(
    "not-a-table",
    "`X` is not a table with at least one row and one column.",
    hint="Even a single point with a single feature needs two pairs of brackets.",
)
def flat():
    return np.array([0.7, -0.6]), np.array([1.0, -1.0])


@exercise.right
def one_row():
    return [[2]], [-1]


@exercise.right
def yes_or_no_features():
    return np.array([[1, 0, 0], [0, 1, 0], [0, 1, 1]]), np.array([1, -1, -1])
