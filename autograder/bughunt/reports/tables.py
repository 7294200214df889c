"""The tables that users bring: read however they were saved, and written back as they came."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bughunt.errors import UserError

MAX_MB = 50
SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 30


@dataclass(frozen=True)
class Row:
    line: int
    start: int
    """Where the row begins in the table's text."""
    raw: tuple[str, ...]
    """Each cell as it is written, quotes and all."""

    def __getitem__(self, column: int | None) -> str:
        """A cell's value. Spreadsheets drop empty cells at the end of a row, so those are ""."""
        if column is None or column >= len(self.raw):
            return ""
        cell = self.raw[column].strip()
        return cell[1:-1].replace('""', '"').strip() if _is_quoted(cell) else cell

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


@dataclass(frozen=True)
class Table:
    path: Path
    text: str
    encoding: str
    bom: bytes
    separator: str
    header: Row
    rows: tuple[Row, ...]
    """The rows under the header that hold anything."""

    def error(self, row: Row, problem: str) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {problem}")

    def with_column(self, column: int, values: Mapping[Row, str]) -> bytes:
        """The file with these cells of one column replaced, and every other byte as it was."""
        pieces, done = [], 0
        for row in sorted(values, key=lambda row: row.start):
            cells = [*row.raw, *[""] * (column + 1 - len(row.raw))]
            value = values[row]
            always_quoted = all(_is_quoted(cell) for cell in cells if cell)
            if _is_quoted(cells[column]) or always_quoted or re.search(self._special, value):
                value = '"' + value.replace('"', '""') + '"'
            cells[column] = value
            pieces += [self.text[done : row.start], self.separator.join(cells)]
            done = row.start + len(self.separator.join(row.raw))
        return self.bom + "".join([*pieces, self.text[done:]]).encode(self.encoding)

    @property
    def _special(self) -> str:
        return f'[{self.separator}"\r\n]'


def read_table(path: Path, is_header: Callable[[list[str]], object], expected: str) -> Table:
    """Read the table whose header `is_header` accepts. `expected` describes it, for errors."""
    from bs4.dammit import UnicodeDammit  # slow to import, and most runs read no table

    if path.stat().st_size > MAX_MB * 2**20:
        raise UserError(f"{path} is over {MAX_MB} MB, the limit for a table")
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path} is a workbook or an archive; save the table as CSV")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"

    # The header settles the separator: names and decimal commas mislead any count of the rows.
    headers = [
        (separator, row)
        for separator in SEPARATORS
        for row in islice(_rows(text, separator), ROWS_ABOVE_HEADER)
        if is_header(row.cells)
    ]
    if not headers:
        raise UserError(f"{path}: expected {expected}")
    separator, header = max(headers, key=lambda found: sum(map(bool, found[1].cells)))
    rows = tuple(
        row
        for row in _rows(text, separator)
        if row.start > header.start and row.raw != header.raw  # pasted lists repeat the header
    )
    bom = data[: len(data) - len(text.encode(encoding))]
    return Table(path, text, encoding, bom, separator, header, rows)


def plain(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def find_columns(header: Sequence[str], *names: str) -> list[int]:
    """The columns with any of these headings, in the order of `names`."""
    headings = [plain(cell) for cell in header]
    return [headings.index(name) for name in map(plain, names) if name in headings]


def find_column(header: Sequence[str], *names: str) -> int | None:
    return next(iter(find_columns(header, *names)), None)


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Split text into the rows that hold anything. `csv` would forget how cells were quoted."""
    cell = re.compile(
        rf'( *+"(?:[^"]++|"")*+" *+|[^{separator}\r\n]*+)([{separator}]|\r\n|\r|\n|\Z)'
    )
    line, start, cells = 1, 0, []
    for found in cell.finditer(text):
        cells.append(found[1])
        if found[2] != separator:
            if "".join(cells).strip('" \t\xa0'):
                yield Row(line, start, tuple(cells))
            line += max(1, text.count("\n", start, found.end()))
            start, cells = found.end(), []
