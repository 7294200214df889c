"""The `bughunt` command: picks the subcommand, and turns bad input into one line."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from bughunt import __version__
from bughunt.errors import UserError

# Each is a module of this package with `arguments(parser)` and `run(args) -> int`.
COMMANDS = {
    "demo": "grade a synthetic class, and see what comes out",
    "start": "lay out a learner's workspace and open JupyterLab",
    "check": "check the answers in a notebook",
    "hint": "show the next hint for an exercise",
    "progress": "show what is done and what is next",
    "solution": "show an exercise's solution",
    "restore": "put one exercise's starter back in its notebook",
    "practice": "hunt a fresh bug",
    "release": "make the students' zip",
    "grade": "grade a class",
    "adjust": "extend, excuse or override for one student",
    "report": "write the class report",
    "export": "fill in an LMS grade sheet and pack the feedback",
    "gradescope": "make a Gradescope autograder zip",
    "container": "build the Docker image, for grading on macOS or Windows",
    "new": "start a course of your own",
    "build": "generate the notebooks and stored cases",
    "verify": "prove that the suites catch bugs",
}


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    about = "Learn and teach machine learning by hunting bugs."
    course = "the course (default: the nearest course.yml upward, else the bundled course)"
    parser = argparse.ArgumentParser(prog="bughunt", description=about)
    parser.add_argument("--version", action="version", version=f"bughunt {__version__}")
    parser.add_argument("--course", type=Path, metavar="DIR", help=course)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name in argv:  # only the chosen command is imported
            module = import_module(f"bughunt.cli.{name}")
            module.arguments(command)
            command.add_argument(
                "--course", type=Path, metavar="DIR", default=argparse.SUPPRESS, help=course
            )
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a student's name must not crash a narrow console
            stream.reconfigure(errors="replace")
    parser = _parser(argv)
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help()
        return 0
    try:
        return int(args.run(args))
    except UserError as error:
        print(f"bughunt: {error}", file=sys.stderr)
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        print(f"bughunt: {error.strerror or error}{where}", file=sys.stderr)
    except KeyboardInterrupt:
        print("bughunt: interrupted", file=sys.stderr)
        return 130
    return 2
