"""From each LMS's synthetic download, through `grade`, to its filled sheet and feedback zip."""

import csv
import io
import json
import re
import shutil
import zipfile
from datetime import datetime
from types import SimpleNamespace

import lms_downloads
import pytest
from lms_downloads import Upload
from notebooks import COURSE, LECTURE, code_cell

from bughunt.cli.main import main

COURSE_YML = """
format: 1
late: {percent_per_day: 25}
roster: roster.csv
assignments: [{id: 01-lecture, due: 2027-02-01 23:59}]
"""
EARLY, ON_TIME, LATE = (datetime(2027, 2, day, hour) for day, hour in [(1, 8), (1, 15), (2, 9)])
# An id, a name, when the work that counts came in, and the grade that it deserves.
CLASS = [
    ("101", "Ann", "Lee", ON_TIME, "10"),
    ("102", "Ann", "Lee", ON_TIME, "4"),
    ("103", "Zoë", "O'Neil", ON_TIME, "8"),  # on the second attempt
    ("104", "Li", "Wu", LATE, "7.5"),
    ("105", "Pat", "Dole", ON_TIME, ""),  # a PDF
    ("106", "Max", "Roe", None, ""),
]
HEADERS = {
    "canvas": "Student,ID,SIS User ID,Section,Quiz (7),01-lecture (8),Final Score\n"
    ",,,,,Manual Posting,\n    Points Possible,,,,5.00,10.00,(read only)",
    "moodle": "Identifier,Full name,ID number,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments",
    "blackboard": "Last Name,First Name,Username,Quiz [Total Pts: 5 Score] |7,"
    "01-lecture [Total Pts: 10 Score] |8",
    "brightspace": "OrgDefinedId,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:5>,"
    "01-lecture Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator",
}


def notebook(solved):
    content = json.loads(LECTURE.notebook.read_bytes())
    content["cells"] += [code_cell(card.solution) for card in LECTURE.outline.exercises[:solved]]
    return json.dumps(content)


def uploads(prefix):
    return [
        Upload(prefix + "101", "Ann Lee", notebook(5), time=ON_TIME),
        Upload(prefix + "102", "Ann Lee", notebook(2), time=ON_TIME),
        Upload(prefix + "103", "Zoë O'Neil", notebook(1), time=EARLY),
        Upload(prefix + "103", "Zoë O'Neil", notebook(4), time=ON_TIME),
        Upload(prefix + "104", "Li Wu", notebook(5), time=LATE, late=True),
        Upload(prefix + "105", "Pat Dole", b"%PDF-1.7", "homework.pdf", ON_TIME),
    ]


def sheet(lms, filled):
    """The rows of the LMS's sheet, before or after it is filled in."""
    rows = [line.split(",") for line in HEADERS[lms].splitlines()]
    for n, first, last, time, deserved in CLASS:
        grade = deserved if filled else ""
        when = f"{time:%A, %d %B %Y, %I:%M %p}" if time else "-"
        moodle = [f"Participant {n}", f"{first} {last}", f"00{n}", "", grade, "10.00", "Yes", when]
        row = {
            "canvas": [f"{last}, {first}", n, f"00{n}", "A", "4.50", grade, "90.00"],
            "moodle": [*moodle, "-", 'See "me",\nplease'],
            "blackboard": [last, first, f"00{n}", "4.50", grade],
            "brightspace": [f"#00{n}", last, first, "4.5", grade, "#"],
        }
        rows.append(row[lms])
    return rows


def saved(rows, encoding, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def downloaded(lms, rows):
    if lms == "blackboard":
        return saved(rows, "utf-16", delimiter="\t", quoting=csv.QUOTE_ALL)
    return saved(rows, "utf-8", lineterminator="\n")


def resaved(lms, rows):
    """As a spreadsheet in a country of decimal commas leaves it, with a title and empty rows."""
    rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows]
    empty = [""] * len(rows[0])
    rows = [["Spring term", *empty[1:]], empty, *rows[:-2], empty, *rows[-2:], empty]
    return saved(rows, "utf-8-sig", delimiter=";")


@pytest.fixture(scope="module", params=["canvas", "moodle", "blackboard", "brightspace"])
def graded(request, tmp_path_factory):
    lms, root = request.param, tmp_path_factory.mktemp(request.param)
    for name in ("solutions", "assignments"):
        shutil.copytree(COURSE.root / name, root / name)
    (root / "course.yml").write_text(COURSE_YML)
    (root / "roster.csv").write_bytes(downloaded(lms, sheet(lms, filled=False)))
    build = getattr(lms_downloads, f"{lms}_zip")
    download = build(root / "download.zip", uploads("00" if lms == "blackboard" else ""))
    (root / "times.csv").write_text(
        "student,submitted_at\n" + "".join(f"{n},{time or ''}\n" for n, _, _, time, _ in CLASS)
    )
    times = {"canvas": ["--times", root / "times.csv"], "moodle": ["--times", root / "roster.csv"]}

    def run(*args):
        return main([*map(str, args), "--course", str(root), "--out", str(root / "graded")])

    assert run("grade", "01-lecture", download, *times.get(lms, [])) == 0
    namesakes = ["--match=101=00101", "--match=102=00102"] if lms == "brightspace" else []
    return SimpleNamespace(
        lms=lms, root=root, export=lambda: run("export", "--sheet", root / "roster.csv", *namesakes)
    )


@pytest.mark.parametrize("save", [downloaded, resaved])
def test_only_our_cells_change(graded, save, capsys):
    lms = graded.lms
    (graded.root / "roster.csv").write_bytes(save(lms, sheet(lms, filled=False)))
    assert graded.export() == 0
    filled = graded.root / "graded" / "export" / f"01-lecture-{lms}.csv"
    assert filled.read_bytes() == save(lms, sheet(lms, filled=True))
    said = capsys.readouterr().out
    assert re.search(r"Handed in nothing:\n  (Max Roe|Roe, Max) \(0*106\)\n(\n|$)", said)
    assert re.search(r"Not graded, so not filled in:\n  .* \(0*105\)\n(\n|$)", said)


def test_each_student_is_in_the_grades_once(graded):
    with (graded.root / "graded" / "grades.csv").open(encoding="utf-8") as file:
        rows = [(row["student"].lstrip("0"), row["score"]) for row in csv.DictReader(file)]
    assert sorted(rows) == [(n, grade) for n, *_, grade in CLASS]


def test_feedback_is_named_for_the_bulk_upload(graded):
    assert graded.export() == 0
    path = graded.root / "graded" / "export" / f"01-lecture-{graded.lms}-feedback.zip"
    if graded.lms == "blackboard":
        assert not path.exists()
        return
    student_in = {
        "canvas": r"[^_]+(?:_LATE)?_(\d+)_\d+_homework(?:-1)?\.ipynb",
        "moodle": r"[^_]+_(\d+)_assignsubmission_file_01-lecture-feedback\.html",
        "brightspace": r"(\d+)-\d+ - .+ - Feb \d, 2027 \d+ [AP]M/01-lecture-feedback\.html",
    }[graded.lms]
    with zipfile.ZipFile(path) as archive:
        scores = {
            re.fullmatch(student_in, name)[1]: re.search(rb"<b>([\d.]+)</b> / 10", page)[1].decode()
            for name in archive.namelist()
            if (page := archive.read(name))
        }
    assert scores == {n: grade for n, *_, grade in CLASS if grade}
