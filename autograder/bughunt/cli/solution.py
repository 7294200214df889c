"""`bughunt solution`"""

from argparse import ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="EXERCISE", help="such as hinge-margin")


def run(args: Namespace) -> int:
    from bughunt.study.panels import solution_panel
    from bughunt.study.practice import find_exercise
    from bughunt.study.terminal import show
    from bughunt.study.workspace import require_workspace

    _, card = find_exercise(require_workspace(args.course), args.exercise)
    show(solution_panel(card), wrap=False)
    return 0
