"""Names for files that are kept rather than overwritten."""

from itertools import count
from pathlib import Path


def unused_path(path: Path) -> Path:
    """`path` with the first free number before its suffix."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(1))
    return next(candidate for candidate in numbered if not candidate.exists())
