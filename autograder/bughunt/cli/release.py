"""`bughunt release`"""

import io
import zipfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.course.course import find_course
from bughunt.errors import UserError
from bughunt.files import write_atomically


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment")
    parser.add_argument("--out", type=Path, metavar="FILE.zip", help="default: ASSIGNMENT.zip")
    parser.add_argument(
        "--nbgrader",
        type=Path,
        metavar="DIR",
        help="also make DIR an nbgrader course folder, ready for `nbgrader release_assignment`",
    )


def run(args: Namespace) -> int:
    from bughunt.authoring.build import build

    assignment = find_course(args.course).assignment(args.assignment)
    out = args.out or Path(f"{assignment.id}.zip")
    if out.suffix.lower() != ".zip":
        raise UserError(f"--out must name a .zip file, not {out}")
    build(assignment)  # a stale notebook could carry hints that course.yml now withholds
    if args.nbgrader:
        from bughunt.records.folder import Folder
        from bughunt.records.gradebook import prepare

        folder = Folder(args.nbgrader)
        with folder.lock():
            prepare(folder, assignment)
        print(f"In {args.nbgrader}, run: nbgrader release_assignment {assignment.id}")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.write(assignment.notebook, assignment.notebook.name)
    write_atomically(out, buffer.getvalue())
    print(f"Wrote {out}. It holds one notebook, which needs only Jupyter and the scientific stack.")
    return 0
