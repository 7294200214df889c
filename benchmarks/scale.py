"""How each command grows with the class, and what looping answers cost.

python benchmarks/scale.py [--size 1 30 1000 10000] [--zip] [--loops]
"""

import argparse
import secrets
import shutil
import tempfile
import zipfile
from pathlib import Path

import classes
import measure

from bughunt.course.course import BUNDLED, Assignment, Course
from bughunt.records.folder import Folder


def as_canvas_download(folder: Path) -> Path:
    with zipfile.ZipFile(folder.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, path in enumerate(sorted(folder.iterdir()), 1000):
            archive.write(path, f"student_{number}_{number}_hw.ipynb")
    return folder.with_suffix(".zip")


def grow(assignment: Assignment, size: int, zipped: bool, root: Path) -> None:
    source = classes.write_class(assignment, root / "class", size, "distinct", secrets.randbits(16))
    source = as_canvas_download(source) if zipped else source
    out = ("--out", root / "out")
    first = measure.run("bughunt", "grade", assignment.id, source, *out, memory=True)
    again = measure.run("bughunt", "grade", assignment.id, source, *out)
    report, export = (measure.run("bughunt", name, *out).seconds for name in ("report", "export"))
    print(
        f"| {size} | {first.seconds:.1f} s | {1000 * first.seconds / size:.1f} ms "
        f"| {first.megabytes:.0f} MB | {again.seconds / first.seconds:.2f} "
        f"| {report:.2f} s | {export:.2f} s |",
        flush=True,
    )


def loops(assignment: Assignment, root: Path) -> None:
    """The same 300 students, without and with an endless loop in every tenth notebook."""
    seconds, scores = [], []
    for work in ("distinct", "looping"):
        source = classes.write_class(assignment, root / work, 300, work, 1)
        out = root / f"out-{work}"
        seconds.append(measure.run("bughunt", "grade", assignment.id, source, "--out", out).seconds)
        results = Folder(out).results(assignment.id)
        scores.append(
            {(r.origin.student, n): e.score for r in results for n, e in r.exercises.items()}
        )
    last = assignment.outline.exercises[-1].id
    looping = {(f"s{number:05}", last) for number in range(0, 300, 10)}
    others = sum(scores[0][key] != scores[1][key] for key in scores[0].keys() - looping)
    limit = assignment.course.config.limits.cpu_seconds
    each = (seconds[1] - seconds[0]) * measure.CORES / len(looping) / limit
    print(f"without loops {seconds[0]:.1f} s, with 30 loops {seconds[1]:.1f} s")
    print(f"each loop cost {each:.2f} time limits; {others} other scores changed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, nargs="*", default=[1, 30, 1000, 10_000])
    parser.add_argument("--zip", action="store_true", help="hand the class in as a Canvas download")
    parser.add_argument("--loops", action="store_true", help="time looping answers instead")
    args = parser.parse_args()
    assignment = Course(BUNDLED).assignments[0]
    print(measure.pin())
    with tempfile.TemporaryDirectory() as folder:
        if args.loops:
            return loops(assignment, Path(folder))
        print("| size | grade | each | peak memory | rerun / first | report | export |")
        for size in args.size:
            grow(assignment, size, args.zip, Path(folder, "run"))
            shutil.rmtree(Path(folder, "run"))
    return None


if __name__ == "__main__":
    main()
