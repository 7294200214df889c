"""Trying a learner's test on versions whose verdicts are known."""

from collections.abc import Callable, Mapping
from typing import Any


def try_out(
    test: Callable[[Any], object], right: Mapping[str, Any], wrong: Mapping[str, Any]
) -> None:
    """One line for each version. As in grading, any exception counts as a rejection."""
    for versions, kind, wanted in ((right, "right", "accepted"), (wrong, "wrong", "rejected")):
        for name, version in versions.items():
            try:
                test(version)
                verdict, cause = "accepted", ""
            except Exception as error:
                verdict, cause = "rejected", f" ({type(error).__name__})"
            mark = "good" if verdict == wanted else "MISS"
            print(f"{mark}  a {kind} version, '{name}', was {verdict}{cause}")
