"""The queue of a review that stays open, kept up to date without listing it again after each key."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from brain.api._project import Project
from brain.api._review import listed
from brain.api._writing import transaction
from brain.capture import pending, still_true
from brain.code.whereabouts import Whereabouts
from brain.git import file_log
from brain.model.candidate import Candidate
from brain.model.errors import BrainError
from brain.review import branches, outdated, queue, trials, unreviewed
from brain.review.queue import Review
from brain.review.safety import Assessor
from brain.review.transaction import Transaction


class LiveQueue:
    """What `review` lists, for one thread at a time. Call `close` at the end.

    `read` lists the whole queue. From then on `refresh` reads only the candidates that have changed, whoever changed
    them, and assesses only those that it is asked about. It lists the whole queue again when HEAD has moved.
    """

    def __init__(
        self, project: Project, *, kind: str | None = None, source: str | None = None, all_branches: bool = False
    ) -> None:
        self.project = replace(project, in_review=True)  # for making decisions
        self.last_read = Review([])
        self.waiting: dict[str, Candidate] = {}  # by id, each as it was last assessed
        self._places = project.places
        self._kind, self._source, self._all_branches = kind, source, all_branches
        self._assessor = Assessor(project.places, [])
        self._versions: dict[str, int] = {}  # of the stored candidates
        self._digests: dict[str, str] = {}  # of the entries
        self._fresh: set[str] = set()  # the candidates that have been assessed since either last changed
        self._asked: dict[str, str | None] = {}  # the digest with which each entry was last in question
        self._head: tuple[str | None, str | None] | None = None  # the commit and the branch
        self._head_stamp: int | None = None

    def read(self, *, brief: bool = False, explain: bool = True) -> Review:
        """List the whole queue, as `review` does."""
        repo = self._places.repo
        head_stamp, head = file_log.head_stamp(repo), (repo.head(), repo.branch())
        with pending.reading(self._places, remind=False) as txn:
            self.last_read, self._assessor = listed(
                txn, self._kind, self._source, all_branches=self._all_branches, explain=explain, brief=brief
            )
            self._versions, self._digests = txn.queue.versions(), txn.index.digests()
        self._head_stamp, self._head = head_stamp, head
        self.waiting = {candidate.id: candidate for candidate in self.last_read.candidates}
        self._asked |= {one.entry.key: one.base for one in self.waiting.values() if one.question}
        self._fresh.clear()
        return self.last_read

    def refresh(self, ids: Collection[str] = ()) -> None:
        """Bring `waiting` up to date, and assess these candidates again unless nothing has changed."""
        if self._has_head_moved():
            self.read(brief=True, explain=False)
        with unreviewed.reading(self._places) as txn:  # which takes no lock
            self._follow_entries(txn)
            self._follow_queue(txn, ids)
            if due := [self.waiting[id_] for id_ in ids if id_ in self.waiting and id_ not in self._fresh]:
                self._assess(txn, due)

    def close(self) -> None:
        """Do what the decisions have left to the end, such as the reminder of how many wait."""
        with (
            suppress(BrainError, OSError),
            pending.reading(self._places),
        ):  # the next command will do it, or say why not
            pass

    def _has_head_moved(self) -> bool:
        repo = self._places.repo
        stamp = file_log.head_stamp(repo)
        if stamp != self._head_stamp and (repo.head(), repo.branch()) != self._head:
            return True
        self._head_stamp = stamp
        return False

    def _follow_entries(self, txn: Transaction) -> None:
        """Ask afresh about an entry that was edited while it is in question, or whose answer has been undone."""
        digests = txn.index.digests()
        if digests == self._digests:
            return
        self._fresh.clear()
        changed = {key for key in self._asked if digests.get(key) != self._digests.get(key)}
        due = {key for key in changed if digests.get(key) == self._asked[key]}
        if changed:
            due |= changed & {one.entry.key for one in txn.queue.questions()}
        if due:
            with transaction(self.project) as writing:
                still_true.ask(writing, due)
        self._digests = digests

    def _follow_queue(self, txn: Transaction, due: Collection[str]) -> None:
        """Take in the candidates that have come, gone or changed. Those that are `due` are left for `_assess`."""
        versions = txn.queue.versions()
        if versions == self._versions:
            return
        self._fresh.clear()
        touched = [id_ for id_, version in versions.items() if version != self._versions.get(id_)]
        changed = [one for one in map(txn.queue.get, touched) if one and one.standing == "waiting"]
        known = [one for one in changed if self._assessor.knows(one.id)]
        here, elsewhere = branches.split(txn, [one for one in changed if not self._assessor.knows(one.id)])
        here = [*known, *here, *(elsewhere if self._all_branches else [])]
        for id_ in self._versions.keys() - versions.keys():
            self._assessor.drop(id_)
            self.waiting.pop(id_, None)
        for candidate in here:
            self._assessor.put(candidate)
            self.waiting.pop(candidate.id, None)
        matching = queue.matching(self._places, here, self._kind, self._source) if here else []
        others = queue.arranged(txn, [one for one in matching if one.id not in due], self._assessor, brief=True)
        self.waiting |= {one.id: one for one in [*matching, *others]}
        self._asked |= {one.entry.key: one.base for one in matching if one.question}
        self._versions = versions

    def _assess(self, txn: Transaction, candidates: list[Candidate]) -> None:
        for candidate in candidates:
            if not branches.is_open(txn, candidate):
                del self.waiting[candidate.id]
        with Whereabouts(self._places) as where:
            current = [
                still_true.with_lesson(txn, outdated.judged(where, one)) for one in candidates if one.id in self.waiting
            ]
        assessed = queue.with_relatives(txn, self._assessor.assess(txn.index, current), list(self.waiting.values()))
        self.waiting |= {one.id: one for one in trials.tried(self._places, assessed)}
        self._fresh.update(one.id for one in assessed)
