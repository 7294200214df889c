"""`bughunt gradescope`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.course.course import find_course
from bughunt.errors import UserError
from bughunt.files import write_atomically

GRADER_MB = 512
"""What the grader and an idle student's process need, beside the student's own allowance."""


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("assignment")
    add("--out", type=Path, metavar="FILE.zip", help="default: ASSIGNMENT-autograder.zip")
    add(
        "--visibility",
        choices=["after_published", "after_due_date", "visible"],
        default="after_published",
        help="when students see their scores and feedback (default: %(default)s)",
    )


def run(args: Namespace) -> int:
    from bughunt.authoring.build import build
    from bughunt.grading.result import total
    from bughunt.teaching.gradescope_zip import autograder_zip

    assignment = find_course(args.course).assignment(args.assignment)
    out = args.out or Path(f"{assignment.id}-autograder.zip")
    if out.suffix.lower() != ".zip":
        raise UserError(f"--out must name a .zip file, not {out}")
    build(assignment)  # stale cases would otherwise come to light only when students submit
    write_atomically(out, autograder_zip(assignment, args.visibility))
    outline, points = assignment.outline, assignment.points
    print(f"Wrote {out}. It holds the solutions, so give it to Gradescope only. There, set:")
    print(f"  autograder points: {total([points[card.id] for card in outline.exercises]):g}")
    print(f"  memory: {assignment.course.config.limits.memory_mb + GRADER_MB} MB or more")
    for question in outline.questions:
        if points[question.id]:
            print(f"  a manually graded question of {points[question.id]:g}: {question.title}")
    return 0
