"""One candidate on the screen. Users' words go in as `Text`, which rich never reads as markup."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from brain import api
from brain.model.text import printable, shorten
from brain.model.words import words
from brain.views import rewording, still_true, trial
from brain.views.entries import joined
from brain.views.sitting import why_folded

_DIFF_COLOURS = {"+": "green", "-": "red"}
_ADVISER = "an agent or a model recommends it"


def text(said: str, style: str = "") -> Text:
    """Words that can neither be read as markup nor act on the terminal."""
    return Text(printable(said), style)


def heading(candidate: api.Candidate) -> str:
    """Its kind, after its action if it would do anything but add an entry."""
    kind = candidate.entry.kind
    if candidate.question:
        return f"still true? {candidate.entry.sort if candidate.entry.state == 'rejected' else kind}"
    return kind if candidate.action == "add" else f"{candidate.action} {kind}"


def card(candidate: api.Candidate, position: str, also_in_doubt: Sequence[api.Candidate] = ()) -> RenderableType:
    """The candidate under a ruled line that gives its `position` in the review, such as 2/5."""
    title = Text.assemble((position, "bold"), "  ", (heading(candidate), "cyan"), "  ", (candidate.id, "dim"))
    return Group("", Rule(title, align="left", style="dim"), content(candidate, also_in_doubt))


def content(candidate: api.Candidate, also_in_doubt: Sequence[api.Candidate] = ()) -> RenderableType:
    """Its words above a table of facts. A look-alike that it may contradict is shown beside the words."""
    entry = candidate.entry
    if candidate.question:
        title = f"Ruled out: {entry.title}" if entry.state == "rejected" else entry.title
        facts = _asked(candidate, candidate.question)
        for number, other in enumerate(also_in_doubt):
            facts.add_row("" if number else "also in doubt", text(f"{other.target}  {other.entry.title}"))
        return Group(_words(title, entry.detail), Padding(facts, (1, 0)))
    conflicts_first = sorted(candidate.look_alikes, key=lambda other: not other.may_conflict)
    rival = next((other for other in conflicts_first if other.may_conflict or other.same_code), None)
    opening = _side_by_side(entry, rival) if rival else _words(entry.title, entry.detail)
    return Group(opening, Padding(_facts(candidate, rival), (1, 0), expand=False))


def _grid() -> Table:
    facts = Table.grid(padding=(0, 2))
    facts.add_column(style="dim", no_wrap=True)
    facts.add_column(overflow="fold")
    return facts


def _asked(candidate: api.Candidate, question: api.Question) -> Table:
    """Why the entry is in doubt, and the commit that did it."""
    facts = _grid()
    facts.add_row("entry", text(joined(" · ", candidate.target, still_true.about(candidate.entry, question))))
    facts.add_row(Text("in doubt", "not dim yellow"), text(candidate.reason, "yellow"))
    if not question.commit:
        facts.add_row("", text(still_true.NO_COMMIT))
        return facts
    subject, _, body = question.message.partition("\n")
    facts.add_row("changed by", text(still_true.commit_line(question)))
    facts.add_row("", _words(subject, body.strip()))
    if question.hunk:
        facts.add_row("in", text(question.path))
    for line in question.hunk:
        facts.add_row("", text(line, _DIFF_COLOURS.get(line[0], "dim")))
    if question.lesson:
        title, _, body = question.lesson.partition("\n")
        facts.add_row("its lesson", _words(title, "" if set(words(body)) <= set(words(question.message)) else body))
    return facts


def _facts(candidate: api.Candidate, rival: api.LookAlike | None) -> Table:
    entry = candidate.entry
    facts = _grid()
    if candidate.outdated:
        facts.add_row(Text("outdated", "not dim red"), text(candidate.why_outdated, "red"))
    if candidate.diff:
        for number, line in enumerate(candidate.diff):
            facts.add_row("" if number else "changes", text(line, _DIFF_COLOURS.get(line[0], "")))
    else:
        for name, value in entry.check.items():
            facts.add_row("check", text(f"{name} {value}"))
        for name, value in _fields(candidate).items():
            facts.add_row(name, text(value))
    for number, finding in enumerate(trial.findings(candidate)):
        facts.add_row("" if number else "tried", text(finding))
    if candidate.advice:
        facts.add_row(Text("dismiss?", "not dim yellow"), text(f"{_ADVISER}: {candidate.advice}", "yellow"))
    _add_rewording(facts, candidate)
    facts.add_row("from", text(joined(" · ", candidate.sources, entry.created, candidate.author)))
    paths = ", ".join(entry.paths) or "none"
    facts.add_row("paths", text(f"{paths} · served whatever the task" if entry.always else paths))
    if entry.symbols:
        facts.add_row("symbols", text(", ".join(entry.symbols)))
    facts.add_row("why", text(f"{candidate.reason} (confidence {candidate.confidence:.2f})"))
    if candidate.gain:
        facts.add_row("gain", text(candidate.gain))
    if stated := candidate.stated:
        facts.add_row("already", text(f"stated in {stated.file}:{stated.line}: {stated.words}"))
    for other in candidate.look_alikes:
        if other is not rival:
            facts.add_row("looks like", text(f"{_named(other)}  {other.title}"))
    if why := why_folded(candidate):
        facts.add_row("folded", text(why))
    for concern in candidate.concerns or []:
        if concern.condition not in ("advice", "outdated"):  # which have rows of their own
            facts.add_row(Text("not safe", "not dim yellow"), text(concern.detail, "yellow"))
    if candidate.safe:
        facts.add_row(Text("safe", "not dim green"), Text("it meets every condition", "green"))
    if (candidate.outdated or _quote_says_more(candidate)) and not _is_modelled(candidate):
        facts.add_row("quote", text(shorten(candidate.quote, 600), "italic"))
    return facts


def _is_modelled(candidate: api.Candidate) -> bool:
    return candidate.modelled and candidate.is_new


def _add_rewording(facts: Table, candidate: api.Candidate) -> None:
    """Who worded it, and all that the words came from, so that a claim without support can be seen at once."""
    if author := rewording.author(candidate):
        facts.add_row("worded by", text(author))
    original = candidate.original
    if original and rewording.was_reworded(candidate):
        # Its text was mostly cut from the quote, which follows, and is then not worth reading twice.
        said = set(words(original.detail))
        quoted = said and len(said - set(words(candidate.quote))) <= len(said) / 5
        detail = "(and the words of the quote)" if quoted else shorten(original.detail, 600)
        facts.add_row("original", text(joined("\n", original.title, detail)))
    if own := rewording.own_changes(candidate):
        facts.add_row("you set", text(own))
    if changed := rewording.changed_fields(candidate):
        facts.add_row("it had", text(changed))
    if _is_modelled(candidate):
        facts.add_row("quote", text(shorten(candidate.quote, 1200), "italic"))
    for (label, named), other in zip(rewording.regrouping(candidate), candidate.relatives, strict=True):
        facts.add_row(label, text(named))
        if other.relation == "merged":
            facts.add_row("", text(shorten(other.quote, 600), "italic"))


def _quote_says_more(candidate: api.Candidate) -> bool:
    """Whether a new entry leaves out over a tenth of the words of its source, which is then worth reading too."""
    if candidate.origin in ("file", "sweep") or not candidate.is_new:
        return False
    quoted = set(words(candidate.quote))
    left_out = quoted - set(words(candidate.entry.text))
    return len(left_out) > len(quoted) / 10


def _fields(candidate: api.Candidate) -> dict[str, str]:
    """The other fields that approval would write, so that nothing is approved unseen."""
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
    return Group(text(title, "bold"), text(body)) if body else text(title, "bold")


def _side_by_side(entry: api.Entry, rival: api.LookAlike) -> RenderableType:
    table = Table(box=box.MINIMAL, show_edge=False, pad_edge=False, expand=True, header_style="yellow")
    table.add_column("this candidate", ratio=1, overflow="fold")
    likeness = "may conflict with" if rival.may_conflict else "looks like"
    table.add_column(text(f"{likeness} {_named(rival)}"), ratio=1, overflow="fold")
    table.add_row(_words(entry.title, entry.body), _words(rival.title, shorten(rival.body, 600)))
    return table
