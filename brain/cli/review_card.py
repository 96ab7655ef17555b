"""One candidate on the screen. Users' words go in as `Text`, which rich never reads as markup."""

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from brain import api
from brain.model.entry import describe_source
from brain.model.text import normalise, printable, shorten


def text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def card(candidate: api.Candidate, position: str) -> RenderableType:
    entry = candidate.entry
    action = "" if candidate.action == "add" else f"{candidate.action} "
    heading = Text.assemble((position, "bold"), "  ", (f"{action}{entry.kind}", "cyan"), "  ", (candidate.id, "dim"))
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    if candidate.action == "amend" and candidate.replaces:
        facts.add_row("it now says", text(candidate.replaces, "red"))
    sources = ", ".join(describe_source(source) for source in (entry.source, *candidate.evidence))
    facts.add_row("from", text(" · ".join(filter(None, [sources, entry.created, candidate.author]))))
    if normalise(candidate.quote).replace(".", "") not in normalise(entry.text).replace(".", ""):
        facts.add_row("quote", text(shorten(candidate.quote, 600), "italic"))
    facts.add_row(
        "paths", text(", ".join(entry.paths) or "none") + (" · served whatever the task" if entry.always else "")
    )
    facts.add_row("why", text(f"{candidate.reason} (confidence {candidate.confidence:.2f})"))
    for other in candidate.look_alikes:
        label = "may contradict" if other.may_conflict else "looks like"
        which = "entry" if other.approved else "candidate"
        detail = text(f"\n{shorten(other.body, 160)}", "dim") if other.body and other.approved else ""
        facts.add_row(label, text(f"{which} {other.id}  {other.title}") + detail)
    for concern in candidate.concerns or []:
        facts.add_row(Text("not safe", "not dim yellow"), text(concern.detail, "yellow"))
    if candidate.safe:
        facts.add_row(Text("safe", "not dim green"), Text("it meets every condition", "green"))
    body = [text(entry.body)] if entry.body else []
    return Group(
        "",
        Rule(heading, align="left", style="dim"),
        text(entry.title, "bold"),
        *body,
        Padding(facts, (1, 0), expand=False),
    )
