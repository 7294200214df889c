"""Platt scaling

Counting labels in bins gives a staircase, and needs many rows for each step. **Platt scaling** fits
just two numbers: it looks for the curve `expit(slope * score + intercept)` that best fits a set
of days that the model was not trained on. Each day has a **target** `t`, the probability that the
curve should aim at, and a forecast `p` costs the **cross-entropy**,
`-t * log(p) - (1 - t) * log(1 - p)`. So that a few days cannot make the curve certain, the targets
are a little inside 0 and 1.

The cell has two functions. `fit_sigmoid` is a small optimiser, and you can trust it. `platt` gives
confident forecasts that rise with the score, and everyone is pleased with them.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from bughunt.suite import Exercise, as_numbers, expect_at_least, expect_close
from surrogates.calibration import fit_sigmoid
from surrogates.calibration import platt as reference

TOLERANCE = 1e-3

exercise = Exercise(
    reference=reference,
    topic="calibration",
    tolerance=(TOLERANCE, 0.0),
    contract="""
    `platt(y, y_pred, new_scores)` fits the curve to the rows `y` and `y_pred`, and returns its
    value at each of `new_scores`. If `P` rows have the label +1 and `N` have -1, their targets are
    `(P + 1) / (P + 2)` and `1 / (N + 2)` respectively. The fit minimises the total cross-entropy,
    with no penalty. Both labels occur, scores lie between -5 and 5, and those in `y_pred` are not
    all equal. Any optimiser will do: probabilities are compared to within 0.001.
    """,
    evidence="""
    Calibrate on one set of days, and judge on another. Then try a control experiment: shuffle the
    labels, so that the scores say nothing about them. An honest forecast can then do no better than
    to stay near the base rate.

    ```python
    y, y_pred = forecasts.rain()
    y_new, new_scores = forecasts.rain(seed=2)
    forecasts.reliability(y_new, {"platt": platt(y, y_pred, new_scores)})

    shuffled = np.random.default_rng(0).permutation(y)
    print(f"base rate: {np.mean(y > 0):.2f}")
    control = platt(shuffled, y_pred, np.array([-1.0, 0.0, 1.0]))
    print("with shuffled labels, the forecasts at scores of -1, 0 and 1:", np.round(control, 2))
    ```
    """,
    hints=[
        "Shuffling the labels should ruin the fit. How much did it change the forecasts?",
        "Follow `y` through `platt`. It sets the two target values. What decides which row gets "
        "which?",
        "A model always agrees with itself. A calibrator has to learn how often the model is "
        "wrong, and only what really happened on each day can teach it that.",
    ],
    explanation="""
    The targets were handed out by the sign of the score, so the curve was fitted to the model's own
    predictions. By that standard the model is never wrong, and the best curve is nearly a step:
    certain of rain on one side of 0, and of none on the other. The labels were only counted, which
    is why the function seemed to use them.

    Shuffling the labels is a control experiment that works on anything that learns. If the result
    is just as confident afterwards, it was not learning from the labels.
    """,
)


@exercise.starter(
    "fits-own-predictions",
    "The curve is fitted to the signs of the scores, not to what happened. The model always agrees "
    "with itself, so the forecasts are confident whatever the labels say.",
)
def platt(y, y_pred, new_scores):
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    high, low = (positives + 1) / (positives + 2), 1 / (negatives + 2)
    targets = np.where(y_pred > 0, high, low)
    slope, intercept = fit_sigmoid(y_pred, targets)
    return expit(slope * new_scores + intercept)


def days(labels, scores, new_scores):
    y = np.array([1.0 if sign == "+" else -1.0 for sign in labels])
    return {"y": y, "y_pred": np.array(scores, float), "new_scores": np.array(new_scores, float)}


# A fit costs as much as a hundred closed forms, so every law draws on these few calls.
# New scores stay among the fitted ones: beyond them, an optimiser's last digits are magnified.
UNRELATED = [
    days("+-+-", [-1, -1, 1, 1], [-1, 1]),
    days("-+-", [-1, 0, 1], [0.5]),
    days("++-++-", [-2, -2, -2, 1, 1, 1], [-2, 0, 1]),
]
RISING = [
    days("-+", [1, 2], [1, 2]),
    days("--+", [-1, 0.5, 2], [-1, 0, 2]),
    days("-+-++", [-2, -1, 0, 1, 2], [-1.5, 0.5, 2]),
    days("+---", [-0.5, -2, -1, -3], [-2, -1]),
    days("--------+---", [-1] * 6 + [1] * 6, [-1, 0, 1]),
    days("--+-+-+", [-0.3, -0.2, 0.1, 0.2, 0.4, -0.1, -0.1], [-0.2, 0, 0.3]),
    days("------++++", [-5, -4, -3, -2, -1, 0.5, 1, 2, 4, 5], [-5, 0, 1, 5]),
]
AGREEING = [days("--+++", [-2, -1, 1, 2, 3], [-1, 0, 2.5])]
FALLING = [days("+-", [-1, 1], [1]), days("++-+--", [-3, -1, 0, 1, 2, 4], [2, -2, 0])]


def season(seed):
    """More days, whose scores differ in spread, centre and how much they say."""
    chance = np.random.RandomState(seed)
    centre, spread, slope = chance.uniform([-1, 0.5, -1], [1, 4, 1.5])
    scores = np.round(centre + spread * chance.uniform(-1, 1, 8 + seed), 1)
    wet = chance.uniform(size=len(scores)) < expit(slope * (scores - centre) / spread)
    wet[:2] = True, False
    return days(np.where(wet, "+", "-"), scores, scores[:3])


SEASONS = [season(seed) for seed in range(24)]


def expect_fit(answer, batch):
    expect_close(answer(**batch), reference(**batch), atol=TOLERANCE, rtol=0)


@given(batch=st.sampled_from(RISING + AGREEING + FALLING + UNRELATED + SEASONS))
def test_fit(answer, batch):
    """The forecasts lie on the curve that best fits the targets."""
    expect_fit(answer, batch)


@given(batch=st.sampled_from(UNRELATED))
def test_unrelated(answer, batch):
    """If the scores say nothing about the labels, every forecast is near the base rate."""
    base_rate = np.full(len(batch["new_scores"]), np.mean(batch["y"] > 0))
    expect_close(answer(**batch), base_rate, "Within 0.06 is near enough.", atol=0.06, rtol=0)


@given(batch=st.sampled_from(RISING + AGREEING + FALLING[1:]))
def test_order(answer, batch):
    """The forecasts rise with the score if the labels do, and fall if the labels do."""
    forecast = as_numbers(answer(**batch), batch["new_scores"].shape)
    towards_rain = np.sign(np.cov(batch["y"], batch["y_pred"])[0, 1]) * batch["new_scores"]
    steps = np.diff(forecast[np.argsort(towards_rain)])
    note = "These are the steps between your forecasts, from the driest score to the wettest."
    expect_at_least(steps, np.full(len(steps), TOLERANCE), note)


@exercise.wrong(
    "hard-targets",
    "You fit the true labels, but with targets of exactly 0 and 1. When the classes do not "
    "overlap, the slope then grows without limit, and a few rows make the forecast certain.",
    hint="The two softened values in the starter were right. Only the choice between them was not.",
)
def hard(y, y_pred, new_scores):
    slope, intercept = fit_sigmoid(y_pred, (y + 1) / 2)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "fits-correctness",
    "Your high target goes to the rows that the model got right. That estimates the chance of "
    "being right, where the contract asks for the chance of the label +1.",
    hint="Take a dry day with a score of -3. Should it pull the forecast of rain up, or down?",
)
def by_margin(y, y_pred, new_scores):
    targets = np.where(y * y_pred > 0, 1 - 1 / (np.sum(y > 0) + 2), 1 / (np.sum(y < 0) + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "chance-of-dry",
    "Your forecasts are the chance of the label -1: each is one minus what it should be.",
    hint="Which label gets the high target? And which sign goes into the last sigmoid?",
)
def mirrored(y, y_pred, new_scores):
    targets = np.where(y < 0, 1 / (np.sum(y < 0) + 2), 1 - 1 / (np.sum(y > 0) + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    return 1 / (1 + np.exp(slope * new_scores + intercept))


@exercise.wrong(
    "no-fit",
    "You return the plain sigmoid of the new scores. It learns nothing from the labels, and it "
    "changes whenever the scores are rescaled.",
    hint="Keep the fit. Look at what it is asked to aim at.",
)
def plain_sigmoid(y, y_pred, new_scores):
    return expit(new_scores)


@exercise.wrong(
    "predictions-throughout",
    "The labels no longer play any part: both the targets and the counts come from the signs of "
    "the scores.",
    hint="The counts and the targets did disagree. Which of the two was looking at what happened?",
)
def consistent(y, y_pred, new_scores):
    wet = y_pred > 0
    targets = np.where(wet, 1 - 1 / (np.sum(wet) + 2), 1 / (np.sum(y_pred < 0) + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "labels-as-targets",
    "You hand the optimiser a target below 0. A target is a probability, and a label is not.",
    hint="Keep the starter's two target values. What should choose between them?",
)
def raw_labels(y, y_pred, new_scores):
    slope, intercept = fit_sigmoid(y_pred, y)
    return expit(slope * new_scores + intercept)


SAME_SCORE = "A dry day and a wet day both have a score of 2. Which targets do they get?"


@exercise.wrong(
    "targets-swapped",
    "You have swapped the two targets, but shuffling the labels still changes nothing. The targets "
    "now fall as the score rises, whatever happened on the day.",
    hint=SAME_SCORE,
)
def swapped(y, y_pred, new_scores):
    targets = np.where(y_pred > 0, 1 / (np.sum(y < 0) + 2), 1 - 1 / (np.sum(y > 0) + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "zero-changes-sides",
    "You changed only the target of a score of exactly 0. Shuffling the labels still changes "
    "nothing.",
    hint=SAME_SCORE,
)
def zero_is_wet(y, y_pred, new_scores):
    targets = np.where(y_pred < 0, 1 / (np.sum(y < 0) + 2), 1 - 1 / (np.sum(y > 0) + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "wet-days-aim-low",
    "The labels choose the targets now, but the wrong way round: wet days get the low target, and "
    "dry days the high one.",
    hint="A target is a chance of rain. Should it be near 1 or near 0 on a day when it rained?",
)
def labels_swapped(y, y_pred, new_scores):
    targets = np.where(y > 0, 1 / (np.sum(y < 0) + 2), 1 - 1 / (np.sum(y > 0) + 2))
    slope, intercept = fit_sigmoid(y_pred, targets)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "fit-runs-backwards",
    "Your curve is fitted to predict the sign of the score from the label. A forecast has to go "
    "the other way: it knows the score, and not yet the label.",
    hint="The curve will be given new scores. What should it be given while it is fitted?",
)
def from_labels(y, y_pred, new_scores):
    targets = np.where(y_pred > 0, 1 - 1 / (np.sum(y > 0) + 2), 1 / (np.sum(y < 0) + 2))
    slope, intercept = fit_sigmoid(y, targets)
    return expit(slope * new_scores + intercept)


@exercise.wrong(
    "labels-on-both-sides",
    "Your curve is fitted to predict the labels from the labels. The scores in `y_pred` play no "
    "part, so it cannot learn what a score is worth.",
    hint="The targets are right. Which of `fit_sigmoid`'s two arguments was right to begin with?",
)
def labels_only(y, y_pred, new_scores):
    slope, intercept = fit_sigmoid(y, softened(y))
    return expit(slope * new_scores + intercept)


def softened(y):
    return np.array([(1 + (label > 0) * np.sum(y > 0)) / (np.sum(y == label) + 2) for label in y])


@exercise.right
def standardised(y, y_pred, new_scores):
    centre, spread = y_pred.mean(), y_pred.std()
    slope, intercept = fit_sigmoid((y_pred - centre) / spread, softened(y))
    return [float(expit(slope * (score - centre) / spread + intercept)) for score in new_scores]


@exercise.right
def by_scipy(y, y_pred, new_scores):
    targets = softened(y)

    def cross_entropy(line):
        z = line[0] * y_pred + line[1]
        return np.sum(np.logaddexp(0, z) - targets * z)

    return expit(np.polyval(minimize(cross_entropy, [0.0, 0.0]).x, new_scores))


@exercise.right
def by_bounded_steps(y, y_pred, new_scores):
    X, targets = np.vander(y_pred, 2), softened(y)
    step, line = 4 * np.linalg.pinv(X), np.zeros(2)
    for _ in range(100):
        line = line + step @ (targets - expit(X @ line))
    return expit(np.vander(new_scores, 2) @ line)
