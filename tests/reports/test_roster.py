from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bughunt.errors import UserError
from bughunt.reports.roster import read_people, read_times

PARIS = ZoneInfo("Europe/Paris")
MOODLE = (
    'Identifier,"Full name",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)"\n'
    '"Participant 007","Zoë O\'Neil",Submitted,,100.00,Yes,"Monday, 1 February 2027, 11:10 PM",-\n'
)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Zoë O'Neil\n",
        "Class of 2027;;\r\n;;\r\nNAME;Student ID;\r\n;;\r\n Zoë O'Neil ;007;\r\n",
        "student\tFirst name\tlast_name\n007\tZoë\tO'Neil",
        "sep=;\nusername;name\n007;Zoë O'Neil\n007;Zoë O'Neil\n",
        "Student,ID,SIS Login ID,Section\n    Points Possible,,,\nZoë O'Neil,007,zo,A\n",
        "id,name,Quiz (a),Quiz (b)\n007,Zoë O'Neil,1,2\n",
        MOODLE,
        "Last Name\tFirst Name\tUsername\tHW [Total Pts: 10 Score] |1\nO'Neil\tZoë\t007\t\n",
        "Username,Last Name,First Name,End-of-Line Indicator\n#007,O'Neil,Zoë,#\n",
    ],
)
def test_rosters(saved, text, encoding):
    assert [(p.id, p.name) for p in read_people(saved(text, encoding))] == [("007", "Zoë O'Neil")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("007,Ann\n008,Bo\n", "a column called id"),
        ("id,name\n", "lists no student"),
        ("id,name\n1,Ann\n1,Bo\n", "line 3: the id 1 is also on line 2"),
        ("id,name\n,Ann\n", "line 2: expected an id"),
        ("name,id\nLee, Ann,1\n", "line 2: more cells than the header"),
    ],
)
def test_bad_rosters(saved, text, cause):
    with pytest.raises(UserError, match=cause):
        read_people(saved(text))


@pytest.mark.parametrize(
    "written",
    [
        "2027-02-13 23:10",
        "2027-02-13T22:10:00Z",
        "2027-02-13 17:10:00 -0500",
        "2027-02-13 22:10:00.000000 UTC",
        "2027/02/13 11:10 pm",
        "13/02/2027 23:10",
        "2/13/27 11:10 PM",
        "13.02.2027 23:10",
        "Feb 13, 2027 at 11:10 PM CET",
        "14 February 2027 00:10 GMT+2",
    ],
)
def test_spellings_of_one_moment(saved, written):
    times = read_times(saved(f"student;submitted at\n007;{written}\n008;\n"), PARIS)
    assert times == {"007": datetime(2027, 2, 13, 22, 10, tzinfo=UTC)}


@pytest.mark.parametrize(("other", "month"), [("13/02/2027", 2), ("02/13/2027", 1)])
def test_one_clear_date_settles_the_file(saved, other, month):
    text = f"id,date,time\na,01/02/2027,10:00\nb,{other},10:00\nc,2027-03-04,10:00\n"
    times = read_times(saved(text), PARIS)
    assert (times["a"].month, times["c"].month) == (month, 3)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,01/02/2027 10:00", "line 2: .* the day or the month first"),
        ("a,13/02/2027 10:00\nb,02/13/2027 10:00", "line 3: .* but line 2 has the day first"),
        ("a,2027-02-13", "line 2: .* not a date with a time"),
        ("a,", "has no time under 'submitted'"),
        ("a,10:00", "not a date with a time"),
        ("a,Feb 13 10:00", "not a date with a time"),
        ("a,46431.5", "not a date with a time"),
        ("a,2027-02-13 10:00 CST", "line 2"),
        ("a,2027-02-13 10:00\na,2027-02-14 10:00", "line 3: a has another time"),
    ],
)
def test_unclear_times_are_refused(saved, rows, cause):
    with pytest.raises(UserError, match=cause):
        read_times(saved(f"id,submitted\n{rows}\n"), PARIS)


def test_a_moodle_worksheet_gives_times(saved):
    absent = '"Participant 8",Bo,"No submission",,100.00,Yes,-,-\n'
    times = read_times(saved(MOODLE + absent), PARIS)
    assert times == {"007": datetime(2027, 2, 1, 23, 10, tzinfo=PARIS)}
