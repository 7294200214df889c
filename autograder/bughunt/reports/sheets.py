"""The grade sheets of Canvas, Moodle, Blackboard and Brightspace: their students and columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from bughunt.reports.people import Person, name_reader, other_ids_reader
from bughunt.reports.tables import Table, find_column, find_columns, plain, read_table

_CANVAS_COLUMN = re.compile(r"(.+) \(\d+\)", re.DOTALL)
_BLACKBOARD_COLUMN = re.compile(r"(.+)\[[^\[\]:]+: *([^\[\]]*)\] *\|\d+")
_BRIGHTSPACE_COLUMN = re.compile(r"(.+?) Points Grade\b(?:.*Max ?Points: *([\d.,]*\d))?.*", re.I)


@dataclass(frozen=True)
class Column:
    index: int
    title: str
    out_of: str
    """The points possible, as written. Empty where the sheet does not say."""
    takes_points: bool = True


@dataclass(frozen=True)
class Sheet:
    lms: str
    table: Table
    people: list[Person]
    columns: list[Column]
    """The columns that hold grades."""


def read_sheet(path: Path) -> Sheet:
    expected = "a grade sheet as downloaded from Canvas, Moodle, Blackboard or Brightspace"
    table = read_table(path, sheet_reader, expected)
    reader = sheet_reader(table.header.cells)
    assert reader
    return reader(table)


def sheet_reader(header: list[str]) -> Callable[[Table], Sheet] | None:
    """The reader for the LMS that writes this header."""

    def has(*names: str) -> bool:
        return bool(find_columns(header, *names))

    if has("End-of-Line Indicator") and has("OrgDefinedId", "Username"):
        return _brightspace
    if has("Student", "LastName") and has("ID") and has("Section", "SIS Login ID"):
        return _canvas
    if len(header) > 3 and any(map(_BLACKBOARD_COLUMN.fullmatch, header)):
        return _blackboard
    if moodle_columns(header) or (has("Identifier") and has("Grade") and has("Maximum grade")):
        return _moodle
    return None


def moodle_columns(header: list[str]) -> tuple[int, int] | None:
    """The columns "Grade" and "Last modified (submission)", in any language.

    The clue is "Last modified (grade)", which starts as one of them does and ends in the other.
    """
    starts: dict[str, int] = {}
    for index, heading in enumerate(header):
        if found := re.fullmatch(r"([^()]+)\(([^()]+)\)", heading):
            twin = starts.setdefault(found[1], index)
            if twin != index and (grade := find_column(header, found[2])):
                return grade, twin
    return None


def _canvas(table: Table) -> Sheet:
    header = table.header.cells
    key = find_column(header, "ID")
    name, other_ids = name_reader(table, "Student"), other_ids_reader(table)
    people = [
        Person(row, row[key], name(row), other_ids(row), download_id=row[key])
        for row in table.rows
        if row[key]
    ]
    labelled = [row for row in table.rows if "pointspossible" in map(plain, row.cells)]
    above_students = list(takewhile(lambda row: not row[key], table.rows))
    points = next(reversed(labelled or above_students), None)
    columns = [
        Column(index, found[1], points[index] if points else "")
        for index, heading in enumerate(header)
        if (found := _CANVAS_COLUMN.fullmatch(heading))
    ]
    return Sheet("canvas", table, people, columns)


def _moodle(table: Table) -> Sheet:
    """Headings are translated, so this leans on their order where the English ones are absent."""
    header = table.header.cells
    first = next(index for index, heading in enumerate(header) if heading)
    key = find_column(header, "Identifier") or first
    team = find_column(header, "Group")
    name, other_ids = name_reader(table), other_ids_reader(table)
    translated = find_column(header, "Identifier") is None
    people = []
    for row in table.rows:
        if found := re.fullmatch(r"\D+(\d+)", row[key]):
            called = name(row) or (row[key + 1] if translated else "")
            people.append(Person(row, found[1], called, other_ids(row), found[1], row[team]))

    grade, _ = moodle_columns(header) or (find_column(header, "Grade"), None)
    assert grade is not None
    maximum = grade + 1 if translated else find_column(header, "Maximum grade")
    out_of = next(filter(None, (person.row[maximum] for person in people)), "")
    scale = find_column(header, "Scale") is not None
    return Sheet("moodle", table, people, [Column(grade, header[grade], out_of, not scale)])


def _blackboard(table: Table) -> Sheet:
    header = table.header.cells
    key = find_column(header, "Username")
    name, other_ids = name_reader(table), other_ids_reader(table)
    if key is None:  # translated, but the order is fixed: last name, first name, username
        people = [Person(row, row[2], f"{row[1]} {row[0]}") for row in table.rows if row[2]]
    else:
        people = [Person(r, r[key], name(r), other_ids(r)) for r in table.rows if r[key]]
    columns = []
    for index, heading in enumerate(header):
        found = _BLACKBOARD_COLUMN.fullmatch(heading)
        # A calculated column says "up to 100" where the others have a number.
        if found and (points := re.match(r"([\d.,]+) *(.*)", found[2])):
            other = points[2].casefold().startswith(("percent", "letter", "complete"))
            columns.append(Column(index, found[1].strip(), points[1], takes_points=not other))
    return Sheet("blackboard", table, people, columns)


def _brightspace(table: Table) -> Sheet:
    header = table.header.cells
    keys = find_columns(header, "Username", "OrgDefinedId")
    internal = find_column(header, "UserId")
    name, other_ids = name_reader(table), other_ids_reader(table)
    people = [
        Person(row, ids[0], name(row), other_ids(row), row[internal].removeprefix("#") or None)
        for row in table.rows
        if (ids := list(filter(None, (row[key].removeprefix("#") for key in keys))))
    ]
    columns = [
        Column(index, found[1], found[2] or "")
        for index, heading in enumerate(header)
        if (found := _BRIGHTSPACE_COLUMN.fullmatch(heading))
    ]
    return Sheet("brightspace", table, people, columns)
