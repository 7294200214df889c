"""Progress on disk, shared by every kernel and command in one workspace."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from bughunt.errors import UserError
from bughunt.files import write_atomically
from bughunt.learner.journal import Entry, Journal
from bughunt.study.keeping import unused_path

FORMAT = 1


class _Header(msgspec.Struct):
    format: int


class _Progress(_Header):
    exercises: dict[str, Entry]


class DiskJournal(Journal):
    """Reads the file afresh each time, since another process may have written it."""

    def __init__(self, path: Path) -> None:
        super().__init__()  # its entries in memory are those that could not be written
        self.path = path

    def entries(self) -> dict[str, Entry]:
        stored = self._read()
        if stored is None:
            with self._locked() as stored:
                self._write(stored)
        return stored | self._entries

    def get(self, exercise: str) -> Entry:
        return self.entries().get(exercise, Entry())

    def put(self, exercise: str, entry: Entry) -> None:
        if entry == self.get(exercise):
            return
        try:
            with self._locked() as stored:
                self._write(stored | self._entries | {exercise: entry})
            self._entries.clear()
        except OSError as error:  # a full or read-only disk must not cost the learner the check
            super().put(exercise, entry)
            print(f"bughunt: progress was not saved: {error}", file=sys.stderr)

    def create(self) -> None:
        with self._locked() as stored:
            self._write(stored)

    def _read(self) -> dict[str, Entry] | None:
        """None if the file is damaged."""
        try:
            content = self.path.read_bytes()
            if msgspec.json.decode(content, type=_Header).format > FORMAT:
                raise UserError(f"{self.path} was written by a newer bughunt; upgrade to read it")
            return msgspec.json.decode(content, type=_Progress).exercises
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None

    def _write(self, entries: dict[str, Entry]) -> None:
        text = msgspec.json.format(msgspec.json.encode(_Progress(FORMAT, entries)), indent=1)
        write_atomically(self.path, text + b"\n")

    @contextmanager
    def _locked(self) -> Iterator[dict[str, Entry]]:
        """The stored entries, which nobody else changes meanwhile. A damaged file is set aside."""
        import filelock  # slow to import, and reading needs no lock

        with filelock.FileLock(self.path.with_suffix(".lock"), timeout=10):
            stored = self._read()
            if stored is None:
                kept = self.path.rename(unused_path(self.path.with_suffix(".damaged.json")))
                print(
                    f"bughunt: the progress file was damaged, and is kept as {kept}. "
                    "Your notebooks are untouched: check them again to get your progress back.",
                    file=sys.stderr,
                )
            yield stored or {}
