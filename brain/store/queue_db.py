"""The clone's database of candidates and decisions, and the lock that every writer of memory holds."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from brain.model.errors import BrainError
from brain.store import events, rewrites, sandbox
from brain.store.database import Database
from brain.store.places import Places

WRITE_LOCK = "write.lock"
LOCK_SECONDS = 600  # a holder may be waiting for a language model
REPORT_SECONDS = 60  # on a busy machine, a worker of low priority can hold the lock for many minutes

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
# Version 3 changes no table. It keeps an older brain from opening a queue with origins that it would take for safe.
_MORE_ORIGINS = ""
# Version 4's candidates have fields that an older brain could not read. One says when each was queued, which for
# those that already wait is in the events. It also has the table of rewrites.
_REWORDING = """
UPDATE candidates SET json = json_set(json, '$.queued', coalesce(
    (SELECT max(time) FROM events
     WHERE what = 'proposed' AND events.id = json_extract(json, '$.entry.id') COLLATE NOCASE),
    CAST(strftime('%s', 'now') AS REAL)
)) WHERE standing = 'waiting'
"""

_STEPS = (_SCHEMA, events.SCHEMA, _MORE_ORIGINS, f"{_REWORDING}; {rewrites.SCHEMA}")
# This is not one of the steps, as an older brain can use a file that has it, and every query works without it.
_BY_TARGET = """
CREATE INDEX IF NOT EXISTS candidates_by_target ON candidates (json_extract(json, '$.target'), standing)
WHERE json_extract(json, '$.target') IS NOT NULL
"""

STATE = Database("state.db", "queue and journal", _STEPS)


@contextmanager
def locked(file: Path) -> Iterator[None]:
    """Hold a lock across processes and threads. The system frees it when its holder dies."""
    if sandbox.is_read_only(file.parent):
        raise sandbox.refusal(file.parent)
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(file).acquire(timeout=LOCK_SECONDS, poll_interval=0.01)
    except Timeout:
        raise BrainError(
            f"Another brain has held {file} for {LOCK_SECONDS} s.", "Let it finish, then try again."
        ) from None
    with held:
        yield


def is_free_soon(places: Places) -> bool:
    """Whether the write lock comes free within the time that a report should wait for it."""
    try:
        with FileLock(places.local / WRITE_LOCK).acquire(timeout=REPORT_SECONDS, poll_interval=0.01):
            return True
    except Timeout:
        return False


@contextmanager
def opened(places: Places) -> Iterator[sqlite3.Connection]:
    """The database, for as long as this process holds the write lock."""
    with locked(places.local / WRITE_LOCK), STATE.opened(places) as db:
        db.execute(_BY_TARGET)
        yield db


@contextmanager
def opened_within(places: Places, seconds: float) -> Iterator[sqlite3.Connection | None]:
    """The same for a caller that must not be held up. It gets None if the lock is not free in time."""
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(places.local / WRITE_LOCK).acquire(timeout=seconds, poll_interval=0.01))
        except Timeout:
            yield None
        else:
            yield stack.enter_context(STATE.opened(places))
