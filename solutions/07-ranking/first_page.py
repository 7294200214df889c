"""The first page

The AUC cares about every pair alike, but people who search read only the first few results. So
search engines use **NDCG**, the normalised discounted cumulative gain. Each item has a **grade**,
from 0 for useless to 3 for perfect. A better grade brings a larger **gain**, which is multiplied by
a **discount** that shrinks down the page. The page's total is then divided by the most that could
have been earned in that search, so that 1 means "could not be better".

By this measure, our search engine is doing wonderfully.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from strategies import decimals, vectors

from bughunt.suite import Broken, Exercise, as_numbers, expect_close
from surrogates.ranking import ndcg as reference

exercise = Exercise(
    reference=reference,
    topic="ranking",
    contract="""
    `ndcg(grades, scores, k)` takes one or more items, with grades of 0, 1, 2 or 3 and scores that
    are all different, and an integer `k` of at least 1. The page shows the `k` items with the
    highest scores, highest first, or all the items if there are fewer. The item in place `r`,
    counting from 1, earns `(2 ** grade - 1) / log2(r + 1)`. Return the page's total, divided by the
    largest total that any scores could have earned, or 0 if that is 0.
    """,
    evidence="""
    Each of 200 searches has 30 items. We add more and more noise to a perfect model, until it is
    hardly better than a lottery, and follow its mean NDCG. A page of one result is the easiest to
    think about: most searches have a perfect item, and a lottery usually shows one of grade 1.
    What should such a page get? Compare that with the right-hand end of the line for `k = 1`.

    ```python
    rng = np.random.default_rng(0)
    grades = rng.choice([0.0, 1.0, 2.0, 3.0], size=(200, 30), p=[0.1, 0.6, 0.2, 0.1])
    noise = rng.normal(size=grades.shape)
    levels = np.geomspace(0.1, 30, 12)
    curves = {}
    for k in (1, 5):
        runs = [[ndcg(g, g + level * n, k) for g, n in zip(grades, noise)] for level in levels]
        curves[f"k = {k}"] = np.mean(runs, axis=1)
        print(f"k = {k}: with the most noise, the mean is {np.mean(runs[-1]):.2f}")

    (ax,) = plots.panels(width=6)
    plots.lines(ax, levels, curves, "noise added to the scores", "mean ndcg")
    ax.set(xscale="log", ylim=(0, 1.05));
    ```
    """,
    hints=[
        "There are two items, with grades 1 and 3. The page has room for one, and shows the worse. "
        "Could it have been better? What does `ndcg` say?",
        "Look at what `ideal` is made from. Does it change when the scores do? Should it?",
        "The best page may hold items that the model left out. Choose from all of them first, and "
        "only then cut to the length of the page.",
    ],
    explanation="""
    The ideal page was made by sorting the items that the model had chosen. So the model was marked
    on how it arranged its page, and never on what it left off. With one result there is nothing to
    arrange, and anything but a useless item was perfect.

    When `k` covers all of the items the two versions agree, and a small test is likely to be like
    that. The law to remember is that a yardstick must not depend on what it measures: the divisor
    has to be the same for every model.
    """,
)


@exercise.starter(
    "ideal-from-the-page",
    "Your ideal page is made only of the items that the model chose to show, so leaving out the "
    "best item costs nothing.",
)
def ndcg(grades, scores, k):
    page = np.argsort(-scores)[:k]
    gains = 2 ** grades[page] - 1
    discounts = 1 / np.log2(np.arange(len(page)) + 2)
    ideal = np.sort(gains)[::-1]
    if ideal[0] == 0:
        return 0.0
    return (gains @ discounts) / (ideal @ discounts)


@st.composite
def searches(draw):
    scores = draw(st.lists(decimals(-3, 3, 1), min_size=2, max_size=6, unique=True))
    grades = draw(vectors(st.sampled_from([1.0, 3.0, 0.0, 2.0]), len(scores)))
    return {"grades": grades, "scores": np.array(scores), "k": draw(st.integers(1, len(scores)))}


def in_order(grades):
    """The grades, and scores that show the items in the order given."""
    return np.array(grades, float), np.arange(len(grades), 0.0, -1)


def expect_ndcg(answer, grades, k):
    expect_close(answer(*in_order(grades), k), reference(*in_order(grades), k))


@given(search=searches())
def test_value(answer, search):
    """It is the page's total, as a share of the best possible total."""
    expect_close(answer(**search), reference(**search))


@given(shown=st.integers(1, 2), k=st.integers(1, 3))
def test_left_out(answer, shown, k):
    """A page of equal grades is judged by the same formula as any other."""
    expect_ndcg(answer, [shown] * k + [3], k)


@given(shown=st.integers(1, 2), k=st.integers(1, 3))
def test_not_perfect(answer, shown, k):
    """A page of useful items that leaves out a better one gets more than 0 and less than 1."""
    value = as_numbers(answer(*in_order([shown] * k + [3]), k))
    if not 1e-6 < value < 1 - 1e-6:
        raise Broken(None, "a number between 0 and 1", f"{value:.6g}")


@given(
    grades=st.sampled_from([[1, 3], [0, 2, 1], [2], [0], [0, 0], [0, 1]]), spare=st.integers(0, 2)
)
def test_short_list(answer, grades, spare):
    """A page with room for every item is judged on its order, and gets 0 if all are useless."""
    expect_ndcg(answer, grades, len(grades) + spare)


@exercise.wrong(
    "ideal-never-cut",
    "Your ideal page holds every item, however small `k` is. So even a perfect model cannot reach "
    "1 when there are more useful items than places.",
    hint="The best page has to fit in the same room as the model's.",
)
def uncut(grades, scores, k):
    gains, discounts = 2**grades - 1, 1 / np.log2(np.arange(len(grades)) + 2)
    best = np.sort(gains)[::-1] @ discounts
    return gains[np.argsort(-scores)][:k] @ discounts[:k] / best if best else 0.0


@exercise.wrong(
    "page-never-cut",
    "You judge the whole list, whatever `k` is. Items that nobody sees still earn something.",
    hint="Both totals should stop after `k` places. Only the choice of the ideal items was wrong.",
)
def whole_list(grades, scores, k):
    gains, discounts = 2**grades - 1, 1 / np.log2(np.arange(len(grades)) + 2)
    best = np.sort(gains)[::-1] @ discounts
    return gains[np.argsort(-scores)] @ discounts / best if best else 0.0


def page_total(gains):
    return np.sum(gains / np.log2(np.arange(len(gains)) + 2))


def share_of(ideal, grades, scores, k):
    best = page_total(2**ideal - 1)
    return page_total(2 ** grades[np.argsort(-scores)[:k]] - 1) / best if best else 0.0


@exercise.wrong(
    "ideal-in-grades",
    "Your page is measured in gains, `2 ** grade - 1`, but your ideal page in plain grades. The "
    "result can be more than 1.",
    hint="What do you get for a single item with a grade of 3?",
)
def raw_grades(grades, scores, k):
    best = page_total(np.sort(grades)[::-1][:k])
    return page_total(2 ** grades[np.argsort(-scores)[:k]] - 1) / best if best else 0.0


@exercise.wrong(
    "ideal-from-the-worst",
    "Your ideal page is made of the `k` worst items, so the result can be more than 1.",
    hint="`np.sort` puts the smallest first. Which end do you keep?",
)
def wrong_end(grades, scores, k):
    return share_of(np.sort(grades)[:k][::-1], grades, scores, k)


@exercise.wrong(
    "ideal-longer-than-the-page",
    "Whenever there are more items than places, your code raises an error. An ideal page that "
    "holds every item is longer than the page's list of discounts.",
    hint="The best page has to fit in the same room as the model's.",
)
def mismatched(grades, scores, k):
    gains = 2**grades - 1
    if not gains.any():
        return 0.0
    shown = gains[np.argsort(-scores)[:k]]
    return page_total(shown) / (np.sort(gains)[::-1] @ (1 / np.log2(np.arange(len(shown)) + 2)))


@exercise.wrong(
    "ideal-of-perfect-items",
    "Your ideal page has a grade of 3 in every place, whether or not such items exist. So even the "
    "best possible order can get less than 1.",
    hint="The only item has a grade of 1, and the page shows it. Could any scores do better?",
)
def all_threes(grades, scores, k):
    shown = 2 ** grades[np.argsort(-scores)[:k]] - 1
    return page_total(shown) / page_total(np.full(len(shown), 7.0))


@exercise.wrong(
    "ideal-cut-before-sorting",
    "Your ideal page is made of the first `k` items in the list, whatever their grades. So the "
    "result depends on the order of the list, and can be more than 1.",
    hint="Put the best item last in the list. Does it reach your ideal page?",
)
def cut_first(grades, scores, k):
    return share_of(np.sort(grades[:k])[::-1], grades, scores, k)


@exercise.wrong(
    "ideal-upside-down",
    "Your ideal page holds the right items, but with the best of them last. So the result can be "
    "more than 1, and it is 0 whenever that page includes a useless item.",
    hint="`np.sort` puts the smallest first. Which place earns the most?",
)
def best_last(grades, scores, k):
    ideal = np.sort(grades)[-k:]
    return share_of(ideal, grades, scores, k) if ideal[0] else 0.0


@exercise.wrong(
    "ideal-never-reversed",
    "Your ideal page starts with the worst item and works upwards, so the result can be more than "
    "1. And it is 0 whenever any item is useless.",
    hint="`np.sort` puts the smallest first. Which item should the ideal page start with?",
)
def worst_first(grades, scores, k):
    return share_of(np.sort(grades)[:k], grades, scores, k) if grades.all() else 0.0


@exercise.right
def by_grades(grades, scores, k):
    if not grades.any():
        return 0
    pages = [np.argsort(key)[::-1][:k] for key in (scores, grades)]
    earned, best = (page_total(np.exp2(grades[page]) - 1) for page in pages)
    return earned / best


@exercise.right
def looped(grades, scores, k):
    def total(listed):
        return sum((2**grade - 1) / np.log2(r + 1) for r, grade in enumerate(listed[:k], 1))

    shown = [grade for _, grade in sorted(zip(scores, grades, strict=True), reverse=True)]
    best = total(sorted(grades, reverse=True))
    return total(shown) / best if best else 0.0


@exercise.right
def by_places(grades, scores, k):
    place = 1 + np.sum(scores[:, None] < scores, axis=1)
    earned = np.sum((2**grades - 1) * (place <= k) / np.log2(place + 1))
    return earned / max(page_total(-np.sort(1 - 2**grades)[:k]), 1e-12)
