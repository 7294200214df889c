import csv
import zipfile

import nbformat
import pytest
from reports.synthetic import wrong

from bughunt.records import adjustments

CANVAS = "Student,ID,SIS User ID,Section,Quiz (1),hw1 (2)\n  Points Possible,,,,5.00,{}\n"
BLACKBOARD = "Last Name,First Name,Username,hw1 [Total Pts: {}] |1\n"
BRIGHTSPACE = "OrgDefinedId,Username,Last Name,First Name,hw1 Points Grade,End-of-Line Indicator\n"
MOODLE = (
    "Identifier,Full name,Status,Group,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade)\n"
)


@pytest.fixture
def export(room, capsys):
    """Export into a sheet. Gives the filled text, or None if refused, and what was printed."""

    def run(text, *options):
        sheet, filled = room.root / "sheet.csv", room.root / "filled.csv"
        sheet.write_bytes(text.encode())
        filled.unlink(missing_ok=True)
        code = room.run("export", "--sheet", sheet, "--to", filled, *options)
        assert sheet.read_bytes() == text.encode()
        assert code == (0 if filled.exists() else 2)
        return None if code else filled.read_bytes().decode(), "".join(capsys.readouterr())

    return run


def test_only_scores_are_filled_in(room, export):
    room.configure(why=2)
    for student in ("1", "4", "5", "6", "99"):
        room.hand_in(student, lms="canvas", result={"written": {"why": ""}})
    room.hand_in("2", None, lms="canvas")
    room.hand_in("3", lms="canvas")
    adjustments.excuse(*room.with_gradebook(), "4")
    rows = "A,1,,x,,{}\nB,2,,x,,\nC,3,,x,,\nD,4,,x,,{}\nE,5,,x,,EX\nF,6,,x,,{}\nG,7,99,x,,\n"
    filled, said = export(CANVAS.format("12.00") + rows.format("", "", "3.00"))
    assert filled == CANVAS.format("12.00") + rows.format("10", "EX", "10")
    for part in (
        "Not graded, so not filled in:\n  2\n",
        "Awaiting a mark, so not filled in:\n  3\n",
        "Excused in the sheet, and left so:\n  5\n",
        "6: 3.00 is now 10",
        "99 has no row",
        "not matched:\n  G (7)\n",
    ):
        assert part in said


@pytest.mark.parametrize(
    ("out_of", "cell"),
    [("10.00", "7.5"), ("100", "75"), ('"1,000.00"', "750"), ('"5,00"', '"3,75"'), ("", "7.5")],
)
def test_scores_fit_the_column(room, export, out_of, cell):
    room.hand_in("1", wrong(credit=0.5))
    head = f"Student,ID,Section,hw1 (2)\nPoints Possible,,,{out_of}\n"
    filled, said = export(head + "A,1,x,\n")
    assert filled == f"{head}A,1,x,{cell}\n"
    assert ("scaled" in said) == (cell != "7.5")


def test_a_column_is_never_guessed(room, export):
    room.hand_in("1")
    sheet = "Student,ID,Section,Quiz (1),hw10 (2),Quiz (3)\nA,1,x,,,\n"
    assert "--column one of: 'Quiz (1)', 'hw10', 'Quiz (3)'" in export(sheet)[1]
    assert "several columns" in export(sheet, "--column", "quiz")[1]
    assert export(sheet, "--column", "Quiz (3)")[0].endswith("A,1,x,,,10\n")
    assert export("Student,ID,Section,Quiz (1)\nA,1,x,4\n")[0] is None
    assert export("Student,ID,Section,Quiz (1)\nA,1,x,\n")[0].endswith("A,1,x,10\n")


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("id,grade\n1,\n", "expected a grade sheet"),
        (CANVAS.format(10) + "A,2,,x,,\n", "has none of the students graded"),
        (CANVAS.format("ten") + "A,1,,x,,\n", "expected the points possible"),
        ("Student,ID,Section\nA,1,x\n", "no column for points"),
        (BLACKBOARD.format("10 Percentage") + "A,B,1,\n", "does not show points"),
        (MOODLE + "Participant 1,A,,,,10,Yes,-,-\n", "the work came from Canvas"),
    ],
)
def test_a_sheet_that_does_not_fit_is_refused(room, export, sheet, cause):
    room.hand_in("1", lms="canvas")
    filled, said = export(sheet)
    assert filled is None
    assert cause in said


def test_the_download_is_never_overwritten(room, capsys):
    room.hand_in("1")
    sheet = room.root / "hw1-canvas.csv"
    sheet.write_text(CANVAS.format(10) + "A,1,,x,,\n")
    for to in (sheet, room.root):
        assert room.run("export", "--sheet", sheet, "--to", to) == 2
        assert "never overwritten" in capsys.readouterr().err
    assert sheet.read_text().endswith("A,1,,x,,\n")


def test_brightspace_namesakes_wait_to_be_told_apart(room, export):
    room.hand_in("11", name="Ann Lee", lms="brightspace")
    room.hand_in("12", wrong(), name="Ann Lee", lms="brightspace")
    room.hand_in("13", name="Zoe\u0308 ONeil", lms="brightspace")
    # Each registrar's number is another student's number in the download.
    rows = "#12,#al1,Lee,Ann,{},#\n#13,#al2,Lee,Ann,{},#\n#11,#zo,O'Neil,Zoë,{},#\n"
    sheet = BRIGHTSPACE + rows.format("", "", "")
    filled, said = export(sheet)
    assert filled == BRIGHTSPACE + rows.format("", "", 10)
    assert "Ann Lee (11) could be any of al1, al2" in said
    assert "Handed in nothing" not in said

    told = BRIGHTSPACE + rows.format(10, 5, 10)
    assert export(sheet, "--match", "11=al1", "--match", "12=#al2")[0] == told
    assert "no row has the id 'al3'" in export(sheet, "--match", "11=al3")[1]
    (room.root / "class.csv").write_text("id,username\n11,al1\n12,al2\n")
    room.configure("roster: class.csv")
    assert export(sheet)[0] == told


def test_two_students_never_share_a_row(room, export):
    for student in ("Ann", "ann", "BO"):
        room.hand_in(student)
    head = BLACKBOARD.format("10 Score")
    filled, said = export(head + "Lee,Ann,ann,\nNg,Bo,bo,\n")
    assert filled == head + "Lee,Ann,ann,\nNg,Bo,bo,10\n"
    assert "both fit the row of ann" in said


def test_lost_leading_zeros_need_the_name_to_agree(room, export):
    room.hand_in("007", name="Ann Lee", lms="blackboard")
    room.hand_in("008", name="Bo Ng", lms="blackboard")
    head = BLACKBOARD.format("10 Score")
    assert export(head + "Lee,Ann,7,\nWu,Cy,8,\n")[0] == head + "Lee,Ann,7,10\nWu,Cy,8,\n"


def test_a_moodle_team_shares_its_grade(room, export):
    room.hand_in("3", name="Red", lms="moodle")
    row = "Participant {},A B,,{},{},10,Yes,-,-\n"

    def sheet(grade):
        teams = [(1, "Red", grade), (2, "Red", grade), (3, "Blue", "")]
        return MOODLE + "".join(row.format(*team) for team in teams)

    assert export(sheet(""))[0] == sheet(10)


def test_a_translated_moodle_worksheet(room, export):
    room.hand_in("3", wrong(credit=0.25), name="Ann Lee", lms="moodle")
    sheet = (
        "ID,Vollständiger Name,Matrikelnummer,Status,Bewertung,Bestwertung,Änderbar,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
        'Teilnehmer/in3,Ann Lee,555,Abgegeben,{},"100,00",Ja,-,-\n'
    )
    assert export(sheet.format(""))[0] == sheet.format('"62,5"')


def test_canvas_feedback_opens_under_the_name_of_the_students_file(room, export):
    room.hand_in("1", wrong("log-base"), lms="canvas", entry="a_1_91_hw.ipynb")
    room.hand_in("2", lms="canvas", entry="b_2_92_hw.zip")
    room.hand_in("3", lms="canvas", entry="c_3_93_hw.py")
    _, said = export(CANVAS.format(10) + "A,1,,x,,\nB,2,,x,,\nC,3,,x,,\n")
    with zipfile.ZipFile(room.root / "filled-feedback.zip") as archive:
        notebook = nbformat.reads(archive.read("a_1_91_hw.ipynb").decode(), 4)
        inner = zipfile.ZipFile(archive.open("b_2_92_hw.zip"))
        assert inner.read("hw1-feedback.html") == room.page("2").read_bytes()
    nbformat.validate(notebook)
    assert "Advice on log-base." in notebook.cells[0].outputs[0].data["text/html"]
    assert f"cannot take in bulk:\n  3: {room.page('3')}" in said


def test_a_plain_csv_has_each_exercise(room, capsys):
    room.hand_in("007", wrong(), name="Zoë")
    room.hand_in("pdf", None)
    assert room.run("export") == 0
    with (room.folder.root / "export" / "hw1.csv").open(encoding="utf-8-sig") as file:
        rows = [(r["student"], r["score"], r["hinge"], r["bound"]) for r in csv.DictReader(file)]
    assert rows == [("007", "5", "5", "0"), ("pdf", "", "", "")]
    assert "Not graded, so left blank:\n  pdf" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["export", "report"])
def test_the_assignment_must_be_clear(room, capsys, command):
    assert room.run(command) == 2
    assert not room.folder.root.exists()
    room.hand_in("a")
    assert room.run(command, "hw2") == 2
    room.hand_in("a", result={"assignment": "hw2"})
    assert (room.run(command), room.run(command, "hw2")) == (2, 0)
    errors = capsys.readouterr().err.splitlines()
    causes = ["nothing is graded", "hw2 is not graded", "name one of: hw1, hw2"]
    assert all(cause in line for cause, line in zip(causes, errors, strict=True))
