"""Who is in the class, and when they handed in: from a plain CSV or an LMS's grade sheet."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from bughunt.course.course import Course
from bughunt.errors import UserError
from bughunt.reports.dates import read_dates
from bughunt.reports.people import OTHER_IDS, Person, name_reader, other_ids_reader
from bughunt.reports.sheets import moodle_columns, sheet_reader
from bughunt.reports.tables import Table, find_column, read_table

_IDS = ("id", *OTHER_IDS[:3], "student", *OTHER_IDS[3:], "user", "identifier")
_TIMES = (
    *("submitted at", "submitted", "submitted on", "submission time", "submission date"),
    *("date submitted", "time submitted", "handed in", "timestamp", "date time", "date and time"),
    "last modified (submission)",
)


def course_roster(course: Course) -> list[Person]:
    """The students of the roster that course.yml names, if it names one."""
    if not course.config.roster:
        return []
    path = course.root / course.config.roster
    if not path.is_file():
        raise course.file.error("roster", f"there is no file {path}")
    return read_people(path)


def read_people(path: Path) -> list[Person]:
    expected = "an LMS's grade sheet, or a header with a column called id, student or username"
    table = read_table(path, _lists_students, expected)
    seen: dict[str, Person] = {}
    for person in _people(table):
        earlier = seen.setdefault(person.id, person)
        if earlier.name != person.name:
            problem = f"the id {person.id} is also on line {earlier.row.line}, with another name"
            raise table.error(person.row, problem)
    return list(seen.values())


def read_times(path: Path, zone: ZoneInfo) -> dict[str, datetime]:
    """When each student handed in. A student whose cell is empty is left out."""
    expected = "a Moodle grading worksheet, or a header with the columns student and submitted_at"
    table = read_table(
        path, lambda cells: _lists_students(cells) and _time_columns(cells), expected
    )
    columns = _time_columns(table.header.cells)
    people = _people(table)
    written = {p.row: " ".join(p.row[c] for c in columns).strip(" -") for p in people}
    moments = read_dates(table, {row: text for row, text in written.items() if text}, zone)
    if not moments:
        raise UserError(f"{path} has no time under {table.header[columns[0]]!r}")
    times: dict[str, datetime] = {}
    for person in people:
        moment = moments.get(person.row)
        if moment and times.setdefault(person.id, moment) != moment:
            raise table.error(person.row, f"{person.id} has another time above; keep one of them")
    return times


def _lists_students(header: list[str]) -> bool:
    return bool(sheet_reader(header)) or find_column(header, *_IDS) is not None


def _time_columns(header: list[str]) -> list[int]:
    """The column of times, or the column of dates and then that of times of day."""
    if moodle := moodle_columns(header):
        return [moodle[1]]
    date = find_column(header, *_TIMES, "date")
    clock = find_column(header, "time")
    return [column for column in (date, clock) if column is not None]


def _people(table: Table) -> list[Person]:
    header = table.header.cells
    if reader := sheet_reader(header):
        people = reader(table).people
    else:
        key = find_column(header, *_IDS)
        name = name_reader(table, *([] if key == find_column(header, "student") else ["student"]))
        other_ids = other_ids_reader(table)
        # A username or a registrar's number is never the number in an LMS's download.
        general = key == find_column(header, "id", "user id", "student id", "student")
        people = []
        for row in table.rows:
            if any(row.cells[len(header) :]):
                raise table.error(row, "more cells than the header has; is a quote missing?")
            if not row[key]:
                raise table.error(row, f"expected an id under {table.header[key]!r}")
            download_id = row[key] if general else None
            people.append(Person(row, row[key], name(row), other_ids(row), download_id))
    if not people:
        raise UserError(f"{table.path} lists no student")
    return people
