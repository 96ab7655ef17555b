"""Candidates, and decisions on them, as text for a person. An agent may read it too, so it never suggests approving."""

from __future__ import annotations  # naming a result of the library would import its module

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from brain import api
from brain.model.entry import describe_source
from brain.model.text import counted, shorten
from brain.views.entries import line
from brain.views.review_keys import COMMIT_HINT


def candidate_line(candidate: api.Candidate) -> str:
    return line(candidate.id, candidate.entry) + (
        "" if candidate.action == "add" else f" [{candidate.action} {candidate.target}]"
    )


def _concerns(candidate: api.Candidate) -> Iterator[str]:
    return (f"    not safe: {concern.detail}" for concern in candidate.concerns or [])


def _described(candidate: api.Candidate) -> Iterator[str]:
    entry = candidate.entry
    yield candidate_line(candidate)
    where = [
        candidate.sources,
        ", ".join([*entry.paths, *entry.symbols]),
        "safe" if candidate.safe else "",
    ]
    checks = [f"check: {name} {value}" for name, value in entry.check.items() if not candidate.diff]
    why = f"because {candidate.reason}" if candidate.action != "add" else ""
    yield from (
        f"    {text}"
        for text in (*(candidate.diff or entry.detail.split("\n")), *checks, why, " · ".join(filter(None, where)))
        if text
    )
    yield from _concerns(candidate)
    for other in candidate.look_alikes:
        verb = "may conflict with" if other.may_conflict else "looks like" + ", on the same code," * other.same_code
        yield f"    {verb} {other.id}: {other.title}"


def elsewhere(review: api.Review) -> list[str]:
    count = review.other_branches
    return [f"{counted(count, 'more waits', 'more wait')} on other branches (--all-branches)."] if count else []


def review(found: api.Review) -> Iterator[str]:
    for candidate in found.candidates:
        yield from (*_described(candidate), "")
    if found.candidates:
        safe = sum(candidate.safe for candidate in found.candidates)
        yield f"{len(found.candidates)} waiting, {safe} safe. A person decides with `brain review` in a terminal."
    else:
        yield from ["Nothing to review.", found.why_empty] if found.why_empty else ["No waiting candidate matches."]
    yield from elsewhere(found)


def dismissed(found: api.Review) -> Iterator[str]:
    yield from map(candidate_line, found.candidates)
    yield "`brain undo ID` puts one back in the queue." if found.candidates else "No candidate has been dismissed."


def _proposed(candidates: list[api.Candidate], *, explain: bool) -> Iterator[str]:
    for candidate in candidates:
        yield candidate_line(candidate)
        if explain:
            worded = ", worded by the model" if candidate.modelled else ""
            why = f"{candidate.reason} (confidence {candidate.confidence:.2f}{worded})"
            yield f"    {describe_source(candidate.entry.source)}: {why}"


def _passed_over(passed_over: list[api.PassedOver]) -> Iterator[str]:
    for passed in passed_over:
        name = passed.source[:10] if passed.subject else passed.source
        yield f"passed over {name}  {shorten(passed.subject, 60)}"
        yield f"    {passed.reason}"


def learned(result: api.Learned, *, explain: bool = False) -> Iterator[str]:
    yield from _proposed(result.candidates, explain=explain)
    yield from _passed_over(result.passed_over if explain else [])
    if result.commits:
        earlier = f" ({result.read:,} new)" if result.read < result.commits else ""
        undone = f", and dropped {counted(result.undone, 'lesson')} that later commits undid" if result.undone else ""
        yield f"Read {result.commits:,} commit{'' if result.commits == 1 else 's'}{earlier}{undone}."
    if result.dry_run:
        yield f"Found {counted(len(result.candidates), 'candidate')}; a dry run queues nothing."
    elif result.candidates and result.more:
        yield f"Queued the best {len(result.candidates)} for `brain review`. Run this again afterwards for more."
    elif result.candidates:
        yield f"Queued {counted(len(result.candidates), 'candidate')} for `brain review`."
    elif not result.waiting:
        yield "Found nothing new."
    if result.waiting:
        yield f"{result.waiting} of the best already wait in `brain review`; a higher --limit gives more."


def captured(result: api.Captured, *, explain: bool = False) -> Iterator[str]:
    yield from _proposed(result.candidates, explain=explain)
    if explain and (result.candidates or len(result.passed_over) > 1):
        yield from _passed_over(result.passed_over)
    if len(result.passed_over) == 1 and not result.candidates and not result.known:
        [passed] = result.passed_over
        name = (
            "the text" if passed.source == "text" else passed.source[:10] if passed.source.isalnum() else passed.source
        )
        yield f"Nothing in {name}: {passed.reason}."
        return
    yield from _totals(result)
    if result.passed_over:
        yield f"{len(result.passed_over)} gave nothing" + ("." if explain else "; --explain says why.")


def _totals(result: api.Captured) -> Iterator[str]:
    standings = Counter(candidate.standing for candidate in result.candidates)
    if result.dry_run:
        yield f"Found {counted(len(result.candidates), 'candidate')}; a dry run queues nothing."
    elif standings["waiting"]:
        yield f"Queued {counted(standings['waiting'], 'candidate')} for `brain review`."
    if standings["approved"] and not result.dry_run:
        yield f"Promoted {standings['approved']} automatically, for this clone. `brain undo` takes that back."
    known = Counter(candidate.standing for candidate in result.known)
    if len(result.known) == 1:
        yield f"Already {result.known[0].standing}: {result.known[0].id}  {result.known[0].entry.title}"
    elif known:
        yield f"Already known: {', '.join(f'{count} {standing}' for standing, count in known.items())}."


def imported(result: api.Captured) -> Iterator[str]:
    """Under the name of each file."""
    for file, found in groupby(result.candidates, lambda candidate: candidate.entry.source.get("file")):
        yield from (f"{file}", *(f"  {candidate_line(candidate)}" for candidate in found))
    yield from (f"Nothing in {passed.source}: {passed.reason}." for passed in result.passed_over)
    yield from _totals(result) if result.candidates or result.known else []


def swept(result: api.Swept) -> Iterator[str]:
    for candidate in result.candidates:
        yield from (candidate_line(candidate), *(f"    {text}" for text in (candidate.reason, *candidate.diff)))
    yield from _totals(result) if result.candidates or result.known else []
    yield f"Checked {counted(result.entries_checked, 'entry', 'entries')}."


def promotion(result: api.Promotion, verb: str = "approved") -> Iterator[str]:
    for entry in result.entries:
        yield f"{verb}  {line(entry.id, entry)}"
        links = [f"{relation} {', '.join(ids)}" for relation, ids in entry.links.items()]
        yield from [f"    {'; '.join(links)}"] * (bool(links) and verb in ("successor", "linked", "defined"))
    yield from (f"{candidate.id} is already approved." for candidate in result.already)
    for candidate in result.skipped:
        yield from (f"skipped   {candidate_line(candidate)}", *_concerns(candidate))
    yield from (f"refused   {refusal.id}: {refusal.reason}" for refusal in result.refused)
    yield from [f"Approved {len(result.entries)}; {len(result.skipped)} wait for `brain review`."] * (
        len(result.skipped) > 3
    )
    if not (result.entries or result.already or result.skipped or result.refused):
        yield result.held_back or "Nothing to approve."
    if result.files:
        yield from (
            "",
            f"{'Wrote' if verb == 'approved' else 'Changed'} {counted(len(result.files), 'file')} in .brain/. To "
            f"commit:",
            f"    {COMMIT_HINT}",
        )
    if result.exported:
        yield f"Exported again, and also to commit: {', '.join(result.exported)}"


def undone(result: api.Undone) -> Iterator[str]:
    yield from (f"waiting again  {candidate_line(c)}" for c in result.candidates)
    yield from (f"undone  {change}" for change in result.changes)
    yield from ["Nothing to undo."] * (not result.candidates and not result.changes)
    yield from (f"took back the change to {file}" for file in result.files)
    yield from (f"exported {file} again" for file in result.exported)


def migrated(result: api.Migrated) -> Iterator[str]:
    if result.moved_to:
        yield f"{'Would move' if result.dry_run else 'Moved'} {result.tool}'s .brain/ to {result.moved_to}/, unchanged."
    yield from list(imported(result)) or [f"Found no entries of {result.tool}."]
    yield from result.advice
