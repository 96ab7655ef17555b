"""Working out the next bytes of each file that a target is written to. Nothing is written here."""

import os
import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from brain import atomic
from brain.export import documents, hosts
from brain.export.destinations import ONE_FILE, SELECTED, SPLIT_FOLDER, Split, earlier_files
from brain.git import absent
from brain.hosts.host import Export, Host
from brain.hosts.table import EXPORTS
from brain.model.entry import Entry, Problem
from brain.model.errors import BrainError, UsageError
from brain.store import host_rules, marked_files
from brain.store.marked_files import Output
from brain.store.places import Places


@dataclass
class Exported:
    changed: list[str] = field(default_factory=list)  # files written or removed; for a check, those that would be
    unchanged: list[str] = field(default_factory=list)
    exported: dict[str, int] = field(default_factory=dict)  # how many entries, for each target
    native: dict[str, int] = field(default_factory=dict)  # how many each target already has from their source files
    check: bool = False
    problems: list[Problem] = field(default_factory=list)  # entry files that are not served, and so not exported
    warnings: list[str] = field(default_factory=list)


@dataclass
class Planner:
    """Works out each file's next bytes for one target."""

    places: Places
    target: str
    result: Exported
    planned: dict[Path, bytes | None]
    confined: bool  # the user gave no `--output`, so no symbolic link may lead out of the work tree
    selected: bool = False  # the user chose among the entries

    def plan(self, entries: list[Entry], place: Path, split: Split) -> None:
        if self.target in EXPORTS:
            self._for_host(*EXPORTS[self.target], list(filter(hosts.is_for_agents, entries)))
        elif self.target == "json":
            self._json(entries, self._real(place))
        else:
            self._documents(entries, place, split)

    def _count(self, entries: list[Entry], has_already: Callable[[Entry], bool] = lambda _entry: False) -> list[Entry]:
        """Return the entries without the imported ones that the target has already, and record both counts."""
        kept = [entry for entry in entries if not (entry.imported and has_already(entry))]
        self.result.exported[self.target], self.result.native[self.target] = len(kept), len(entries) - len(kept)
        return kept

    def _for_host(self, host: Host, export: Export, entries: list[Entry]) -> None:
        repo = self.places.repo
        cited = {entry.source["file"] for entry in entries if entry.imported}
        if cited:
            from brain.export import native  # it loads the importer, which takes longer than all else here

            entries = self._count(entries, native.is_in_own_files(repo, host, export, cited))
        else:
            entries = self._count(entries)
        outputs = hosts.outputs(repo, export, entries)
        earlier = map(repo.path, earlier_files(repo, export))
        self._write({repo.path(name): out for name, out in outputs.items()}, earlier)
        if export.main in outputs and (instead := host_rules.read_instead(repo, host, export.main)):
            self.result.warnings.append(f"{host.name} reads {instead} here, and may not read {export.main}.")
        if export.most_bytes and len(self.planned.get(self._real(repo.path(export.main))) or b"") > export.most_bytes:
            self.result.warnings.append(
                f"{export.main} is over {export.most_bytes // 1024} KiB, where {host.name} stops reading. "
                "Select with --kind or --ids."
            )

    def _documents(self, entries: list[Entry], place: Path, split: Split) -> None:
        shown = self.places.shown(place)
        self._check_inside(place)
        if self.target == "adr":
            decisions = [entry for entry in entries if entry.kind == "decision"]
            there = {file for e in decisions if posixpath.dirname(file := e.source.get("file", "")) == shown}
            outputs = documents.records(self._count(decisions, lambda entry: entry.source["file"] in there))
        else:
            active = [entry for entry in entries if entry.status == "active"]
            outputs = documents.markdown(self._count(active, lambda entry: entry.source["file"] == shown), split)
        if "" not in outputs and place.is_file():
            raise UsageError(f"{shown} is a file, and this export needs a folder.")
        earlier = [*place.glob("*.md"), *place.glob("*/*.md")] if "" not in outputs else []
        if self.confined and self.target == "markdown":  # the last export may have been split another way
            earlier += [self.places.repo.root / ONE_FILE, *(self.places.repo.root / SPLIT_FOLDER).rglob("*.md")]
        self._write({place / name: out for name, out in outputs.items()}, earlier)

    def _json(self, entries: list[Entry], file: Path) -> None:
        if (old := atomic.read(file)) and not documents.is_our_json(old):
            raise BrainError(f"{self.places.shown(file)} is not an export of brain's.", "Choose another --output.")
        text = documents.as_json(self._count(entries))
        self.planned[file] = old if old and documents.is_same_json(old, text) else text.encode()

    def _check_inside(self, file: Path) -> None:
        if self.confined and not self.places.repo.holds(file):
            raise BrainError(f"{self.places.shown(file)} leads outside the work tree.", "Nothing was exported.")

    def _real(self, file: Path) -> Path:
        """Resolve symbolic links, and refuse a place that an export must not write to."""
        real, places = Path(os.path.realpath(file)), self.places
        self._check_inside(file)
        if real.is_relative_to(places.memory) or real.is_dir():
            why = "is a folder" if real.is_dir() else "is inside brain's own store"
            raise UsageError(f"{places.shown(file)} {why}.", "Choose another place. Nothing was exported.")
        if places.repo.holds(real):
            absent.require_on_disk(places.repo, places.shown(real))
        return real

    def _write(self, outputs: dict[Path, Output], earlier: Iterable[Path]) -> None:
        """Plan each output's block, and the removal of our block from the `earlier` files that no longer get one."""
        within = (file for file in earlier if not self.confined or self.places.repo.holds(file))
        stale = {self._real(file): Output("") for file in within if marked_files.has_block(file, self.target)}
        how = marked_files.export_hint(self.target) + (SELECTED if self.selected else "")
        for file, output in (stale | {self._real(file): output for file, output in outputs.items()}).items():
            old = self.planned[file] if file in self.planned else atomic.read(file)
            self.planned[file] = marked_files.merged(old, self.places.shown(file), self.target, output, how)
