"""Marking a candidate whose commit no longer backs it.

If that commit was amended or reverted, only a reworded candidate is marked: an untouched one is withdrawn or replaced.
"""

import time
from dataclasses import replace

from brain.code.whereabouts import Whereabouts
from brain.model.candidate import Candidate, Outdated
from brain.review import doubts
from brain.review.transaction import Transaction

_SECONDS = 3  # for finding what is overturned. Answers are cached, so the next call gets further.


def mark(txn: Transaction, candidate: Candidate, why: Outdated) -> None:
    """Mark an undecided candidate, and the one that stands for it in a merge."""
    if candidate.standing in ("waiting", "merged"):
        txn.queue.put(replace(candidate, outdated=why), candidate.standing)
        mark_lead(txn, candidate)


def mark_lead(txn: Transaction, candidate: Candidate) -> None:
    """Mark the candidate that this one was merged into, whose words rest on it too."""
    lead = txn.queue.decided_with(candidate)
    if lead.id != candidate.id and lead.standing == "waiting" and not lead.outdated:
        txn.queue.put(replace(lead, outdated="merged"), "waiting")


def after_rewording(candidate: Candidate) -> Outdated | None:
    """The mark that is left once a person has edited it, or it has its source's words again."""
    return candidate.outdated if candidate.outdated in ("removed", "undone", "overturned") else None


def mark_overturned(txn: Transaction, waiting: list[Candidate]) -> list[Candidate]:
    """Mark the lessons that a later commit has undone, and clear the mark if that commit has been taken back."""
    deadline = time.monotonic() + _SECONDS
    marked = []
    with Whereabouts(txn.places) as where:
        for candidate in waiting:
            now = judged(where, candidate) if time.monotonic() < deadline else candidate
            marked.append(now if now is candidate else txn.queue.put(now, "waiting"))
    return marked


def judged(where: Whereabouts, candidate: Candidate) -> Candidate:
    """The candidate with or without the mark that a later commit has overturned it."""
    if not candidate.is_new or candidate.outdated not in (None, "overturned"):
        return candidate
    undone = doubts.undone(where, candidate.entry)
    warning = undone.warning if undone else ""
    if (bool(candidate.outdated), candidate.overturned) == (bool(undone), warning):
        return candidate
    return replace(candidate, outdated="overturned" if undone else None, overturned=warning)
