"""The assignment's own rows in the gradebook: its due date, its notebook and its cells."""

import sqlite3
from dataclasses import dataclass
from uuid import uuid4

from bughunt.course.course import Assignment
from bughunt.records.database import NEW_ID, store_time


@dataclass(frozen=True)
class Cells:
    """Row ids. The two mappings go by the id of the exercise or question."""

    notebook: str
    grade: dict[str, str]
    solution: dict[str, str]


def declare(db: sqlite3.Connection, assignment: Assignment) -> Cells:
    notebook = _notebook(db, assignment)
    # A dropped exercise's cells, and the marks on them, move to a notebook id that nbgrader does
    # not know. They then count for nothing, and are still there if the exercise comes back.
    shelf = f"~{notebook[1:]}"
    rows = db.execute(
        "SELECT name, type, id, notebook_id FROM base_cell WHERE notebook_id IN (?, ?)",
        [notebook, shelf],
    )
    spare = {(name, kind): (cell, place) for name, kind, cell, place in rows}

    def cell(name: str, kind: str) -> str:
        found, place = spare.pop((name, kind), (uuid4().hex, None))
        if place is None:
            db.execute("INSERT INTO base_cell VALUES (?, ?, ?, ?)", [found, name, notebook, kind])
        elif place == shelf:
            _move(db, found, notebook, "substr(notebook_id, 2)")
        return str(found)

    questions = {question.id for question in assignment.outline.questions}
    cells = Cells(notebook, {}, {})
    for item, points in assignment.points.items():
        written = item in questions
        cells.grade[item] = cell(item, "GradeCell")
        cells.solution[item] = cell(item if written else f"{item}-answer", "SolutionCell")
        db.execute("INSERT OR IGNORE INTO solution_cells VALUES (?)", [cells.solution[item]])
        db.execute(
            "INSERT INTO grade_cells (id, max_score, cell_type) VALUES (?, ?, ?) ON CONFLICT (id) "
            "DO UPDATE SET max_score = excluded.max_score, cell_type = excluded.cell_type",
            [cells.grade[item], points, "markdown" if written else "code"],
        )
    for dropped, place in spare.values():
        if place == notebook:
            _move(db, dropped, shelf, "'~' || notebook_id")
    return cells


def _notebook(db: sqlite3.Connection, assignment: Assignment) -> str:
    known = db.execute("SELECT id FROM course").fetchone()
    course = known[0] if known else assignment.course.config.id
    db.execute("INSERT OR IGNORE INTO course VALUES (?)", [course])
    db.execute(
        f"INSERT INTO assignment (id, name, duedate, course_id) VALUES ({NEW_ID}, ?, ?, ?) "
        "ON CONFLICT (name) DO UPDATE SET duedate = excluded.duedate",
        [assignment.id, store_time(assignment.due), course],
    )
    (parent,) = db.execute("SELECT id FROM assignment WHERE name = ?", [assignment.id]).fetchone()
    names = [assignment.id, parent]
    db.execute(
        f"INSERT OR IGNORE INTO notebook (id, name, assignment_id) VALUES ({NEW_ID}, ?, ?)", names
    )
    row = db.execute("SELECT id FROM notebook WHERE name = ? AND assignment_id = ?", names)
    return str(row.fetchone()[0])


def _move(db: sqlite3.Connection, cell: str, notebook: str, submitted_notebook: str) -> None:
    db.execute("UPDATE base_cell SET notebook_id = ? WHERE id = ?", [notebook, cell])
    for table in ("grade", "comment"):
        db.execute(
            f"UPDATE {table} SET notebook_id = {submitted_notebook} WHERE cell_id = ?", [cell]
        )
