"""The checks that released notebooks carry, against every answer that the course knows."""

import pytest
from learner.typing_in import Learner
from notebooks import COURSE, LECTURE

from bughunt.authoring.synthetic import known_answers, reworded


@pytest.mark.parametrize("assignment", COURSE.assignments, ids=lambda a: a.id)
def test_right_answers_pass_and_wrong_ones_do_not(assignment, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    learner = Learner(assignment, capsys)
    for exercise, (rights, wrongs) in known_answers(assignment).items():
        check = f'\ncheck("{exercise}")'
        for source in rights:
            assert learner(source + check).startswith(f"✓ {exercise}: passed"), source
        starter, *fixes = wrongs.values()
        assert learner(starter + check).startswith(f"○ {exercise}: not attempted")
        for source in fixes:
            assert learner(source + check).startswith(f"✗ {exercise}: not right yet"), source


def bound(student, body):
    return student(f'def logistic_bound(m):\n    return {body}\ncheck("upper-bound")')


def test_a_wrong_value_is_not_said_to_break_a_law_that_it_obeys(student):
    shown = bound(student, "7 * np.logaddexp(0, -m)")
    assert "what the contract asks for" in shown and "never below" not in shown


def test_a_wrong_shape_is_named(student):
    assert "Its shape is (), and should be (1,)" in bound(student, "3.0")


def test_an_edit_that_changes_nothing_is_told_so_but_not_told_the_bug(student):
    card = LECTURE.outline.exercises[-1]
    shown = " ".join(student(f'{reworded(card.starter)}\ncheck("{card.id}")').split())
    assert "just what the starter does" in shown
    assert next(iter(card.mistakes.values())).advice[:40] not in shown
