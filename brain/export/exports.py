"""`brain export`: choosing the entries, and bringing each target's files up to date."""

import os
from collections.abc import Container, Iterable
from contextlib import nullcontext
from pathlib import Path

from brain import atomic
from brain.export.destinations import Split, usual_place
from brain.export.planner import Exported, Planner
from brain.hosts.table import EXPORT_TARGETS, EXPORTS
from brain.model.entry import Entry, kind_named, scope_named
from brain.model.errors import UsageError
from brain.model.names import several, with_commas
from brain.model.text import counted
from brain.store import config, marked_files, queue_db
from brain.store.index import Index
from brain.store.places import Places


def export(
    places: Places,
    to: Iterable[str] = (),
    *,
    output: str | os.PathLike[str] | None = None,
    split: Split = "none",
    kinds: Iterable[str] = (),
    ids: Iterable[str] = (),
    scopes: Iterable[str] = (),
    check: bool = False,
) -> Exported:
    """Every file is planned before any is written, so a target that fails leaves all as they were."""
    places.check()
    targets = target_names(several(to) or [config.load(places).export])
    if output and (len(targets) > 1 or targets[0] in EXPORTS):
        raise UsageError("--output goes with one of markdown, adr and json. A host's files have fixed places.")
    if split != "none" and "markdown" not in targets:
        raise UsageError("--split goes with --to markdown.")
    result = Exported(check=check)
    wanted = list(map(scope_named, with_commas(scopes))) or ["repo"]
    kinds, ids = several(kinds), several(ids)
    selected = bool(kinds or ids) or wanted != ["repo"]
    with nullcontext() if check else queue_db.locked(places.local / "export.lock"):
        with Index(places) as index:
            entries = _select(index, kinds, ids, wanted)
            result.problems = index.problems()
            if (left := index.counts("scope").get("clone")) and "clone" not in wanted and not ids:
                result.warnings.append(
                    f"{counted(left, 'entry', 'entries')} of this clone stayed out. --scope clone exports them."
                )
        planned: dict[Path, bytes | None] = {}
        for target in targets:
            place = Path(output).absolute() if output else places.repo.root / usual_place(target, split)
            Planner(places, target, result, planned, confined=not output, selected=selected).plan(entries, place, split)
        for file, data in sorted(planned.items()):
            if (old := atomic.read(file)) != data and not _only_line_ends(old, data):
                result.changed.append(places.shown(file))
                if not check:
                    marked_files.put(file, data, places.local)
            elif data is not None:
                result.unchanged.append(places.shown(file))
    return result


def _only_line_ends(old: bytes | None, new: bytes | None) -> bool:
    """Whether the file on disk is the planned one but for CRLF line ends."""
    return old is not None and old.replace(b"\r\n", b"\n") == new


def target_names(names: list[str]) -> list[str]:
    targets = [word for name in names for word in name.lower().replace(",", " ").split() if word != "none"]
    hint = f"Use --to with {', '.join(EXPORT_TARGETS)}."
    if not targets:
        raise UsageError("Say what to export to.", hint)
    for target in targets:
        if target not in EXPORT_TARGETS:
            raise UsageError(f"There is no target called {target!r}.", hint)
    return list(dict.fromkeys(targets))


def _select(index: Index, kinds: list[str], ids: list[str], scopes: Container[str]) -> list[Entry]:
    """Return the named entries, whatever their scope, or else all in these scopes. `kinds` narrows either."""
    named = index.all_named(with_commas(ids))
    entries = named or [entry for entry in index.load(index.keys(status=None)) if entry.scope in scopes]
    wanted = set(map(kind_named, with_commas(kinds)))
    return [entry for entry in entries if not wanted or entry.kind in wanted]
