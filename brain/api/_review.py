"""Looking at the queue, and deciding."""

from collections.abc import Iterable
from dataclasses import replace

from brain.api._project import Project
from brain.api._writing import export_again, transaction, write
from brain.capture import pending, still_true
from brain.model.candidate import (
    Candidate as Candidate,
    Choice,
    Concern as Concern,
    LookAlike as LookAlike,
    Question as Question,
    Relative as Relative,
    Statement as Statement,
    Trial as Trial,
)
from brain.model.entry import Entry
from brain.model.errors import UsageError
from brain.model.names import several
from brain.recall import always
from brain.review import (
    branches,
    choices as _choices,
    decisions,
    gate,
    outdated,
    queue,
    requests,
    restore as _restore,
    retouching,
    rewording,
    safety,
    search as _search,
    unreviewed,
)
from brain.review.choices import Chosen as Chosen
from brain.review.decisions import Undone as Undone
from brain.review.gate import Promotion as Promotion, Refusal as Refusal
from brain.review.queue import Review as Review
from brain.review.retouching import Retouch as Retouch
from brain.review.transaction import Transaction
from brain.store import hook_notes


def review(
    project: Project,
    *,
    kind: str | None = None,
    source: str | None = None,
    dismissed: bool = False,
    all_branches: bool = False,
    explain: bool = True,
    brief: bool = False,
) -> Review:
    """List the candidates that wait on this branch, each with why it is or isn't safe, or the `dismissed` ones.

    All are listed. Those that a short review leaves out come last, and `folded` says why. `brief` is quicker for a
    long queue: of most of those it tells only whether they are safe, with one concern and no look-alikes.
    With `explain`, an empty queue comes with the reason, for which the last commit is read.
    """
    with pending.reading(project.places, remind=dismissed) as txn:
        if dismissed:
            newest_first = queue.matching(project.places, txn.queue.standing("dismissed")[::-1], kind, source)
            return Review(queue.with_relatives(txn, newest_first, []))
        return listed(txn, kind, source, all_branches=all_branches, explain=explain, brief=brief)[0]


def listed(
    txn: Transaction, kind: str | None, source: str | None, *, all_branches: bool, explain: bool, brief: bool
) -> tuple[Review, safety.Assessor]:
    """The work of `review`, which `LiveQueue` shares. It brings the reminder up to date itself."""
    still_true.ask(txn)
    found, assessor = queue.listing(txn, kind, source, all_branches=all_branches, brief=brief)
    pending.update_reminder(txn, None if kind or source or all_branches else found.candidates)
    coming = [candidate.entry for candidate in found.candidates if candidate.folded in (None, "later")]
    found.warnings.extend(always.warnings(txn.index, txn.settings.budget, coming))
    if txn.is_copy and hook_notes.waiting(txn.places):
        found.warnings.append("The latest commits are not captured yet: the queue is busy, or read-only here.")
    # An empty list needs no explanation where a filter has emptied it.
    elif explain and not found.candidates and not branches.waiting(txn)[0]:
        from brain.capture.commits import extract  # slow to import, and only an empty queue needs it

        found = replace(found, why_empty=extract.why_nothing_waits(txn))
    return found, assessor


def find_candidates(project: Project, *, kind: str | None = None, path: str = "", query: str = "") -> list[Candidate]:
    """This branch's waiting candidates that are about a path and have words of a query, best first."""
    found = review(project, kind=kind, explain=False).candidates
    if path:
        found = _search.on_path(found, project.relative(path))
    return _search.with_words(found, query) if query.strip() else found


def _check_selection(names: list[str], *bulk: object) -> None:
    if names and any(bulk):
        raise UsageError("Give either ids, or a selection such as --all, not both.")
    if not names and not any(bulk):
        raise UsageError("Say which candidates: their ids, or a selection such as --all.", "`brain review` lists them.")


def approve(
    project: Project,
    ids: Iterable[str] = (),
    *,
    safe: bool = False,
    everything: bool = False,
    kind: str | None = None,
    source: str | None = None,
    section: str | None = None,
    supersedes: str | None = None,
) -> Promotion:
    """Approve candidates as a person: the named ones, or a selection of this branch's in bulk, folded or not."""
    names = several(ids)
    _check_selection(names, safe, everything, kind, source, section)
    if safe and everything:
        raise UsageError("Give either --safe or --all, not both.")
    if supersedes and len(names) != 1:
        raise UsageError("Name exactly one candidate to supersede an entry with.")

    def change(txn: Transaction) -> Promotion:
        if not names:
            outdated.mark_overturned(txn, branches.waiting(txn)[0])
            return gate.promote(txn, queue.selected(txn, kind, source, section), "safe" if safe else "bulk")
        candidates = queue.named(txn, names)
        if supersedes:
            candidates = [requests.superseding(candidates[0], txn.index.named(supersedes))]
        return gate.promote(txn, candidates, "id")

    return write(project, change)


def approve_shown(project: Project, shown: Candidate, *, supersedes: str | None = None) -> Promotion:
    """Approve a candidate that a person has just read. It is refused if an agent has reworded it meanwhile."""

    def change(txn: Transaction) -> Promotion:
        [candidate] = queue.named(txn, [shown.id])
        retouching.check_unchanged(candidate, shown)
        if supersedes:
            candidate = requests.superseding(candidate, txn.index.named(supersedes))
        return gate.promote(txn, [candidate], "id")

    return write(project, change)


def approve_together(project: Project, ids: Iterable[str]) -> Promotion:
    """Approve named candidates that a person has not read one by one, such as a file's. It counts as bulk approval."""
    return write(project, lambda txn: gate.promote(txn, queue.named(txn, several(ids)), "bulk"))


def candidates_for_agent(project: Project, ids: Iterable[str]) -> tuple[list[Candidate], bool]:
    """The candidates that an agent asks to have approved, and whether a person must say yes first."""
    with transaction(project) as txn:
        candidates = safety.assess(txn, queue.named(txn, several(ids)), branches.waiting(txn)[0])
        return candidates, not gate.allows(txn.settings, "agent")


def approve_for_agent(project: Project, ids: Iterable[str], *, confirmed: bool) -> Promotion:
    """Approve at an agent's request: because a person has `confirmed` it, or else because this clone allows it."""
    route: gate.Route = "id" if confirmed else "agent"
    return write(project, lambda txn: gate.promote(txn, queue.named(txn, several(ids)), route))


def choices_for(candidate: Candidate) -> list[Choice]:
    """What a person may choose for a candidate in `decide`."""
    return _choices.offered(candidate)


def decide(project: Project, choices: Iterable[tuple[Candidate, Choice]]) -> Chosen:
    """Carry out a person's choice for each candidate. One that has changed since they were shown it is refused."""
    return write(project, lambda txn: _choices.carry_out(txn, list(choices)))


def promote_candidates(project: Project) -> Promotion:
    """Promote what the preset promotes without a person. Where that is nothing, `held_back` says why."""
    with transaction(project) as txn:
        try:
            return gate.promote(txn, branches.waiting(txn)[0], "automatic")
        except gate.Closed as closed:
            return Promotion(held_back=f"{closed.message} {closed.hint}")


def dismiss(
    project: Project,
    ids: Iterable[str] = (),
    *,
    everything: bool = False,
    kind: str | None = None,
    source: str | None = None,
    section: str | None = None,
) -> list[Candidate]:
    """Dismiss candidates, so that the same words are not proposed again."""
    names = several(ids)
    _check_selection(names, everything, kind, source, section)
    with transaction(project) as txn:
        chosen = queue.named(txn, names) if names else queue.selected(txn, kind, source, section)
        return queue.with_relatives(txn, decisions.dismiss(txn, chosen), [])


def revise(project: Project, id_: str, entry: Entry) -> Candidate:
    """Change what a waiting candidate would write. It keeps its id and its source."""
    with transaction(project) as txn:
        return queue.assessed(txn, queue.revise(txn, id_, entry))


def revise_shown(project: Project, shown: Candidate, entry: Entry) -> Retouch:
    """Like `revise`, but it changes only the fields in which `entry` differs from `shown`, and can be taken back."""
    with transaction(project) as txn:
        retouch = retouching.revise(txn, shown, entry)
        return retouch if project.in_review else replace(retouch, candidate=queue.assessed(txn, retouch.candidate))


def restore_shown(project: Project, shown: Candidate) -> Retouch:
    """Like `restore_original`, but it can be taken back."""
    with transaction(project) as txn:
        return retouching.restore(txn, shown.id)


def undo_retouch(project: Project, retouch: Retouch) -> None:
    """Take back what `revise_shown` or `restore_shown` did, unless the candidate has changed again."""
    with transaction(project) as txn:
        retouching.take_back(txn, retouch)


def always_warnings(project: Project, proposed: Iterable[Entry] = ()) -> list[str]:
    """A warning if the `always` rules outgrow their share of the budget, or would with the `proposed` entries."""
    project.places.check()
    with unreviewed.reading(project.places) as txn:
        return always.warnings(txn.index, txn.settings.budget, list(proposed))


def restore_original(project: Project, id_: str) -> Candidate:
    """Give a waiting candidate back the words that it had before an agent or a model changed them."""
    with transaction(project) as txn:
        return safety.assess(txn, [rewording.restore_original(txn, id_)], branches.waiting(txn)[0])[0]


def undo(project: Project, id_: str | None = None) -> Undone:
    """Take back the last command's approvals or dismissals, or the last decision on one candidate or entry."""
    if id_ is None:
        return write(project, lambda txn: decisions.undo(txn, txn.journal.last_batch()))
    return write(project, lambda txn: decisions.undo_last_on(txn, id_))


def restore(project: Project, ids: Iterable[str] = ()) -> list[Entry]:
    """Restore the approved entries and changes that were lost before they were committed, or only the named ones."""
    with transaction(project) as txn:
        restored = _restore.restore(txn, several(ids))
        if restored:
            export_again(project.places, [], [])
        return restored
