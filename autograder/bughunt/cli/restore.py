"""`bughunt restore`"""

from argparse import ArgumentParser, Namespace

from bughunt.errors import UserError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="EXERCISE", help="such as hinge-margin")


def run(args: Namespace) -> int:
    from bughunt.learner.verdict import Verdict
    from bughunt.study.restore import restore
    from bughunt.study.workspace import require_workspace

    workspace = require_workspace(args.course)
    assignment, card = workspace.course.exercise(args.exercise)
    path = workspace.notebook(assignment)
    if not path.is_file():
        raise UserError(f"{path} is missing; `bughunt start {workspace.root}` adds a fresh one")
    restored = restore(path, assignment, card)
    if restored.backup:
        workspace.journal.record(card.id, Verdict("not_attempted"))
        print(f"The starter of {card.id} is back in {path.name}.")
        print(f"Your version is kept in {restored.backup}")
        print("If the notebook is open in JupyterLab, choose File > Reload Notebook from Disk.")
    else:
        print(f"{path.name} already has the starter of {card.id}. Is your work saved?")
    for cell in restored.replaced_in:
        print(f"Cell {cell} also defines {card.name}, and replaces the starter when it runs.")
    return 0
