"""One sitting at the queue: which candidates are in view, and the words for those that are folded away.

The list, the session and the browser all use this. The queue is folded afresh each time that it is listed, which
would bring more into view. A sitting keeps to those that it opened on, so that it comes to an end.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from brain import api
from brain.model.candidate import OLD_DAYS, Fold

# Each follows a number.
_COUNTED: dict[Fold, str] = {
    "later": "left for a later review",
    "old": f"queued over {OLD_DAYS} days ago",
    "stated": "already stated in the code",
    "doubtful": "doubtful",
    "advised": "recommended for dismissal",
}


def reasons(folded: Mapping[Fold, int]) -> str:
    """As in "3 already stated in the code, 2 doubtful". A sole reason follows the total, so it repeats no number."""
    counts = {words: folded[why] for why, words in _COUNTED.items() if folded.get(why)}
    if len(counts) == 1:
        return next(iter(counts))
    return ", ".join(f"{count} {words}" for words, count in counts.items())


def why_folded(candidate: api.Candidate) -> str:
    """For a card. Nothing where the card says it in any case, or where its turn had only not come."""
    return _COUNTED[candidate.folded] if candidate.folded in ("old", "doubtful") else ""


def counted_folds(candidates: Iterable[api.Candidate]) -> Counter[Fold]:
    return Counter(candidate.folded for candidate in candidates if candidate.folded)


class Sitting:
    def __init__(self, *, unfolded: bool = False) -> None:
        self.unfolded = unfolded
        self.order: list[str] = []  # the ids that have been in view, in the order in which they came into it
        self._known: set[str] = set()
        self._asked: dict[str | None, str] = {}  # for an entry's id, that of the question about it
        self.waiting: dict[str, api.Candidate] = {}

    def update(self, waiting: list[api.Candidate]) -> None:
        """Take the queue as it now stands. A candidate that is new to the sitting comes into view unless folded."""
        self.waiting = {candidate.id: candidate for candidate in waiting}
        for candidate in (one for one in waiting if one.question):
            # After an undo, the question about an entry may be asked under another id. It keeps its place.
            earlier = self._asked.get(candidate.target)
            if earlier in self.order and earlier not in self.waiting and candidate.id not in self.order:
                self.order[self.order.index(earlier)] = candidate.id
            self._asked[candidate.target] = candidate.id
        self.reveal([c.id for c in waiting if self.unfolded or not (c.folded or c.id in self._known)])
        self._known.update(self.waiting)
        # Undoing a replacement leaves its lesson in the queue, and that must not make the sitting longer.
        self._known.update(one.question.lesson_id for one in waiting if one.question)

    def reveal(self, ids: list[str], *, after: str | None = None) -> None:
        """Bring candidates into view: at the end, or `after` one that is in it."""
        have = set(self.order)
        place = self.order.index(after) + 1 if after in have else len(self.order)
        self.order[place:place] = [id_ for id_ in ids if id_ not in have]

    @property
    def in_view(self) -> list[api.Candidate]:
        return [self.waiting[id_] for id_ in self.order if id_ in self.waiting]

    @property
    def folded(self) -> list[api.Candidate]:
        """Those out of view."""
        have = set(self.order)
        return [c for c in self.waiting.values() if c.id not in have]

    def folds(self, among: Collection[str] | None = None) -> Counter[Fold]:
        """How many are out of view for each reason. One that a new review would open on is left for that review."""
        return Counter(c.folded or "later" for c in self.folded if among is None or c.id in among)

    def count(self) -> str:
        """The sentence that stands for the folded ones, or nothing if none is."""
        folds = self.folds()
        return f"{folds.total()} folded: {reasons(folds)}." if folds else ""
