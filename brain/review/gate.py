"""The one gate: the only way in which a candidate becomes memory."""

from dataclasses import dataclass, field, replace
from typing import Literal

from brain.code import anchors
from brain.code.whereabouts import Whereabouts
from brain.model import entry_format
from brain.model.candidate import Candidate
from brain.model.entry import Entry, Scope
from brain.model.errors import BrainError, Refused
from brain.model.settings import Settings
from brain.model.text import decode
from brain.review import branches, safety
from brain.review.desk import Desk
from brain.store import entry_files
from brain.store.journal import Write, new_batch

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
    already: list[Candidate] = field(default_factory=list)  # approved before
    skipped: list[Candidate] = field(default_factory=list)  # not safe; each has its concerns
    refused: list[Refusal] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    held_back: str = ""  # why the preset promoted nothing


def _obstacle(settings: Settings, route: Route) -> Closed | None:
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


def promote(desk: Desk, candidates: list[Candidate], route: Route, scope: Scope = "repo") -> Promotion:
    """Write each candidate that this route may promote. One that is refused does not stop the others."""
    if closed := _obstacle(desk.settings, route):
        raise closed
    result = Promotion()
    if route in ("safe", "automatic"):
        assessed = safety.assess(desk, candidates, branches.waiting(desk)[0])
        candidates = [c for c in assessed if c.safe and not (c.held and route == "automatic")]
        result.skipped = [c for c in assessed if not c.safe]
    batch = new_batch()
    for candidate in candidates:
        is_new = candidate.action in ("add", "supersede")
        if desk.index.has_file_for(candidate.id) if is_new else candidate.standing == "approved":
            result.already.append(candidate)
            continue
        try:
            writes = _writes(desk, candidate, "clone" if route == "automatic" else scope)
        except BrainError as error:
            result.refused.append(Refusal(candidate.id, error.message))
            continue
        record = desk.record("approve", candidate, route, batch, writes)
        try:
            for write in writes:
                desk.put(write, write.after)
        finally:
            desk.conclude(record)
        result.entries.append(entry_files.parse(writes[0].after or b"", writes[0].scope, writes[0].name))
        result.files += [desk.places.shown(desk.places.memory / w.name) for w in writes if w.scope == "repo"]
    desk.index.reopen()
    if result.files and desk.repo.ignores(result.files[0]):
        result.warnings.append("Git ignores these entries, so teammates will not get them.")
    return result


def _writes(desk: Desk, candidate: Candidate, scope: Scope) -> list[Write]:
    if candidate.standing == "dismissed":
        raise Refused(f"it was dismissed; a person can take that back with `brain undo {candidate.id}`")
    if candidate.action in ("add", "supersede") and candidate.entry.symbols:
        candidate = replace(candidate, entry=_anchored(desk, candidate.entry))
    if candidate.action == "add":
        return [_new_file(desk, candidate.entry, scope)]
    target = desk.index.get(candidate.target or "")
    if target is None:
        raise Refused(f"entry {candidate.target} is not on this branch")
    before = entry_files.read_bytes(desk.places, target.scope, target.file)
    if entry_files.digest(before) != candidate.base:
        raise Refused(
            f"entry {target.id} has changed since this was proposed; edit this in `brain review`, or dismiss it"
        )

    def changed(changes: dict[str, object], body: str | None = None) -> Write:
        after = entry_format.update(decode(before, target.file), changes, body).encode()
        entry_files.parse(after, target.scope, target.file)  # never replace a good file with a broken one
        return Write(target.scope, target.file, before, after)

    if candidate.action == "retire":
        return [changed({"status": "retired"})]
    if candidate.action == "amend":
        if candidate.entry.kind != target.kind:
            raise Refused(f"an amendment cannot change the kind of entry {target.id}")
        names = entry_format.frontmatter_of(candidate.entry) | entry_format.frontmatter_of(target)
        new, old = vars(candidate.entry), vars(target)
        return [changed({name: new[name] for name in names if new[name] != old[name]}, candidate.entry.body)]
    links = candidate.entry.links | {"supersedes": [*candidate.entry.links.get("supersedes", []), target.id]}
    successor = _new_file(desk, replace(candidate.entry, links=links), scope)
    # The link alone takes effect. The old file is marked too, unless other branches or projects still rely on it.
    return [successor, changed({"status": "superseded"})] if target.scope == scope else [successor]


def _anchored(desk: Desk, entry: Entry) -> Entry:
    """Symbols that capture did not fingerprint at their commit are fingerprinted as they are now."""
    kept = {key: print_ for key, print_ in entry.anchors.items() if anchors.symbol_of(key) in entry.symbols}
    loose = [name for name in entry.symbols if name not in map(anchors.symbol_of, kept)]
    with Whereabouts(desk.places) as where:
        found = anchors.judge(where, replace(entry, symbols=loose, anchors={})).findings if loose else []
    return replace(entry, anchors=kept | {finding.new: finding.print_ for finding in found if finding.print_})


def _new_file(desk: Desk, entry: Entry, scope: Scope) -> Write:
    write = Write(scope, entry_files.name_for(entry), None, entry_format.render(entry).encode())
    if desk.current(write) is not None:
        raise Refused(f"{write.name} already exists, but cannot be read; mend or remove it first")
    try:
        entry_files.parse(write.after or b"", scope, write.name)
    except BrainError as error:
        raise Refused(f"it would not be served, as {error.message}") from None
    return write
