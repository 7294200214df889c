"""Where `bughunt grade` spends its CPU time: python benchmarks/costs.py [--size 1000]."""

import argparse
import contextlib
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import classes
import measure
import psutil

from bughunt.course.course import BUNDLED, Course


def cpu_by_role(*command: object) -> Counter[str]:
    """Processes are told apart by their depth, and each counts as it was last seen."""
    seen: dict[tuple[str, int], float] = {}
    main = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while main.poll() is None:
        with contextlib.suppress(psutil.Error):
            seen["intake, records and pages", main.pid] = sum(main.cpu_times()[:2])
            for worker in main.children():
                seen["planning and judging", worker.pid] = sum(worker.cpu_times()[:2])
                for zygote in worker.children():
                    times = zygote.cpu_times()
                    seen["forking", zygote.pid] = times.user + times.system
                    seen["the student's process: Python", zygote.pid] = times.children_user
                    seen["the student's process: kernel", zygote.pid] = times.children_system
        time.sleep(0.1)
    if main.returncode:
        raise SystemExit("grading failed")
    return sum((Counter({role: seconds}) for (role, _), seconds in seen.items()), Counter())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1000)
    size, assignment = parser.parse_args().size, Course(BUNDLED).assignments[0]
    print(measure.pin())
    with tempfile.TemporaryDirectory() as folder:
        source = classes.write_class(assignment, Path(folder, "class"), size, "distinct", 1)
        spent = cpu_by_role("bughunt", "grade", assignment.id, source, "--out", Path(folder, "out"))
    for role, seconds in spent.most_common():
        print(f"| {role} | {1000 * seconds / size:.1f} ms | {seconds / spent.total():.0%} |")


if __name__ == "__main__":
    main()
