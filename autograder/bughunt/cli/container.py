"""`bughunt container`"""

import shutil
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bughunt.course.course import BUNDLED
from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.sandbox.settings import IN_CONTAINER
from bughunt.teaching.wheel import own_wheel


def arguments(parser: ArgumentParser) -> None:
    about = "only write the recipe and bughunt's wheel to this new folder"
    parser.add_argument("--out", type=Path, metavar="DIR", help=about)


def _write_recipe(folder: Path) -> None:
    name, wheel = own_wheel()
    write_atomically(folder / name, wheel)
    write_atomically(folder / "Dockerfile", (BUNDLED / "Dockerfile").read_bytes())


def run(args: Namespace) -> int:
    if args.out:
        if args.out.exists() and any(args.out.iterdir()):
            raise UserError(f"{args.out} is not empty, and all of it would go into the image")
        _write_recipe(args.out)
        print(f'Build the image with:\n  docker build -t bughunt "{args.out}"')
    elif docker := shutil.which("docker"):
        with tempfile.TemporaryDirectory(prefix="bughunt-image-") as folder:
            _write_recipe(Path(folder))
            if subprocess.run([docker, "build", "-t", "bughunt", folder]).returncode:
                raise UserError("`docker build` failed, for the reason above; is Docker running?")
    else:
        raise UserError("there is no `docker` command; install Docker, or use --out DIR")
    print("Grade from the folder that holds your submissions, and your course.yml if you have one:")
    print(f"  {IN_CONTAINER} grade ASSIGNMENT SUBMISSIONS")
    return 0
