"""Commands that read memory."""

from typing import Annotated

import typer

from brain import api
from brain.cli import entry_views, fast, output
from brain.cli.options import Form, OnlyKind, OnlyStatus, OnlyTag, complete_entries


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, identifiers or a path.")],
    kind: OnlyKind = None,
    tag: OnlyTag = None,
    status: OnlyStatus = "active",
    limit: Annotated[int, typer.Option(help="The most entries to show.")] = 20,
    form: Form = "text",
) -> None:
    """Find entries, best first."""
    fast.search(query, kind, tag, status, limit, form)


def list_(
    kind: OnlyKind = None,
    tag: OnlyTag = None,
    status: OnlyStatus = "active",
    limit: Annotated[int | None, typer.Option(help="The most entries to show.")] = None,
    form: Form = "text",
) -> None:
    """List entries."""
    found = api.list_entries(api.open_project(), kind=kind, tag=tag, status=status, limit=limit)
    output.report(found, form, lambda found: entry_views.listing(found, "No entries."))


def show(
    ids: Annotated[
        list[str],
        typer.Argument(metavar="ID", help="Ids, unique prefixes or labels.", autocompletion=complete_entries),
    ],
    form: Form = "text",
) -> None:
    """Show whole entries."""
    output.report(api.show(api.open_project(), ids), form, entry_views.whole)


def why(path: Annotated[str, typer.Argument(metavar="PATH", help="A file or folder.")], form: Form = "text") -> None:
    """Show what is known about a file or folder."""
    output.report(
        api.why(api.open_project(), path),
        form,
        lambda found: entry_views.explained(found, f"No entry is about {path}."),
    )


def diff(
    since: Annotated[str | None, typer.Option(help="A revision or a date.")] = None,
    since_days: Annotated[int | None, typer.Option(metavar="DAYS", help="This many days ago.")] = None,
    form: Form = "text",
) -> None:
    """Show what has changed in memory, by default since an agent last loaded it."""
    output.report(api.diff(api.open_project(), since=since, since_days=since_days), form, entry_views.changes)
