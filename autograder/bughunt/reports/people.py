"""The students in a table's rows, and which row belongs to which submission."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bughunt.records.standing import Standing
from bughunt.reports.tables import Row, Table, find_column, find_columns

# An LMS that numbers its students does so in a column of its own. The same digits in another
# column, such as the registrar's number, belong to somebody else.
NUMBERED = ("canvas", "moodle", "brightspace")
NO_ROW = "has no row"
OTHER_IDS = (
    *("student id", "student number", "user id", "sis user id", "id number", "orgdefinedid"),
    *("username", "login", "login id", "sis login id", "netid", "email", "email address"),
)


@dataclass(frozen=True)
class Person:
    row: Row
    id: str
    name: str
    other_ids: tuple[str, ...] = ()
    download_id: str | None = None
    """The id that a bulk download gives this student, if the table has it."""
    team: str = ""

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, *self.other_ids)


@dataclass(frozen=True)
class Matches:
    found: dict[str, list[Person]]
    """Each student's row, or a team's rows."""
    by_name: set[str]
    unmatched: dict[str, str]
    """Why each of the others has no row."""
    doubtful: set[Person]
    """The rows that may belong to an unmatched student."""

    def unclaimed(self, people: Iterable[Person]) -> list[Person]:
        """Those whose row fits nobody's work."""
        claimed = self.doubtful.union(*self.found.values())
        return [person for person in people if person not in claimed]


def name_reader(table: Table, *headings: str) -> Callable[[Row], str]:
    """How to get a name from a row, whether it is in one column or two."""
    header = table.header.cells
    whole = find_column(header, "name", "full name", "student name", *headings)
    first = find_column(header, "first name", "given name", "forename", "first")
    last = find_column(header, "last name", "family name", "surname", "last")
    return lambda row: " ".join((row[whole] or f"{row[first]} {row[last]}").split())


def other_ids_reader(table: Table) -> Callable[[Row], tuple[str, ...]]:
    columns = find_columns(table.header.cells, *OTHER_IDS)
    return lambda row: tuple(filter(None, (row[c].removeprefix("#") for c in columns)))


def label(student: str, name: str | None) -> str:
    return f"{name} ({student})" if name and name != student else student


def match(
    standings: Sequence[Standing],
    people: Sequence[Person],
    links: Mapping[str, Collection[str]] = {},
) -> Matches:
    """Find each student's row. `links` gives the ids that a student is known to have there."""
    by_id = _index(people, lambda person: person.ids)
    by_case = _index(people, lambda person: map(str.casefold, person.ids))
    by_digits = _index(people, lambda person: (each.lstrip("0") for each in person.ids))
    by_download = _index(people, lambda person: [person.download_id or ""])
    by_name = _index(people, lambda person: [_letters(person.name)])
    by_team = _index(people, lambda person: [_letters(person.team)])
    matches = Matches({}, set(), {}, set())

    def candidates(standing: Standing) -> list[Person]:
        student = standing.student
        origin = standing.result.origin if standing.result else None
        lms, name = (origin.lms, _letters(origin.name or "")) if origin else (None, "")
        if linked := [p for each in links.get(student, ()) for p in by_id.get(each, [])]:
            return list(dict.fromkeys(linked))
        if lms not in NUMBERED:
            # A spreadsheet turns 007 into 7. Only the name can confirm that it did.
            shortened = by_digits.get(student.lstrip("0"), [])
            confirmed = [p for p in shortened if name and _letters(p.name) == name]
            return by_id.get(student) or by_case.get(student.casefold()) or confirmed
        rows = by_download.get(student, [])
        if lms == "moodle":  # a team's folder has the group's number, which is nobody's
            return [p for p in rows if not p.team or _letters(p.name) == name]
        if lms == "brightspace" and not rows:  # its sheet lacks the download's id
            matches.by_name.add(student)
            return [p for p in by_name.get(name, []) if not p.download_id]
        return rows

    for standing in standings:
        rows = candidates(standing)
        origin = standing.result.origin if standing.result else None
        if len(rows) == 1:
            matches.found[standing.student] = rows
        elif rows:
            ids = ", ".join(person.id for person in rows)
            matches.unmatched[standing.student] = f"could be any of {ids}"
            matches.doubtful.update(rows)
        elif origin and origin.lms == "moodle" and _letters(origin.name or "") in by_team:
            matches.found[standing.student] = by_team[_letters(origin.name or "")]
        else:
            matches.unmatched[standing.student] = NO_ROW

    claims = Counter(person for rows in matches.found.values() for person in rows)
    for student, rows in list(matches.found.items()):
        if shared := [person for person in rows if claims[person] > 1]:
            del matches.found[student]
            matches.unmatched[student] = f"and another student both fit the row of {shared[0].id}"
            matches.doubtful.update(rows)
    matches.by_name.intersection_update(matches.found)
    return matches


def _index(
    people: Iterable[Person], keys: Callable[[Person], Iterable[str]]
) -> dict[str, list[Person]]:
    index = defaultdict(list)
    for person in people:
        for key in set(keys(person)) - {""}:
            index[key].append(person)
    return dict(index)


def _letters(name: str) -> str:
    """A name's words in a fixed order, without the punctuation that file names lose."""
    words = re.split(r"[\s,]+", unicodedata.normalize("NFKC", name).casefold())
    return " ".join(sorted(filter(None, (re.sub(r"[\W_]", "", word) for word in words))))
