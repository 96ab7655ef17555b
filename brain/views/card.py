"""One candidate on the screen. Users' words go in as `Text`, which rich never reads as markup."""

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from brain import api
from brain.model.text import printable, shorten
from brain.model.words import words


def text(said: str, style: str = "") -> Text:
    return Text(printable(said), style)


def card(candidate: api.Candidate, position: str) -> RenderableType:
    entry = candidate.entry
    action = "" if candidate.action == "add" else f"{candidate.action} "
    heading = Text.assemble((position, "bold"), "  ", (f"{action}{entry.kind}", "cyan"), "  ", (candidate.id, "dim"))
    return Group("", Rule(heading, align="left", style="dim"), content(candidate))


def content(candidate: api.Candidate) -> RenderableType:
    entry = candidate.entry
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    for number, line in enumerate(candidate.diff):
        facts.add_row("" if number else "changes", text(line, {"+": "green", "-": "red"}.get(line[0], "")))
    for name, value in ({} if candidate.diff else entry.check).items():
        facts.add_row("check", text(f"{name} {value}"))
    for name, value in {} if candidate.diff else _fields(candidate).items():
        facts.add_row(name, text(value))
    facts.add_row("from", text(" · ".join(filter(None, [candidate.sources, entry.created, candidate.author]))))
    facts.add_row(
        "paths",
        text(", ".join([*entry.paths, *entry.symbols]) or "none")
        + (" · served whatever the task" if entry.always else ""),
    )
    facts.add_row("why", text(f"{candidate.reason} (confidence {candidate.confidence:.2f})"))
    rival = next((other for other in candidate.look_alikes if other.may_conflict or other.same_code), None)
    for other in candidate.look_alikes:
        if other is not rival:
            facts.add_row("looks like", text(f"{_named(other)}  {other.title}"))
    for concern in candidate.concerns or []:
        facts.add_row(Text("not safe", "not dim yellow"), text(concern.detail, "yellow"))
    if candidate.safe:
        facts.add_row(Text("safe", "not dim green"), Text("it meets every condition", "green"))
    said, kept = (set(words(one)) for one in (candidate.quote, entry.text))
    if candidate.origin not in ("file", "sweep") and candidate.is_new and len(said - kept) > len(said) / 10:
        facts.add_row("quote", text(shorten(candidate.quote, 600), "italic"))
    opening = _side_by_side(entry, rival) if rival else _words(entry.title, entry.detail)
    return Group(opening, Padding(facts, (1, 0), expand=False))


def _fields(candidate: api.Candidate) -> dict[str, str]:
    """Whatever else approval would make true, so that nothing is approved unseen."""
    entry = candidate.entry
    said = {name: ", ".join(ids) for name, ids in entry.links.items()} | {
        "state": entry.state,
        "label": entry.label,
        "stance": entry.stance and f"{entry.stance} {entry.target}",
        "aliases": ", ".join(entry.aliases),
        "triggers": ", ".join(entry.triggers),
        "due": entry.due,
        "scope": candidate.scope,
    }
    return {name: value for name, value in said.items() if value}


def _named(other: api.LookAlike) -> str:
    return f"{'entry' if other.approved else 'candidate'} {other.id}"


def _words(title: str, body: str) -> RenderableType:
    return Group(text(title, "bold"), *([text(body)] if body else []))


def _side_by_side(entry: api.Entry, rival: api.LookAlike) -> RenderableType:
    table = Table(box=box.MINIMAL, show_edge=False, pad_edge=False, expand=True, header_style="yellow")
    table.add_column("this candidate", ratio=1, overflow="fold")
    table.add_column(text(f"may conflict with {_named(rival)}"), ratio=1, overflow="fold")
    table.add_row(_words(entry.title, entry.body), _words(rival.title, shorten(rival.body, 600)))
    return table
