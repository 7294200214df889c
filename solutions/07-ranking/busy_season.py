"""A tug of war

Now to train. The results have been rewritten as a list of winners and a list of losers. Each game
**pulls** its winner up and its loser down by the same amount: the probability that the scores gave
to the other result. An upset pulls hard, and a foregone conclusion hardly at all.

The author checked this function on a small example, by nudging each score and measuring how the
cost changed. The two agreed to eight digits.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pairings import games
from scipy.special import expit

from bughunt.suite import Exercise, as_numbers, expect_close
from surrogates.ranking import ranknet_direction as reference

exercise = Exercise(
    reference=reference,
    topic="ranking",
    contract="""
    `ranknet_direction(scores, winners, losers)` takes one score for each player, from -15 to 15,
    and one or more games: in game `k`, player `winners[k]` beat another player, `losers[k]`. Any
    list of games is allowed. The cost is the sum over the games of the logistic loss of the
    winner's lead. Return its descent direction: minus its gradient, with one entry for each player.
    """,
    evidence="""
    With 400 games to learn from, the scores should land near the true strengths. And since every
    game gives to one player what it takes from another, the direction should add up to zero.

    ```python
    winners, losers = league.results()
    for games in (1, 3, 10, 400):
        total = np.sum(ranknet_direction(league.STRENGTHS, winners[:games], losers[:games]))
        print(f"games: {games:3}   the direction adds up to {abs(total):.3f}")
    league.against_truth(league.rate(ranknet_direction, winners, losers))
    ```
    """,
    hints=[
        "All the scores are 0, and player 0 beats both player 1 and player 2. How hard should "
        "player 0 be pulled? How hard are they?",
        "The pulls are right. Try `a = np.zeros(2)`, then `a[[0, 0]] += 1`, and look at `a`.",
        "Assigning through an array of indices writes to each place once, however often it is "
        "named. You need something that accumulates: a loop, or one of NumPy's tools for the job.",
    ],
    explanation="""
    `direction[winners] += pulls` reads all the old values, adds the pulls, and writes the results
    back. When a player is named twice, both results start from the same old value, and one
    overwrites the other. Out of a whole season, each player kept one win and one loss.
    `np.add.at`, `np.bincount` with weights, and a plain loop all count every game.

    The author's gradient check was a good test, on an input too small to fail: a single game. The
    smallest input is the place to start, but for code that gathers or scatters by index, the next
    one to try has a repeat in it.
    """,
)


@exercise.starter(
    "drops-repeats",
    "A player who wins several games is pulled up by only one of them, and likewise for losses. "
    "Updating through an array of indices does not add up its repeats.",
)
def ranknet_direction(scores, winners, losers):
    leads = scores[winners] - scores[losers]
    pulls = expit(-leads)
    direction = np.zeros(len(scores))
    direction[winners] += pulls
    direction[losers] -= pulls
    return direction


SEASONS = games().map(lambda drawn: dict(zip(("scores", "winners", "losers"), drawn, strict=True)))


def expect_direction(answer, scores, winners, losers, players=slice(None)):
    call = np.array(scores), np.array(winners), np.array(losers)
    expect_close(as_numbers(answer(*call), (len(scores),))[players], reference(*call)[players])


@given(season=SEASONS)
def test_direction(answer, season):
    """The direction is minus the gradient of the season's cost."""
    expect_direction(answer, **season)


@given(lead=st.sampled_from([0.0, 1.0, -2.0]), count=st.integers(2, 3))
def test_wins(answer, lead, count):
    """Player 0 is pulled up by every game that they win."""
    expect_direction(answer, [lead] + [0.0] * count, [0] * count, range(1, count + 1), 0)


@given(lead=st.sampled_from([0.0, 1.0, -2.0]), count=st.integers(2, 3))
def test_losses(answer, lead, count):
    """Player 0 is pulled down by every game that they lose."""
    expect_direction(answer, [lead] + [0.0] * count, range(1, count + 1), [0] * count, 0)


@given(lead=st.sampled_from([0.0, 1.0, -1.0, 15.0, -15.0]))
def test_one_game(answer, lead):
    """One game pulls its two players equally, and leaves a bystander alone."""
    expect_direction(answer, [lead, 0.0, 1.0], [0], [1])


@exercise.wrong(
    "losses-still-dropped",
    "Every win counts now, but a player who loses several games is pulled down by only one.",
    hint="The same thing happens on two lines. Does your direction add up to zero?",
)
def wins_only(scores, winners, losers):
    pulls = expit(scores[losers] - scores[winners])
    direction = np.bincount(winners, pulls, len(scores))
    direction[losers] -= pulls
    return direction


@exercise.wrong(
    "losers-pulled-up",
    "Every game counts now, but it pulls its loser up as well as its winner.",
    hint="What became of the minus sign on the losers' line?",
)
def both_up(scores, winners, losers):
    pulls = expit(scores[losers] - scores[winners])
    return np.bincount(winners, pulls, len(scores)) + np.bincount(losers, pulls, len(scores))


@exercise.wrong(
    "stops-at-the-last-player-named",
    "Your sums stop at the highest player number in each list, so they are too short whenever the "
    "last player has no win or no loss.",
    hint="How long is the result of `np.bincount`? It has an argument for this.",
)
def too_short(scores, winners, losers):
    pulls = expit(scores[losers] - scores[winners])
    return np.bincount(winners, pulls) - np.bincount(losers, pulls)


@exercise.wrong(
    "rematches-dropped",
    "Games against different opponents add up now, but when one player beats another more than "
    "once, only one of those games counts.",
    hint="A table indexed by winner and loser can be given the same place twice, too.",
)
def by_table(scores, winners, losers):
    table = np.zeros((len(scores), len(scores)))
    table[winners, losers] += expit(scores[losers] - scores[winners])
    return table.sum(axis=1) - table.sum(axis=0)


@exercise.wrong(
    "expected-results-pull",
    "Every game counts now, but the results that the scores expected pull hardest, and upsets "
    "hardly at all.",
    hint="The starter's pulls were right. How hard should a winner who leads by 10 be pulled?",
)
def backwards(scores, winners, losers):
    pulls = expit(scores[winners] - scores[losers])
    return np.bincount(winners, pulls, len(scores)) - np.bincount(losers, pulls, len(scores))


@exercise.wrong(
    "forced-to-zero",
    "Your direction adds up to zero only because you shift every player by the same amount. The "
    "pulls that were missing are still missing.",
    hint="Right pulls add up to zero by themselves. Follow one player who wins two games.",
)
def recentred(scores, winners, losers):
    up, down = np.zeros((2, len(scores)))
    up[winners] = down[losers] = expit(scores[losers] - scores[winners])
    return up - down - np.mean(up - down)


@exercise.wrong(
    "pulls-changed-instead",
    "Now the results that the scores expected pull hardest, and upsets hardly at all. And the "
    "pulls that were missing are still missing.",
    hint="The starter was right for one game, so its pulls were right. Try two games.",
)
def other_pulls(scores, winners, losers):
    up, down = np.zeros((2, len(scores)))
    up[winners] = down[losers] = expit(scores[winners] - scores[losers])
    return up - down


@exercise.wrong(
    "everyone-gets-every-pull",
    "Each winner and each loser gets the total pull of all the games, even those that they did not "
    "play in.",
    hint="Take two games between four different players. Which game should move player 0?",
)
def pooled(scores, winners, losers):
    players, total = np.arange(len(scores)), expit(scores[losers] - scores[winners]).sum()
    return total * np.isin(players, winners) - total * np.isin(players, losers)


@exercise.wrong(
    "wins-still-dropped",
    "Every loss counts now, but a player who wins several games is pulled up by only one.",
    hint="The same thing happens on two lines. Does your direction add up to zero?",
)
def losses_only(scores, winners, losers):
    pulls = expit(scores[losers] - scores[winners])
    direction = -np.bincount(losers, pulls, len(scores))
    direction[winners] += pulls
    return direction


@exercise.wrong(
    "mean-over-games",
    "Every game counts now, but you divide by the number of games. The cost is a sum, not a mean.",
    hint="List the same game twice. What should happen to the direction?",
)
def averaged(scores, winners, losers):
    pulls = expit(scores[losers] - scores[winners]) / len(winners)
    return np.bincount(winners, pulls, len(scores)) - np.bincount(losers, pulls, len(scores))


@exercise.wrong(
    "turned-round-instead",
    "Now a game pulls its winner down and its loser up. And the pulls that were missing are still "
    "missing.",
    hint="The starter was right for one game, so its signs were right. Try two games.",
)
def turned_round(scores, winners, losers):
    up, down = np.zeros((2, len(scores)))
    up[losers] = down[winners] = expit(scores[losers] - scores[winners])
    return up - down


@exercise.right
def by_bincount(scores, winners, losers):
    pulls, size = 1 - expit(scores[winners] - scores[losers]), len(scores)
    return np.bincount(winners, pulls, minlength=size) - np.bincount(losers, pulls, minlength=size)


@exercise.right
def as_a_linear_model(scores, winners, losers):
    X = np.eye(len(scores))[winners] - np.eye(len(scores))[losers]
    return X.T @ expit(-X @ scores)


@exercise.right
def looped(scores, winners, losers):
    direction = [0.0] * len(scores)
    for winner, loser in zip(winners, losers, strict=True):
        pull = 1 / (1 + np.exp(scores[winner] - scores[loser]))
        direction[winner] += pull
        direction[loser] -= pull
    return direction
