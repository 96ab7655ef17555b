"""The commands that both parsers run: `fast`, and typer. Their help is in `commands/`.

Each imports its own views, so that none pays for the others.
"""

import sys
from functools import partial

from brain import api
from brain.cli import output
from brain.model.errors import UsageError
from brain.views import entries as entry_views


def conversation_start(
    task: str = "",
    path: list[str] | None = None,
    session: str | None = None,
    reset: bool = False,
    budget: int | None = None,
    host: str | None = None,
    explain: bool = False,
    form: str = "text",
) -> None:
    project = api.open_project_for(path or [])
    answer = api.conversation_start(
        project, task=task, paths=path or [], session=session, reset=reset, budget=budget, host=host
    )
    output.report(answer, form, lambda answer: entry_views.served(answer, explain=explain))


def search(
    query: list[str],
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int = 20,
    all_projects: bool = False,
    form: str = "text",
) -> None:
    find = api.search_all_projects if all_projects else partial(api.search, api.open_project())
    found = find(" ".join(query), kind=kind, tag=tag, status=status, limit=limit)
    output.report(found, form, lambda found: entry_views.listing(found, "No entries match."))


def check(
    revisions: str | None = None,
    staged: bool = False,
    strict: bool = False,
    fail_on_undone: bool = False,
    form: str = "text",
) -> None:
    from brain.views import check as views

    found = api.check(api.open_project(), revisions, staged=staged, fail_on_undone=fail_on_undone or None)
    if form == "sarif":
        from brain.views import sarif

        output.print_json(sarif.of(found))
    else:
        output.report(found, form, views.checked)
    if found.failed or (strict and found.skipped):
        sys.stdout.flush()
        sys.exit(1)


def list_(
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = None,
    form: str = "text",
) -> None:
    found = api.list_entries(api.open_project(), kind=kind, tag=tag, status=status, limit=limit)
    output.report(found, form, lambda found: entry_views.listing(found, "No entries."))


def show(ids: list[str], form: str = "text") -> None:
    from brain.views import search as views

    output.report(api.show(api.open_project(), ids), form, views.show)


def status(form: str = "text") -> None:
    from brain.views import status as views

    output.report(api.status(api.open_project()), form, views.status)


def review(
    kind: str | None = None,
    source: str | None = None,
    list_only: bool = False,
    unfold: bool = False,
    dismissed: bool = False,
    all_branches: bool = False,
    polish: bool = False,
    form: str = "text",
) -> None:
    from brain.views import review as views

    project = api.open_project()
    if polish:
        from brain.cli import progress
        from brain.views.polish import polished

        if dismissed or list_only:
            raise UsageError("--polish changes waiting candidates, so it cannot go with --list or --dismissed.")
        with progress.bar("Polishing candidates") as advance:
            result = api.polish(project, kind=kind, source=source, all_branches=all_branches, progress=advance)
        output.report(result, form, partial(polished, kind=kind, source=source, all_branches=all_branches))
        sys.exit(130 if result.interrupted else int(bool(result.counts["failed"])))

    if form == "text" and not (list_only or dismissed) and output.at_terminal():
        from brain.views.reviewer import Reviewer

        queue = api.LiveQueue(project, kind=kind, source=source, all_branches=all_branches)
        reviewer = Reviewer(project, unfolded=unfold, queue=queue)
        found = reviewer.read()
        if found.candidates:
            from brain.cli.review_session import Session

            output.warn(*found.warnings)
            Session(reviewer).run()
            return
    else:
        brief = form == "text" and not unfold
        found = api.review(
            project, kind=kind, source=source, dismissed=dismissed, all_branches=all_branches, brief=brief
        )
    output.report(found, form, views.dismissed if dismissed else partial(views.queue, unfold=unfold))


def learn(
    since: str | None = None,
    new: bool = False,
    path: list[str] | None = None,
    limit: int = 30,
    transcripts: bool = False,
    pull_requests: bool = False,
    files: list[str] | None = None,
    number: str | None = None,
    repo: str | None = None,
    forge: str | None = None,
    dry_run: bool = False,
    explain: bool = False,
    model: bool = True,
    form: str = "text",
) -> None:
    from brain.cli import progress
    from brain.views import capture as views

    if not pull_requests and (files or number or repo or forge):
        raise UsageError("--from, --number, --repo and --forge need --pull-requests.")
    if pull_requests and transcripts:
        raise UsageError("Choose one of --pull-requests and --transcripts.")
    if pull_requests and new:
        raise UsageError("--new is for commits. --pull-requests already fetches only what is new.")
    if pull_requests:
        source = "pull requests"
        run = partial(api.learn_pull_requests, files=files or [], repository=repo, forge=forge, number=number)
    else:
        source = "transcripts" if transcripts else "commits"
        run = partial(api.learn, transcripts=transcripts, new=new, use_model=model)
    try:
        with progress.bar(f"Reading {source}", then=progress.CHOOSING if source == "commits" else "") as advance:
            project = api.open_project()
            result = run(project, since=since, paths=path or [], limit=limit, dry_run=dry_run, progress=advance)
    except KeyboardInterrupt:
        output.warn("Stopped." + ("" if transcripts or files else " Running it again goes on from here."))
        raise
    output.report(result, form, partial(views.learned, explain=explain))
    if result.stopped:
        output.warn(result.stopped, "What was fetched is kept, and the next run goes on from there.")
        sys.stdout.flush()
        sys.exit(1)
