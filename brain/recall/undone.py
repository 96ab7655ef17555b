"""Finding the entries that a change undoes. `code.undoing` judges each."""

import posixpath
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from brain.code import imprints, marks, tool_edits, undoing
from brain.code.change import Change
from brain.code.whereabouts import Whereabouts
from brain.model.entry import Entry
from brain.model.tool_use import FileUse
from brain.recall.vetting import Vetter
from brain.store.index import SERVED
from brain.store.lookup import Lookup

_MAX_RUNS = 50_000  # that a change takes away, by which entries from other files are looked for
_IN_WORDS = {
    "removed": "lines that this entry's commit wrote are removed",
    "replaced": "lines that this entry's commit wrote are replaced by unrelated code",
    "put back": "lines are put back as they were before this entry's commit",
    "came back": "code that this entry ruled out comes back",
}


@dataclass(frozen=True)
class Undone:
    path: str
    line: int  # after the change
    how: undoing.How
    text: str  # `how`, in words
    entry: Entry


def by(
    lookup: Lookup, vetter: Vetter, change: Change, seconds: float, *, thorough: bool = False
) -> tuple[list[Undone], list[str]]:
    """What a change undoes, in the order of its files; and the ids of the entries that there was no time for.

    `thorough` also looks for entries whose code has moved into these files unnoticed, as in a fresh clone.
    """
    if not change.files:
        return [], []
    deadline, where, paths = time.monotonic() + seconds, vetter.where, change.paths
    moved = _moved_here(lookup, where, change) if thorough else []
    on_files = lookup.entries([*vetter.on_paths(lookup, paths), *moved])
    coming_back = lookup.index.load(_coming_back(lookup, where, change, deadline))
    found, late = [], []
    for entry in {entry.key: entry for entry in [*on_files, *coming_back]}.values():
        if not entry.imprint and "commit" not in entry.source:
            continue
        if time.monotonic() > deadline:
            late.append(entry.id)
            continue
        if one := undoing.by(where, entry, change):
            found.append(Undone(one.path, one.line, one.how, _IN_WORDS[one.how], entry))
    return sorted(found, key=lambda one: (one.path, one.line, one.entry.key)), late


def _moved_here(lookup: Lookup, where: Whereabouts, change: Change) -> list[int]:
    """The rows of the entries, on any file, of whose lines the change takes something away."""
    went = {marks.digits(marks.Mark(value)) for value in islice(change.went, _MAX_RUNS)}
    stored = lookup.index.rows("SELECT row, json_extract(json, '$.imprint') FROM entries")
    rows = [row for row, imprint in stored if imprint and not went.isdisjoint(marks.written_digits(imprint))]
    # An entry without an imprint would need its commit read, so it is followed only to a file of the same name.
    names = set(map(posixpath.basename, change.paths))
    namesakes = [
        one for one in lookup.index.rows("SELECT row, pattern FROM paths") if posixpath.basename(one[1]) in names
    ]
    return rows + [row for row, path in namesakes if not where.exists(path)]


def _coming_back(lookup: Lookup, where: Whereabouts, change: Change, deadline: float) -> list[str]:
    """The keys of the ruled-out decisions, on any file, of whose code the change writes something."""
    approaches = ruled_out(lookup, where, deadline)
    if approaches is None:
        return lookup.index.served(kind="decision")
    return [key for key, hashes in approaches.items() if not change.came.isdisjoint(hashes)]


def ruled_out(lookup: Lookup, where: Whereabouts, deadline: float) -> dict[str, list[int]] | None:
    """The hashes of the code that each decision rules out, by key. None if they are not all known by the deadline.

    They are cached together, as loading every decision would take longer than the rest of a hook.
    """
    decisions = lookup.index.rows(f"SELECT key, digest FROM files WHERE kind = 'decision' AND {SERVED}")
    if not decisions:
        return {}

    def work() -> dict[str, list[int]] | None:
        found = {}
        for entry in lookup.index.load(key for key, _ in decisions):
            if entry.state == "rejected":
                if time.monotonic() > deadline:
                    return None
                found[entry.key] = sorted(set().union(*undoing.approach(imprints.of(where, entry)).values()))
        return found

    stamp = f"{zlib.crc32(repr(decisions).encode())} {where.last_fetch()}"
    approaches: dict[str, list[int]] | None = where.remembered(["ruled out"], stamp, work)
    if approaches is None:  # each commit that was read is cached, so the next call gets further
        where.remembered(["ruled out"], "", lambda: None)
    return approaches


def change_of(where: Whereabouts, files: Sequence[FileUse]) -> Change:
    """The change that a tool call is about to make, or has just made. Its paths are from the repository's root."""
    return tool_edits.change_of(files, where.read, partial(_last_staged, where))


def _last_staged(where: Whereabouts, path: str) -> bytes:
    """Once a whole file has been written, only git knows what it was."""
    from brain.git.process import start_of_output

    return start_of_output(where.repo.root, ["cat-file", "blob", f":0:{path}"], tool_edits.MAX_BYTES)
