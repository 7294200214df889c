"""What check, hint and progress show: HTML in a notebook, and plain text anywhere else."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass

from . import render
from .journal import Card, Journal
from .verdict import Status, Verdict


@dataclass(frozen=True, repr=False)
class Panel:
    heading: str
    text: str
    html: str | None = None
    """The body, where it is more than the text."""
    colour: str = render.NEUTRAL

    def __repr__(self) -> str:
        return f"{self.heading}\n{render.plain(self.text)}".strip()

    def _repr_html_(self) -> str:
        body = render.prose(self.text) if self.html is None else self.html
        return render.box(self.heading, body, self.colour)

    def show(self) -> None:
        ipython = sys.modules.get("IPython")
        if ipython and ipython.get_ipython():
            sys.modules["IPython.display"].display(self)
        else:
            print(self)


def verdict_panel(card: Card, verdict: Verdict, footer: str = "") -> Panel:
    """The explanation, where the card has one, appears only after a pass."""
    sign, words, colour = render.STATES[verdict.status]
    text = verdict.message if verdict.status == "failed" else verdict.advice or ""
    html = render.details(verdict, in_notebook=True)
    if verdict.status == "passed" and card.explanation:
        text = f"**Why.** {card.explanation}"
        html = render.prose(text)
    heading = f"{sign} {card.id}: {words}"
    return Panel(heading, f"{text}\n{footer}".strip(), html + render.aside(footer), colour)


def hint_panel(card: Card, journal: Journal, again: str, last_resort: str = "") -> Panel:
    """`again` is how to ask for more, and `last_resort` is offered when there is no more."""
    heading, text = journal.next_hint(card)
    more = journal.get(card.id).hints < len(card.hints)
    footer = f"Still stuck? Run {again} for the next hint." if more else last_resort
    return Panel(heading, f"{text}\n\n{footer}", render.prose(text) + render.aside(footer))


def progress_rows(cards: Sequence[Card], states: Sequence[Status]) -> list[str]:
    return [
        f"{render.STATES[state][0]} `{card.id}` {card.title} ({render.STATES[state][1]})"
        for card, state in zip(cards, states, strict=True)
    ]


def progress_panel(title: str, cards: Sequence[Card], journal: Journal) -> Panel:
    states = [journal.get(card.id).status for card in cards]
    rows = progress_rows(cards, states)
    waiting = [card.id for card, state in zip(cards, states, strict=True) if state != "passed"]
    closing = f"**Next:** `{waiting[0]}`" if waiting else "Every check passes. Well hunted."
    heading = f"{title}: {len(cards) - len(waiting)} of {len(cards)} passed"
    return Panel(heading, "\n".join([*rows, closing]), render.lines(rows) + render.prose(closing))
