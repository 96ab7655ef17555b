"""Commands that run the entries' checks on a change."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from brain import api
from brain.cli import output, reads
from brain.views import check as views

BLOCKED = 3  # the exit code by which hooks/pre-commit tells a failed check from a failed brain


def check(
    revisions: Annotated[
        str | None, typer.Argument(metavar="RANGE", help="A range of commits. Without one, all that is not committed.")
    ] = None,
    staged: Annotated[bool, typer.Option("--staged", help="Only what is staged.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Also exit 1 if a check could not be run.")] = False,
    fail_on_undone: Annotated[
        bool, typer.Option("--fail-on-undone", help="Also exit 1 if the change undoes an entry.")
    ] = False,
    form: Annotated[Literal["text", "json", "sarif"], typer.Option("--format", help="How to print it.")] = "text",
) -> None:
    """After a change: run the entries' checks, and name what it undoes.

    An entry has a check if it was given --forbid or --requires. The exit code is 1 if one fails.
    """
    reads.check(revisions, staged, strict, fail_on_undone, form)


def guard_commit(always: bool = False) -> None:
    """What hooks/pre-commit runs."""
    project = api.open_project()
    try:
        project.places.check_on_disk()
    except api.BrainError as error:  # the hook hides our errors, and this one must not go unseen
        output.say(f"brain: {error}")
        return
    checks, undone = (
        "commits" in str(api.config(project, name).settings[name].value) for name in ("enforce", "enforce_undone")
    )
    if not (always or checks or undone):
        return
    found = api.check(project, staged=True, fail_on_undone=undone)
    if not (always or checks):
        found = replace(found, violations=[])
    output.say(*(f"brain: {warning}" for warning in found.warnings), *views.violations(found), *views.undone(found))
    if found.violations:
        output.say("brain: this commit fails the repository's checks.")
    elif found.failed:
        output.say("brain: this commit undoes an entry. If that no longer holds, retire it first.")
    if found.failed:
        raise typer.Exit(BLOCKED)
