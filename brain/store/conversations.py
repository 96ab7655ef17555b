"""What each conversation has been served. Losing this only makes the next answer a fresh start."""

import json
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from brain.model.text import repair
from brain.store.cache import Cache, transaction
from brain.store.places import Places

T = TypeVar("T")

KEPT_DAYS = 30
_SCHEMA = """
CREATE TABLE conversations (session TEXT PRIMARY KEY, asked INTEGER, seen TEXT);
CREATE INDEX by_age ON conversations (asked)
"""


@dataclass
class Conversation:
    asked: int | None = None  # when it last asked, in nanoseconds; None for a new one
    seen: dict[str, list[str]] = field(default_factory=dict)  # for each entry's key: its digest, id and title


def take_turn(places: Places, session: str, answer: Callable[[Conversation], T]) -> T:
    """Let `answer` read and update a conversation. Simultaneous callers take turns, so none repeats another."""
    session = repair(session)

    def turn(db: sqlite3.Connection) -> T:
        with transaction(db):
            now = time.time_ns()
            db.execute("DELETE FROM conversations WHERE asked < ?", [now - KEPT_DAYS * 86_400 * 10**9])
            row = db.execute("SELECT asked, seen FROM conversations WHERE session = ?", [session]).fetchone()
            conversation = Conversation(row[0], json.loads(row[1])) if row else Conversation()
            result = answer(conversation)
            db.execute("REPLACE INTO conversations VALUES (?, ?, ?)", [session, now, json.dumps(conversation.seen)])
            return result

    cache = Cache(places.local / "conversations.db", _SCHEMA, 1, lambda _db: None)
    try:
        return cache.use(turn)
    finally:
        cache.close()
