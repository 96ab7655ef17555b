"""What each file was found to say of each lesson, and what the lessons' commits added. It can be lost."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from brain.git.added import Added
from brain.store.cache import Cache
from brain.store.places import Places

_VERSION = 2  # raise it when `code.passages` or `code.restating` changes
_SCHEMA = """
CREATE TABLE commits (hash TEXT PRIMARY KEY, files TEXT, lines TEXT);
CREATE TABLE readings (
    lesson TEXT, path TEXT, stamp TEXT, strength REAL, line INTEGER, words TEXT, PRIMARY KEY (lesson, path)
) WITHOUT ROWID
"""


class Reading(NamedTuple):
    """What one file says of one lesson. `words` is empty if it does not state it."""

    lesson: str
    path: str
    stamp: str  # the file's, when it was read
    strength: float = 0.0
    line: int = 0
    words: str = ""


class Statements:
    def __init__(self, places: Places) -> None:
        # Beside the index, because each worktree has files of its own.
        self._cache = Cache(places.index.with_name("statements.db"), _SCHEMA, _VERSION, lambda _db: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cache.close()

    def files_of(self, commits: Iterable[str]) -> dict[str, list[str]]:
        rows = self._rows("SELECT hash, files FROM commits WHERE hash", commits)
        return {hash_: files.split("\n") if files else [] for hash_, files in rows}

    def lines_of(self, commits: Iterable[str]) -> set[int]:
        rows = self._rows("SELECT lines FROM commits WHERE hash", commits)
        return {line for (lines,) in rows for line in json.loads(lines)}

    def add_commits(self, commits: dict[str, Added]) -> None:
        rows = [(hash_, "\n".join(added.files), json.dumps(added.lines)) for hash_, added in commits.items()]
        self._write("INSERT OR REPLACE INTO commits VALUES (?, ?, ?)", rows)

    def readings(self, lessons: Iterable[str]) -> dict[tuple[str, str], Reading]:
        """By lesson and path."""
        return {row[:2]: Reading(*row) for row in self._rows("SELECT * FROM readings WHERE lesson", lessons)}

    def add_readings(self, readings: list[Reading]) -> None:
        self._write("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?)", readings)

    def _rows(self, query: str, keys: Iterable[str]) -> list[Any]:
        """The rows of a query that ends in a column's name, for which that column is one of `keys`."""
        listed = json.dumps(list(keys))
        return self._cache.use(
            lambda db: db.execute(f"{query} IN (SELECT value FROM json_each(?))", [listed]).fetchall()
        )

    def _write(self, statement: str, rows: list[Any]) -> None:
        if rows:
            self._cache.write(statement, rows)
