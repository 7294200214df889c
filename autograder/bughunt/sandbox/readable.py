"""What student code may read under Landlock: Python and its libraries, and nothing of ours."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

_SYSTEM = "/usr/lib /usr/lib64 /lib /lib64 /usr/share/zoneinfo /etc/ld.so.cache /dev/urandom"


def libraries() -> list[Path]:
    """The folders that Python imports from, apart from editable installs and the like."""
    found = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
    found += [Path(np.__file__).parents[1], Path(sysconfig.get_path("stdlib"))]
    return [path.resolve() for path in found if path.exists()]


def _roots() -> set[Path]:
    shared = [Path(name) for name in _SYSTEM.split()] + [Path(sys.base_prefix, "lib")]
    return {*libraries(), *(path.resolve() for path in shared if path.exists())}


def installed_copies() -> set[Path]:
    """Any installed bughunt, not only the running one, holds the stock course."""
    patterns = ("bughunt*", "*-packages/bughunt*", "python*/*-packages/bughunt*")
    return {copy for root in _roots() for pattern in patterns for copy in root.glob(pattern)}


def readable(closed: Iterable[Path]) -> list[Path]:
    """Landlock can only allow, so a folder with a secret in it is granted entry by entry."""
    secrets = {path.resolve() for path in (*closed, *installed_copies(), Path(__file__).parents[1])}
    return [path for root in _roots() for path in _around(root, secrets)]


def _around(path: Path, secrets: set[Path]) -> Iterator[Path]:
    if path in secrets:
        return
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():
            yield from _around(entry, secrets)
        elif entry.exists():  # a rule on a link would apply to whatever it leads to
            target = entry.resolve()
            if not any(s.is_relative_to(target) or target.is_relative_to(s) for s in secrets):
                yield target
