"""Opening gradebook.db, and nbgrader's ways of storing ids and times in it."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import msgspec

from bughunt.errors import UserError
from bughunt.records.folder import Folder

NBGRADER_REVISION = "e43177bfe90b"
NEW_ID = "lower(hex(randomblob(16)))"
# SQLAlchemy stores an interval in SQLite as the moment that long after this one.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@contextmanager
def transaction(folder: Folder, *, write: bool) -> Iterator[sqlite3.Connection]:
    """All or nothing, and one consistent view, even while a marker is at work in formgrader."""
    try:
        with closing(sqlite3.connect(folder.gradebook, timeout=60, isolation_level=None)) as db:
            if not _has_our_tables(db, folder.gradebook):
                schema = Path(__file__).with_name("schema.sql").read_text()
                db.executescript(f"BEGIN IMMEDIATE; {schema} COMMIT;")
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        raise UserError(f"cannot use {folder.gradebook}: {error}") from error


def _has_our_tables(db: sqlite3.Connection, path: Path) -> bool:
    tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if "alembic_version" in tables:
        revision = db.execute("SELECT version_num FROM alembic_version").fetchone()
        if revision and revision != (NBGRADER_REVISION,):
            raise UserError(f"{path} is another nbgrader version's; run `nbgrader db upgrade`")
    if "bughunt_version" not in tables:
        return False
    if db.execute("SELECT format FROM bughunt_version").fetchone() != (1,):
        raise UserError(f"{path} was written by a newer bughunt; upgrade")
    return True


def store_time(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "microseconds")


def store_interval(interval: timedelta) -> str | None:
    return store_time(_EPOCH + interval)


def read_interval(text: str | None) -> timedelta:
    return datetime.fromisoformat(text).replace(tzinfo=UTC) - _EPOCH if text else timedelta()


def digest(*parts: object) -> str:
    """Short text that changes when any of the parts does."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]
