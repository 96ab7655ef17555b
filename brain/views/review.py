"""Candidates, and the decisions on them. An agent may read this text too, so it never suggests approving."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from brain import api
from brain.model.candidate import Fold
from brain.model.text import counted, one_line, shorten
from brain.views import rewording, still_true, trial
from brain.views.entries import joined, line, paths_and_symbols
from brain.views.sitting import Sitting, counted_folds, reasons, why_folded


def candidate_line(candidate: api.Candidate) -> str:
    text = line(candidate.id, candidate.entry)
    return text if candidate.action == "add" else f"{text} [{candidate.action} {candidate.target}]"


def already_stated(stated: api.Statement) -> str:
    return f"already stated in {stated.file}:{stated.line}: {stated.words}"


def _concerns(candidate: api.Candidate) -> Iterator[str]:
    for concern in candidate.concerns or []:
        why = f": {candidate.advice}" if concern.condition == "advice" else ""
        yield f"    not safe: {concern.detail}{why}"


def _reworded(candidate: api.Candidate) -> Iterator[str]:
    if not candidate.modelled:
        return
    yield f"worded by {rewording.author(candidate)}"
    if candidate.original and rewording.was_reworded(candidate):
        yield f"original: {shorten(one_line(joined(' · ', candidate.original.title, candidate.original.detail)), 300)}"
    if changed := rewording.changed_fields(candidate):
        yield f"it had: {changed}"
    yield f"quote: {shorten(one_line(candidate.quote), 600)}"
    yield from (f"{label} {said}" for label, said in rewording.regrouping(candidate))


def _described(candidate: api.Candidate) -> Iterator[str]:
    """A candidate's line, then what it would write, where it comes from, and what speaks against it."""
    if candidate.question:
        yield from still_true.listed(candidate, candidate.question)
        return
    entry = candidate.entry
    if candidate.diff:
        details = list(candidate.diff)
    else:
        details = entry.detail.split("\n") + [f"check: {name} {value}" for name, value in entry.check.items()]
    details += [f"tried: {finding}" for finding in trial.findings(candidate)]
    if candidate.action != "add":
        details.append(f"because {candidate.reason}")
    if candidate.gain:
        details.append(f"gain: {candidate.gain}")
    code = paths_and_symbols(entry)
    details.append(
        joined(" · ", candidate.sources, code, "always" if entry.always else "", "safe" if candidate.safe else "")
    )
    details += _reworded(candidate)
    if why := why_folded(candidate):
        details.append(f"folded: {why}")

    yield candidate_line(candidate)
    yield from (f"    {detail}" for detail in details if detail)
    if candidate.stated:
        yield f"    {already_stated(candidate.stated)}"
    yield from _concerns(candidate)
    for other in candidate.look_alikes:
        yield f"    {_likeness(other)} {other.id}: {other.title}"


def _likeness(other: api.LookAlike) -> str:
    if other.may_conflict:
        return "may conflict with"
    return "looks like, on the same code," if other.same_code else "looks like"


def other_branches(found: api.Review) -> Iterator[str]:
    if found.other_branches:
        yield f"{counted(found.other_branches, 'more waits', 'more wait')} on other branches (--all-branches)."


def queue(found: api.Review, *, unfold: bool = False) -> Iterator[str]:
    sitting = Sitting(unfolded=unfold)
    sitting.update(found.candidates)
    for candidate in sitting.in_view:
        yield from _described(candidate)
        yield ""
    if found.candidates:
        safe = sum(candidate.safe for candidate in found.candidates)
        yield f"{len(found.candidates)} waiting, {safe} safe. A person decides with `brain review` in a terminal."
        if count := sitting.count():
            yield f"{count} --unfold shows them."
    elif found.why_empty:
        yield "Nothing to review."
        yield found.why_empty
    else:
        yield "No waiting candidate matches."
    yield from other_branches(found)


def _merged_in(candidate: api.Candidate) -> Iterator[str]:
    for other in candidate.relatives:
        if other.relation == "merged":
            yield f"    with {other.id}, which was merged into it: {other.title}"


def dismissed(found: api.Review) -> Iterator[str]:
    for candidate in found.candidates:
        yield candidate_line(candidate)
        yield from _merged_in(candidate)
    yield "`brain undo ID` puts one back in the queue." if found.candidates else "No candidate has been dismissed."


def approved(result: api.Promotion, *, with_arrival: bool = False) -> Iterator[str]:
    """What became of the candidates that were to be approved, and what there is to commit."""
    for entry in result.entries:
        yield f"approved  {line(entry.id, entry)}"
        if with_arrival:
            yield from _arrival(entry)
    yield from _not_written(result)
    yield from _folded_too("approved", result.folded)
    yield from _to_commit(result, "Wrote")


def turned_down(candidates: list[api.Candidate], to_commit: str = "") -> Iterator[str]:
    for candidate in candidates:
        yield f"dismissed  {candidate_line(candidate)}"
        yield from _merged_in(candidate)
    yield from _folded_too("dismissed", counted_folds(candidates))
    if not candidates:
        yield "Nothing to dismiss."
    elif to_commit:
        yield from ("", "To keep dismissals in other clones too:", f"    {to_commit}")


def _folded_too(verb: str, folded: Mapping[Fold, int]) -> Iterator[str]:
    """A selection takes what review had folded away, which the person may never have seen."""
    if folded:
        yield f"This also {verb} {sum(folded.values())} that review folds away: {reasons(folded)}."
        yield "`brain undo` takes it all back, and `brain undo ID` one."


def original_restored(candidate: api.Candidate) -> Iterator[str]:
    yield f"as it was captured  {candidate_line(candidate)}"


def changed(result: api.Promotion, verb: str, *, with_links: bool = False) -> Iterator[str]:
    """Like `approved`, for a person's own change to entries. `verb` opens each entry's line."""
    for entry in result.entries:
        yield f"{verb}  {line(entry.id, entry)}"
        if verb == "edited" and len(result.entries) == 1:
            yield from _arrival(entry)
        if with_links and entry.links:
            yield "    " + "; ".join(f"{relation} {', '.join(ids)}" for relation, ids in entry.links.items())
    yield from _not_written(result)
    yield from _to_commit(result, "Changed")


def _arrival(entry: api.Entry) -> Iterator[str]:
    from brain.model.arrival import arrives_with  # slow to import

    if said := arrives_with(entry):
        yield f"    comes with {said}"


def _not_written(result: api.Promotion) -> Iterator[str]:
    yield from map(already_approved, result.already)
    for candidate in result.skipped:
        yield f"skipped   {candidate_line(candidate)}"
        yield from _concerns(candidate)
    for refusal in result.refused:
        yield f"refused   {refusal.id}: {refusal.reason}"
    if not all(candidate.is_for_bulk for candidate in result.skipped):
        yield "What is outdated is decided only by its id, or on its card in `brain review`."
    if len(result.skipped) > 3:  # the approved ones may have scrolled out of sight
        yield f"Approved {len(result.entries)}; {len(result.skipped)} wait for `brain review`."
    if not (result.entries or result.already or result.skipped or result.refused):
        yield result.held_back or "Nothing to approve."


def _to_commit(result: api.Promotion, verb: str) -> Iterator[str]:
    if result.files:
        written = f"{verb} {counted(len(result.files), 'file')} in .brain/."
        yield ""
        yield from [written] if result.ignored else [f"{written} To commit:", f"    {result.to_commit}"]
    if result.exported:
        yield exported_again(result.exported)


def already_approved(candidate: api.Candidate) -> str:
    return f"{candidate.id} is already approved."


def exported_again(files: list[str]) -> str:
    """Names the files that the `export` setting rewrote after a change."""
    return f"Exported again, and also to commit: {', '.join(files)}"


def undone(result: api.Undone) -> Iterator[str]:
    yield from (f"waiting again  {candidate_line(candidate)}" for candidate in result.candidates)
    yield from (f"undone  {change}" for change in result.changes)
    if not result.candidates and not result.changes:
        yield "Nothing to undo."
    yield from (f"took back the change to {file}" for file in result.files)
    yield from (f"exported {file} again" for file in result.exported)


def restored(entries: list[api.Entry], waiting: list[str], *, to_commit: str) -> Iterator[str]:
    for entry in entries:
        yield f"restored  {line(entry.id, entry)}"
    for id_ in waiting:
        yield f"{id_} has changed since, or is not on this branch. Its lost change waits in `brain review`."
    if not entries and not waiting:
        yield "No entry is lost."
    if to_commit:
        yield from ("", "To commit:", f"    {to_commit}")
