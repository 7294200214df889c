"""A cost for a season

Before training anything, we want a cost that can tell a good set of scores from a bad one. This one
is smooth and positive, it never overflows, and when all the scores are equal it charges `log(2)`
a game, just as a logistic loss should.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pairings import SCORES, games
from scipy.special import expit, log_expit
from strategies import LABELS, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.losses import logistic_loss
from surrogates.ranking import ranknet_cost as reference

exercise = Exercise(
    reference=reference,
    topic="ranking",
    contract="""
    `ranknet_cost(scores, first, second, y)` takes one score for each player, from -15 to 15, and
    one or more games. Game `k` was between the players `first[k]` and `second[k]`; `y[k]` is +1 if
    the first of them won, and -1 if the second did. It returns one number: the sum over the games
    of the logistic loss of the winner's lead in score. A lead can be negative.
    """,
    evidence="""
    We know the true strengths, so we can ask the cost what it thinks of them. Multiply them by a
    number: 1 gives the truth, 0 makes all the players equal, and -1 turns the league upside down.

    ```python
    first, second, y = league.season()
    factors = np.linspace(-2, 2, 41)
    costs = [ranknet_cost(factor * league.STRENGTHS, first, second, y) for factor in factors]
    print(f"the cost is lowest at a factor of {factors[np.argmin(costs)]:.1f}")

    (ax,) = plots.panels(width=6)
    plots.lines(ax, factors, {"ranknet_cost": costs}, "true strengths multiplied by", "cost")
    ```
    """,
    hints=[
        "Take one game, in which a player with a score of 3 plays first and beats one with a score "
        "of 0. Should that cost much or little? What does it cost?",
        "Work out `margins` by hand for that game. A good prediction has a positive margin.",
        "The label +1 speaks for one of the two players. The difference of scores has to be "
        "positive when that same player is ahead.",
    ],
    explanation="""
    The label was +1 when the *first* player won, but the difference measured how far the *second*
    was ahead. So every margin had the wrong sign, and the cost was lowest for the league upside
    down. Training on it would have converged beautifully, to the worst order there is.

    Equal scores cannot show this, since zero has no sign. Nor can a check of symmetry, or of the
    gradient: the reversed cost is a perfectly good cost for another problem. It takes one lopsided
    case whose answer you know. One pair must give the plain logistic loss of the winner's lead.
    """,
)


@exercise.starter(
    "loser-ahead",
    "Your cost is low when the loser is ahead. Every margin has the wrong sign, so the best scores "
    "by this cost put the league upside down.",
)
def ranknet_cost(scores, first, second, y):
    gaps = scores[second] - scores[first]
    margins = y * gaps
    return np.sum(np.logaddexp(0, -margins))


@st.composite
def seasons(draw):
    scores, first, second = draw(games())
    return {
        "scores": scores,
        "first": first,
        "second": second,
        "y": draw(vectors(LABELS, len(first))),
    }


def one_game(answer, scores, label):
    return as_numbers(answer(np.array(scores), np.array([0]), np.array([1]), np.array([label])))


@given(a=SCORES, b=SCORES, label=LABELS)
def test_one_game(answer, a, b, label):
    """One game costs the logistic loss of the winner's lead."""
    expect_close(one_game(answer, [a, b], label), logistic_loss(label * (a - b)))


@given(season=seasons())
def test_season(answer, season):
    """A season costs the sum of its games."""
    expect_close(answer(**season), reference(**season))


@given(lead=st.sampled_from([1.0, 0.1, 5.0]), label=LABELS)
def test_prefers_the_winner(answer, lead, label):
    """It costs less to have the winner ahead than behind."""
    ahead, behind = (one_game(answer, [sign * label * lead, 0.0], label) for sign in (1, -1))
    if not ahead < behind:
        actual = f"{ahead:.4g} when ahead, and {behind:.4g} when behind"
        raise Broken(None, "a lower cost when the winner is ahead", actual)


@exercise.plot("the winner's lead, against the cost of one game", -4, 4)
def curve(answer, lead):
    return one_game(answer, [lead, 0.0], 1.0)


@exercise.wrong(
    "negated-cost",
    "You changed the sign of the whole cost. It prefers the right order, but it is negative and "
    "has no floor, so it rewards ever larger leads and hardly minds an upset.",
    hint="The logistic loss was fine. Change what goes into it, and not what comes out.",
)
def negated(scores, first, second, y):
    return -np.sum(np.logaddexp(0, y * (scores[first] - scores[second])))


@exercise.wrong(
    "first-always-wins",
    "Your cost is right when the first player won, but it takes the first player for the winner of "
    "every game.",
    hint="What should happen to a game's margin when `y` is -1?",
)
def unlabelled(scores, first, second, y):
    return np.sum(np.logaddexp(0, scores[second] - scores[first]))


@exercise.wrong(
    "distance-not-lead",
    "You use the distance between the two scores, so the cost cannot tell which player is ahead.",
    hint="Swap the two scores of one game. Should its cost stay the same?",
)
def distance(scores, first, second, y):
    return np.sum(np.logaddexp(0, -y * np.abs(scores[first] - scores[second])))


@exercise.wrong(
    "mean-over-games",
    "Each game's cost is right now, but you average them where the contract asks for their sum.",
    hint="List the same game twice. What should happen to the cost?",
)
def averaged(scores, first, second, y):
    return np.mean(np.logaddexp(0, -y * (scores[first] - scores[second])))


@exercise.wrong(
    "higher-score-always-wins",
    "You take the player with the higher score for the winner of every game, so an upset costs as "
    "little as the expected result.",
    hint="A lead can be negative. When should it be?",
)
def never_upset(scores, first, second, y):
    return np.sum(np.logaddexp(0, -np.abs(scores[first] - scores[second])))


@exercise.wrong(
    "second-always-wins",
    "Your cost is right when the second player won, but it takes the second player for the winner "
    "of every game.",
    hint="The cost does need `y`. When `y` is +1, whose lead should the margin be?",
)
def label_dropped(scores, first, second, y):
    return np.sum(np.logaddexp(0, scores[first] - scores[second]))


@exercise.right
def other_sign(scores, first, second, y):
    return np.log1p(np.exp(y * (scores[second] - scores[first]))).sum()


@exercise.right
def by_winner(scores, first, second, y):
    winners, losers = np.where(y > 0, first, second), np.where(y > 0, second, first)
    return -log_expit(scores[winners] - scores[losers]).sum()


@exercise.right
def looped(scores, first, second, y):
    total = 0.0
    for a, b, label in zip(first, second, y, strict=True):
        total -= np.log(expit(label * (scores[a] - scores[b])))
    return total
