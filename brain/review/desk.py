"""The queue, journal and index, open together under the write lock."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from brain import atomic
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.settings import Settings
from brain.store import entry_files, state
from brain.store.cache import transaction
from brain.store.index import Index
from brain.store.journal import Event, Journal, Progress, Record, Write
from brain.store.places import Places
from brain.store.queue import Queue


@dataclass(frozen=True)
class Desk:
    places: Places
    settings: Settings
    index: Index
    db: sqlite3.Connection

    @property
    def repo(self) -> Repo:
        return self.places.repo

    @property
    def queue(self) -> Queue:
        return Queue(self.db)

    @property
    def journal(self) -> Journal:
        return Journal(self.db)

    @cached_property
    def branch(self) -> str | None:
        return self.repo.branch()

    def transaction(self) -> AbstractContextManager[None]:
        return transaction(self.db)

    def record(self, event: Event, candidate: Candidate, route: str, batch: str, writes: list[Write]) -> Record:
        progress: Progress = "begun" if writes else "done"
        record = Record(
            batch=batch,
            event=event,
            candidate=candidate.id,
            route=route,
            branch=self.branch,
            worktree=self.repo.root,
            progress=progress,
            writes=writes,
        )
        with self.transaction():
            return self.journal.add(record)

    def current(self, write: Write) -> bytes | None:
        return atomic.read(entry_files.path_of(self.places, write.scope, write.name))

    def put(self, write: Write, data: bytes | None) -> None:
        """Make an entry file hold `data`, or remove it for None."""
        path = entry_files.path_of(self.places, write.scope, write.name)
        if data is None:
            path.unlink(missing_ok=True)
        else:
            atomic.write(path, data, staging=self.places.local)

    def conclude(self, record: Record) -> None:
        """Make the queue agree with the files after an approval or an undo, whether or not it ran to its end.

        The first file is written first and reverted last, so it alone says whether the approval stands.
        """
        first = record.writes[0]
        there = Places(replace(self.repo, root=record.worktree))
        stands = atomic.read(there.entries(first.scope) / first.name) not in (first.before, None)
        with self.transaction():
            if stands:
                self.journal.mark(record, "done")
                self.queue.set_standing(record.candidate, "approved")
            elif record.progress == "begun":
                self.journal.drop(record)
            else:
                self.reopen_candidate(record)

    def reopen_candidate(self, record: Record) -> None:
        with self.transaction():
            self.journal.mark(record, "undone")
            if candidate := self.queue.get(record.candidate):
                self.queue.put(replace(candidate, held=True), "waiting")


@contextmanager
def open_desk(places: Places, settings: Settings) -> Iterator[Desk]:
    with state.opened(places) as db, Index(places) as index:
        desk = Desk(places, settings, index, db)
        for record in desk.journal.interrupted():
            desk.conclude(record)
        yield desk
