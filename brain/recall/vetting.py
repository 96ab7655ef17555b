"""Checking entries against the code as they are served."""

import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

from brain.code.whereabouts import Whereabouts
from brain.model.entry import Entry
from brain.model.words import last_part
from brain.recall.kept_warnings import KeptWarnings
from brain.store.lookup import Lookup

UNCHECKED = "there was no time to check it against the code"


class Vetter:
    def __init__(self, where: Whereabouts, seconds: float = float("inf")) -> None:
        """Finding where missing code went takes git calls. After `seconds` of that, entries are marked as unchecked."""
        self.where = where
        self._seconds = seconds
        self._kept = KeptWarnings(where)
        self.withheld: set[str] = set()  # the keys of those whose code is all gone, or never came
        self._vetted: dict[str, Entry] = {}
        self._intact: set[tuple[str, str]] = set()  # each an entry's key and a path

    def vouch_for(self, entry: Entry, path: str) -> None:
        """Note that all the lines of the entry's commit stand in a file, which then need not be parsed for its sake."""
        self._intact.add((entry.key, path))

    def _to_check(self, entry: Entry) -> Entry:
        """The entry without the symbols that are vouched for."""
        from brain.code import anchors

        left = {
            key: print_
            for key, print_ in entry.anchors.items()
            if (entry.key, key.partition("::")[0]) not in self._intact
        }
        vouched = set(map(anchors.symbol_of, entry.anchors)) - set(map(anchors.symbol_of, left))
        return replace(entry, anchors=left, symbols=[name for name in entry.symbols if name not in vouched])

    def marked(self, entry: Entry) -> Entry:
        """Return the entry with its warning, if any, and the present names of its paths. Its file is not changed."""
        if entry.key in self._vetted:
            return self._vetted[entry.key]
        intact = [path for path in entry.paths if (entry.key, path) in self._intact]
        stamp = self._kept.stamp(entry) if entry.status == "active" and entry.scope != "clone" and not intact else ""
        if (warning := self._kept.known(entry, stamp)) is not None:
            return self._vetted.setdefault(entry.key, replace(entry, stale=warning))
        from brain.code import anchors
        from brain.review import doubts, unmerged

        if entry.status == "active" and (elsewhere := unmerged.about(self.where, entry)):
            if not elsewhere.branch:
                self.withheld.add(entry.key)
            return self._vetted.setdefault(entry.key, replace(entry, stale=elsewhere.warning))
        if self._seconds < 0 and (entry.symbols or not all(map(self.where.exists, entry.paths))):
            return replace(entry, stale=UNCHECKED)
        start = time.monotonic()
        doubt = doubts.Doubt(anchors.Verdict([]))
        if entry.status == "active":
            if self._seconds < 0:  # its paths are there, and there is no time to read their history
                return entry
            doubt = doubts.about(self.where, self._to_check(entry), intact=intact)
            self._kept.keep(entry, stamp, doubt)
        verdict = doubt.verdict
        self._seconds -= time.monotonic() - start
        if verdict.dead:
            self.withheld.add(entry.key)
        moves = verdict.having("moved")
        renamed = {finding.old: finding.new for finding in moves}
        paths = [renamed.get(path, path) for path in entry.paths]
        if paths:
            paths += [finding.new.partition("::")[0] for finding in moves if finding.field == "symbols"]
            paths += (doubt.moves or {}).values()
        self._vetted[entry.key] = replace(entry, stale=doubt.warning, paths=list(dict.fromkeys(paths)))
        return self._vetted[entry.key]

    def sound(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Yield the entries, marked, without those whose code is all gone."""
        return (entry for entry in map(self.marked, entries) if entry.key not in self.withheld)

    def with_former_names(self, paths: Iterable[str]) -> list[str]:
        """Add each path's former names, since entries keep a file's old name until a person approves the new one."""
        return [name for path in paths for name in (path, *self.where.former_names(path))]

    def moved_to(self, lookup: Lookup, paths: Iterable[str]) -> list[int]:
        """The rows of the entries whose symbols or lines have moved into these files."""
        arrived = []
        for path in paths:
            names, origins = self.where.arrivals(path), self.where.origins(path)
            arrived += [(path, row) for name in names for row in lookup.naming("symbol", last_part(name))]
            arrived += [(path, row) for old in origins for row, pattern in lookup.covering(old) if pattern == old]
        return [
            row for path, row in arrived if any(path in self.marked(entry).paths for entry in lookup.entries([row]))
        ]

    def notice_renames(self, lookup: Lookup) -> None:
        if not lookup.index.is_partial:  # what is noticed is kept, for all later reads
            self.where.notice_renames(lambda: [path for path in lookup.active_paths() if not re.search("[*?{]", path)])

    def on_paths(self, lookup: Lookup, paths: list[str]) -> list[int]:
        """The rows about these paths, under their present or former names."""
        from brain.recall.matching import for_path

        self.notice_renames(lookup)
        named = [row for path in self.with_former_names(paths) for row in for_path(lookup, path)]
        return list(dict.fromkeys([*self.moved_to(lookup, paths), *named]))
