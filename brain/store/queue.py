"""The candidates of this clone. Decided ones stay, which is how a dismissal is remembered."""

import json
import sqlite3
from dataclasses import dataclass, replace

from brain.model import names
from brain.model.candidate import Candidate, Standing
from brain.model.entry import Entry

_NOT_STORED = ("standing", "concerns", "look_alikes", "replaces")


@dataclass(frozen=True)
class Queue:
    db: sqlite3.Connection

    def _select(self, condition: str, *values: object) -> list[Candidate]:
        rows = self.db.execute(f"SELECT standing, json FROM candidates WHERE {condition} ORDER BY number", values)
        stored = [(standing, json.loads(text)) for standing, text in rows]
        return [
            Candidate(**fields | {"entry": Entry(**fields["entry"])}, standing=standing) for standing, fields in stored
        ]

    def get(self, id_: str) -> Candidate | None:
        return next(iter(self._select("id = ?", id_)), None)

    def standing(self, standing: Standing) -> list[Candidate]:
        """Oldest first."""
        return self._select("standing = ?", standing)

    def count(self, standing: Standing) -> int:
        return int(self.db.execute("SELECT count(*) FROM candidates WHERE standing = ?", [standing]).fetchone()[0])

    def from_commit(self, commit: str) -> list[Candidate]:
        return self._select("commit_hash = ?", commit)

    def named(self, name: str, prefer: Standing | None = None) -> Candidate:
        """The candidate that a user means. A prefix need only be unique among those with the preferred standing."""
        label, title = (f"json_extract(json, '$.entry.{field}')" for field in ("label", "title"))
        rows = self.db.execute(f"SELECT id, {label}, {title}, standing FROM candidates").fetchall()
        try:
            id_ = names.resolve(name, [row[:3] for row in rows if row[3] == prefer], "candidate")
        except names.NotFound:
            id_ = names.resolve(name, [row[:3] for row in rows], "candidate", "`brain review` lists the queue.")
        return self._select("id = ?", id_)[0]

    def put(self, candidate: Candidate, standing: Standing) -> Candidate:
        """Store a candidate. One that is already here keeps its place in line."""
        fields = {name: value for name, value in vars(candidate).items() if name not in _NOT_STORED}
        text = json.dumps(fields | {"entry": vars(candidate.entry)})
        self.db.execute(
            """INSERT INTO candidates (id, standing, commit_hash, json) VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT (id) DO UPDATE SET standing = ?2, commit_hash = ?3, json = ?4""",
            [candidate.id, standing, candidate.entry.source.get("commit"), text],
        )
        return replace(candidate, standing=standing)

    def set_standing(self, id_: str, standing: Standing) -> None:
        self.db.execute("UPDATE candidates SET standing = ? WHERE id = ?", [standing, id_])

    def withdraw(self, id_: str) -> None:
        """Drop a waiting candidate whose source no longer says it."""
        self.db.execute("DELETE FROM candidates WHERE id = ? AND standing = 'waiting'", [id_])
