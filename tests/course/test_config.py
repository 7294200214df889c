"""A mistake in course.yml names the key, the line and what was expected."""

import pytest
from notebooks import copy_course

from bughunt.course.course import BUNDLED, Course, find_course
from bughunt.errors import UserError

GOOD = "format: 1\nassignments:\n  - id: 01-lecture\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD + "hint: 2", "line 4: hint: unknown key; expected hints"),
        (GOOD + "hints: many", "line 4: hints: expected a whole number"),
        (GOOD + "hints: 4", "line 4: hints: expected a whole number <= 3"),
        (
            GOOD + "limits:\n  cpu_second: 2",
            "line 5: limits.cpu_second: unknown key; expected cpu_s",
        ),
        (GOOD + "timezone: Paris", "line 4: timezone: expected a zone"),
        (GOOD + "attempts: best", "line 4: attempts: expected last or first"),
        (GOOD + "    due: 1/2/2027", "line 4: assignments[0].due: '1/2/2027' could have the day"),
        (GOOD + "    points: {upper-bound: -1}", "line 4: assignments[0].points.upper-bound: exp"),
        (
            GOOD + "    points: {upper-bond: 1}",
            "points.upper-bond: expected one of logistic-labels",
        ),
        (GOOD + "  - id: 01-lecture", "line 4: assignments[1].id: expected a new id"),
        (GOOD + "  - id: ../up", "line 4: assignments[1].id: expected a name"),
        (GOOD + "format: 1", "line 4: format: expected each key once"),
        (GOOD.replace("1\n", "2\n", 1), "line 1: format: expected 1"),
        (GOOD + "\tlate: 1", "line 4: not valid YAML"),
        ("a: &a [*a]", "expected a smaller, flatter file"),
        ("", "line 1: top level: expected the key `format`"),
    ],
)
def test_a_mistake_is_located(tmp_path, text, message):
    (copy_course(tmp_path) / "course.yml").write_text(text)
    with pytest.raises(UserError) as caught:
        assert Course(tmp_path).assignments[0].points
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "due", ["13/02/2027 17:00", "Feb 13, 2027 5pm", "2027-02-13T17:00:00Z", "2027/02/13 17:00"]
)
def test_a_due_time_may_be_spelt_in_any_unambiguous_way(tmp_path, due):
    (tmp_path / "course.yml").write_text(f"{GOOD}    due: {due}")
    assert Course(tmp_path).assignments[0].due.isoformat() == "2027-02-13T17:00:00+00:00"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_reads_as_editors_save_it(tmp_path, encoding):
    text = GOOD + "    due: 2027-03-28\ntitle: Zoë\ntimezone: Europe/Paris\nroster:\n"
    (tmp_path / "course.yml").write_text(text, encoding=encoding, newline="\r\n")
    course = Course(tmp_path)
    assert course.config.title == "Zoë"
    assert course.assignments[0].due.isoformat() == "2027-03-28T23:59:59+02:00"


def test_the_nearest_course_wins_and_the_bundled_one_is_the_last_resort(tmp_path, monkeypatch):
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    assert find_course().root == BUNDLED
    (tmp_path / "course.yml").write_text(GOOD)
    assert find_course().root == tmp_path
