"""Checking entries against the code as they are served."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from brain.code import anchors
from brain.code.whereabouts import Whereabouts
from brain.model.entry import Entry


class Vetter:
    def __init__(self, where: Whereabouts) -> None:
        self.where = where
        self.withheld: set[str] = set()  # the keys of those whose code is all gone
        self._vetted: dict[str, Entry] = {}

    def marked(self, entry: Entry) -> Entry:
        """With its warning, if it has one, and with the present names of its files. Its own file is not changed."""
        if entry.key not in self._vetted:
            verdict = anchors.judge(self.where, entry) if entry.status == "active" else anchors.Verdict([])
            self.withheld |= {entry.key} if verdict.dead else set()
            moved = {finding.old: finding.new for finding in verdict.having("moved")}
            self._vetted[entry.key] = replace(
                entry, stale=verdict.warning, paths=[moved.get(p, p) for p in entry.paths]
            )
        return self._vetted[entry.key]

    def sound(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        return (entry for entry in map(self.marked, entries) if entry.key not in self.withheld)

    def with_former_names(self, paths: Iterable[str]) -> list[str]:
        """Entries name a renamed file as it was, until a person approves the new name."""
        return [name for path in paths for name in (path, *self.where.former_names(path))]
