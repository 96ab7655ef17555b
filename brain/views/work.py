"""Plans, threads, claims, constraints and skills."""

import time
from collections.abc import Iterator
from pathlib import Path

from brain import api
from brain.model.dates import ago, span
from brain.model.text import counted, shorten

QUADRANTS = {
    "do_now": "Urgent and important",
    "schedule": "Important",
    "quick": "Urgent",
    "later": "Neither",
    "deferred": "Deferred",
    "memos": "Memos",
}
_MARKS = {"started": ">", "done": "x", "dropped": "-", "deferred": "z", "memo": "·"}
_PARTS = {"next": "Next", "decisions": "Decisions", "findings": "Findings", "changes": "Changes", "notes": "Notes"}


def plan_notes(plan: "api.Entry") -> list[str]:
    when = plan.due and f"{'until' if plan.state == 'deferred' else 'due'} {plan.due}"
    return [note for note in (plan.state != "memo" and plan.state, when, *plan.flags) if note]


def _plan(plan: "api.Entry", *more: str, depth: int = 0) -> str:
    notes = "; ".join(filter(None, [*more, *plan_notes(plan), plan.project and Path(plan.project).name]))
    return f"{plan.id:8}  {'  ' * depth}[{_MARKS.get(plan.state or '', ' ')}] {plan.title}" + f"  ({notes})" * bool(
        notes
    )


def plans(found: "api.PlanList") -> Iterator[str]:
    for plan in found.entries:
        yield _plan(
            plan, "urgent" * plan.urgent, "important" * (plan.importance == "high"), depth=found.depths[plan.id]
        )
    yield from ["No open plans."] * (not found.entries)


def board(found: "api.Board") -> Iterator[str]:
    for number, (name, heading) in enumerate(QUADRANTS.items()):
        if (some := getattr(found, name)) or number < 4:
            yield from (f"{heading} ({len(some)})", *(f"  {_plan(plan)}" for plan in some))


def threads(found: "list[api.Thread]", *, folders: bool = False) -> Iterator[str]:
    for one in found:
        ended = "closed" if one.closed else "" if one.live else "expired"
        facts = [ended, one.branch, ago(one.updated), one.host, one.folder * folders]
        yield f"{one.id}  {shorten(one.task, 70)}  ({', '.join(filter(None, facts))})"
    yield from ["No threads."] * (not found)


def thread(found: "api.Thread") -> Iterator[str]:
    yield f"- [{found.id}] working notes: {found.task} (unreviewed, not memory)"
    facts = [
        found.branch and f"on {found.branch}",
        f"in {found.folder}",
        f"from {found.host}",
        found.file and f"synced to {found.file}",
    ]
    yield f"  Started {ago(found.started)}, {', '.join(filter(None, facts))}."
    yield from (f"  {line}" for line in found.summary.splitlines())
    for part, heading in _PARTS.items():
        if said := getattr(found, part):
            yield from (f"  {heading}:", *("  - " + text.replace("\n", "\n    ") for text in said))


def saved(found: "api.ThreadSaved", verb: str = "Saved") -> Iterator[str]:
    yield f"{verb} thread {found.thread.id}: {found.thread.task}" + f" (digest in {found.thread.file})" * bool(
        found.thread.file
    )
    if found.candidates:
        yield f"Proposed {counted(len(found.candidates), 'decision')} for a person's review."


def claimed(found: "api.Claims") -> Iterator[str]:
    yield from (f"Claimed {claim.path} for {span(claim.expires - time.time())}." for claim in found.claims)
    yield from [*(f"{claim}." for claim in found.conflicts), "Nothing was claimed."] if found.conflicts else []


def released(found: "api.Claims") -> Iterator[str]:
    yield from (f"Released {claim.path}." for claim in found.claims)
    yield from (f"Not yours to release: {claim}." for claim in found.conflicts)
    yield from ["You hold no such claim."] * (not found.claims and not found.conflicts)


def claims(found: "api.Claims") -> Iterator[str]:
    yield from [str(claim) for claim in found.claims] or ["Nothing is claimed."]


def constraints(found: "list[api.Constraint]") -> Iterator[str]:
    for one in found:
        only = f", in session {one.session}" if one.session else ""
        yield f"{one.id}  {one}  (for {span(one.expires - time.time())}{only})"
    yield from ["No constraints."] * (not found)


def skills(found: "api.SkillPlan") -> Iterator[str]:
    yield from found.lines() or ["No preference bears on this task."]


def feedback(found: "api.Feedback") -> Iterator[str]:
    yield f"Noted for {found.about}: {', '.join(f'{verdict} {count}' for verdict, count in found.tally.items())}."
    for one in found.candidates:
        yield f"Proposed for a person's review: [{one.id}] {one.action} {one.entry.title} ({one.reason})"
