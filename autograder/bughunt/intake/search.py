"""Every file of one attempt, through its folders and zips, each read or set aside."""

from collections.abc import Iterator
from dataclasses import dataclass

from bughunt.intake.entries import Entry, OnDisk, unzipped
from bughunt.intake.kinds import is_notebook, is_other_archive, is_zip
from bughunt.intake.limits import ARCHIVE_DEPTH, Allowance, Unreadable, check_size
from bughunt.intake.notebook import is_script_name, read_cells
from bughunt.submission import Cell


@dataclass(frozen=True)
class Notebook:
    path: str
    cells: tuple[Cell, ...]
    repairs: tuple[str, ...]


@dataclass(frozen=True)
class SetAside:
    path: str
    cause: str
    """Reads on from the path: "is empty"."""
    hides_work: bool = False
    """The student's work may be in it, so an untouched copy beside it proves nothing."""

    def __str__(self) -> str:
        return f"{self.path} {self.cause}."


def search(
    entries: list[Entry], allowance: Allowance, depth: int = 0
) -> Iterator[Notebook | SetAside]:
    waiting = entries[::-1]
    while waiting:
        entry = waiting.pop()
        try:
            if entry.is_clutter:
                yield SetAside(entry.path, "was left by an editor or the operating system")
            elif entry.refusal:
                raise Unreadable(entry.path, entry.refusal)
            elif entry.is_folder:
                children = entry.children()
                allowance.spend(entries=len(children))
                waiting += reversed(children)
            elif is_zip(entry):
                yield from _search_zip(entry, allowance, depth)
            elif is_other_archive(entry):
                raise Unreadable(entry.path, "is a kind of archive that is not opened; zips are")
            elif is_notebook(entry):
                yield from _read(entry, allowance, depth)
            else:
                yield SetAside(entry.path, _what_it_is(entry.name))
        except Unreadable as error:
            # A release's own helpers include empty scripts.
            harmless = is_script_name(entry.name) and error.cause == "is empty"
            yield SetAside(entry.path, error.cause, hides_work=not harmless)


def _what_it_is(name: str) -> str:
    kinds = {"pdf": "a PDF", "html": "a web page (HTML)", "docx": "a Word document"}
    kind = kinds.get(name.rpartition(".")[2].lower())
    return f"is {kind}, not a notebook" if kind else "is not a notebook"


def _read(entry: Entry, allowance: Allowance, depth: int) -> Iterator[Notebook | SetAside]:
    size = entry.size()
    check_size(entry.path, size)
    allowance.spend(size=size)
    data = entry.read(size + 1)
    if data.startswith(b"PK\x03\x04"):
        del data
        yield from _search_zip(entry, allowance, depth)
        return
    cells, repairs = read_cells(data, entry.path)
    del data
    allowance.spend(lines=sum(cell.source.count("\n") + 1 for cell in cells))
    yield Notebook(entry.path, cells, repairs)


def _search_zip(entry: Entry, allowance: Allowance, depth: int) -> Iterator[Notebook | SetAside]:
    if depth >= ARCHIVE_DEPTH:
        raise Unreadable(entry.path, f"is past the limit of {ARCHIVE_DEPTH} zips inside each other")
    # Only a zip inside a zip has to be unpacked before it can be read.
    allowance.spend(zips=1, size=0 if isinstance(entry, OnDisk) else entry.size())
    with unzipped(entry, entry.path) as archive:
        if not archive.members:
            raise Unreadable(entry.path, "is an empty zip")
        yield from search([archive], allowance, depth + 1)
