"""Symbols, calls and imports, and what memory says about a piece of code."""

from __future__ import annotations

from collections.abc import Iterator

from brain import api
from brain.model.text import counted, shorten
from brain.views.edit import term_heading
from brain.views.entries import brief, section


def _symbol(symbol: api.Definition) -> str:
    return f"{symbol.path}:{symbol.first}  {symbol.kind} {symbol.name}"


def _guess(edge: api.Edge) -> str:
    return "  (matched by name only)" if edge.by_name else ""


def _caller(edge: api.Edge) -> str:
    return f"{edge.path}:{edge.line}  {edge.caller or '(top level)'} → {edge.callee.name}{_guess(edge)}"


def symbols(found: api.Code) -> Iterator[str]:
    yield from map(_symbol, found.symbols)
    if not found.symbols:
        yield "No symbol matches."
    yield from section("Lines with that name", (f"{one.path}:{one.line}  {one.text}" for one in found.mentions))
    if found.source:
        yield ""
        if len(found.symbols) > 1:
            yield f"The first, in {found.symbols[0].path}:"
        yield found.source


def callers(found: api.Code) -> Iterator[str]:
    yield from map(_caller, found.edges)
    if not found.edges:
        yield "Found no call to it."


def callees(found: api.Code) -> Iterator[str]:
    for edge in found.edges:
        yield _symbol(edge.callee) + _guess(edge)
    if not found.edges:
        yield "It calls nothing that is defined here."


def dependencies(found: api.Dependencies) -> Iterator[str]:
    yield from section("Imports", found.needs)
    yield from section("Imported by", found.needed_by)
    if not found.needs and not found.needed_by:
        yield "It imports nothing here, and nothing imports it."


def impact(found: api.Impact) -> Iterator[str]:
    yield f"{counted(len(found.symbols), 'symbol')} in {shorten(', '.join(found.paths), 200) or 'no file'}"
    yield from section("Governed by", map(brief, found.entries))
    yield from section("Callers", map(_caller, found.callers))
    yield from section("Imported by", found.dependants)
    yield from section("Its callers are governed by", map(brief, found.nearby))


def preflight(found: api.Preflight) -> Iterator[str]:
    yield f"Risk: {found.risk} ({'; '.join(found.reasons)})" if found.reasons else f"Risk: {found.risk}"
    yield from section("Claimed", map(str, found.claims))
    yield from section("For now", map(str, found.constraints))
    yield from section("May conflict with", map(brief, found.conflicts))
    yield from section("Ruled out", map(brief, found.rejected))
    yield from section("Past bugs", map(brief, found.bugs))
    yield from section("Rules", map(brief, found.rules))
    yield from section("Also", map(brief, found.other))
    if found.waiting:
        bear = counted(found.waiting, "unreviewed candidate bears", "unreviewed candidates bear")
        yield f"{bear} on this. A person decides with `brain review`."


def topic(found: api.Topic) -> Iterator[str]:
    if found.term:
        yield term_heading(found.term)
        yield f"  {found.term.body}"
    yield from section("Guide", map(brief, found.guide))
    yield from section("Entries", map(brief, found.entries))
    yield from section("Code", map(_symbol, found.symbols))
    if not (found.term or found.guide or found.entries or found.symbols):
        yield "Nothing is known by that name."


def context(found: api.Compiled) -> Iterator[str]:
    yield found.context or "Nothing is known about it."
