"""The work tree's symbols, calls and imports in SQLite. It is built on first need, and updated file by file."""

import os
import re
import sqlite3
import time
from collections.abc import Collection
from dataclasses import dataclass
from stat import S_ISREG
from typing import Any, Self

from brain.code.imports import Resolver
from brain.code.languages import MAX_BYTES, language_of
from brain.code.parsing import parse
from brain.code.whereabouts import answers_to
from brain.git.repo import Repo
from brain.model.words import content_words, last_part, stem, words
from brain.store import stamps
from brain.store.cache import Cache, transaction
from brain.store.places import Places

_VERSION = 1  # raise it when parsing changes
_SCHEMA = """
CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT);
CREATE TABLE symbols (file INTEGER, name TEXT, short TEXT, kind TEXT, first INTEGER, last INTEGER, words TEXT);
CREATE INDEX symbols_by_file ON symbols (file);
CREATE INDEX symbols_by_name ON symbols (short);
CREATE TABLE calls (file INTEGER, caller TEXT, name TEXT, receiver TEXT, line INTEGER);
CREATE INDEX calls_by_file ON calls (file);
CREATE INDEX calls_by_name ON calls (name);
CREATE TABLE imports (file INTEGER, text TEXT);
CREATE INDEX imports_by_file ON imports (file);
CREATE TABLE needs (file INTEGER, path TEXT);
CREATE INDEX needs_by_file ON needs (file);
CREATE INDEX needs_by_path ON needs (path)
"""
_OTHERS = re.compile(r"(?:^|/)(?:node_modules|vendor|third[-_]party)/|\.min\.js$")
_COLUMNS = "SELECT name, kind, path, first, last FROM symbols JOIN files ON id = file"


@dataclass(frozen=True)
class Definition:
    name: str
    kind: str
    path: str
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.name} ({self.path}:{self.first})"


def _stamps(repo: Repo) -> dict[str, str]:
    """An empty stamp is that of a file too young for its status to prove anything."""
    found, now = {}, time.time_ns()
    for path in repo.files(untracked=True):
        if language_of(path) and not _OTHERS.search(path):
            try:
                stat = os.lstat(repo.path(path))
            except OSError:
                continue
            if S_ISREG(stat.st_mode) and stat.st_size <= MAX_BYTES:
                found[path] = stamps.of(stat, now)
    return found


def _refresh(db: sqlite3.Connection, repo: Repo) -> None:
    with transaction(db):
        found = _stamps(repo)
        known = {path: (id_, stamp) for id_, path, stamp in db.execute("SELECT id, path, stamp FROM files")}
        changed = [path for path, stamp in found.items() if not stamp or path not in known or known[path][1] != stamp]
        stale = [(known[path][0],) for path in [*changed, *known.keys() - found.keys()] if path in known]
        for table in ("symbols", "calls", "imports", "needs"):
            db.executemany(f"DELETE FROM {table} WHERE file = ?", stale)
        db.executemany("DELETE FROM files WHERE id = ?", stale)
        read = {_read(db, repo, path, found[path]) for path in changed}
        if read or stale:
            # A file that has come or gone may change what any import means.
            _resolve(db, Resolver(found), read if found.keys() == known.keys() else None)


def _read(db: sqlite3.Connection, repo: Repo, path: str, stamp: str) -> int:
    id_ = db.execute("INSERT INTO files VALUES (NULL, ?, ?)", [path, stamp]).lastrowid or 0
    try:
        file = repo.path(path)
        parsed = parse(path, file.read_bytes()) if file.parent.resolve().is_relative_to(repo.root) else None
    except OSError:
        parsed = None
    if parsed:
        rows = [(id_, s.name, last_part(s.name), s.kind, s.first, s.last, _stems(s.name)) for s in parsed.symbols]
        db.executemany("INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        calls = {call[:3]: call for call in reversed(parsed.calls)}  # the first of each kind is enough
        db.executemany("INSERT INTO calls VALUES (?, ?, ?, ?, ?)", [(id_, *call) for call in calls.values()])
        db.executemany("INSERT INTO imports VALUES (?, ?)", [(id_, text) for text in dict.fromkeys(parsed.imports)])
    return id_


def _stems(name: str) -> str:
    return f" {' '.join(map(stem, words(name)))} "


def _resolve(db: sqlite3.Connection, resolver: Resolver, only: set[int] | None) -> None:
    if only is None:
        db.execute("DELETE FROM needs")
    rows = db.execute("SELECT id, path, text FROM imports JOIN files ON id = file").fetchall()
    needs = {
        (id_, one) for id_, path, text in rows if only is None or id_ in only for one in resolver.resolve(path, text)
    }
    db.executemany("INSERT INTO needs VALUES (?, ?)", needs)


class Graph:
    def __init__(self, places: Places) -> None:
        self.repo = places.repo
        self._cache = Cache(places.index.with_name("code.db"), _SCHEMA, _VERSION, lambda db: _refresh(db, self.repo))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._cache.use(lambda db: db.execute(query, values).fetchall())

    def _definitions(self, condition: str, *values: object) -> list[Definition]:
        return [Definition(*row) for row in self.rows(f"{_COLUMNS} WHERE {condition} ORDER BY path, first", *values)]

    def named(self, name: str) -> list[Definition]:
        """By `close`, `Pool.close` or `src/pool.py::Pool.close`."""
        path, _, symbol = name.partition("::") if re.match(r"[^:]+\.\w+::", name) else ("", "", name)
        found = [d for d in self._definitions("short = ?", last_part(symbol)) if answers_to(d.name, symbol)]
        return [one for one in found if f"/{one.path}".endswith(f"/{path}") or not path]

    def in_file(self, path: str) -> list[Definition]:
        return self._definitions("path = ?", path)

    def files(self) -> list[str]:
        return [path for (path,) in self.rows("SELECT path FROM files ORDER BY path")]

    def search(self, query: str, limit: int, *, all_words: bool = True) -> list[Definition]:
        """By the words of their names: the exact name first, then most words, then the shortest."""
        stems = [f" {stem(word)}" for word in content_words(query) or words(query)][:20]
        if not stems:
            return []
        hits = " + ".join(["(instr(words, ?) > 0)"] * len(stems))
        order = f"short = ? COLLATE NOCASE DESC, {hits} DESC, path LIKE '%test%', length(name), path"
        least = len(stems) if all_words else min(2, len(stems))
        rows = self.rows(
            f"{_COLUMNS} WHERE {hits} >= ? ORDER BY {order} LIMIT ?", *stems, least, last_part(query), *stems, limit
        )
        return [Definition(*row) for row in rows]

    def needs(self, path: str) -> list[str]:
        query = "SELECT needs.path FROM needs JOIN files ON id = file WHERE files.path = ? ORDER BY 1"
        return [one for (one,) in self.rows(query, path)]

    def needed_by(self, paths: Collection[str]) -> list[str]:
        """The other files that import any of these."""
        query = "SELECT files.path FROM needs JOIN files ON id = file WHERE needs.path = ?"
        return sorted({one for path in paths for (one,) in self.rows(query, path)}.difference(paths))
