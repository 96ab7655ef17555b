"""Keeping review short: which candidates it opens on, and why each of the others is folded away.

Folding is worked out afresh each time and never stored. A folded candidate waits like any other.
"""

import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from brain.model.candidate import CONFIDENT, OLD_DAYS, Candidate, Fold
from brain.model.dates import DAY
from brain.review import announcements, stated
from brain.store.places import Places

_DOUBTFUL = 0.5  # the confidence below which a candidate is more likely wrong than right
_SITTING = 300  # seconds of a person's time that review opens on
_TO_DECIDE = 10  # seconds for each card, besides reading it
_CHARACTERS_A_SECOND = 22
_LONGEST = 60  # seconds; a long entry is skimmed
_TOO_FEW_TO_FOLD = 2

# The order in which they come when they are unfolded: the likeliest to be approved first.
_FOLDS: tuple[Fold, ...] = ("later", "old", "stated", "doubtful", "advised")


def fold(ordered: Iterable[Candidate]) -> list[Candidate]:
    """Mark assessed candidates, which are given best first, and move the folded ones to the end."""
    worthwhile, aside = [], []
    for candidate in ordered:
        if why := _set_aside(candidate):
            aside.append(replace(candidate, folded=why))
        else:
            worthwhile.append(replace(candidate, folded="later"))
    opening = _one_sitting(worthwhile)
    in_view = [replace(candidate, folded=None) for candidate in worthwhile[:opening]]
    return (
        in_view + worthwhile[opening:] + sorted(aside, key=lambda candidate: _FOLDS.index(candidate.folded or "later"))
    )


class Opening:
    """Is given candidates best first, and tells when all that follow will be folded."""

    def __init__(self) -> None:
        self.is_full = False
        self._worthwhile: list[Candidate] = []

    def add(self, candidate: Candidate) -> None:
        if not self.is_full and not _set_aside(candidate):
            self._worthwhile.append(candidate)
            self.is_full = _one_sitting(self._worthwhile) < len(self._worthwhile)


def tally(candidates: Iterable[Candidate]) -> dict[Fold, int]:
    """How many are folded for each reason."""
    counts = Counter(candidate.folded for candidate in candidates)
    return {why: counts[why] for why in _FOLDS if counts[why]}


def worth_a_reminder(places: Places, waiting: list[Candidate]) -> int:
    """How many a person would come to, in this review or a later one, without unfolding any."""
    left = [candidate for candidate in waiting if not _set_aside(candidate)]
    lessons = [candidate for candidate in left if candidate.origin != "file"]
    return len(left) - sum(bool(_set_aside(candidate)) for candidate in stated.Finder(places).marked(lessons))


def _set_aside(candidate: Candidate) -> Fold | None:
    """Why it is folded however short the queue is."""
    if candidate.advice:
        return "advised"
    if candidate.outdated in ("removed", "undone", "overturned"):
        return "doubtful"
    # A person who has edited a candidate, or has had to repeat a correction, has shown that it matters.
    if not (candidate.edited or candidate.is_repeated_correction):
        if _is_doubtful(candidate):
            return "doubtful"
        if candidate.stated and candidate.origin != "file":  # a rule file states its own rules, of course
            return "stated"
    # An entry in doubt is served until someone answers, so the question does not age.
    if candidate.queued and not candidate.question and time.time() - candidate.queued > OLD_DAYS * DAY:
        return "old"
    return None


def _is_doubtful(candidate: Candidate) -> bool:
    # Confidence is about the words as they were cut. It says little once `learn` has chosen them over many others
    # (as it has all from pull requests), a second source has said the same, or an agent has written the lesson.
    chosen = candidate.picked or candidate.origin == "pull-request"
    if chosen or candidate.evidence or candidate.modelled or not candidate.is_new:
        return False
    if candidate.confidence >= CONFIDENT:
        return False
    return candidate.confidence < _DOUBTFUL or announcements.is_announcement(candidate)


def _one_sitting(candidates: list[Candidate]) -> int:
    """How many of the first a person can decide in about five minutes."""
    seconds = 0.0
    for count, candidate in enumerate(candidates):
        if count and _share_a_commit(candidates[count - 1], candidate):  # one key can answer both
            continue
        if seconds >= _SITTING and len(candidates) - count > _TOO_FEW_TO_FOLD:
            return count
        read = len(candidate.entry.text) + (len(candidate.quote) if candidate.modelled else 0)
        if question := candidate.question:
            read += len(question.message) + sum(map(len, question.hunk))
        seconds += min(_LONGEST, _TO_DECIDE + read / _CHARACTERS_A_SECOND)
    return len(candidates)


def _share_a_commit(a: Candidate, b: Candidate) -> bool:
    """Whether both are questions that one commit has raised."""
    return bool(a.question and b.question and a.question.commit and a.question.commit == b.question.commit)
