"""The learner's loop inside a notebook: check, hint, progress and check_saved."""

import ast
import difflib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from . import saved
from .journal import Card, Journal
from .panels import Panel, hint_panel, progress_panel, verdict_panel
from .statements import shape, split
from .tracing import Traced, with_line
from .verdict import Verdict
from .visible import keeping_random_state

Checker = Callable[[Card, Any], Verdict]


def written_as(answer: Any, source: str) -> bool | None:
    """Whether a live function or class has this source, comments aside. None if we cannot tell."""
    node = ast.parse(source).body[-1]
    try:
        if isinstance(node, ast.ClassDef) and inspect.isclass(answer):
            wanted = [part for part in node.body if isinstance(part, ast.FunctionDef)]
            members = [m for m in vars(answer).values() if inspect.isroutine(m)]
        elif isinstance(node, ast.FunctionDef):
            wanted, members = [node], [answer]
        else:
            return None
        inner = [getattr(getattr(m, "hypothesis", None), "inner_test", m) for m in members]
        found = {shape(inspect.getsource(inspect.unwrap(member))) for member in inner}
    except (OSError, TypeError):
        return None
    return found == {shape(ast.unparse(part)) for part in wanted}


class Session:
    def __init__(
        self,
        namespace: dict[str, Any],
        assignment: str,
        cards: Sequence[Card],
        checker: Checker,
        journal: Journal,
        caveat: str = "",
    ) -> None:
        """`caveat` is shown with each pass."""
        self.namespace, self.assignment = namespace, assignment
        self.cards = {card.id: card for card in cards}
        self.checker, self.journal, self.caveat = checker, journal, caveat
        self._latest: str | None = None

    def install(self) -> None:
        calls = (self.check, self.hint, self.progress, self.solution, self.check_saved)
        self.namespace.update({call.__name__: call for call in calls})

    def greet(self) -> None:
        """The set-up cell is collapsed, so this is the only sign that it has run."""
        calls = '`check("name")`, `hint("name")` and `progress()`'
        Panel("Ready", f"You now have {calls}.").show()

    def check(self, exercise: str | None = None) -> None:
        """Check your answer to one exercise, as its cell last ran. With no name, check them all."""
        if exercise is None:
            for each in self.cards.values():
                self._record(each)
            self.progress()
        elif card := self._card(exercise):
            verdict, self._latest = self._record(card), card.id
            verdict_panel(card, verdict, self._footer(card, verdict)).show()

    def hint(self, exercise: str | None = None) -> None:
        """Show the next hint for one exercise: with no name, the one that you last checked."""
        if card := self._card(exercise or self._latest or next(iter(self.cards))):
            again = f'`hint("{card.id}")` again'
            hint_panel(card, self.journal, again, self._last_resort(card)).show()

    def progress(self) -> None:
        """Show what your checks have found so far, and what is next."""
        progress_panel(self.assignment, list(self.cards.values()), self.journal).show()

    def solution(self, exercise: str) -> None:
        """Solutions are shown only in a self-study workspace."""
        if card := self._card(exercise):
            Panel(f"{card.id}: no solution here", "This notebook does not carry solutions.").show()

    def check_saved(self, path: str | None = None) -> None:
        """Check the saved file as grading will read it."""
        found = saved.find(path, self.namespace, self.assignment)
        with keeping_random_state():
            saved.report(found, list(self.cards.values()), self._compare).show()

    def verdict(self, card: Card, namespace: dict[str, Any]) -> Verdict:
        if card.name not in namespace:
            advice = f"Nothing is called `{card.name}` yet. Run the cell that defines it."
            return Verdict("not_attempted", advice=advice)
        answer = namespace[card.name]
        lines: dict[str, str] = {}
        with keeping_random_state():
            verdict = with_line(self.checker(card, Traced(answer, lines)), lines)
        if verdict.status == "failed" and not verdict.credit and written_as(answer, card.starter):
            advice = f"`{card.name}` is still the starter. Edit its cell, run it, and check again."
            return Verdict("not_attempted", advice=advice)
        return replace(verdict, advice=verdict.advice or card.advice.get(verdict.diagnosis or ""))

    def _record(self, card: Card) -> Verdict:
        verdict = self.verdict(card, self.namespace)
        if card.name in self.namespace:  # a restart must not undo a pass
            self.journal.record(card.id, verdict)
        return verdict

    def _footer(self, card: Card, verdict: Verdict) -> str:
        if verdict.status == "passed":
            return self.caveat
        offer = card.hints and card.name in self.namespace
        return f'Stuck? Run `hint("{card.id}")` in a new cell.' if offer else ""

    def _last_resort(self, card: Card) -> str:
        """What is left when the hints have run out."""
        return ""

    def _compare(self, card: Card, text: str, namespace: dict[str, Any]) -> tuple[Verdict, str]:
        """The verdict on a saved answer, and a warning if the running one differs from it."""
        verdict = self.verdict(card, namespace)
        untouched = shape(text) == shape(split(card.starter)[-1].text)
        if untouched and verdict.status == "failed" and not verdict.credit:
            verdict = Verdict("not_attempted")
        if card.name not in self.namespace:
            return verdict, ""
        if written_as(self.namespace[card.name], text) is False:
            return (
                verdict,
                f"The `{card.name}` that last ran is not the saved one. Save, and retry.",
            )
        doubted = verdict.status != "passed" and self.journal.get(card.id).status == "passed"
        if doubted and self.verdict(card, self.namespace).status == "passed":
            return verdict, f"`{card.name}` passes here only thanks to unsaved or deleted code."
        return verdict, ""

    def _card(self, exercise: str) -> Card | None:
        name = getattr(exercise, "__name__", str(exercise))
        for card in self.cards.values():
            if name == card.name or name.lower().replace("_", "-") == card.id:
                return card
        names = difflib.get_close_matches(name, self.cards, 1) or self.cards
        Panel(f"There is no exercise {name!r} here", "Try " + ", ".join(names) + ".").show()
        return None
