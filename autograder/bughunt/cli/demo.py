"""`bughunt demo`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.course.course import BUNDLED, Course


def arguments(parser: ArgumentParser) -> None:
    default = Path("bughunt-demo")
    parser.add_argument(
        "--out", type=Path, default=default, metavar="DIR", help="default: %(default)s"
    )


def run(args: Namespace) -> int:
    from bughunt.cli.summary import grade_with_progress, nearby, print_summary
    from bughunt.records.folder import Folder
    from bughunt.reports.class_report import write_report
    from bughunt.teaching.demo import SIZE, write_class
    from bughunt.teaching.marking import Request

    assignment = Course(args.course or BUNDLED).assignments[0]
    print(f"Grading a synthetic class of {SIZE} on {assignment.id}.\n", flush=True)
    source, folder = write_class(assignment, args.out), Folder(args.out / "graded")
    # These submissions are our own, so the demo runs on any platform.
    request = Request(assignment, source, folder, trusted=True)
    done = grade_with_progress(request)
    report = write_report(folder, assignment, done.standings)
    print_summary(request, done)
    print(
        "\nWhere to look next:",
        f"  a student's feedback   {nearby(folder.feedback_path(assignment.id, 's02'))}",
        f"  the class report       {nearby(report)}",
        f"  what was handed in     {nearby(source)}",
        "  hunt the bugs yourself bughunt start my-course",
        sep="\n",
    )
    return 0
