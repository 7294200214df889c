"""Half of the clinic

A clinic has a model that gives each patient a score, positive if it expects them to recover. To
find the patients that it gets most wrong, the clinic sorts them by margin.

The list looks sensible. But the same kind of patient is always at the top of it, and some of the
worst misses are nowhere near the top.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import rows

from bughunt.suite import Exercise, as_numbers, expect_close
from surrogates.margins import outcome_margins as reference

exercise = Exercise(
    reference=reference,
    topic="margins",
    facets=lambda arguments: {name: arguments[name] for name in ("outcomes", "y_pred")},
    contract="""
    `outcome_margins(outcomes, y_pred)` returns each patient's margin: the size of the score,
    positive if the score points to the true outcome and negative if it points away. An outcome is
    1 for a recovery and 0 otherwise. `outcomes` is a flat array as it came from the clinic's file,
    so its type may be `float`, `int`, `bool` or `np.uint8`.
    """,
    evidence="""
    Here is a law that needs no right answer to compare with. Had the clinic recorded *relapses*
    instead, every outcome would be swapped and every score negated. The model would be exactly as
    good, so the two plots of these synthetic patients should have the same points, with the
    markers swapped.

    ```python
    rng = np.random.default_rng(1)
    scores = rng.normal(0, 2, 40)
    recovered = (scores + rng.logistic(size=40) > 0).astype(np.uint8)

    records = {"recoveries": (recovered, scores), "relapses": (1 - recovered, -scores)}
    axes = plots.panels(2, width=4.3, height=3.3)
    for ax, (name, (outcomes, y_pred)) in zip(axes, records.items()):
        margins = np.asarray(outcome_margins(outcomes.copy(), y_pred.copy()))
        for value, marker, colour in [(1, "^", plots.BLUE), (0, "o", plots.ORANGE)]:
            who = np.flatnonzero(outcomes == value)
            ax.scatter(who, margins[who], marker=marker, color=colour, label=f"outcome {value}")
        ax.axhline(0, color="black", linewidth=1)
        ax.set(xlabel="patient", ylabel="margin", title=f"Recorded as {name}")
    plots.legend_below(axes[0])
    plt.show()
    ```
    """,
    hints=[
        "A patient did not recover, and the model gave them a score of +5. What should their "
        "margin be, and what is it?",
        "The formula `y * y_pred` was written for the labels of the ground rules. Which values "
        "does `outcomes` hold?",
        "An outcome of 1 should keep the score, and an outcome of 0 should turn it round. Do that "
        "in a type that can hold a negative number.",
    ],
    explanation="""
    `y * y_pred` works because multiplying by -1 turns a score round. Multiplying by 0 erases it,
    so every patient who did not recover had a margin of 0, whatever the model said. A loss of such
    margins cannot hear from that class at all.

    The usual conversion, `2 * outcomes - 1`, has a trap of its own: in unsigned bytes, 0 - 1 is
    255, and NumPy gives no warning. Convert labels once, to floats, as the data comes in. And
    remember the test that found this. Swapping the names of the classes must change nothing, and
    you can check that without knowing a single right answer.
    """,
)


@exercise.starter(
    "zero-labels",
    "Every patient with an outcome of 0 gets a margin of 0, whether the model was right about "
    "them or badly wrong.",
)
def outcome_margins(outcomes, y_pred):
    return outcomes * y_pred


PATIENTS = rows().map(lambda r: {"outcomes": (r["y"] + 1) / 2, "y_pred": r["y_pred"]})


@given(patients=PATIENTS)
def test_margins(answer, patients):
    """A margin is positive when the score points to the true outcome, and negative otherwise."""
    expect_close(answer(**patients), reference(**patients))


@given(patients=PATIENTS)
def test_swap(answer, patients):
    """Swapping the outcomes and negating the scores changes no margin."""
    outcomes, y_pred = patients["outcomes"], patients["y_pred"]
    before = as_numbers(answer(outcomes, y_pred), y_pred.shape)
    note = "Expected is your result for these patients; actual is your result after the swap."
    expect_close(answer(1 - outcomes, 0 - y_pred), before, note)


@given(patients=PATIENTS)
def test_recoveries(answer, patients):
    """The margin of a patient who recovered is the score itself."""
    y_pred = patients["y_pred"]
    expect_close(answer(np.ones(len(y_pred)), y_pred), y_pred)


@given(patients=PATIENTS, dtype=st.sampled_from(["uint8", "bool", "int64"]))
def test_storage(answer, patients, dtype):
    """It does not matter how the outcomes are stored."""
    outcomes, y_pred = patients["outcomes"], patients["y_pred"]
    note = f"Here outcomes has the type {dtype}."
    expect_close(answer(outcomes.astype(dtype), y_pred), reference(outcomes, y_pred), note)


@exercise.plot("score of a patient with outcome 0, against their margin", -3, 3)
def no_recovery(answer, score):
    return answer(np.zeros(1), np.array([score]))[0]


@exercise.wrong(
    "wraps-round",
    "Your formula is right, but when the outcomes are unsigned bytes, an outcome of 0 multiplies "
    "the score by 255. That type cannot hold -1, so it wraps round.",
    hint="Print `np.array([0], dtype=np.uint8) - 1`. What could you do before you subtract?",
)
def unsigned(outcomes, y_pred):
    return (2 * outcomes - 1) * y_pred


@exercise.wrong(
    "half-size",
    "Every margin has the right sign but only half of the right size, as if the labels were -0.5 "
    "and +0.5.",
    hint="How far apart are 0 and 1? How far apart are -1 and +1?",
)
def centred(outcomes, y_pred):
    return (outcomes - 0.5) * y_pred


@exercise.wrong(
    "classes-swapped",
    "Every margin has the opposite sign, so the model's best calls look like its worst.",
    hint="A patient recovered, and their score was +5. Was the model right?",
)
def swapped(outcomes, y_pred):
    return np.where(outcomes == 1, -y_pred, y_pred)


@exercise.wrong(
    "signs-only",
    "You say whether each score is right or wrong, but not by how much. A margin keeps the size of "
    "the score.",
    hint="Which is the worse miss for a patient who recovered: a score of -0.1, or of -5?",
)
def signs(outcomes, y_pred):
    return np.where(outcomes == 1, 1, -1) * np.sign(y_pred)


@exercise.wrong(
    "rewrites-the-scores",
    "The margins are right, but you write them into the caller's `y_pred`. The clinic's scores "
    "are now wrong for every patient who did not recover.",
    hint="`a = b` makes no copy, so assigning to `a[...]` changes both. Build a new array.",
)
def in_place(outcomes, y_pred):
    margins = y_pred
    margins[outcomes == 0] = 0 - y_pred[outcomes == 0]
    return margins


@exercise.wrong(
    "rewrites-the-outcomes",
    "You write -1 into the caller's `outcomes`. That changes the clinic's records, and an array "
    "of booleans or unsigned bytes cannot hold -1 anyway.",
    hint="Assigning to `outcomes[...]` keeps its type and makes no copy. Build a new array.",
)
def relabelled(outcomes, y_pred):
    outcomes[outcomes == 0] = -1
    return outcomes * y_pred


@exercise.wrong(
    "copy-keeps-the-type",
    "Your margins are right for floats and signed integers, but not for booleans or unsigned "
    "bytes. Those types cannot hold -1, and nor can a copy of them.",
    hint="What is the `dtype` of the array into which you put -1?",
)
def copied(outcomes, y_pred):
    labels = outcomes.copy()
    labels[labels == 0] = -1
    return labels * y_pred


@exercise.right
def chosen(outcomes, y_pred):
    return np.where(outcomes, y_pred, -y_pred)


@exercise.right
def float_factor(outcomes, y_pred):
    return 2 * (outcomes - 0.5) * y_pred


@exercise.right
def looped(outcomes, y_pred):
    return [s if outcome else -s for outcome, s in zip(outcomes, y_pred, strict=True)]
