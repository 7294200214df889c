"""Files and folders, on disk or in a zip, behind one interface. Nothing is written or followed."""

import os
import re
import shutil
import stat
import struct
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bughunt.intake.limits import (
    ARCHIVE_BYTES,
    ARCHIVE_ENTRIES,
    ARCHIVE_INDEX,
    ARCHIVE_PATH_DEPTH,
    ARCHIVE_PATH_LENGTH,
    MB,
    Unreadable,
)

_CLUTTER = re.compile(
    r"\._.*|\.(?:DS_Store|git\w*|ipynb_checkpoints|virtual_documents|venv|vscode|idea|bughunt"
    r"|ipython|jupyter|local|config|hypothesis|\w*cache|Trash.*)"
    r"|__MACOSX|__pycache__|site-packages|node_modules|Thumbs\.db|desktop\.ini",
    re.S,
)
_OUTSIDE = re.compile(r"\A(?:[/\\]|[A-Za-z]:[/\\])|(?:\A|[/\\])\.\.(?:[/\\]|\Z)")
_ZIP_ERRORS = (BadZipFile, EOFError, OSError, ValueError, OverflowError, NotImplementedError)
_LINK = "is a symbolic link, and links are never followed"


def as_text(name: str) -> str:
    """Undecodable bytes become escapes such as \\xe9, so that different names stay different."""
    return os.fsencode(name).decode(errors="backslashreplace")


@dataclass(slots=True)
class Entry(ABC):
    name: str
    path: str
    """Relative to what was handed to `grade`."""
    is_folder: bool
    refusal: str | None

    @property
    def is_clutter(self) -> bool:
        """Left behind by an editor, Git or the operating system."""
        return _CLUTTER.fullmatch(self.name) is not None

    @abstractmethod
    def children(self) -> list["Entry"]:
        """What is directly in this folder, by name."""

    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def _open(self) -> IO[bytes]: ...

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.refusal:
            raise Unreadable(self.path, self.refusal)
        try:
            with self._open() as stream:
                yield stream
        except (*_ZIP_ERRORS, zlib.error, struct.error) as error:
            raise _unreadable(self.path, error) from None

    def read(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)

    def _below(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name


def _unreadable(path: str, error: Exception) -> Unreadable:
    if isinstance(error, OSError) and error.strerror:
        return Unreadable(path, f"cannot be read ({error.strerror})")
    return Unreadable(path, "is damaged inside its zip")


@dataclass(slots=True)
class OnDisk(Entry):
    location: str
    ignore: frozenset[str]

    def children(self) -> list[Entry]:
        try:
            with os.scandir(self.location) as listing:
                found = [self._child(item) for item in listing if item.path not in self.ignore]
        except OSError as error:
            raise _unreadable(self.path or as_text(self.location), error) from None
        return sorted(found, key=lambda entry: entry.name)

    def _child(self, item: os.DirEntry[str]) -> Entry:
        name = as_text(item.name)
        is_folder = item.is_dir(follow_symlinks=False)
        refusal = None
        if item.is_symlink():
            refusal = _LINK
        elif not is_folder and not item.is_file():
            # Opening a named pipe would wait for ever.
            refusal = "is a pipe or a device, not a file"
        return OnDisk(name, self._below(name), is_folder, refusal, item.path, self.ignore)

    def size(self) -> int:
        try:
            return os.lstat(self.location).st_size
        except OSError as error:
            raise _unreadable(self.path, error) from None

    def _open(self) -> IO[bytes]:
        return open(self.location, "rb")


@dataclass(slots=True)
class InZip(Entry):
    archive: ZipFile
    members: list[tuple[str, ZipInfo]]
    """For a folder, all that is below it, with paths from here. For a file, just itself."""

    def children(self) -> list[Entry]:
        found: list[Entry] = []
        folders: dict[str, InZip] = {}
        for path, member in self.members:
            name, slash, rest = path.partition("/")
            if not slash or name in ("", ".."):
                found.append(self._child(path, False, _refusal(member), [("", member)]))
                continue
            if name not in folders:
                folders[name] = self._child(name, True, None, [])
            if rest:
                folders[name].members.append((rest, member))
        return sorted([*found, *folders.values()], key=lambda entry: entry.name)

    def _child(
        self, name: str, is_folder: bool, refusal: str | None, members: list[tuple[str, ZipInfo]]
    ) -> "InZip":
        return InZip(name, self._below(name), is_folder, refusal, self.archive, members)

    def size(self) -> int:
        return self.members[0][1].file_size

    def _open(self) -> IO[bytes]:
        return self.archive.open(self.members[0][1])


def _is_too_long(path: str) -> bool:
    depth = path.count("/") + path.count("\\")
    return len(path) > ARCHIVE_PATH_LENGTH or depth > ARCHIVE_PATH_DEPTH


def _refusal(member: ZipInfo) -> str | None:
    if _is_too_long(member.filename):
        limit = f"{ARCHIVE_PATH_LENGTH:,} characters or {ARCHIVE_PATH_DEPTH} folders"
        return f"has a path longer than the limit of {limit}"
    if _OUTSIDE.search(member.filename):
        return "has a path that leads outside its zip or folder"
    if stat.S_ISLNK(member.external_attr >> 16):
        return _LINK
    if member.flag_bits & 1:
        return "is locked with a password"
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        # zipfile puts no bound on how far the other methods expand in one read.
        return "is compressed by an unusual method; an ordinary zip is needed"
    return None


class _IndexGuard:
    """Refuses a zip's index as zipfile reads it, before an object is built for each entry.

    The count that a zip declares cannot serve: zipfile never checks it.
    """

    def __init__(self, stream: IO[bytes], filename: str) -> None:
        self._stream = stream
        self._filename = filename

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def read(self, size: int = -1) -> bytes:
        index = self._stream.read(min(size, ARCHIVE_INDEX))
        if index.count(b"PK\x01\x02") > ARCHIVE_ENTRIES:
            raise Unreadable(
                self._filename, f"has more than the limit of {ARCHIVE_ENTRIES:,} entries"
            )
        if size > len(index) == ARCHIVE_INDEX:
            raise Unreadable(
                self._filename, f"has more than the limit of {ARCHIVE_INDEX // MB} MB of file names"
            )
        return index


@contextmanager
def unzipped(entry: Entry, path: str) -> Iterator[InZip]:
    """The zip in `entry`, as a folder at `path`."""
    with ExitStack() as stack:
        with entry.open() as stream:
            if isinstance(entry, OnDisk):
                seekable: IO[bytes] = stack.enter_context(open(entry.location, "rb"))
            else:
                # Each step back in a compressed member would unpack it again from the start.
                seekable = stack.enter_context(SpooledTemporaryFile(32 * MB))
                shutil.copyfileobj(stream, seekable)
        yield _open_zip(seekable, entry.path, path)


def _open_zip(stream: IO[bytes], filename: str, path: str) -> InZip:
    try:
        archive = ZipFile(_IndexGuard(stream, filename))
    except (*_ZIP_ERRORS, struct.error):
        raise Unreadable(filename, "is a damaged or incomplete zip") from None
    archive.fp = stream
    members = archive.infolist()
    if sum(member.file_size for member in members) > ARCHIVE_BYTES:
        raise Unreadable(
            filename, f"unpacks to more than the limit of {ARCHIVE_BYTES // (1000 * MB)} GB"
        )
    # Windows PowerShell separates folders with backslashes. Elsewhere one is part of a name.
    backslashes = all(m.create_system == 0 and "/" not in m.filename for m in members)
    named = [(_member_path(member, backslashes), member) for member in members]
    return InZip("", path, True, None, archive, [pair for pair in named if pair[0]])


def _member_path(member: ZipInfo, backslashes: bool) -> str:
    path = member.filename
    if not path.isascii() and not member.flag_bits & 0x800:
        # macOS writes UTF-8 names without the flag that says so.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    if backslashes:
        path = path.replace("\\", "/")
    if _is_too_long(path):
        # Enough of it to tell whose it is.
        return "/".join(path[:200].split("/")[:4]) + "..."
    return re.sub(r"(?<![^/])\./|(?<=/)/", "", path)
