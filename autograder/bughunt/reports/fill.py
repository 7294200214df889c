"""Filling in one assignment's column of a downloaded grade sheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bughunt.course.course import Assignment
from bughunt.errors import UserError
from bughunt.records.standing import Standing
from bughunt.reports.people import Person, label, match
from bughunt.reports.sheets import Column, Sheet
from bughunt.reports.tables import Row, plain
from bughunt.reports.wording import STATES, counted, figure

_EXCUSED = {"ex", "excused", "exempt", "exempted"}
UNMATCHED = "Not matched, so not filled in (say who is who with --match STUDENT=ID_IN_SHEET)"


@dataclass(frozen=True)
class Filled:
    content: bytes
    column: Column
    grades: int
    rows: dict[str, list[Person]]
    """The rows of each student who was matched."""
    notes: list[str]
    lists: dict[str, list[str]]
    """Students whom the instructor should know about, under a heading that says why."""


def fill(
    sheet: Sheet,
    assignment: Assignment,
    standings: Sequence[Standing],
    column_name: str | None = None,
    links: Mapping[str, Collection[str]] = {},
) -> Filled:
    column = _column(sheet, assignment, column_name)
    if not column.takes_points:
        raise UserError(
            f"{sheet.table.path}: the column {column.title!r} does not show points; "
            f"make it do so in {sheet.lms.title()}, and download the sheet again"
        )
    ours = [standing for standing in standings if standing.state != "missing"]
    _check_source(sheet, ours)
    matches = match(ours, sheet.people, links)
    mark = _decimal_mark(sheet)
    scale, notes = _scale(sheet, column, mark, max(s.max_score for s in standings))
    if matches.by_name:
        notes.append(
            f"{counted(len(matches.by_name), 'student')} matched by a full name that nobody "
            "shares, as Brightspace's download and sheet have no id in common."
        )
    if sheet.table.header.line > 1:
        notes.append("Delete the rows above the header before you upload the sheet.")

    values: dict[Row, str] = {}
    lists: dict[str, list[str]] = defaultdict(list)
    for standing in ours:
        who = label(standing.student, standing.name)
        if standing.student in matches.unmatched:
            lists[UNMATCHED].append(f"{who} {matches.unmatched[standing.student]}")
        for person in matches.found.get(standing.student, ()):
            old = person.row[column.index]
            if plain(old) in _EXCUSED:
                lists["Excused in the sheet, and left so"].append(who)
            elif old == "N/A" and sheet.lms == "canvas":
                lists["N/A in the sheet, where Canvas takes no grade"].append(who)
            elif standing.state == "excused" and sheet.lms == "canvas":
                values[person.row] = "EX"
            elif standing.state == "excused":
                lists[f"Excused: the sheet cannot say so, so do it in {sheet.lms.title()}"] += [who]
            elif standing.score is None:
                kept = f": the sheet's {old} stays" if old else ""
                lists[f"{STATES[standing.state].capitalize()}, so not filled in"] += [who + kept]
            else:
                new, before = figure(standing.score * scale), _number(old, mark)
                values[person.row] = old if before == float(new) else new.replace(".", mark)
                if before not in (None, float(new)):
                    lists["Replaced a grade"].append(f"{who}: {old} is now {values[person.row]}")

    if not matches.found:
        example = f", such as {label(ours[0].student, ours[0].name)}" if ours else ""
        advice = {
            "brightspace": "export it with First Name and Last Name",
            "moodle": "each assignment has its own worksheet",
        }.get(sheet.lms, "is it this class's sheet?")
        raise UserError(f"{sheet.table.path} has none of the students graded{example}; {advice}")
    if absent := [label(p.id, p.name) for p in matches.unclaimed(sheet.people)]:
        doubt = ", unless they are among those not matched" if matches.unmatched else ""
        lists[f"Handed in nothing{doubt}"] = absent
    content = sheet.table.with_column(column.index, values)
    return Filled(content, column, len(values), matches.found, notes, dict(lists))


def _check_source(sheet: Sheet, standings: Sequence[Standing]) -> None:
    """One LMS's numbers mean other people in another's sheet."""
    sources = {s.result.origin.lms for s in standings if s.result} - {None, "nbgrader", sheet.lms}
    if sources:
        source = str(sources.pop()).title()
        raise UserError(
            f"{sheet.table.path} is from {sheet.lms.title()}, but the work came from {source}"
        )


def _column(sheet: Sheet, assignment: Assignment, name: str | None) -> Column:
    columns, header = sheet.columns, sheet.table.header
    if not columns:
        raise UserError(
            f"{sheet.table.path} has no column for points; create the assignment in "
            f"{sheet.lms.title()}, and download the sheet again"
        )
    wanted = {plain(name)} if name else {plain(assignment.id), plain(assignment.outline.title)}
    fits = [c for c in columns if wanted & {plain(c.title), plain(header[c.index])}]
    if not fits and not name:
        within = re.compile(rf"\b{re.escape(assignment.id)}\b", re.IGNORECASE)
        fits = [c for c in columns if within.search(c.title)]
    if not fits and not name and len(columns) == 1:
        # A lone column that already holds grades may be another assignment's.
        graded = any(re.search(r"\d", p.row[columns[0].index]) for p in sheet.people)
        fits = columns if sheet.lms == "moodle" or not graded else []
    if len(fits) == 1:
        return fits[0]
    titles = Counter(plain(c.title) for c in columns)
    choices = (c.title if titles[plain(c.title)] == 1 else header[c.index] for c in fits or columns)
    raise UserError(
        f"{sheet.table.path} has {'several columns' if fits else 'no column'} called "
        f"{name or assignment.id}; give --column one of: {', '.join(map(repr, choices))}"
    )


def _decimal_mark(sheet: Sheet) -> str:
    """The mark of the sheet's own numbers, or else the one that goes with its separator."""
    cells = [row[c.index] for row in sheet.table.rows for c in sheet.columns]
    if sheet.lms == "moodle":
        cells += [column.out_of for column in sheet.columns]
    marks = Counter(found[1] for cell in cells if (found := re.search(r"\d([.,])\d\d?$", cell)))
    if marks:
        return marks.most_common(1)[0][0]
    return "," if sheet.table.separator == ";" else "."


def _number(text: str, mark: str) -> float | None:
    """Only a sign before exactly three digits can separate thousands."""
    thousands = "." if mark == "," else ","
    digits = re.sub(rf"[\s{thousands}](?=\d{{3}}(?!\d))", "", text).replace(",", ".")
    return float(digits) if re.fullmatch(r"\d+(\.\d*)?", digits) else None


def _scale(sheet: Sheet, column: Column, mark: str, ours: float) -> tuple[float, list[str]]:
    """What a point of ours is worth in the column, and a note if that is not one point."""
    theirs = _number(column.out_of, mark)
    if theirs is None and column.out_of:
        problem = f"expected the points possible for {column.title!r}, not {column.out_of!r}"
        raise UserError(f"{sheet.table.path}: {problem}")
    if theirs == ours:
        return 1.0, []
    if not theirs or not ours:
        return 1.0, [f"Scores are out of {figure(ours)}; check that the column is too."]
    scaled = f"Scores are scaled from {figure(ours)} points to the column's {figure(theirs)}."
    return theirs / ours, [scaled]
