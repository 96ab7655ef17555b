"""Options that several commands share."""

from typing import Annotated, Literal

import typer

from brain import api
from brain.model.candidate import ORIGINS
from brain.model.entry import KINDS, STATUSES, Scope


def _kinds(incomplete: str) -> list[str]:
    return [kind for kind in KINDS if kind.startswith(incomplete)]


def complete_entries(incomplete: str) -> list[str]:
    try:
        return [e.id for e in api.list_entries(api.open_project(), status="all").entries if e.id.startswith(incomplete)]
    except api.BrainError:
        return []


def complete_candidates(incomplete: str) -> list[str]:
    try:
        return [c.id for c in api.review(api.open_project()).candidates if c.id.startswith(incomplete)]
    except api.BrainError:
        return []


def complete_workflows(incomplete: str) -> list[str]:
    try:
        return [name for name in api.workflows(api.open_project()) if name.startswith(incomplete)]
    except api.BrainError:
        return []


Form = Annotated[Literal["text", "json"], typer.Option("--format", help="Print text, or one JSON object.")]
OnlyKind = Annotated[str | None, typer.Option("--kind", help="Only this kind.", autocompletion=_kinds)]
AsKind = Annotated[str | None, typer.Option("--kind", help=f"One of {', '.join(KINDS)}.", autocompletion=_kinds)]
OnlyTag = Annotated[str | None, typer.Option("--tag", help="Only entries with this tag.")]
OnlyStatus = Annotated[str, typer.Option("--status", help=f"{', '.join(STATUSES)} or all.")]
OnlySource = Annotated[
    str | None,
    typer.Option(
        "--source",
        help=f"Only from {', '.join(ORIGINS[:-1])}; or from this rule file or commit.",
    ),
]
OnlySection = Annotated[str | None, typer.Option("--section", metavar="HEADING", help="Only rules under this heading.")]
Paths = Annotated[list[str] | None, typer.Option("--path", help="A file, folder or glob that it is about. Repeatable.")]
Symbols = Annotated[
    list[str] | None, typer.Option("--symbol", help="A function or class that it is about. Repeatable.")
]
Forbid = Annotated[str | None, typer.Option(metavar="REGEX", help="A check: no added line in its paths may match.")]
Requires = Annotated[str | None, typer.Option(metavar="PATH", help="A check: a change in its paths needs one here.")]
Budget = Annotated[int | None, typer.Option(metavar="TOKENS", help="The most tokens of context.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the candidates without queueing them.")]
CandidateIds = Annotated[
    list[str] | None,
    typer.Argument(metavar="ID", help="Ids, or unique prefixes.", autocompletion=complete_candidates),
]
EntryId = Annotated[
    str, typer.Argument(metavar="ID", help="An id, unique prefix or label.", autocompletion=complete_entries)
]
EntryIds = Annotated[
    list[str], typer.Argument(metavar="ID", help="Ids, unique prefixes or labels.", autocompletion=complete_entries)
]
Reason = Annotated[str, typer.Option(help="Why. `brain history` shows it.")]
Task = Annotated[str, typer.Option("--task", help="What the agent is about to do.")]
InSession = Annotated[str | None, typer.Option("--session", help="The conversation's name; by default BRAIN_SESSION.")]
AllProjects = Annotated[bool, typer.Option("--all-projects", help="In every project that `brain projects` lists.")]
InScope = Annotated[Scope | None, typer.Option("--scope", help="Where it goes; by default the `scope` setting.")]
Due = Annotated[str | None, typer.Option(metavar="DATE", help="YYYY-MM-DD, tomorrow, 3d or 2w.")]
