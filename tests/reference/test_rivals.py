"""What 04-hinge and 05-training say about Iris and the moons, with the lessons' own rules."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from lab import rivals
from surrogates.costs import HingeLoss, SmoothedSurrogate

SOLUTIONS = Path(__file__).parents[2] / "solutions"


def lesson_rules(assignment):
    lesson = (SOLUTIONS / assignment / "lesson.md").read_text("utf-8")
    found = re.findall(r'(hinge|perceptron)(?: =|":) (Rule\(.*\))', lesson)
    return {name: eval(code, {"Rule": rivals.Rule, "np": np}) for name, code in found}


def means(runs, measure):
    return [np.mean([measure(run) for run in runs[name]]) for name in ("hinge", "perceptron")]


def last_accuracy(run):
    return run.split.test_accuracy(run.last)


def length(run):
    return np.linalg.norm(run.last)


@cache
def moon_runs(rate=0.01, first_seed=0):
    seeds = range(first_seed, first_seed + 20)
    return rivals.race(lesson_rules("05-training"), rivals.moons, seeds, rate)


@pytest.mark.parametrize("assignment", ["04-hinge", "05-training"])
def test_the_lessons_race_the_real_hinge_and_perceptron(assignment):
    rules, split = lesson_rules(assignment), rivals.moons(0)
    batch = (split.X, split.y, split.X @ np.array([0.2, 1.0, -2.0]))
    for name, cost, scale in (("hinge", HingeLoss, 1), ("perceptron", SmoothedSurrogate, 2)):
        assert scale * rules[name].get_gradient(*batch) == pytest.approx(cost.get_gradient(*batch))
        assert scale * rules[name].get_cost(*batch[1:]) == pytest.approx(cost.get_cost(*batch[1:]))


def test_iris_is_a_tie():
    hinge, perceptron = means(rivals.race(lesson_rules("04-hinge"), rivals.iris), last_accuracy)
    assert min(hinge, perceptron) >= 0.9
    assert abs(hinge - perceptron) < 0.01


def test_on_petals_only_the_hinge_empties_its_band():
    runs = rivals.race(lesson_rules("04-hinge"), lambda seed: rivals.iris(seed, petals_only=True))
    assert runs["hinge"][0].split.X.shape == (70, 3)
    assert min(means(runs, last_accuracy)) >= 0.99
    hinge, perceptron = means(runs, lambda run: np.sum(np.abs(run.split.X @ run.last) < 1))
    assert hinge < 0.5
    assert perceptron == pytest.approx(57, abs=2)


@pytest.mark.parametrize("first_seed", [0, 20])
def test_on_the_moons_the_hinge_is_ahead_until_the_weights_are_averaged(first_seed):
    runs = moon_runs(first_seed=first_seed)
    hinge, perceptron = means(runs, last_accuracy)
    assert hinge - perceptron > 0.01
    hinge, perceptron = means(runs, length)
    assert 3 < hinge / perceptron < 5.5
    hinge, perceptron = means(runs, lambda r: HingeLoss.get_cost(r.split.y, r.split.X @ r.last))
    assert hinge < perceptron
    hinge, perceptron = means(runs, lambda run: run.split.test_accuracy(run.averaged))
    assert abs(hinge - perceptron) < 0.01


def test_the_ratio_of_lengths_follows_the_rate():
    assert np.divide(*means(moon_runs(rate=0.001), length)) > 20
    assert np.divide(*means(moon_runs(rate=0.05), length)) < 2


def test_in_the_single_run_only_the_perceptron_swings():
    split = rivals.moons(42)
    assert (len(split.y), len(split.y_test)) == (210, 90)
    swings = {
        name: np.ptp([split.test_accuracy(w) for w in rivals.run(rule, split, 19).path[-41:]])
        for name, rule in lesson_rules("05-training").items()
    }
    assert swings["hinge"] < 0.03
    assert swings["perceptron"] > 0.1
