"""Bringing the index up to date with the entry files. Every read starts here.

Much work is committed in batches, so that a process that stops or is killed loses little. Between the first batch and
the last the index is not whole: it may lack the twin or the successor of an entry that it has. Nobody reads it then.
"""

import marshal
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import starmap

from brain.model.dates import DAY
from brain.model.entry import SCOPES, Scope
from brain.store import entry_files, stamps
from brain.store.cache import Cache, is_busy, transaction
from brain.store.index_schema import SCHEMA, VERSION
from brain.store.places import Places

# Work is counted in ordinary files to parse.
BATCH = 100  # in one transaction
LAST_STRETCH = 300  # a hook does so much rather than stop, as answering without the index would take as long
_ORDINARY_BYTES = 4000
_ONLY_READING = 0.05  # a file whose content we have already
_FORGETTING = 0.2
_WORKER_WAITS = 2  # seconds, for another process to stop writing
_WORKER_PAUSES = 0.01  # seconds, between two batches
# The stamp of a file that changed too recently for its status to be trusted. Its bytes are compared instead.
_UNPROVEN = ""
# How long the earlier versions of entries are kept.
_HISTORY_NS = 90 * DAY * 10**9


class Unfinished(Exception):
    """The index does not match the files yet."""

    def __init__(self, *, is_attended: bool) -> None:
        self.is_attended = is_attended  # another process is at work on it


def refresh(db: sqlite3.Connection, places: Places, go_on: Callable[[float], bool] = lambda _left: True) -> None:
    """Index the files that have changed. If none has, this only lists the folders and writes nothing.

    `go_on` is asked after each batch, with the most work that can be left. If it says no, this raises `Unfinished`.
    """
    while not _is_current(db, places):
        with transaction(db):
            if _update(db, places, go_on):
                return


def refresh_until(db: sqlite3.Connection, places: Places, deadline: float) -> None:
    """`refresh` for a hook. It stops after the batch in which the deadline passes, and waits for no long work."""
    try:
        if not is_whole(db) and _is_being_written(db):
            raise Unfinished(is_attended=True)
        refresh(db, places, lambda left: left <= LAST_STRETCH or time.monotonic() < deadline)
    except sqlite3.OperationalError as error:
        if is_busy(error):
            raise Unfinished(is_attended=True) from None
        raise


def finish(places: Places) -> None:
    """`refresh` for the worker. It runs at a low priority, so it leaves the work to any process that comes to wait."""

    took_long = True

    def pause(_left: float) -> bool:
        nonlocal took_long
        took_long = True
        time.sleep(_WORKER_PAUSES)
        return True

    def on_open(db: sqlite3.Connection) -> None:
        nonlocal took_long
        while took_long and is_on_disk(db):  # files may have changed meanwhile, and hooks left those to us too
            took_long = False
            refresh(db, places, pause)

    with closing(Cache(places.index, SCHEMA, VERSION, on_open, patience=_WORKER_WAITS)) as cache:
        cache.use(lambda _db: None)


def is_whole(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM listing WHERE is_whole").fetchone())


def is_on_disk(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT file != '' FROM pragma_database_list").fetchone()[0])


def _is_being_written(db: sqlite3.Connection) -> bool:
    (patience,) = db.execute("PRAGMA busy_timeout").fetchone()
    db.execute("PRAGMA busy_timeout = 0")
    try:
        db.execute("BEGIN IMMEDIATE")
        db.rollback()
    except sqlite3.OperationalError as error:
        return is_busy(error)
    finally:
        db.execute(f"PRAGMA busy_timeout = {patience}")
    return False


def _is_current(db: sqlite3.Connection, places: Places) -> bool:
    known = db.execute("SELECT statuses FROM listing").fetchone()
    return bool(known and known[0] and known[0] == _signature(_scan(places)))


def _update(db: sqlite3.Connection, places: Places, go_on: Callable[[float], bool]) -> bool:
    """Returns False if another process wrote between two batches. What is left to do must then be worked out again."""
    from brain.store import index_rows

    now = time.time_ns()
    scanned = _scan(places)  # again, so that a slow process cannot put back what a quicker one has replaced
    found = {
        (scope, below + name): index_rows.Seen(stamps.of(stat, now), stat.st_mtime_ns, stat.st_size)
        for scope in SCOPES
        for below, names, statuses in scanned[scope]
        for name, stat in zip(names, starmap(stamps.Status, statuses), strict=True)
    }
    if db.execute("SELECT 1 FROM listing").fetchone():
        _keep_history(db, now)
    rows = db.execute("SELECT scope, name, row, stamp, digest FROM files")
    indexed = {(scope, os.fsdecode(name)): rest for scope, name, *rest in rows}
    todo = dict.fromkeys(indexed.keys() - found.keys(), _FORGETTING)  # the most work that each file can be
    for place, seen in found.items():
        if seen.stamp == _UNPROVEN or place not in indexed or seen.stamp != indexed[place][1]:
            todo[place] = max(1, seen.size / _ORDINARY_BYTES)
    altered = not is_whole(db)
    said: set[str] = set()
    in_batch, left = 0.0, sum(todo.values())
    for place, work in todo.items():
        if in_batch >= BATCH:
            index_rows.add_spellings(db, said)
            if not _next_batch(db, partial(go_on, left), altered=altered):
                return False
            said, in_batch = set(), 0
        row, _, digest = indexed.get(place, (None, None, None))
        if place in found:
            has_changed = index_rows.reread(db, places, place, found[place], row, digest, said)
        else:
            index_rows.forget(db, indexed[place][0])
            has_changed = True
        altered |= has_changed
        in_batch += work if has_changed else _ONLY_READING
        left -= work
    if altered:
        index_rows.add_spellings(db, said)
        index_rows.settle_statuses(db, places)
    db.execute("DELETE FROM listing")
    proven = all(seen.stamp != _UNPROVEN for seen in found.values())
    db.execute("INSERT INTO listing VALUES (?, TRUE)", [_signature(scanned) if proven else None])
    return True


def _next_batch(db: sqlite3.Connection, go_on: Callable[[], bool], *, altered: bool) -> bool:
    """Commit, and begin again. Returns whether the index is still as we left it."""
    if altered:
        db.execute("UPDATE listing SET statuses = NULL, is_whole = FALSE")
    others_writes = db.execute("PRAGMA data_version").fetchone()
    db.commit()
    if not go_on():
        raise Unfinished(is_attended=False)
    db.execute("BEGIN IMMEDIATE")
    return bool(db.execute("PRAGMA data_version").fetchone() == others_writes)


def _scan(places: Places) -> dict[Scope, list[entry_files.Listing]]:
    return {scope: entry_files.scan(places.entries(scope)) for scope in SCOPES}


def _signature(scanned: dict[Scope, list[entry_files.Listing]]) -> bytes:
    """Every file's name and status as one value, so that a single comparison shows that nothing has changed.

    The hash of numbers is the same in every process. Marshal's format 2 has no back references, so equal listings
    give equal bytes.
    """
    rows = [
        (scope, below, "/".join(names), hash(tuple(statuses)))
        for scope, listings in scanned.items()
        for below, names, statuses in listings
    ]
    return marshal.dumps(rows, 2)


def _keep_history(db: sqlite3.Connection, now: int) -> None:
    """Record what each entry was before it changes, for `brain diff`.

    The triggers last only as long as this connection, and a first build does not create them, so it records nothing.
    """
    db.execute("DELETE FROM history WHERE time < ?", [now - _HISTORY_NS])
    for name, event, row in (
        ("gone", "DELETE", "lower(json_extract(old.json, '$.id')), old.json"),
        ("come", "INSERT", "lower(json_extract(new.json, '$.id')), NULL"),
    ):
        db.execute(
            f"""CREATE TEMP TRIGGER IF NOT EXISTS {name} AFTER {event} ON entries
                BEGIN INSERT INTO history VALUES ({now}, {row}); END"""
        )
