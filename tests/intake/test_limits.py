"""What is refused, and that refusing it fits in 1 GB."""

import json
import os
import stat
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from intake.samples import SOLVED, WORKED, gather, ipynb, zipped
from lms_downloads import write_files

MB = 10**6
CAPPED = """
import json, resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
from intake.samples import SOLVED, gather
submissions, _ = gather(Path(sys.argv[1]))
print(json.dumps({id: s.problem or s.cells == SOLVED for id, s in submissions.items()}))
"""


def patched(archive, offset, form, value):
    """With one field changed in every record of the zip's index."""
    archive = bytearray(archive)
    at = -1
    while (at := archive.find(b"PK\x01\x02", at + 1)) >= 0:
        struct.pack_into(form, archive, at + offset, value)
    return bytes(archive)


def index_of(entries):
    """A zip that lists one file many times, and declares that it holds one."""
    one = zipped({"a": ""})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    ending = bytearray(one[end:])
    struct.pack_into("<I", ending, 12, (end - start) * entries)
    return one[:start] + one[start:end] * entries + ending


def bomb(layers, width):
    content = zipped({"a.txt": ""})
    for _ in range(layers):
        content = zipped({f"{n}.zip": content for n in range(width)})
    return content


PLOT = {"data": {"image/png": "iVBO" * (MB // 8)}}
HOSTILE = {
    "plots.ipynb": (lambda: ipynb(SOLVED, outputs=[PLOT] * 10), True),
    "cells.ipynb": (lambda: b'{"cells":[' + b"{}," * (30 * MB) + b"{}]}", "10,000 cells"),
    "lines.ipynb": (
        lambda: b'{"cells":[{"source":[' + b'"ab",' * (4 * MB) + b'""]}]}',
        "200,000 lines",
    ),
    "text.py": (lambda: b"x" * (26 * MB), "25 MB of text"),
    "large.zip": (lambda: patched(zipped({"a.ipynb": ""}), 24, "<I", 101 * MB), "100 MB"),
    "entries.zip": (lambda: index_of(200_001), "200,000 entries"),
    "unpacked.zip": (
        lambda: patched(zipped(dict.fromkeys("abcdef", "")), 24, "<I", 4000 * MB),
        "20 GB",
    ),
    "sum.zip": (
        lambda: patched(zipped({f"{n}.ipynb": "" for n in range(6)}), 24, "<I", 99 * MB),
        "500 MB",
    ),
    "deep.zip": (lambda: bomb(6, 2), "zips inside each other"),
    "wide.zip": (lambda: bomb(3, 100), "1,000 zips"),
    "path.zip": (lambda: zipped({"a/" * 30_000 + "hw.ipynb": WORKED}), "32 folders"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_AS binds only on Linux")
def test_each_limit_holds_under_a_memory_cap(tmp_path):
    write_files(tmp_path, ((name, make()) for name, (make, _) in HOSTILE.items()))
    with open(tmp_path / "huge.ipynb", "wb") as sparse:
        sparse.truncate(5000 * MB)
    run = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        timeout=120,
        check=True,
    )
    for file in tmp_path.iterdir():
        file.unlink()
    results = json.loads(run.stdout)
    assert "100 MB" in results["huge"]
    for name, (_, wanted) in HOSTILE.items():
        assert str(wanted) in str(results[Path(name).stem]), name


def link():
    member = zipfile.ZipInfo("hw.ipynb")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return zipped({member: "../bo/hw.ipynb"})


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"../bo/hw.ipynb": WORKED}), "leads outside"),
        (zipped({"a/../../hw.ipynb": WORKED}), "leads outside"),
        (zipped({"..\\hw.ipynb": WORKED}), "leads outside"),
        (zipped({"/hw.ipynb": WORKED}), "leads outside"),
        (link(), "symbolic link"),
        (patched(zipped({"hw.ipynb": WORKED}), 8, "<H", 1), "password"),
        (zipped({"hw.ipynb": WORKED}, zipfile.ZIP_BZIP2), "unusual method"),
        (patched(zipped({"hw.ipynb": WORKED}), 24, "<I", 10), "damaged inside its zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_member_is_the_cause(tmp_path, archive, cause):
    submissions, _ = gather(write_files(tmp_path, {"ada.zip": archive, "bo/hw.ipynb": WORKED}))
    assert cause in submissions["ada"].problem
    assert submissions["bo"].cells == SOLVED


def test_a_path_in_the_class_zip_cannot_reach_a_classmate(tmp_path):
    files = {"ada/../bo/x.ipynb": WORKED, "bo/hw.ipynb": WORKED, "../cy.ipynb": WORKED}
    submissions, notes = gather(write_files(tmp_path / "in.zip", files))
    assert list(submissions) == ["ada", "bo"]
    assert "leads outside" in submissions["ada"].problem
    assert submissions["bo"].notes == ()
    assert "../cy.ipynb" in notes


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and named pipes")
def test_links_and_pipes_are_never_opened(tmp_path):
    write_files(tmp_path, {"ada/hw.ipynb": WORKED, "file/": "", "pipe/": ""})
    (tmp_path / "ada/loop").symlink_to(tmp_path / "ada")
    (tmp_path / "file/hw.ipynb").symlink_to(tmp_path / "ada/hw.ipynb")
    (tmp_path / "folder").symlink_to(tmp_path / "ada")
    os.mkfifo(tmp_path / "pipe/hw.ipynb")
    submissions, _ = gather(tmp_path)
    assert submissions["ada"].cells == SOLVED
    assert "symbolic link" in submissions["file"].problem
    assert "symbolic link" in submissions["folder"].problem
    assert "is a pipe" in submissions["pipe"].problem
