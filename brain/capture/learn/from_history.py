"""Queueing the best lessons of a branch's commits."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import chain

from brain.capture.commits import anchoring, commit, history
from brain.capture.language_model import LanguageModel
from brain.capture.learn.search import Learned, Search, undecided
from brain.capture.pending import queue, transaction_unless
from brain.capture.proposals import PassedOver
from brain.capture.second_process import SecondProcess, batches
from brain.code import anchors
from brain.code.whereabouts import Whereabouts
from brain.git import commits, diffs, patches
from brain.model.candidate import Candidate
from brain.model.errors import UsageError
from brain.review import intake
from brain.review.screening import screen
from brain.store.places import Places
from brain.store.read_commits import ReadCommits

_LONG = 200  # commits, from which a second process saves more time than it takes to start
_ANCHORED = 3  # picks that one process is given at a time


def learn(places: Places, search: Search, *, new_only: bool = False) -> Learned:
    """Queue the best lessons of this branch's history that nobody has approved or dismissed yet.

    `new_only` reads just the commits that arrived since setup or the last `learn`, and that no hook saw.
    """
    with SecondProcess() as second:
        return _learn(places, search, second, new_only=new_only)


def _learn(places: Places, search: Search, second: SecondProcess, *, new_only: bool) -> Learned:
    since, wanted, limit, dry_run, model, progress = search
    repo = places.repo
    head = repo.head()
    if not head:
        return Learned([], dry_run=dry_run, warnings=["This repository has no commits yet."])
    hashes = commits.history(repo, since, wanted)
    if not hashes:
        untouched = [path for path in wanted if not commits.history(repo, None, [path])]
        if untouched:
            raise UsageError(f"No commit of this branch touches {untouched[0]}.", "Check the path's spelling.")
    warnings = []
    seen: set[str] = set()
    with ReadCommits(places) as store:
        if new_only and not repo.existing(store.tips()):
            warnings.append("brain has no record of which commits are new here, so it read them all.")
            new_only = False
        if new_only:
            # Those that a hook saw give no lessons again, but stay in the list, as one may revert a pulled commit.
            arrived = set(repo.commits_since(store.tips(), merges=True))
            hashes = [hash_ for hash_ in hashes if hash_ in arrived]
            seen = set(hashes) - set(store.unread(hashes))
    if len(hashes) >= _LONG:
        second.start()
    chooser = history.Chooser(places, hashes, wanted, second)
    import_module("brain.model.schema")  # screening needs it, and later the second process would wait for that
    with ReadCommits(places) as store:
        read = chooser.read(store, progress)  # the slow part, for which nothing is locked
    with transaction_unless(places, dry_run=search.dry_run) as txn:
        dismissed = {hash_ for c in txn.queue.standing("dismissed") if c.origin == "commit" for hash_ in c.commits}
        cited = set(txn.index.cited().values())
        # Skip the commits that have been decided on. Entries may cite abbreviated hashes, so compare at each length.
        passed = seen | dismissed
        passed |= {hash_ for length in set(map(len, cited)) for hash_ in hashes if hash_[:length] in cited}
        best = chooser.best(limit, undecided(txn), passed)
        new = [c for c in best if intake.recognise(txn, screen(c)).standing == "new"]
    proposals = [_reworded(places, candidate, model) for candidate in new] if model.on else new
    picks = [(one, chooser.changes.get(one.quote)) for one in proposals]
    proposals = list(chain.from_iterable(second.map(partial(_picked, places), batches(picks, _ANCHORED))))
    if repo.shallow() and not new_only:
        warnings.append("This clone is shallow: `git fetch --unshallow` gives learn the rest.")
    queued = queue(places, proposals, dry_run=dry_run).candidates
    if not dry_run:
        with ReadCommits(places) as store:
            store.saw(hashes, by_learn=not new_only)  # `status` still points to the older history
            if not (since or wanted):
                store.mark_tip(head)
    return Learned(
        queued,
        waiting=len(best) - len(new),
        commits=len(hashes) - len(seen),
        read=min(read, len(hashes) - len(seen)),
        new_only=new_only,
        undone=len(chooser.dropped),
        passed_over=[PassedOver(one.hash, why, commit.subject_of(one)) for one, why in chooser.dropped],
        more=len(best) == limit,
        dry_run=dry_run,
        warnings=[*warnings, *model.warnings],
    )


def _picked(places: Places, picks: list[tuple[Candidate, list[diffs.FileChange] | None]]) -> list[Candidate]:
    with Whereabouts(places) as where:
        return [replace(anchored_today(where, *pick), picked=True) for pick in picks]


def anchored_today(
    where: Whereabouts, candidate: Candidate, changes: list[diffs.FileChange] | None = None
) -> Candidate:
    """Anchor a candidate to those of its commit's symbols that have not changed since.

    The others are left out, because a person is about to approve it as true of today's code. `changes` are the
    commit's, for a caller that has read them.
    """
    if changes is None:
        changes = diffs.parsed(patches.of(where.repo, candidate.commits[:1])[0].text)
    entry = anchoring.anchored(where.repo, candidate.commits[0], candidate, changes).entry
    verdict = anchors.judge(where, entry)
    # What is ruled out keeps the paths that are gone. If git knows one as renamed, a sweep would at once amend that.
    renamed = {finding.old: finding.new for finding in verdict.having("moved") if finding.field == "paths"}
    entry = replace(entry, paths=list(dict.fromkeys(renamed.get(path, path) for path in entry.paths)))
    standing = {finding.old for finding in verdict.having("same")}
    kept = {key: print_ for key, print_ in entry.anchors.items() if key in standing}
    return replace(
        candidate, entry=replace(entry, anchors=kept, symbols=list(dict.fromkeys(map(anchors.symbol_of, kept))))
    )


def _reworded(places: Places, candidate: Candidate, model: LanguageModel) -> Candidate:
    """Let the model reword a chosen candidate. Lessons that it adds are ignored, so that the limit holds."""
    if candidate.origin != "commit":
        return candidate
    [one] = commits.read(places.repo, candidate.commits[:1])
    for better in commit.examine(places.repo, one, model, read_comments=False, anchor=False).candidates:
        if better.quote == candidate.quote:
            return replace(better, entry=replace(better.entry, paths=candidate.entry.paths), stated=candidate.stated)
    return candidate
