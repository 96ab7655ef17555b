"""The clone's database of candidates and decisions, and the lock that every writer of memory holds."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from brain.model.errors import BrainError, require_version
from brain.store.cache import BUSY_SECONDS, is_damage, transaction
from brain.store.places import Places

FORMAT_VERSION = 1
LOCK_SECONDS = 600  # a holder may be waiting for a language model

_SCHEMA = """
CREATE TABLE candidates (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE NOT NULL, standing TEXT NOT NULL, commit_hash TEXT,
    wording TEXT NOT NULL, json TEXT NOT NULL
);
CREATE INDEX candidates_by_standing ON candidates (standing);
CREATE INDEX candidates_by_commit ON candidates (commit_hash);
CREATE INDEX candidates_by_wording ON candidates (wording);
CREATE TABLE journal (
    number INTEGER PRIMARY KEY AUTOINCREMENT, batch TEXT NOT NULL, time TEXT NOT NULL, event TEXT NOT NULL,
    candidate TEXT NOT NULL, route TEXT NOT NULL, branch TEXT, worktree BLOB NOT NULL, progress TEXT NOT NULL
);
CREATE INDEX journal_by_candidate ON journal (candidate);
CREATE INDEX journal_by_progress ON journal (progress);
CREATE TABLE writes (journal INTEGER NOT NULL, scope TEXT NOT NULL, name BLOB NOT NULL, before BLOB, after BLOB);
CREATE INDEX writes_by_journal ON writes (journal)
"""


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Hold a lock across processes and threads. The system frees it when its holder dies."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(file).acquire(timeout=LOCK_SECONDS, poll_interval=0.01)
    except Timeout:
        raise BrainError(
            f"Another brain has held {file} for {LOCK_SECONDS} s.", "Let it finish, then try again."
        ) from None
    with held:
        yield


@contextmanager
def opened(places: Places) -> Iterator[sqlite3.Connection]:
    """The database, for as long as this process holds the write lock."""
    file = places.local / "state.db"
    with locked(places.local / "write.lock"):
        try:
            with closing(sqlite3.connect(file, timeout=BUSY_SECONDS, isolation_level=None)) as db:
                _prepare(db, places.shown(file))
                yield db
        except sqlite3.DatabaseError as error:
            if not is_damage(error) or error.sqlite_errorcode in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
                hint = "Check its permissions and the free space. Nothing was lost."
                raise BrainError(f"Cannot use {places.shown(file)}: {error}.", hint) from None
            aside = file.with_name(f"state.db.damaged-{time.strftime('%Y%m%d-%H%M%S')}")
            file.replace(aside)
            raise BrainError(
                f"The queue and journal were damaged ({error}), and are set aside as {places.shown(aside)}.",
                "Entries are not affected. Run the command again to go on with an empty queue.",
            ) from None


def _prepare(db: sqlite3.Connection, name: str) -> None:
    version = db.execute("PRAGMA user_version").fetchone()[0]
    require_version(version, FORMAT_VERSION, name)
    if version == 0:
        with transaction(db):
            for statement in _SCHEMA.split(";"):
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def set_aside(places: Places) -> list[Path]:
    return sorted(places.local.glob("state.db.damaged-*"))
