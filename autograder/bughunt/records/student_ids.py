"""Student ids are any text. This gives each one a name that disks and formgrader accept."""

import hashlib
import re
import unicodedata
from pathlib import Path

import msgspec

from bughunt.errors import UserError

# What some disk forbids, or formgrader pastes into a link or a page, or nbgrader reads as a glob.
_UNSAFE = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|%#&\[\]]|^[\s.]|[\s.]$')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)\s*(\.|$)", re.IGNORECASE)
_TAGGED = re.compile(r"~[0-9a-f]{16}$")


def folded(student: str) -> str:
    """Equal for names that a case-insensitive disk takes for one."""
    return unicodedata.normalize("NFC", student.upper().casefold())


def _is_plain(student: str) -> bool:
    return 0 < len(student.encode()) <= 120 and not (
        _UNSAFE.search(student) or _WINDOWS_DEVICE.match(student) or _TAGGED.search(folded(student))
    )


def _tagged(student: str) -> str:
    legible = _UNSAFE.sub("_", student[:40]).replace(".", "_")
    return f"{legible}~{hashlib.sha256(student.encode()).hexdigest()[:16]}"


def file_stem(student: str) -> str:
    """A name that is this student's alone on any disk, whoever else is in the class."""
    return student if _is_plain(student) and student == folded(student) else _tagged(student)


class _Line(msgspec.Struct):
    format: int
    student: str


class Register:
    """Which nbgrader id, and so which folder name, each student has.

    It is the student's own id wherever possible, so that it matches nbgrader's exchange and an
    existing gradebook. Of `Ada` and `ada` only the first to arrive can keep theirs, so the order
    of arrival is stored, in a file that only grows.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read_to = 0
        self._keys: dict[str, str] = {}
        self._students: dict[str, str] = {}
        self._taken: set[str] = set()

    def key(self, student: str) -> str:
        if student not in self._keys:
            self._catch_up()
        if student not in self._keys:
            with self._path.open("ab") as file:
                # The leading newline cuts off whatever a full disk left of the line before.
                file.write(b"\n" + msgspec.json.encode(_Line(1, student)))
            self._catch_up()
        return self._keys[student]

    def student(self, key: str) -> str:
        """The id behind a key. One that only nbgrader has met stands for itself."""
        if key not in self._students:
            self._catch_up()
        return self._students.get(key, key)

    def _catch_up(self) -> None:
        if not self._path.exists():
            return
        with self._path.open("rb") as file:
            file.seek(self._read_to)
            text = file.read()
        self._read_to += max(text.rfind(b"\n"), 0)  # the last line may still be growing
        for raw in text.split(b"\n"):
            try:
                line = msgspec.json.decode(raw, type=_Line)
            except (msgspec.DecodeError, UnicodeDecodeError):
                continue
            if line.format != 1:
                raise UserError(f"{self._path} was written by a newer bughunt; upgrade")
            if line.student not in self._keys:
                free = _is_plain(line.student) and folded(line.student) not in self._taken
                key = line.student if free else _tagged(line.student)
                self._keys[line.student], self._students[key] = key, line.student
                self._taken.add(folded(key))
