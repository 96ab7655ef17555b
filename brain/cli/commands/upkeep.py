"""Commands that keep memory true."""

from collections.abc import Iterator
from typing import Annotated

import typer

from brain import api
from brain.cli import output, queue_views
from brain.cli.options import DryRun, Form, complete_entries
from brain.model.text import counted
from brain.views import entries as entry_views

guide = typer.Typer(no_args_is_help=True, help="The project's mental model, in a few sections.")


def sweep(
    dry_run: DryRun = False,
    check: Annotated[
        bool, typer.Option("--check", help="Queue nothing; exit 1 if an entry names code that is gone.")
    ] = False,
    form: Form = "text",
) -> None:
    """Compare memory with the code, and propose corrections."""
    found = api.sweep(api.open_project(), dry_run=dry_run or check)
    output.report(found, form, _dead if check else queue_views.swept)
    raise typer.Exit(check and bool(found.dead))


def _dead(found: "api.Swept") -> Iterator[str]:
    yield from (f"{one.id}  {one.title}\n    gone: {', '.join(one.gone)}" for one in found.dead)
    way_out = " `brain sweep` proposes corrections." if found.dead else ""
    yield f"{len(found.dead)} of {counted(found.entries_checked, 'entry', 'entries')} name code that is gone.{way_out}"


def confirm(
    ids: Annotated[list[str], typer.Argument(metavar="ID", autocompletion=complete_entries)], form: Form = "text"
) -> None:
    """Say that entries still hold for the code as it is now."""
    result = api.confirm(api.open_project(), ids)
    output.report(
        result,
        form,
        lambda result: queue_views.promotion(result, "confirmed") if result.entries or result.refused else [],
    )
    raise typer.Exit(bool(result.refused))


def lint(
    fix: Annotated[bool, typer.Option("--fix", help="Normalise the files first.")] = False, form: Form = "text"
) -> None:
    """Find what is wrong with the entry files."""
    found = api.lint(api.open_project(), fix=fix)
    errors = sum(one.level == "error" for one in found.findings)
    lines = [f"fixed {file}" for file in found.fixed]
    lines += [f"{one.file}: {one.level}: {one.message} [{one.rule}]" for one in found.findings]
    output.report(
        found,
        form,
        lambda _: [*lines, f"{counted(errors, 'error')}, {counted(len(found.findings) - errors, 'warning')}."],
    )
    raise typer.Exit(bool(errors))


@guide.command("init")
def guide_init(dry_run: DryRun = False, form: Form = "text") -> None:
    """Propose a short skeleton from the repository's layout."""
    found = api.guide_init(api.open_project(), dry_run=dry_run)
    output.report(
        found, form, lambda found: list(queue_views.captured(found)) or ["The guide has these sections already."]
    )


@guide.command("list")
def guide_list(form: Form = "text") -> None:
    """List the sections, and say which are stale."""
    found = api.guide_sections(api.open_project())
    output.report(
        found,
        form,
        lambda found: entry_views.listing(
            found, "There is no guide yet. `brain guide init` proposes one for `brain review`."
        ),
    )
