"""What a capture found and queued, and what it passed over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from brain import api
from brain.model.entry import describe_source
from brain.model.text import counted, shorten
from brain.views.review import already_stated, candidate_line


def _proposed(candidates: list[api.Candidate], *, explain: bool) -> Iterator[str]:
    for candidate in candidates:
        yield candidate_line(candidate)
        if explain:
            worded = ", worded by the model" if candidate.modelled else ""
            why = f"{candidate.reason} (confidence {candidate.confidence:.2f}{worded})"
            yield f"    {describe_source(candidate.entry.source)}: {why}"
            if candidate.stated:
                yield f"    {already_stated(candidate.stated)}"


def _passed_over(passed_over: list[api.PassedOver]) -> Iterator[str]:
    for passed in passed_over:
        name = passed.source[:10] if passed.subject else passed.source  # only a commit has a subject
        yield f"passed over {name}  {shorten(passed.subject, 60)}"
        yield f"    {passed.reason}"


def _source_name(passed: api.PassedOver) -> str:
    """`source` is the word "text", a commit's hash, or a file's path."""
    if passed.source == "text":
        return "the text"
    return passed.source[:10] if passed.source.isalnum() else passed.source


def _dry_run(candidates: list[api.Candidate]) -> str:
    return f"Found {counted(len(candidates), 'candidate')}; a dry run queues nothing."


def learned(result: api.Learned, *, explain: bool = False) -> Iterator[str]:
    yield from _proposed(result.candidates, explain=explain)
    if explain:
        yield from _passed_over(result.passed_over)
    if result.commits or result.pull_requests is not None:
        total, noun = (result.commits, "commit") if result.commits else (result.pull_requests or 0, "pull request")
        earlier = f" ({result.read:,} new)" if result.read < total else ""
        undone = f", and dropped {counted(result.undone, 'lesson')} that later commits undid" if result.undone else ""
        yield f"Read {total:,} {noun}{'' if total == 1 else 's'}{earlier}{undone}."
    elif result.new_only:
        yield "No commit is new. Without --new, this reads the whole history."
        return
    if result.older:
        yield 'There are older ones: --since "2 years ago" goes further back.'
    if result.corroborated:
        yield f"{counted(result.corroborated, 'waiting candidate')} gained evidence."
    if result.dry_run:
        yield _dry_run(result.candidates)
    elif result.candidates and result.more:
        again = "Run this without --new" if result.new_only else "Run this again"
        yield f"Queued the best {len(result.candidates)} for `brain review`. {again} afterwards for more."
    elif result.candidates:
        yield f"Queued {counted(len(result.candidates), 'candidate')} for `brain review`."
    elif not result.waiting:
        yield "Found nothing new."
    if result.waiting:
        more = "; a higher --limit gives more" if result.more else ""
        yield f"{result.waiting} of the best already wait in `brain review`{more}."


def captured(result: api.Captured, *, explain: bool = False) -> Iterator[str]:
    yield from _proposed(result.candidates, explain=explain)
    if explain and (result.candidates or len(result.passed_over) > 1):
        yield from _passed_over(result.passed_over)
    if len(result.passed_over) == 1 and not result.candidates and not result.known:
        # One source gave nothing, so its reason is the whole answer, with or without `explain`.
        [passed] = result.passed_over
        yield f"Nothing in {_source_name(passed)}: {passed.reason}."
        return
    yield from totals(result)
    if result.passed_over:
        yield f"{len(result.passed_over)} gave nothing" + ("." if explain else "; --explain says why.")


def totals(result: api.Captured) -> Iterator[str]:
    """How many candidates were queued, promoted at once, or known already."""
    standings = Counter(candidate.standing for candidate in result.candidates)
    if result.dry_run:
        yield _dry_run(result.candidates)
    elif standings["waiting"]:
        yield f"Queued {counted(standings['waiting'], 'candidate')} for `brain review`."
    if standings["approved"] and not result.dry_run:
        yield f"Promoted {standings['approved']} automatically, for this clone. `brain undo` takes that back."
    if len(result.known) == 1:
        [only] = result.known
        yield f"{only.known_as}: {only.id}  {only.entry.title}"
    elif result.known:
        known = Counter("lost (see `brain restore`)" if one.lost else one.standing for one in result.known)
        yield f"Already known: {', '.join(f'{count} {standing}' for standing, count in known.items())}."
