"""Commands that propose candidates, and `add`."""

import sys
from typing import Annotated, Literal

import typer

from brain import api
from brain.cli import editor, output, queue_views
from brain.cli.options import AsKind, DryRun, Form, Paths
from brain.model.entry import Importance, kind_named
from brain.model.text import decode

MAX_STDIN = 10_000_000


def extract_commit(
    revision: Annotated[str, typer.Argument(metavar="REV or RANGE", help="Such as HEAD~50..HEAD.")] = "HEAD",
    dry_run: DryRun = False,
    form: Form = "text",
) -> None:
    """Propose what a commit, or a range of commits, teaches."""
    output.report(api.extract_commit(api.open_project(), revision, dry_run=dry_run), form, queue_views.captured)


def _stdin() -> str:
    if not sys.stdin or sys.stdin.isatty():
        raise api.UsageError(
            "There is no text to capture.", 'Give it as an argument or pipe it in: brain capture "gotcha: ..."'
        )
    return decode(sys.stdin.buffer.read(MAX_STDIN), "Standard input")


def capture(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="Without it, or for -, standard input.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="The task during which it was learnt.")] = None,
    path: Paths = None,
    kind: AsKind = None,
    dry_run: DryRun = False,
    form: Form = "text",
) -> None:
    """Propose a decision, trap or rule in your own words."""
    project = api.open_project()
    said = " ".join(text) if text and text != ["-"] else _stdin()
    result = api.capture(project, said, task=task, paths=path or [], kind=kind, dry_run=dry_run)
    output.report(result, form, queue_views.captured)


def import_(
    paths: Annotated[list[str] | None, typer.Argument(metavar="PATH", help="Without any, all rule files.")] = None,
    kind: AsKind = None,
    dry_run: DryRun = False,
    form: Form = "text",
) -> None:
    """Propose the rules in AGENTS.md and CLAUDE.md, one by one."""
    result = api.import_rules(api.open_project(), paths or [], kind=kind, dry_run=dry_run)
    found_none = ["Found no rule files."] if not paths and not result.problems else []
    output.report(result, form, lambda result: list(queue_views.captured(result)) or found_none)
    raise typer.Exit(bool(result.problems))


def add(
    title: Annotated[str | None, typer.Argument(metavar="TITLE", help="Without one, your editor opens.")] = None,
    titled: Annotated[str | None, typer.Option("--title", help="The title, as an option.")] = None,
    body: Annotated[str, typer.Option(help="The reason, trap or rule in full.")] = "",
    kind: AsKind = "note",
    path: Paths = None,
    tag: Annotated[list[str] | None, typer.Option(help="Repeatable.")] = None,
    importance: Annotated[Importance, typer.Option(help="Weightier entries are served first.")] = "medium",
    always: Annotated[bool, typer.Option("--always", help="Serve it whatever the task.")] = False,
    scope: Annotated[Literal["repo", "clone", "user"], typer.Option(help="Who gets it.")] = "repo",
    edit: Annotated[bool, typer.Option("--edit", help="Open the editor even when a title is given.")] = False,
    form: Form = "text",
) -> None:
    """Write an entry of your own, without review."""
    if title and titled:
        raise api.UsageError("The title is given twice.", "Put a title of several words in quotes.")
    project = api.open_project()
    project.places.check()  # before anyone spends time in an editor
    entry = api.Entry(
        title=title or titled or "",
        body=body,
        kind=kind_named(kind or "note"),
        paths=project.relatives(path or []),
        tags=tag or [],
        importance=importance,
        always=always,
    )
    if not entry.title and not edit and not output.at_terminal():
        raise api.UsageError("An entry needs a title.", "Give one, or --edit to open your editor.")
    if entry.title and not edit:
        result: api.Promotion | None = api.add(project, entry, scope=scope)
    else:
        result = editor.edit(entry, lambda edited: api.add(project, edited, scope=scope))
    if result is None:
        raise api.BrainError("The draft was empty or had no title, so nothing was added.")
    output.report(result, form, queue_views.promotion)
    raise typer.Exit(bool(result.refused))
