"""The checks that released notebooks carry, against every answer that the course knows."""

import pytest
from learner.typing_in import Learner
from notebooks import COURSE

from bughunt.authoring.synthetic import known_answers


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
