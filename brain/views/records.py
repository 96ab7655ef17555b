"""Links, history, the glossary and figures about memory."""

import textwrap
from collections.abc import Iterator

from brain import api
from brain.model.dates import ago, local_time
from brain.model.text import counted, shorten
from brain.views.entries import line


def _named(entry: "api.Entry") -> str:
    return f"[{entry.label or entry.id}] {entry.title}" + f" ({entry.status})" * (entry.status != "active")


def graph(found: "api.LinkGraph", named: int) -> Iterator[str]:
    """`named` is how many entries were asked about."""
    names = {entry.id: _named(entry) for entry in found.entries}
    source = None
    for link in found.links:
        yield from [names.get(link.source, link.source)] * (link.source != source and not (named == 2 and source))
        yield f"  {link.relation:14} {names.get(link.target, f'[{link.target}] (no such entry)')}"
        source = link.source
    if not found.links:
        yield ("No entry has links.", "It has no links.", "No links lead from one to the other.")[named]
    yield from cycles(found) if found.cycles else []


def cycles(found: "api.LinkGraph") -> Iterator[str]:
    rounds = [" → ".join([*(link.source for link in cycle), cycle[0].source]) for cycle in found.cycles]
    yield from [f"Cycle in {c[0].relation}: {text}" for c, text in zip(found.cycles, rounds, strict=True)] or [
        "No cycles."
    ]


def _event(event: "api.Event", *, named: bool) -> str:
    if event.commit:
        commit = f'{event.commit[:7]} "{shorten(event.title, 50)}", {event.author}'
        return f"{local_time(event.time)}  {event.what:11} {event.detail} ({commit})"
    subject = f"{event.id} {shorten(event.title, 60)}".strip() if named else ""
    detail = f"({shorten(event.detail, 200)})" if named and event.detail else event.detail
    said = [subject, detail, event.session and f"[session {event.session}]"]
    return f"{local_time(event.time)}  {event.what:11} {' '.join(filter(None, said))}".rstrip()


def journal(found: "list[api.Event]") -> Iterator[str]:
    yield from [_event(event, named=True) for event in found] or ["The journal has nothing of it."]


def history(found: "api.History") -> Iterator[str]:
    yield f"[{found.id}] {found.entry.sort}: {found.entry.title}" if found.entry else f"[{found.id}]"
    yield f"{'Served' if found.served else 'Not served:'} {found.why}."
    yield from (f"Replaces {_named(entry)}" for entry in found.predecessors)
    yield from (f"Replaced by {_named(entry)}" for entry in found.successors)
    yield from ["", *(_event(event, named=False) for event in found.events)] if found.events else []


def terms(found: "api.Defined") -> Iterator[str]:
    yield from ["No word is spelt so. The nearest:"] * (not found.exact)
    for term in found.entries:
        yield term.title + f" (also {', '.join(term.aliases)})" * bool(term.aliases) + f" [{term.id}]"
        yield from (f"  {line}" for line in term.body.splitlines())
    yield from ["The glossary is empty."] * (not found.entries)


def tags(found: dict[str, int]) -> Iterator[str]:
    yield from [f"{count:5}  {tag}" for tag, count in found.items()] or ["No entry has a tag."]


def projects(found: "list[api.KnownProject]") -> Iterator[str]:
    yield from [f"{p.root}  ({p.problem or counted(p.active, 'entry', 'entries')})" for p in found] or [
        "No project is known."
    ]


def snapshots(found: "list[api.Snapshot]") -> Iterator[str]:
    for one in found:
        facts = [counted(one.count, "entry", "entries"), one.branch and f"on {one.branch}", ago(one.time)]
        yield "  ".join(filter(None, [one.id, one.name, f"({', '.join(filter(None, facts))})"]))
    yield from ["No snapshots."] * (not found)


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def stats(found: "api.Stats") -> Iterator[str]:
    health, use = found.health, found.use
    troubles = {name.replace("_", " "): some for name, some in vars(health).items() if name != "sound"}
    rows = [
        ("entries", _counts(found.statuses) or "none"),
        ("kinds", _counts(found.kinds)),
        ("scopes", _counts(found.scopes)),
        ("links", str(found.links or "")),
        ("queue", _counts(found.queue) or "empty"),
        ("approval", ", ".join(f"{o} {r.rate:.0%} of {r.approved + r.dismissed}" for o, r in found.approval.items())),
        ("health", f"{health.sound} of {found.active} sound"),
        *(("", f"{len(some)} {name}: {shorten(' '.join(some), 60)}" * bool(some)) for name, some in troubles.items()),
        (
            "use",
            f"{use.served} served and {use.never_served} not, in {counted(use.conversations, 'conversation')} of the "
            f"last {use.days} days",
        ),
        *(("", f"{one.conversations}× {one.id} {shorten(one.title, 56)}") for one in use.most_served),
        ("feedback", _counts(use.feedback)),
    ]
    yield from (f"{name:9} {value}" for name, value in rows if value)


def changes(found: "api.Diff") -> Iterator[str]:
    lines = [
        f"{what:8} {line(e.id, e)}" for what in ("added", "changed", "retired", "removed") for e in getattr(found, what)
    ]
    lines += [
        f"shared   {counted(n, noun)}"
        for n, noun in ((found.shared_dismissals, "dismissal"), (found.shared_candidates, "candidate"))
        if n
    ]
    lines += [f"changed  {file}" for file in found.other_files]
    yield from [f"Since {found.since}:", *lines] if lines else [f"Nothing has changed since {found.since}."]


def doctor(diagnosis: "api.Diagnosis") -> Iterator[str]:
    project = ""
    for check in diagnosis.checks:
        yield from [check.project] * (check.project != project)
        project = check.project
        yield f"{'ok' if check.ok else 'FAIL':5} {check.name:9} {check.detail}"
        if check.fix:
            yield textwrap.indent(check.fix, " " * 16)
