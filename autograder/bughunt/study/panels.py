"""What only self-study shows: the whole course, and solutions. Imports no NumPy."""

from html import escape

from bughunt.course.course import Assignment
from bughunt.course.outline import ExerciseCard
from bughunt.learner import render
from bughunt.learner.journal import Entry
from bughunt.learner.panels import Panel, progress_rows
from bughunt.learner.verdict import Status
from bughunt.study.workspace import Workspace, cards


def course_panel(workspace: Workspace, current: Assignment | None = None) -> Panel:
    """Every assignment, with the exercises of `current`, or else of the one that is next."""
    entries, upcoming = workspace.journal.entries(), workspace.upcoming(current)
    current = current or (upcoming[0] if upcoming else None)
    text, html, states = [], [], []
    for assignment in workspace.assignments:
        own = cards(assignment)
        found = [entries.get(card.id, Entry()).status for card in own]
        states += found
        rows = progress_rows(own, found)
        line = f"{assignment.id}: {assignment.outline.title}"
        tally = f"{found.count('passed')} of {len(own)}"
        opened = current is not None and assignment.id == current.id
        text += [f"{tally:>8}  {line}", *(f"{'':10}{row}" for row in rows if opened)]
        summary = f'{escape(line)} <span style="opacity:0.8">({tally})</span> {_signs(found)}'
        inner = f'<div style="margin-left:16px">{render.lines(rows)}</div>'
        html.append(render.folded(summary, inner, opened))
    closing = "You have finished the course. `bughunt practice` has fresh bugs to hunt."
    if upcoming:
        assignment, card = upcoming
        closing = f"**Next:** `{card.id}`, in {workspace.notebook(assignment).name}"
    heading = f"{workspace.course.config.title}: {states.count('passed')} of {len(states)} passed"
    body = f'<div style="margin:6px 0">{"".join(html)}</div>{render.prose(closing)}'
    return Panel(heading, "\n".join([*text, "", closing]), body)


def _signs(states: list[Status]) -> str:
    marks = (render.STATES[state] for state in states)
    return "".join(f'<span style="color:{colour}">{sign}</span>' for sign, _, colour in marks)


def solution_panel(card: ExerciseCard) -> Panel:
    why = f"**Why.** {card.explanation}"
    style = f"margin:8px 0;padding:8px;background-color:{render.SHADE}"
    html = f'<pre style="{style}">{escape(card.solution)}</pre>{render.prose(why)}'
    return Panel(f"{card.id}: one solution", f"\n{card.solution}\n\n{why}", html)
