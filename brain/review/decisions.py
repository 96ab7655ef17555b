"""The decisions other than promotion: dismissing, undoing, and moving or restoring what was approved."""

from dataclasses import dataclass, field, replace

from brain.model.candidate import Candidate
from brain.model.entry import Entry
from brain.model.errors import BrainError, Refused
from brain.review.desk import Desk
from brain.store import entry_files
from brain.store.journal import Record, Write, new_batch
from brain.store.places import FOLDER


@dataclass
class Undone:
    candidates: list[Candidate] = field(default_factory=list)  # waiting again
    files: list[str] = field(default_factory=list)  # what changed in the work tree
    exported: list[str] = field(default_factory=list)  # files that the `export` setting then changed
    warnings: list[str] = field(default_factory=list)


def dismiss(desk: Desk, candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        if candidate.standing == "approved":
            raise Refused(f"{candidate.id} is already approved.", f"`brain undo {candidate.id}` takes that back.")
    batch = new_batch()
    with desk.transaction():
        for candidate in candidates:
            if candidate.standing == "waiting":
                desk.queue.set_standing(candidate.id, "dismissed")
                desk.record("dismiss", candidate, "person", batch, [])
    return [replace(candidate, standing="dismissed") for candidate in candidates]


def undo(desk: Desk, records: list[Record]) -> Undone:
    """Take decisions back, all of them or none."""
    for record in records:
        _check_untouched(desk, record)
    undone = Undone()
    for record in records:
        desk.journal.mark(record, "undoing" if record.writes else "done")
        for write in reversed(record.writes):
            if _same(desk.current(write), write.after):
                desk.put(write, write.before)
                undone.files += [f"{FOLDER}/{write.name}"] if write.scope == "repo" else []
        desk.reopen_candidate(record)
        undone.candidates += filter(None, [_latest_wording(desk, record)])
    desk.index.reopen()
    return undone


def _latest_wording(desk: Desk, record: Record) -> Candidate | None:
    """The candidate that an undo reopened; or, if its source was reworded meanwhile, the new wording in its place."""
    waiting = desk.queue.standing("waiting")
    amendments = [c for c in waiting if c.action == "amend" and c.target == record.candidate]
    if not amendments or not record.writes or record.writes[0].before is not None:
        return desk.queue.get(record.candidate)
    newest = amendments[-1]
    with desk.transaction():
        desk.queue.withdraw(record.candidate)
        entry = replace(newest.entry, id=newest.id)
        return desk.queue.put(replace(newest, action="add", target=None, base=None, entry=entry, held=True), "waiting")


def _same(found: bytes | None, expected: bytes | None) -> bool:
    """A checkout may have changed the line ends."""
    return found == expected or (found or b"").replace(b"\r\n", b"\n") == expected


def _check_untouched(desk: Desk, record: Record) -> None:
    for write in record.writes:
        found = desk.current(write)
        name = desk.places.shown(desk.places.entries(write.scope) / write.name)
        if not _same(found, write.after) and not _same(found, write.before):
            raise Refused(
                f"{name} has changed since it was approved, so nothing was undone.", "Edit or delete it by hand."
            )
        if _same(found, write.after) or write.scope != "repo":
            continue
        if record.worktree != desk.repo.root and (record.worktree / FOLDER / write.name).exists():
            raise Refused(f"{record.candidate} was approved in {record.worktree}.", "Undo it there.")
        if (
            record.branch != desk.branch
            and record.branch
            and desk.repo.ask("cat-file", "-e", f"{record.branch}:{name}") == ""
        ):
            raise Refused(f"{record.candidate} was approved on the branch {record.branch}.", "Undo it there.")


def lost(desk: Desk) -> list[Record]:
    """Approvals in this worktree whose file went missing before any commit held it, as after `git clean`."""
    missing = [
        record
        for record in desk.journal.approvals()
        if record.worktree == desk.repo.root
        and (record.writes[0].scope, record.writes[0].before) == ("repo", None)
        and not desk.index.has_file_for(record.candidate)
        and not (desk.places.memory / record.writes[0].name).exists()
    ]
    committed = desk.repo.ever_committed(FOLDER) if missing else set()
    return [record for record in missing if f"{FOLDER}/{record.writes[0].name}" not in committed]


def restore(desk: Desk, records: list[Record]) -> list[Entry]:
    """Write again the very bytes that these approvals wrote."""
    entries = []
    for record in records:
        write = record.writes[0]
        if desk.current(write) is not None or desk.index.has_file_for(record.candidate):
            raise BrainError(f"The entry {record.candidate} is not lost, so it was left as it is.")
        desk.put(write, write.after)
        entries.append(entry_files.parse(write.after or b"", write.scope, write.name))
    desk.index.reopen()
    return entries


def unshared(desk: Desk) -> list[Entry]:
    """The entries that were promoted automatically and are still this clone's alone."""
    automatic = [record.candidate for record in desk.journal.approvals() if record.route == "automatic"]
    return [entry for entry in desk.index.load(automatic) if entry.scope == "clone" and entry.status == "active"]


def share(desk: Desk, entries: list[Entry]) -> list[Entry]:
    """Move clone-scope entries into the repository. The copy is whole before the original goes."""
    for entry in entries:
        if entry.scope != "clone":
            raise BrainError(f"The entry {entry.id} is in the {entry.scope} scope; only the clone's can be shared.")
        if desk.current(Write("repo", entry.file, None, None)) is not None:
            raise BrainError(f"{FOLDER}/{entry.file} already exists.", "Mend or remove it first.")
    for entry in entries:
        original = Write("clone", entry.file, None, entry_files.read_bytes(desk.places, "clone", entry.file))
        desk.put(replace(original, scope="repo"), original.after)
        desk.journal.shared(entry.file, desk.repo.root, desk.branch)
        desk.put(original, None)
    desk.index.reopen()
    return [replace(entry, scope="repo") for entry in entries]
