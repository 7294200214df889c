"""Too good to be true

How well do some scores put the +1 rows above the -1 rows? Take every pair of one +1 row and one -1
row, and count how often the +1 row is ahead. That share is the **AUC**: 1 for a perfect order, and
one half for guessing. (The name means "area under the curve", but you will not need the curve.)

There are a great many pairs, so this version sorts the rows once and counts as it goes. On scores
drawn at random, it agrees with a well-known library to the last digit or two.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import rankdata
from strategies import LABELS, around, decimals, vectors

from bughunt.suite import Exercise, as_numbers, expect_close
from surrogates.ranking import auc as reference

exercise = Exercise(
    reference=reference,
    topic="ranking",
    contract="""
    `auc(y, y_pred)` returns one number: the chance that a +1 row picked at random is placed above a
    -1 row picked at random, when the higher score goes above and a fair coin decides between equal
    scores. Work that chance out exactly, with no random numbers. Both labels occur, and scores lie
    between -30 and 30. It need not be fast: there are at most a few hundred rows.
    """,
    evidence="""
    Here is a file with all of its -1 rows first, as files often are. We make a model's scores
    coarser and coarser by rounding them, until every row gets 0. Rounding throws information
    away, so the AUC should drift towards that of guessing. Then we do it all again with the file
    read backwards, which should make no difference.

    ```python
    y = np.repeat([-1.0, 1.0], 150)
    y_pred = 0.5 * y + np.random.default_rng(0).normal(size=300)
    steps = np.geomspace(0.01, 10, 30)
    coarse = [step * np.round(y_pred / step) for step in steps]
    curves = {
        "as filed": [auc(y, scores) for scores in coarse],
        "read backwards": [auc(y[::-1], scores[::-1]) for scores in coarse],
    }
    print(f"a model that gives every row 0: AUC {auc(y, np.zeros(300)):.2f}")

    (ax,) = plots.panels(width=6)
    plots.lines(ax, steps, curves, "scores rounded to a multiple of", "auc")
    ax.set(xscale="log", ylim=(-0.05, 1.05));
    ```
    """,
    hints=[
        "Take two rows with the same score, one of each label. What should the AUC be? What do you "
        "get, in each of the two orders?",
        "After the sort, the function looks only at positions. What decides the positions of rows "
        "whose scores are equal?",
        "No order of the rows can express a tie. Compare the scores themselves, pair by pair, and "
        "give a level pair what a coin would give it on average.",
    ],
    explanation="""
    Sorting has to put equal scores in some order, and a stable sort keeps the order of the file.
    With the -1 rows first, every tie counted as a win, and a model that knew nothing scored a
    perfect 1. The labels had leaked in through the row numbers. A tie is worth half a win: compare
    the pairs directly, or give tied rows the mean of their ranks.

    Random floats almost never tie, so they could not show this. Real scores often do: those of
    trees, of saturated sigmoids and of untrained models. Two laws catch it: the order of the rows
    must not matter, and a constant must score one half.
    """,
)


@exercise.starter(
    "ties-follow-the-file",
    "Between equal scores, the row that comes later counts as the higher. So a tie is a win or a "
    "loss according to the order of the rows.",
)
def auc(y, y_pred):
    ordered = y[np.argsort(y_pred, kind="stable")]
    negatives_below = np.cumsum(ordered < 0)
    wins = np.sum(negatives_below[ordered > 0])
    return wins / (np.sum(y > 0) * np.sum(y < 0))


@st.composite
def files(draw):
    y = np.array(draw(st.permutations([1.0, -1.0, *draw(st.lists(LABELS, max_size=5))])))
    scores = draw(st.sampled_from([decimals(-1, 2, 0), decimals(-1, 1, 1), decimals(-30, 30, 1)]))
    return {"y": y, "y_pred": draw(vectors(scores, len(y)))}


LABEL_LISTS = st.sampled_from([[-1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0, 1.0, 1.0]])


@given(file=files())
def test_value(answer, file):
    """It is the share of pairs that the +1 row wins, with a coin for equal scores."""
    expect_close(answer(**file), reference(**file))


@given(labels=LABEL_LISTS, score=st.sampled_from([0.0, 2.5]))
def test_constant(answer, labels, score):
    """A model that gives every row the same score gets one half."""
    expect_close(answer(np.array(labels), np.full(len(labels), score)), 0.5)


@given(labels=LABEL_LISTS, step=st.sampled_from([0.0, 1.0]))
def test_row_order(answer, labels, step):
    """Reading the rows backwards changes nothing."""
    y, y_pred = np.array(labels), step * (np.arange(len(labels)) // 2)
    backwards = as_numbers(answer(y[::-1].copy(), y_pred[::-1].copy()))
    expect_close(answer(y, y_pred), backwards, "Expected is your result for the rows reversed.")


@given(labels=LABEL_LISTS, sign=LABELS)
def test_extremes(answer, labels, sign):
    """A perfect order gets 1, and its reverse gets 0."""
    y = np.array(labels)
    expect_close(answer(y, sign * (10 * y + np.arange(len(y)))), (1 + sign) / 2)


@given(score=around(1).filter(lambda score: score != 1), label=LABELS)
def test_near_tie(answer, score, label):
    """The narrowest lead is still a lead."""
    y, y_pred = np.array([label, -label]), np.array([score, 1.0])
    expect_close(answer(y, y_pred), reference(y, y_pred))


@exercise.wrong(
    "ties-win",
    "The order of the rows no longer matters, but every tie counts as a win. A model that gives "
    "all rows one score is still perfect.",
    hint="If a coin decides a level pair, how often does the +1 row come out above?",
)
def generous(y, y_pred):
    return np.mean(y_pred[y > 0][:, None] >= y_pred[y < 0])


@exercise.wrong(
    "ties-lose",
    "The order of the rows no longer matters, but every tie counts as a loss. A model that gives "
    "all rows one score gets 0, as if it had everything backwards.",
    hint="If a coin decides a level pair, how often does the +1 row come out above?",
)
def harsh(y, y_pred):
    return np.mean(y_pred[y > 0][:, None] > y_pred[y < 0])


def share_of_decided(y, y_pred, if_none):
    leads = y_pred[y > 0][:, None] - y_pred[y < 0]
    return np.mean(leads[leads != 0] > 0) if leads.any() else if_none


@exercise.wrong(
    "ties-left-out",
    "You leave tied pairs out altogether. Then a model that ties on all pairs but one can be "
    "perfect, and one that ties on all of them has no AUC.",
    hint="Every pair belongs in the divisor. What does a tied one add to the wins?",
)
def decided_only(y, y_pred):
    return share_of_decided(y, y_pred, np.nan)


@exercise.wrong(
    "ties-follow-the-file-backwards",
    "Ties are still settled by the order of the rows, only now the earlier row counts as higher.",
    hint="Any sort has to put one of two equal rows first. Can you do without their positions?",
)
def other_way(y, y_pred):
    ordered = y[np.argsort(-y_pred, kind="stable")]
    return np.cumsum(ordered > 0)[ordered < 0].sum() / (np.sum(y > 0) * np.sum(y < 0))


@exercise.wrong(
    "near-ties-halved",
    "Ties get half a win, but so do scores that are merely close. The AUC depends on the order "
    "alone, however narrow a lead is.",
    hint="This is one of the rare places where exact equality of floats is what you want.",
)
def fuzzy(y, y_pred):
    above, below = y_pred[y > 0][:, None], y_pred[y < 0]
    return np.mean(np.where(np.isclose(above, below), 0.5, above > below))


@exercise.wrong(
    "constant-as-a-special-case",
    "A model that gives every row the same score gets one half now. But when only some of the "
    "scores are equal, the order of the rows still settles their ties.",
    hint="Try three rows, two of which share a score. What is each pair worth?",
)
def special_case(y, y_pred):
    if np.ptp(y_pred) == 0:
        return 0.5
    position = rankdata(y_pred, "ordinal")
    return np.mean(position[y > 0][:, None] > position[y < 0])


@exercise.wrong(
    "ties-left-out-or-zero",
    "You leave tied pairs out altogether. Then a model that ties on all pairs but one can be "
    "perfect, and one that ties on all of them gets 0.",
    hint="Every pair belongs in the divisor. What does a tied one add to the wins?",
)
def decided_or_zero(y, y_pred):
    return share_of_decided(y, y_pred, 0.0)


@exercise.wrong(
    "ties-left-out-or-half",
    "A model that ties on every pair gets one half now, but otherwise you leave tied pairs out. "
    "Then a model that ties on all pairs but one can be perfect.",
    hint="Every pair belongs in the divisor. What does a tied one add to the wins?",
)
def decided_or_half(y, y_pred):
    return share_of_decided(y, y_pred, 0.5)


@exercise.right
def by_mean_ranks(y, y_pred):
    positives, negatives = np.sum(y > 0), np.sum(y < 0)
    wins = rankdata(y_pred)[y > 0].sum() - positives * (positives + 1) / 2
    return wins / (positives * negatives)


@exercise.right
def by_searching(y, y_pred):
    negatives = np.sort(y_pred[y < 0])
    counts = [np.searchsorted(negatives, y_pred[y > 0], side) for side in ("left", "right")]
    return np.mean(counts) / len(negatives)


@exercise.right
def looped(y, y_pred):
    points = [(np.sign(a - b) + 1) / 2 for a in y_pred[y == 1] for b in y_pred[y == -1]]
    return sum(points) / len(points)
