"""A fair deal

On a large data set, each step uses only a **batch** of the rows. Once in every pass, a dealer
shares the row numbers out into batches. If it loses a row or deals one twice, training still
works, a little worse, and nobody ever finds out.

You are handed ten dealers, one at a time. Three are right, and deal quite differently. Seven are
wrong. Write a test that returns quietly for a right dealer and fails an `assert` for a wrong one.
Returning `False` does not count as failing. You cannot know what a right dealer will return, so
assert what must be true of anything it returns.

Loops and plain asserts are enough. If you have Hypothesis installed, this is the pattern:

    from hypothesis import given, strategies as st

    def inspect_dealer(deal):
        @given(count=st.integers(1, 30), size=st.integers(1, 30))
        def holds(count, size):
            assert len(deal(count, size)) > 0

        holds()
"""

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bughunt.suite import Exercise

exercise = Exercise(
    kind="test",
    topic="training",
    contract="""
    `inspect_dealer(deal)` must accept every right `deal`, and raise on every wrong one.
    `deal(count, size)` takes two whole numbers from 1 to 30, and returns a list of batches, each a
    list of row numbers. A right one deals each of the rows 0 to `count - 1` exactly once, puts at
    most `size` rows in a batch, and uses as few batches as that allows. Nothing else is promised.
    Every wrong one goes wrong with both numbers at 12 or less. You earn credit for each bug
    caught, and none at all if you reject a right version.
    """,
    evidence="""
    Here are three dealers to practise on. `check` has others.

    ```python
    def from_the_end(count, size):
        return [list(range(max(0, end - size), end)) for end in range(count, 0, -size)]


    print("7 rows, at most 3 in a batch:", from_the_end(7, 3))
    try_out(
        inspect_dealer,
        right={"deals from the end": from_the_end},
        wrong={
            "deals one big batch": lambda count, size: [list(range(count))],
            "deals row by row": lambda count, size: [[row] for row in range(count)],
        },
    )
    ```
    """,
    hints=[
        "The contract makes three promises. Which of them does the test check so far, and how "
        "fully?",
        "Ten rows in fives is the easy case. What other relations can `count` have to `size`?",
        "For many pairs of numbers, pool the batches and compare them with the rows in a way that "
        "ignores order but notices repeats. Then check the size of each batch, and their number.",
    ],
    explanation="""
    When many outputs are right, test the promises and not the output: sorted, the dealt rows are
    exactly 0 to `count - 1`; no batch is too large; and there are `ceil(count / size)` batches.
    A length alone misses a wrong row, and a set alone misses a repeat.

    The inputs matter as much as the asserts. Some dealers fail only when there is a remainder, some
    only when there is none, and one only when the data do not fill a single batch. Small numbers
    hold all of these cases, so a pair of short loops beats one large, realistic example.
    """,
)


@exercise.starter(
    "catches-nothing",
    "Your test accepts every dealer, right or wrong. No assert of yours tells them apart, on the "
    "numbers that you try.",
)
def inspect_dealer(deal):
    batches = deal(10, 5)
    assert sum(len(batch) for batch in batches) == 10


@exercise.solution
def three_promises(deal):
    # These pairs include a remainder, no remainder, and fewer rows than one batch holds.
    for count in (1, 2, 6, 7, 12):
        for size in (1, 3, 5):
            batches = deal(count, size)
            assert sorted(row for batch in batches for row in batch) == list(range(count))
            assert all(len(batch) <= size for batch in batches)
            assert len(batches) == np.ceil(count / size)


@exercise.accepts("deals in order, with a short batch at the end")
def in_order(count, size):
    return [list(range(count))[start : start + size] for start in range(0, count, size)]


@exercise.accepts("shuffles the rows first")
def shuffled(count, size):
    rows = np.random.default_rng(count).permutation(count).tolist()
    return [rows[start : start + size] for start in range(0, count, size)]


@exercise.accepts("deals round the table, so that the batches are nearly equal")
def round_the_table(count, size):
    hands = -(-count // size)
    return [list(range(hand, count, hands)) for hand in range(hands)]


@exercise.rejects("drops the rows that are left over")
def drops_remainder(count, size):
    starts = range(0, max(1, count - size + 1), size)
    return [list(range(count))[start : start + size] for start in starts]


@exercise.rejects("fills up the last batch with rows that it has already dealt")
def pads(count, size):
    return [[(start + i) % count for i in range(size)] for start in range(0, count, size)]


@exercise.rejects("draws rows at random, with repeats")
def with_replacement(count, size):
    rows = np.random.default_rng(count).integers(count, size=count).tolist()
    return [rows[start : start + size] for start in range(0, count, size)]


@exercise.rejects("numbers the rows from 1")
def from_one(count, size):
    return [list(range(1, count + 1))[start : start + size] for start in range(0, count, size)]


@exercise.rejects("squeezes the rows that are left over into the last batch")
def overfills(count, size):
    hands = max(1, count // size)
    edges = [hand * size for hand in range(hands)] + [count]
    return [list(range(edges[hand], edges[hand + 1])) for hand in range(hands)]


@exercise.rejects("adds an empty batch when the rows divide evenly")
def empty_batch(count, size):
    return [list(range(count))[start : start + size] for start in range(0, count + 1, size)]


@exercise.rejects("deals nothing when the rows do not fill one batch")
def needs_a_full_batch(count, size):
    starts = range(0, count, size) if count >= size else []
    return [list(range(count))[start : start + size] for start in starts]


@exercise.wrong(
    "demands-an-order",
    "Your test accepts the dealer that deals in order, and rejects the other right ones. The "
    "contract does not say which row goes where.",
    hint="How can you compare two collections of rows without comparing their order?",
)
def ordered(deal):
    for count, size in [(6, 3), (7, 3), (11, 4), (2, 5)]:
        batches = deal(count, size)
        assert [row for batch in batches for row in batch] == list(range(count))
        assert all(0 < len(batch) <= size for batch in batches)


@exercise.wrong(
    "demands-full-batches",
    "Your test rejects a right dealer whose batches are nearly equal. `size` is only a limit: "
    "seven rows may be dealt as 3, 2 and 2.",
    hint="What does the contract promise about each batch, and what about their number?",
)
def full_batches(deal):
    for count, size in [(6, 3), (7, 3), (2, 5)]:
        batches = deal(count, size)
        assert sorted(row for batch in batches for row in batch) == list(range(count))
        assert all(len(batch) == size for batch in batches[:-1])
        assert 0 < len(batches[-1]) <= size


@exercise.wrong(
    "rows-only",
    "You catch every dealer that loses or repeats a row. Those that get past you deal the right "
    "rows into the wrong batches.",
    hint="Reread the contract's other two promises.",
)
def every_row_once(deal):
    for count, size in [(6, 3), (7, 3), (11, 4), (2, 5)]:
        assert sorted(row for batch in deal(count, size) for row in batch) == list(range(count))


@exercise.wrong(
    "even-splits-only",
    "You catch the dealers that go wrong when the rows divide evenly into batches, and no others.",
    hint="What might a dealer do with the rows that are left over?",
)
def even_split(deal):
    batches = deal(10, 5)
    assert sorted(row for batch in batches for row in batch) == list(range(10))
    assert [len(batch) for batch in batches] == [5, 5]


@exercise.wrong(
    "never-a-small-data-set",
    "One dealer gets past you. It is right whenever there are at least `size` rows.",
    hint="Does the contract say that `count` is the larger number?",
)
def enough_rows(deal):
    for count, size in [(6, 3), (7, 3), (11, 4)]:
        batches = deal(count, size)
        assert sorted(row for batch in batches for row in batch) == list(range(count))
        assert all(0 < len(batch) <= size for batch in batches)


@exercise.wrong(
    "misses-repeats",
    "One dealer gets past you. It deals every row, but some of them more than once.",
    hint="Would your comparison tell `[0, 1, 0]` from `[0, 1]`? Try sizes that leave a remainder.",
)
def as_a_set(deal):
    for count, size in [(6, 3), (7, 3), (11, 4), (2, 5)]:
        batches = deal(count, size)
        assert {row for batch in batches for row in batch} == set(range(count))
        assert all(len(batch) <= size for batch in batches)
        assert len(batches) == np.ceil(count / size)


@exercise.wrong(
    "counts-without-looking",
    "The dealers that get past you deal the right number of rows, but not the right rows.",
    hint="Which row numbers should turn up, and how often?",
)
def by_length(deal):
    for count, size in [(6, 3), (7, 3), (11, 4), (2, 5)]:
        batches = deal(count, size)
        assert sum(len(batch) for batch in batches) == count
        assert all(len(batch) <= size for batch in batches)
        assert len(batches) == np.ceil(count / size)


@exercise.wrong(
    "order-and-nothing-else",
    "Your test rejects the right dealers that do not deal in order. It also accepts dealers that "
    "put the right rows into the wrong batches.",
    hint="The contract promises no order. What does it promise about the batches?",
)
def only_ordered(deal):
    for count, size in [(6, 3), (7, 3), (11, 4), (2, 5)]:
        batches = deal(count, size)
        assert [row for batch in batches for row in batch] == list(range(count))


@exercise.wrong(
    "one-batch-too-many",
    "Your test rejects every right dealer, yet accepts one that adds an empty batch when the rows "
    "divide evenly.",
    hint="Try your asserts by hand on 6 rows in threes, and on 7. How many batches does each need?",
)
def miscounted(deal):
    for count, size in [(6, 3), (7, 3), (11, 4), (2, 5)]:
        batches = deal(count, size)
        assert sorted(row for batch in batches for row in batch) == list(range(count))
        assert all(len(batch) <= size for batch in batches)
        assert len(batches) == count // size + 1


@exercise.right
def by_tally(deal):
    for count, size in [(12, 4), (11, 4), (3, 8)]:
        batches = deal(count, size)
        assert (len(batches) - 1) * size < count
        assert max(map(len, batches)) <= size
        assert np.array_equal(np.bincount(np.concatenate(batches)), np.ones(count))


@exercise.right
def with_hypothesis(deal):
    @settings(max_examples=30)
    @given(count=st.integers(1, 30), size=st.integers(1, 30))
    @example(count=11, size=4)
    @example(count=8, size=4)
    @example(count=3, size=4)
    def holds(count, size):
        batches = deal(count, size)
        assert sorted(row for batch in batches for row in batch) == list(range(count))
        assert len(batches) == -(-count // size) and max(map(len, batches)) <= size

    holds()
