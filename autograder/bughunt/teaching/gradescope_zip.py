"""The zip that Gradescope builds its autograder from."""

import re
import sys
from importlib import metadata
from pathlib import Path

import msgspec

from bughunt.course.course import Assignment
from bughunt.grading.digests import course_files
from bughunt.teaching.gradescope_results import FAILED
from bughunt.teaching.wheel import own_wheel, zipped

_SCRIPTS = Path(__file__).with_name("gradescope_scripts")


def _requirements() -> str:
    """The versions that are installed here, so that an answer behaves there as it does here."""
    always = [line for line in metadata.requires("bughunt") or [] if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in always]
    return "".join(f"{name}=={metadata.version(name).partition('+')[0]}\n" for name in names)


def _course(assignment: Assignment) -> dict[str, bytes]:
    course = assignment.course
    # These let intake say that a student handed in the wrong week's notebook.
    others = [path for a in course.built for path in (a.built / "outline.json", a.notebook)]
    paths = sorted({course.root / "course.yml", *course_files(assignment), *others})
    return {f"course/{p.relative_to(course.root).as_posix()}": p.read_bytes() for p in paths}


def autograder_zip(assignment: Assignment, visibility: str) -> bytes:
    blanks = {
        "PYTHON": f"{sys.version_info.major}.{sys.version_info.minor}",
        "ASSIGNMENT": assignment.id,  # course.yml allows nothing in an id that a shell would read
        "VISIBILITY": visibility,
    }
    files = {
        name: re.sub(r"@(\w+)@", lambda m: blanks[m[1]], (_SCRIPTS / name).read_text()).encode()
        for name in ("setup.sh", "run_autograder")
    }
    wheel_name, wheel = own_wheel()
    files[wheel_name] = wheel
    files["requirements.txt"] = _requirements().encode()
    files["failed.json"] = msgspec.json.encode(FAILED)
    return zipped(files | _course(assignment))
