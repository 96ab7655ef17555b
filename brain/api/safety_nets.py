"""Snapshots, and rebuilding the caches."""

from dataclasses import dataclass, field

from brain.api.aftermath import re_exports
from brain.api.project import Project
from brain.model import names
from brain.model.entry import Problem, Scope
from brain.model.errors import Refused
from brain.model.text import one_line
from brain.store import snapshots, state
from brain.store.index import Index
from brain.store.snapshots import Snapshot
from brain.work.texts import kept


@dataclass(frozen=True)
class Snapshots:
    snapshots: list[Snapshot]  # the latest first
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Restored:
    snapshot: Snapshot
    safety: Snapshot  # of how things were just before
    files: list[str]  # that were written or removed
    exported: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Reindexed:
    entries: int
    problems: list[Problem]


def create_snapshot(project: Project, name: str = "") -> Snapshot:
    """Copy the entries of all scopes, the queue, the journal, threads, feedback and the clone's settings."""
    places = project.places
    places.check()
    with state.locked(places.local / state.WRITE_LOCK):
        return snapshots.create(places, one_line(kept(name, "name", 100)) if name else "")


def list_snapshots(project: Project) -> Snapshots:
    """This clone's snapshots, the latest first."""
    return Snapshots(*snapshots.read(project.places))


@re_exports
def restore_snapshot(project: Project, name: str, *, user: bool = False, force: bool = False) -> Restored:
    """Go back to a snapshot, by id or name, after taking another. The `user` scope goes back only on request."""
    places = project.places
    places.check_ours()
    with state.locked(places.local / state.WRITE_LOCK):
        known, faults = snapshots.read(places)
        latest = {one.name: one.id for one in reversed(known)}
        options = [(one.id, one.name if latest[one.name] == one.id else None, one.name) for one in known]
        id_ = names.resolve(name, options, "snapshot", " ".join([*faults, "`brain snapshot list` shows them."]))
        snapshot = next(one for one in known if one.id == id_)
        members = snapshots.contents(snapshot)
        in_git = places.memory.exists() or any(member.startswith("repo/") for member in members)
        if snapshot.branch != places.repo.branch() and in_git and not force:
            raise Refused(
                f"Snapshot {id_} has the entries of {snapshot.branch or 'a detached HEAD'}, which is not checked out.",
                "Switch to it, or put them on this branch with --force. Nothing was changed.",
            )
        safety = snapshots.create(places, f"before restoring {id_}")
        scopes: list[Scope] = ["repo", "clone", "user"] if user else ["repo", "clone"]
        return Restored(snapshot, safety, snapshots.put_back(places, members, scopes))


def reindex(project: Project) -> Reindexed:
    """Throw this worktree's caches away, and read every entry again. No read needs this; each checks the files."""
    places = project.places
    places.check()
    for name in ("index.db", "anchors.db", "code.db"):
        places.index.with_name(name).unlink(missing_ok=True)
    with Index(places) as index:
        return Reindexed(sum(index.counts("status").values()), index.problems())
