"""A real JupyterLab, started by `bughunt start` and driven through Chromium."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright


@contextmanager
def started(workspace, home):
    """Yields the address that `bughunt start` hands to the browser. No environment is active."""
    home.mkdir(parents=True, exist_ok=True)
    told, opener = home / "address", home / "browser"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{told}.new" && mv "{told}.new" "{told}"\n')
    opener.chmod(0o755)
    environment = {"HOME": str(home), "PATH": os.defpath, "BROWSER": str(opener)}
    command = [Path(sys.executable).with_name("bughunt"), "start", workspace]
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        deadline = time.monotonic() + 120
        while not told.exists():
            assert server.poll() is None and time.monotonic() < deadline, (home / "log").read_text()
            time.sleep(0.1)
        yield told.read_text().strip()
    finally:
        server.terminate()
        server.wait(60)


@contextmanager
def opened(address, **options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | options)
        page.set_default_timeout(90_000)
        page.goto(address)
        page.get_by_text("Python 3 (bughunt) | Idle").wait_for()
        yield page
        browser.close()


def cell_at(page, number):
    return page.locator(".jp-Notebook .jp-Cell").nth(number)


def run(page, number, source=None):
    """Run a cell, counted from 0, after typing `source` over it. Returns its outputs."""
    cell = cell_at(page, number)
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").click()
    if source is not None:
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(source)
    page.keyboard.press("ControlOrMeta+Enter")
    return cell.locator(".jp-OutputArea")
