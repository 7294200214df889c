"""The code review

Some games end in a draw. A colleague has extended the cost to cover them, in `game_cost` below, and
the review is going badly. There are three objections:

- "The first term is a straight line. It goes as far below zero as you like."
- "The two players are treated differently: only one kind of win gets that term."
- "A draw between equal scores is a perfect prediction, and it still costs something."

Each reviewer has a patch ready. Before anyone touches the code, write the test that settles it.
Your test will be tried on this function, on its patched versions, and on others. Then believe the
result, whichever way it goes.
"""

import math

import numpy as np
from scipy.special import expit, log_expit

from bughunt.suite import Exercise

exercise = Exercise(
    kind="test",
    topic="ranking",
    contract="""
    `review(cost)` raises `AssertionError` for a wrong cost, and returns quietly for a right one.
    `cost(a, b, result)` takes three plain numbers: two scores from -15 to 15, and a result, which
    is +1 if the player with score `a` won, -1 if the other did, and 0 for a draw.

    For a win, a right cost is the logistic loss of the winner's lead. A draw counts as half a win
    for each player, so it costs the mean of what those two wins would cost. Right versions may
    differ from these values by rounding errors of up to 1e-9.
    """,
    evidence="""
    Here is what the function charges, and what your test makes of it and of one reviewer's patch.

    ```python
    gaps = np.linspace(-4, 4, 81)
    names = {1: "a won", -1: "b won", 0: "a draw"}
    curves = {name: [game_cost(gap, 0.0, result) for gap in gaps] for result, name in names.items()}
    (ax,) = plots.panels(width=6)
    plots.lines(ax, gaps, curves, "a - b", "game_cost")

    for version in (game_cost, patched_cost):
        try:
            review(version)
            print(f"{version.__name__}: passes your review")
        except AssertionError as error:
            print(f"{version.__name__}: fails your review. {error}")
    ```
    """,
    hints=[
        "Can you work out the right cost of any game from the contract alone, without reading "
        "`game_cost`?",
        "The test tries one result, with the winner ahead. Each objection is about another case. "
        "Which?",
        "Write the contract out in the slowest, plainest way that you can, and compare, with a "
        "tolerance. Try all three results, with either player ahead, by a little and by a lot, and "
        "with equal scores.",
    ],
    explanation="""
    `game_cost` was right all along. For any `d`, `log(1 + exp(d)) = d + log(1 + exp(-d))`. So when
    `b` wins, the straight line turns one player's logistic loss into the other's, and for a draw it
    goes half of the way. The line is negative only where the second term is larger still. And a
    draw between equals should cost `ln 2`: that is the lowest point of its curve, and only the
    slope matters to training. Every one of the patches would have planted a bug.

    Looking wrong is no more evidence than looking right. Write the definition out naively, compare
    on cases that reach every branch, and keep the test. It will protect the code from the next
    helpful reviewer.
    """,
)


@exercise.suspect
@exercise.accepts("reaches the contract's values by another formula")
def game_cost(a, b, result):
    return (1 - result) * (a - b) / 2 + np.logaddexp(0, b - a)


@exercise.suspect
@exercise.rejects("stops the straight line from going below zero")
def patched_cost(a, b, result):
    return max(0, (1 - result) * (a - b) / 2) + np.logaddexp(0, b - a)


@exercise.accepts("works with log-probabilities")
def cross_entropy(a, b, result):
    share = (1 + result) / 2
    return -share * log_expit(a - b) - (1 - share) * log_expit(b - a)


@exercise.accepts("is centred between the players, and rounds to ten places")
def centred(a, b, result):
    half = (a - b) / 2
    return round(float(np.logaddexp(half, -half) - result * half), 10)


@exercise.rejects("charges nothing for a draw between equal scores")
def free_draw(a, b, result):
    return 0.0 if result == 0 and a == b else (1 - result) * (a - b) / 2 + np.logaddexp(0, b - a)


@exercise.rejects("charges the same for every draw, whatever the scores")
def flat_draw(a, b, result):
    return np.logaddexp(0, result * (b - a))


@exercise.rejects("takes a draw for a win by the second player")
def no_draws(a, b, result):
    return np.logaddexp(0, b - a if result > 0 else a - b)


@exercise.rejects("stops charging more for an upset once the gap passes 7")
def capped(a, b, result):
    gap = np.clip(a - b, -7, 7)
    return (1 - result) * gap / 2 + np.logaddexp(0, -gap)


@exercise.starter(
    "one-easy-game",
    "Every version passes your test, right or wrong. They all get the easy games right, so the "
    "test has to go where the objections are.",
)
def review(cost):
    assert abs(cost(1.0, 0.0, 1) - 0.313262) < 1e-6, "a wins, and leads by 1"


@exercise.solution
def against_the_definition(cost):
    for a, b in [(1.0, 1.0), (2.0, 0.5), (-1.0, 2.0), (15.0, -15.0), (-15.0, 15.0)]:
        # The contract, word for word: nothing here is borrowed from the code under test.
        a_wins, b_wins = np.log(1 + np.exp(-(a - b))), np.log(1 + np.exp(-(b - a)))
        for result, wanted in [(1, a_wins), (-1, b_wins), (0, (a_wins + b_wins) / 2)]:
            assert abs(cost(a, b, result) - wanted) < 1e-8, f"cost({a}, {b}, {result})"


def compare(cost, scores, results, tolerance=1e-8):
    for a, b in scores:
        for result in results:
            wanted = np.logaddexp(0, [b - a, a - b]) @ [1 + result, 1 - result] / 2
            assert abs(cost(a, b, result) - wanted) <= tolerance


@exercise.wrong(
    "draws-untested",
    "Your test holds wins to the contract, but every version that gets draws wrong passes it.",
    hint="What does the contract say that a result of 0 costs? Try equal and unequal scores.",
)
def wins_only(cost):
    compare(cost, [(0, 0), (2, -1), (-12, 3)], [1, -1])


@exercise.wrong(
    "small-gaps-only",
    "A version that goes wrong only when the two scores are far apart passes your test.",
    hint="How far apart does the contract let the scores be? Try a big upset.",
)
def close_games(cost):
    compare(cost, [(0, 0), (2, -1), (-1, 2)], [1, 0, -1])


@exercise.wrong(
    "equal-scores-untested",
    "A version that is wrong only for a draw between equal scores passes your test. Random "
    "numbers almost never land on such a case.",
    hint="Read the third objection again, and put its very case into your test.",
)
def never_level(cost):
    compare(cost, [(2, -1), (-12, 3)], [1, 0, -1])


@exercise.wrong(
    "first-player-always-ahead",
    "A version that is wrong only when the second player has the higher score passes your test.",
    hint="When is the straight line negative? Try each result there.",
)
def one_sided(cost):
    compare(cost, [(0, 0), (2, -1), (12, -3)], [1, 0, -1])


@exercise.wrong(
    "too-strict-on-rounding",
    "Your test catches every wrong version, but it also fails a right one that differs only in "
    "the tenth decimal place.",
    hint="Allow the absolute error that the contract allows, even where the cost is tiny.",
)
def too_exact(cost):
    compare(cost, [(0, 0), (2, -1), (-12, 3)], [1, 0, -1], tolerance=1e-13)


@exercise.wrong(
    "sides-with-the-reviewers",
    "Your test fails every right version, and passes one that charges nothing for a draw between "
    "equal scores. It asserts what a reviewer expects, and not what the contract says.",
    hint="By the contract, what does a win cost when the scores are equal? And so a draw?",
)
def takes_their_word(cost):
    assert abs(cost(1.0, 1.0, 0)) < 1e-9


@exercise.wrong(
    "fails-every-version",
    "Your test fails right versions as well as wrong ones, so either it expects a value that the "
    "contract does not give, or it leaves no room for rounding errors.",
    hint="Print both sides of the assert that fails. If they are close, allow the contract's "
    "tolerance. If not, work that game out by hand: who won, and what is their lead?",
)
def wrong_way_round(cost):
    assert abs(cost(1.0, 0.0, 1) - np.log(1 + np.exp(1.0))) < 1e-8


@exercise.wrong(
    "one-small-lead",
    "Your test catches the versions that get ordinary draws wrong. It misses those that go wrong "
    "only when the second player is ahead, when the scores are equal, or when they are far apart.",
    hint="Keep your asserts, and put them in a loop over several pairs of scores.",
)
def one_pair(cost):
    compare(cost, [(1, 0)], [1, 0, -1])


@exercise.wrong(
    "middling-gaps-only",
    "Versions that go wrong only when the two scores are equal, or far apart, pass your test.",
    hint="What are the smallest and the largest gaps that the contract allows? Try both.",
)
def middling(cost):
    compare(cost, [(2, -1), (-1, 2)], [1, 0, -1])


@exercise.wrong(
    "objections-only",
    "Your test catches two of the reviewers' patches. It misses versions that charge the wrong "
    "amount for a draw between unequal scores, or for a big upset.",
    hint="The contract gives the cost of every game. Do you compare all three results with it?",
)
def answers_the_reviewers(cost):
    assert cost(-3, 0, -1) >= 0 and cost(1, 1, 0) > 0
    assert abs(cost(1, 3, -1) - cost(3, 1, 1)) < 1e-8


@exercise.wrong(
    "symmetry-only",
    "Your test catches the versions that treat the two players differently. It misses those that "
    "charge the wrong amount to both alike, for a draw or for a big upset.",
    hint="Two calls can agree and both be wrong. What number does the contract give for each?",
)
def fair_to_both(cost):
    for result in (1, 0, -1):
        assert abs(cost(1, 3, result) - cost(3, 1, -result)) < 1e-8


@exercise.right
def by_laws(cost):
    for a, b in [(0.0, 0.0), (3.0, 1.0), (-9.0, 4.0)]:
        won, lost = cost(a, b, 1), cost(a, b, -1)
        assert math.isclose(won, -math.log(expit(a - b)), abs_tol=1e-8)
        assert math.isclose(lost, cost(b, a, 1), abs_tol=1e-8)
        assert math.isclose(cost(a, b, 0), (won + lost) / 2, abs_tol=1e-8)


@exercise.right
def with_hypothesis(cost):
    from hypothesis import example, given, settings
    from hypothesis import strategies as st

    @settings(max_examples=30)
    @example(0.0, 0.0)
    @given(st.floats(-15, 15), st.floats(-15, 15))
    def holds(a, b):
        compare(cost, [(a, b)], [1, 0, -1])

    holds()
