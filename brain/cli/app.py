"""The typer application: the table of commands, `brain help`, and the options that go before a command."""

import os
import sys
from collections.abc import Callable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import typer

from brain import __version__, worker
from brain.cli import help_pages
from brain.cli.commands import (
    browse,
    capture,
    check,
    code,
    config,
    edit,
    exchange,
    history,
    plans,
    projects,
    review,
    search,
    serve,
    setup,
    share,
    snapshots,
    status,
    upkeep,
    work,
)
from brain.cli.help_pages import Topic
from brain.hook import main as hook
from brain.model.errors import UsageError


def _words_with_help(incomplete: str = "") -> list[str]:
    """The topics and commands whose names start so."""
    words = dict.fromkeys([*TOPICS, *(name for commands in GROUPS.values() for name in commands)])
    return [word for word in words if word.startswith(incomplete)]


def help_(
    ctx: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="NAME", help="A topic, a command, or a command and its subcommand.", autocompletion=_words_with_help
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List every command, under its topic.")] = False,
) -> None:
    """Explain a topic or a command."""
    root = ctx.find_root()
    if everything and words:
        raise UsageError("Give either a name or --all, not both.")
    if everything:
        pages = ["\n".join(help_pages.all_topics(root, TOPICS))]
    elif words:
        pages = _pages_about(root, words)
    else:
        pages = [root.get_help()]
    typer.echo("\n\n".join(pages))


def _pages_about(root: Any, words: list[str]) -> list[str]:
    """The page of the topic, that of the command, or both where one word names both."""
    first, *rest = words
    name = ALIASES.get(first, first).partition(" ")[0]
    pages = []
    if first in TOPICS and not rest:
        pages.append("\n".join(help_pages.topic_page(root.command, first, TOPICS[first])))
    if name in root.command.commands:
        pages.append(_context_of(root, [name, *rest]).get_help())
    if pages:
        return pages
    if first in TOPICS:
        raise UsageError(f"{first} is a topic, so nothing follows it.", f"Try `brain help {' '.join(rest)}`.")
    close = get_close_matches(first, _words_with_help())
    guess = f"Did you mean {' or '.join(close)}? " if close else ""
    raise UsageError(f"There is no topic or command called {first!r}.", f"{guess}The topics are {', '.join(TOPICS)}.")


def _context_of(root: Any, path: list[str]) -> Any:
    """The context that typer would make on its way to a command, such as `["plan", "add"]`."""
    ctx = root
    for word in path:
        below = getattr(ctx.command, "commands", {})
        if word not in below:
            hint = f"It has {', '.join(below)}." if below else f"Try `{ctx.command_path} --help`."
            raise UsageError(f"`{ctx.command_path}` has no subcommand {word!r}.", hint)
        ctx = typer.Context(below[word], parent=ctx, info_name=word)
    return ctx


# Every command, under its topic, in the order of `brain help`.
TOPICS = {
    "start": Topic(
        "Set brain up in a repository, and approve its first entries.",
        {
            "setup": setup.setup,
            "learn": capture.learn,
            "review": review.review,
            "search": search.search,
            "status": status.status,
        },
        in_overview=True,
    ),
    "daily": Topic(
        "Look things up and write things down as you work.",
        {
            "why": search.why,
            "show": search.show,
            "capture": capture.capture,
            "add": edit.add,
            "edit": edit.edit,
            "doctor": status.doctor,
        },
        in_overview=True,
    ),
    "queue": Topic(
        "Propose candidates and decide on them. A candidate waits in the queue, and no agent is given it, until it is"
        " approved.",
        {
            "approve": review.approve,
            "dismiss": review.dismiss,
            "undo": review.undo,
            "promote-candidates": review.promote_candidates,
            "extract-commit": capture.extract_commit,
            "import": exchange.import_,
            "migrate": exchange.migrate,
        },
    ),
    "entries": Topic(
        "Browse and change what has been approved. Each entry is a Markdown file, which you can also edit by hand.",
        {
            "list": search.list_,
            "define": edit.define,
            "supersede": edit.supersede,
            "retire": edit.retire,
            "label": edit.label,
            "link": edit.link,
            "tags": edit.tags,
            "move": share.move,
            "graph": browse.graph,
            "history": history.history,
            "journal": history.journal,
            "diff": history.diff,
            "tui": browse.tui,
            "web": browse.web,
        },
    ),
    "code": Topic(
        "Check a change against memory, and keep memory in step with the code.",
        {
            "preflight": code.preflight,
            "check": check.check,
            "impact": code.impact,
            "topic": code.topic,
            "context": code.context,
            "code": code.code,
            "sweep": upkeep.sweep,
            "confirm": upkeep.confirm,
            "lint": upkeep.lint,
            "guide": upkeep.guide,
        },
    ),
    "agents": Topic(
        "Hand memory to a coding agent. After `brain setup` your agents do this themselves; run these to see what "
        "they are told.",
        {
            "conversation-start": serve.conversation_start,
            "mcp": serve.mcp,
            "feedback": work.feedback,
            "suggest-skills": serve.suggest_skills,
            "inject": serve.inject,
            "start": serve.start,
            "route": serve.route,
        },
    ),
    "work": Topic(
        "Keep track of work in progress, across conversations and worktrees.",
        {
            "plan": plans.plan,
            "thread": work.thread,
            "claim": work.claim,
            "release": work.release,
            "session": work.session,
        },
    ),
    "team": Topic(
        "Pass memory on to teammates and to other tools, and find your other repositories.",
        {
            "share": share.share,
            "export": exchange.export,
            "projects": projects.projects,
        },
    ),
    "admin": Topic(
        "Change settings, take backups, repair and remove.",
        {
            "config": config.config,
            "semantic": config.semantic,
            "stats": status.stats,
            "snapshot": snapshots.snapshot,
            "restore": review.restore,
            "reindex": snapshots.reindex,
            "init": setup.init,
            "uninstall": setup.uninstall,
            "help": help_,
        },
    ),
}
GROUPS = {name: topic.commands for name, topic in TOPICS.items()}

# What installed hooks run.
HIDDEN: dict[str, Callable[..., None]] = {"guard-commit": check.guard_commit, "hook": hook.run, "worker": worker.main}

# Habits from other tools, RepoBrain most of all. They work, and `--help` does not list them.
ALIASES = {
    "extract": "capture",
    "next": "status",
    "timeline": "history",
    "explain-memory": "history",
    "explain-preference": "history",
    "audit-memory": "lint",
    "lint-memory": "lint",
    "normalize-memory": "lint --fix",
    "score": "stats",
    "reinforce": "feedback",
    "routing-feedback": "feedback",
    "gc": "sweep",
}


def _version(wanted: bool) -> None:
    if wanted:
        print(f"brain {__version__}")
        raise typer.Exit


def brain(
    folder: Annotated[
        Path | None, typer.Option("-C", metavar="DIR", help="Run in this folder.", exists=True, file_okay=False)
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_version, is_eager=True)
    ] = False,
) -> None:
    """A repository's memory for coding agents."""
    if folder:
        os.chdir(folder)


class _Root(help_pages.Group):
    def get_help(self, ctx: Any) -> str:
        return "\n".join(help_pages.overview(self, TOPICS))


def build(only: str | None = None) -> typer.Typer:
    """The application with all commands, or `only` one: preparing the others is a fifth of a short command's time."""
    app = typer.Typer(
        cls=_Root, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(brain)
    commands = {name: command for group in GROUPS.values() for name, command in group.items()} | HIDDEN
    if only in commands and only != "help":  # `help` describes the others
        commands = {only: commands[only]}
    for name, command in commands.items():
        if isinstance(command, typer.Typer):
            for subcommand in command.registered_commands:
                subcommand.cls = help_pages.Command
            app.add_typer(command, name=name, cls=help_pages.Group)
        else:
            app.command(name, cls=help_pages.Command, hidden=name in HIDDEN)(command)
    return app


@cache
def _prepared(only: str | None) -> Callable[..., Any]:
    """It is kept for a process that runs many commands, as the tests do."""
    return typer.main.get_command(build(only))


def _command_position(argv: list[str]) -> int:
    """Where the command's name stands: first, or after `-C DIR` or `-CDIR`."""
    if not argv or not argv[0].startswith("-C"):
        return 0
    return 2 if argv[0] == "-C" else 1


def run(argv: list[str], *, as_json: bool) -> None:
    """Run a command. Typer prints its own usage errors, except to a program that has asked for JSON."""
    at = _command_position(argv)
    name = None
    if at < len(argv):
        if argv[at] in ALIASES:
            argv = [*argv[:at], *ALIASES[argv[at]].split(), *argv[at + 1 :]]
        name = argv[at]
    try:
        sys.exit(_prepared(name)(argv, prog_name="brain", standalone_mode=not as_json))
    except typer.TyperException as error:
        raise UsageError(error.format_message(), "`brain COMMAND --help` lists the options.") from None
