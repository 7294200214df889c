"""Millimetres for metres

This function is the logistic loss, copied straight from the definition. It has been right on
every row for months.

Today a few measurements arrived in millimetres instead of metres. Their scores are huge, and the
list of losses is exactly where you would look to find such rows, and to see which is the worst.
So leave the scores as they are: the loss has to cope with them.
"""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import expit, log_expit
from strategies import LABELS, MARGINS, decimals, label_and_margin, rows

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.likelihood import row_losses as reference

exercise = Exercise(
    reference=reference,
    topic="stability",
    facets=label_and_margin,
    contract="""
    `row_losses(y, y_pred)` returns the logistic loss of each row, in natural logarithms. Labels
    are -1 or +1, and scores lie from -1,000,000 to 1,000,000. A warning from NumPy is not held
    against you, so long as the values are right.
    """,
    evidence="""
    NumPy would print a warning here. In a long training log it is easily missed, so we silence it
    and look at the values.

    ```python
    y = np.array([1.0, -1.0, 1.0, -1.0, 1.0])
    scores = np.array([2.0, 0.5, 1500.0, 800.0, -2400.0])
    margins = np.linspace(-1500, 500, 401)
    with np.errstate(all="ignore"):
        losses = row_losses(y, scores)
        curve = row_losses(np.ones(len(margins)), margins)

    print("label     score       loss")
    for label, score, loss in zip(y, scores, losses):
        print(f"{label:+5.0f} {score:9.1f} {loss:10.3f}")

    (ax,) = plots.panels(width=6)
    plots.lines(ax, margins, {"row_losses": curve}, "margin m", "loss")
    ax.set(xlim=(-1500, 500), ylim=(-50, 1550))
    plt.show()
    ```

    The curve should cross the whole plot. You can see where it is heading, so the true values are
    nothing special.
    """,
    hints=[
        "On paper, what is `log(1 + exp(1000))`, to the nearest whole number? Does that fit in a "
        "float?",
        "Work from the inside out, for a margin of -1000. Which step is the first that a float "
        "cannot hold? `np.log1p` and `expit` do not avoid that step.",
        "Take the larger of the two terms out of the logarithm, so `exp` never sees a positive "
        "number. NumPy also has a function for the logarithm of a sum of two exponentials.",
    ],
    explanation="""
    `exp` **overflows** to `inf` above 709.8, and the logarithm cannot bring it back. But
    `log(1 + exp(a))` equals `a + log(exp(-a) + 1)`, so you can always choose the form whose
    exponent is not positive. `np.logaddexp(0, -m)` and SciPy's `-log_expit(m)` choose for you.

    Clipping is the tempting repair, and it is worse than the bug. An `inf` at least gets noticed.
    A clipped loss is finite, plausible and flat, so the worst rows all look alike and have no
    slope to learn from. Test for the right value, and not just for a finite one.
    """,
)


@exercise.starter(
    "overflows",
    "Below a margin of about -710 your loss is `inf`. The true loss is an ordinary number, but the "
    "exponential on the way to it is too large for a float.",
)
def row_losses(y, y_pred):
    margins = y * y_pred
    return np.log(1 + np.exp(-margins))


LARGE = st.sampled_from([1000.0, 40.0, 709.0, 710.0, 746.0, 1e6]) | decimals(30, 2000, 0)


@given(batch=rows(MARGINS | LARGE.map(lambda size: -size) | LARGE))
@example(batch={"y": np.array([1.0]), "y_pred": np.array([-1000.0])})
def test_losses(answer, batch):
    """Each row gets its logistic loss, however large its score."""
    expect_close(answer(**batch), reference(**batch))


@given(label=LABELS, size=LARGE)
def test_keeps_growing(answer, label, size):
    """Far on the wrong side, the loss goes on growing with the mistake."""
    y, y_pred = np.array([label, label]), -label * np.array([size / 2, size])
    bad, worse = as_numbers(answer(y, y_pred), (2,))
    if not 1.9 * bad < worse < 2.1 * bad:
        raise Broken(None, "a second loss about twice the first", f"{bad:.6g} and {worse:.6g}")


@given(batch=rows(MARGINS | decimals(-16, 16, 1)))
def test_ordinary_rows(answer, batch):
    """Ordinary rows still get their logistic loss."""
    expect_close(answer(**batch), reference(**batch))


@exercise.plot("margin of one row, against its loss", -1200, 1200)
def one_row(answer, margin):
    return answer(np.ones(1), np.array([margin]))[0]


@exercise.wrong(
    "clipped-at-500",
    "Your loss stops growing at 500. It is finite now, but a margin of -1000 should cost 1000, "
    "and all of the worst rows look alike.",
    hint="Far to the left, the curve is a straight line. Which line? Use it instead of a limit.",
)
def clip_500(y, y_pred):
    return np.log(1 + np.exp(-np.clip(y * y_pred, -500, 500)))


@exercise.wrong(
    "clipped-at-700",
    "Your loss stops growing at 700, just short of the overflow. Wherever a limit is put, the "
    "rows beyond it get a wrong loss with no slope.",
    hint="Far to the left, the curve is a straight line. Which line? Use it instead of a limit.",
)
def clip_700(y, y_pred):
    return np.log(1 + np.exp(np.minimum(-y * y_pred, 700)))


@exercise.wrong(
    "padded-probability",
    "Your loss levels off at 34.5, which is the surprise of a probability of 1e-15. Keeping the "
    "probability away from 0 hides the infinity, and gets many more rows wrong than before.",
    hint="Can you get from the margin to the loss without forming a probability?",
)
def padded(y, y_pred):
    return -np.log(np.clip(expit(y * y_pred), 1e-15, 1))


@exercise.wrong(
    "overflows-on-the-right",
    "Bad mistakes are right now, but a row that is very right costs `inf`. You have moved the "
    "large exponential to the other side.",
    hint="You have one form that is safe for each sign of the margin. Can you use both?",
)
def mirrored(y, y_pred):
    margins = y * y_pred
    return np.log(1 + np.exp(margins)) - margins


@exercise.wrong(
    "ramp-only",
    "You return the two straight lines that the loss approaches. They are right far from 0, but "
    "they miss the bend between them.",
    hint="At `m = 0` the loss is `log(2)`. What is left when you take your ramp from the loss?",
)
def ramp(y, y_pred):
    return np.maximum(0, -y * y_pred)


@exercise.wrong(
    "charges-right-rows",
    "Nothing overflows, but the curve faces the wrong way: right rows are charged, and mistakes "
    "go free.",
    hint="What should a margin of +1000 cost? Check the sign in the exponent.",
)
def flipped(y, y_pred):
    return np.logaddexp(0, y * y_pred)


@exercise.wrong(
    "constant-added",
    "Your loss levels off at 34.5, as it does when 1e-15 is added to the probability. That hides "
    "the infinity, and gets many more rows wrong than before.",
    hint="Can you get from the margin to the loss without forming a probability?",
)
def added(y, y_pred):
    return -np.log(expit(y * y_pred) + 1e-15)


@exercise.wrong(
    "infinity-replaced",
    "Where the loss was `inf`, it is now the largest float. That is finite, but no nearer to the "
    "true loss, and the worst rows still look alike.",
    hint="Far to the left, the curve is a straight line. Which line?",
)
def replaced(y, y_pred):
    return np.nan_to_num(np.log(1 + np.exp(-y * y_pred)))


@exercise.wrong(
    "wider-float",
    "Your loss is right down to a margin of about -11,000, and is `inf` beyond. A wider type of "
    "float only moves the overflow.",
    hint="Can you arrange that `exp` never sees a large positive number?",
)
def extended(y, y_pred):
    # The limit of `np.longdouble` on x86, written out because that type varies by platform.
    return np.where(y * y_pred < -11356, np.inf, np.logaddexp(0, -y * y_pred))


@exercise.wrong(
    "one-for-its-logarithm",
    "Nothing overflows, but a row that is very right costs 1 and not 0. You compute `log(exp(1) + "
    "exp(-m))`.",
    hint="`np.logaddexp` takes the exponential of both arguments. Which exponent gives 1?",
)
def from_one(y, y_pred):
    return np.logaddexp(1, -y * y_pred)


@exercise.right
def by_logaddexp(y, y_pred):
    return np.logaddexp(0, -y * y_pred)


@exercise.right
def by_log_expit(y, y_pred):
    return -log_expit(y * y_pred)


@exercise.right
def switched(y, y_pred):
    margins = y * y_pred
    return np.where(margins < -30, -margins, np.log(1 + np.exp(-margins)))


@exercise.right
def looped(y, y_pred):
    return [np.log(1 + np.exp(-m)) if m > 0 else np.log(1 + np.exp(m)) - m for m in y * y_pred]
