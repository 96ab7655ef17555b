"""Bringing the index up to date with the entry files. Every read starts here."""

import hashlib
import json
import os
import sqlite3
import time
from collections import defaultdict
from typing import NamedTuple

from brain.model.entry import SCOPES, Entry, Scope
from brain.model.errors import BrainError
from brain.model.text import repair
from brain.model.words import index_words
from brain.store import entry_files
from brain.store.cache import transaction
from brain.store.places import Places

VERSION = 3  # raise it whenever parsing, splitting into words or this schema changes
SCHEMA = """
CREATE TABLE files (
    row INTEGER PRIMARY KEY, scope TEXT, name BLOB, stamp TEXT, digest TEXT, changed INTEGER,
    problem TEXT,  -- why it could not be parsed
    clash TEXT,    -- which other file has its id
    key TEXT, id TEXT, label TEXT, title TEXT, kind TEXT, always INTEGER, importance INTEGER,
    commit_hash TEXT, rule_file TEXT, tags TEXT, created TEXT, expires TEXT, supersedes TEXT, own_status TEXT,
    status TEXT,   -- null while the entry is broken, clashes, or is hidden by a nearer scope
    UNIQUE (scope, name)
);
CREATE INDEX files_by_key ON files (key);
CREATE TABLE entries (row INTEGER PRIMARY KEY, json TEXT);
CREATE TABLE paths (row INTEGER, pattern TEXT);
CREATE INDEX paths_by_row ON paths (row);
CREATE VIRTUAL TABLE words USING fts5 (title, body, other, tokenize = "porter unicode61 categories 'L* N* M*'");
CREATE TABLE listing (digest TEXT)
"""

# A file may change twice within one tick of its file system's clock, and FAT's tick is two seconds.
# Until a file is that old its status proves nothing, so its bytes are compared.
_RECENT_NS = 2_000_000_000
_UNPROVEN = ""

Place = tuple[Scope, str]


class _Seen(NamedTuple):
    stamp: str
    changed: int


class _File(NamedTuple):
    row: int
    scope: Scope
    name: bytes
    own_status: str
    supersedes: str
    status: str | None
    clash: str | None


def refresh(db: sqlite3.Connection, places: Places) -> None:
    known = db.execute("SELECT digest FROM listing").fetchone()
    if known and known[0] and known[0] == _digest(_scan(places)):
        return
    with transaction(db):
        found = _scan(places)  # again, so that a slow process cannot put back what a quicker one has replaced
        rows = db.execute("SELECT scope, name, row, stamp, digest FROM files")
        indexed = {(scope, os.fsdecode(name)): rest for scope, name, *rest in rows}
        altered = False
        for place in indexed.keys() - found.keys():
            _forget(db, indexed[place][0])
            altered = True
        for place, seen in found.items():
            row, stamp, digest = indexed.get(place, (None, None, None))
            if seen.stamp == _UNPROVEN or seen.stamp != stamp:
                altered |= _reread(db, places, place, seen, row, digest)
        if altered:
            _settle_statuses(db, places)
        db.execute("DELETE FROM listing")
        proven = all(seen.stamp != _UNPROVEN for seen in found.values())
        db.execute("INSERT INTO listing VALUES (?)", [_digest(found) if proven else None])


def _scan(places: Places) -> dict[Place, _Seen]:
    now = time.time_ns()
    found = {}
    for scope in SCOPES:
        for name, stat in entry_files.scan(places.entries(scope)):
            recent = abs(now - stat.st_ctime_ns) < _RECENT_NS or abs(now - stat.st_mtime_ns) < _RECENT_NS
            stamp = _UNPROVEN if recent else f"{stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_size} {stat.st_ino}"
            found[scope, name] = _Seen(stamp, stat.st_mtime_ns)
    return found


def _digest(found: dict[Place, _Seen]) -> str:
    listing = "\0".join([f"{scope} {name} {seen.stamp}" for (scope, name), seen in found.items()])
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def _forget(db: sqlite3.Connection, row: int) -> None:
    for table in ("files", "entries", "paths"):
        db.execute(f"DELETE FROM {table} WHERE row = ?", [row])
    db.execute("DELETE FROM words WHERE rowid = ?", [row])


def _reread(
    db: sqlite3.Connection, places: Places, place: Place, seen: _Seen, row: int | None, old: str | None
) -> bool:
    """Index one file. Returns whether its content is new to us."""
    entry = problem = digest = None
    try:
        data = entry_files.read_bytes(places, *place)
        digest = entry_files.digest(data)
        if digest == old:
            db.execute("UPDATE files SET stamp = ?1 WHERE row = ?2 AND stamp != ?1", [seen.stamp, row])
            return False
        entry = entry_files.parse(data, *place)
    except BrainError as error:
        problem = repair(error.message.rstrip("."))
    if row is not None:
        _forget(db, row)
    row = db.execute(
        "INSERT INTO files (scope, name, stamp, digest, changed, problem) VALUES (?, ?, ?, ?, ?, ?)",
        [place[0], os.fsencode(place[1]), seen.stamp, digest, seen.changed, problem],
    ).lastrowid
    if entry:
        _describe(db, row, entry)
    return True


def tag_list(tags: list[str]) -> str:
    """Tags in a form in which one tag's list is a substring of every list that has it."""
    return "\n".join(["", *tags, ""]).casefold()


def _describe(db: sqlite3.Connection, row: int | None, entry: Entry) -> None:
    in_force = entry.status != "retired" and entry.state not in ("proposed", "rejected")
    columns = {
        "key": entry.key,
        "id": entry.id,
        "label": entry.label,
        "title": entry.title,
        "kind": entry.kind,
        "always": entry.always,
        "importance": ("low", "medium", "high").index(entry.importance),
        "commit_hash": "" if entry.imported else entry.source.get("commit", "").lower(),
        "rule_file": entry.source.get("file") if entry.imported else None,
        "tags": tag_list(entry.tags),
        "created": entry.created,
        "expires": entry.expires,
        "supersedes": " ".join(entry.links.get("supersedes", []) if in_force else []).casefold(),
        "own_status": entry.status,
    }
    db.execute(f"UPDATE files SET {' = ?, '.join(columns)} = ? WHERE row = ?", [*columns.values(), row])
    db.execute("INSERT INTO entries VALUES (?, ?)", [row, json.dumps(vars(entry))])
    db.executemany("INSERT INTO paths VALUES (?, ?)", [(row, path) for path in entry.paths])
    names = [entry.label or "", entry.source.get("task", "")]
    other = " ".join([*entry.paths, *entry.symbols, *entry.tags, *entry.triggers, *entry.aliases, *names])
    texts = [index_words(text) for text in (entry.title, entry.body, other)]
    db.execute("INSERT INTO words (rowid, title, body, other) VALUES (?, ?, ?, ?)", [row, *texts])


def _settle_statuses(db: sqlite3.Connection, places: Places) -> None:
    """Work out what depends on other files: clashing ids, the nearest scope, and being superseded by a link."""
    by_key = defaultdict(list)
    for key, *columns in db.execute(f"SELECT key, {', '.join(_File._fields)} FROM files WHERE problem IS NULL"):
        by_key[key].append(_File(*columns))
    winners = {}
    clashes = {}
    for key, files in by_key.items():
        for file in files:
            if twin := next((other for other in files if other is not file and other.scope == file.scope), None):
                name = repair(places.shown(places.entries(twin.scope) / os.fsdecode(twin.name)))
                clashes[file.row] = f"it has the same id as {name}; give one of them another"
        nearest = min(files, key=lambda file: SCOPES.index(file.scope))
        if nearest.row not in clashes:
            winners[key] = nearest
    superseded = {old for key, file in winners.items() for old in file.supersedes.split() if old != key}
    for key, files in by_key.items():
        for file in files:
            status = file.own_status if winners.get(key) is file else None
            if status == "active" and key in superseded:
                status = "superseded"
            clash = clashes.get(file.row)
            if (status, clash) != (file.status, file.clash):
                db.execute("UPDATE files SET status = ?, clash = ? WHERE row = ?", [status, clash, file.row])
