"""Commands that move entries between scopes, and hand them to the team."""

from collections.abc import Iterator
from typing import Annotated

import typer

from brain import api
from brain.cli import output, queue_views
from brain.cli.commands.curating import done
from brain.cli.options import Form
from brain.model.text import counted
from brain.views.entries import line


def move(
    to: Annotated[str, typer.Option(metavar="SCOPE", help="repo, clone or user.")],
    ids: Annotated[list[str] | None, typer.Argument(metavar="ID", help="Ids, unique prefixes or labels.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="All of another scope.")] = False,
    source: Annotated[
        str | None, typer.Option("--from", metavar="SCOPE", help="For --all; by default the other of repo and clone.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would move.")] = False,
    form: Form = "text",
) -> None:
    """Move entries to another scope, with their ids and links."""
    result = api.move(api.open_project(), ids or [], to=to, everything=everything, source=source, dry_run=dry_run)
    done(result, "would move" if dry_run else "moved", form)


def share(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="Entries of other scopes, or waiting candidates.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="All of this clone's entries, too.")] = False,
    candidates: Annotated[bool, typer.Option("--candidates", help="The waiting candidates, too.")] = False,
    form: Form = "text",
) -> None:
    """Stage entries and dismissals for a pull request."""
    result = api.share(api.open_project(), ids or [], everything=everything, candidates=candidates)
    output.report(result, form, _shared)
    raise typer.Exit(bool(result.refused))


def _shared(result: "api.Shared") -> Iterator[str]:
    yield from (f"shared   {line(entry.id, entry)}" for entry in result.entries)
    yield from (f"offered  {queue_views.candidate_line(candidate)}" for candidate in result.candidates)
    yield from (f"refused  {refusal.id}: {refusal.reason}" for refusal in result.refused)
    yield from [f"Wrote the fingerprints of {counted(len(result.dismissals), 'dismissal')}."] * bool(result.dismissals)
    if result.staged:
        yield from (
            f"Staged {counted(len(result.staged), 'file')} in .brain/. To commit:",
            '    git commit -m "Update memory"',
        )
    else:
        yield "Nothing to share. --all adds this clone's own entries, and --candidates the queue."
