"""Commands that read memory."""

from typing import Annotated

import typer

from brain import api
from brain.cli import entry_views, fast, output
from brain.cli.options import Form, OnlyKind, OnlyStatus, OnlyTag, Paths, complete_entries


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


def conversation_start(
    task: Annotated[str, typer.Option(help="What the agent is about to do.")] = "",
    path: Paths = None,
    session: Annotated[
        str | None, typer.Option(help="The conversation's name. Later calls give only what is new.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Forget what this session was given.")] = False,
    budget: Annotated[int | None, typer.Option(metavar="TOKENS", help="The most tokens of context.")] = None,
    form: Form = "text",
) -> None:
    """Print the memory that an agent should have for a task."""
    fast.conversation_start(task, path, session, reset, budget, form)


def mcp() -> None:
    """Serve memory to an MCP client over standard input and output."""
    from brain.mcp.server import build

    build().run()
