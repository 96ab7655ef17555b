"""Entries as documents for people and programs: Markdown, decision records and JSON."""

import io
import json
import re
from itertools import groupby

from brain.export.destinations import Split
from brain.model import markdown as md, marks
from brain.model.entry import KINDS, Entry, describe_source
from brain.model.text import slug
from brain.store.marked_files import Output

FORMAT_VERSION = 1


def _ordered(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda e: (KINDS.index(e.kind), e.order or 0, e.created or "", e.key))


def _entry(entry: Entry, level: int) -> str:
    facts = {
        "Id": entry.id + (f" ({entry.label})" if entry.label else ""),
        "State": entry.state,
        "Also called": ", ".join(entry.aliases),
        "Paths": ", ".join(map(md.code, entry.paths)),
        "Tags": ", ".join(entry.tags),
        **{relation.replace("_", " ").capitalize(): ", ".join(ids) for relation, ids in entry.links.items()},
        "Source": ", ".join(filter(None, [describe_source(entry.source), entry.created])),
    }
    listed = "\n".join(f"- {md.title(f'{name}: {value}')}" for name, value in facts.items() if value)
    return "\n\n".join(filter(None, [f"{'#' * level} {md.title(entry.title)}", md.body(entry.detail, level), listed]))


def markdown(entries: list[Entry], split: Split) -> dict[str, Output]:
    """Return the documents by file name below the output folder. The name of a single, unsplit file is empty."""
    if split == "entry":
        return {f"{e.kind}s/{slug(e.title) or e.kind}-{e.id}.md": Output(_entry(e, 1)) for e in entries}
    level = 1 if split == "kind" else 2
    kinds = {
        f"{kind}s.md": "\n\n".join([f"{'#' * level} {kind.capitalize()}s", *(_entry(e, level + 1) for e in group)])
        for kind, group in groupby(_ordered(entries), lambda entry: entry.kind)
    }
    if split == "kind":
        return {name: Output(text) for name, text in kinds.items()}
    return {"": Output("\n\n".join(["# Repository memory", *kinds.values()]))}


def records(decisions: list[Entry]) -> dict[str, Output]:
    """Return decision records in Nygard's form, by file name.

    The names have no running number, because two branches would both take the next one.
    """
    names = {e.key: f"{e.created or 'undated'}-{slug(e.title) or 'decision'}-{e.id}.md" for e in decisions}
    link = {e.key: f"[{md.link_text(e.label or e.title)}]({names[e.key]})" for e in decisions}
    replaced = {
        e.key: [old.casefold() for old in e.links.get("supersedes", []) if old.casefold() in link] for e in decisions
    }
    found = {}
    for entry in decisions:
        successors = [link[key] for key, olds in replaced.items() if entry.key in olds]
        if entry.status == "retired":
            status = "Deprecated"
        elif entry.status == "superseded":
            status = f"Superseded by {', '.join(successors)}" if successors else "Superseded"
        else:
            status = (entry.state or "accepted").capitalize()
        context = []
        if entry.paths:
            context.append(f"It concerns {', '.join(map(md.code, entry.paths))}.")
        if entry.source:
            context.append(md.title(f"Source: {describe_source(entry.source)}."))
        parts = ["# " + md.title(f"{entry.label}: {entry.title}" if entry.label else entry.title)]
        if entry.created:
            parts.append(f"Date: {entry.created}")
        parts += ["## Status", status]
        parts += [f"Supersedes {link[key]}" for key in replaced[entry.key]]
        if context:
            parts += ["## Context", " ".join(context)]
        parts += ["## Decision", md.body(entry.body, 2) or md.title(entry.title)]
        found[names[entry.key]] = Output("\n\n".join(filter(None, parts)))
    return found


def as_json(entries: list[Entry]) -> str:
    listed = [entry.to_json() for entry in _ordered(entries)]
    text = io.StringIO()  # `dumps` would first list every token, in several times the room
    json.dump({marks.JSON_KEY: FORMAT_VERSION, "entries": listed}, text, ensure_ascii=False, indent=2)
    return text.getvalue() + "\n"


def is_same_json(data: bytes, text: str) -> bool:
    """Whether a file holds these values, however a formatter has laid them out."""
    try:
        return bool(json.loads(data) == json.loads(text))
    except (ValueError, RecursionError):
        return False


def is_our_json(data: bytes) -> bool:
    return bool(re.match(rb'\W*"%s":' % marks.JSON_KEY.encode(), data))
