"""Commands that propose candidates from commits, text, transcripts and pull requests."""

import os
import sys
from functools import partial
from typing import Annotated

import typer

from brain import api
from brain.cli import output, reads
from brain.cli.options import AsKind, DryRun, Forbid, ForbidCommand, Form, Paths, Requires, Symbols
from brain.hosts.table import WITH_TRANSCRIPTS
from brain.model.encoding import Decoded, read
from brain.views import capture as views

MAX_STDIN = 100_000_000
Explain = Annotated[bool, typer.Option("--explain", help="Say why each source gave a candidate, or gave none.")]
UseModel = Annotated[bool, typer.Option("--model/--no-model", help="Use the language model, if the settings name one.")]


def extract_commit(
    revision: Annotated[
        str, typer.Argument(metavar="REV|RANGE", help="A commit, or a range such as HEAD~50..HEAD.")
    ] = "HEAD",
    dry_run: DryRun = False,
    explain: Explain = False,
    model: UseModel = True,
    form: Form = "text",
) -> None:
    """Propose the lessons in a commit, or a range of them."""
    result = api.extract_commit(api.open_project(), revision, dry_run=dry_run, use_model=model)
    output.report(result, form, partial(views.captured, explain=explain))


def learn(
    since: Annotated[
        str | None,
        typer.Option(
            metavar="WHEN", help='Only what came after a revision or a date: v2.0, 2026-01-31, "6 months ago".'
        ),
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Only the commits that were pulled since setup or the last learn.")
    ] = False,
    path: Annotated[list[str] | None, typer.Option(help="Only what touches this file or folder. Repeatable.")] = None,
    limit: Annotated[int, typer.Option(help="How many of the best to queue.")] = 30,
    transcripts: Annotated[
        bool, typer.Option("--transcripts", help=f"Read past {WITH_TRANSCRIPTS} conversations instead.")
    ] = False,
    pull_requests: Annotated[
        bool, typer.Option("--pull-requests", help="Read pull requests instead, through your gh or glab.")
    ] = False,
    files: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="FILE", help="Read the pull requests from saved JSON. Repeatable."),
    ] = None,
    number: Annotated[str | None, typer.Option(metavar="N|URL", help="Read only this pull request.")] = None,
    repo: Annotated[
        str | None,
        typer.Option(
            metavar="REMOTE|URL|OWNER/NAME", help="Whose pull requests to read, if not those of upstream or origin."
        ),
    ] = None,
    forge: Annotated[
        str | None, typer.Option(metavar="github|gitlab", help="Which the host is, if brain cannot tell.")
    ] = None,
    dry_run: DryRun = False,
    explain: Explain = False,
    model: UseModel = True,
    form: Form = "text",
) -> None:
    """Propose the best lessons in the git history, or in pull requests.

    They wait for you in `brain review`. Run it again afterwards for more.
    """
    reads.learn(
        since, new, path, limit, transcripts, pull_requests, files, number, repo, forge, dry_run, explain, model, form
    )


def _stdin() -> Decoded:
    if not sys.stdin or sys.stdin.isatty():
        hint = 'Give it as an argument or pipe it in: brain capture "gotcha: ..."'
        raise api.UsageError("There is no text to capture.", hint)
    data = sys.stdin.buffer.read(MAX_STDIN + 1)
    if len(data) > MAX_STDIN:
        raise api.UsageError(f"Standard input is over {MAX_STDIN // 10**6} MB.", "Name a transcript with --transcript.")
    return read(data, "Standard input")


def capture(
    text: Annotated[
        list[str] | None,
        typer.Argument(metavar="TEXT", help="The lesson and its reason. Without it, or for -, standard input is read."),
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="TEXT", help="The task during which it was learnt.")] = None,
    path: Paths = None,
    kind: AsKind = None,
    symbol: Symbols = None,
    forbid: Forbid = None,
    requires: Requires = None,
    forbid_command: ForbidCommand = None,
    transcript: Annotated[str | None, typer.Option(metavar="FILE", help=f"A {WITH_TRANSCRIPTS} transcript.")] = None,
    dry_run: DryRun = False,
    explain: Explain = False,
    model: UseModel = True,
    form: Form = "text",
) -> None:
    """Propose a lesson from your own words, or a transcript.

    For example: brain capture "Gotcha: Close the pool before forking. A child inherits its sockets."
    """
    project = api.open_project_for(path or [])
    if text and len(text) == 1 and text[0].endswith(".jsonl") and not transcript and os.path.isfile(text[0]):
        transcript = text.pop()  # `brain capture FILE.jsonl` means --transcript
    if transcript and (text or path or kind or task):
        raise api.UsageError("A transcript is captured alone, without text, --path, --kind or --task.")
    if transcript:
        result = api.capture_transcript(project, transcript, dry_run=dry_run, use_model=model)
    else:
        said = Decoded(" ".join(text), "utf-8") if text and text != ["-"] else _stdin()
        result = api.capture(
            project,
            said.text,
            task=task,
            paths=path or [],
            kind=kind,
            symbols=symbol or [],
            forbid=forbid,
            requires=requires,
            forbid_command=", ".join(forbid_command or []),
            encoding=said.encoding,
            dry_run=dry_run,
            use_model=model,
        )
    output.report(result, form, partial(views.captured, explain=explain))
