"""The decisions other than promotion: dismissing and undoing."""

from dataclasses import dataclass, field, replace

from brain.model.candidate import Candidate
from brain.model.entry import Entry
from brain.model.errors import BrainError, Refused
from brain.model.names import NotFound
from brain.review.transaction import Transaction
from brain.store import entry_files
from brain.store.journal import Record, new_batch
from brain.store.places import FOLDER


@dataclass
class Undone:
    candidates: list[Candidate] = field(default_factory=list)  # waiting again
    changes: list[str] = field(default_factory=list)  # a person's own, which do not wait again
    files: list[str] = field(default_factory=list)  # what changed in the work tree
    exported: list[str] = field(default_factory=list)  # files that the `export` setting then changed
    warnings: list[str] = field(default_factory=list)


def dismiss(txn: Transaction, candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        if candidate.standing == "approved":
            raise Refused(f"{candidate.id} is already approved.", f"`brain undo {candidate.id}` takes that back.")
        if candidate.standing == "merged":
            raise Refused(f"{candidate.id} was merged into {candidate.merged_into}, and is decided with that.")
    batch = new_batch()
    with txn.atomically():
        for candidate in candidates:
            if candidate.standing == "waiting":
                txn.queue.set_standing(candidate.id, "dismissed")
                txn.record("dismiss", candidate, "person", batch, [])
    return [replace(candidate, standing="dismissed") for candidate in candidates]


def undo(txn: Transaction, records: list[Record]) -> Undone:
    """Take decisions back, all of them or none."""
    for record in records:
        _check_untouched(txn, record)
    undone = Undone()
    # The waiting amendments are read once: reading the queue for each record makes the undo of a long batch quadratic.
    changes = [c for c in txn.queue.changes() if c.action == "amend"]
    for record in records:
        txn.journal.mark(record, "undoing" if record.writes else "done")
        for write in reversed(record.writes):
            if entry_files.same(txn.current(write), write.after):
                txn.put(write, write.before)
                if write.scope == "repo":
                    undone.files.append(f"{FOLDER}/{write.name}")
        was = txn.queue.get(record.candidate)
        txn.reopen_candidate(record)
        if waiting := _latest_wording(txn, record, changes):
            undone.candidates.append(waiting)
            if waiting.action == "amend":
                changes.append(waiting)
        elif was:
            undone.changes.append(f"{was.action} {was.target}  {was.entry.title}")
    txn.index.reopen()
    return undone


def _latest_wording(txn: Transaction, record: Record, changes: list[Candidate]) -> Candidate | None:
    """The candidate that an undo reopened; or, if its source was reworded meanwhile, the new wording in its place."""
    reopened = txn.queue.get(record.candidate)
    if not reopened or not record.writes or record.writes[0].before is not None:
        return reopened
    # A change that an agent or a sweep proposes is no new wording of the source, and must not push that out.
    amendments = [
        c for c in changes if c.target == reopened.id and c.origin == reopened.origin and not c.traits.is_a_request
    ]
    if not amendments:
        return reopened
    newest = amendments[-1]
    with txn.atomically():
        txn.queue.withdraw(record.candidate)
        entry = replace(newest.entry, id=newest.id)
        return txn.queue.put(replace(newest, action="add", target=None, base=None, entry=entry, held=True), "waiting")


def _check_untouched(txn: Transaction, record: Record) -> None:
    """Refuse an undo if a file has been edited since, or if the approval's files are in another worktree or branch."""
    for write in record.writes:
        found = txn.current(write)
        name = txn.shown(write.scope, write.name)
        if not entry_files.same(found, write.after) and not entry_files.same(found, write.before):
            raise Refused(
                f"{name} has changed since it was approved, so nothing was undone.", "Edit or delete it by hand."
            )
        if entry_files.same(found, write.after) or write.scope != "repo":
            continue
        if record.worktree != txn.repo.root and (record.worktree / FOLDER / write.name).exists():
            raise Refused(f"{record.candidate} was approved in {record.worktree}.", "Undo it there.")
        if (
            record.branch != txn.branch
            and record.branch
            and txn.repo.ask("cat-file", "-e", f"{record.branch}:{name}") == ""
        ):
            raise Refused(f"{record.candidate} was approved on the branch {record.branch}.", "Undo it there.")


def unpromote(txn: Transaction, candidate: Candidate) -> Candidate:
    """Undo an automatic promotion that has lost its commit. A person's approval, or an edited entry, is left alone."""
    record = txn.journal.latest(candidate.id)
    if candidate.standing != "approved" or not record:
        return candidate
    if (record.route, record.writes[0].scope) != ("automatic", "clone"):
        return candidate
    try:
        undo(txn, [record])
    except Refused:  # a person has edited it since
        return candidate
    return txn.queue.put(candidate, "waiting")  # not held, since no person said no


def unshared(txn: Transaction) -> list[Entry]:
    """The entries that were promoted automatically and are still this clone's alone."""
    automatic = [record.candidate for record in txn.journal.approvals() if record.route == "automatic"]
    return [entry for entry in txn.index.load(automatic) if entry.scope == "clone" and entry.status == "active"]


def undo_last_on(txn: Transaction, id_: str) -> Undone:
    """Take back the last decision on one candidate or entry."""
    try:
        known = txn.queue.named(id_).id
    except NotFound:
        known = txn.journal.changed_entry(id_) or txn.index.named(id_).id
    if (merged := txn.queue.get(known)) and merged.standing == "merged":
        raise _merged_away(txn, merged)
    record = txn.journal.latest_on(known)
    first = txn.journal.latest(known)
    if record is None:
        waits = txn.queue.get(known)
        raise BrainError(
            f"{known} {'is waiting' if waits else 'was not changed in this clone'}, so there is nothing to undo.",
            f"`brain undo {known} --rewording` gives it its original words." if waits and waits.original else "",
        )
    last = txn.queue.get(record.candidate)
    undone = undo(txn, [record])
    # Sharing an automatically promoted entry moved it, but nobody reviewed it, so its promotion is undone too.
    if first and first.route == "automatic" and last and last.action == "move":
        return replace(undo(txn, [first]), files=undone.files)
    return undone


def _merged_away(txn: Transaction, merged: Candidate) -> BrainError:
    """The error for undoing a merged candidate, with the commands that make it wait again."""
    steps: list[str] = []
    lead = merged
    while lead.standing == "merged" and (above := txn.queue.get(lead.merged_into or "")):
        lead = above
        steps.insert(0, f"`brain undo {lead.id} --rewording`")
    if lead.standing != "waiting":
        steps.insert(0, f"`brain undo {lead.id}`")
    return BrainError(
        f"{merged.id} was merged into {merged.merged_into}, and is {lead.standing} with it.",
        f"To get it back on its own: {', then '.join(steps)}.",
    )
