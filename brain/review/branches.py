"""Which waiting candidates belong on this branch. The queue is the clone's, but entries follow the branch."""

from brain.model.candidate import Candidate
from brain.review.transaction import Transaction


def waiting(txn: Transaction) -> tuple[list[Candidate], list[Candidate]]:
    """The waiting candidates in two lists, oldest first: those of this branch or merged ones, and the rest."""
    return split(txn, txn.queue.standing("waiting"))


def is_open(txn: Transaction, candidate: Candidate) -> bool:
    """A teammate may have approved the same words since; then there is nothing left to decide."""
    return candidate.action != "add" or not txn.index.has_file_for(candidate.id)


def split(txn: Transaction, candidates: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """Like `waiting`, for some of the waiting candidates."""
    open_ = [candidate for candidate in candidates if is_open(txn, candidate)]
    if all(candidate.branch == txn.branch for candidate in open_):
        return open_, []
    repo = txn.repo
    commits = {commit for candidate in open_ for commit in candidate.commits}
    in_history = repo.reachable(commits, "HEAD")
    on_a_branch = repo.reachable(commits, "--branches")
    existing = repo.branches()
    merged = repo.branches(merged=True)

    def belongs(candidate: Candidate) -> bool:
        # A correction cites the commit that its entry first came from, which does not say on which branch it is needed.
        cited = [] if candidate.origin in ("sweep", "file") and candidate.action != "add" else candidate.commits
        if candidate.branch == txn.branch or candidate.branch in merged or in_history.intersection(cited):
            return True
        # A deleted branch may have been squash-merged, and there is nowhere else left to review its candidates.
        return candidate.branch not in existing and not on_a_branch.intersection(cited)

    return [c for c in open_ if belongs(c)], [c for c in open_ if not belongs(c)]
