"""Commands that find and show entries."""

from functools import partial
from typing import Annotated

import typer

from brain import api
from brain.cli import output, reads
from brain.cli.options import AllProjects, EntryIds, Form, OnlyKind, OnlyStatus, OnlyTag
from brain.views import capture as capture_views, why as why_views


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, identifiers or a path.")],
    kind: OnlyKind = None,
    tag: OnlyTag = None,
    status: OnlyStatus = "active",
    limit: Annotated[int, typer.Option(help="The most entries to show.")] = 20,
    all_projects: AllProjects = False,
    form: Form = "text",
) -> None:
    """Find entries, best first."""
    reads.search(query, kind, tag, status, limit, all_projects, form)


def list_(
    kind: OnlyKind = None,
    tag: OnlyTag = None,
    status: OnlyStatus = "active",
    limit: Annotated[int | None, typer.Option(help="The most entries to show.")] = None,
    form: Form = "text",
) -> None:
    """List the entries."""
    reads.list_(kind, tag, status, limit, form)


def show(ids: EntryIds, form: Form = "text") -> None:
    """Show entries in full."""
    reads.show(ids, form)


def why(
    path: Annotated[str, typer.Argument(metavar="PATH[:LINE]", help="A file or folder, or lines: pool.py:12-20.")],
    history: Annotated[bool, typer.Option(help="Add the unreviewed lessons of its commits, and candidates.")] = True,
    queue: Annotated[str | None, typer.Option(metavar="ID", help="Queue this lesson of its history.")] = None,
    form: Form = "text",
) -> None:
    """Show what is known about a file, a line or a folder.

    Entries come first. Below them, marked as unreviewed, are what its history says and the candidates that wait.
    """
    project = api.open_project_for([path])
    if queue is not None:
        output.report(api.queue_lesson(project, path, queue), form, capture_views.captured)
    else:
        output.report(api.why(project, path, history=history), form, partial(why_views.why, path=path))
