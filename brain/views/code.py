"""The code, and what memory says of a change to it."""

from collections.abc import Iterable, Iterator

from brain import api
from brain.model.text import counted, shorten

SHOWN = 25


def _entry(entry: "api.Entry") -> str:
    detail = f"\n    {shorten(entry.detail, 240)}" if entry.detail else ""
    doubt = f"\n    May be out of date: {entry.stale}." if entry.stale else ""
    return f"[{entry.id}] {entry.sort}: {entry.title}{doubt}{detail}"


def _part(heading: str, lines: Iterable[str]) -> Iterator[str]:
    if said := list(lines):
        more = [f"and {len(said) - SHOWN} more"] if len(said) > SHOWN else []
        yield from (f"{heading}:", *(f"  {line}" for line in [*said[:SHOWN], *more]))


def _symbol(symbol: "api.Definition") -> str:
    return f"{symbol.path}:{symbol.first}  {symbol.kind} {symbol.name}"


def _guess(edge: "api.Edge") -> str:
    return "  (matched by name only)" if edge.by_name else ""


def _caller(edge: "api.Edge") -> str:
    return f"{edge.path}:{edge.line}  {edge.caller or '(top level)'} → {edge.callee.name}{_guess(edge)}"


def symbols(found: "api.Code") -> Iterator[str]:
    yield from [_symbol(symbol) for symbol in found.symbols] or ["No symbol matches."]
    yield from ["", found.source] if found.source else []


def callers(found: "api.Code") -> Iterator[str]:
    yield from [_caller(edge) for edge in found.edges] or ["Found no call to it."]


def callees(found: "api.Code") -> Iterator[str]:
    yield from [_symbol(edge.callee) + _guess(edge) for edge in found.edges] or [
        "It calls nothing that is defined here."
    ]


def dependencies(found: "api.Dependencies") -> Iterator[str]:
    yield from [*_part("Imports", found.needs), *_part("Imported by", found.needed_by)] or [
        "It imports nothing here, and nothing imports it."
    ]


def impact(found: "api.Impact") -> Iterator[str]:
    yield f"{counted(len(found.symbols), 'symbol')} in {shorten(', '.join(found.paths), 200) or 'no file'}"
    yield from _part("Governed by", map(_entry, found.entries))
    yield from _part("Callers", map(_caller, found.callers))
    yield from _part("Imported by", found.dependants)
    yield from _part("Its callers are governed by", map(_entry, found.nearby))


def preflight(found: "api.Preflight") -> Iterator[str]:
    yield f"Risk: {found.risk}" + (f" ({'; '.join(found.reasons)})" if found.reasons else "")
    yield from _part("Claimed", map(str, found.claims))
    yield from _part("For now", map(str, found.constraints))
    headings = {
        "conflicts": "May conflict with",
        "rejected": "Ruled out",
        "bugs": "Past bugs",
        "rules": "Rules",
        "other": "Also",
    }
    for name, heading in headings.items():
        yield from _part(heading, map(_entry, getattr(found, name)))


def topic(found: "api.Topic") -> Iterator[str]:
    term = found.term
    also = f" (also {', '.join(term.aliases)})" if term and term.aliases else ""
    lines = [f"{term.title}{also} [{term.id}]", f"  {term.body}"] if term else []
    lines += [*_part("Guide", map(_entry, found.guide)), *_part("Entries", map(_entry, found.entries))]
    yield from [*lines, *_part("Code", map(_symbol, found.symbols))] or ["Nothing is known by that name."]


def violations(found: "api.Checked") -> Iterator[str]:
    for one in found.violations:
        yield from (f"{one.path}:{one.line}: {one.text}", f"  {_entry(one.entry)}")


def checked(found: "api.Checked") -> Iterator[str]:
    yield from violations(found)
    yield from _part("Advice, from entries on this code", map(_entry, found.advice))
    failed = counted(len(found.violations), "violation") if found.violations else "No violation"
    skipped = f" {len(found.skipped)} more could not be run." if found.skipped else ""
    yield f"{failed} of {counted(found.checks, 'check')} in {counted(found.files, 'changed file')}.{skipped}"
