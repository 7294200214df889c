"""What a notebook's set-up cell runs."""

import contextlib
from importlib import import_module
from typing import Any

from . import visible
from .journal import Card, Journal
from .seeding import seed_hypothesis
from .session import Session
from .values import loads

CAVEAT = (
    "These checks are a small subset. Grading tries many more inputs against the same contract."
)


def start(namespace: dict[str, Any], text: str) -> None:
    kit = loads(text)
    if kit["hypothesis"]:
        with contextlib.suppress(ImportError):  # plain asserts do without it
            seed_hypothesis()
    session = None
    # In a self-study workspace, the installed bughunt runs the full suites instead.
    with contextlib.suppress(ImportError):
        study = import_module("bughunt.study.notebook")
        session = study.attach(namespace, kit["course"], kit["assignment"])
    session = session or Session(
        namespace,
        kit["assignment"],
        [Card(**card) for card in kit["cards"]],
        lambda card, answer: visible.judge(kit["checks"][card.id], answer),
        Journal(),
        CAVEAT,
    )
    session.install()
    session.greet()
