"""The candidates of this clone. Decided ones stay, which is how a dismissal is remembered."""

import json
import re
import sqlite3
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from brain.model import names
from brain.model.candidate import Candidate, Question, Standing, id_for
from brain.model.entry import Entry
from brain.model.text import normalise

_NOT_STORED = (
    "standing",
    "former_quotes",
    "concerns",
    "look_alikes",
    "stated",
    "trial",
    "relatives",
    "folded",
    "lost",
    "replaces",
    "diff",
)
_ENTRIES = ("entry", "original")  # the fields that hold an `Entry`
_UNREVIEWED = """standing = 'approved' AND (
    SELECT route FROM journal WHERE candidate = candidates.id AND progress = 'done' ORDER BY number DESC LIMIT 1
) IN ('automatic', 'agent') IS TRUE"""


def wording(candidate: Candidate) -> str:
    """A hash of a candidate's action and words that ignores articles and most punctuation.

    Signs such as `<` and `!=` are kept: without them a rule and its opposite could be the same words.
    """
    if candidate.action == "delete":
        return f"delete {candidate.target}"
    if candidate.part_of:  # the parts of a split share a quote, but each is decided alone
        return id_for(f"part {candidate.id}")
    said = re.findall(r"\w+(?:[.'-]\w+)*|[<>=+&|~^%$@#/\\]|!(?=\S)|-(?=\S)", normalise(candidate.quote))
    return id_for(" ".join([candidate.action, *(word for word in said if word not in ("a", "an", "the"))]))


def _loaded(fields: dict[str, Any], standing: Standing) -> Candidate:
    entries: dict[str, Any] = {name: Entry(**fields[name]) for name in _ENTRIES if fields.get(name)}
    if fields.get("question"):
        entries["question"] = Question(**fields["question"])
    return Candidate(**fields | entries, standing=standing)


@dataclass(frozen=True)
class Queue:
    db: sqlite3.Connection

    def _select(self, condition: str, *values: object) -> list[Candidate]:
        rows = self.db.execute(f"SELECT standing, json FROM candidates WHERE {condition} ORDER BY number", values)
        return [_loaded(json.loads(text), standing) for standing, text in rows]

    def get(self, id_: str) -> Candidate | None:
        return next(iter(self._select("id = ?", id_)), None)

    def same_words(self, candidate: Candidate) -> Candidate | None:
        """The stored candidate with this id, or one that differs from it only in punctuation and articles."""
        stored = self.get(candidate.id)
        if stored or candidate.action != "add":
            return stored
        return next(iter(self._select("wording = ?", wording(candidate))), None)

    def deleted(self, entry: str) -> bool:
        """Whether a person has deleted the entry with this id."""
        return bool(
            self.db.execute(
                "SELECT 1 FROM candidates WHERE standing = 'approved' AND wording = ?", [f"delete {entry}"]
            ).fetchone()
        )

    def decisions_by_origin(self) -> list[tuple[str, str, int]]:
        """The origin, standing and count of each group of candidates that people have decided."""
        query = f"""SELECT json_extract(json, '$.origin'), standing, count(*) FROM candidates
                    WHERE standing IN ('approved', 'dismissed') AND NOT ({_UNREVIEWED}) GROUP BY 1, 2"""
        return self.db.execute(query).fetchall()

    def count_unreviewed(self) -> int:
        """How many candidates were promoted by the preset or by an agent, without a person's yes."""
        return int(self.db.execute(f"SELECT count(*) FROM candidates WHERE {_UNREVIEWED}").fetchone()[0])

    def standing(self, standing: Standing) -> list[Candidate]:
        """The candidates with this standing, oldest first."""
        return self._select("standing = ?", standing)

    def versions(self) -> dict[str, int]:
        """For each waiting candidate, oldest first, a number that changes when it does. It holds for this process."""
        rows = self.db.execute("SELECT id, json FROM candidates WHERE standing = 'waiting' ORDER BY number")
        return {id_: hash(text) for id_, text in rows}

    def count(self, standing: Standing) -> int:
        return int(self.db.execute("SELECT count(*) FROM candidates WHERE standing = ?", [standing]).fetchone()[0])

    def from_commit(self, commit: str) -> list[Candidate]:
        return self._select("commit_hash = ?", commit)

    def with_evidence_from(self, commit: str) -> list[Candidate]:
        """The candidates that have this commit as a further source."""
        return self._select("instr(json, ?1) AND instr(json_extract(json, '$.evidence'), ?1)", commit)

    def from_origin(self, origin: str) -> list[Candidate]:
        return self._select("json_extract(json, '$.origin') = ?", origin)

    def questions(self) -> list[Candidate]:
        """The waiting candidates that ask whether an entry is still true."""
        return [candidate for candidate in self.changes() if candidate.question]

    def changes(self) -> list[Candidate]:
        """The waiting candidates that are about an existing entry."""
        # Put this way, SQLite reads the index of targets, and not every waiting candidate.
        targeted = "SELECT number FROM candidates WHERE json_extract(json, '$.target') > '' AND +standing = 'waiting'"
        return self._select(f"number IN ({targeted})")

    def changes_to(self, ids: Iterable[str]) -> list[Candidate]:
        """Those of `changes` that are about these entries."""
        targeted = "json_extract(json, '$.target') IN (SELECT value FROM json_each(?))"
        return self._select(f"{targeted} AND +standing = 'waiting'", json.dumps(list(ids)))

    def parts_of(self, id_: str) -> list[Candidate]:
        """The waiting candidates that were split from this one."""
        return self._select("standing = 'waiting' AND json_extract(json, '$.part_of') = ?", id_)

    def merged_into(self, id_: str) -> list[Candidate]:
        return self._select("standing = 'merged' AND json_extract(json, '$.merged_into') = ?", id_)

    def decided_with(self, candidate: Candidate) -> Candidate:
        """The candidate whose decision is this one's too: the one that it ended up merged into, or else itself."""
        while candidate.standing == "merged" and (lead := self.get(candidate.merged_into or "")):
            candidate = lead
        return candidate

    def unmerge(self, id_: str) -> None:
        """Let the candidates that were merged into this one wait again."""
        for merged in self.merged_into(id_):
            self.put(replace(merged, merged_into=None), "waiting")

    def hand_over(self, old: Candidate, new: Candidate) -> None:
        """Put `new` in the place of an undecided candidate with another id, in its merges and splits too."""
        for merged in self.merged_into(old.id):
            self.put(replace(merged, merged_into=new.id), "merged")
        for part in self.parts_of(old.id):
            self.put(replace(part, part_of=new.id), "waiting")
        if lead := self.get(old.merged_into or ""):
            moved = new.entry.source | {"merged": new.id}
            evidence = [moved if source.get("merged") == old.id else source for source in lead.evidence]
            self.put(replace(lead, evidence=evidence), lead.standing)
        self.db.execute("DELETE FROM candidates WHERE id = ?", [old.id])
        self.put(new, old.standing)

    def named(self, name: str, prefer: Standing | None = None) -> Candidate:
        """The candidate that a user means. A prefix need only be unique among those with the preferred standing."""
        if (exact := self.get(name)) and prefer in (None, exact.standing):
            return exact
        label, title = (f"json_extract(json, '$.entry.{field}')" for field in ("label", "title"))
        rows = self.db.execute(f"SELECT id, {label}, {title}, standing FROM candidates").fetchall()
        try:
            id_ = names.resolve(name, [row[:3] for row in rows if row[3] == prefer], "candidate")
        except names.NotFound:
            id_ = names.resolve(name, [row[:3] for row in rows], "candidate", "`brain review` lists the queue.")
        return self._select("id = ?", id_)[0]

    def put(self, candidate: Candidate, standing: Standing) -> Candidate:
        """Store a candidate. One that is already here keeps its place in line."""
        if not candidate.queued:
            candidate = replace(candidate, queued=time.time())
        fields = {name: value for name, value in vars(candidate).items() if name not in _NOT_STORED}
        text = json.dumps(fields | {name: vars(fields[name]) for name in (*_ENTRIES, "question") if fields[name]})
        self.db.execute(
            """INSERT INTO candidates (id, standing, commit_hash, json, wording) VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT (id) DO UPDATE SET standing = ?2, commit_hash = ?3, json = ?4, wording = ?5""",
            [candidate.id, standing, candidate.entry.source.get("commit"), text, wording(candidate)],
        )
        return replace(candidate, standing=standing)

    def set_standing(self, id_: str, standing: Standing) -> None:
        self.db.execute("UPDATE candidates SET standing = ? WHERE id = ?", [standing, id_])

    def withdraw(self, id_: str) -> None:
        """Drop a waiting candidate whose source no longer says it. Any that were merged into it wait again."""
        if self.db.execute("DELETE FROM candidates WHERE id = ? AND standing = 'waiting'", [id_]).rowcount:
            self.unmerge(id_)
