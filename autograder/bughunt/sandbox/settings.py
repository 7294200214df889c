"""How student code is to be run. Light to import, and plain enough to send to any worker."""

import ctypes
import os
import sys
from typing import Literal

from msgspec import Struct

from bughunt.errors import UserError

Method = Literal["landlock", "user", "none"]
"""Landlock and seccomp; or an unprivileged user, closed folders and seccomp; or nothing."""

IN_CONTAINER = 'docker run --rm --network none -v "${PWD}:/root/work" bughunt'
"""What stands for `bughunt` where it cannot confine. PowerShell needs the braces."""

MAX_FILE_BYTES = 16 << 20
MAX_SCRATCH_BYTES = 64 << 20
MAX_SCRATCH_FILES = 1000
ONE_THREAD = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Settings(Struct, frozen=True):
    method: Method
    cpu_seconds: float = 5
    memory_mb: int = 1024
    closed: tuple[str, ...] = ()
    """Files and folders that student code must not read."""
    public: str | None = None
    """A package that student code may import."""
    preload: tuple[str, ...] = ()


class NoConfinement(UserError):
    def __init__(self, cause: str) -> None:
        super().__init__(cause)  # alone, so that the error survives the trip from a worker

    def __str__(self) -> str:
        return (
            f"student code cannot be confined here: {self.args[0]}. Grade in the container "
            f"(build it once with `bughunt container`, then run `{IN_CONTAINER} grade ...`), "
            "or pass --trusted if you would run these submissions yourself"
        )


class SandboxError(Exception):
    """A fault of ours or of the machine, never the student's."""


def can_fork() -> bool:
    return hasattr(os, "fork") and sys.platform == "linux"


def strongest_method() -> Method:
    if not can_fork():
        raise NoConfinement("that needs Linux")
    import landlock

    ctypes.set_errno(0)  # the binding takes any earlier call's error for its own
    try:
        landlock.landlock_abi_version()
    except (OSError, ValueError):  # ValueError: explaining the failure on a kernel like "6.1.58+"
        if os.geteuid() != 0:
            raise NoConfinement("this kernel has no Landlock, and we are not root") from None
        return "user"
    return "landlock"
