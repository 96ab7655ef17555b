"""The result of running the entries' checks on a change. A host's hook uses this module, so it imports little."""

from collections.abc import Iterator

from brain import api
from brain.model.text import counted
from brain.views.entries import brief, section

_WHOLE = 1200  # characters
_REASON = 600


def violations(found: "api.Checked") -> Iterator[str]:
    for violation in found.violations:
        if violation.path:
            yield f"{violation.path}:{violation.line}: {violation.text}"
            yield f"  {brief(violation.entry)}"
        else:  # the whole entry, as what to do instead may come last
            yield f"`{violation.text}` may not be run here. Do as this entry says instead:"
            yield f"  {brief(violation.entry, _WHOLE)}"


def undone(found: "api.Checked") -> Iterator[str]:
    for one in found.undone:
        yield f"{one.path}:{one.line}: undone: {one.text}"
        yield f"  {brief(one.entry, _REASON)}"


def refusal(found: "api.Checked") -> Iterator[str]:
    """Why an agent's edit or command is denied."""
    yield from violations(found)
    yield from undone(found)
    if found.undone:
        yield "To move that code to another file, write it there first. Within this file, move it in one edit."
        yield "If the entry no longer holds, tell the user."


def checked(found: "api.Checked") -> Iterator[str]:
    yield from violations(found)
    yield from undone(found)
    yield from section("Advice, from entries on this code", map(brief, found.advice))
    failed = counted(len(found.violations), "violation") if found.violations else "No violation"
    skipped = f" {len(found.skipped)} more could not be run." if found.skipped else ""
    files = counted(found.files, "changed file")
    if found.checks or found.skipped:
        yield f"{failed} of {counted(found.checks, 'check')} in {files}.{skipped}"
    elif not found.undone:
        yield f"No entry is undone in {files}, and none has a check." if found.files else "There is no change to check."
    if found.undone:
        outcome = "That fails the check." if found.undone_fails else "That is advice, and fails nothing."
        yield f"The change undoes {counted(len(found.undone), 'entry', 'entries')}. {outcome}"
