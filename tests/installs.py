"""Three instructors' machines, which between them have each method and each kind of install."""

import os
import re
import shutil
from pathlib import Path

from machines import NO_LANDLOCK, SITE, Machine
from notebooks import copy_course

from bughunt.course.course import BUNDLED, PACKAGE
from bughunt.sandbox.settings import IN_CONTAINER


def checkout_as_root(root):
    """An editable install, with the venv inside the course folder."""
    machine = Machine(root, umask=0o077)
    machine.folder = machine.course = "/srv/machine learning"
    copy_course(machine.make(machine.course))
    package = machine / machine.course / "autograder" / "bughunt"
    shutil.copytree(PACKAGE, package, ignore=shutil.ignore_patterns("bundled"))
    site = machine.make_venv(f"{machine.course}/.venv")
    machine.add_libraries(site)
    machine.write(f"{site}/bughunt.pth", f"{machine.course}/autograder\n")
    return machine


def user_install(root):
    """An ordinary user's `pip install --user`, over a system with another NumPy and bughunt."""
    machine = Machine(root, user=4321, home="/home/zoë o'neil", umask=0o077)
    site = f"{machine.home}/.local/{SITE}"
    machine.install(site)
    machine.course = f"{site}/bughunt/bundled"
    machine.write("/system/numpy.py", "raise ImportError('this NumPy is too old')")
    machine.write("/system/bughunt/bundled/course.yml", "format: 1")
    machine.mounts.append((str(machine / "/system"), f"/opt/python/{SITE}"))
    machine.folder = f"{machine.home}/my class"
    machine.make(machine.folder)
    for path in (machine / machine.home, *(machine / machine.home).rglob("*")):
        os.chown(path, machine.user, machine.user)
    return machine


def recipe(instruction):
    """The last line of the Dockerfile that has this instruction."""
    return re.findall(rf"^{instruction} (.*)", (BUNDLED / "Dockerfile").read_text(), re.M)[-1]


def container(root, closed=True):
    """The Dockerfile's layout and its own closing step, on a kernel with no Landlock."""
    machine = Machine(root, NO_LANDLOCK, umask=0o077)
    site = machine.make_venv("/opt/venv")
    machine.install(site)
    machine.course = f"{site}/bughunt/bundled"
    machine.folder = re.search(r'-v "\$\{PWD\}:(.*?)"', IN_CONTAINER)[1]
    machine.make(machine.folder).chmod(0o777)  # as a folder from Windows appears
    assert Path(recipe("WORKDIR")) == Path(machine.folder)
    if closed:
        assert machine.run("sh", "-ec", recipe("RUN")).returncode == 0
    return machine
