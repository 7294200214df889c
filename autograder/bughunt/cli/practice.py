"""`bughunt practice`"""

import os
from argparse import ArgumentParser, Namespace


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--topic", metavar="T", help="such as hinge or logistic")
    parser.add_argument(
        "--seed", type=int, metavar="N", help="picks the bug (default: one that you have not had)"
    )


def run(args: Namespace) -> int:
    from bughunt.study.practice import notebook_path
    from bughunt.study.workspace import require_workspace

    workspace = require_workspace(args.course)

    from bughunt.study.practice_notebook import write_notebook
    from bughunt.study.serving import choose

    practice = choose(workspace, args.topic, args.seed)
    name = practice.card.id
    path = os.path.relpath(notebook_path(workspace, name))
    if write_notebook(workspace, practice):
        print(f"{practice.card.title} is waiting in {path}")
    else:
        print(f"You have that bug already, in {path}; it is as you left it.")
    print(f"Open it in Jupyter, or edit it and run `bughunt check {path}`.")
    print(f"For a hint: `bughunt hint {name}`")
    return 0
