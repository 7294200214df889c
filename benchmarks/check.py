"""How long a learner waits: for `check`, for a notebook's first cell, and for quick commands.

Run `python benchmarks/check.py [ASSIGNMENT ...]` on a quiet machine. Every time is wall time as the
learner meets it: from asking a real kernel, or starting a command, until it has finished.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from jupyter_client.manager import start_new_kernel

from bughunt.authoring.synthetic import answered, known_answers
from bughunt.course.course import BUNDLED, Assignment, Course
from bughunt.study.workspace import lay_out

RunCell = Callable[[str], tuple[float, str]]
Timings = dict[str, list[tuple[float, str]]]
"""By row of the table: each time, with what took it."""


@contextmanager
def kernel(folder: Path) -> Iterator[RunCell]:
    """Yields a function that runs a cell, and returns its seconds and the text that it showed."""
    manager, client = start_new_kernel(cwd=str(folder), stderr=subprocess.DEVNULL)

    def run(source: str) -> tuple[float, str]:
        messages = []
        start = time.perf_counter()
        reply = client.execute_interactive(source, output_hook=messages.append, timeout=300)
        seconds = time.perf_counter() - start
        if reply["content"]["status"] != "ok":
            raise SystemExit(f"{reply['content']['evalue']}, in:\n{source[:300]}")
        return seconds, "".join(
            m["content"].get("data", {}).get("text/plain", "") for m in messages
        )

    try:
        run("pass")
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def time_notebook(assignment: Assignment, folder: Path, mode: str, timings: Timings) -> None:
    cells = [c["source"] for c in answered(assignment, {})["cells"] if c["cell_type"] == "code"]
    with kernel(folder) as run:
        setup, greeting = run(cells[0])
        if ("self-study" in greeting) != (mode == "full"):
            raise SystemExit(f"the {mode} checks were wanted, but the set-up said: {greeting}")
        imports = run(cells[1])[0]
        timings[f"set-up cell, {mode}"].append((setup, assignment.id))
        timings[f"set-up cell and the lesson's imports, {mode}"].append(
            (setup + imports, assignment.id)
        )
        for exercise, (rights, wrongs) in known_answers(assignment).items():
            check = f"check({json.dumps(exercise)})"
            # The first check loads the suite. Its answer is one that no later check repeats.
            name = next(card.name for card in assignment.outline.exercises if card.id == exercise)
            run(f"def {name}(*args): pass")
            timings[f"first check of an exercise, {mode}"].append((run(check)[0], exercise))
            answers = [("right", f"right {n}", source) for n, source in enumerate(rights, 1)]
            for kind, label, source in answers + [("wrong", *item) for item in wrongs.items()]:
                run(source)
                seconds, shown = run(check)
                if shown.startswith("✓") != (kind == "right"):
                    raise SystemExit(f"{exercise}, {label}, got the wrong verdict: {shown}")
                for row in (f"warm check, {mode}", f"warm check, {mode}, {kind} answers"):
                    timings[row].append((seconds, f"{exercise}: {label}"))


def time_commands(workspace: Path, exercise: str, timings: Timings, repeats: int = 15) -> None:
    bughunt = str(Path(sys.executable).with_name("bughunt"))
    commands = {
        "python -c 'import numpy'": [sys.executable, "-c", "import numpy"],
        "bughunt --help": [bughunt, "--help"],
        "bughunt hint": [bughunt, "hint", exercise],
        "bughunt progress": [bughunt, "progress"],
    }
    for repeat in range(repeats + 1):
        for name, command in commands.items():
            # A hint that has been shown before writes nothing, and so would be too quick.
            if name == "bughunt hint":
                (workspace / ".bughunt" / "progress.json").unlink()
            start = time.perf_counter()
            subprocess.run(command, cwd=workspace, check=True, stdout=subprocess.DEVNULL)
            if repeat:  # the first round writes bytecode
                timings[name].append((time.perf_counter() - start, ""))


def print_table(title: str, timings: Timings) -> None:
    print(f"| {title} | runs | median (s) | worst (s) | worst case |\n|---|---|---|---|---|")
    for row, found in sorted(timings.items()):
        worst, what = max(found)
        middle = median(seconds for seconds, _ in found)
        print(f"| {row} | {len(found)} | {middle:.3f} | {worst:.3f} | {what} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", help="default: all of them")
    course = Course(BUNDLED)
    chosen = [course.assignment(n) for n in parser.parse_args().assignments] or course.assignments
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    cells: Timings = defaultdict(list)
    commands: Timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = lay_out(Path(scratch, "workspace"), BUNDLED)[0].root
        time_commands(workspace, chosen[0].outline.exercises[0].id, commands)
        for assignment in chosen:
            time_notebook(assignment, workspace, "full", cells)
            time_notebook(assignment, Path(scratch), "visible", cells)
            with kernel(Path(scratch)) as run:
                seconds = run("import numpy, matplotlib.pyplot")[0]
            cells["importing NumPy and matplotlib alone"].append((seconds, ""))
    print_table("in a kernel", cells)
    print_table("command", commands)
    print("Goals: a warm check has a median under 0.3 s and a worst case under 2 s;")
    print("each command takes less than twice the import of NumPy.")


if __name__ == "__main__":
    main()
