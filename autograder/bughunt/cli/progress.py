"""`bughunt progress`"""

from argparse import ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", help="list this one's exercises, not the next's")


def run(args: Namespace) -> int:
    from bughunt.study.panels import course_panel
    from bughunt.study.terminal import show
    from bughunt.study.workspace import require_workspace

    workspace = require_workspace(args.course)
    chosen = workspace.course.assignment(args.assignment) if args.assignment else None
    show(course_panel(workspace, chosen))
    return 0
