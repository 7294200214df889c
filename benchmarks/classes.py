"""Synthetic classes for the benchmarks, and a course cut down to some kinds of exercise."""

import random
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec

from bughunt.authoring.build import build
from bughunt.authoring.synthetic import answered, reworded, synthetic_answers
from bughunt.course.course import BUNDLED, Assignment, Course
from bughunt.course.loading import load_assignment

Work = Literal["distinct", "unique-outputs", "damaged", "looping"]
_NUDGE = (
    "result * (1 + {:.6e}) if isinstance(result, float) "
    "or getattr(result, 'dtype', 0) == float else result"
)
_SCRATCH = [
    "1 / 0",
    "!pip install x",
    "import os\nos._exit(0)",
    "def broken(:",
    "plots.boundaries(X, y, {})",
]


def part_of(assignment_id: str, tests: bool, root: Path) -> Assignment | None:
    """The assignment with only its write-the-test exercises, or with only its others."""
    for folder in ("solutions", "assignments"):
        shutil.copytree(BUNDLED / folder, root / folder)
    (root / "course.yml").write_text(f"format: 1\nassignments: [{{id: {assignment_id}}}]\n")
    assignment = Course(root).assignments[0]
    lesson = assignment.folder / "lesson.md"
    files = [file for file in load_assignment(assignment) if not file.question]
    dropped = [file for file in files if (file.exercise.kind == "test") != tests]
    if len(dropped) == len(files):
        return None
    for file in dropped:
        file.path.unlink()
        lesson.write_text(lesson.read_text().replace(f"<!-- exercise: {file.id} -->", ""))
    build(assignment)
    return Course(root).assignments[0]


def students(assignment: Assignment, count: int, work: Work, seed: int) -> Iterator[dict[str, str]]:
    """Answers by exercise. Half of the students have some wrong; no two have the same source."""
    chance = random.Random(seed)
    kinds = {card.id: card.kind for card in assignment.outline.exercises}
    for number, answers in enumerate(islice(synthetic_answers(assignment, seed), count)):
        for name, source in answers.items():
            nudge = work == "unique-outputs" and kinds[name] == "fix"
            source = reworded(
                source, _NUDGE.format(chance.uniform(1e-14, 1e-12)) if nudge else "result"
            )
            answers[name] = (
                source.replace("result", f"result_{seed}_{number}") + f"\n# {seed} {number}"
            )
        if work == "looping" and number % 10 == 0:
            card = assignment.outline.exercises[-1]
            answers[card.id] = f"def {card.name}(*_):\n    while True: pass"
        yield answers


def write_class(assignment: Assignment, folder: Path, count: int, work: Work, seed: int) -> Path:
    chance = random.Random(seed)
    folder.mkdir(parents=True)
    for number, answers in enumerate(students(assignment, count, work, seed)):
        notebook = answered(assignment, answers)
        if work == "damaged":
            scratch = [{"cell_type": "code", "source": s} for s in chance.sample(_SCRATCH, 2)]
            notebook["cells"] += scratch
            chance.shuffle(notebook["cells"])
        (folder / f"s{number:05}.ipynb").write_bytes(msgspec.json.encode(notebook))
    return folder
