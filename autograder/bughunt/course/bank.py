"""The stored cases of one exercise. They are drawn once, so every student meets the same ones."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bughunt.course.loading import Case, ExerciseFile
from bughunt.errors import UserError
from bughunt.learner.values import dumps, loads

FORMAT = 1


class StaleBank(UserError):
    """The exercise's code has changed since its cases were drawn."""


@dataclass(frozen=True)
class Bank:
    cases: dict[str, list[Case]]
    """Per test, smallest first."""
    visible: dict[str, Any]
    """The few checks that a released notebook carries."""


def bank_path(file: ExerciseFile) -> Path:
    return file.assignment.built / f"{file.id}.cases.json"


def read_bank(file: ExerciseFile) -> Bank:
    try:
        stored = loads(bank_path(file).read_text("utf-8"))
    except (FileNotFoundError, ValueError):
        stored = {}
    if (stored.get("format"), stored.get("fingerprint")) != (FORMAT, file.fingerprint):
        raise StaleBank(f"{file.id} has changed since it was built; run `bughunt build`")
    return Bank(stored["cases"], stored["visible"])


def bank_text(file: ExerciseFile, bank: Bank) -> str:
    """One case a line, so that a change shows in a diff."""
    tests = ",\n".join(
        f"{dumps(name)}:[\n" + ",\n".join(map(dumps, cases)) + "\n]"
        for name, cases in bank.cases.items()
    )
    head = f'"format":{FORMAT},"fingerprint":"{file.fingerprint}"'
    return f'{{{head},\n"visible":{dumps(bank.visible)},\n"cases":{{\n{tests}\n}}}}\n'
