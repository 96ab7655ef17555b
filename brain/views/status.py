"""How things stand: what `status`, `stats` and `doctor` print."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Iterator

from brain import api
from brain.hosts.table import HOSTS
from brain.model.text import counted, shorten

_WIDTH = 70  # what a terminal of 80 columns leaves for a row's value
_SCREEN = 23  # rows, which leaves one for the prompt
_MOST_NOISY = 3
_MOST_DENYING = 2
# What a candidate comes from, where the plural of its origin's name would not say it.
_SOURCES = {
    "file": "rule files",
    "private-memory": "agents' own memory",
    "pull-request": "pull requests",
    "feedback": "feedback",
}


def status(report: api.StatusReport) -> Iterator[str]:
    """A row for each thing that there is something to say about."""
    if not report.set_up:
        yield f"brain is not set up in {report.root}."
        yield report.next
        return
    kinds = ", ".join(counted(count, kind) for kind, count in report.kinds.items())
    rows = {
        "preset": report.workflow,
        "hooks": _hooks(report),
        "agents": ", ".join(_host(report, host) for host in report.hosts)
        or "none is connected: brain setup --agent NAME",
        "upgrade": f"\n{'':13}".join(filter(None, [report.hook_update, *report.host_updates])),
        "exports": f"\n{'':13}".join(report.outdated_exports),
        "entries": f"{report.active} active: {kinds}" if kinds else f"{report.active} active",
        "queue": _queue(report),
        "approved": _approval_rates(report),
        "unread": counted(report.unread_commits, "commit") + " that no hook saw (`brain learn --new`)"
        if report.unread_commits
        else "",
        "uncommitted": counted(len(report.uncommitted), "entry file") if report.uncommitted else "",
        "automatic": f"in this clone only: {' '.join(report.unshared)}" if report.unshared else "",
        "lost": " ".join(report.lost),
        "broken": counted(len(report.problems), "file") + ", not served" if report.problems else "",
        "next": report.next,
    }
    yield from (f"{name:12} {value}" for name, value in rows.items() if value)


def _hooks(report: api.StatusReport) -> str:
    if report.hooks == "ok":
        return "working"
    if report.hooks == "off":
        return "off"
    return f"not working: {'; '.join(report.hook_faults)}"


def _host(report: api.StatusReport, host: str) -> str:
    name = HOSTS[host].name
    if count := report.host_loads.get(host):
        return f"{name} (loads {counted(count, 'entry', 'entries')} itself)"
    return name


def _queue(report: api.StatusReport) -> str:
    text = f"{report.waiting} waiting"
    if report.waiting:
        text += f" ({report.safe} safe)"
    if folded := sum(report.folded.values()):
        text += f": {report.waiting - folded} to review now, {folded} folded"
    if report.other_branches:
        text += f"; {report.other_branches} on other branches"
    if report.dismissed:
        text += f"; {report.dismissed} dismissed"
    return text


def _approval_rates(report: api.StatusReport | api.Stats) -> str:
    """As in "15 of 20 from commits, 3 of 3 from rule files"."""
    return ", ".join(
        f"{tally.approved} of {tally.approved + tally.dismissed} from {_SOURCES.get(origin, f'{origin}s')}"
        for origin, tally in report.approval.items()
    )


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def stats(found: api.Stats, *, for_agent: bool = False) -> Iterator[str]:
    """Rows of a name and a value, on one screen. A row without a name continues the one above it.

    An agent is not shown the commands that narrow an entry, since they count as a person's.
    """
    rows = [
        ("entries", _counts(found.statuses) or "none"),
        ("kinds", _counts(found.kinds)),
        ("scopes", _counts(found.scopes)),
        ("links", str(found.links or "")),
        ("queue", _counts(found.queue) or "empty"),
        ("approved", _approval_rates(found)),
        ("", f"{found.unreviewed} promoted without a person, and not counted here" if found.unreviewed else ""),
        ("health", f"{found.health.sound} of {found.active} sound"),
    ]
    for trouble, ids in vars(found.health).items():
        if trouble != "sound" and ids:
            rows.append(("", f"{len(ids)} {trouble.replace('_', ' ')}: {shorten(' '.join(ids), 60)}"))
    use = found.use
    period = f"{counted(use.conversations, 'conversation')} of the last {use.days} days"
    rows.append(("use", f"{use.served} served and {use.never_served} not, in {period}"))
    closing = [*_denied(found), ("feedback", _counts(use.feedback)), *_noisy(found.noisy, for_agent=for_agent)]
    if found.cost:
        rows += _cost(found.cost)
        room = _SCREEN - sum(bool(value) for _, value in [*rows, *closing])
        rows += _costliest(found.cost.costliest[: max(1, room // 2)])
    else:  # version 0.1.0 recorded only that an entry was served
        rows += [("", f"{one.conversations}× {one.id} {shorten(one.title, 56)}") for one in use.most_served]
    yield from (f"{name:9} {value}" for name, value in [*rows, *closing] if value)


def _cost(cost: api.Cost) -> Iterator[tuple[str, str]]:
    always = f", plus {cost.always:,} for `always`" if cost.always else ""
    yield "cost", f"tokens a conversation: median {cost.median:,}, worst {cost.worst:,}{always}"
    if not cost.worst:
        return
    yield "", f"worst: brain journal --session {shlex.quote(cost.worst_session)}"
    moments = cost.moments.values()
    table = {
        "": list(cost.moments),
        "whole": [f"{one.whole:,}" for one in moments],
        "by title": [f"{one.by_title:,}" for one in moments],
        "tokens": [f"{one.tokens:,}" for one in moments],
    }
    for name, cells in table.items():
        yield "" if name else "served", f"{name:8}" + "".join(f"{cell:>10}" for cell in cells)


def _costliest(entries: list[api.Costly]) -> Iterator[tuple[str, str]]:
    for number, one in enumerate(entries):
        yield "" if number else "costliest", shorten(f"{one.id} {one.title}", _WIDTH)
        yield "", "  " + shorten(f"{one.tokens:,} tokens, {one.whole + one.by_title}×: {one.why}", _WIDTH - 2)


def _denied(found: api.Stats) -> Iterator[tuple[str, str]]:
    for number, one in enumerate(found.denied[:_MOST_DENYING]):
        yield "" if number else "denied", shorten(f"{one.times}× by {one.id} {one.title}", _WIDTH)
    if rest := found.denied[_MOST_DENYING:]:
        yield "", f"{sum(one.times for one in rest)}× by {counted(len(rest), 'other entry', 'other entries')}"


def _noisy(entries: list[api.Noisy], *, for_agent: bool) -> Iterator[tuple[str, str]]:
    for number, one in enumerate(entries[:_MOST_NOISY]):
        counts = f"(irrelevant {one.irrelevant}× in {one.conversations} conversations)"
        yield "" if number else "narrow", f"{shorten(f'{one.id} {one.title}', _WIDTH - len(counts) - 1)} {counts}"
        if not one.proposal:
            yield "", "  a proposal to narrow it was dismissed"
        elif for_agent:
            yield "", f"  for a person to decide: {one.proposal}"
        elif len(one.proposal) + len(one.command) + 4 <= _WIDTH:
            yield "", f"  {one.proposal}: {one.command}"
        else:
            yield "", f"  {one.proposal}:"
            yield "", f"  {one.command}"
    if len(entries) > _MOST_NOISY:
        yield "", f"and {len(entries) - _MOST_NOISY} more, with their proposals, in `brain stats --format json`"


def doctor(diagnosis: api.Diagnosis) -> Iterator[str]:
    """Each check, with its remedy if it failed. Those of several projects come under each project's name."""
    project = ""
    for check in diagnosis.checks:
        if check.project != project:
            project = check.project
            yield project
        verdict = "due" if check.due else "ok" if check.ok else "FAIL"
        yield f"{verdict:5} {check.name:9} {check.detail}"
        if check.fix:
            yield textwrap.indent(check.fix, " " * 16)
