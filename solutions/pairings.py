"""Small leagues for the ranking suites."""

import numpy as np
from hypothesis import strategies as st
from strategies import decimals, vectors

from surrogates.arrays import Array, Indices

SCORES = st.one_of(
    st.sampled_from([0.0, 1.0, -1.0, 2.0, 15.0, -15.0]), decimals(-3, 3, 1), decimals(-15, 15, 1)
)


@st.composite
def games(draw: st.DrawFn) -> tuple[Array, Indices, Indices]:
    """Scores, and the two players of each game. So few play that many meet more than once."""
    players = draw(st.integers(2, 5))
    pairs = [(a, b) for a in range(players) for b in range(players) if a != b]
    one, other = zip(*draw(st.lists(st.sampled_from(pairs), min_size=1, max_size=6)), strict=True)
    return draw(vectors(SCORES, players)), np.array(one), np.array(other)
