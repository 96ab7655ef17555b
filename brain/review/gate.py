"""The one gate: the only way in which a candidate becomes memory."""

from dataclasses import dataclass, field
from typing import Literal

from brain.code.whereabouts import Whereabouts
from brain.model.candidate import Candidate, Fold
from brain.model.entry import Entry
from brain.model.errors import BrainError, Refused
from brain.review import branches, commit_hint, doubts, folding, rebasing, safety, writes
from brain.review.transaction import Transaction
from brain.review.unique_names import Names
from brain.settings import Settings
from brain.store import entry_files
from brain.store.journal import Record, new_batch

# Who asks: a person naming it, a person in bulk (all, or the safe ones), the preset, or an agent on its own.
Route = Literal["id", "bulk", "safe", "automatic", "agent"]


class Closed(Refused):
    """The preset, or this clone, does not allow promotion by this route."""


@dataclass(frozen=True)
class Refusal:
    id: str
    reason: str


@dataclass
class Promotion:
    entries: list[Entry] = field(default_factory=list)  # as they now stand
    files: list[str] = field(default_factory=list)  # what changed in the work tree
    exported: list[str] = field(default_factory=list)  # files that the `export` setting then changed
    proposed: list[Candidate] = field(default_factory=list)  # an agent's changes, which wait for a person
    already: list[Candidate] = field(default_factory=list)  # approved before
    skipped: list[Candidate] = field(default_factory=list)  # not safe, or outdated; each has its concerns
    refused: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    held_back: str = ""  # why the preset promoted nothing
    folded: dict[Fold, int] = field(default_factory=dict)  # how many of the approved review had folded, and why
    ignored: bool = False  # git ignores `files`, so there is nothing to commit
    to_commit: str = ""  # the command that commits `files`, and the dismissals


def _obstacle(settings: Settings, route: Route) -> Closed | None:
    """The error that says why the settings close this route, or None if it is open."""
    to_review = "A person can decide on each candidate in `brain review`."
    if route != "id" and settings.promotion == "by-id":
        return Closed(f"The preset {settings.workflow} lets only a person approve, and only by id.", to_review)
    if route == "automatic" and settings.promotion != "automatic":
        return Closed(f"The preset {settings.workflow} promotes nothing automatically.", to_review)
    if route == "automatic" and not settings.allow_auto_promotion:
        return Closed("Automatic promotion is not allowed in this clone.", "A person can allow it with `brain setup`.")
    if route == "agent" and not settings.allow_agent_approval:
        return Closed("Approval needs a person's yes.", to_review)
    return None


def allows(settings: Settings, route: Route) -> bool:
    return _obstacle(settings, route) is None


def _still_undone(txn: Transaction, entry: Entry) -> list[str]:
    with Whereabouts(txn.places) as where:
        said = doubts.still_undone(where, entry, doubts.about(where, entry))
    return [said] if said else []


def promote(txn: Transaction, candidates: list[Candidate], route: Route) -> Promotion:
    """Write each candidate that this route may promote. One that is refused does not stop the others."""
    if closed := _obstacle(txn.settings, route):
        raise closed
    result = Promotion()
    names = Names(txn.index)
    if route in ("safe", "automatic"):
        assessed = safety.assess(txn, candidates, branches.waiting(txn)[0])
        candidates = [c for c in assessed if c.safe and not (c.held and route == "automatic")]
        result.skipped = [c for c in assessed if not c.safe]
    elif route == "bulk" and (outdated := [c for c in candidates if not c.is_for_bulk and c.standing == "waiting"]):
        result.skipped = safety.assess(txn, outdated, branches.waiting(txn)[0])
        candidates = [c for c in candidates if c not in outdated]
    batch = new_batch()
    # Waiting requests need rebasing only if there are any for the entries that this batch changes.
    any_asked = any(c.traits.is_a_request for c in txn.queue.changes_to(c.target for c in candidates if c.target))
    changed: set[str] = set()
    promoted = []
    for candidate in candidates:
        if candidate.target in changed:  # by an earlier one of this batch
            txn.index.reopen()
            if not candidate.is_new:  # it may have been rebased onto that change
                candidate = txn.queue.get(candidate.id) or candidate
        if _is_in_force(txn, candidate):
            result.already.append(candidate)
            continue
        try:
            if candidate.standing == "dismissed":
                raise Refused(f"it was dismissed; a person can take that back with `brain undo {candidate.id}`")
            if candidate.standing == "merged":
                raise Refused(f"it was merged into {candidate.merged_into}, and is decided with that")
            scope = "clone" if route == "automatic" else candidate.scope or txn.settings.scope
            changes = writes.planned(txn, names.settled(candidate), scope)
        except BrainError as error:
            result.refused.append(Refusal(candidate.id, error.message))
            continue
        old = txn.index.get(candidate.target or "") if candidate.action == "amend" else None
        _carry_out(txn, txn.record("approve", candidate, route, batch, changes))
        promoted.append(candidate)
        if old and candidate.question:
            result.warnings += _still_undone(txn, old)
        first = changes[0]
        result.entries.append(entry_files.parse(first.after or first.before or b"", first.scope, first.name))
        result.files += [txn.shown(write.scope, write.name) for write in changes if write.scope == "repo"]
        names.learn(result.entries[-1])
        if candidate.target:
            changed.add(candidate.target)
        if old and any_asked:
            rebasing.follow(txn, old, result.entries[-1])
    txn.index.reopen()
    for asked in txn.queue.changes_to(changed):
        if asked.question:  # if the doubt remains, the next review asks afresh
            txn.queue.withdraw(asked.id)
    result.folded = folding.tally(promoted)
    result.warnings += names.warnings
    if result.files and txn.repo.ignores(result.files[0]):
        result.ignored = True
        result.warnings.append("Git ignores these entries, so teammates will not get them.")
    elif result.files:
        result.to_commit = commit_hint.command(txn)
    return result


def _is_in_force(txn: Transaction, candidate: Candidate) -> bool:
    """Whether it has been approved, and git has not taken its files back since."""
    if candidate.is_new:
        return txn.index.has_file_for(candidate.id)
    if candidate.standing != "approved":
        return False
    target = txn.index.get(candidate.target or "")
    record = txn.journal.latest(candidate.id)
    if not target or not record or not record.writes:
        return True
    first = record.writes[0]
    if candidate.action == "move":
        return target.scope == first.scope
    return target.digest != candidate.base or first.before == first.after


def _carry_out(txn: Transaction, record: Record) -> None:
    """Make a record's writes, then bring the queue into line with whatever was written.

    Each file is read back before the next is touched, so a move never removes the only good copy.
    """
    try:
        for write in record.writes:
            txn.put(write, write.after)
            if txn.current(write) != write.after:
                raise BrainError(
                    f"{txn.shown(write.scope, write.name)} does not hold what was written.", "Check the disk."
                )
    finally:
        txn.conclude(record)
