"""The league table

The season is over, and each player is to be told their place: 1 for the highest score, 2 for the
next, and so on. The function below has three tests, and passes them all: two players, a list that
is already in order, and a list in reverse.

Yet some players have written in to complain. Find scores for which their complaint is fair.
"""

import numpy as np

from bughunt.suite import Exercise

exercise = Exercise(
    kind="input",
    topic="ranking",
    contract="""
    `disputed_scores()` returns a list or flat array of 2 to 1,000 finite scores, all different, for
    which `places` gives some player the wrong place. Player `i` has the score `scores[i]`, and is
    told that their place is `places(scores)[i]`.
    """,
    evidence="""
    Read down the list as the players would. Is each place the one that the score deserves?

    ```python
    scores = np.array(disputed_scores(), dtype=float)
    for player, (score, place) in enumerate(zip(scores, places(scores))):
        print(f"player {player} scored {score:5g} and is given place {place}")
    ```
    """,
    hints=[
        "What does the first entry of `np.argsort(-scores)` tell you: something about the first "
        "player, or something about the first place?",
        "`places` answers 'who is in this place?' when it was asked 'which place is this player "
        "in?'. If two players simply trade places, the two answers are the same.",
        "Start from a list that is in order, and move players round in a ring, so that nobody "
        "just swaps with somebody else.",
    ],
    explanation="""
    `np.argsort` lists the players by place. We wanted the places by player, which is the inverse
    of that permutation: sorting it again, with `np.argsort(np.argsort(-scores)) + 1`, gives it.

    The two agree whenever the order undoes itself, that is, when it consists of swaps alone. That
    covers every list of two, every sorted list and every reversed list: just the tests that people
    write by hand. Even among the six orders of three players, only two expose the bug. Tidy inputs
    have symmetries, and bugs hide in them, so always try a shuffled one too.
    """,
)


@exercise.suspect
def places(scores):
    return np.argsort(-scores) + 1


@exercise.starter(
    "already-sorted",
    "Your scores are in order, or in reverse order, and `places` gets every such list right.",
)
def disputed_scores():
    return [9.0, 7.0, 4.0, 1.0]


def scores_from(answer):
    scores = np.asarray(answer())
    assert scores.ndim == 1 and scores.dtype.kind in "iuf", "Return one flat list of numbers."
    assert 2 <= len(scores) <= 1000, "There must be from 2 to 1,000 scores."
    assert np.isfinite(scores).all(), "Every score must be finite."
    scores = scores.astype(float)
    assert len(set(scores)) == len(scores), "No two scores may be equal."
    return scores


def test_valid(answer):
    """Your answer must be a list of different, finite scores."""
    scores_from(answer)


def test_exposes(answer):
    """Your scores must make `places` give some player the wrong place."""
    scores = scores_from(answer)
    if np.array_equal(places(scores), [1 + np.sum(scores > own) for own in scores]):
        assert len(scores) > 2, "Both players are given the right place."
        assert len(set(np.sign(np.diff(scores)))) > 1, "A sorted list gets the right places."
        raise AssertionError("These scores are out of order, but every place is still right.")


@exercise.solution
def ring_of_three():
    # The true places are 2, 3, 1. `places` says 3, 1, 2.
    return [2.0, 1.0, 3.0]


@exercise.wrong(
    "only-two-players",
    "Two players can stand in only two orders, and `places` gets both of them right.",
    hint="No choice of values will help. What else about the list can you change?",
)
def two_players():
    return [-5.0, 100.0]


@exercise.wrong(
    "only-swaps",
    "Your list is out of order, but swapping players in separate pairs would sort it from the "
    "highest down. `places` gets all such lists right.",
    hint="Try a list in which A stands in B's place, but B does not stand in A's.",
)
def one_swap():
    return [7.0, 9.0, 4.0, 1.0]


@exercise.wrong(
    "tied-scores",
    "Two of your scores are equal. Nobody has said what a tie should get, so it cannot show that "
    "`places` is wrong.",
    hint="This bug needs no special values. Only their order matters.",
)
def tied():
    return [3.0, 3.0, 1.0]


@exercise.right
def other_ring():
    return (1, 3, 2)


@exercise.right
def shuffled():
    return np.random.default_rng(0).normal(size=20)
