"""Comparing memory with the code, and with itself. Every correction that it finds is a proposal."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from brain.capture.drift import corrections
from brain.code import anchors
from brain.code.whereabouts import Whereabouts
from brain.model.candidate import Candidate
from brain.model.entry import Entry
from brain.model.paths import covers
from brain.model.text import normalise
from brain.model.words import content_words, stem
from brain.review import doubts, look_alikes
from brain.review.transaction import Transaction
from brain.store.lookup import Lookup

# Two entries say the same if their titles and their whole texts are both alike, and one of the two is nearly
# identical. The scores are out of 100.
_ALIKE = 70
_NEARLY_IDENTICAL = 90


@dataclass(frozen=True)
class DeadAnchor:
    id: str
    title: str
    gone: list[str]


@dataclass
class Findings:
    proposals: list[Candidate] = field(default_factory=list)
    dead: list[DeadAnchor] = field(default_factory=list)
    looked_at: list[Entry] = field(default_factory=list)
    sound: set[str] = field(default_factory=set)  # the keys of those that are in no doubt


def sweep(
    txn: Transaction,
    touched: Iterable[str] | None = None,
    *,
    questions_only: bool = False,
    keys: Iterable[str] | None = None,
    deadline: float = math.inf,
) -> Findings:
    """Check all of memory or, given the files that a commit `touched`, only the entries on those files.

    Only a whole sweep also looks for duplicates and for entries that the guide should mention, and not
    with `questions_only`, which `keys` can narrow to some entries. No entry is looked at after `deadline`,
    by `time.monotonic`.
    """
    index = txn.index
    found = Findings()
    whole = touched is None and not questions_only
    with Whereabouts(txn.places) as where:
        if touched is None:
            entries = index.load(index.keys(status="active") if keys is None else keys)
            entries = [entry for entry in entries if entry.status == "active"]
        else:
            names = [name for path in touched for name in (path, *where.former_names(path))]
            lookup = Lookup(index)
            entries = lookup.entries(row for name in names for row, _ in lookup.covering(name))
        files = cache(lambda: txn.repo.files(untracked=True))
        matches_any = cache(lambda glob: any(covers(glob, path) for path in files()))
        # A person's own entries serve other projects too, so they are never judged by this code. A clone's entries
        # serve other branches, so only a whole sweep judges them.
        entries = [entry for entry in entries if entry.scope == "repo" or (entry.scope == "clone" and whole)]
        # One change to an entry at a time: a second would be refused once the first is approved.
        busy = {(c.target or "").casefold() for c in txn.queue.changes() if c.origin != "sweep"}
        for entry in takewhile(lambda _: time.monotonic() < deadline, entries):
            found.looked_at.append(entry)
            doubt = doubts.about(where, entry, matches_any)
            if entry.key not in busy and (correction := corrections.correction(where, entry, doubt, thorough=whole)):
                found.proposals.append(correction)
            if not doubt.warning:
                found.sound.add(entry.key)
            if gone := doubt.verdict.having("gone"):
                found.dead.append(DeadAnchor(entry.id, entry.title, [finding.old for finding in gone]))
    if whole:
        from brain.capture.drift import guide  # slow to import

        busy |= {(proposal.target or "").casefold() for proposal in found.proposals}
        sound = [entry for entry in found.looked_at if entry.key not in busy]
        found.proposals += _mergers([entry for entry in sound if entry.kind != "guide"])
        found.proposals += guide.promotions([entry for entry in sound if entry.kind == "guide"], sound)
    return found


def withdraw_obsolete(txn: Transaction, found: Findings, *, whole: bool) -> None:
    """Withdraw what an earlier sweep proposed and this one would not."""
    current = {proposal.id for proposal in found.proposals}
    looked_at = {entry.key for entry in found.looked_at}
    for old in txn.queue.changes():
        ours = old.origin == "sweep" and old.target and old.branch == txn.branch and not old.edited
        # A partial sweep makes no proposal below 0.7 (a merger, a guide mention, an unlikely question), so it
        # cannot tell that one of those is obsolete.
        key = (old.target or "").casefold()
        in_view = whole or (key in looked_at and old.confidence >= 0.7) or (old.question and key in found.sound)
        if ours and in_view and old.id not in current:
            txn.queue.withdraw(old.id)


def _mergers(entries: list[Entry]) -> Iterator[Candidate]:
    """Propose merging two entries of one kind that say nearly the same. The fuller supersedes the other.

    They are left alone if one negates or rules out the other, or if the one to be superseded was imported.
    """
    from rapidfuzz import fuzz  # slow to import, and review asks only for the questions

    left = {entry.key: entry for entry in entries}
    neighbours = look_alikes.Neighbours(
        {entry.key: frozenset(map(stem, content_words(entry.title))) for entry in entries}
    )
    for keeper in sorted(entries, key=lambda entry: (-len(entry.text), entry.key)):
        if left.pop(keeper.key, None) is None:
            continue
        for other in filter(None, map(left.get, neighbours.of(neighbours.words[keeper.key], 6))):
            titles = fuzz.token_sort_ratio(normalise(keeper.title), normalise(other.title))
            texts = fuzz.token_set_ratio(normalise(keeper.text[:1000]), normalise(other.text[:1000]))
            alike = min(titles, texts) >= _ALIKE and max(titles, texts) >= _NEARLY_IDENTICAL
            same_sort = other.kind == keeper.kind and anchors.is_ruled_out(other) == anchors.is_ruled_out(keeper)
            if alike and same_sort and not (look_alikes.opposed(keeper, other) or other.imported):
                del left[other.key]
                yield corrections.merger(keeper, other)
                break
