"""Ready for the library?

With more than two classes, the logistic loss grows into a formula built on
`log(exp(s1) + exp(s2) + ...)`, called **log-sum-exp**. It is a soft maximum: a little above the
largest score. Several versions have been offered for your team's library, and all of them look
fine on the scores 1, 2 and 3.

You write the test. It is handed one version at a time, and must raise an `AssertionError` for each
wrong one and return quietly for each right one. The catch is that the plain formula cannot tell
you the right answer at the very inputs that you most want to try. So look for inputs that you can
work out on paper, or for a law that ties a hard input to an easy one.

Plain asserts are enough. If Hypothesis is installed, a law can go inside your function like this:

    from hypothesis import given, settings, strategies as st

    def review_log_sum_exp(log_sum_exp):
        @settings(max_examples=30)
        @given(st.lists(st.floats(-5, 5), min_size=1, max_size=4))
        def law(scores):
            assert log_sum_exp(np.array(scores)) >= max(scores) - 1e-8

        law()
"""

import math

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from bughunt.suite import Exercise

exercise = Exercise(
    kind="test",
    topic="stability",
    contract="""
    A right `log_sum_exp(scores)` takes a flat array of one or more scores from -10,000 to 10,000,
    and returns the logarithm of the sum of their exponentials, to within 1e-8.
    `review_log_sum_exp(log_sum_exp)` must accept every right version and reject seven wrong ones.
    Each one that you catch earns credit, but rejecting a right version earns 0.
    """,
    evidence="""
    Here are two versions to practise on. The check has others: think of every way in which this
    notebook's formulas failed, and of every tempting repair.

    ```python
    from scipy.special import logsumexp


    def textbook(scores):
        with np.errstate(all="ignore"):
            return np.log(np.sum(np.exp(scores)))


    for version, wanted in [(logsumexp, "accepted"), (textbook, "rejected")]:
        try:
            review_log_sum_exp(version)
            verdict = "accepted"
        except AssertionError:
            verdict = "rejected"
        print(f"{version.__name__:10} should be {wanted}, and is {verdict}")
    ```
    """,
    hints=[
        "What is the log-sum-exp of two equal scores, on paper? Does your working depend on how "
        "large they are?",
        "Floats run out at both ends. Try scores that are all huge, all hugely negative, and far "
        "apart, in both orders.",
        "Adding a constant to every score adds that constant to the result. Start from a value "
        "that you know, move it to the extremes, and allow no more error than you must.",
    ],
    explanation="""
    Two equal scores `s` give `s + log(2)`, and a score far above the rest gives itself. Those two
    facts supply right answers at any size, with no trusted version to compare with. Each wrong
    version needs its own kind of input: all huge, all hugely negative, far apart, or close
    together.

    The tolerance is part of the test. `np.isclose` allows an error of 0.01 on a value of 1,000,
    which lets single precision through, and `==` rejects right versions that round differently.
    Take the tolerance from the contract.
    """,
)


@exercise.starter(
    "gentle-inputs",
    "Your test passes every version, right or wrong. It needs harder inputs, and values to hold "
    "the results against.",
)
def review_log_sum_exp(log_sum_exp):
    result = log_sum_exp(np.array([1.0, 2.0, 3.0]))
    assert 3 <= result <= 4


@exercise.solution
def on_paper(log_sum_exp):
    def expect(scores, value):
        got = log_sum_exp(np.array(scores))
        assert abs(got - value) <= 1e-8, f"scores {scores}: expected {value}, got {got}"

    # Equal scores have a known result at any size.
    for score in (0.0, 1000.0, -1000.0):
        expect([score, score], score + np.log(2))
    # A score far above the rest is the result, wherever it stands.
    expect([-1000.0, 1000.0], 1000.0)
    expect([1000.0, -1000.0], 1000.0)


@exercise.accepts("comes from SciPy")
def from_scipy(scores):
    return logsumexp(scores)


@exercise.accepts("takes in one score at a time")
def folded(scores):
    return np.logaddexp.reduce(np.asarray(scores, dtype=float))


@exercise.accepts("rounds to nine decimal places")
def nine_places(scores):
    top = float(max(scores))
    return round(top + math.log(math.fsum(math.exp(s - top) for s in scores)), 9)


def shifted_by(shift, scores):
    with np.errstate(all="ignore"):
        return shift + np.log(np.sum(np.exp(np.subtract(scores, shift))))


@exercise.rejects("follows the formula to the letter")
def literal(scores):
    return shifted_by(0.0, scores)


@exercise.rejects("clips the scores")
def clipped(scores):
    return shifted_by(0.0, np.clip(scores, -700, 700))


@exercise.rejects("guards against overflow only")
def one_sided(scores):
    return shifted_by(max(0.0, np.max(scores)), scores)


@exercise.rejects("measures the scores from their mean")
def centred(scores):
    return shifted_by(np.mean(scores), scores)


@exercise.rejects("assumes that the first score is the largest")
def from_first(scores):
    return shifted_by(scores[0], scores)


@exercise.rejects("takes a short cut when the scores are large")
def short_cut(scores):
    top = float(np.max(scores))
    return top if abs(top) > 30 else shifted_by(top, scores)


@exercise.rejects("works in single precision")
def single(scores):
    return float(np.float32(shifted_by(np.max(scores), scores)))


@exercise.wrong(
    "finite-is-enough",
    "You catch the versions that return an infinity, but not those that return a finite wrong "
    "number.",
    hint="What exactly should two scores of 1,000 give?",
)
def only_finite(log_sum_exp):
    for scores in ([1000.0, 1000.0], [-1000.0, -1000.0], [-1000.0, 1000.0]):
        assert np.isfinite(log_sum_exp(np.array(scores)))


@exercise.wrong(
    "one-end-only",
    "You catch all but one version. It is safe from overflow, but fails at the other end of the "
    "range.",
    hint="What happens to the sum when every exponential is too small for a float?",
)
def no_underflow(log_sum_exp):
    assert abs(log_sum_exp(np.array([1000.0, 1000.0])) - 1000 - np.log(2)) <= 1e-8
    assert abs(log_sum_exp(np.array([-1000.0, 1000.0])) - 1000) <= 1e-8


@exercise.wrong(
    "close-together",
    "Two versions slip through. Both are right while the scores are close to one another, however "
    "large they are.",
    hint="What should the result be when one score is thousands above another?",
)
def no_spread(log_sum_exp):
    for score in (0.0, 1000.0, -1000.0):
        assert abs(log_sum_exp(np.array([score, score])) - score - np.log(2)) <= 1e-8


@exercise.wrong(
    "loose-tolerance",
    "You catch all but one version. It is right to about seven digits everywhere, which is less "
    "than the contract promises.",
    hint="How large an error does your comparison allow? `np.isclose` has two tolerances.",
)
def roughly(log_sum_exp):
    for score in (1000.0, -1000.0):
        assert np.isclose(log_sum_exp(np.array([score, score])), score + np.log(2))
    assert np.isclose(log_sum_exp(np.array([-1000.0, 1000.0])), 1000)


@exercise.wrong(
    "tight-tolerance",
    "You catch every wrong version, but you also reject a right one that differs from your value "
    "only in digits that the contract leaves free.",
    hint="How much room does the contract give?",
)
def too_exactly(log_sum_exp):
    for score in (1000.0, -1000.0):
        assert abs(log_sum_exp(np.array([score, score])) - (score + np.log(2))) <= 1e-12
    assert log_sum_exp(np.array([-1000.0, 1000.0])) == 1000


@exercise.wrong(
    "one-order-only",
    "You catch all but one version. It is right unless a later score is far above the first.",
    hint="Should the order of the scores matter?",
)
def largest_first(log_sum_exp):
    for scores in ([1000.0, 1000.0], [-1000.0, -1000.0], [1000.0, -1000.0]):
        assert abs(log_sum_exp(np.array(scores)) - logsumexp(scores)) <= 1e-8


@exercise.wrong(
    "no-large-rivals",
    "You catch all but one version. It is right for small scores, and whenever one score is far "
    "above the rest.",
    hint="What should two large scores give when they are equal?",
)
def lone_winners(log_sum_exp):
    for scores in ([1.0, 2.0], [-1000.0], [-1000.0, 1000.0]):
        assert abs(log_sum_exp(np.array(scores)) - logsumexp(scores)) <= 1e-8


@exercise.wrong(
    "rejects-everything",
    "Your test fails every version, right or wrong. Either a value that you expect is wrong, or "
    "the test itself raises an error.",
    hint="Print the value that you expect. Did a formula of your own overflow on the way to it?",
)
def plain_formula(log_sum_exp):
    scores = np.array([1000.0, 1000.0])
    with np.errstate(over="ignore"):
        expected = np.log(np.sum(np.exp(scores)))
    assert abs(log_sum_exp(scores) - expected) <= 1e-8


@exercise.wrong(
    "expects-infinity",
    "Your test rejects every right version, yet accepts some that overflow. That happens when the "
    "value that you expect has overflowed too.",
    hint="Print the value that you expect. Can you work it out on paper instead?",
)
def equal_to_the_formula(log_sum_exp):
    with np.errstate(over="ignore"):
        expected = np.log(np.exp(1000.0))
    assert log_sum_exp(np.array([1000.0])) == expected


@exercise.right
def against_scipy(log_sum_exp):
    for scores in ([1, 2, 3], [900, 901], [-900, -901], [-5000, 5000], [7]):
        np.testing.assert_allclose(log_sum_exp(scores), logsumexp(scores), rtol=0, atol=1e-8)


@exercise.right
def by_hypothesis(log_sum_exp):
    @settings(max_examples=30)
    @given(st.lists(st.integers(-5000, 5000), min_size=1, max_size=3))
    @example([-1000])
    @example([-1000, 1000])
    def doubling(scores):
        once, twice = (log_sum_exp(np.array(scores * n, dtype=float)) for n in (1, 2))
        assert abs(twice - once - np.log(2)) <= 2e-8
        assert once >= max(scores) - 1e-8

    doubling()
