"""Timing a whole command, with the peak memory of all its processes."""

import contextlib
import os
import platform
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

CORES = 2


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def pin() -> str:
    """Keep this process and its children on two cores, and describe the machine."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.partition(": ")[2] for line in lines if "model name" in line), "")
    return f"{CORES} cores of {model or platform.machine()}, Python {platform.python_version()}"


def run(*command: object, cwd: Path | None = None, memory: bool = False) -> Cost:
    began, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), cwd=cwd, stdout=quiet, stderr=quiet)
    while memory and process.poll() is None:
        with contextlib.suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, sum(p.memory_info().rss for p in (parent, *parent.children(True))))
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.25)
    if process.wait():
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - began, peak / 1e6)
