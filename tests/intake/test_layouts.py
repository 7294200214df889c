"""Who the students are, in everything but an LMS download."""

import os
import sys
from datetime import UTC, datetime

import pytest
from intake.samples import ORIGINAL, OTHER_TRY, REWORKED, SOLVED, WORKED, gather, zipped
from lms_downloads import Upload, nbgrader_submitted, write_files

from bughunt.errors import UserError

LAYOUTS = {
    "folders": {"ada/hw.ipynb": WORKED, "bo/hw.ipynb": REWORKED},
    "flat": {"ada.ipynb": WORKED, "ada.pdf": "%PDF", "bo.IPYNB.txt": REWORKED},
    "mixed": {"ada/01-lecture/hw.ipynb": WORKED, "bo.zip": zipped({"hw.ipynb": REWORKED})},
    "nbgrader": {"ada/01-lecture/hw.ipynb": WORKED, "bo/01-lecture/hw.ipynb": REWORKED},
    "course": {
        "submitted/ada/01-lecture/hw.ipynb": WORKED,
        "submitted/bo/01-lecture/hw.ipynb": REWORKED,
        "source/01-lecture/hw.ipynb": ORIGINAL,
    },
}
linux = pytest.mark.skipif(sys.platform != "linux", reason="other file systems refuse these names")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("source", "top"),
    [
        ("in", ""),
        ("in.zip", ""),
        ("in.zip", "week 1/"),
        ("in.zip", "./"),
        ("in.zip", "01-lecture/"),
    ],
)
def test_every_layout_gives_the_same_class(tmp_path, layout, source, top):
    files = {top + name: content for name, content in LAYOUTS[layout].items()}
    submissions, _ = gather(write_files(tmp_path / source, files | {"__MACOSX/._x": ""}))
    assert [(id, s.cells) for id, s in submissions.items()] == [("ada", SOLVED), ("bo", OTHER_TRY)]
    assert not any(s.origin.submitted_at for s in submissions.values())


@pytest.mark.parametrize("source", ["in", "in.zip"])
def test_a_class_of_one(tmp_path, source):
    files = {"ada/01-lecture.ipynb": ORIGINAL, "ada/01-lecture (1).ipynb": WORKED}
    submissions, _ = gather(write_files(tmp_path / source, files))
    assert {id: s.cells for id, s in submissions.items()} == {"ada": SOLVED}


def test_one_file_is_named_by_its_stem_or_as_told(tmp_path):
    file = write_files(tmp_path, {"ada.l.ipynb.txt": WORKED}) / "ada.l.ipynb.txt"
    assert gather(file)[0]["ada.l"].cells == SOLVED
    assert gather(file, student="007")[0]["007"].origin.file == "ada.l.ipynb.txt"


def test_an_emailed_zip_of_the_release_is_one_student(tmp_path):
    files = {"01-lecture/01-lecture.ipynb": WORKED, "lab/__init__.py": "", "lab/a.py": "x = 1"}
    source = write_files(tmp_path / "ada.zip", files)
    assert {id: s.cells for id, s in gather(source)[0].items()} == {"ada": SOLVED}
    assert {id: s.cells for id, s in gather(source, student="7")[0].items()} == {"7": SOLVED}


def test_the_original_among_the_students_does_not_merge_them(tmp_path):
    files = {"01-lecture.ipynb": ORIGINAL, "ada/hw.py": SOLVED[4].source, "bo/": ""}
    assert {"ada", "bo"} <= gather(write_files(tmp_path, files))[0].keys()


def test_a_pdf_among_notebooks_is_a_student_and_a_roster_is_not(tmp_path):
    files = {"ada.ipynb": WORKED, "bo.pdf": "%PDF", "roster.csv": "id"}
    submissions, notes = gather(write_files(tmp_path, files))
    assert list(submissions) == ["ada", "bo"]
    assert "PDF" in submissions["bo"].problem
    assert "roster.csv" in notes


@pytest.mark.parametrize("pointed_at", ["", "submitted"])
def test_nbgrader_gives_time_and_secret_and_only_this_assignment(tmp_path, pointed_at):
    submitted = tmp_path / "submitted"
    nbgrader_submitted(submitted, [Upload("ada", "", WORKED)], assignment="01-lecture")
    others = [Upload("ada", "", REWORKED), Upload("bo", "", REWORKED)]
    nbgrader_submitted(submitted, others, assignment="not-in-the-course")
    submissions, notes = gather(tmp_path / pointed_at)
    (ada,) = submissions.values()
    assert (ada.cells, ada.notes, ada.origin.lms) == (SOLVED, (), "nbgrader")
    assert ada.origin.submitted_at == datetime(2027, 2, 1, 9, 5, 30, tzinfo=UTC)
    assert ada.origin.exchange_files == {
        "timestamp.txt": "2027-02-01 09:05:30.000000 UTC",
        "submission_secret.txt": "616461",
    }
    assert "other assignments: bo" in notes


@linux
@pytest.mark.parametrize("source", ["in", "in.zip"])
@pytest.mark.parametrize("shape", ["{}/hw.ipynb", "{}.ipynb"])
def test_ids_are_kept_as_text(tmp_path, source, shape):
    ids = ["007", "DOM\\s1", "a+b", "O'Neil, Zoë", "=1+1", ".x", "a.b", "Kim", "kim", " kim "]
    files = {shape.format(id): WORKED for id in ids}
    submissions, notes = gather(write_files(tmp_path / source, files))
    assert list(submissions) == sorted(ids)
    assert all(submission.cells == SOLVED for submission in submissions.values())
    assert '" kim " and "Kim" and "kim"' in notes


@linux
def test_undecodable_ids_become_distinct_text(tmp_path):
    files = {os.fsdecode(name) + "/hw.ipynb": WORKED for name in (b"zo\xeb", b"zo\xe9")}
    submissions, _ = gather(write_files(tmp_path, files))
    assert {id: s.cells for id, s in submissions.items()} == {"zo\\xe9": SOLVED, "zo\\xeb": SOLVED}


@pytest.mark.parametrize("stored", ["zoë".encode(), "zoë_".encode("cp437")])
def test_zips_from_macos_and_windows_keep_accents(tmp_path, stored):
    source = tmp_path / "in.zip"
    source.write_bytes(zipped({"XXXX/hw.ipynb": WORKED}).replace(b"XXXX", stored))
    assert next(iter(gather(source)[0])).startswith("zoë")


def test_our_output_folder_is_left_alone_and_nothing_is_changed(tmp_path):
    write_files(tmp_path, {"ada.zip": zipped({"hw.ipynb": WORKED}), "out/bo.ipynb": WORKED})
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    submissions, notes = gather(tmp_path, ignore=[tmp_path / "x" / ".." / "out"])
    assert (list(submissions), notes) == (["ada"], "")
    assert before == {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("missing", "does not exist"),
        ("empty", "no submissions"),
        ("empty.zip", "no submissions"),
        ("broken.zip", "damaged"),
        ("submitted", "only other assignments"),
    ],
)
def test_a_source_without_students_is_an_error(tmp_path, name, cause):
    files = {"empty/": "", "empty.zip": zipped({}), "broken.zip": "PK"}
    write_files(tmp_path, files | {"submitted/ada/02-margins/hw.ipynb": WORKED})
    with pytest.raises(UserError, match=cause):
        gather(tmp_path / name)


def test_a_fault_of_ours_costs_one_submission(tmp_path, monkeypatch):
    from bughunt.intake import search

    real = search.read_cells
    monkeypatch.setattr(search, "read_cells", lambda d, n: 1 / 0 if "ada" in n else real(d, n))
    submissions, _ = gather(write_files(tmp_path, LAYOUTS["folders"]))
    assert "bughunt failed" in submissions["ada"].problem
    assert submissions["bo"].cells == OTHER_TRY
