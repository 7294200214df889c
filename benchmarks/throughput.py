"""`bughunt grade` against stock `nbgrader autograde`, in one run on the same two cores.

python benchmarks/throughput.py [ASSIGNMENT ...] [--size 1000] [--work distinct] [--runs 3]
"""

import argparse
import secrets
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import get_args

import baseline
import classes
import measure

from bughunt.course.course import Assignment
from bughunt.records.folder import Folder


def compare(assignment: Assignment, args: argparse.Namespace, root: Path) -> None:
    ours: dict[tuple[int, str], list[float]] = {(n, w): [] for n in args.size for w in args.work}
    theirs = []
    for _ in range(args.runs):
        seed = secrets.randbelow(10**6)  # a new class each time, which nothing was tuned to
        sample = list(classes.students(assignment, args.sample, "distinct", seed))
        each, passed = baseline.seconds_each(assignment, sample, root / "nbgrader")
        theirs.append(each)
        for size, work in ours:
            source = classes.write_class(assignment, root / "class", size, work, seed)
            command = ("bughunt", "grade", assignment.id, source, "--out", root / "out")
            ours[size, work].append(measure.run(*command, cwd=assignment.course.root).seconds)
            _hold_against(Folder(root / "out"), assignment, passed[:size])
            shutil.rmtree(source)
            shutil.rmtree(root / "out")
    for (size, work), times in ours.items():
        pairs = zip(theirs, times, strict=True)
        ratios = [each * size / measure.CORES / seconds for each, seconds in pairs]
        print(
            f"| {assignment.id} | {size} | {work} | {statistics.median(theirs):.2f} s "
            f"| {statistics.median(times):.1f} s | {statistics.median(ratios):.1f} "
            f"| {min(ratios):.1f} to {max(ratios):.1f} |",
            flush=True,
        )


def _hold_against(folder: Folder, assignment: Assignment, passed: list[set[str]]) -> None:
    """Both must have done the same work. Only we check that inputs are left alone."""
    results = list(folder.results(assignment.id))
    for result, names in zip(results, passed, strict=False):
        for name, exercise in result.exercises.items():
            broken = [title for title, held in exercise.verdict.laws if not held]
            agree = (exercise.verdict.status == "passed") == (name in names)
            if not agree and not any("inputs unchanged" in title for title in broken):
                raise SystemExit(f"nbgrader disagrees on {result.origin.student}, {name}")
    if any(result.status != "graded" for result in results):
        raise SystemExit("a submission was not graded")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=["01-lecture"])
    parser.add_argument("--size", type=int, nargs="+", default=[1000])
    works = [work for work in get_args(classes.Work) if work != "looping"]
    parser.add_argument("--work", choices=works, nargs="+", default=["distinct"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--sample", type=int, default=8, help="submissions given to nbgrader")
    parser.add_argument("--tests", action="store_true", help="only write-the-test exercises")
    args = parser.parse_args()
    print(measure.pin())
    print("| assignment | size | work | nbgrader, each | bughunt, all | times as fast | range |")
    for name in args.assignments:
        with tempfile.TemporaryDirectory() as folder:
            if assignment := classes.part_of(name, args.tests, Path(folder, "course")):
                compare(assignment, args, Path(folder))


if __name__ == "__main__":
    main()
