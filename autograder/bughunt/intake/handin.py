"""Which files are whose, before any of them is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bughunt.intake.entries import Entry
from bughunt.submission import Origin


@dataclass(frozen=True, slots=True)
class Attempt:
    """What one student handed in at one time."""

    origin: Origin
    entries: list[Entry]


@dataclass
class Batch:
    students: dict[str, list[Attempt]] = field(default_factory=dict)
    """Each student's attempts, the earliest first."""
    strays: list[Entry] = field(default_factory=list)
    """What belongs to no student."""
    notes: list[str] = field(default_factory=list)


def listed(names: Sequence[str], most: int = 10) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
