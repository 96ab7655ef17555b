"""Commands that decide on candidates, and take decisions back."""

from typing import Annotated

import typer

from brain import api
from brain.cli import output, reads
from brain.cli.options import CandidateIds, Form, OnlyKind, OnlySection, OnlySource, complete_entries
from brain.views import review as views

Everything = Annotated[
    bool, typer.Option("--all", help="All the candidates that wait on this branch, folded ones too.")
]


def review(
    kind: OnlyKind = None,
    source: OnlySource = None,
    list_only: Annotated[bool, typer.Option("--list", help="List the candidates, and decide nothing.")] = False,
    unfold: Annotated[bool, typer.Option("--unfold", help="Show the folded candidates too.")] = False,
    dismissed: Annotated[bool, typer.Option("--dismissed", help="List what was dismissed.")] = False,
    all_branches: Annotated[bool, typer.Option("--all-branches", help="Include other branches' candidates.")] = False,
    polish: Annotated[
        bool, typer.Option("--polish", help="Have your model reword the candidates as lessons. It spends tokens.")
    ] = False,
    form: Form = "text",
) -> None:
    """Approve or dismiss the waiting candidates, a key for each.

    It opens on about five minutes' worth, and folds the rest behind a count. JSON always has them all.
    Press ? for the keys. Without a terminal, it lists the candidates.
    """
    reads.review(kind, source, list_only, unfold, dismissed, all_branches, polish, form)


def approve(
    ids: CandidateIds = None,
    safe: Annotated[
        bool, typer.Option("--safe", help="All that pass the safety check. For each other one, it says what failed.")
    ] = False,
    everything: Everything = False,
    kind: OnlyKind = None,
    source: OnlySource = None,
    section: OnlySection = None,
    supersedes: Annotated[
        str | None,
        typer.Option(metavar="ID", help="The entry that the candidate replaces.", autocompletion=complete_entries),
    ] = None,
    form: Form = "text",
) -> None:
    """Turn candidates into entries.

    Name them by id, or select them with --safe, --all, --kind, --source or --section. A selection takes the
    candidates that review folds away too, and says how many.
    """
    project = api.open_project()
    result = api.approve(
        project,
        ids or [],
        safe=safe,
        everything=everything,
        kind=kind,
        source=source,
        section=section,
        supersedes=supersedes,
    )
    output.report(result, form, views.approved)
    raise typer.Exit(bool(result.refused))


def dismiss(
    ids: CandidateIds = None,
    everything: Everything = False,
    kind: OnlyKind = None,
    source: OnlySource = None,
    section: OnlySection = None,
    form: Form = "text",
) -> None:
    """Turn candidates down. They are not proposed again.

    A selection takes the candidates that review folds away too, and says how many.
    """
    project = api.open_project()
    found = api.dismiss(project, ids or [], everything=everything, kind=kind, source=source, section=section)
    output.report({"candidates": found}, form, lambda _: views.turned_down(found, api.commit_command(project)))


def undo(
    id_: Annotated[
        str | None,
        typer.Argument(metavar="ID", help="A candidate or an entry. Without one, all that the last command decided."),
    ] = None,
    rewording: Annotated[
        bool, typer.Option("--rewording", help="Make this waiting candidate as it was captured, whoever changed it.")
    ] = False,
    form: Form = "text",
) -> None:
    """Take back an approval, a dismissal or a change."""
    if rewording:
        if not id_:
            raise api.UsageError("Name the candidate whose original words you want back.", "`brain review` lists them.")
        restored = api.restore_original(api.open_project(), id_)
        output.report({"candidates": [restored]}, form, lambda _: views.original_restored(restored))
        return
    output.report(api.undo(api.open_project(), id_), form, views.undone)


def promote_candidates(form: Form = "text") -> None:
    """Approve what the preset allows without a person."""
    result = api.promote_candidates(api.open_project())
    output.report(result, form, views.approved)
    raise typer.Exit(bool(result.refused))


def restore(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="ID", help="The entries. Without any, all that were lost.")
    ] = None,
    form: Form = "text",
) -> None:
    """Bring back approvals that were lost before a commit.

    An entry or a change that you approved but did not commit can be lost to `git clean`, to `git reset --hard`, or with
    its worktree.
    """
    project = api.open_project()
    lost = api.status(project).lost
    entries = api.restore(project, ids or [])
    now = api.status(project)
    waiting = [id_ for id_ in lost if id_ not in now.lost and all(entry.id != id_ for entry in entries)]
    to_commit = api.commit_command(project) if entries and now.uncommitted else ""  # not for files that git ignores
    output.report(
        {"entries": entries, "waiting": waiting}, form, lambda _: views.restored(entries, waiting, to_commit=to_commit)
    )
