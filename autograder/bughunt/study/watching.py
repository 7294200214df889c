"""Following one file as an editor saves it."""

from collections.abc import Iterator
from pathlib import Path

from watchfiles import watch

from bughunt.errors import UserError
from bughunt.study.checking import read_notebook
from bughunt.submission import Cell

QUIET_MILLISECONDS = 1000


def versions(path: Path) -> Iterator[tuple[Cell, ...] | str]:
    """The file's cells now and after each change to them, or why it cannot be read.

    A half-saved file is reported only if it is still unreadable after a quiet second.
    """
    path = path.resolve()
    shown: tuple[Cell, ...] | str = read_notebook(path)
    yield shown
    # The folder is watched, since many editors replace the file. Reading it in quiet moments too
    # catches a save made before the watch began, and drives that send no events.
    for changes in watch(
        path.parent,
        watch_filter=lambda _, changed: Path(changed).name == path.name,
        recursive=False,
        rust_timeout=QUIET_MILLISECONDS,
        yield_on_timeout=True,
    ):
        try:
            current: tuple[Cell, ...] | str = read_notebook(path)
        except (UserError, OSError) as error:
            current = shown if changes else str(error)
        if current != shown:
            shown = current
            yield shown
