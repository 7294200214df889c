from datetime import UTC, datetime
from functools import partial

import pytest
from intake.samples import ORIGINAL, OTHER_TRY, REWORKED, SOLVED, WORKED, gather, zipped
from lms_downloads import (
    Upload,
    blackboard_zip,
    brightspace_zip,
    canvas_zip,
    moodle_zip,
    write_files,
)

from bughunt.intake import lms_names

EARLY, LATER = datetime(2027, 1, 31, 13, 20), datetime(2027, 2, 1, 1, 20)
CLASS = [
    Upload("11", "Zoë O'Neil", REWORKED, time=EARLY),
    Upload("11", "Zoë O'Neil", WORKED, time=LATER),
    Upload("12", "Zoë O'Neil", REWORKED, "hw_2_3_final - copy.ipynb", late=True),
    Upload("13", "Li Wei", zipped({"a/hw.ipynb": WORKED}), "work.zip"),
    Upload("13", "Li Wei", "%PDF", "work.pdf"),
    Upload("14", "Jo Ash-Lee", "%PDF", "work.pdf"),
]
BUILDERS = {
    "canvas": canvas_zip,
    "moodle": moodle_zip,
    "moodle 3": partial(moodle_zip, separator="_/"),
    "moodle flat": partial(moodle_zip, separator="_"),
    "blackboard": blackboard_zip,
    "brightspace": brightspace_zip,
    "brightspace flat": partial(brightspace_zip, separator=" - "),
}


@pytest.mark.parametrize("kind", BUILDERS)
@pytest.mark.parametrize("path", ["in.zip", "in", "wrapped/in.zip", "wrapped/in"])
def test_a_download_is_recognised_unaided(tmp_path, kind, path):
    BUILDERS[kind](tmp_path / path, CLASS)
    submissions, notes = gather(tmp_path / path.split("/")[0])
    cells = {id: submission.cells for id, submission in submissions.items()}
    assert cells == {"11": SOLVED, "12": OTHER_TRY, "13": SOLVED, "14": ()}
    assert {submission.origin.lms for submission in submissions.values()} == {kind.split()[0]}
    assert "PDF" in submissions["14"].problem
    assert submissions["12"].origin.name == ("oneilzoë" if kind == "canvas" else "Zoë O'Neil")
    assert submissions["12"].origin.marked_late == (kind == "canvas")
    assert notes == ""


@pytest.mark.parametrize(
    ("kind", "entry", "time"),
    [
        ("canvas", "oneilzoë_11_900002_homework-1.ipynb", None),
        ("moodle", "Zoë O'Neil_11_assignsubmission_file", None),
        ("moodle 3", "Zoë O'Neil_11_assignsubmission_file_", None),
        ("blackboard", "Homework 1_11_attempt_2027-02-01-01-20-00", LATER.replace(tzinfo=UTC)),
        ("brightspace", "11-58213 - Zoë O'Neil - Feb 1, 2027 120 AM", LATER),
    ],
)
def test_the_entry_and_time_are_the_downloads_own(tmp_path, kind, entry, time):
    origin = gather(BUILDERS[kind](tmp_path / "in.zip", CLASS))[0]["11"].origin
    assert (origin.entry, origin.submitted_at) == (entry, time)


@pytest.mark.parametrize("kind", ["canvas", "blackboard", "brightspace"])
def test_the_first_attempt_can_count_instead(tmp_path, kind):
    submission = gather(BUILDERS[kind](tmp_path / "in.zip", CLASS), attempts="first")[0]["11"]
    assert submission.cells == OTHER_TRY
    assert "another attempt" in submission.notes[0]


def test_the_instructor_is_told_when_the_first_attempt_is_not_in_the_download(tmp_path):
    assert "only each student's last" in gather(moodle_zip(tmp_path, CLASS), attempts="first")[1]


@pytest.mark.parametrize(("content", "name"), [("%PDF", "hw.pdf"), (ORIGINAL, "hw.ipynb")])
def test_a_later_upload_without_work_does_not_cancel_the_work(tmp_path, content, name):
    uploads = [Upload("1", "A B", WORKED, time=EARLY), Upload("1", "A B", content, name, LATER)]
    submission = gather(brightspace_zip(tmp_path / "in.zip", uploads))[0]["1"]
    assert (submission.cells, submission.origin.submitted_at) == (SOLVED, EARLY)
    assert "holds no work" in submission.notes[0]


def test_a_damaged_last_attempt_is_not_replaced_by_a_draft(tmp_path):
    uploads = [Upload("1", "A B", WORKED, time=EARLY), Upload("1", "A B", WORKED[:99], time=LATER)]
    submission = gather(brightspace_zip(tmp_path / "in.zip", uploads))[0]["1"]
    assert "cut off" in submission.problem
    assert "Jan 31" in submission.notes[0]


def test_two_files_of_one_canvas_attempt_are_not_dated(tmp_path):
    uploads = [Upload("1", "A B", WORKED, "a.ipynb"), Upload("1", "A B", REWORKED, "b.ipynb")]
    assert "different worked" in gather(canvas_zip(tmp_path / "in.zip", uploads))[0]["1"].problem


def test_anonymous_canvas_and_strays_are_reported(tmp_path):
    source = canvas_zip(tmp_path / "in", CLASS, anonymous=True)
    write_files(source, {"emailed.ipynb": WORKED, "anon_q7_link.html": "<html>"})
    submissions, notes = gather(source)
    assert list(submissions) == ["anon_q7", "anon_x11", "anon_x12", "anon_x13", "anon_x14"]
    assert submissions["anon_x12"].origin.marked_late
    assert "anonymous" in notes and "emailed.ipynb" in notes


@pytest.mark.parametrize("shape", ["{}_2027_1_hw", "hw_1_2_{}"])
def test_names_that_only_resemble_canvas_merge_nobody(tmp_path, shape):
    ids = [shape.format(name) for name in ("ada", "bo")]
    assert list(gather(write_files(tmp_path, {f"{id}.ipynb": WORKED for id in ids}))[0]) == ids


@pytest.mark.parametrize(
    ("ids", "receipts"), [(["s_01", "s_02"], True), (["a_b"], True), (["007", "a_b"], False)]
)
def test_blackboard_usernames_and_titles_may_hold_underscores(tmp_path, ids, receipts):
    blackboard_zip(tmp_path, [Upload(id, "A (Al) B", WORKED) for id in ids], title="HW_1")
    for receipt in [] if receipts else list(tmp_path.glob("*.txt")):
        receipt.unlink()
    assert list(gather(tmp_path)[0]) == ids


@pytest.mark.parametrize(("zone", "time"), [("EST", "01:20:00-05:00"), ("CST", "01:20:00")])
def test_a_blackboard_zone_is_used_unless_it_is_ambiguous(tmp_path, zone, time):
    origin = gather(blackboard_zip(tmp_path, CLASS, zone=zone))[0]["11"].origin
    assert origin.submitted_at.isoformat() == f"2027-02-01T{time}"


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("Oct 10, 2027 1222 AM", datetime(2027, 10, 10, 0, 22)),
        ("Oct 10, 2027 1222 PM", datetime(2027, 10, 10, 12, 22)),
        ("Sept. 2, 2027 741 p.m.", datetime(2027, 9, 2, 19, 41)),
        ("10 October, 2027 2205", datetime(2027, 10, 10, 22, 5)),
        ("10 août 2027 2205", None),
        ("Feb 30, 2027 905 AM", None),
    ],
)
def test_brightspace_dates(written, time):
    label = lms_names.brightspace(f"5-6 - Ann Lee - Ray - {written}")
    assert (label.student, label.name, label.time) == ("5", "Ann Lee - Ray", time)
