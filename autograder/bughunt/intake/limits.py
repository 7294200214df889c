"""How much may be handed in, and the error for what cannot be read."""

from dataclasses import dataclass

from bughunt.errors import UserError

MB = 10**6

NOTEBOOK_BYTES = 100 * MB
NOTEBOOK_CELLS = 10_000
NOTEBOOK_LINES = 200_000
NOTEBOOK_TEXT = 25 * MB

ARCHIVE_ENTRIES = 200_000
ARCHIVE_BYTES = 20_000 * MB
ARCHIVE_INDEX = 50 * MB
ARCHIVE_DEPTH = 4
ARCHIVE_PATH_LENGTH = 1024
ARCHIVE_PATH_DEPTH = 32

SUBMISSION_BYTES = 500 * MB
SUBMISSION_LINES = 1_000_000
SUBMISSION_ZIPS = 1000
SUBMISSION_COPIES = 5


class Unreadable(UserError):
    """One file cannot be read. The message starts with the file's name."""

    def __init__(self, filename: str, cause: str) -> None:
        super().__init__(filename, cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.args[0]} {self.cause}."


class TooMuch(UserError):
    """A submission as a whole is past a limit, so the rest of it goes unread."""


@dataclass
class Allowance:
    """What is left for one submission. Limits on each file alone would let nested zips multiply."""

    entries: int = ARCHIVE_ENTRIES
    size: int = SUBMISSION_BYTES
    lines: int = SUBMISSION_LINES
    zips: int = SUBMISSION_ZIPS

    def spend(self, *, entries: int = 0, size: int = 0, lines: int = 0, zips: int = 0) -> None:
        self.zips -= zips
        self.entries -= entries
        self.size -= size
        self.lines -= lines
        if self.entries < 0:
            excess = f"{ARCHIVE_ENTRIES:,} files"
        elif self.size < 0:
            excess = f"{SUBMISSION_BYTES // MB} MB of notebooks and zips"
        elif self.lines < 0:
            excess = f"{SUBMISSION_LINES:,} lines in notebooks and scripts"
        elif self.zips < 0:
            excess = f"{SUBMISSION_ZIPS:,} zips"
        else:
            return
        raise TooMuch(f"The submission holds more than the limit of {excess}.")


def check_size(filename: str, size: int) -> None:
    if size > NOTEBOOK_BYTES:
        raise Unreadable(filename, f"is larger than the limit of {NOTEBOOK_BYTES // MB} MB")


def check_text(filename: str, *, size: int = 0, lines: int = 0, cells: int = 0) -> None:
    """Outputs are skipped, but what is in the cells is kept and worked on, so less is allowed."""
    if size > NOTEBOOK_TEXT:
        excess = f"{NOTEBOOK_TEXT // MB} MB of text in its cells"
    elif lines > NOTEBOOK_LINES:
        excess = f"{NOTEBOOK_LINES:,} lines"
    elif cells > NOTEBOOK_CELLS:
        excess = f"{NOTEBOOK_CELLS:,} cells"
    else:
        return
    raise Unreadable(filename, f"has more than the limit of {excess}")
