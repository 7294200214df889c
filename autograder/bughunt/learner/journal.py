"""What a learner has tried, and which hint is next. Needs no NumPy, so commands start fast."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from .verdict import Status, Verdict


@dataclass(frozen=True)
class Card:
    """What a learner may be told about one exercise."""

    id: str
    title: str
    name: str
    starter: str
    hints: Sequence[str]
    advice: Mapping[str, str] = field(default_factory=dict)
    """By diagnosis."""
    mistake_hints: Mapping[str, str] = field(default_factory=dict)
    explanation: str | None = None


@dataclass(frozen=True)
class Entry:
    status: Status = "not_attempted"
    diagnosis: str | None = None
    hints: int = 0
    hinted_mistake: str | None = None


class Journal:
    """Kept in memory. Self-study keeps it on disk by overriding `get` and `put`."""

    def __init__(self) -> None:
        self._entries: dict[str, Entry] = {}

    def get(self, exercise: str) -> Entry:
        return self._entries.get(exercise, Entry())

    def put(self, exercise: str, entry: Entry) -> None:
        self._entries[exercise] = entry

    def record(self, exercise: str, verdict: Verdict) -> None:
        entry = replace(self.get(exercise), status=verdict.status, diagnosis=verdict.diagnosis)
        self.put(exercise, entry)

    def next_hint(self, card: Card) -> tuple[str, str]:
        """A heading and a text. A hint about the learner's present mistake comes first."""
        entry = self.get(card.id)
        if not card.hints:
            return f"{card.id}: no hints", "Your instructor has turned hints off here."
        special = card.mistake_hints.get(entry.diagnosis or "")
        if special and entry.hinted_mistake != entry.diagnosis:
            self.put(card.id, replace(entry, hinted_mistake=entry.diagnosis))
            return f"{card.id}: a hint for your last attempt", special
        shown = min(entry.hints + 1, len(card.hints))
        self.put(card.id, replace(entry, hints=shown))
        texts = [f"**Hint {number}.** {hint}" for number, hint in enumerate(card.hints[:shown], 1)]
        return f"{card.id}: hint {shown} of {len(card.hints)}", "\n\n".join(texts)
