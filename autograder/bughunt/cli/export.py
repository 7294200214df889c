"""`bughunt export`: grades and feedback, ready to upload."""

import argparse
from pathlib import Path

from bughunt.cli import report
from bughunt.errors import UserError


def arguments(parser: argparse.ArgumentParser) -> None:
    report.arguments(parser)
    parser.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="the grade sheet from Canvas, Moodle, Blackboard or Brightspace (default: plain CSV)",
    )
    parser.add_argument("--column", metavar="NAME", help="the sheet's column for this assignment")
    parser.add_argument(
        "--match",
        action="append",
        default=[],
        metavar="STUDENT=ID_IN_SHEET",
        help="say which row is a student's; may be repeated",
    )
    parser.add_argument(
        "--to",
        type=Path,
        metavar="PATH",
        help="the file or folder to write (default: the folder `export` in --out)",
    )


def run(args: argparse.Namespace) -> int:
    from bughunt.course.course import find_course
    from bughunt.reports.export import export_csv, export_sheet
    from bughunt.reports.graded import find_graded

    if not args.sheet and (args.column or args.match):
        raise UserError("--column and --match need --sheet, the grade sheet from your LMS")
    pairs = {}
    for pair in args.match:
        student, _, row = pair.rpartition("=")
        if not student or not row:
            raise UserError(f"--match {pair}: expected STUDENT=ID_IN_SHEET, such as 4711=jdoe")
        pairs[student] = row
    folder, assignment = find_graded(find_course(args.course), args.out, args.assignment)
    with folder.lock():
        if args.sheet:
            done = export_sheet(folder, assignment, args.sheet, args.to, args.column, pairs)
        else:
            done = export_csv(folder, assignment, args.to)
    print("\n".join(done.lines))
    for heading, students in done.lists.items():
        print(f"\n{heading}:")
        for student in students:  # a name must not be able to steer the terminal
            print("  " + "".join(c if c.isprintable() else " " for c in student))
    return 0
