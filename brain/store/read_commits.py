"""Which commits have been read, so that `learn` can resume and `status` can count the rest. It can be lost."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple, Self

from brain.store.cache import Cache
from brain.store.places import Places

# Scores have a file of their own, so that a new scorer does not make us forget which commits were captured.
_SCORES_VERSION = 7  # raise it when the scorer changes
_SCORES = "CREATE TABLE commits (hash TEXT PRIMARY KEY, score REAL, undoes TEXT, mirror TEXT) WITHOUT ROWID"
_VERSION = 5
_SCHEMA = """
CREATE TABLE captured (hash TEXT PRIMARY KEY, by_learn INTEGER) WITHOUT ROWID;
CREATE TABLE tips (hash TEXT PRIMARY KEY) WITHOUT ROWID
"""


class Scored(NamedTuple):
    hash: str
    score: float
    undoes: list[str]  # the commits that it reverts: the starts of their hashes, `#12#`, or their subjects' keys
    mirror: str = ""  # the commit whose diff is the opposite of its own


class ReadCommits:
    def __init__(self, places: Places) -> None:
        self._cache = Cache(places.local / "read-commits.db", _SCHEMA, _VERSION, lambda _db: None)
        self._scores = Cache(places.local / "scores.db", _SCORES, _SCORES_VERSION, lambda _db: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.close()
        self._scores.close()

    def add(self, scored: Iterable[Scored]) -> None:
        rows = [(row.hash, row.score, " ".join(row.undoes), row.mirror) for row in scored]
        self._scores.write("REPLACE INTO commits VALUES (?, ?, ?, ?)", rows)

    def saw(self, hashes: Iterable[str], *, by_learn: bool = False) -> None:
        """Mark commits as captured: their lessons have had their chance to be queued. A dry run does not do this."""
        statement = "INSERT INTO captured VALUES (?1, ?2) ON CONFLICT DO UPDATE SET by_learn = max(by_learn, ?2)"
        self._cache.write(statement, [(hash_, by_learn) for hash_ in hashes])

    def mark_tip(self, commit: str) -> None:
        """Remember a commit, so that it and its ancestors are not counted as newly pulled."""
        self._cache.write("INSERT OR IGNORE INTO tips VALUES (?)", [(commit,)])

    def tips(self) -> list[str]:
        return [hash_ for (hash_,) in self._cache.rows("SELECT hash FROM tips")]

    def unread(self, hashes: list[str]) -> list[str]:
        """Those of the commits that have not been captured."""

        def lacking(db: sqlite3.Connection) -> list[str]:
            return [h for h in hashes if not db.execute("SELECT 1 FROM captured WHERE hash = ?", [h]).fetchone()]

        return self._cache.use(lacking)

    def has_learned(self) -> bool:
        """Whether `brain learn` has captured any commit here."""
        return bool(self._cache.rows("SELECT 1 FROM captured WHERE by_learn LIMIT 1"))

    def scored(self) -> set[str]:
        return {hash_ for (hash_,) in self._scores.rows("SELECT hash FROM commits")}

    def worthwhile(self) -> list[Scored]:
        """The scored commits that teach something or revert something."""
        rows = self._scores.rows("SELECT hash, score, undoes, mirror FROM commits WHERE score > 0 OR undoes != ''")
        return [Scored(hash_, score, undoes.split(), mirror) for hash_, score, undoes, mirror in rows]
