"""Throwaway Linux machines: a root folder with its own homes, users and install of bughunt.

The system, Python and its libraries are lent read-only in a private mount namespace. So any user
can reach them wherever they really are, and nothing outside the root folder changes.
"""

import errno
import io
import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bughunt.sandbox.settings import can_fork, strongest_method
from bughunt.teaching.wheel import own_wheel

NO_LANDLOCK = [("landlock_create_ruleset", errno.ENOSYS)]
PYTHON = os.path.realpath(sys.executable)
SITE = f"lib/python{sysconfig.get_python_version()}/site-packages"
LIBRARIES = Path(np.__file__).parents[1]
wheel = cache(own_wheel)


class Machine:
    def __init__(self, root, faked=(), user=0, home="/root", umask=0o022):
        """Each of `faked` is a system call, the error that it gives, and maybe a first argument."""
        if not can_fork() or os.geteuid() != 0:
            pytest.skip("making a throwaway machine needs root on Linux")
        if subprocess.run(["unshare", "--mount", "true"]).returncode:
            pytest.skip("this kernel gives us no mount namespace")
        if faked != NO_LANDLOCK and strongest_method() != "landlock":
            pytest.skip("this kernel has no Landlock")
        self.root, self.faked, self.user, self.home, self.umask = root, faked, user, home, umask
        self.mounts, self.folder = [], home
        self.environment = {"HOME": home, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        root.mkdir(exist_ok=True)
        self.make("/").chmod(0o755)
        self.make("/tmp").chmod(0o1777)
        self.make(home)
        for name in ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", "/dev", "/proc"):
            if os.path.exists(name):
                self.lend(name, name)
        # Not at its own path, which may be in a home folder that a test has to close.
        self.lend(sys.base_prefix, "/opt/python")
        self.python = f"/opt/python/{Path(PYTHON).relative_to(Path(sys.base_prefix).resolve())}"
        self.environment["LD_LIBRARY_PATH"] = "/opt/python/lib"

    def __truediv__(self, path):
        """Where one of the machine's paths is, seen from outside."""
        return self.root / str(path).lstrip("/")

    def make(self, folder):
        (self / folder).mkdir(parents=True, exist_ok=True)
        return self / folder

    def write(self, path, text):
        (self.make(Path(path).parent) / Path(path).name).write_text(text)

    def lend(self, source, target):
        self.make(target)
        self.mounts.append((str(source), str(target)))

    def make_venv(self, folder):
        """Returns its site-packages."""
        self.write(f"{folder}/pyvenv.cfg", f"home = {Path(self.python).parent}\n")
        (self.make(f"{folder}/bin") / "python").symlink_to(self.python)
        self.python = f"{folder}/bin/python"
        self.environment["PATH"] = f"{folder}/bin:/usr/bin:/bin"
        return f"{folder}/{SITE}"

    def add_libraries(self, site):
        lent = Path(site).with_name("lent-packages")
        self.lend(LIBRARIES, lent)
        self.write(f"{site}/lent.pth", f"{lent}\n")
        if (LIBRARIES / "bughunt").is_dir():
            self.mounts.append((str(self.make("/empty")), f"{lent}/bughunt"))

    def install(self, site, content=None):
        """A wheel of bughunt, and the libraries."""
        zipfile.ZipFile(io.BytesIO(content or wheel()[1])).extractall(self.make(site))
        self.add_libraries(site)

    def run(self, *command):
        plan = {
            name: getattr(self, name)
            for name in ("mounts", "faked", "user", "umask", "folder", "environment")
        }
        plan |= {"root": str(self.root), "command": command}
        enter = [sys.executable, Path(__file__).with_name("enter_machine.py"), json.dumps(plan)]
        return subprocess.run(enter, capture_output=True, text=True, timeout=600)

    def bughunt(self, *arguments):
        return self.run(self.python, "-m", "bughunt", *arguments)
