"""Commands that hand memory to agents. `brain hook` is a front end of its own, which `app` lists."""

import gc
from functools import partial
from typing import Annotated, Literal

import typer

from brain import api
from brain.cli import output, reads
from brain.cli.options import (
    Budget,
    Form,
    InSession,
    Task,
    TaskPaths,
)
from brain.hosts.table import HOSTS
from brain.views import entries as entry_views, work as work_views

Session = Annotated[
    str | None, typer.Option(metavar="NAME", help="The conversation's name. Later calls give only what is new.")
]
Reset = Annotated[bool, typer.Option("--reset", help="Forget what this session was given, and print it all again.")]
Host = Annotated[str | None, typer.Option(help=f"Leave out rules that it loads itself: {', '.join(HOSTS)}.")]
Explain = Annotated[bool, typer.Option("--explain", help="Say why each entry was chosen.")]


def conversation_start(
    task: Task = "",
    path: TaskPaths = None,
    session: Session = None,
    reset: Reset = False,
    budget: Budget = None,
    host: Host = None,
    explain: Explain = False,
    form: Form = "text",
) -> None:
    """Print the memory that an agent should have for a task.

    The answer names a session. Pass that as --session next time, and only what is new is printed.
    """
    reads.conversation_start(task, path, session, reset, budget, host, explain, form)


def inject(
    task: Task = "",
    path: TaskPaths = None,
    ids: Annotated[
        list[str] | None, typer.Option(metavar="ID,ID", help="Print these entries, whatever the task. Repeatable.")
    ] = None,
    layer: Annotated[
        Literal["index", "summary", "full"], typer.Option(help="Print titles, summaries or whole entries.")
    ] = "full",
    budget: Budget = None,
    host: Host = None,
    explain: Explain = False,
    form: Form = "text",
) -> None:
    """Print a task's memory in more or less detail.

    It keeps no session, so each call prints all that applies.
    """
    answer = api.inject(
        api.open_project(), task=task, paths=path or [], ids=ids or [], layer=layer, budget=budget, host=host
    )
    output.report(answer, form, partial(entry_views.served, explain=explain))


def start(
    task: Task = "",
    path: TaskPaths = None,
    session: Session = None,
    reset: Reset = False,
    budget: Budget = None,
    host: Host = None,
    explain: Explain = False,
    form: Form = "text",
) -> None:
    """Like conversation-start, with the skills to use."""
    found = api.start(
        api.open_project(), task=task, paths=path or [], session=session, reset=reset, budget=budget, host=host
    )
    output.report(found, form, partial(entry_views.served, explain=explain))


def route(
    task: Task = "",
    path: TaskPaths = None,
    budget: Budget = None,
    host: Host = None,
    explain: Explain = False,
    form: Form = "text",
) -> None:
    """Like start, but it keeps no session."""
    found = api.route(api.open_project(), task=task, paths=path or [], budget=budget, host=host)
    output.report(found, form, partial(entry_views.served, explain=explain))


def suggest_skills(task: Task = "", path: TaskPaths = None, name: InSession = None, form: Form = "text") -> None:
    """Say which skills a task should use or avoid, and why.

    The answer comes from the entries of the kind preference.
    """
    output.report(api.skill_plan(api.open_project(session=name), task=task, paths=path or []), form, work_views.skills)


def mcp() -> None:
    """Run the MCP server, on standard input and output.

    An agent's host starts this itself once `brain setup` has connected it.
    """
    from brain.mcp.server import build  # the SDK takes about a second to import

    server = build()
    api.keep_warm()
    gc.freeze()  # otherwise the collector walks all of the SDK's objects during one search in twenty
    server.run()
