"""Commands that steer agents: skill plans, temporary constraints and feedback."""

from typing import Annotated

import typer

from brain import api
from brain.cli import output, queue_views
from brain.cli.options import Form, InSession, Paths, Task
from brain.views import work

session = typer.Typer(no_args_is_help=True, help='Temporary constraints, such as "no schema changes".')

Ids = Annotated[list[str] | None, typer.Argument(metavar="ID", help="Without any, all.")]
OneSession = Annotated[str | None, typer.Option("--session", help="Only this conversation, not the whole worktree.")]


def suggest_skills(task: Task = "", path: Paths = None, name: InSession = None, form: Form = "text") -> None:
    """Say which skills a task requires, prefers or must avoid, and why."""
    output.report(api.skill_plan(api.open_project(session=name), task=task, paths=path or []), form, work.skills)


@session.command("set")
def set_(
    text: Annotated[list[str], typer.Argument(metavar="TEXT")],
    lasting: Annotated[str, typer.Option("--for", metavar="TIME", help="Such as 45m, 2h or 1d.")] = "12h",
    name: OneSession = None,
    form: Form = "text",
) -> None:
    """Tell agents a constraint until it is cleared or expires."""
    made = [api.set_constraint(api.open_project(), " ".join(text), session=name, lasting=lasting)]
    output.report({"constraints": made}, form, lambda _: work.constraints(made))


@session.command()
def show(name: OneSession = None, form: Form = "text") -> None:
    """List the constraints."""
    found = api.list_constraints(api.open_project(), session=name)
    output.report({"constraints": found}, form, lambda _: work.constraints(found))


@session.command()
def clear(ids: Ids = None, name: OneSession = None, form: Form = "text") -> None:
    """Lift constraints."""
    lifted = api.clear_constraints(api.open_project(), ids or [], session=name)
    output.report(
        {"constraints": lifted},
        form,
        lambda _: [f"Lifted {one.id}: {one.text}" for one in lifted] or ["No constraints."],
    )


@session.command()
def promote(ids: Ids = None, name: OneSession = None, form: Form = "text") -> None:
    """Propose constraints as lasting memory."""
    output.report(api.promote_constraints(api.open_project(), ids or [], session=name), form, queue_views.captured)


def feedback(
    about: Annotated[str, typer.Argument(metavar="ID", help="An entry; or with --skill, a skill's name.")],
    verdict: Annotated[
        str, typer.Argument(metavar="VERDICT", help="helped, ignored, repeated (the mistake), irrelevant or wrong.")
    ],
    skill: Annotated[bool, typer.Option("--skill", help="It is about a skill or workflow.")] = False,
    note: Annotated[str, typer.Option(help="What happened.")] = "",
    name: InSession = None,
    form: Form = "text",
) -> None:
    """Record how an entry or a skill fared."""
    output.report(
        api.feedback(api.open_project(session=name), about, verdict, skill=skill, note=note), form, work.feedback
    )
