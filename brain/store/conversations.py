"""What each conversation has been served. Losing this only makes the next answer a fresh start."""

import json
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from brain.model.dates import DAY
from brain.model.text import repair
from brain.store import events, servings as _servings
from brain.store.cache import Cache, transaction
from brain.store.places import Places
from brain.store.servings import Receipt

T = TypeVar("T")

# A conversation that has been silent for this many days is forgotten, as are events that old.
KEPT_DAYS = 30
_FILE = "conversations.db"
_VERSION = 3
_SCHEMA = f"""
CREATE TABLE conversations (session TEXT PRIMARY KEY, asked INTEGER, json TEXT);
CREATE INDEX by_age ON conversations (asked);
{events.SCHEMA}
"""


@dataclass(eq=False, repr=False)
class Conversation:
    """What one session has been told. Every read defines this class, so it has no methods that it does not need."""

    asked: int | None = None  # when it last asked, in nanoseconds; None for a new one
    seen: dict[str, list[str]] = field(default_factory=dict)  # for each entry's key: its digest, id and title
    started: int = 0  # when it was last reset
    began: float = field(default_factory=time.time)  # when it first asked
    told: dict[str, str] = field(default_factory=dict)  # the threads, constraints and claims, each in short
    titled: list[str] = field(default_factory=list)  # the keys of those in `seen` of which it has only the title
    topic: list[str] = field(default_factory=list)  # words of its last prompt that had a subject
    warned: list[str] = field(default_factory=list)  # the keys of those that it knows may be out of date
    worktrees: dict[str, str] = field(default_factory=dict)  # for each key in `seen`, the root that it was served from
    notice: str = ""  # the last reason that it was given for getting no memory
    settled: str = ""  # the worktree of its last turn, if that was a hook's and had nothing to say: no news is left
    behind: bool = False  # its last answer came from a part of memory, so it may have missed news

    def has(self, key: str, *, whole: bool) -> bool:
        """Whether it has been told an entry: all of it if `whole`, or else at least its title."""
        return key in self.seen and not (whole and key in self.titled)

    def reset(self) -> None:
        self.asked, self.seen, self.told, self.titled, self.topic = None, {}, {}, [], []
        self.warned, self.worktrees = [], {}


def file(places: Places) -> Path:
    return places.local / _FILE


def take_turn(
    places: Places,
    session: str,
    answer: Callable[[Conversation], T],
    *,
    forgetting: bool = False,
    receipt_for: Callable[[T, Conversation], Receipt | None] = lambda _result, _conversation: None,
) -> T:
    """Let `answer` read and update a conversation, and keep the receipt for what it served.

    Simultaneous callers take turns, so none serves what another just has. With `forgetting`, the conversation's next
    answer is a fresh start.
    """
    session = repair(session)

    def turn(db: sqlite3.Connection) -> T:
        with transaction(db):
            now = time.time_ns()
            db.execute("DELETE FROM conversations WHERE asked < ?", [now - KEPT_DAYS * DAY * 10**9])
            db.execute("DELETE FROM events WHERE time < ?", [now / 1e9 - KEPT_DAYS * DAY])
            _servings.forget_before(db, now / 1e9 - KEPT_DAYS * DAY)
            row = db.execute("SELECT json FROM conversations WHERE session = ?", [session]).fetchone()
            conversation = Conversation(**json.loads(row[0])) if row else Conversation()
            result = answer(conversation)
            if receipt := receipt_for(result, conversation):
                _servings.add(db, receipt._replace(session=session))
            conversation.asked = None if forgetting else now
            db.execute("REPLACE INTO conversations VALUES (?, ?, ?)", [session, now, json.dumps(vars(conversation))])
            return result

    return _with_session(places, session, turn)


def is_news(places: Places, session: str, notice: str) -> bool:
    """Whether a conversation has yet to be given a notice that stands in for memory. From now on it has had it."""

    def note(conversation: Conversation) -> bool:
        had, conversation.notice = conversation.notice, notice
        return had != notice

    return take_turn(places, session, note, forgetting=True)


def topic(places: Places, session: str) -> list[str]:
    """What a conversation is about, read without taking a turn in it."""
    query = "SELECT json FROM conversations WHERE session = ?"
    row = _with_database(places, lambda db: db.execute(query, [repair(session)]).fetchone())
    return Conversation(**json.loads(row[0])).topic if row else []


def forget(places: Places, session: str) -> float:
    """Reset a conversation, so that its next answer is a fresh start. Returns the time at which it first asked."""

    def reset(conversation: Conversation) -> float:
        conversation.reset()
        return conversation.began

    return take_turn(places, session, reset, forgetting=True)


def servings(places: Places, id_: str | None, session: str | None, limit: int) -> list[events.Row]:
    """The latest events of an entry being served or denying a tool call, oldest first."""
    return _with_database(places, lambda db: events.latest(db, id_, session, limit))


def add_denials(places: Places, session: str, what: str, titles: Mapping[str, str]) -> None:
    """Note that a tool call was denied by these entries, by id. `what` is "command" or "edit", and never its text."""

    def add(db: sqlite3.Connection) -> None:
        with transaction(db):
            for id_, title in titles.items():
                events.add(db, "denied", id_, title, f"the agent's {what}", session=session)

    _with_database(places, add)


def denials(places: Places) -> dict[str, int]:
    """How many tool calls each entry has denied in the last `KEPT_DAYS`, by key."""
    query = "SELECT lower(id), count(*) FROM events WHERE what = 'denied' AND time >= ? GROUP BY 1"
    return _with_database(places, lambda db: dict(db.execute(query, [time.time() - KEPT_DAYS * DAY])))


def receipts(places: Places) -> list[Receipt]:
    """What each answer of the last `KEPT_DAYS` held, oldest first."""
    return _with_database(places, lambda db: _servings.since(db, time.time() - KEPT_DAYS * DAY))


def use(places: Places) -> tuple[int, dict[str, int]]:
    """How many conversations are remembered, and to how many of them each entry was served, by key."""

    def count(db: sqlite3.Connection) -> tuple[int, dict[str, int]]:
        served = db.execute("SELECT id, count(DISTINCT session) FROM events WHERE what != 'denied' GROUP BY 1")
        return db.execute("SELECT count(*) FROM conversations").fetchone()[0], {id_.casefold(): n for id_, n in served}

    return _with_database(places, count)


def last_asked(places: Places) -> int | None:
    """When any conversation last loaded memory, in nanoseconds."""
    asked: int | None = _with_database(
        places, lambda db: db.execute("SELECT max(asked) FROM conversations").fetchone()[0]
    )
    return asked


def _with_database(places: Places, action: Callable[[sqlite3.Connection], T]) -> T:
    with closing(Cache(file(places), _SCHEMA, _VERSION, _servings.prepare)) as cache:
        return cache.use(action)


def _with_session(places: Places, session: str, action: Callable[[sqlite3.Connection], T]) -> T:
    """The same for a write. Where the git folder is read-only, the conversation goes on in a temporary file."""

    def spare() -> Path | None:
        from brain.store import sandbox  # slow to import

        if not (folder := sandbox.spare_folder(places)):
            return None
        # Bring along what it was told outside the sandbox, if that is the later news.
        query = "SELECT session, asked, json FROM conversations WHERE session = ?"
        rows = _with_database(places, lambda db: db.execute(query, [session]).fetchall())
        newer = """INSERT INTO conversations VALUES (?, ?, ?) ON CONFLICT (session) DO UPDATE
                   SET asked = excluded.asked, json = excluded.json WHERE excluded.asked > asked"""
        with closing(Cache(folder / _FILE, _SCHEMA, _VERSION, _servings.prepare)) as copy:
            copy.use(lambda db: db.executemany(newer, rows))
        return folder / _FILE

    with closing(Cache(file(places), _SCHEMA, _VERSION, _servings.prepare, spare)) as cache:
        return cache.use(action)
