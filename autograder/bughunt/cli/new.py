"""`bughunt new`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.course.course import BUNDLED, Course


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    parser.add_argument(
        "--from",
        dest="source",
        metavar="ASSIGNMENT",
        help="copy this assignment of the stock course, or of --course",
    )


def run(args: Namespace) -> int:
    from bughunt.authoring.build import build
    from bughunt.authoring.new import new_course
    from bughunt.authoring.verify import verify

    source = Course(args.course or BUNDLED).assignment(args.source) if args.source else None
    course = new_course(args.folder, source)
    [assignment] = course.assignments
    build(assignment)
    proofs = list(verify([assignment]))
    print(f"The course {course.config.id} is in {course.root}")
    print(f"  yours to edit: course.yml, solutions/{assignment.id}/")
    print(f"  generated:     {assignment.notebook.relative_to(course.root).as_posix()}")
    if not all(proof.sound for proof in proofs):
        print("Its suites are not sound. Run `bughunt verify` there to see why.")
        return 1
    print(f"Built and verified: its suites reject {sum(p.killed for p in proofs)} mutants.")
    if source:
        print("The stock answers are public: change a contract before you give marks for it.")
    print("After each edit, run `bughunt build` and `bughunt verify` there.")
    return 0
