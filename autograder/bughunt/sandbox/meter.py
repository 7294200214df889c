"""Watching a student's process from outside, where it cannot switch the limits off."""

import os
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from bughunt.sandbox.calls import Stopped
from bughunt.sandbox.settings import (
    MAX_FILE_BYTES,
    MAX_SCRATCH_BYTES,
    MAX_SCRATCH_FILES,
    SandboxError,
    Settings,
)

TICK = 0.1
BACKSTOP = 30
"""Wall time, in time limits. Only a starved machine gets this far: no fault of a student."""


class OutOfTime(Stopped):
    pass


class OutOfSpace(Stopped):
    """Noticed up to a tick late, so perhaps not while the guilty statement runs."""


class Meter:
    """Counts CPU time, and time spent asleep. Waiting for a busy core counts as neither."""

    def __init__(self, pid: int, settings: Settings, scratch: Path) -> None:
        self._pid, self._limit, self._scratch = pid, settings.cpu_seconds, scratch
        self._all_cpu = self._all_else = 0.0
        self._may_map_files = settings.method == "landlock"
        self._measured = time.monotonic()
        self.reset()

    @property
    def total(self) -> float:
        """Roughly the time counted since the process began."""
        return self._all_cpu + self._all_else

    def reset(self) -> None:
        """Start a new allowance. Most are over within a tick, and then cost nothing to watch."""
        self._looked = time.monotonic()
        self._cpu: float | None = None
        self._spent, self._ticks = 0.0, 0
        if self._looked - self._measured > TICK:  # many quick statements add up too
            self._all_else += TICK * self._sample()
            self._measure_scratch()

    def charge(self, seconds: float) -> None:
        self._spent += seconds
        self._all_else += seconds

    def look(self, waited: bool) -> None:
        """Raise if a limit is passed. `waited` says that the process was silent for a tick."""
        if time.monotonic() - self._looked < TICK and not waited:
            return
        self._looked, self._ticks = time.monotonic(), self._ticks + 1
        asleep = self._sample() and waited
        used = 0.0 if self._cpu is None else self._all_cpu - self._cpu
        self._spent += used
        self.charge(max(0.0, TICK * asleep - used))
        self._cpu = self._all_cpu
        if self._spent > self._limit:
            raise OutOfTime(f"ran past the time limit of {self._limit:g} s")
        if self._ticks * TICK > max(BACKSTOP * self._limit, 60):
            raise SandboxError("the machine was too busy to run this notebook")
        self._measure_scratch()

    def _sample(self) -> bool:
        """Read the CPU time so far. Returns whether the process is asleep."""
        try:
            process = psutil.Process(self._pid)
            self._all_cpu = sum(process.cpu_times()[:2])
            return process.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        except psutil.NoSuchProcess:
            return False

    def wait_for_exit(self) -> bool:
        """After the connection has closed: whether the process is ending too."""
        for pause in (0, 0.001, 0.01, 0.1, 1):
            time.sleep(pause)
            try:
                if psutil.Process(self._pid).status() == psutil.STATUS_ZOMBIE:
                    return True
            except psutil.NoSuchProcess:
                return True
        return False

    def _measure_scratch(self) -> None:
        self._measured = time.monotonic()
        size, count = self._deleted_files() * MAX_FILE_BYTES, 0
        with os.scandir(self._scratch) as entries:
            for entry in islice(entries, MAX_SCRATCH_FILES + 1):
                with suppress(FileNotFoundError):
                    size, count = size + entry.stat(follow_symlinks=False).st_size, count + 1
        if size > MAX_SCRATCH_BYTES or count > MAX_SCRATCH_FILES:
            limit = f"{MAX_SCRATCH_BYTES >> 20} MB or {MAX_SCRATCH_FILES:,} files"
            raise OutOfSpace(f"wrote more than the limit of {limit}")

    def _deleted_files(self) -> int:
        """A deleted file keeps its disk space for as long as one page of it is mapped."""
        if not self._may_map_files:
            return 0
        try:
            maps = Path(f"/proc/{self._pid}/maps").read_bytes().splitlines()
        except (FileNotFoundError, ProcessLookupError, PermissionError):  # it has just ended
            return 0
        ours = os.fsencode(f"/{self._scratch.parent.name}/")
        return len({m.split()[4] for m in maps if m.endswith(b" (deleted)") and ours in m})
