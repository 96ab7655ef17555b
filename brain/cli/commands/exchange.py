"""Commands that bring rules in from other files and tools, and write memory out to them."""

from typing import Annotated, Literal

import typer

from brain import api
from brain.cli import output
from brain.cli.options import AsKind, DryRun, Form
from brain.hosts.table import EXPORT_TARGETS
from brain.views import exchange as views


def import_(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Files or folders. Without any, all that brain recognises."),
    ] = None,
    kind: AsKind = None,
    split: Annotated[
        bool | None,
        typer.Option("--split/--whole", help="Cut the named documents into single rules, or keep each as one entry."),
    ] = None,
    needed: Annotated[
        bool, typer.Option("--needed", help="Only the rules that a connected agent lacks, or that make a check.")
    ] = False,
    dry_run: DryRun = False,
    form: Form = "text",
) -> None:
    """Propose what rule files, lessons, ADRs and glossaries say.

    It reads files such as AGENTS.md, CLAUDE.md and tasks/lessons.md, and other tools' folders such as memory-bank/.
    Run it again after one has changed, and it proposes the changes.
    """
    result = api.import_rules(api.open_project(), paths or [], kind=kind, dry_run=dry_run, split=split, needed=needed)
    lines = list(views.imported(result))
    if not lines and needed and not result.problems:
        lines = ["No rule would gain by being imported."]
    elif not lines and not paths and not result.problems:
        lines = ["Found no rule files."]
    output.report(result, form, lambda _: lines)
    raise typer.Exit(bool(result.problems))


def migrate(
    folder: Annotated[
        str | None,
        typer.Argument(
            metavar="FOLDER", help="The other tool's folder. Without one, it is looked for in this repository."
        ),
    ] = None,
    tool: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="TOOL",
            help="The tool: claude, codex, repobrain, claude-brain, brainkeeper, cerebro or code-project-brain.",
        ),
    ] = None,
    dry_run: DryRun = False,
    form: Form = "text",
) -> None:
    """Propose another tool's entries, or an agent's own memory.

    Of Claude Code's and Codex's memory, it reads only what is about this repository, and changes nothing there.
    If a tool keeps its files in .brain/, the folder is first moved aside, unchanged.
    """
    result = api.migrate(api.open_project(), folder, tool=tool, dry_run=dry_run)
    output.report(result, form, views.migrated)
    raise typer.Exit(bool(result.problems))


def export(
    to: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TARGET", help=f"{', '.join(EXPORT_TARGETS)}. Repeatable; by default the `export` setting."
        ),
    ] = None,
    place: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="For markdown, adr and json: the file or folder."),
    ] = None,
    split: Annotated[
        Literal["none", "kind", "entry"],
        typer.Option(help="For markdown: write one file, one for each kind, or one for each entry."),
    ] = "none",
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind. Repeatable.")] = None,
    ids: Annotated[list[str] | None, typer.Option(metavar="ID,ID", help="Only these entries. Repeatable.")] = None,
    scope: Annotated[
        list[str] | None, typer.Option(help="Export this scope: repo (the default), clone or user. Repeatable.")
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Write nothing; exit 1 if an export is out of date.")] = False,
    form: Form = "text",
) -> None:
    """Write entries as an agent's rule files, or as documents."""
    result = api.export(
        api.open_project(),
        to or [],
        output=place,
        split=split,
        kinds=kind or [],
        ids=ids or [],
        scopes=scope or [],
        check=check,
    )
    output.report(result, form, views.exported)
    raise typer.Exit(check and bool(result.changed))
