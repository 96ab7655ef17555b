"""Commands that propose candidates, and `add`."""

import os
import sys
from functools import partial
from typing import Annotated, Literal

import typer

from brain import api
from brain.cli import editor, output, progress, queue_views
from brain.cli.options import AsKind, DryRun, Due, Forbid, Form, InScope, Paths, Requires, Symbols
from brain.model.dates import date_named
from brain.model.entry import Importance, kind_named
from brain.model.text import decode

MAX_STDIN = 100_000_000


Explain = Annotated[bool, typer.Option("--explain", help="Say why each was proposed or passed over.")]
UseModel = Annotated[bool, typer.Option("--model/--no-model", help="Use the language model, if the settings name one.")]


def extract_commit(
    revision: Annotated[str, typer.Argument(metavar="REV or RANGE", help="Such as HEAD~50..HEAD.")] = "HEAD",
    dry_run: DryRun = False,
    explain: Explain = False,
    model: UseModel = True,
    form: Form = "text",
) -> None:
    """Propose what a commit, or a range of commits, teaches."""
    result = api.extract_commit(api.open_project(), revision, dry_run=dry_run, use_model=model)
    output.report(result, form, partial(queue_views.captured, explain=explain))


def learn(
    since: Annotated[str | None, typer.Option(help='A revision or a date: v2.0, 2026-01-31, "6 months ago".')] = None,
    path: Annotated[list[str] | None, typer.Option(help="Only commits that touch this. Repeatable.")] = None,
    limit: Annotated[int, typer.Option(help="How many of the best to queue.")] = 30,
    transcripts: Annotated[
        bool, typer.Option("--transcripts", help="Read past Claude Code and Codex conversations instead.")
    ] = False,
    dry_run: DryRun = False,
    explain: Explain = False,
    model: UseModel = True,
    form: Form = "text",
) -> None:
    """Propose the best lessons of the history so far."""
    try:
        with progress.bar("Reading transcripts" if transcripts else "Reading commits") as advance:
            result = api.learn(
                api.open_project(),
                since=since,
                paths=path or [],
                limit=limit,
                transcripts=transcripts,
                dry_run=dry_run,
                use_model=model,
                progress=advance,
            )
    except KeyboardInterrupt:
        output.warn("Stopped." + ("" if transcripts else " Running it again goes on from here."))
        raise
    output.report(result, form, partial(queue_views.learned, explain=explain))


def _stdin() -> str:
    if not sys.stdin or sys.stdin.isatty():
        hint = 'Give it as an argument or pipe it in: brain capture "gotcha: ..."'
        raise api.UsageError("There is no text to capture.", hint)
    data = sys.stdin.buffer.read(MAX_STDIN + 1)
    if len(data) > MAX_STDIN:
        raise api.UsageError(f"Standard input is over {MAX_STDIN // 10**6} MB.", "Name a transcript with --transcript.")
    return decode(data, "Standard input")


def capture(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="Without it, or for -, standard input.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="The task during which it was learnt.")] = None,
    path: Paths = None,
    kind: AsKind = None,
    symbol: Symbols = None,
    forbid: Forbid = None,
    requires: Requires = None,
    transcript: Annotated[str | None, typer.Option(metavar="FILE", help="A Claude Code or Codex transcript.")] = None,
    dry_run: DryRun = False,
    explain: Explain = False,
    model: UseModel = True,
    form: Form = "text",
) -> None:
    """Propose lessons from your own words, a summary or a transcript."""
    project = api.open_project()
    if text and len(text) == 1 and text[0].endswith(".jsonl") and not transcript and os.path.isfile(text[0]):
        transcript = text.pop()
    if transcript and (text or path or kind or task):
        raise api.UsageError("A transcript is captured alone, without text, --path, --kind or --task.")
    if transcript:
        result = api.capture_transcript(project, transcript, dry_run=dry_run, use_model=model)
    else:
        said = " ".join(text) if text and text != ["-"] else _stdin()
        result = api.capture(
            project,
            said,
            task=task,
            paths=path or [],
            kind=kind,
            symbols=symbol or [],
            forbid=forbid,
            requires=requires,
            dry_run=dry_run,
            use_model=model,
        )
    output.report(result, form, partial(queue_views.captured, explain=explain))


def add(
    title: Annotated[str | None, typer.Argument(metavar="TITLE", help="Without one, your editor opens.")] = None,
    titled: Annotated[str | None, typer.Option("--title", help="The title, as an option.")] = None,
    body: Annotated[str, typer.Option(help="The reason, trap or rule in full.")] = "",
    kind: AsKind = "note",
    path: Paths = None,
    symbol: Symbols = None,
    forbid: Forbid = None,
    requires: Requires = None,
    trigger: Annotated[list[str] | None, typer.Option(help="Words of a task that call for it. Repeatable.")] = None,
    target: Annotated[str | None, typer.Option(help="For a preference: the skill or workflow.")] = None,
    stance: Annotated[
        Literal["require", "prefer", "avoid", "ask"] | None, typer.Option(help="For a preference.")
    ] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Repeatable.")] = None,
    importance: Annotated[Importance, typer.Option(help="Weightier entries are served first.")] = "medium",
    always: Annotated[bool, typer.Option("--always", help="Serve it whatever the task.")] = False,
    state: Annotated[
        str | None, typer.Option(help="A decision: proposed, accepted, rejected. A gotcha: open, fixed.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="Another name for it, such as ADR-42.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="For a term: another name. Repeatable.")] = None,
    expires: Due = None,
    scope: InScope = None,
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
        symbols=symbol or [],
        check={name: value for name, value in (("forbid", forbid), ("requires", requires)) if value},
        triggers=trigger or [],
        target=target,
        stance=stance,
        tags=tag or [],
        importance=importance,
        always=always,
        state=state,
        label=label,
        expires=expires and date_named(expires),
        aliases=alias or [],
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
