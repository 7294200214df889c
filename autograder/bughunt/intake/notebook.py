"""The cells of one file, whichever editor saved it and whatever it is called."""

import json
import re

from bughunt.intake.ipynb import ipynb_cells
from bughunt.intake.limits import Unreadable, check_size, check_text
from bughunt.intake.script import script_cells
from bughunt.submission import Cell

__all__ = ["Unreadable", "read_cells"]

_OTHER_FORMATS = {
    "a PDF": re.compile(rb"%PDF-"),
    "a web page (HTML)": re.compile(rb"\s*+<(?:!doctype|html|head|body|meta|\?xml|!--)", re.I),
    "a rich-text document": re.compile(rb"\{\\rtf"),
    "a zip or an office document": re.compile(rb"PK\x03\x04"),
    "a picture": re.compile(rb"\x89PNG|\xff\xd8\xff"),
    "a Git LFS pointer": re.compile(rb"version https://git-lfs"),
}
_JSON = re.compile(rb"\s*+[{\[]")
_BLANK = re.compile(rb"[\s\0]*+\Z")
_PYTHON = re.compile(rb"^(?:def \w+\(|class \w+[(:]|import \w|from [\w.]+ import )", re.M)
_CONFLICT = re.compile(rb"^<<<<<<< ", re.M)
# An exercise's label. Points may change after a release, and that is no work of a student's.
_POINTS = re.compile(r" · [\d.]{1,12} points?(?=\*$)", re.M)
_SCRIPT_NAME = re.compile(r"\.py(?:\.txt)?\Z", re.I)


def is_script_name(filename: str) -> bool:
    return _SCRIPT_NAME.search(filename) is not None


def read_cells(data: bytes, filename: str) -> tuple[tuple[Cell, ...], tuple[str, ...]]:
    """The cells of a notebook or of its .py export, and a note for each repair.

    Raises Unreadable, with the cause in plain words.
    """
    check_size(filename, len(data))
    for kind, signature in _OTHER_FORMATS.items():
        if signature.match(data):
            raise Unreadable(filename, f"is {kind}, not a notebook")
    encoding = json.detect_encoding(data)
    if encoding == "utf-8-sig":
        data = data[3:]
    elif encoding != "utf-8":
        data = data.decode(encoding, "replace").encode()
    if _BLANK.match(data):
        raise Unreadable(filename, "is empty")

    try:
        cells, notes = _read(data, filename)
    except Unreadable:
        if _CONFLICT.search(data):
            raise Unreadable(filename, "holds merge-conflict markers (<<<<<<<) from Git") from None
        raise

    plain = tuple(Cell(cell.kind, _POINTS.sub("", _plain(cell.source))) for cell in cells)
    check_text(filename, lines=sum(cell.source.count("\n") for cell in plain))
    if any("\ufffd" in cell.source for cell in plain):
        notes.append(f"{filename} holds characters that are not text; they are shown as \ufffd.")
    return plain, tuple(notes)


def _read(data: bytes, filename: str) -> tuple[list[Cell], list[str]]:
    if _JSON.match(data):
        return ipynb_cells(data, filename)
    if _CONFLICT.search(data) or not (is_script_name(filename) or _PYTHON.search(data)):
        raise Unreadable(filename, "is neither a notebook nor a Python script")
    check_text(filename, size=len(data), lines=max(data.count(b"\n"), data.count(b"\r")))
    text = _plain(data.decode(errors="replace"))
    check_text(filename, lines=text.count("\n"))
    cells = script_cells(text)
    check_text(filename, cells=len(cells))
    return cells, [f"{filename} is a Python script; it was split into cells."]


def _plain(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        text = text.replace("\0", "\ufffd")
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text
