"""The cells of an .ipynb file, nbformat 3 to 4.5. Outputs and metadata are skipped, not built."""

import itertools
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from bughunt.intake.limits import NOTEBOOK_CELLS, NOTEBOOK_LINES, Unreadable, check_text
from bughunt.submission import Cell

_decoded: ContextVar[Iterator[int]] = ContextVar("decoded")


class _TooManyCells(Exception):
    pass


class _Counted(Struct):
    def __post_init__(self) -> None:
        # msgspec checks a list's length after building it: too late for 30 million empty cells.
        if next(_decoded.get()) > NOTEBOOK_CELLS:
            raise _TooManyCells


class _Cell(_Counted):
    cell_type: str | None = None
    source: Raw = Raw()
    input: Raw = Raw()


class _Worksheet(_Counted):
    cells: tuple[_Cell, ...] = ()


class _Notebook(Struct):
    cells: tuple[_Cell, ...] | None = None
    worksheets: tuple[_Worksheet, ...] | None = None


_NOTEBOOK = msgspec.json.Decoder(_Notebook)
_SOURCE = msgspec.json.Decoder(str | list[str] | None)
_KINDS: dict[str | None, Literal["code", "markdown", "raw"]] = {
    None: "code",
    "code": "code",
    "markdown": "markdown",
    "heading": "markdown",
}

# Python's json module writes two things that are not JSON, so Jupyter does too. Each pattern
# runs up to the next one of them, which is then overwritten with as many bytes.
_FLAWS = {
    re.compile(
        rb"(?:[^\\]++|\\ud[89ab]..\\ud[c-f]..|\\(?!ud[89a-f]).)*+(\\ud[0-9a-f]{3})", re.I | re.S
    ): rb"\ufffd",
    re.compile(rb'(?:[^"NI]++|"(?:[^"\\]++|\\.)*+")*+(NaN|Infinity)', re.S): b"0",
}
_MOST_FLAWS = 1_000_000


def ipynb_cells(data: bytes, filename: str) -> tuple[list[Cell], list[str]]:
    try:
        return _cells(_decode(data), filename)
    except _TooManyCells:
        check_text(filename, cells=NOTEBOOK_CELLS + 1)
        raise
    except RecursionError:
        cause = "is nested too deeply to be a notebook"
    except msgspec.ValidationError:
        cause = "is JSON, but not a notebook"
    except ValueError as error:
        if "truncated" in str(error) or not data[-100:].rstrip().endswith((b"}", b"]")):
            cause = "is cut off: its JSON ends early, as after an interrupted save or upload"
        else:
            cause = f"is damaged, and Jupyter could not open it either ({error})"
    raise Unreadable(filename, cause)


def _decode(data: bytes) -> _Notebook:
    try:
        _decoded.set(itertools.count(1))
        return _NOTEBOOK.decode(data)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        _decoded.set(itertools.count(1))
        return _NOTEBOOK.decode(_mended(data))


def _mended(data: bytes) -> bytearray:
    mended = bytearray(data)
    for pattern, filler in _FLAWS.items():
        end = 0
        for _ in range(_MOST_FLAWS):
            if not (flaw := pattern.match(data, end)):
                break
            start, end = flaw.span(1)
            mended[start:end] = filler.ljust(end - start)
    return mended


def _cells(notebook: _Notebook, filename: str) -> tuple[list[Cell], list[str]]:
    notes = []
    if notebook.cells is not None:
        stored = notebook.cells
    elif notebook.worksheets is not None:
        stored = tuple(cell for sheet in notebook.worksheets for cell in sheet.cells)
        notes.append(f"{filename} is in the old nbformat 3; it was converted.")
    else:
        raise Unreadable(filename, "is JSON, but not a notebook")
    sources = [cell.source or cell.input for cell in stored]
    size = sum(map(len, sources))
    check_text(filename, size=size)
    if size > 3 * NOTEBOOK_LINES:
        # Millions of short strings take twenty times their size once decoded.
        check_text(filename, lines=sum(bytes(source).count(b'"') for source in sources) // 20)
    return [
        Cell(_KINDS.get(cell.cell_type, "raw"), _text(source, old=notebook.cells is None))
        for cell, source in zip(stored, sources, strict=True)
    ], notes


def _text(source: Raw, *, old: bool) -> str:
    lines = _SOURCE.decode(str(memoryview(source), errors="replace") or "null")
    if not lines or isinstance(lines, str):
        return lines or ""
    # The earliest nbformat 3 files left the line ends out.
    return ("\n" if old and not lines[0].endswith(("\n", "\r")) else "").join(lines)
