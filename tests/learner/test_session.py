import random

import numpy as np
from notebooks import LECTURE

from bughunt.authoring.synthetic import known_answers

CARDS = {card.id: card for card in LECTURE.outline.exercises}
HINGE = CARDS["hinge-margin"]
UPHILL = known_answers(LECTURE)["hinge-margin"][1]["uphill"]


def test_a_failure_shows_the_law_the_input_and_the_advice(student):
    shown = student(f'{UPHILL}\ncheck("hinge-margin")')
    for part in ("Broken: Every row", "y_pred = ", "expected:", "actual:", "the gradient itself"):
        assert part in shown


def test_a_comment_is_not_an_attempt_but_an_edit_is(student):
    assert "not attempted" in student(f'# thinking\n{HINGE.starter}  # hm\ncheck("hinge-margin")')
    edited = HINGE.starter.replace("predicted", "guess")
    assert "not right yet" in student(f'{edited}\ncheck("hinge-margin")')


def test_a_release_shows_neither_explanation_nor_solution(student):
    passed = student(f'{HINGE.solution}\ncheck("hinge-margin")')
    assert "small subset" in passed
    assert "perceptron" not in passed
    assert "get_gradient" not in student('solution("hinge-margin")')


def test_an_exception_is_shown_with_its_line(student):
    shown = student(
        "def logistic_bound(m):\n    a = 1\n    return a + margin\ncheck('upper-bound')"
    )
    assert "NameError: name 'margin' is not defined" in shown
    assert "Line 3 of its cell: return a + margin" in shown


def test_hints_come_one_at_a_time_and_the_present_mistake_comes_first(student):
    first = student('hint("hinge-margin")')
    assert HINGE.hints[0] in first
    assert HINGE.hints[1] not in first
    student(f'{UPHILL}\ncheck("hinge-margin")')
    assert HINGE.mistakes["uphill"].hint in student("hint()")
    assert "hint 2 of 3" in student("hint()")
    assert "hint 3 of 3" in student("hint()")
    assert "hint 3 of 3" in student("hint()")


def test_an_exercise_may_be_named_loosely(student):
    student(HINGE.solution)
    for name in ('"Hinge_Margin"', '"HingeLoss"', "HingeLoss"):
        assert "✓ hinge-margin" in student(f"check({name})")
    assert "Try hinge-margin." in student('check("hinge-margn")')


def test_check_with_no_name_checks_everything(student):
    shown = student(f"{HINGE.solution}\n{CARDS['logistic-labels'].solution}\ncheck()")
    assert "2 of 5 passed" in shown
    assert "Next: `decorative-cost`" in shown


def test_a_check_leaves_the_random_state_alone(student):
    student(
        "import random\ndef logistic_bound(m):\n    return m * np.random.rand() * random.random()"
    )
    before = random.getstate(), repr(np.random.get_state())
    assert "not right yet" in student('check("upper-bound")')
    assert (random.getstate(), repr(np.random.get_state())) == before
