from datetime import datetime

import pytest

from bughunt.errors import UserError
from bughunt.records import adjustments
from bughunt.records.standings import answers_open

TEN = {"percent_per_day": 10}


@pytest.mark.parametrize(
    ("due", "late", "at", "score"),
    [
        ("2027-02-01 12:00", TEN, "2027-02-01 12:00:00.9", 10),
        ("2027-02-01 12:00", TEN, "2027-02-01 12:00:01", 9),
        ("2027-02-01 12:00", TEN, "2027-02-01 11:00:01+00:00", 9),
        ("2027-02-01 12:00", TEN, "2027-02-02 12:00:00", 9),
        ("2027-02-01 12:00", TEN, "2027-02-02 12:00:01", 8),
        ("2027-02-01 12:00", TEN, "2028-02-02 12:00", 0),
        ("2027-02-01", TEN, "2027-02-01 23:59:59", 10),
        ("2027-02-01 12:00", TEN | {"grace_minutes": 15}, "2027-02-01 12:15", 10),
        ("2027-02-01 12:00", TEN | {"grace_minutes": 15}, "2027-02-02 12:15", 9),
        ("2027-02-01 12:00", TEN | {"max_percent": 25}, "2027-02-09 12:00", 7.5),
        # The clocks go forward on 28 March, so 12:30 is only 23.5 hours later.
        ("2027-03-27 12:00", TEN, "2027-03-28 12:30", 9),
        ("2027-03-27 12:00", TEN, "2027-03-28 13:01", 8),
        # They go back on 31 October, so 11:30 is already 24.5 hours later.
        ("2027-10-30 12:00", TEN, "2027-10-31 11:30", 8),
        ("2027-10-31 02:30", TEN, "2027-10-31 02:10+01:00", 9),
    ],
)
def test_each_started_day_of_real_time_costs_its_share(room, due, late, at, score):
    room.configure(due=due, late=late, zone="Europe/Paris")
    one = room.grade("s1", at=at)
    assert (one.score, one.penalty, one.flags) == (score, 10 - score, ())


def test_the_penalty_is_a_share_of_the_maximum_and_stops_at_zero(room):
    room.configure(due="2027-02-01", late={"percent_per_day": 30})
    assert room.grade("s1", 0.5, at="2027-02-02 09:00").score == 2
    assert room.grade("s1", 0.5, at="2027-02-03 09:00").score == 0


def test_all_right_is_exactly_the_maximum(room):
    room.configure({"hinge": 0.1, "bound": 0.2, "free": 0})
    one = room.grade("s1")
    assert (one.score, one.max_score) == (0.3, 0.3)


def test_an_unknown_time_is_flagged_only_with_a_due_date_and_never_penalised(room):
    assert room.grade("s1").flags == ()
    room.configure(due="2020-01-01", late=TEN)
    one = room.grade("s1", marked_late=True)
    assert one.score == 10
    assert "LATE" in one.flags[0] and "unknown" in one.flags[1]


def test_an_extension_given_beforehand_counts_calendar_days_and_can_be_undone(room):
    room.configure(due="2027-03-26 23:59", late=TEN, zone="Europe/Paris")
    adjustments.extend_days(room.folder, room.assignment, "s1", 3)
    waiting = room.standings()["s1"]
    assert (waiting.state, str(waiting.due)) == ("missing", "2027-03-29 23:59:00+02:00")
    assert room.grade("s1", at="2027-03-29 23:58").score == 10
    assert room.grade("s1", at="2027-03-30 00:30").score == 9
    adjustments.clear(room.folder, room.assignment, "s1")
    assert room.standings()["s1"].score == 7


def test_extensions_are_shared_with_nbgrader(room):
    room.configure(due="2027-02-01 12:00", late=TEN, zone="Europe/Paris")
    room.grade("s1", at="2027-02-03 11:00")
    adjustments.extend(room.folder, room.assignment, "s2", datetime(2027, 2, 5, 9))
    with room.gradebook() as gradebook:
        gradebook.grant_extension("hw", "s1", days=1)
        assert gradebook.find_submission("hw", "s2").duedate == datetime(2027, 2, 5, 8)
    assert room.standings()["s1"].score == 9


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # from nbgrader's add_submission
def test_an_extension_in_nbgrader_counts_under_an_id_that_we_had_to_change(room):
    room.configure(due="2027-02-01", late=TEN)
    room.grade("DOM\\s1", at="2027-02-03 11:00")
    adjustments.override(room.folder, room.assignment, "DOM\\s1", 1, "hinge")
    with room.gradebook() as gradebook:
        gradebook.add_student("DOM\\s1")
        gradebook.add_submission("hw", "DOM\\s1")
        gradebook.grant_extension("hw", "DOM\\s1", days=2)
    assert room.sync()["DOM\\s1"].score == 7


def test_answers_open_after_the_last_extension_and_its_grace(room):
    def is_open(moment):
        return answers_open(room.folder, room.assignment, datetime.fromisoformat(moment))

    assert not is_open("2099-01-01")
    room.configure(due="2027-02-01 12:00", late={"grace_minutes": 10})
    assert [is_open("2027-02-01 12:10"), is_open("2027-02-01 12:11")] == [False, True]
    adjustments.extend_days(room.folder, room.assignment, "s1", 2)
    assert [is_open("2027-02-03 12:10"), is_open("2027-02-03 12:11")] == [False, True]


def test_entered_times_hold_until_new_work_brings_its_own(room):
    room.configure(due="2027-02-01", late=TEN)
    room.grade("s1", at="2027-02-05 10:00")
    times = dict.fromkeys(["s1", "s2"], datetime(2027, 2, 2, 10))
    assert adjustments.set_times(room.folder, room.assignment, times) == ["s2"]
    assert {student: one.score for student, one in room.standings().items()} == {"s1": 9}
    assert room.grade("s1", why="Again.", at="2027-02-04 10:00").score == 7
    assert room.grade("s2").flags == ()
    again = room.grade("s2", why="Again.")
    assert again.score == 9 and "after its time was entered" in again.flags[0]


def test_only_graded_work_has_a_score(room):
    room.configure({"hinge": 4, "why": 1})
    room.grade("pdf", None)
    room.grade("waits")
    room.grade("blank", why="")
    room.grade("ill", why="")
    adjustments.excuse(room.folder, room.assignment, "ill")
    found = room.standings(absent="Bo Li")
    assert {student: (one.state, one.score) for student, one in found.items()} == {
        "pdf": ("not_graded", None),
        "waits": ("awaiting_mark", None),
        "blank": ("graded", 4),
        "ill": ("excused", None),
        "absent": ("missing", None),
    }
    assert found["absent"].name == "Bo Li"


@pytest.mark.parametrize("before", ["missing", "not_graded", "graded"])
def test_an_override_is_final_flagged_when_the_work_changes_and_undoable(room, before):
    room.configure(due="2027-02-01", late=TEN)
    if before != "missing":
        room.grade("s1", 0.5 if before == "graded" else None, at="2027-02-09 10:00")
    adjustments.override(room.folder, room.assignment, "s1", 8)
    one = room.standings()["s1"]
    assert (one.state, one.score, one.overridden, one.flags) == ("graded", 8, True, ())
    one = room.grade("s1", why="New.", at="2027-02-02 10:00")
    assert one.score == 8 and "overridden" in one.flags[0]
    adjustments.override(room.folder, room.assignment, "s1", 8)
    assert room.standings()["s1"].flags == ()
    adjustments.clear(room.folder, room.assignment, "s1")
    assert room.standings()["s1"].score == 9


def test_a_student_without_a_result_can_be_marked_exercise_by_exercise(room):
    adjustments.override(room.folder, room.assignment, "s1", 3, "hinge")
    assert room.standings()["s1"].score is None
    adjustments.override(room.folder, room.assignment, "s1", 5, "bound")
    assert room.standings()["s1"].score == 8


def test_clearing_restores_the_markers_own_marks(room):
    room.grade("s1", 0.0)
    room.mark("s1", "hinge", 1)
    for score, item in [(2, "hinge"), (3, "hinge"), (6, "bound")]:
        adjustments.override(room.folder, room.assignment, "s1", score, item)
    assert room.standings()["s1"].score == 9
    adjustments.clear(room.folder, room.assignment, "s1")
    assert room.standings()["s1"].score == 1
    adjustments.clear(room.folder, room.assignment, "s1", "hinge")
    assert room.standings()["s1"].score == 0


def test_there_is_nothing_to_extend_without_a_due_date(room):
    with pytest.raises(UserError, match="no `due`"):
        adjustments.extend_days(room.folder, room.assignment, "s1", 1)
    assert not room.folder.root.exists()
