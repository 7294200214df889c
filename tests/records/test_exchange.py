"""An assignment goes out, and its feedback comes back, through stock nbgrader's exchange."""

from bughunt.records.gradebook import prepare


def test_the_exchange_cycle(room):
    room.configure(
        {"hinge": 4, "why": 2}, due="2020-01-01", late={"percent_per_day": 1, "max_percent": 50}
    )
    prepare(room.folder, room.assignment)
    desk = room.home / "desk"
    desk.mkdir()

    def as_student(command, *options):
        room.nbgrader(command, "hw", "--course", "ml", *options, cwd=desk)

    room.nbgrader("generate_assignment", "hw", "--force")
    room.nbgrader("release_assignment", "hw")
    as_student("fetch_assignment")
    assert (desk / "hw/hw.ipynb").read_bytes() == room.assignment.notebook.read_bytes()
    as_student("submit", "--student", "Ada")
    room.nbgrader("collect", "hw")
    handed_in = room.folder.root / "submitted/Ada/hw"
    files = {path.name: path.read_text() for path in handed_in.glob("*.txt")}
    room.grade("Ada", at=files["timestamp.txt"].removesuffix(" UTC"), exchange_files=files)
    room.grade("Aaron")  # sent by email
    room.mark("Ada", "why", 1, comment="A first remark.")
    room.nbgrader("generate_feedback", "hw", "--force")
    page = room.folder.feedback_path("hw", "Ada")
    assert "A first remark." in page.read_text(encoding="utf-8")
    room.mark("Ada", "why", 2, comment="A second remark.")
    assert "send it yourself" in room.nbgrader("release_feedback", "hw")
    as_student("fetch_feedback")
    [fetched] = desk.glob("hw/feedback/*/hw.html")
    assert fetched.read_bytes() == page.read_bytes() and b"A second remark." in page.read_bytes()
    assert room.standings()["Ada"].score == 3
