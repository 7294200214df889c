"""Builders of synthetic bulk downloads, named as each LMS names them.

    canvas_zip(tmp_path / "submissions.zip", [Upload("4711", "Zoë O'Neil", notebook_bytes)])

A path that does not end in .zip gets the same download, unpacked.
"""

import re
import zipfile
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path


@dataclass(frozen=True)
class Upload:
    """One file. A second upload with the same student and a later time is a resubmission."""

    student: str
    """The LMS's id: digits, except for a Blackboard username."""
    name: str
    content: bytes | str
    filename: str = "homework.ipynb"
    time: datetime = datetime(2027, 2, 1, 9, 5, 30)
    late: bool = False
    """Only Canvas says so."""


def write_files(path, files):
    """Write (name, content) pairs, or a dict of them, as a zip or a folder, as `path` ends."""
    path = Path(path)
    pairs = files.items() if isinstance(files, dict) else files
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in pairs:
                archive.writestr(name, content)
        return path
    path.mkdir(exist_ok=True)
    for name, content in pairs:
        if name.endswith("/"):
            (path / name).mkdir(parents=True, exist_ok=True)
        else:
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def canvas_zip(path, entries, *, anonymous=False):
    def files():
        uploads = {}
        for file_id, upload in enumerate(sorted(entries, key=lambda u: u.time), 900_001):
            *given, family = upload.name.split()
            name = [] if anonymous else [re.sub(r"\W", "", "".join([family, *given]).lower())]
            late = ["LATE"] if upload.late else []
            student = f"anon_x{upload.student}" if anonymous else upload.student
            key = (upload.student, upload.filename)
            repeats = uploads[key] = uploads.get(key, -1) + 1
            file = Path(upload.filename)
            filename = f"{file.stem}-{repeats}{file.suffix}" if repeats else upload.filename
            yield "_".join([*name, *late, student, str(file_id), filename]), upload.content

    return write_files(path, files())


def moodle_zip(path, entries, *, separator="/"):
    """`separator` is "/" (Moodle 4), "_/" (Moodle 3) or "_" (a download without folders)."""
    # Moodle keeps only the latest file of a name.
    files = {
        f"{u.name}_{u.student}_assignsubmission_file{separator}{u.filename}": u.content
        for u in sorted(entries, key=lambda u: u.time)
    }
    return write_files(path, files)


def blackboard_zip(path, entries, *, title="Homework 1", zone="UTC"):
    files = {}
    for upload in entries:
        time = upload.time
        attempt = f"{title}_{upload.student}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
        files[f"{attempt}_{upload.filename}"] = upload.content
        files[f"{attempt}.txt"] = (
            f"Name: {upload.name} ({upload.student})\n"
            f"Assignment: {title}\n"
            f"Date Submitted: {time:%A, %B} {time.day}, {time.year} "
            f"{time.hour % 12 or 12}:{time:%M:%S %p} {zone}\n"
            "Current Grade: Needs Grading\n\n"
            f"Files:\n\tOriginal filename: {upload.filename}\n"
            f"\tFilename: {attempt}_{upload.filename}\n"
        )
    return write_files(path, files)


def brightspace_zip(path, entries, *, assignment=58213, separator="/"):
    """`separator` is "/" (a folder per attempt) or " - " (older, flat downloads)."""
    files = {"index.html": "<html><body>Submissions</body></html>"}
    for upload in entries:
        time = upload.time
        when = f"{time:%b} {time.day}, {time.year} {time.hour % 12 or 12}{time:%M %p}"
        folder = f"{upload.student}-{assignment} - {upload.name} - {when}"
        files[f"{folder}{separator}{upload.filename}"] = upload.content
    return write_files(path, files)


def nbgrader_submitted(path, entries, *, assignment):
    """What `nbgrader collect` leaves in submitted/: each student's latest attempt."""
    files = {}
    for upload in sorted(entries, key=lambda u: u.time):
        folder = f"{upload.student}/{assignment}"
        files[f"{folder}/{upload.filename}"] = upload.content
        files[f"{folder}/timestamp.txt"] = f"{upload.time:%Y-%m-%d %H:%M:%S.%f} UTC"
        files[f"{folder}/submission_secret.txt"] = upload.student.encode().hex()
    return write_files(path, files)
