"""Prints an assignment's standings for `nbgrader export`, which runs this through our hooks."""

import argparse
import json
import sys
from pathlib import Path

from bughunt.course.course import Course
from bughunt.errors import UserError
from bughunt.grading.result import total
from bughunt.records.database import store_time
from bughunt.records.folder import Folder
from bughunt.records.standings import standings


def rows(folder: Folder, course: Course, assignment_id: str) -> dict[str, dict[str, object]]:
    """By nbgrader's id for the student. With no score there are no numbers, so no false 0."""
    found = {}
    for one in standings(folder, course.assignment(assignment_id)):
        row: dict[str, object] = {"student_id": one.student, "max_score": one.max_score}
        row["timestamp"] = (store_time(one.submitted_at) or "").removesuffix(".000000")
        if one.score is not None:
            raw_score = total([one.score, one.penalty])
            row |= {"raw_score": raw_score, "late_submission_penalty": one.penalty}
            row |= {"score": one.score}
        found[folder.key(one.student)] = row
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("assignment")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--course", type=Path, required=True)
    args = parser.parse_args()
    try:
        json.dump(rows(Folder(args.out), Course(args.course), args.assignment), sys.stdout)
    except UserError as error:
        sys.exit(f"bughunt: {error}")
