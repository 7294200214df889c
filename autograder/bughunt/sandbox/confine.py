"""Confining a forked process. Rules are built once, so that applying them is quick."""

import ctypes
import os
import resource
import signal
from pathlib import Path

import psutil

from bughunt.sandbox.readable import libraries, readable
from bughunt.sandbox.settings import MAX_FILE_BYTES, Settings

NOBODY = 65534
MAX_OPEN_FILES = 32
_SET_PDEATHSIG, _SET_DUMPABLE, _SET_SECCOMP, _SET_NO_NEW_PRIVS, _MODE_FILTER = 1, 4, 22, 38, 2
_libc = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("instructions", ctypes.c_ushort), ("program", ctypes.c_char_p))


def _prctl(option: int, *values: int) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (*values, 0, 0, 0)[:4])):
        raise OSError(ctypes.get_errno(), f"prctl({option}) failed")


class Confinement:
    def __init__(self, settings: Settings, folder: Path) -> None:
        self.method = settings.method
        memory = psutil.Process().memory_info().vms + (settings.memory_mb << 20)
        self.limits = {resource.RLIMIT_AS: memory, resource.RLIMIT_CORE: 0}
        if self.method == "none":
            return
        from bughunt.sandbox.syscalls import program

        self.limits |= {
            resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
            resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        }
        compiled = program(may_write=self.method == "landlock")
        self.filter = _Filter(len(compiled) // 8, compiled)
        if self.method == "landlock":
            self._allow_files(settings, folder)
        else:
            folder.chmod(0o711)
            # matplotlib will not load without a folder that looks writable.
            os.chown(folder / "scratch", NOBODY, NOBODY)

    def _allow_files(self, settings: Settings, folder: Path) -> None:
        from landlock import FSAccess, Ruleset

        read, listing = FSAccess.READ_FILE, FSAccess.READ_DIR
        write = FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & FSAccess.all())
        self.ruleset = Ruleset()
        for path in (*readable(map(Path, settings.closed)), folder / "public"):
            self.ruleset.allow(path, rules=read | listing if path.is_dir() else read)
        self.ruleset.allow(*libraries(), rules=listing)  # importing lists them
        self.ruleset.allow(os.devnull, rules=read | write)
        # The scratch folder stays flat, which keeps it quick to measure and certain to empty.
        files = FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
        self.ruleset.allow(folder / "scratch", rules=read | listing | write | files)

    def apply(self, keep: int) -> None:
        """Confine this process for good, closing every descriptor above 2 but `keep`."""
        if self.method == "landlock":
            self.ruleset.apply()
        elif self.method == "user":
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
            _prctl(_SET_DUMPABLE, 0)  # classmates share the user, and could read us through /proc
        os.closerange(3, keep)
        os.closerange(keep + 1, 1 << 16)
        for kind, limit in self.limits.items():
            hard = resource.getrlimit(kind)[1]
            limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
            resource.setrlimit(kind, (limit, limit))
        _prctl(_SET_PDEATHSIG, signal.SIGKILL)  # after setuid, which clears it
        if self.method != "none":
            _prctl(_SET_NO_NEW_PRIVS, 1)
            # libseccomp's own loader would compile the filter again for every student.
            _prctl(_SET_SECCOMP, _MODE_FILTER, ctypes.addressof(self.filter))
