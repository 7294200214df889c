"""The class's feedback as one zip, named the way that each LMS's bulk upload reads it."""

import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from bughunt.records.folder import Folder
from bughunt.records.standing import Standing
from bughunt.reports.feedback import has_feedback
from bughunt.reports.people import Person, label
from bughunt.submission import Origin

# Where each LMS takes the zip. Blackboard has no such upload.
UPLOADS = {
    "canvas": "Re-Upload Submissions",
    "moodle": "Upload multiple feedback files in a zip",
    "brightspace": "Add Feedback Files",
}


@dataclass(frozen=True)
class Bundle:
    content: bytes
    pages: int
    by_hand: list[str]
    """Students whose page the upload could not deliver, and where that page is."""


def bundle(
    folder: Folder,
    assignment: str,
    standings: Sequence[Standing],
    lms: str,
    rows: Mapping[str, list[Person]] = {},
) -> Bundle:
    """`rows` are the students' rows in the grade sheet, if there is one."""
    content, pages, by_hand = io.BytesIO(), 0, []
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for standing in filter(has_feedback, standings):
            assert standing.result
            page = folder.feedback_path(assignment, standing.student)
            people = rows.get(standing.student, [])
            files = list(_files(lms, standing.result.origin, people, assignment, page))
            for name, data in files:
                archive.writestr(name, data)
            pages += len(files)
            if not files:
                by_hand.append(f"{label(standing.student, standing.name)}: {page}")
    return Bundle(content.getvalue(), pages, by_hand)


def _files(
    lms: str, origin: Origin, people: list[Person], assignment: str, page: Path
) -> Iterator[tuple[str, bytes]]:
    name, html = f"{assignment}-feedback.html", page.read_bytes()
    entry = PurePosixPath(origin.entry).name if origin.entry and origin.lms == lms else None
    if lms == "moodle":
        # Moodle splits the name at underscores, and reads the participant from the second part.
        for person in people:
            called = re.sub(r"[\W_]+", " ", person.name).strip() or "Participant"
            yield f"{called}_{person.id}_assignsubmission_file_{name}", html
    elif lms == "brightspace" and entry:
        is_folder = f"{entry}/" in (origin.file or "")
        yield f"{entry}/{name}" if is_folder else f"{PurePosixPath(entry).stem} - {name}", html
    elif lms == "canvas" and entry:
        # Canvas gives the file back under the name of the student's own, so its type must fit.
        if entry.lower().endswith(".ipynb"):
            yield entry, _as_notebook(html.decode())
        elif entry.lower().endswith(".zip"):
            yield entry, _as_zip(name, html)


def _as_notebook(page: str) -> bytes:
    """The page's content as a cell's output. Its style sheet would restyle all of Jupyter."""
    content = page[page.index("<main>") : page.rindex("</main>")].removeprefix("<main>")
    html = f'<div class="tex2jax_ignore mathjax_ignore" style="max-width:52em">{content}</div>'
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "execution_count": None,
        "source": "# Your feedback is below. There is nothing to run.",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": {"text/html": html}}],
    }
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    return json.dumps(notebook | {"cells": [cell]}).encode()


def _as_zip(name: str, page: bytes) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, page)
    return content.getvalue()
