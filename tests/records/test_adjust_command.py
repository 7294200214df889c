import csv

import pytest
from records.classroom import snapshot

from bughunt.cli.main import main


@pytest.fixture
def adjust(room, capsys, monkeypatch):
    room.configure(due="2027-02-01 23:59", late={"percent_per_day": 10})
    room.grade("007", at="2027-02-03 10:00", name="Zoë Ng")
    monkeypatch.chdir(room.home)

    def run(*arguments):
        status = main(["--course", "course", "adjust", "hw", *arguments])
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return run


def test_each_action_prints_the_standing_and_refreshes_the_grades(room, adjust):
    for arguments, printed, score in [
        (["--extend-days", "1"], "due Tue 2027-02-02 23:59 UTC (extended)", "9"),
        (["--extend-to", "2027-02-03"], "Zoë Ng (007), hw: 10 of 10", "10"),
        (["--score", "1,5", "--exercise", "hinge"], "hinge: 1.5 of 4", "7.5"),
        (["--excuse"], "excused", ""),
        (["--score", "0"], "0 of 10 (overridden)", "0"),
        (["--clear"], "late penalty: 2", "8"),
    ]:
        status, output = adjust("007", *arguments)
        assert status == 0 and printed in output
        with (room.folder.root / "grades.csv").open(encoding="utf-8-sig") as file:
            assert [row["score"] for row in csv.DictReader(file)] == [score]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["7", "--excuse"], "did you mean Zoë Ng (007)?"),
        (["070", "--excuse"], "did you mean Zoë Ng (007)?"),
        (["zoë", "--excuse"], "did you mean Zoë Ng (007)?"),
        (["007", "--score", "85"], "from 0 to 10"),
        (["007", "--score", "nan"], "from 0 to 10"),
        (["007", "--score", "1", "--exercise", "hing"], "did you mean hinge?"),
        (["007", "--excuse", "--exercise", "hinge"], "goes with --score"),
        (["007", "--extend-to", "3/2/27"], "could have the day or the month first"),
        (["007", "--extend-to", "2026-02-03"], "after the due time"),
        (["007", "--extend-to", "9999-12-31"], "within ten years"),
        (["007", "--extend-days", "-1"], "more than 0"),
        (["007", "--excuse", "--out", "elsewhere"], "not an output folder"),
    ],
)
def test_a_slip_gets_one_line_and_changes_nothing(room, adjust, arguments, cause):
    before = snapshot(room.home)
    status, output = adjust(*arguments)
    assert status == 2 and cause in output and output.count("\n") == 1
    assert snapshot(room.home) == before


def test_a_student_who_has_handed_nothing_in_can_be_extended(room, adjust):
    assert "handed in nothing" in adjust("maria", "--extend-days", "2")[1]
    assert adjust("008", "--extend-days", "2", "--new")[0] == 0
    assert room.grade("008", at="2027-02-03 10:00").score == 10


def test_a_roster_settles_who_exists(room, adjust):
    room.configure(roster="roster.csv")
    roster = "id,name,email\n007,Zoë Ng,zoe@example.edu\n008,Bo Li,bo@example.edu\n"
    (room.home / "course/roster.csv").write_text(roster, encoding="utf-8")
    assert adjust("008", "--excuse")[0] == 0
    assert "(007), hw: 3 of 10" in adjust("zoe@example.edu", "--score", "3")[1]
    assert adjust("maria", "--excuse")[0] == 2
