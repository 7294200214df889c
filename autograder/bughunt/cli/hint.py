"""`bughunt hint`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("exercise", metavar="EXERCISE", help="such as hinge-margin")
    parser.add_argument(
        "number", nargs="?", type=int, choices=(1, 2, 3), help="show the hints up to this one"
    )


def run(args: Namespace) -> int:
    from bughunt.course.cards import learner_card
    from bughunt.course.course import find_course
    from bughunt.learner.journal import Entry, Journal
    from bughunt.learner.panels import hint_panel
    from bughunt.study.practice import find_exercise
    from bughunt.study.terminal import show
    from bughunt.study.workspace import find_workspace

    workspace = find_workspace(Path.cwd(), args.course)
    assignment, exercise = (
        find_exercise(workspace, args.exercise)
        if workspace
        else find_course().exercise(args.exercise)
    )
    card = learner_card(exercise, assignment.hints)
    if workspace and not args.number:
        last_resort = f"As a last resort, `bughunt solution {card.id}` shows the answer."
        show(hint_panel(card, workspace.journal, f"`bughunt hint {card.id}` again", last_resort))
        return 0
    # Nothing is remembered here, so the learner names the hint.
    number, journal = args.number or 1, Journal()
    journal.put(card.id, Entry(hints=number - 1))
    show(hint_panel(card, journal, f"`bughunt hint {card.id} {number + 1}`"))
    return 0
