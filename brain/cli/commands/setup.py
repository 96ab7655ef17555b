"""Commands that put brain into a clone, and take it out again."""

import shlex
from typing import Annotated, Literal

import typer

from brain import api
from brain.cli import output, progress
from brain.cli.options import Form, complete_workflows
from brain.hosts.table import HOSTS, host_named
from brain.model.text import counted, printable
from brain.views import setup as views

_LESSONS_SHOWN = 3

Agents = Annotated[
    list[str] | None, typer.Option("--agent", metavar="HOST", help=f"Only {', '.join(HOSTS)}. Repeatable.")
]


def setup(
    workflow: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The preset: ultra-safe-manual (capture only when asked), recommended-semi-auto (commits are "
            "captured, and you approve), automation-first (safe candidates are approved for you), or your own.",
            autocompletion=complete_workflows,
        ),
    ] = None,
    scope: Annotated[
        Literal["repo", "clone"] | None,
        typer.Option(help="Commit memory in .brain/, or keep it in this clone with nothing committed."),
    ] = None,
    agent: Agents = None,
    user: Annotated[
        bool, typer.Option("--user", help="Connect agents in your own settings, for all projects.")
    ] = False,
    no_agent: Annotated[bool, typer.Option("--no-agent", help="Don't connect any agent.")] = False,
    git_hook: Annotated[bool, typer.Option(help="Install the git hooks, if the preset uses them.")] = True,
    import_: Annotated[
        bool | None,
        typer.Option(
            "--import/--no-import",
            help="Propose all the rules in files such as AGENTS.md, or none. By default it asks about those that an "
            "agent lacks, or that make a check.",
        ),
    ] = None,
    learn: Annotated[
        bool | None,
        typer.Option("--learn/--no-learn", help="Propose lessons from the git history, or don't. By default it asks."),
    ] = None,
    polish: Annotated[
        bool | None,
        typer.Option(
            "--polish/--no-polish",
            help="Let `review --polish` spend your claude's or codex's tokens, or don't. By default it asks.",
        ),
    ] = None,
    semantic: Annotated[
        bool | None,
        typer.Option(
            "--semantic/--no-semantic",
            help="Download the model that matches prompts to entries by meaning, or don't. By default it asks.",
        ),
    ] = None,
    form: Form = "text",
) -> None:
    """Install the git hooks, and connect your agents.

    It also creates .brain/ and sets the preset, which says how much happens without you. In a terminal it asks before
    it reads the history, imports rules or downloads a model. It is safe to run again.
    """
    project = api.open_project()
    named = [host_named(name) for text in agent or [] for name in text.split(",")]
    may_ask = form == "text" and output.at_terminal()
    if not scope and may_ask and not project.places.set_up:
        scope = _ask_scope()
    command = _command(
        "setup", named, workflow=workflow, scope=scope, user=user, no_agent=no_agent, no_git_hook=not git_hook
    )
    with api.changing_setup(project, command):
        report = api.setup(project, workflow=workflow, git_hook=git_hook, scope=scope)
        if named or no_agent:
            report.take(api.connect(project, named, user=user))
        else:
            report.take(api.connect_found(project, report, user=user, ask=_confirm if may_ask else None))
    # The history comes first: it tells what no agent can read in the files.
    if learn is None and may_ask and report.unread_history:
        learn = _confirm("Queue the best lessons of the history so far?")
    if learn:
        _learn(project, report)
    if report.rule_files:
        _import(project, report, import_, may_ask=may_ask)
    _offer_polishing(project, report, polish, may_ask=may_ask)
    _offer_meaning(project, report, semantic, may_ask=may_ask)
    output.report(report, form, views.setup)
    raise typer.Exit(not report.complete or bool(report.refused))


def _command(name: str, agents: list[str], **options: str | bool | None) -> str:
    """The command line that does the same again."""
    words = ["brain", name]
    for option, value in {"agent": ",".join(agents), **options}.items():
        if value:
            words.append(f"--{option.replace('_', '-')}")
        if value and isinstance(value, str):
            words.append(value)
    return shlex.join(words)


def _learn(project: "api.Project", report: "api.SetupReport") -> None:
    with progress.bar("Reading commits", then=progress.CHOOSING) as advance:
        learned = api.learn(project, progress=advance)
    change = f"proposed {counted(len(learned.candidates), 'lesson')} from {counted(learned.commits, 'commit')}"
    unstated = [candidate for candidate in learned.candidates if not candidate.stated]
    if stated := len(learned.candidates) - len(unstated):
        change += f"; the code already states {stated}, which review folds away"
    report.changes.append(change)
    report.lessons = unstated[:_LESSONS_SHOWN]
    report.unread_history = False


def _import(project: "api.Project", report: "api.SetupReport", option: bool | None, *, may_ask: bool) -> None:
    """`--import` takes every rule. Without an option, a person is asked about those that gain something."""
    if option:
        queued = api.import_rules(project, [project.root / file for file in report.rule_files]).candidates
        report.changes.append(f"proposed {len(queued)} of the rules in {views.first_few(report.rule_files)}")
        report.rule_files = []
        return
    report.offers = api.import_offers(project)
    if not (report.offers and may_ask and option is None):
        return
    output.say(*views.offers(report.offers))
    if _confirm("Queue those for review?"):
        files = list(dict.fromkeys(offer.file for offer in report.offers))
        queued = api.import_rules(project, [project.root / file for file in files], needed=True).candidates
        report.changes.append(f"proposed {len(queued)} of the rules in {views.first_few(files)}")
        report.rule_files = [file for file in report.rule_files if file not in files]
        report.offers = []


def _offer_polishing(project: "api.Project", report: "api.SetupReport", option: bool | None, *, may_ask: bool) -> None:
    """A yes sets `polish_model`, not `model`, which would also spend tokens on every commit."""
    report.polish_model = api.polish_model(project)
    if report.polish_model or option is False:
        return
    found = sorted(api.installed_models(), key=lambda name: name not in report.hosts)
    if not found:
        if option:
            report.advice.append("Neither claude nor codex is on PATH. `brain config polish_model` takes others too.")
        return
    if option is None and may_ask:
        output.say(*views.polishing(found[0]))
        option = typer.confirm(f"Use {found[0]} for that?", default=False)
    if option:
        report.changes += api.configure(project, "polish_model", found[0]).changes
        report.polish_model = found[0]
    elif option is None:
        report.advice.append(f"`brain setup --polish` lets {found[0]} reword candidates, which spends its tokens.")


def _offer_meaning(project: "api.Project", report: "api.SetupReport", option: bool | None, *, may_ask: bool) -> None:
    """Only a yes uses the network. A download that fails leaves the rest of the set-up in place."""
    if option is None and may_ask and (offer := api.embeddings_offer(project)):
        model, megabytes = offer
        action = f"Download {model} ({megabytes} MB)" if megabytes else f"Use {model}, which you have"
        option = _confirm(f"{action}, to match prompts to entries by meaning, locally?")
    if not option:
        return
    try:
        report.changes.append(f"ranking by meaning, with {api.use_embeddings(project).model}")
    except api.BrainError as error:
        report.advice.append(
            f"{error.message} Ranking is by words until `brain semantic` succeeds. {error.hint}".strip()
        )


def _confirm(question: str) -> bool:
    return typer.confirm(printable(question), default=True)


def _ask_scope() -> Literal["repo", "clone"]:
    output.say("Memory can be committed in .brain/ for the team, or kept in this clone for all its branches.")
    return "repo" if _confirm("Commit it?") else "clone"


def init(form: Form = "text") -> None:
    """Create .brain/, without hooks or agents."""
    output.report(api.init(api.open_project()), form, views.init)


def uninstall(
    agent: Agents = None,
    user: Annotated[
        bool,
        typer.Option("--user", help="Only take brain out of your own agent settings, which `setup --user` changed."),
    ] = False,
    form: Form = "text",
) -> None:
    """Remove the git hooks, and disconnect your agents.

    Their settings are put back as they were. Entries and the queue stay.
    """
    project = api.open_project()
    with api.changing_setup(project, _command("uninstall", agent or [], user=user)):
        report = api.disconnect(project, agent or [], user=user)
        if not agent and not user:
            report.take(api.uninstall(project))
    output.report(report, form, views.uninstall)
    raise typer.Exit(bool(report.refused))
