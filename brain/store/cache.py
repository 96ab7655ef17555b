"""A SQLite database that may be lost at any time: a damaged or outdated one is replaced by an empty one."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from brain.model.errors import BrainError

T = TypeVar("T")

# How long to wait for another process to finish writing to a database.
BUSY_SECONDS = 30


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """A write transaction, or part of the one that is already open.

    It takes the write lock at once, so that two readers never deadlock by both trying to become writers.
    """
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def is_damage(error: Exception) -> bool:
    """Whether the file is at fault, as opposed to the disk, its permissions or another process."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


def is_busy(error: sqlite3.Error) -> bool:
    """Whether another process held the file for longer than we would wait."""
    return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY


class _OtherVersion(sqlite3.DatabaseError):
    """The file has another version's schema. This counts as damage, so the file is replaced."""


class Cache:
    def __init__(
        self,
        path: Path | None,
        schema: str,
        version: int,
        on_open: Callable[[sqlite3.Connection], None],
        spare: Callable[[], Path | None] = lambda: None,
        patience: float = BUSY_SECONDS,
    ) -> None:
        """With no `path` it is kept in memory. `spare` gives another file to use, if `path` cannot be.

        `patience` is how many seconds to wait for a file that another process holds.
        """
        self._patience = patience
        self._spare = spare
        self._path = path
        self._schema = schema
        self._version = version
        self._on_open = on_open
        self._db: sqlite3.Connection | None = None

    def use(self, action: Callable[[sqlite3.Connection], T]) -> T:
        """Run `action` on the database. It may be run more than once.

        A damaged file is replaced by a new one. If no file can be used, as in a read-only sandbox, the database is
        built in the spare one, or else in memory.
        """
        for attempt in ("file", "new file") if self._path else ():
            try:
                return action(self._db or self._open(self._path))
            except (sqlite3.DatabaseError, OSError, ValueError) as error:
                self.close()
                if attempt == "new file" or isinstance(error, OSError) or not is_damage(error):
                    break
                for suffix in ("", "-journal"):
                    with suppress(OSError):
                        Path(f"{self._path}{suffix}").unlink()
        if spare := self._spare():
            self._path, self._spare = spare, lambda: None
            return self.use(action)
        try:
            return action(self._db or self._open(None))
        except sqlite3.OperationalError as error:
            raise BrainError(f"SQLite failed: {error}.", "brain needs a Python whose SQLite has FTS5.") from None

    def rows(self, query: str, values: Any = ()) -> list[Any]:
        return self.use(lambda db: db.execute(query, values).fetchall())

    def write(self, statement: str, rows: list[Any]) -> None:
        """Run a statement for each row, in one transaction."""

        def write_all(db: sqlite3.Connection) -> None:
            with transaction(db):
                db.executemany(statement, rows)

        self.use(write_all)

    def _open(self, path: Path | None) -> sqlite3.Connection:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        db = self._db = sqlite3.connect(path or ":memory:", timeout=self._patience, isolation_level=None)
        db.execute("PRAGMA synchronous = OFF")
        if db.execute("PRAGMA user_version").fetchone()[0] != self._version:
            with transaction(db):
                found = db.execute("PRAGMA user_version").fetchone()[0]
                if found not in (0, self._version):
                    raise _OtherVersion
                if found == 0:
                    for statement in self._schema.split(";"):
                        db.execute(statement)
                db.execute(f"PRAGMA user_version = {self._version}")
        try:
            self._on_open(db)
        except BaseException:
            self.close()  # or the next use would take it for ready
            raise
        return db

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None
