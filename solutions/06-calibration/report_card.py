"""The forecaster's report card

A diagram is for people; a dashboard wants one number. The **calibration error** sorts the
forecasts into bins. In each bin it compares the number of wet days that were promised, which is the
sum of the probabilities, with the number that came. Lower is better.

Somebody has found that they can lower this error without improving their model.
"""

from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import LABELS, around, decimals, vectors

from bughunt.suite import Exercise, expect_close
from surrogates.calibration import calibration_error as reference

TOLERANCE = 1e-5

exercise = Exercise(
    reference=reference,
    topic="calibration",
    tolerance=(TOLERANCE, 0.0),
    contract="""
    `calibration_error(y, probabilities)` takes one or more rows, with probabilities from 0 to 1.
    There are four bins of equal width. Every row is in exactly one, and a row on the edge between
    two is in the higher. For each bin, take the absolute difference between the sum of its
    probabilities and its number of +1 labels. Return the total of these, divided by the number of
    rows, to within 0.00001.
    """,
    evidence="""
    Multiply the scores by more and more. The forecasts turn into flat claims of "rain" or "no
    rain", and these are wrong as often as ever, so the error should level off near the share of
    mistakes.

    ```python
    y, y_pred = forecasts.rain()
    scales = np.logspace(1, 4, 40)
    errors = [calibration_error(y, expit(scale * y_pred)) for scale in scales]
    mistakes = np.full(len(scales), np.mean(y * y_pred <= 0))
    print(f"share of mistakes {mistakes[0]:.3f}, error at the largest scale {errors[-1]:.3f}")

    (ax,) = plots.panels(width=6)
    series = {"calibration_error": errors, "share of mistakes": mistakes}
    plots.lines(ax, scales, series, "scores multiplied by", "error")
    ax.set(xscale="log", ylim=(0, 0.3));
    ```
    """,
    hints=[
        "What is `expit(40.0)`, exactly? What error should that forecast get on one dry day?",
        "Add up `inside.sum()` over the four bins. Does it always come to the number of rows?",
        "Each bin includes its lower edge and leaves its upper edge to the next bin. One bin has "
        "no next bin. Change that one, and leave the inner edges as they are.",
    ],
    explanation="""
    Every bin left its upper edge to the next, so a forecast of exactly 1 belonged to none. On
    paper a sigmoid never reaches 1, but in floating point it does, from a score of about 37. So
    the most reckless forecasts were dropped, while their rows still counted in the divisor, and
    the grade improved as the model got worse.

    Whenever code splits rows into groups, there is a law to test: the groups' sizes add up to the
    number of rows. Try it at both ends of the range, and on every edge.
    """,
)


@exercise.starter(
    "drops-certainty",
    "A forecast of exactly 1 falls into no bin, so being certain of rain and wrong costs nothing.",
)
def calibration_error(y, probabilities):
    edges = np.linspace(0, 1, 5)
    total = 0.0
    for k in range(4):
        inside = (edges[k] <= probabilities) & (probabilities < edges[k + 1])
        total += abs(probabilities[inside].sum() - (y[inside] > 0).sum())
    return total / len(y)


@st.composite
def days(draw):
    ends = st.sampled_from([1.0, 0.0, 0.999999, 0.000001])
    probabilities = draw(vectors(decimals(0, 1) | decimals(0, 1, 1) | ends))
    return {"y": draw(vectors(LABELS, len(probabilities))), "probabilities": probabilities}


def expect_error(answer, y, probabilities):
    y, probabilities = np.array(y), np.array(probabilities)
    expect_close(answer(y, probabilities), reference(y, probabilities), atol=TOLERANCE, rtol=0)


@given(batch=days())
def test_value(answer, batch):
    """It is the total gap between promised and actual wet days, per row."""
    expect_error(answer, **batch)


@given(label=LABELS, forecast=st.sampled_from([1.0, 0.0]))
def test_certain(answer, label, forecast):
    """One certain forecast has an error of 1 if it is wrong, and 0 if it is right."""
    expect_error(answer, [label], [forecast])


@given(forecast=st.sampled_from([(1.0, 0.8), (0.999999, 0.8), (0.0, 0.2), (0.000001, 0.2)]))
def test_ends(answer, forecast):
    """The most extreme forecasts share a bin with their neighbours."""
    expect_error(answer, [-1.0, 1.0], forecast)
    expect_error(answer, [1.0, -1.0], forecast)


@given(edge=around(0.25, 0.5, 0.75))
def test_edges(answer, edge):
    """A forecast on the edge between two bins is in the higher one only."""
    # A surplus cancels a shortfall only within a bin, so the neighbour shows where the edge went.
    for neighbour in (round(edge - 0.1, 2), round(edge + 0.1, 2)):
        expect_error(answer, [-1.0, 1.0], [edge, neighbour])


@exercise.wrong(
    "edges-counted-twice",
    "A forecast of 1 is counted now, but one that lies on an inner edge is counted in two bins.",
    hint="Which of your bins contain 0.5? Only one of the four needed to change.",
)
def closed(y, probabilities):
    total = 0.0
    for low, high in pairwise(np.linspace(0, 1, 5)):
        inside = (low <= probabilities) & (probabilities <= high)
        total += abs(np.sum((probabilities - (y > 0))[inside]))
    return total / len(y)


@exercise.wrong(
    "drops-zero",
    "The hole has moved to the other end: a forecast of exactly 0 is now in no bin. And rows on "
    "an inner edge go to the lower bin.",
    hint="Four bins have five edges, so one bin has to keep both of its own.",
)
def open_below(y, probabilities):
    surplus = probabilities - (y > 0)
    bins = np.ceil(4 * probabilities)
    return sum(abs(surplus[bins == k].sum()) for k in (1, 2, 3, 4)) / len(y)


@exercise.wrong(
    "fifth-bin",
    "Forecasts of exactly 1 are counted, but in a fifth bin of their own. They belong with the "
    "other forecasts from 0.75 up.",
    hint="Try forecasts of 0.8 and 1 together. Which bin does each of them land in?",
)
def extra_bin(y, probabilities):
    bins = np.digitize(probabilities, np.linspace(0, 1, 5))
    return np.abs(np.bincount(bins, probabilities - (y > 0))).sum() / len(y)


@exercise.wrong(
    "edges-go-down",
    "Every row is counted once, but a forecast on an inner edge now lands in the lower bin.",
    hint="If you stretched the range or shrank the forecasts, what became of 0.25, 0.5 and 0.75?",
)
def stretched(y, probabilities):
    bins = np.digitize(probabilities, np.linspace(0, 1 + 1e-9, 5))
    return np.abs(np.bincount(bins, probabilities - (y > 0))).sum() / len(y)


@exercise.wrong(
    "edges-moved-up",
    "Every row is counted once, but the inner edges have moved up: a forecast on one, or just "
    "above it, now lands in the lower bin.",
    hint="Print your edges. Only the last of them had to change.",
)
def stretched_further(y, probabilities):
    bins = np.digitize(probabilities, np.linspace(0, 1.0001, 5))
    return np.abs(np.bincount(bins, probabilities - (y > 0))).sum() / len(y)


@exercise.wrong(
    "no-bins",
    "You take each row's own gap. Then an honest 70% is charged on wet days and dry days alike: "
    "gaps have to be able to cancel within a bin.",
    hint="Two forecasts of 0.5, one wet day and one dry. Was the promise kept?",
)
def row_by_row(y, probabilities):
    return np.mean(np.abs(probabilities - (y > 0)))


def error_with_cap(y, probabilities, cap):
    lowered = np.minimum(probabilities, cap)
    return np.abs(np.bincount((4 * lowered).astype(int), lowered - (y > 0))).sum() / len(y)


# Answers are matched by their values, so each likely cap needs a wrong answer of its own.
CAP_ADVICE = (
    "Every row is in the right bin, but you lower the highest forecasts before you add them up, so "
    "the total is a little off."
)
CAP_HINT = "A forecast of 1 promised a whole wet day. Can you change the bin, and not the forecast?"


@exercise.wrong("forecasts-capped", CAP_ADVICE, hint=CAP_HINT)
def capped(y, probabilities):
    return error_with_cap(y, probabilities, 0.999)


@exercise.wrong("forecasts-capped-lower", CAP_ADVICE, hint=CAP_HINT)
def capped_lower(y, probabilities):
    return error_with_cap(y, probabilities, 0.99)


@exercise.wrong(
    "divides-by-rows-counted",
    "You divide by the number of rows that landed in a bin. The others are still left out, so "
    "being certain of rain and wrong still costs nothing.",
    hint="The divisor was right. Which bin should the missing rows be in?",
)
def fewer_rows(y, probabilities):
    kept = probabilities < 1
    bins, surplus = (4 * probabilities[kept]).astype(int), (probabilities - (y > 0))[kept]
    return np.abs(np.bincount(bins, surplus)).sum() / np.sum(kept)


@exercise.wrong(
    "certain-rows-ignored",
    "You work out the error as if the forecasts of exactly 1 had never been made, so being certain "
    "of rain and wrong still costs nothing.",
    hint="Every row belongs in the divisor, and in a bin. Which bin should those rows be in?",
)
def without_certain_rows(y, probabilities):
    kept = probabilities < 1
    return error_with_cap(y[kept], probabilities[kept], 1) if kept.any() else 0.0


@exercise.right
def open_top(y, probabilities):
    total = 0.0
    for low, high in pairwise([0, 0.25, 0.5, 0.75, np.inf]):
        inside = (low <= probabilities) & (probabilities < high)
        if inside.any():
            total += inside.mean() * abs(probabilities[inside].mean() - np.mean(y[inside] == 1))
    return total


@exercise.right
def looped(y, probabilities):
    surplus = [0.0] * 4
    for label, p in zip(y, probabilities, strict=True):
        surplus[min(int(4 * p), 3)] += p - (label + 1) / 2
    return sum(map(abs, surplus)) / len(y)


@exercise.right
def by_histogram(y, probabilities):
    promised, _ = np.histogram(probabilities, 4, (0, 1), weights=probabilities)
    came, _ = np.histogram(probabilities[y > 0], 4, (0, 1))
    return np.abs(promised - came).sum() / y.size


@exercise.right
def just_below_one(y, probabilities):
    return error_with_cap(y, probabilities, 0.999999)
