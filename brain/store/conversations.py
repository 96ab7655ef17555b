"""What each conversation has been served. Losing this only makes the next answer a fresh start."""

import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeVar

from brain.model.text import repair
from brain.store.cache import Cache, transaction
from brain.store.places import Places

T = TypeVar("T")

KEPT_DAYS = 30
_SCHEMA = """
CREATE TABLE conversations (session TEXT PRIMARY KEY, asked INTEGER, seen TEXT, started INTEGER);
CREATE INDEX by_age ON conversations (asked)
"""


@dataclass
class Conversation:
    asked: int | None = None  # when it last asked, in nanoseconds; None for a new one
    seen: dict[str, list[str]] = field(default_factory=dict)  # for each entry's key: its digest, id and title
    started: int = 0  # when it was last reset


def take_turn(places: Places, session: str, answer: Callable[[Conversation], T]) -> T:
    """Let `answer` read and update a conversation. Simultaneous callers take turns, so none repeats another."""
    session = repair(session)

    def turn(db: sqlite3.Connection) -> T:
        with transaction(db):
            now = time.time_ns()
            db.execute("DELETE FROM conversations WHERE asked < ?", [now - KEPT_DAYS * 86_400 * 10**9])
            row = db.execute("SELECT asked, seen, started FROM conversations WHERE session = ?", [session]).fetchone()
            conversation = Conversation(row[0], json.loads(row[1]), row[2]) if row else Conversation()
            result = answer(conversation)
            values = [session, now, json.dumps(conversation.seen), conversation.started]
            db.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?)", values)
            return result

    return _use(places, turn)


def forget(places: Places, session: str) -> None:
    _use(places, lambda db: db.execute("DELETE FROM conversations WHERE session = ?", [repair(session)]))


def last_asked(places: Places) -> int | None:
    """When any conversation last loaded memory, in nanoseconds."""
    asked: int | None = _use(places, lambda db: db.execute("SELECT max(asked) FROM conversations").fetchone()[0])
    return asked


def _use(places: Places, action: Callable[[sqlite3.Connection], T]) -> T:
    with closing(Cache(places.local / "conversations.db", _SCHEMA, 2, lambda _db: None)) as cache:
        return cache.use(action)
