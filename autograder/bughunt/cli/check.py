"""`bughunt check`"""

import contextlib
import time
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.errors import UserError


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("notebook", type=Path, metavar="NOTEBOOK", help="an .ipynb, or its .py")
    parser.add_argument("--watch", action="store_true", help="check again whenever it is saved")


def run(args: Namespace) -> int:
    from bughunt.course.course import find_course
    from bughunt.learner.journal import Journal
    from bughunt.study.checking import FileChecker, read_notebook
    from bughunt.study.workspace import find_workspace

    path = args.notebook
    cells = read_notebook(path)
    workspace = find_workspace(path.parent, args.course) or find_workspace(Path.cwd())
    course = workspace.course if workspace else find_course()
    # Somebody else's notebook, checked from here, is not this learner's progress.
    own = workspace and path.parent.resolve().is_relative_to(workspace.root)
    journal = workspace.journal if workspace and own else Journal()
    with FileChecker(course, journal, workspace) as checker:
        if not args.watch:
            return int(not checker.check(cells, path.name))

        from bughunt.study.watching import versions

        passed = False
        with contextlib.suppress(KeyboardInterrupt):
            for version in versions(path):
                print(f"\n===== {path.name} at {time.strftime('%H:%M:%S')} =====\n")
                try:
                    if isinstance(version, str):
                        raise UserError(version)
                    passed = checker.check(version, path.name)
                except UserError as error:
                    passed = False
                    print(error)
                print("\nWatching for the next save. Ctrl+C stops.", flush=True)
        return int(not passed)
