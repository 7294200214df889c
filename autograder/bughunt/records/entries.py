"""What people have entered for an assignment, read from the gradebook in a few statements."""

import sqlite3
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from bughunt.records.database import NEW_ID, read_interval, transaction
from bughunt.records.folder import Folder


@dataclass(frozen=True)
class Mark:
    """What a person entered for one exercise or question."""

    grade_id: str = ""
    score: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    outdated: bool = False
    """The work has changed since, and nobody has looked again."""

    @property
    def entered(self) -> str:
        return repr((self.score, self.extra_credit, self.comment))


@dataclass(frozen=True)
class Entry:
    """One student's record for one assignment."""

    id: str = ""
    name: str | None = None
    extension: timedelta = timedelta()
    excused: bool = False
    override: float | None = None
    override_work: str | None = None
    time: datetime | None = None
    time_work: str | None = None
    marks: dict[str, Mark] = field(default_factory=dict)
    notebook_id: str | None = None
    flagged: bool = False
    raised_flag: bool = False
    """We set `flagged`, and no person did."""
    deduction: float | None = None
    """What nbgrader's own totals take off."""
    synced: str | None = None
    basis: str | None = None

    @property
    def adjusted(self) -> bool:
        return bool(self.extension or self.excused or self.override is not None or self.marks)


_NAME = "trim(coalesce(p.first_name, '') || ' ' || coalesce(p.last_name, ''))"

_SUBMISSIONS = f"""
SELECT s.student_id, s.id, {_NAME},
       s.extension, n.id, n.flagged, n.late_submission_penalty,
       b.raised_flag, b.excused, b.override, b.override_work, b.time, b.time_work, b.synced, b.basis
FROM assignment a
JOIN submitted_assignment s ON s.assignment_id = a.id
JOIN student p ON p.id = s.student_id
LEFT JOIN submitted_notebook n ON n.assignment_id = s.id
LEFT JOIN bughunt_submission b ON b.id = s.id
WHERE a.name = ?
ORDER BY b.id IS NOT NULL
"""

# An exercise's comment sits on its answer cell, and a question's on the question's own cell.
_MARKS = """
SELECT g.notebook_id, cell.name, g.id, g.manual_score, g.extra_credit,
       nullif(trim(c.manual_comment), '') AS remark, g.needs_manual_grade, n.flagged, r.entered
FROM assignment a
JOIN notebook ON notebook.assignment_id = a.id
JOIN base_cell cell ON cell.notebook_id = notebook.id
JOIN grade_cells kind ON kind.id = cell.id
JOIN base_cell answer ON answer.notebook_id = notebook.id AND answer.type = 'SolutionCell'
     AND answer.name = cell.name || CASE kind.cell_type WHEN 'code' THEN '-answer' ELSE '' END
JOIN grade g ON g.cell_id = cell.id
JOIN submitted_notebook n ON n.id = g.notebook_id
LEFT JOIN comment c ON c.cell_id = answer.id AND c.notebook_id = g.notebook_id
LEFT JOIN bughunt_review r ON r.grade_id = g.id
WHERE a.name = ? AND (g.manual_score IS NOT NULL OR g.extra_credit OR remark IS NOT NULL)
"""


def read_entries(folder: Folder, assignment_id: str) -> dict[str, Entry]:
    """By student. Empty before there is a gradebook."""
    if not folder.gradebook.exists():
        return {}
    with transaction(folder, write=False) as db:
        return entries_in(db, folder, assignment_id)


def known_students(folder: Folder) -> dict[str, str]:
    """The id and name of everyone in the gradebook, whatever the assignment."""
    if not folder.gradebook.exists():
        return {}
    with transaction(folder, write=False) as db:
        rows = db.execute(f"SELECT p.id, {_NAME} FROM student p")
        return {folder.student(key): name for key, name in rows}


def entries_in(db: sqlite3.Connection, folder: Folder, assignment_id: str) -> dict[str, Entry]:
    marks: dict[str, dict[str, Mark]] = {}
    for notebook, item, *columns, unresolved, flagged, doubted in db.execute(
        _MARKS, [assignment_id]
    ):
        mark = Mark(*columns)
        # Looking again is changing the mark, pressing Resolve beside it, or lowering the flag.
        if doubted == mark.entered and flagged and (unresolved or mark.score is None):
            mark = replace(mark, outdated=True)
        marks.setdefault(notebook, {})[item] = mark
    entries: dict[str, Entry] = {}
    for row in db.execute(_SUBMISSIONS, [assignment_id]):
        key, submission, name, extension, notebook, flagged, deduction, raised_flag = row[:8]
        excused, override, override_work, time, time_work, synced, basis = row[8:]
        student = folder.student(key)
        # nbgrader may have its own row under an id that we had to change. Ours comes after it.
        granted = entries[student].extension if student in entries else timedelta()
        entries[student] = Entry(
            id=submission,
            name=name or None,
            extension=read_interval(extension) or granted,
            excused=bool(excused),
            override=override,
            override_work=override_work,
            time=datetime.fromisoformat(time) if time else None,
            time_work=time_work,
            marks=marks.get(notebook, {}),
            notebook_id=notebook,
            flagged=bool(flagged),
            raised_flag=bool(raised_flag),
            deduction=deduction,
            synced=synced,
            basis=basis,
        )
    return entries


def enrol(db: sqlite3.Connection, assignment_id: str, key: str) -> str:
    """The id of the student's record for the assignment, which is made if need be."""
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [key])
    db.execute(
        "INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id) "
        f"SELECT {NEW_ID}, id, ? FROM assignment WHERE name = ?",
        [key, assignment_id],
    )
    (submission,) = db.execute(
        "SELECT s.id FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id "
        "WHERE a.name = ? AND s.student_id = ?",
        [assignment_id, key],
    ).fetchone()
    db.execute("INSERT OR IGNORE INTO bughunt_submission (id) VALUES (?)", [submission])
    return str(submission)
