"""`bughunt grade`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.course.course import find_course
from bughunt.errors import UserError
from bughunt.records.folder import DEFAULT_ROOT, Folder


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment")
    add("submissions", type=Path, help="a folder, a zip, an LMS download or one notebook")
    add("--out", type=Path, default=DEFAULT_ROOT, metavar="DIR", help="default: %(default)s")
    add("--jobs", type=int, metavar="N", help="default: one for each core")
    add("--json", action="store_true", help="print the results as JSON, and nothing else")
    add("--student", metavar="ID", help="grade one file as this student's work")
    add("--times", type=Path, metavar="CSV", help="when each student handed in")
    add("--cluster", metavar="ADDRESS", help="grade on the workers of this Dask scheduler")
    add("--trusted", action="store_true", help="run the submissions WITHOUT confinement")


def run(args: Namespace) -> int:
    from bughunt.cli import summary
    from bughunt.teaching.marking import Request

    if args.jobs is not None and args.jobs < 1:
        raise UserError("--jobs must be 1 or more")
    request = Request(
        find_course(args.course).assignment(args.assignment),
        args.submissions,
        Folder(args.out),
        args.jobs,
        args.trusted,
        args.cluster,
        args.student,
        args.times,
    )
    show = summary.print_json if args.json else summary.print_summary
    show(request, summary.grade_with_progress(request))
    return 0
