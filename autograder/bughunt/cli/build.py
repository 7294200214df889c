"""`bughunt build`"""

from argparse import ArgumentParser, Namespace

from bughunt.course.course import find_course
from bughunt.errors import UserError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", nargs="?", help="default: all of them")
    parser.add_argument("--check", action="store_true", help="write nothing; fail on drift")


def run(args: Namespace) -> int:
    from bughunt.authoring.build import build, drift

    course = find_course(args.course)
    chosen = [course.assignment(args.assignment)] if args.assignment else course.assignments
    ids = [
        card for assignment in course.assignments for card in assignment.folder.glob("[!_.]*.py")
    ]
    for path in ids:
        if twin := next(
            (p for p in ids if p.name == path.name != "conftest.py" and p != path), None
        ):
            raise UserError(f"{path} and {twin} would share one exercise id; rename one")
    drifted = False
    for assignment in chosen:
        changed = drift(assignment) if args.check else build(assignment)
        for path in changed:
            print(f"{'out of date' if args.check else 'wrote'}: {path.relative_to(course.root)}")
        if not changed:
            print(f"up to date: {assignment.id}")
        drifted |= args.check and bool(changed)
    if drifted:
        print("Run `bughunt build`.")
    return int(drifted)
