"""What has changed in memory."""

import time
from contextlib import suppress
from dataclasses import dataclass, field, replace

from brain.api.project import Project
from brain.git import commits
from brain.model.entry import Entry
from brain.model.errors import BrainError, UsageError
from brain.store import conversations, entry_files
from brain.store.index import Index
from brain.store.places import FOLDER


@dataclass
class Diff:
    since: str  # in words
    added: list[Entry] = field(default_factory=list)
    changed: list[Entry] = field(default_factory=list)
    retired: list[Entry] = field(default_factory=list)  # or superseded
    removed: list[Entry] = field(default_factory=list)  # as they were


def diff(project: Project, *, since: str | None = None, since_days: int | None = None) -> Diff:
    """Since a revision, a date or some days ago; by default, since a conversation last loaded memory."""
    if since and since_days is not None:
        raise UsageError("Give either --since or --since-days, not both.")
    if since_days is not None and not 0 <= since_days < 20_000:
        raise UsageError("--since-days must be between 0 and 20,000.")
    project.places.check()
    with Index(project.places) as index:
        if since or since_days is not None:
            result, before = Diff(since or f"{since_days} days ago"), _at(project, index, since, since_days or 0)
        elif asked := conversations.last_asked(project.places):
            when = time.strftime("%Y-%m-%d %H:%M", time.localtime(asked / 1e9))
            result, before = Diff(f"the last load, at {when}"), index.before(asked)
        else:
            result, before = Diff("the start, as no conversation has loaded it"), dict.fromkeys(index.keys(status=None))
        now = {entry.key: entry for entry in index.load(before)}
    for key, old in sorted(before.items()):
        new = now.get(key)
        if old is None or new is None:
            (result.removed if old else result.added).extend(filter(None, [old or new]))
        elif old.status == "active" and new.status != "active":
            result.retired.append(new)
        elif replace(old, digest="", file="", scope="repo") != replace(new, digest="", file="", scope="repo"):
            result.changed.append(new)
    return result


def _at(project: Project, index: Index, since: str | None, days: int) -> dict[str, Entry | None]:
    """What each entry that may differ was then. Git has the repository's; the index saw the others change."""
    repo = project.places.repo
    start = commits.start_of(repo, since) if since else int(time.time()) - days * 86_400
    base = (repo.commit_named(since) if since else None) or repo.ask("rev-list", "-1", f"--min-age={start}", "HEAD")
    then = {
        name: blob for name, (_, blob) in (repo.objects(base) if base else {}).items() if name.startswith(f"{FOLDER}/")
    }
    differing = (
        set(repo.run("diff", "--name-only", "-z", "--no-renames", base, "--", FOLDER).split("\0")) if base else set()
    )
    seen = index.before(start * 10**9)
    before: dict[str, Entry | None] = {key: old for key, old in seen.items() if old and old.scope != "repo"}
    for entry in index.load(index.keys(status=None)):
        if (f"{FOLDER}/{entry.file}" not in then) if entry.scope == "repo" else entry.key in seen:
            before.setdefault(entry.key, None)
    for name in differing.intersection(then):
        with suppress(BrainError):  # it was no entry
            old = entry_files.parse(repo.blob(then[name]), "repo", name.removeprefix(f"{FOLDER}/"))
            before[old.key] = old
    return before
