"""The typer application: global options, and the table of commands."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from brain import __version__, worker
from brain.cli.commands import (
    browsing,
    code,
    curating,
    exchanging,
    keeping,
    planning,
    proposing,
    reading,
    reviewing,
    serving,
    setting_up,
    steering,
    upkeep,
    working,
)
from brain.hosts import hook
from brain.model.errors import UsageError

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)

GROUPS: dict[str, dict[str, Callable[..., None]]] = {
    "Set up": {
        "setup": setting_up.setup,
        "status": setting_up.status,
        "doctor": setting_up.doctor,
        "config": setting_up.config,
        "init": setting_up.init,
        "uninstall": setting_up.uninstall,
    },
    "Review": {
        "review": reviewing.review,
        "approve": reviewing.approve,
        "dismiss": reviewing.dismiss,
        "undo": reviewing.undo,
        "promote-candidates": reviewing.promote_candidates,
        "share": curating.share,
        "restore": reviewing.restore,
    },
    "Capture": {
        "learn": proposing.learn,
        "extract-commit": proposing.extract_commit,
        "capture": proposing.capture,
        "add": proposing.add,
    },
    "Import and export": {"import": exchanging.import_, "migrate": exchanging.migrate, "export": exchanging.export},
    "Read": {
        "tui": browsing.tui,
        "web": browsing.web,
        "search": reading.search,
        "why": reading.why,
        "list": reading.list_,
        "show": reading.show,
        "define": curating.define,
        "graph": reading.graph,
        "history": reading.history,
        "journal": reading.journal,
        "diff": reading.diff,
    },
    "Curate": {
        "edit": curating.edit,
        "supersede": curating.supersede,
        "retire": curating.retire,
        "label": curating.label,
        "link": curating.link,
        "tags": curating.tags,
        "move": curating.move,
    },
    "Work in progress": {
        "plan": planning.plan,
        "thread": working.thread,
        "claim": working.claim,
        "release": working.release,
        "session": steering.session,
    },
    "Code and changes": {
        "preflight": code.preflight,
        "check": code.check,
        "impact": code.impact,
        "topic": code.topic,
        "context": code.context,
        "code": code.code,
    },
    "Keep it true": {"sweep": upkeep.sweep, "confirm": upkeep.confirm, "lint": upkeep.lint, "guide": upkeep.guide},
    "Serve agents": {
        "conversation-start": serving.conversation_start,
        "inject": serving.inject,
        "start": serving.start,
        "route": serving.route,
        "suggest-skills": steering.suggest_skills,
        "feedback": steering.feedback,
        "semantic": serving.semantic,
        "mcp": serving.mcp,
    },
    "Look after it": {
        "stats": keeping.stats,
        "projects": keeping.projects,
        "snapshot": keeping.snapshot,
        "reindex": keeping.reindex,
    },
}
for group, commands in GROUPS.items():
    for name, command in commands.items():
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=group)
        else:
            app.command(name, rich_help_panel=group)(command)
app.command("gc", hidden=True)(upkeep.sweep)
app.command("guard-commit", hidden=True)(code.guard_commit)
app.command("hook", hidden=True)(hook.run)
app.command("worker", hidden=True)(worker.main)  # for hooks that know only PATH


def _version(wanted: bool) -> None:
    if wanted:
        print(f"brain {__version__}")
        raise typer.Exit


@app.callback()
def brain(
    folder: Annotated[
        Path | None, typer.Option("-C", metavar="DIR", help="Run in this folder.", exists=True, file_okay=False)
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """A repository's memory for coding agents. Start with `brain setup`."""
    if folder:
        os.chdir(folder)


def run(argv: list[str], *, as_json: bool) -> None:
    """Typer prints its own usage errors, except to a program that has asked for JSON."""
    try:
        sys.exit(app(argv, prog_name="brain", standalone_mode=not as_json))
    except typer.TyperException as error:
        raise UsageError(error.format_message(), "`brain COMMAND --help` lists the options.") from None
