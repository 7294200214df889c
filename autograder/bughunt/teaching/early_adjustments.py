"""Adjustments made before the work arrived, perhaps under another id than the download uses."""

from bughunt.course.course import Assignment
from bughunt.intake.handin import listed
from bughunt.records.adjustments import hand_over
from bughunt.records.entries import read_entries
from bughunt.records.folder import Folder
from bughunt.records.standings import standings
from bughunt.reports.people import Person, match


def attach(folder: Folder, assignment: Assignment, roster: list[Person]) -> list[str]:
    """Move each to the work that the roster says is that student's. Returns notes."""
    waiting = {
        student
        for student, entry in read_entries(folder, assignment.id).items()
        if entry.adjusted and not folder.result_path(assignment.id, student).exists()
    }
    notes = []
    if waiting and roster:
        handed_in = [one for one in standings(folder, assignment) if one.result]
        for student, rows in match(handed_in, roster).found.items():
            # One member's extension is not the whole team's.
            for earlier in sorted(waiting.intersection(rows[0].ids)) if len(rows) == 1 else ():
                hand_over(folder, assignment, earlier, student)
                waiting.remove(earlier)
                notes.append(f"The adjustments of {earlier} now apply to their work, as {student}.")
    if strangers := sorted(waiting - {person.id for person in roster}):
        notes.append(
            f"No work is under these adjusted ids: {listed(strangers)}. "
            "If it came under another id, adjust that one."
        )
    return notes
