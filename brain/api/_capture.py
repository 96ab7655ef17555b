"""Proposing candidates from commits, text, transcripts and pull requests."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from brain.api._project import Project
from brain.capture import language_model, pending
from brain.capture.learn import from_history
from brain.capture.learn.about_code import Unreviewed as Unreviewed, Writer as Writer
from brain.capture.learn.search import DEFAULT_LIMIT, Learned as Learned, Progress, Search
from brain.capture.proposals import Captured as Captured, PassedOver as PassedOver, encoding_warnings
from brain.capture.prose import markers
from brain.capture.text import candidates as text_candidates, summary
from brain.git import commits
from brain.model.entry import kind_named
from brain.model.errors import UsageError
from brain.model.names import several
from brain.model.origins import Origin
from brain.review.fields import check_of
from brain.store import questions


def capture(
    project: Project,
    text: str,
    *,
    task: str | None = None,
    paths: Iterable[str | os.PathLike[str]] = (),
    kind: str | None = None,
    symbols: Iterable[str] = (),
    forbid: str | None = None,
    requires: str | None = None,
    forbid_command: str | None = None,
    by_agent: bool = False,
    dry_run: bool = False,
    use_model: bool = True,
    encoding: str = "utf-8",
) -> Captured:
    """Propose what a note, a summary or a transcript's text teaches. What is proposed `by_agent` waits for a person.

    `encoding` is the one that the text was read in. Text that was read as `windows-1252` is not safe.
    """
    from brain.capture.questions import answers  # it loads pydantic, which `learn` needs only later
    from brain.capture.transcripts import transcript_files

    owner, paths = project.holding(paths)
    places = owner.places
    if text.lstrip("\ufeff \n").startswith("{") and transcript_files.is_transcript(text.split("\n")):
        return _capture_transcript(project, text.split("\n"), "text", dry_run, use_model)
    if not kind and (forbid or requires or forbid_command) and not markers.find(text):
        kind = "convention"
    said = summary.cleaned(text)
    about = places.relatives(paths)
    lessons = summary.read(said, kind_named(kind) if kind else None, by_agent=by_agent)
    is_worded = by_agent or kind or any(lesson.marked for lesson in lessons)  # if so, a model has nothing to add
    model = language_model.configured(places, wanted=use_model and not is_worded)
    lessons = model.improve(said, lessons) if said else []
    origin: Origin = "agent" if by_agent else "capture"
    check = check_of(places, forbid, requires, forbid_command)
    proposals = text_candidates.proposals(places, lessons, origin, task, about, several(symbols), check)
    proposals = [proposal.read_as(encoding) for proposal in proposals]
    reason = "it states no reason or rule; start it with `Decision:`, `Gotcha:` or `Convention:`, or name its kind"
    passed_over = []
    if not proposals:
        passed_over.append(PassedOver("text", reason if said else "it is memory that brain served"))
    improved = {}
    if by_agent and not dry_run and questions.asked_lately(places):
        with pending.transaction(places) as txn:
            improved = answers.take(txn, said, proposals, kind_given=bool(kind or markers.find(said)))
    rest = [proposal for place, proposal in enumerate(proposals) if place not in improved]
    captured = replace(pending.queue(places, rest, dry_run=dry_run), improved=list(improved.values()))
    warnings = [*encoding_warnings(proposals), *model.warnings]
    if owner is not project and captured.candidates:
        warnings.append(f"Its files are in the worktree {owner.root}, so it is reviewed there.")
    return replace(captured, passed_over=passed_over, warnings=warnings)


def capture_transcript(
    project: Project, file: str | os.PathLike[str], *, dry_run: bool = False, use_model: bool = True
) -> Captured:
    """Propose the corrections and decisions in a host's transcript."""
    from brain.capture.transcripts.candidates import lines_to_capture

    return _capture_transcript(project, lines_to_capture(Path(file)), str(Path(file)), dry_run, use_model)


def _capture_transcript(project: Project, lines: Iterable[str], name: str, dry_run: bool, use_model: bool) -> Captured:
    from brain.capture.learn import from_transcripts  # slow to import, and commits do without it

    model = language_model.configured(project.places, wanted=use_model)
    captured = from_transcripts.capture(project.places, lines, model, dry_run=dry_run)
    found = captured.candidates or captured.known
    passed_over = [] if found else [PassedOver(name, "it holds no correction, and no decision with a reason")]
    return replace(captured, passed_over=passed_over, warnings=model.warnings)


def extract_commit(
    project: Project, revision: str = "HEAD", *, dry_run: bool = False, use_model: bool = True
) -> Captured:
    """Propose what a commit, or each commit of a range, teaches. A dry run also lists lessons already known."""
    from brain.capture.commits import extract  # it loads the readers of rule files, which are slow to import

    places = project.places
    model = language_model.configured(places, wanted=use_model)
    if not dry_run:
        places.check()
    hashes = commits.resolve(places.repo, revision)
    if places.set_up:
        with pending.transaction_unless(places, dry_run=dry_run) as txn:
            findings = extract.read(txn, hashes, model, dry_run=dry_run)
    else:
        findings = extract.read_without_memory(places, hashes, model)
    captured = pending.queue(places, [c for finding in findings for c in finding.candidates], dry_run=dry_run)
    warnings = model.warnings if hashes else [f"The range {revision} holds no commits."]
    return replace(extract.report(findings, captured), warnings=warnings)


def learn(
    project: Project,
    *,
    since: str | None = None,
    paths: Iterable[str | os.PathLike[str]] = (),
    limit: int = DEFAULT_LIMIT,
    transcripts: bool = False,
    new: bool = False,
    dry_run: bool = False,
    use_model: bool = True,
    progress: Progress = lambda _done, _total: None,
) -> Learned:
    """Queue the best undecided lessons of this branch's history, or of its transcripts.

    `new` reads only the commits that have arrived, as by a pull, since setup or the last `learn`.
    """
    if new and transcripts:
        raise UsageError("--new is for commits, and cannot go with --transcripts.")
    if limit < 1:
        raise UsageError("The limit must be 1 or more.")
    project, paths = project.holding(paths)
    places = project.places
    places.check()
    model = language_model.configured(places, wanted=use_model)
    search = Search(since, places.relatives(paths), limit, dry_run, model, progress)
    if transcripts:
        from brain.capture.learn import from_transcripts

        return from_transcripts.learn(places, search)
    return from_history.learn(places, search, new_only=new)


def learn_pull_requests(
    project: Project,
    *,
    files: Iterable[str | os.PathLike[str]] = (),
    repository: str | None = None,
    forge: str | None = None,
    number: int | str | None = None,
    since: str | None = None,
    paths: Iterable[str | os.PathLike[str]] = (),
    limit: int = DEFAULT_LIMIT,
    dry_run: bool = False,
    progress: Progress = lambda _done, _total: None,
) -> Learned:
    """Queue the best undecided rulings and lessons of pull requests, through `gh` or `glab`, or from saved `files`.

    `repository` is a remote, a URL or `OWNER/NAME`, and `forge` is `github` or `gitlab`. `number` names one pull
    request, and may be its URL. If fetching ends early, what was fetched is used, and `stopped` says why.
    """
    # These modules take time to load, which the other commands here need not spend.
    from brain.capture.learn import from_pull_requests
    from brain.capture.pull_requests.remotes import FORGES

    if limit < 1:
        raise UsageError("The limit must be 1 or more.")
    if forge and forge not in FORGES:
        raise UsageError(f"There is no forge called {forge!r}.", f"Use {' or '.join(FORGES)}.")
    saved = [Path(files)] if isinstance(files, str | os.PathLike) else [Path(file) for file in files]
    if saved and (repository or forge):
        raise UsageError("Saved JSON is read as it is, without --repo or --forge.")
    places = project.places
    places.check()
    no_model = language_model.configured(places, wanted=False)
    search = Search(since, places.relatives(paths), limit, dry_run, no_model, progress)
    which = from_pull_requests.Which(saved, repository, forge, None if number is None else str(number))
    return from_pull_requests.learn(places, search, which)


def catch_up(project: Project) -> None:
    """Capture the commits that the git hooks have noted. This is what the background worker runs."""
    pending.catch_up(project.places)
