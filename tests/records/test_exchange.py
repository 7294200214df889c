"""The lecture goes out, and its feedback comes back, through stock nbgrader's exchange."""

import csv
import shutil

import nbformat
import yaml

from bughunt.cli.main import main
from bughunt.course.course import BUNDLED, Course

LECTURE = "01-lecture"


def test_the_exchange_cycle(room, monkeypatch):
    course, desk = room.home / "real", room.home / "desk"
    for name in ("assignments", "solutions"):
        shutil.copytree(BUNDLED / name, course / name)
    settings = yaml.safe_load((BUNDLED / "course.yml").read_text())
    settings["late"] = {"percent_per_day": 10, "max_percent": 10}
    settings["assignments"][0]["due"] = "2020-01-01"
    (course / "course.yml").write_text(yaml.safe_dump(settings))
    lecture = Course(course).assignment(LECTURE)
    desk.mkdir()
    monkeypatch.chdir(room.home)

    def bughunt(command, *arguments):
        assert main(["--course", str(course), command, LECTURE, *arguments]) == 0

    def as_student(command, *options):
        room.nbgrader(command, LECTURE, "--course", "bughunt", *options, cwd=desk)

    def remark(text):
        with room.gradebook() as gradebook:
            comment = gradebook.find_comment("hinge-margin-answer", LECTURE, LECTURE, "Ada")
            comment.manual_comment = text

    bughunt("release", "--nbgrader", "graded")
    room.nbgrader("generate_assignment", LECTURE, "--force")
    room.nbgrader("release_assignment", LECTURE)
    as_student("fetch_assignment")
    path = desk / LECTURE / f"{LECTURE}.ipynb"
    notebook = nbformat.read(path, 4)
    sources = [cell.source.strip() for cell in notebook.cells]
    assert all(card.starter.strip() in sources for card in lecture.outline.exercises)
    for card in lecture.outline.exercises[:3]:
        notebook.cells[sources.index(card.starter.strip())].source = card.solution
    nbformat.write(notebook, path)
    as_student("submit", "--student", "Ada")

    room.nbgrader("collect", LECTURE)
    bughunt("grade", "graded/submitted", "--jobs", "1")
    bughunt("grade", str(path), "--student", "Aaron", "--jobs", "1")  # emailed, at no known time
    remark("A first remark.")
    room.nbgrader("generate_feedback", LECTURE, "--force")
    page = room.folder.feedback_path(LECTURE, "Ada")
    assert b"A first remark." in page.read_bytes()
    remark("A second remark.")
    assert "send it yourself" in room.nbgrader("release_feedback", LECTURE)

    as_student("fetch_feedback")
    [fetched] = desk.glob(f"{LECTURE}/feedback/*/{LECTURE}.html")
    assert fetched.read_bytes() == page.read_bytes() and b"A second remark." in page.read_bytes()
    with (room.folder.root / "grades.csv").open(encoding="utf-8-sig") as file:
        ours = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    exported = {row["student_id"]: float(row["score"]) for row in room.export()}
    assert exported == ours == {"Ada": 5, "Aaron": 6}
