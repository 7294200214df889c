"""The learner's loop inside a notebook: check, hint, progress and check_saved."""

import ast
import difflib
import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from . import saved
from .journal import Card, Journal
from .panels import Panel, progress_panel, verdict_panel
from .statements import shape, split
from .verdict import Verdict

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

    def install(self) -> None:
        calls = (self.check, self.hint, self.progress, self.solution, self.check_saved)
        self.namespace.update({call.__name__: call for call in calls})

    def check(self, exercise: str) -> None:
        """Check your answer to one exercise, as its cell last ran."""
        if card := self._card(exercise):
            verdict = self.verdict(card, self.namespace)
            if card.name in self.namespace:  # a restart must not undo a pass
                self.journal.record(card.id, verdict)
            stuck = f'Stuck? Run `hint("{card.id}")`.' if card.hints else ""
            verdict_panel(
                card, verdict, self.caveat if verdict.status == "passed" else stuck
            ).show()

    def hint(self, exercise: str) -> None:
        """Show the next hint for one exercise."""
        if card := self._card(exercise):
            Panel(*self.journal.next_hint(card)).show()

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
        saved.report(found, list(self.cards.values()), self._compare).show()

    def verdict(self, card: Card, namespace: dict[str, Any]) -> Verdict:
        if card.name not in namespace:
            advice = f"Nothing is called `{card.name}` yet. Run the cell that defines it."
            return Verdict("not_attempted", advice=advice)
        answer = namespace[card.name]
        verdict = self.checker(card, answer)
        if verdict.status == "failed" and not verdict.credit and written_as(answer, card.starter):
            advice = f"`{card.name}` is still the starter. Edit its cell, run it, and check again."
            return Verdict("not_attempted", advice=advice)
        return replace(verdict, advice=verdict.advice or card.advice.get(verdict.diagnosis or ""))

    def _compare(self, card: Card, text: str, namespace: dict[str, Any]) -> tuple[Verdict, bool]:
        """The verdict on a saved answer, and whether the running one differs from it."""
        untouched = shape(text) == shape(split(card.starter)[-1].text)
        verdict = Verdict("not_attempted") if untouched else self.verdict(card, namespace)
        running = self.namespace.get(card.name)
        return verdict, running is not None and written_as(running, text) is False

    def _card(self, exercise: str) -> Card | None:
        name = getattr(exercise, "__name__", str(exercise))
        for card in self.cards.values():
            if name == card.name or name.lower().replace("_", "-") == card.id:
                return card
        names = difflib.get_close_matches(name, self.cards, 1) or self.cards
        Panel(f"There is no exercise {name!r} here", "Try " + ", ".join(names) + ".").show()
        return None
