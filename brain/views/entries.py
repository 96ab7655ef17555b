"""Entries as text for a person."""

from collections.abc import Iterator
from pathlib import Path

from brain import api
from brain.model.entry import Entry, describe_source
from brain.model.text import shorten


def line(id_: str, entry: Entry) -> str:
    notes = [
        entry.label,
        ("ruled out" if entry.state == "rejected" else entry.state) if entry.status == "active" else entry.status,
        entry.scope != "repo" and entry.scope,
    ]
    notes += [
        entry.project and Path(entry.project).name,
        entry.expired and "expired",
        entry.stale and f"stale: {entry.stale}",
    ]
    return f"{id_:8}  {entry.kind:10}  {entry.title}" + "".join(f" [{note}]" for note in notes if note)


def listing(found: "api.Entries", if_empty: str) -> Iterator[str]:
    yield from [line(entry.id, entry) for entry in found.entries] or [if_empty]
    if found.omitted:
        yield f"{found.omitted} more; raise --limit to see them."


def served(answer: "api.Answer", *, explain: bool) -> Iterator[str]:
    yield from [answer.context] if answer.context else []
    if explain and answer.why:
        yield from ("", "Why:", *(f"  {id_}  {why}" for id_, why in answer.why.items()))
    elif explain:
        yield "Nothing is served." + (f" {answer.withheld} withheld: the code is gone." if answer.withheld else "")
    if explain and answer.left_to_host:
        yield f"{answer.left_to_host} more apply, and the host loads those from its own files."


def explained(found: "api.Why", if_empty: str) -> Iterator[str]:
    """Who holds it, then each entry with its reason and its source."""
    yield from [*(f"{claim}." for claim in found.claims), ""] if found.claims else []
    for number, entry in enumerate(found.entries):
        yield from [""] if number else []
        yield line(entry.id, entry)
        where = " · ".join(filter(None, [", ".join(entry.paths), describe_source(entry.source), entry.created]))
        yield from (f"    {text}" for text in (shorten(entry.detail, 400), where) if text)
    if not found.entries:
        yield if_empty


def whole(found: "api.Entries") -> Iterator[str]:
    for number, entry in enumerate(found.entries):
        facts = {
            "id": entry.id + (f" ({entry.label})" if entry.label else ""),
            "kind": entry.kind + (f", {entry.state}" if entry.state else ""),
            "status": entry.status + (", served whatever the task" if entry.always else ""),
            "stale": entry.stale,
            **entry.check,
            "importance": entry.importance if entry.importance != "medium" else "",
            **{name: ", ".join(getattr(entry, name)) for name in ("paths", "symbols", "tags", "triggers", "aliases")},
            **{link: ", ".join(ids) for link, ids in entry.all_links.items()},
            **{name: getattr(entry, name) for name in ("stance", "target", "due", "expires", "created")},
            "urgent": "yes" * entry.urgent,
            "because": entry.why_changed,
            "source": describe_source(entry.source),
            "file": f".brain/{entry.file}" if entry.scope == "repo" else f"{entry.file} ({entry.scope} scope)",
        }
        yield from ["", ""] if number else []
        yield entry.title
        yield from (f"  {name:10}  {value}" for name, value in facts.items() if value)
        yield from ["", entry.body] if entry.body else []
