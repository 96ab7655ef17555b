"""What each tab lists. These run off the screen's thread, and call only the library."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from brain import api
from brain.model.entry import KINDS, guide_order
from brain.model.text import counted
from brain.views.entries import standing, state_name
from brain.views.plans import QUADRANTS
from brain.views.reviewer import Reviewer

TABS = ("queue", "all", *KINDS, "board", "health")
# These load whole, and `narrowed` searches their rows. The index searches the others.
UNINDEXED_TABS = ("queue", "board", "health")

Tone = Literal["good", "notable", "ended"]


@dataclass(frozen=True)
class Row:
    key: str  # an id; that of a heading or a check starts with a space, which no id does
    title: str
    item: "api.Candidate | api.Entry | api.Check | None" = None  # None for a heading
    note: str = ""  # a word in brackets before the title
    tone: Tone = "notable"
    depth: int = 0  # how far a plan's step is indented


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    summary: str
    if_empty: str = ""
    more: bool = False  # whether a higher limit would give more rows
    beside: "api.Board | api.Stats | None" = None
    warnings: list[str] = field(default_factory=list)


def load(project: "api.Project", tab: str, query: str, limit: int) -> Page:
    """The page of any tab but the queue."""
    if tab == "board":
        return _board(project)
    if tab == "health":
        return _health(project, limit)
    kind = None if tab == "all" else tab
    if query.strip():
        found = api.search(project, query, kind=kind, status="all", limit=limit)
        page = _entries(found, ("match", "matches"), "No entry matches.")
        return _on_path(project, path, kind, page) if (path := api.path_in(project, query)) else page
    if tab == "plan":
        plans = api.list_plans(project, everything=True)
        rows = [_row(plan, plans.depths[plan.id]) for plan in plans.entries]
        return Page(rows, counted(len(rows), "plan"), "No plans yet. `brain plan add` makes one.")
    # The guide and the glossary have an order of their own, so they are read whole and sorted here.
    found = api.list_entries(project, kind=kind, status="all", limit=None if tab in ("guide", "term") else limit)
    if tab == "guide":
        found.entries.sort(key=guide_order)
    elif tab == "term":
        found.entries.sort(key=lambda term: term.title.casefold())
    return _entries(found, ("entry", "entries"), f"No {kind or 'entry'} yet. Approved candidates appear here.")


def _on_path(project: "api.Project", path: str, kind: str | None, matches: Page) -> Page:
    """The search for a path: what `brain why` says of it, and below a heading the other matches."""
    rows = [_row(entry) for entry in api.why(project, project.root / path).entries if kind in (None, entry.kind)]
    summary = f"{counted(len(rows), 'entry applies', 'entries apply')} to {path}"
    applying = {row.key for row in rows}
    if others := [row for row in matches.rows if row.key not in applying]:
        rows += [Row(" others", "Other matches"), *others]
    return replace(matches, rows=rows, summary=summary)


def narrowed(rows: Iterable[Row], query: str) -> list[Row]:
    """The rows that hold every word of the query. This is the search of the `UNINDEXED_TABS`."""
    words = query.casefold().split()
    if not words:
        return list(rows)
    return [row for row in rows if row.item and all(word in _searchable(row) for word in words)]


def _searchable(row: Row) -> str:
    texts = [row.key, row.title, row.note]
    entry = row.item.entry if isinstance(row.item, api.Candidate) else row.item
    if isinstance(entry, api.Entry):
        texts += [entry.kind, entry.body, *entry.paths, *entry.source.values()]
    return " ".join(texts).casefold()


def _entries(found: "api.Entries", nouns: tuple[str, str], if_empty: str) -> Page:
    warnings = []
    if found.problems:
        warnings.append(f"{counted(len(found.problems), 'file is', 'files are')} not served: see Health.")
    summary = counted(len(found.entries) + found.omitted, *nouns)
    return Page([_row(entry) for entry in found.entries], summary, if_empty, found.omitted > 0, warnings=warnings)


def _row(entry: "api.Entry", depth: int = 0) -> Row:
    note, tone = _note(entry)
    return Row(entry.id, entry.title, entry, note, tone, depth)


def _note(entry: "api.Entry") -> tuple[str, Tone]:
    """How an entry stands, or else the one thing that is most worth knowing. A row has no room for more."""
    if entry.status != "active" or entry.expired:
        return ", ".join(standing(entry)), "ended"
    if entry.stale:
        return ", ".join([*standing(entry), "stale"]), "notable"
    if entry.alert:
        return entry.alert, "notable"
    if entry.state in ("done", "dropped"):
        return entry.state, "ended"
    return state_name(entry) or entry.label or "", "notable"


def _candidate_row(candidate: "api.Candidate") -> Row:
    if candidate.question:
        return Row(candidate.id, candidate.entry.title, candidate, "still true?", "notable")
    if candidate.outdated:
        return Row(candidate.id, candidate.entry.title, candidate, "outdated", "notable")
    if candidate.folded in ("old", "doubtful", "advised"):
        note = "dismiss?" if candidate.folded == "advised" else candidate.folded
        return Row(candidate.id, candidate.entry.title, candidate, note, "ended")
    if candidate.original and not candidate.safe:
        return Row(candidate.id, candidate.entry.title, candidate, "reworded" if candidate.modelled else "edited")
    if candidate.safe:
        return Row(candidate.id, candidate.entry.title, candidate, "safe", "good")
    if candidate.stated and candidate.action == "add":
        return Row(candidate.id, candidate.entry.title, candidate, "stated")
    return Row(candidate.id, candidate.entry.title, candidate, "" if candidate.action == "add" else candidate.action)


def queue(reviewer: Reviewer) -> Page:
    """The queue as the reviewer last saw it."""
    found = reviewer.queue.last_read
    rows = [_candidate_row(candidate) for candidate in reviewer.sitting.waiting.values()]
    summary = f"{len(rows)} waiting"
    if found.other_branches:
        summary += f", {found.other_branches} on other branches"
    return Page(rows, summary, f"Nothing to review. {found.why_empty}", warnings=found.warnings)


def _board(project: "api.Project") -> Page:
    board = api.plan_board(project)
    rows = []
    for name, heading in QUADRANTS.items():
        if plans := getattr(board, name):
            rows += [Row(f" {name}", heading), *map(_row, plans)]
    summary = counted(sum(row.item is not None for row in rows), "open plan")
    return Page(rows, summary, "No open plans. `brain plan add` makes one.", beside=board)


def _health(project: "api.Project", limit: int) -> Page:
    """The checks of `brain doctor`, failures first. Then each entry that needs attention, under one heading."""
    checks = sorted(api.doctor(project).checks, key=lambda check: check.ok)
    rows = [Row(" set-up", "Set-up")]
    for number, check in enumerate(checks):
        title = f"{check.name}: {check.detail}"
        rows.append(Row(f" {number}", title, check, "ok" if check.ok else "FAIL", "good" if check.ok else "notable"))
    try:
        stats = api.stats(project)
    except api.BrainError:  # the checks above say why
        return Page(rows, counted(sum(not check.ok for check in checks), "fault"))
    health = stats.health
    troubled = {"Code is gone": health.dead, "Stale": health.stale, "Open bugs": health.open_bugs}
    troubled |= {"Overdue or idle": health.neglected, "Expired": health.expired}
    listed: set[str] = set()
    more = False
    for heading, ids in troubled.items():
        unlisted = [id_ for id_ in ids if id_ not in listed]
        more = more or len(unlisted) > limit
        if shown := unlisted[:limit]:
            rows += [Row(f" {heading}", f"{heading} ({len(ids)})"), *map(_row, api.show(project, shown).entries)]
            listed.update(shown)
    return Page(rows, f"{health.sound} of {stats.active} sound", more=more, beside=stats)
