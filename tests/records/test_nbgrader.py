"""Stock nbgrader commands and formgrader, run on our folder."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest
from records.classroom import ODD_IDS, snapshot

from bughunt.records import adjustments


def test_export_agrees_with_our_standings_and_shows_no_false_zero(room):
    room.configure({"hinge": 0.1, "bound": 9.2, "why": 0.7}, "2027-02-01", {"percent_per_day": 10})
    for student in ODD_IDS:
        room.folder.save(room.result(student, why=""))
    for student in ("late", "extended", "marked", "waits", "excused"):
        room.grade(student, at="2027-02-03 10:00", why="" if student == "late" else "So.")
    room.grade("pdf", None)
    adjustments.excuse(room.folder, room.assignment, "excused")
    adjustments.override(room.folder, room.assignment, "oral", 6.5)
    # These come after bughunt's last command.
    room.mark("marked", "why", 0.5, extra=1)
    room.mark("extended", "why", 0.7)
    with room.gradebook() as gradebook:
        gradebook.grant_extension("hw", "extended", days=1)
        gradebook.add_student("absent")
    (room.folder.root / "grades.csv").write_text("ours")
    moved = room.home / "moved"
    for name in ("course", "graded"):
        (room.home / name).rename(moved if name == "course" else moved / name)
    room.folder.root = moved / "graded"

    exported = {row["student_id"]: row["score"] for row in room.export()}
    expected = dict.fromkeys(["'=1+1" if one == "=1+1" else one for one in ODD_IDS], "9.3")
    expected |= {"late": "7.3", "extended": "9.0", "marked": "8.8", "oral": "6.5"}
    assert exported == expected | dict.fromkeys(["waits", "excused", "pdf", "absent"], "")
    assert (room.folder.root / "grades.csv").read_text() == "ours"


def test_autograde_stops_and_names_our_command(room):
    room.grade("s1")
    shutil.copytree(room.folder.root / "release", room.folder.root / "submitted/s1")
    before = snapshot(room.folder.root)
    options = ("--force", "--course-dir", room.folder.root)
    log = room.nbgrader("autograde", "hw", *options, cwd=room.home, succeeds=False)
    assert "bughunt grade hw" in log and "Traceback" not in log
    assert snapshot(room.folder.root) == before


@contextmanager
def formgrader(room):
    """The address of a real Jupyter server on loopback."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        *(sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1"),
        *(f"--port={port}", "--ServerApp.port_retries=0", "--IdentityProvider.token=test"),
        *("--ServerApp.jpserver_extensions", "jupyterlab=False"),
        *("--ServerApp.jpserver_extensions", "jupyter_lsp=False"),
        *("--ServerApp.jpserver_extensions", "notebook=False"),
    ]
    log = room.home / "server.log"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=room.folder.root, env=room.environment, stderr=file)
    try:
        deadline = time.monotonic() + 120
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


@pytest.mark.browser
def test_a_mark_typed_in_formgrader_survives_a_regrade_and_reaches_the_export(room):
    from playwright.sync_api import expect, sync_playwright

    markup = "</pre>\n\n<b id='injected'>bold</b> **x** $m<1$"
    student = "DOM\\s1"
    room.configure({"hinge": 4, "bound": 6, "why": 2})
    room.grade(student, 0.5, why=markup, code={"hinge": markup}, name="<i id='injected'> Ng")
    with formgrader(room) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())

        def saving(what):
            return page.expect_response(lambda r: r.request.method == "PUT" and what in r.url)

        page.goto(f"{address}/login?next=/formgrader/gradebook/hw/hw")
        page.fill("#password_input", "test")
        page.click("#login_submit")
        page.get_by_text("Submission #1").click()
        expect(page.locator("#why")).to_have_class("score tabbable needs_manual_grade")
        expect(page.locator(".rendered_html pre")).to_have_text(markup)
        expect(page.locator("#injected")).to_have_count(0)
        expect(page.locator("#why-comment")).to_have_attribute("placeholder", re.compile("."))
        for field, text, what in [("#why", "1.5", "grade/"), ("#why-comment", "Yes.", "comment/")]:
            with saving(what):
                page.fill(field, text)
                page.locator(field).blur()
        assert room.standings()[student].score == 6.5

        one = room.grade(student, 1.0, why="Rewritten.")
        assert (one.score, one.comments, len(one.flags)) == (11.5, {"why": "Yes."}, 1)
        page.reload()
        expect(page.locator("#why")).to_have_value("1.5")
        with saving("grade/"):
            page.get_by_role("button", name="Resolve").click()
        assert room.standings()[student].flags == ()

        page.goto(f"{address}/formgrader/manage_submissions/hw")
        page.locator("td.autograde a").click()
        expect(page.locator(".modal")).to_contain_text("bughunt grade hw")
    assert [(row["student_id"], row["score"]) for row in room.export()] == [(student, "11.5")]
