"""Proposing candidates from commits, text and rule files, and adding a person's own entry."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from brain.api.pending import at_desk, promote_automatically
from brain.api.project import Project
from brain.capture import text as text_source
from brain.model.candidate import Candidate, Origin
from brain.model.entry import SCOPES, Entry, Problem, Scope, kind_named, utc_date
from brain.model.errors import BrainError, UsageError
from brain.review import branches, gate, intake, safety
from brain.review.screening import screen


@dataclass(frozen=True)
class PassedOver:
    source: str  # a commit's hash, a file, or `text`
    reason: str


@dataclass(frozen=True)
class Captured:
    candidates: list[Candidate]  # new to the queue; in a dry run, those that would be
    known: list[Candidate] = field(default_factory=list)  # already waiting, approved or dismissed
    passed_over: list[PassedOver] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # files that could not be read
    dry_run: bool = False


def _submit(project: Project, proposals: list[Candidate], *, dry_run: bool) -> Captured:
    if dry_run and not project.places.set_up:
        project.places.check_ours()
        return Captured([screen(proposal) for proposal in proposals], dry_run=True)
    with at_desk(project) as desk:
        if dry_run:
            seen = [intake.recognise(desk, screen(proposal)) for proposal in proposals]
            return Captured(
                [c for c in seen if c.standing == "new"], [c for c in seen if c.standing != "new"], dry_run=True
            )
        admitted = intake.admit(desk, proposals, desk.branch)
        queued = safety.assess(desk, admitted.queued, branches.waiting(desk)[0])
        promoted = {entry.id for entry in promote_automatically(desk)}
        return Captured([replace(c, standing="approved") if c.id in promoted else c for c in queued], admitted.known)


def extract_commit(project: Project, revision: str = "HEAD", *, dry_run: bool = False) -> Captured:
    """Propose what a commit, or each commit of a range, teaches. A dry run lists every commit's, even known ones."""
    from brain.capture.commit import examine
    from brain.git import commits

    if not dry_run:
        project.places.check()
    repo = project.places.repo
    proposals, passed_over = [], []
    for commit in commits.read(repo, commits.resolve(repo, revision)):
        finding = examine(repo, commit)
        proposals += finding.candidates
        passed_over += [PassedOver(commit.hash, finding.passed_over)] if finding.passed_over else []
    captured = _submit(project, proposals, dry_run=dry_run)
    found = [*captured.candidates, *captured.known] if dry_run else captured.candidates
    best_first = sorted(found, key=lambda candidate: -candidate.confidence)
    return replace(captured, candidates=best_first, known=[] if dry_run else captured.known, passed_over=passed_over)


def capture(
    project: Project,
    text: str,
    *,
    task: str | None = None,
    paths: Iterable[str | os.PathLike[str]] = (),
    kind: str | None = None,
    by_agent: bool = False,
    dry_run: bool = False,
) -> Captured:
    """Propose what a piece of text teaches. What is proposed `by_agent` always waits for a person."""
    origin: Origin = "agent" if by_agent else "capture"
    wanted = kind_named(kind) if kind else None
    proposals = text_source.propose(text, origin, kind=wanted, task=task, paths=project.relatives(paths))
    reason = "it states no reason or rule; start it with `Decision:`, `Gotcha:` or `Convention:`, or name its kind"
    return replace(
        _submit(project, proposals, dry_run=dry_run), passed_over=[] if proposals else [PassedOver("text", reason)]
    )


def import_rules(
    project: Project, paths: Iterable[str | os.PathLike[str]] = (), *, kind: str | None = None, dry_run: bool = False
) -> Captured:
    """Propose each rule in these files, or in all the rule files that the repository has."""
    from brain.capture import rule_file

    repo = project.places.repo
    wanted = kind_named(kind) if kind else None
    proposals, passed_over, problems = [], [], []
    for path in project.relatives(paths) or rule_file.discover(repo):
        try:
            found = [screen(proposal) for proposal in rule_file.propose(repo, path, wanted)]
        except BrainError as error:
            problems.append(Problem(path, " ".join([error.message.removeprefix(path).strip(), error.hint]).strip()))
            continue
        proposals += found
        passed_over += [] if found else [PassedOver(path, "it holds no rules")]
    return replace(_submit(project, proposals, dry_run=dry_run), passed_over=passed_over, problems=problems)


def add(project: Project, entry: Entry, *, scope: Scope = "repo") -> gate.Promotion:
    """Write a person's own entry at once. Its id is made from its words."""
    if scope not in SCOPES:
        raise UsageError(f"There is no scope called {scope!r}.", f"Use {', '.join(SCOPES)}.")
    own = replace(
        entry,
        kind=kind_named(entry.kind),
        created=entry.created or utc_date(),
        source=entry.source or {"via": "person"},
    )
    candidate = screen(
        Candidate(entry=own, quote=own.text, origin="person", reason="a person wrote it", confidence=1.0)
    )
    with at_desk(project) as desk:
        if desk.index.has_file_for(candidate.id):
            there = desk.index.named(candidate.id)
            if replace(there, created=None, file="", digest="") != replace(candidate.entry, created=None, scope=scope):
                file = desk.places.shown(desk.places.entries(there.scope) / there.file)
                raise BrainError(f"Entry {there.id} already has these words, with other fields.", f"Edit {file}.")
            return gate.Promotion(already=[replace(candidate, standing="approved")])
        [queued] = safety.assess(desk, [desk.queue.put(replace(candidate, branch=desk.branch), "waiting")], [])
        result = gate.promote(desk, [queued], "id", scope)
        result.warnings += [
            c.detail for c in queued.concerns or [] if c.condition in ("paths", "redacted", "look-alike")
        ]
        return result
