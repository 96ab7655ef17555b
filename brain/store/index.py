"""Questions about the entries, answered from an index that matches the files at the time of opening."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeVar

from brain.model import names
from brain.model.dates import today
from brain.model.entry import Entry, Problem, Scope
from brain.model.errors import BrainError
from brain.model.text import repair
from brain.store import index_sync
from brain.store.cache import BUSY_SECONDS, Cache
from brain.store.index_schema import SCHEMA, VERSION, tag_list
from brain.store.places import Places

if TYPE_CHECKING:
    from brain.store.index_excerpt import Concern

T = TypeVar("T")

# The SQL condition for an entry that may be served.
SERVED = "status = 'active' AND (expires IS NULL OR expires >= :today)"
# How many of its words `nearest` searches for.
_MAX_WORDS = 60
_BEST_FIRST = "always DESC, importance DESC, created DESC, changed DESC, key"
_HOOK_WAITS = 1  # second, for another process to stop writing


class Hurry(NamedTuple):
    """What a hook does about an index that is far behind the files."""

    seconds: float  # it works on the index for so long,
    hand_over: Callable[[], object]  # then has another process go on,
    concern: Callable[[], "Concern"]  # and answers from an excerpt


class Index:
    """The index of one worktree. Queries return keys (case-folded ids), and `load` turns those into entries."""

    def __init__(self, places: Places, hurry: Hurry | None = None) -> None:
        self.repo = places.repo
        self._places = places
        self._hurry = hurry
        self._deadline = time.monotonic() + (hurry.seconds if hurry else 0)
        self._cache = Cache(
            places.index, SCHEMA, VERSION, self._refresh, patience=_HOOK_WAITS if hurry else BUSY_SECONDS
        )
        self._excerpt: Cache | None = None
        self._is_partial = False
        self._held: sqlite3.Connection | None = None  # during `at_once`

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.reopen()

    def reopen(self) -> None:
        """Make the next question look at the files again."""
        self._cache.close()
        if self._excerpt:
            self._excerpt.close()
        self._excerpt, self._is_partial = None, False

    @property
    def is_partial(self) -> bool:
        """Whether answers may leave entries out. That happens only in a hurry.

        Each entry in them is still as its file says, with its true status.
        """
        if self._hurry:
            self._use(lambda _db: None)  # the first question decides it
        return self._is_partial

    def _refresh(self, db: sqlite3.Connection) -> None:
        if not self._hurry:
            index_sync.refresh(db, self._places)
            return
        try:
            index_sync.refresh_until(db, self._places, self._deadline)
        except index_sync.Unfinished as unfinished:
            if not unfinished.is_attended and index_sync.is_on_disk(db):
                self._hurry.hand_over()
            raise

    def _fill_excerpt(self, db: sqlite3.Connection) -> None:
        from brain.store import index_excerpt

        assert self._hurry
        self._is_partial = not index_excerpt.fill(db, self._places, self._hurry.concern())

    def at_once(self, questions: Callable[[], T]) -> T:
        """Ask many quick questions under one lock, as each would take as long to get its own. It may run twice."""

        def holding(db: sqlite3.Connection) -> T:
            outer, self._held = self._held, db
            try:
                return questions()
            finally:
                self._held = outer

        return self._use(holding)

    def _use(self, action: Callable[[sqlite3.Connection], T]) -> T:
        if self._held:
            return action(self._held)

        def if_whole(db: sqlite3.Connection) -> list[T]:
            db.execute("BEGIN")
            with db:
                return [action(db)] if index_sync.is_whole(db) else []

        while not self._excerpt:
            try:
                if found := self._cache.use(if_whole):
                    return found[0]
                self._cache.close()  # the files have changed since we opened it, and another process is part way
            except index_sync.Unfinished:
                self._excerpt = Cache(None, SCHEMA, VERSION, self._fill_excerpt)
        return self._excerpt.use(action)

    def rows(self, query: str, **values: object) -> list[Any]:
        """Run a query with named values. `:today` is always given."""
        values["today"] = today()
        return self._use(lambda db: db.execute(query, values).fetchall())

    def load(self, keys: Iterable[str]) -> list[Entry]:
        """The entries with these keys, in this order, whatever their status. Unknown keys are left out."""
        query = """SELECT entries.json, status FROM json_each(?) AS wanted JOIN files ON files.key = wanted.value
                   JOIN entries USING (row) WHERE status NOT NULL ORDER BY wanted.key"""
        wanted = [json.dumps(list(keys))]
        return self._use(
            lambda db: [Entry(**json.loads(text) | {"status": status}) for text, status in db.execute(query, wanted)]
        )

    def get(self, id_: str) -> Entry | None:
        return next(iter(self.load([id_.casefold()])), None)

    def has_file_for(self, id_: str) -> bool:
        """Whether some file claims this id, even one that is withheld."""
        return bool(self.rows("SELECT 1 FROM files WHERE key = :key", key=id_.casefold()))

    def named(self, name: str) -> Entry:
        """The entry that a user means by an id, a unique prefix or a label."""
        # If a user's own entry and a project's entry have the same label, the label means the project's.
        taken = "SELECT lower(label) FROM files WHERE label NOT NULL AND status NOT NULL AND scope != 'user'"
        label = f"CASE WHEN scope = 'user' AND lower(label) IN ({taken}) THEN NULL ELSE label END"
        options = self.rows(f"SELECT id, {label}, title FROM files WHERE status NOT NULL")
        try:
            id_ = names.resolve(
                name, options, "entry", "Searching gives ids. A candidate has no entry until it is approved."
            )
        except names.NotFound as error:
            if broken := self.problems(about=name):
                raise BrainError(f"That entry is not served. {broken[0]}.", "Mend the file by hand.") from None
            if broken := self.problems():
                error.hint += f" It may be in a file that is not served, such as {broken[0]}."
            raise
        return self.load([id_.casefold()])[0]

    def all_named(self, given: Iterable[str]) -> list[Entry]:
        """The entries that these names mean, in the order given and without repeats."""
        return list({entry.key: entry for entry in map(self.named, given)}.values())

    def keys(
        self, *, status: str | None, kind: str | None = None, tag: str | None = None, among: list[int] | None = None
    ) -> list[str]:
        """The keys of the entries that pass every filter given, the most important first.

        With `among`, only those rows are considered, and they keep their order.
        """
        table = "files" if among is None else "json_each(:among) AS given CROSS JOIN files ON row = given.value"
        query = f"""SELECT files.key FROM {table} WHERE status = coalesce(:status, status)
                    AND kind = coalesce(:kind, kind) AND (:tag IS NULL OR instr(tags, :tag))
                    ORDER BY {_BEST_FIRST if among is None else "given.key"}"""
        wanted = tag_list([repair(tag)]) if tag else None
        return [key for (key,) in self.rows(query, status=status, kind=kind, tag=wanted, among=json.dumps(among))]

    def texts(self, rows: list[int]) -> dict[int, Entry]:
        """The entries in these rows, each with the status that its own file gives."""
        query = "SELECT row, json FROM entries WHERE row IN (SELECT value FROM json_each(:rows))"
        return {row: Entry(**json.loads(text)) for row, text in self.rows(query, rows=json.dumps(rows))}

    def served(
        self, *, always: bool = False, kind: str | None = None, changed_since: int = 0, limit: int = -1
    ) -> list[str]:
        """The entries that an agent may be given unasked: active, and not expired."""
        narrowed = {"always": always, "kind = :kind": kind, "changed >= :since": changed_since}
        conditions = " AND ".join([SERVED, *(condition for condition, given in narrowed.items() if given)])
        query = f"SELECT key FROM files WHERE {conditions} ORDER BY {_BEST_FIRST} LIMIT :limit"
        return [key for (key,) in self.rows(query, kind=kind, since=changed_since, limit=limit)]

    def before(self, since: int) -> dict[str, Entry | None]:
        """For each entry that has changed since a time (in nanoseconds), what it was then, or None if it is new."""
        rows = self.rows("SELECT key, json FROM history WHERE time > :since ORDER BY rowid DESC", since=since)
        return {key.casefold(): Entry(**json.loads(text)) if text else None for key, text in rows}

    def nearest(self, words: Sequence[str], limit: int = 30) -> list[str]:
        """The active entries that share most with these words."""
        query = """SELECT key FROM words JOIN files ON row = words.rowid WHERE words MATCH :any AND status = 'active'
                   ORDER BY bm25(words, 3.0, 1.0, 1.5) LIMIT :limit"""
        any_of = " OR ".join(f'"{word}"' for word in words[:_MAX_WORDS])
        return [key for (key,) in self.rows(query, any=any_of, limit=limit)] if words else []

    def links(self, to: str | None = None) -> list[tuple[str, str, str]]:
        """The id, relation and target's key of every stored link, or of those to one key."""
        query = f"""SELECT id, relation, target FROM links JOIN files USING (row)
                    WHERE status NOT NULL {"AND target = :to" if to else ""} ORDER BY key, links.rowid"""
        return self.rows(query, to=to)

    def copies(self, id_: str) -> list[tuple[Scope, str]]:
        """The scope and name of each file that has this id, hidden ones too."""
        rows = self.rows("SELECT scope, name FROM files WHERE key = :key", key=id_.casefold())
        return [(scope, os.fsdecode(name)) for scope, name in rows]

    def digests(self) -> dict[str, str]:
        """The digest of each entry's file, by key."""
        return dict(self.rows("SELECT key, digest FROM files WHERE status NOT NULL"))

    def scopes(self) -> dict[str, Scope]:
        """The scope of each entry, by key."""
        return dict(self.rows("SELECT key, scope FROM files WHERE status NOT NULL"))

    def with_names(self) -> list[str]:
        """The entries that have a name besides their id: those with a label, and terms."""
        query = "SELECT key FROM files WHERE status NOT NULL AND (label NOT NULL OR kind = 'term')"
        return [key for (key,) in self.rows(query)]

    def cited(self) -> dict[str, str]:
        """The commit, perhaps abbreviated, that each entry gives as its source."""
        query = "SELECT key, commit_hash FROM files WHERE status NOT NULL AND length(commit_hash) >= 7"
        return dict(self.rows(query))

    def imported(self) -> dict[str, str]:
        """The file that each imported entry came from."""
        return dict(self.rows("SELECT key, rule_file FROM files WHERE status NOT NULL AND rule_file NOT NULL"))

    def counts(self, column: str) -> dict[str, int]:
        """How many entries have each `status`, or how many active ones each `kind` or `scope`."""
        which = "status NOT NULL" if column == "status" else "status = 'active'"
        return dict(self.rows(f"SELECT {column}, count(*) FROM files WHERE {which} GROUP BY 1 ORDER BY 2 DESC, 1"))

    def problems(self, about: str = "") -> list[Problem]:
        """The files that are not served because something is wrong with them."""
        query = """SELECT scope, name, key, coalesce(problem, clash) FROM files INDEXED BY files_broken
                   WHERE coalesce(problem, clash) NOT NULL ORDER BY 1, 2"""
        return [
            Problem(self._shown(scope, name), why)
            for scope, name, key, why in self.rows(query)
            if not about or key == about.casefold() or os.fsdecode(name).endswith((f"/{about}.md", f"-{about}.md"))
        ]

    def conflicted(self) -> set[str]:
        """The files that are not served because they hold an unfinished merge."""
        return {self._shown(scope, name) for scope, name in self.rows("SELECT scope, name FROM files WHERE conflicted")}

    def _shown(self, scope: Scope, name: bytes) -> str:
        return self._places.shown(self._places.entries(scope) / os.fsdecode(name))
