"""`bughunt adjust`: extend, excuse or override for one student."""

from __future__ import annotations

import argparse
import difflib
from pathlib import Path
from typing import TYPE_CHECKING

from bughunt.errors import UserError

if TYPE_CHECKING:
    from bughunt.course.course import Assignment
    from bughunt.records.folder import Folder
    from bughunt.records.standing import Standing


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", metavar="ASSIGNMENT")
    parser.add_argument("student", metavar="STUDENT", help="the id that grades.csv shows")
    action = parser.add_mutually_exclusive_group(required=True)
    action.add_argument("--extend-to", metavar="TIME", help='a new due time: "2027-02-03 23:59"')
    action.add_argument("--extend-days", type=number, metavar="N", help="days after the due time")
    action.add_argument("--excuse", action="store_true", help="do not count the assignment")
    action.add_argument(
        "--score", type=number, metavar="POINTS", help="the final score, with no late penalty"
    )
    action.add_argument("--clear", action="store_true", help="undo the student's adjustments")
    parser.add_argument(
        "--exercise", metavar="ID", help="apply --score or --clear to one exercise or question"
    )
    parser.add_argument(
        "--new", action="store_true", help="the id is right, though the folder does not know it"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("graded"),
        metavar="DIR",
        help="the output folder of `grade` (default: graded)",
    )


def number(text: str) -> float:
    return float(text.replace(",", "."))


def run(args: argparse.Namespace) -> int:
    from bughunt.course.course import find_course
    from bughunt.records.folder import Folder
    from bughunt.records.standings import standings
    from bughunt.reports.publish import publish

    assignment = find_course(args.course).assignment(args.assignment)
    folder = Folder(args.out)
    if args.exercise and args.score is None and not args.clear:
        raise UserError("--exercise goes with --score or --clear")
    if not (args.new or folder.internal.is_dir()):
        raise UserError(
            f"{args.out} is not an output folder yet; give the --out that `grade` uses, "
            "or add --new to start one there"
        )
    student = args.student if args.new else _identify(folder, assignment, args.student)
    with folder.lock():
        _apply(args, folder, assignment, student)
        everyone = standings(folder, assignment, {student: ""})
        print(_describe(next(one for one in everyone if one.student == student), assignment))
        publish(folder, assignment)
    return 0


def _apply(args: argparse.Namespace, folder: Folder, assignment: Assignment, student: str) -> None:
    from bughunt.course.times import parse_deadline
    from bughunt.records import adjustments

    if args.extend_to is not None:
        try:
            until = parse_deadline(args.extend_to, assignment.course.zone)
        except ValueError as error:
            raise UserError(f"--extend-to: {error}") from None
        adjustments.extend(folder, assignment, student, until)
    elif args.extend_days is not None:
        adjustments.extend_days(folder, assignment, student, args.extend_days)
    elif args.excuse:
        adjustments.excuse(folder, assignment, student)
    elif args.score is not None:
        adjustments.override(folder, assignment, student, args.score, args.exercise)
    else:
        adjustments.clear(folder, assignment, student, args.exercise)


def _identify(folder: Folder, assignment: Assignment, typed: str) -> str:
    """The id under which the student's work is, or will be, recorded."""
    from bughunt.records.entries import known_students
    from bughunt.records.standings import standings
    from bughunt.reports.people import label, match
    from bughunt.reports.roster import course_roster

    handed_in = [one for one in standings(folder, assignment) if one.result]
    if any(one.student == typed for one in handed_in):
        return typed
    roster = course_roster(assignment.course)
    people = [p for p in roster if p.id == typed] or [p for p in roster if typed in p.ids]
    if len(people) == 1:
        found = match(handed_in, roster).found
        return next((student for student in found if people[0] in found[student]), people[0].id)
    names = known_students(folder) | {one.student: one.name or "" for one in handed_in}
    names |= {person.id: person.name for person in roster}
    if typed in names:
        return typed
    close = _resembling(typed, names)
    if close or roster or not typed.strip():
        advice = " or ".join(label(student, names[student]) for student in close)
        raise UserError(
            f"there is no student {typed!r}"
            + (f"; did you mean {advice}?" if close else ".")
            + " If the id is right, add --new"
        )
    return typed


def _resembling(typed: str, names: dict[str, str]) -> list[str]:
    """Up to three students whose id, or else whose name, is nearly what was typed."""
    wanted = typed.strip().casefold()
    ids = {student.strip().casefold(): student for student in names}
    close = [ids[near] for near in difflib.get_close_matches(wanted, ids)]
    words = set(wanted.replace(",", " ").split())
    for student, name in names.items():
        same_number = student.lstrip("0") == wanted.lstrip("0")
        if same_number or (words and words <= set(name.casefold().replace(",", " ").split())):
            close.insert(0, student)
    return list(dict.fromkeys(close))[:3]


def _describe(one: Standing, assignment: Assignment) -> str:
    from bughunt.reports.people import label
    from bughunt.reports.wording import STATES, figure

    state = f"{figure(one.score)} of {figure(one.max_score)}"
    state = state if one.state == "graded" else STATES[one.state]
    lines = [f"{label(one.student, one.name)}, {assignment.id}: {state}"]
    if one.overridden:
        lines[0] += " (overridden)"
    elif any(value is not None for value in one.points.values()) and one.state != "excused":
        for item, value in one.points.items():
            lines.append(f"{item}: {figure(value) or '?'} of {figure(assignment.points[item])}")
    if one.due:
        extended = "" if one.due == assignment.due else " (extended)"
        lines.append(f"due {one.due:%a %Y-%m-%d %H:%M %Z}{extended}")
    if one.submitted_at:
        lines.append(f"handed in {one.submitted_at:%a %Y-%m-%d %H:%M %Z}")
    if one.penalty:
        lines.append(f"late penalty: {figure(one.penalty)}")
    return "\n  ".join([*lines, *one.flags])
