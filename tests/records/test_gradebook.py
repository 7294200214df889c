import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import msgspec
import pytest
from records.classroom import snapshot

from bughunt.errors import UserError
from bughunt.records import adjustments
from bughunt.records.gradebook import prepare

MARKED = {"hinge": 4, "bound": 6, "why": 2}


def tables(path):
    with closing(sqlite3.connect(path)) as db:

        def ask(pragma, name):
            return db.execute(f"PRAGMA {pragma}({name})").fetchall()

        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return db.execute("SELECT * FROM alembic_version").fetchall(), {
            name: (
                ask("table_info", name),
                {key[2:5] for key in ask("foreign_key_list", name)},
                {
                    tuple(ask("index_info", index[1]))
                    for index in ask("index_list", name)
                    if index[2]
                },
            )
            for (name,) in names
            if not name.startswith("bughunt")
        }


def test_it_joins_an_existing_nbgrader_course_whose_schema_is_ours(room, monkeypatch):
    from nbgrader.api import Gradebook

    prepare(room.folder, room.assignment)
    ours = tables(room.folder.gradebook)
    shutil.rmtree(room.folder.root)
    (room.folder.root / "source/ps1").mkdir(parents=True)
    shutil.copy(room.assignment.notebook, room.folder.root / "source/ps1/p.ipynb")
    config = room.folder.root / "nbgrader_config.py"
    config.write_text(theirs := "c = get_config()\nc.CourseDirectory.course_id = 'stats'")
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)  # for alembic
    with Gradebook(f"sqlite:///{room.folder.gradebook}", "stats") as gradebook:
        gradebook.add_student("Ada", first_name="A.", last_name="Byron")
    assert tables(room.folder.gradebook) == ours

    (room.folder.root / "grades.csv").write_text("last term's")
    room.grade("Ada", name="Other Name")
    room.sync()
    assert [p.read_text() for p in room.folder.root.glob("grades.kept-*")] == ["last term's"]
    assert config.read_text().startswith(theirs) and config.read_text().count("hooks.py") == 1
    room.nbgrader("generate_assignment", "ps1")
    assert (room.folder.root / "release/ps1/p.ipynb").exists()
    rows = [(r["assignment"], r["student_id"], r["last_name"], r["score"]) for r in room.export()]
    assert rows == [("ps1", "Ada", "Byron", "0.0"), ("hw", "Ada", "Byron", "10.0")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("source/hw/hw.ipynb", "{}"),
        ("autograded/s1/hw/hw.ipynb", "{}"),
        ("nbgrader_config.py", "c.CourseDirectory.db_url = 'sqlite:///other.db'"),
        ("gradebook.db", "These are my notes, and not a database."),
    ],
)
def test_someone_elses_files_are_not_overwritten(room, name, content):
    path = room.folder.root / name
    path.parent.mkdir(parents=True)
    path.write_text(content)
    before = snapshot(room.folder.root)
    with pytest.raises(UserError, match=path.name):
        prepare(room.folder, room.assignment)
    assert snapshot(room.folder.root) == before


def test_a_rebuilt_notebook_replaces_the_copies_and_keeps_an_edited_one(room):
    prepare(room.folder, room.assignment)
    (room.folder.root / "source/hw/hw.ipynb").write_text("my edits")
    room.configure({"hinge": 1})
    prepare(room.folder, room.assignment)
    for place in ("source", "release"):
        copy = room.folder.root / place / "hw/hw.ipynb"
        assert copy.read_bytes() == room.assignment.notebook.read_bytes()
    assert [p.read_text() for p in room.folder.root.glob("hw.kept-*")] == ["my edits"]


def test_a_rerun_touches_nothing_and_restores_what_was_deleted(room):
    room.configure(due="2027-02-01", late={"percent_per_day": 10})
    exchange = {"timestamp.txt": "2027-02-02 10:00:00 UTC", "submission_secret.txt": "abc"}
    room.grade("s1", at="2027-02-02 10:00", exchange_files=exchange)
    room.grade("s2", None)
    before = snapshot(room.folder.root)
    expected = room.sync()
    assert snapshot(room.folder.root) == before
    for name in ("autograded", "feedback"):
        shutil.rmtree(room.folder.root / name)
        assert room.sync() == expected
        assert snapshot(room.folder.root).keys() == before.keys()
    room.folder.gradebook.unlink()
    assert room.sync() == expected


def test_nbgraders_own_columns_add_up_to_our_scores(room):
    room.configure(due="2027-02-01", late={"percent_per_day": 10})
    room.grade("late", at="2027-02-03 10:00", name="Jan van Dyk")
    room.grade("raised", 0.5)
    adjustments.override(room.folder, room.assignment, "raised", 7)
    with room.gradebook() as gradebook:
        found = gradebook.assignment_submissions("hw")
        scores = {s.student_id: s.score - s.late_submission_penalty for s in found}
        assert scores == {"late": 8, "raised": 7}
        assert not any(s.needs_manual_grade for s in found)  # the question is worth 0
        assert gradebook.find_student("late").last_name == "Dyk"


def test_marks_survive_a_regrade_and_only_those_on_changed_work_are_flagged(room):
    room.configure(MARKED)
    room.grade("s1", 0.5)
    room.mark("s1", "why", 1.5, comment="Nearly.")
    room.mark("s1", "hinge", extra=1, comment="Neat.")
    one = room.grade("s1", 0.5, code={"bound": "x = 2"})
    assert (one.score, one.flags) == (7.5, ())
    one = room.grade("s1", 0.5, why="Rewritten.")
    assert (one.score, one.comments) == (7.5, {"why": "Nearly.", "hinge": "Neat."})
    assert [flag.split(":")[0] for flag in one.flags] == ["why"]
    assert room.sync()["s1"].flags == one.flags
    with room.gradebook() as gradebook:
        shown = gradebook.find_submission_notebook("hw", "hw", "s1")
        assert shown.flagged and shown.needs_manual_grade
    room.mark("s1", "why", 1.5)  # the Resolve button
    assert room.standings()["s1"].flags == room.sync()["s1"].flags == ()
    with room.gradebook() as gradebook:
        assert not gradebook.find_submission_notebook("hw", "hw", "s1").flagged


def test_a_comment_is_flagged_until_it_is_edited_and_a_persons_own_flag_stays_up(room):
    room.grade("s1")
    room.mark("s1", "hinge", comment="Neat.")
    with room.gradebook() as gradebook:
        gradebook.find_submission_notebook("hw", "hw", "s1").flagged = True
    assert room.grade("s1", code={"hinge": "x = 2"}).flags[0].startswith("hinge:")
    room.mark("s1", "hinge", comment="Still neat.")
    assert room.sync()["s1"].flags == ("Flagged in formgrader.",)


def test_no_mark_is_lost_while_the_work_is_not_graded(room):
    room.configure(MARKED)
    room.grade("s1")
    room.mark("s1", "why", 2, comment="Good.")
    room.folder.save(msgspec.structs.replace(room.result("s1", None), our_fault=True))
    assert room.sync()["s1"].score is None
    one = room.grade("s1")
    assert (one.score, one.flags) == (12, ())
    assert room.grade("s1", None).state == "not_graded"
    one = room.grade("s1")
    assert (one.score, one.comments) == (12, {"why": "Good."})


def test_points_and_exercises_can_change_under_marks(room):
    room.grade("s1", 0.5)
    room.mark("s1", "hinge", 4, comment="Fine.")
    room.configure({"bound": 8})
    assert room.sync()["s1"].score == 4
    with room.gradebook() as gradebook:
        submission = gradebook.find_submission("hw", "s1")
        assert (submission.score, submission.max_score) == (4, 8)
    room.configure({"hinge": 4, "bound": 8, "added": 1})
    one = room.sync()["s1"]
    assert (one.state, one.score) == ("not_graded", None) and "was added" in one.flags[0]
    one = room.grade("s1", 0.5)
    assert (one.score, one.comments, one.flags) == (8.5, {"hinge": "Fine."}, ())


# The kernel refuses to let a file grow past the limit: with an error, or by killing the writer.
CUT_SHORT = """
import resource, signal, sys
from pathlib import Path
import msgspec
from bughunt.course.course import Course
from bughunt.grading.result import Result
from bughunt.records.folder import Folder
from bughunt.records.gradebook import sync
home, limit, disposition = Path(sys.argv[1]), int(sys.argv[2]), getattr(signal, sys.argv[3])
folder, assignment = Folder(home / "graded"), Course(home / "course").assignment("hw")
results = msgspec.json.decode(sys.stdin.read(), type=list[Result])
assert not {"nbgrader", "sqlalchemy", "numpy"} & set(sys.modules)
print("writing", flush=True)
signal.signal(signal.SIGXFSZ, disposition)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
for result in results:
    folder.save(result)
sync(folder, assignment)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
@pytest.mark.parametrize("disposition", ["SIG_IGN", "SIG_DFL"], ids=["full disk", "kill"])
@pytest.mark.parametrize("limit", [200, 1200, 9000, 150_000])
def test_a_write_cut_short_leaves_no_half_record(room, limit, disposition):
    room.grade("s0", 0.0)
    room.mark("s0", "hinge", 3)
    results = [room.result(f"s{n}", why="New.") for n in range(60)]
    done = subprocess.run(
        [sys.executable, "-c", CUT_SHORT, room.home, str(limit), disposition],
        input=msgspec.json.encode(results),
        capture_output=True,
    )
    assert done.stdout.strip() == b"writing" and done.returncode != 0, done.stderr
    assert room.standings()["s0"].score in (3, 9)
    for path in [*room.folder.root.rglob("*.json"), *room.folder.root.rglob("*.ipynb")]:
        msgspec.json.decode(path.read_bytes())
    for result in results:
        room.folder.save(result)
    assert [one.score for one in room.sync().values()] == [9] + [10] * 59
    assert not list(room.folder.root.rglob("*.draft"))
    with room.gradebook() as gradebook:
        assert sum(row["score"] for row in gradebook.submission_dicts("hw")) == 599
