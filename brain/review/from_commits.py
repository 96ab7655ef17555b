"""What commits propose, given what is already in memory and in the queue."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from brain.capture import commit, lessons
from brain.capture.commit import Finding
from brain.capture.language_model import LanguageModel
from brain.git import commits
from brain.git.commits import Commit
from brain.model.candidate import Action, Candidate
from brain.model.entry import Entry
from brain.model.text import shorten
from brain.review.desk import Desk
from brain.review.screening import screen

_REVERT_WINDOW = 500  # commits searched for the subject of a revert that gives no hash


@dataclass
class Reader:
    desk: Desk
    model: LanguageModel | None
    undone: set[str] = field(default_factory=set)  # ids of what the reverts read so far have undone

    def examine(self, one: Commit, *, read_comments: bool = True) -> Finding:
        # A model words things differently each time, so a second look would bring dismissed lessons back.
        model = None if self.desk.queue.from_commit(one.hash) else self.model
        finding = commit.examine(self.desk.repo, one, model, read_comments=read_comments)
        if self.undone:  # a change that lands again teaches again
            self.undone -= {screen(candidate).id for candidate in finding.candidates}
        found = list(finding.candidates)
        for reverted in self._reverted_by(one):
            found += self._retirements(one, reverted)
            found += (c for original in self._reverted_by(reverted) for c in self._reinstatements(one, original))
        return Finding(one, found, "" if found else finding.passed_over)

    def examine_all(self, hashes: Sequence[str]) -> Iterator[Finding]:
        commented = commit.commented(self.desk.repo, hashes)
        return (self.examine(one, read_comments=one.hash in commented) for one in commits.read(self.desk.repo, hashes))

    def withdraw_undone(self) -> None:
        """What a reverted commit proposed needs no review any more."""
        for candidate in filter(None, map(self.desk.queue.get, self.undone)):
            if not candidate.edited and not candidate.evidence and candidate.origin in ("commit", "comment"):
                self.desk.queue.withdraw(candidate.id)

    def _entries_from(self, one: Commit, taught: set[str]) -> list[Entry]:
        # By its words as well as its hash: an entry's commit may have been rebased since it was approved.
        citing = [key for key, cited in self.desk.index.cited().items() if one.hash.startswith(cited)]
        return self.desk.index.load(sorted(taught.union(citing)))

    def _retirements(self, revert: Commit, reverted: Commit) -> Iterator[Candidate]:
        taught = {screen(candidate).id for candidate in commit.examine(self.desk.repo, reverted).candidates}
        taught |= {c.id for c in self.desk.queue.from_commit(reverted.hash) if c.action != "amend"}
        self.undone |= taught
        reason = f'the commit that taught it, "{shorten(reverted.subject, 60)}", was reverted'
        for entry in self._entries_from(reverted, taught):
            if entry.status == "active":
                yield _change("retire", replace(entry, source={"commit": revert.hash}), revert, reason)

    def _reinstatements(self, revert: Commit, original: Commit) -> Iterator[Candidate]:
        """A revert has itself been reverted, so what the original commit taught holds again."""
        again = [screen(candidate) for candidate in commit.examine(self.desk.repo, original).candidates]
        self.undone -= {candidate.id for candidate in again}
        yield from again
        reason = f'the commit that taught it, "{shorten(original.subject, 60)}", is back'
        for entry in self._entries_from(original, {candidate.id for candidate in again}):
            if entry.status == "retired":
                yield _change("amend", replace(entry, status="active"), revert, reason)

    def _reverted_by(self, revert: Commit) -> list[Commit]:
        repo = self.desk.repo
        named = list(filter(None, map(repo.commit_named, lessons.reverted_commits(revert.message)[:20])))
        tried = lessons.reverted_subject(revert.subject)
        if named or not tried:
            return list(commits.read(repo, named))
        earlier = repo.run("rev-list", f"--max-count={_REVERT_WINDOW}", revert.hash).split()[1:]
        key = commit.subject_key(tried)
        same = [one.hash for one in commits.read(repo, earlier, files=False) if commit.subject_key(one.subject) == key]
        return list(commits.read(repo, same[:1]))


def _change(action: Action, entry: Entry, revert: Commit, reason: str) -> Candidate:
    return Candidate(
        entry=entry,
        action=action,
        target=entry.id,
        base=entry.digest,
        quote=f"{'Retire' if action == 'retire' else 'Reinstate'} {entry.id}: {commit.subject_of(revert)}",
        origin="commit",
        reason=reason,
        confidence=0.9,
        author=revert.author_email,
    )
