"""The class report: one page that tells the instructor what to teach next."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from bughunt.course.course import Assignment
from bughunt.files import write_atomically
from bughunt.records.folder import Folder
from bughunt.records.standing import Standing
from bughunt.reports import findings
from bughunt.reports.feedback import has_feedback
from bughunt.reports.pages import render_page


def write_report(folder: Folder, assignment: Assignment, standings: Sequence[Standing]) -> Path:
    """Write the report beside grades.csv. Its links to the feedback pages are relative."""
    path = folder.root / f"{assignment.id}-report.html"
    exercises = assignment.outline.exercises
    mistakes = findings.mistakes(exercises, standings)
    scores = [standing.score for standing in standings if standing.score is not None]
    maximum = max((standing.max_score for standing in standings), default=0.0)

    def link(standing: Standing) -> str:
        page = folder.feedback_path(assignment.id, standing.student)
        return quote(page.relative_to(folder.root).as_posix())

    page = render_page(
        "report.html",
        course=assignment.course.config.title,
        outline=assignment.outline,
        standings=standings,
        links={s.student: link(s) for s in standings if has_feedback(s)},
        scores=scores,
        maximum=maximum,
        median=statistics.median(scores) if scores else None,
        mean=statistics.fmean(scores) if scores else None,
        spread=findings.spread(scores, maximum),
        tallies={card.id: findings.tally(card, standings) for card in exercises},
        diagnosed=[m for m in mistakes if m.example.verdict.diagnosis],
        undiagnosed=[m for m in mistakes if not m.example.verdict.diagnosis],
        attention=findings.attention(standings),
    )
    write_atomically(path, page)
    return path
