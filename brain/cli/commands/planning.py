"""The `plan` commands."""

from collections.abc import Iterator
from typing import Annotated

import typer

from brain import api
from brain.cli import output, queue_views
from brain.cli.commands.curating import done
from brain.cli.options import AllProjects, Due, EntryIds, Form, InScope, Paths, Reason
from brain.views import work

plan = typer.Typer(no_args_is_help=True, help="Goals and tasks, with steps, blockers and due dates.")


@plan.command()
def add(
    title: Annotated[list[str], typer.Argument(metavar="TITLE")],
    body: Annotated[str, typer.Option(help="What it takes, and why.")] = "",
    parent: Annotated[str | None, typer.Option(metavar="ID", help="The plan of which it is a step.")] = None,
    blocked_by: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A plan that must end first. Repeatable.")
    ] = None,
    due: Due = None,
    urgent: Annotated[bool, typer.Option("--urgent", help="Whatever its due date.")] = False,
    important: Annotated[bool, typer.Option("--important", help="Of high importance.")] = False,
    deferred: Annotated[bool, typer.Option("--deferred", help="Not now; with --due, not until then.")] = False,
    memo: Annotated[bool, typer.Option("--memo", help="A jotting: on the board, and never served.")] = False,
    path: Paths = None,
    scope: InScope = None,
    form: Form = "text",
) -> None:
    """Add a plan, a step or a memo."""
    if memo and deferred:
        raise api.UsageError("Give either --memo or --deferred, not both.")
    project = api.open_project()
    entry = api.Entry(
        title=" ".join(title),
        body=body,
        due=due,
        urgent=urgent,
        importance="high" if important else "medium",
        state="memo" if memo else "deferred" if deferred else None,
        paths=project.relatives(path or []),
    )
    result = api.add_plan(project, entry, parent=parent, blocked_by=blocked_by or [], scope=scope)
    done(result, "added", form)


def _progress(result: "api.Progressed") -> Iterator[str]:
    yield from queue_views.promotion(result, "now")
    yield from (f"No longer blocked: {one.id}  {one.title}" for one in result.unblocked)
    yield from (f"No open steps are left in {one.id}  {one.title}" for one in result.finishable)
    yield from (f"Queued for `brain review`: {queue_views.candidate_line(one)}" for one in result.proposed)


def _report(result: "api.Progressed", form: str) -> None:
    output.report(result, form, _progress)
    raise typer.Exit(bool(result.refused))


@plan.command()
def start(
    ids: EntryIds,
    force: Annotated[bool, typer.Option("--force", help="Even if it is blocked.")] = False,
    form: Form = "text",
) -> None:
    """Begin work on plans."""
    _report(api.set_plan_state(api.open_project(), ids, "started", force=force), form)


@plan.command("done")
def finish(
    ids: EntryIds,
    lesson: Annotated[str, typer.Option(help="What it taught. This goes to the queue.")] = "",
    force: Annotated[bool, typer.Option("--force", help="Drop its open steps.")] = False,
    form: Form = "text",
) -> None:
    """Finish plans, and say what they taught."""
    project = api.open_project()
    result = api.set_plan_state(project, ids, "done", force=force)
    [finished] = api.show(project, ids[:1]).entries
    if lesson or not result.invitation or form == "json":
        result.proposed = api.plan_lesson(project, finished, lesson).proposed if lesson.strip() else []
        _report(result, form)
    output.report(result, form, _progress)
    if not output.at_terminal():
        output.say("", result.invitation, f'    brain plan done {finished.id} --lesson "..."')
    elif said := typer.prompt(f"\n{result.invitation}\n(Enter skips)", default="", show_default=False).strip():
        output.say(
            *(f"Queued: {queue_views.candidate_line(c)}" for c in api.plan_lesson(project, finished, said).proposed)
        )
    raise typer.Exit(bool(result.refused))


@plan.command()
def drop(ids: EntryIds, reason: Reason = "", form: Form = "text") -> None:
    """Give up plans, with their open steps."""
    _report(api.set_plan_state(api.open_project(), ids, "dropped", reason=reason), form)


@plan.command()
def defer(ids: EntryIds, until: Due = None, reason: Reason = "", form: Form = "text") -> None:
    """Put plans aside, until a date or until they are started."""
    _report(api.set_plan_state(api.open_project(), ids, "deferred", until=until, reason=reason), form)


@plan.command("list")
def list_(
    everything: Annotated[bool, typer.Option("--all", help="Also the finished and dropped.")] = False,
    form: Form = "text",
) -> None:
    """List plans with their steps, the most pressing first."""
    output.report(api.list_plans(api.open_project(), everything=everything), form, work.plans)


@plan.command()
def board(all_projects: AllProjects = False, form: Form = "text") -> None:
    """Show the open plans by urgency and importance, and the memos."""
    output.report(
        api.plan_board_all_projects() if all_projects else api.plan_board(api.open_project()), form, work.board
    )
