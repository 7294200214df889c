"""`bughunt report`: the page that says what to teach next."""

import argparse
from pathlib import Path


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "assignment", nargs="?", metavar="ASSIGNMENT", help="needed if several are graded"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("graded"),
        metavar="DIR",
        help="the folder that `grade` wrote (default: graded)",
    )


def run(args: argparse.Namespace) -> int:
    from bughunt.course.course import find_course
    from bughunt.reports.class_report import write_report
    from bughunt.reports.graded import find_graded
    from bughunt.reports.publish import publish

    folder, assignment = find_graded(find_course(args.course), args.out, args.assignment)
    with folder.lock():
        path = write_report(folder, assignment, publish(folder, assignment))
    print(f"Class report: {path}")
    return 0
