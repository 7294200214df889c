"""Each assertion that authors are given accepts what it should, and only that."""

import numpy as np
import pytest

from bughunt import suite


def corner(step):
    return max(0.0, -step)


def cubic(step):
    return (2 + step) ** 3


# An assertion, what it accepts, and what it rejects.
LAWS = {
    "close": (
        lambda value: suite.expect_close(value, [1.0, 2.0]),
        [[1, 2], (1.0, 2 + 1e-9), np.array([1, 2])],
        [[1, 2.001], [[1], [2]], [1, np.nan], 1.0, None, "1 2"],
    ),
    "one of": (lambda value: suite.expect_one_of(value, 0, 1), [0, 1.0], [0.5, np.nan, [0]]),
    "at least": (lambda value: suite.expect_at_least(value, 1), [1, 7], [0.999, np.nan]),
    "at most": (lambda value: suite.expect_at_most(value, 1), [1, -7], [1.001, np.nan]),
    "indices": (
        lambda value: suite.expect_indices(value, [0, 1]),
        [[1, 0], np.arange(2)],
        [[0], [0, 1, 1], [False, True], (np.arange(2),)],
    ),
    "slope": (lambda value: suite.expect_slope(value, cubic), [12], [12.01, -12, np.nan, np.inf]),
    "subgradient at a kink": (
        lambda value: suite.expect_subgradient(value, corner),
        [-1, -0.5, 0],
        [-1.001, 0.001, np.nan],
    ),
    "subgradient on a straight part": (
        lambda value: suite.expect_subgradient(value, lambda step: corner(step - 1)),
        [-1],
        [-0.5, 0],
    ),
    "convex": (
        lambda function: suite.expect_convex(function, -3.0, 1.0),
        [abs, np.exp, lambda m: 2 * m + 1],
        [lambda m: float(m <= 0), lambda m: -m * m, lambda m: np.nan],
    ),
}


@pytest.mark.parametrize("name", LAWS)
def test_accepts_and_rejects(name):
    law, accepted, rejected = LAWS[name]
    for value in accepted:
        law(value)
    for value in rejected:
        with pytest.raises(suite.Broken):
            law(value)


def test_a_kink_is_reported_with_all_of_its_slopes():
    with pytest.raises(suite.Broken) as broken:
        suite.expect_subgradient(0.5, corner)
    assert (broken.value.expected, broken.value.actual) == ("anything from -1.0 to 0.0", "0.5")
