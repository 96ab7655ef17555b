"""Entries as text: on one line, in brief or whole. The warm reads use this module, so it imports little."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from brain import api
from brain.model.entry import Entry
from brain.model.text import shorten

_MOST_IN_A_SECTION = 25


def joined(separator: str, *parts: str | None) -> str:
    """Join the parts that are not empty."""
    return separator.join(part for part in parts if part)


def section(heading: str, items: Iterable[str]) -> Iterator[str]:
    """A heading above the first few items. Without items there is no heading."""
    listed = list(items)
    if not listed:
        return
    yield f"{heading}:"
    for item in listed[:_MOST_IN_A_SECTION]:
        yield f"  {item}"
    if len(listed) > _MOST_IN_A_SECTION:
        yield f"  and {len(listed) - _MOST_IN_A_SECTION} more"


def state_name(entry: Entry) -> str | None:
    """A rejected decision reads as "ruled out": "rejected" would suggest that the entry itself was turned down."""
    return "ruled out" if entry.state == "rejected" else entry.state


def standing(entry: Entry) -> list[str]:
    """What must be said beside a title, which alone would read as advice that is in force."""
    words = []
    if entry.status != "active":
        words.append(str(entry.status))
    elif entry.expired:
        words.append("expired")
    if entry.state in ("rejected", "proposed"):
        words.append(str(state_name(entry)))
    return words


def relation_name(relation: str, successor: Entry) -> str:
    """A link's relation. One of superseding is only a "would" while the `successor` is not in force."""
    if successor.supersedes or not successor.links.get("supersedes"):
        return relation
    return {"supersedes": "would_supersede", "superseded_by": "would_be_superseded_by"}.get(relation, relation)


def file_name(entry: Entry) -> str:
    return f".brain/{entry.file}" if entry.scope == "repo" else f"{entry.file} ({entry.scope} scope)"


def line(id_: str, entry: Entry) -> str:
    """The id, kind and title, then in brackets whatever is unusual about the entry."""
    notes = [entry.label, state_name(entry) if entry.status == "active" else entry.status]
    if entry.scope != "repo":
        notes.append(entry.scope)
    if entry.project:
        notes.append(Path(entry.project).name)
    if entry.expired:
        notes.append("expired")
    if entry.stale:
        notes.append(f"stale: {entry.stale}")
    return f"{id_:8}  {entry.kind:10}  {entry.title}" + "".join(f" [{note}]" for note in notes if note)


def mention(entry: Entry) -> str:
    """How one entry is named in an account of another."""
    name = f"[{entry.label or entry.id}] {entry.title}"
    return f"{name} ({', '.join(words)})" if (words := standing(entry)) else name


def brief(entry: Entry, length: int = 240) -> str:
    """The title, a warning if the entry is stale, and the start of its text."""
    text = f"[{entry.id}] {entry.sort}: {entry.title}"
    if entry.stale:
        text += f"\n    May be out of date: {entry.stale}."
    if entry.detail:
        text += f"\n    {shorten(entry.detail, length)}"
    return text


def listing(found: "api.Entries", if_empty: str) -> Iterator[str]:
    for entry in found.entries:
        yield line(entry.id, entry)
    if not found.entries:
        yield if_empty
    if found.omitted:
        yield f"{found.omitted} more; raise --limit to see them."


def served(answer: "api.Answer", *, explain: bool) -> Iterator[str]:
    """What an agent is told and, to `explain` it, why each entry was chosen."""
    if answer.context:
        yield answer.context
    if not explain:
        return
    if answer.why:
        yield from ("", "Why:")
        for id_, why in answer.why.items():
            yield f"  {id_}  {why}"
    elif answer.withheld:
        yield f"Nothing is served. {answer.withheld} withheld: the code is gone."
    else:
        yield "Nothing is served."
    if answer.left_to_host:
        yield f"{answer.left_to_host} more apply, and the host loads those from its own files."


def paths_and_symbols(entry: Entry) -> str:
    """As in "src/pool.py · symbols: Pool.close". A symbol needs its label, as it can look just like a file's name."""
    return joined(" · ", ", ".join(entry.paths), f"symbols: {', '.join(entry.symbols)}" if entry.symbols else "")
