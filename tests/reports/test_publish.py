import csv
import subprocess
import sys
from datetime import datetime

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from reports.synthetic import wrong

from bughunt.errors import UserError
from bughunt.learner.verdict import Evidence, Verdict
from bughunt.records import adjustments
from bughunt.reports.highlight import highlight


def grades(room):
    with (room.folder.root / "grades.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def words(path):
    return " ".join(read(path).main.get_text().split())


def test_grades_cover_every_assignment_and_no_score_is_blank(room):
    (room.root / "class.csv").write_text('id,name\n007,"O\'Neil, Zoë"\nabsent,Al\n', "utf-8")
    room.configure("roster: class.csv")
    room.hand_in("007", wrong(credit=0.5))
    room.hand_in("pdf", None)
    room.hand_in("007", result={"assignment": "hw2"})
    room.publish()
    assert [list(row.values())[:6] for row in grades(room)] == [
        ["007", "O'Neil, Zoë", "hw1", "graded", "7.5", "10"],
        ["absent", "Al", "hw1", "missing", "", "10"],
        ["pdf", "", "hw1", "not_graded", "", "10"],
        ["007", "O'Neil, Zoë", "hw2", "graded", "10", "10"],
        ["absent", "Al", "hw2", "missing", "", "10"],
    ]


def test_a_roster_that_is_not_there_is_named(room):
    room.configure("roster: class.csv")
    with pytest.raises(UserError, match=r"line 3: roster: there is no file .*class\.csv"):
        room.publish()


def test_a_student_whom_the_roster_knows_by_another_id_is_listed_once(room):
    (room.root / "class.csv").write_text(
        "Username,First Name,Last Name,End-of-Line Indicator\n#ann,Ann,Lee,#\n#bo,Bo,Ng,#\n"
    )
    room.configure("roster: class.csv")
    room.hand_in("4711", name="Ann Lee", lms="brightspace")
    assert [(s.student, s.state) for s in room.publish()] == [("4711", "graded"), ("bo", "missing")]


def test_namesakes_on_a_roster_are_flagged_and_not_called_missing(room):
    (room.root / "class.csv").write_text("username,name\nal1,Ann Lee\nal2,Ann Lee\n")
    room.configure("roster: class.csv")
    room.hand_in("4711", name="Ann Lee", lms="brightspace")
    (standing,) = room.publish()
    assert standing.flags == ("On the roster, this student could be any of al1, al2.",)


def test_a_page_shows_the_score_the_verdict_and_the_code(room):
    room.hand_in("a", wrong("log-base"), code="return log(m)", result={"notes": ("A repair.",)})
    room.publish()
    text = words(room.page("a"))
    for part in ("5 / 10", "Return the bound.", "Advice on log-base.", "0.69", "return log(m)"):
        assert part in text
    assert "A repair." in text
    assert "Because." in text
    assert "secret" not in room.page("a").read_text("utf-8")


def test_a_page_follows_marks_and_penalties(room):
    room.configure(due="2020-02-01 12:00", why=2)
    room.hand_in("a", submitted_at=datetime(2020, 2, 1, 13))
    room.publish()
    assert "Awaiting a mark" in words(room.page("a"))
    assert grades(room)[0]["score"] == ""
    adjustments.override(*room.with_gradebook(), "a", 1, "why")
    adjustments.override(*room.with_gradebook(), "a", 4, "hinge")
    room.publish()
    text = words(room.page("a"))
    assert "8.8 / 12" in text
    assert "Late penalty · due 1 Feb 2020, 12:00 UTC −1.2" in text
    assert "The checks gave 5; your marker changed that to 4." in text


def test_answers_wait_for_the_last_extension(room):
    room.configure(due=f"{datetime.now().year - 1}-01-01")
    room.hand_in("a")
    room.hand_in("b")
    room.publish()
    assert "The secret explanation." in words(room.page("a"))
    assert "The secret model answer." in words(room.page("a"))
    adjustments.extend_days(*room.with_gradebook(), "b", 1000)
    room.publish()
    assert "secret" not in room.page("a").read_text("utf-8")


def test_a_rerun_writes_only_what_changed(room):
    for student in ("same", "changed", "deleted", "spoilt"):
        room.hand_in(student)
    room.publish()
    before = room.page("same").stat()
    room.hand_in("changed", wrong())
    room.hand_in("spoilt", None)
    room.page("deleted").unlink()
    room.publish()
    after = room.page("same").stat()
    assert (after.st_ino, after.st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert "5 / 10" in words(room.page("changed"))
    assert "10 / 10" in words(room.page("deleted"))
    assert not room.page("spoilt").exists()


def test_html_and_formulas_stay_text(room):
    tag = "</pre></title><img src=x>"
    verdict = Verdict("failed", 0, tag, tag, Evidence(tag, ((tag, tag),), tag, tag, tag))
    extra = {"notes": (tag,), "written": {"why": tag}}
    room.hand_in("=1+1", verdict, code=f"'{tag}' # {tag}", name=f"@{tag}", file=tag, result=extra)
    room.hand_in(tag, None, result={"notes": (tag,)})
    assert room.run("report") == 0
    for path in (room.page("=1+1"), room.folder.root / "hw1-report.html"):
        assert read(path).find("img") is None
        assert f"'{tag}' # {tag}" in words(path)
    assert (grades(room)[1]["student"], grades(room)[1]["name"]) == ("'=1+1", f"'@{tag}")


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(["'", '"', '"""', "#", "\\", "\n", "<", "&lt;", "if", "1", " "])))
def test_highlighting_changes_no_character(pieces):
    code = f"x{''.join(pieces)}x"
    assert BeautifulSoup(f"<pre>{highlight(code)}</pre>", "html.parser").get_text() == code


def test_publishing_imports_nothing_heavy(room):
    room.hand_in("a")
    script = (
        "import sys; from bughunt.cli.main import main; assert main(['report']) == 0; "
        "assert not {'numpy', 'nbgrader', 'matplotlib', 'pygments'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=room.root, check=True)
