"""Taking a varied batch from ranked lessons. One that is left out is not discarded: a later batch can have it."""

import math
import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from brain.model.candidate import Candidate
from brain.model.words import content_words, stem

_PER_COMMIT = 2  # lessons of one commit in a batch, while other commits have any
# What is left of a lesson's rank for each earlier pick from its commit, its files or its folders.
_SAME_COMMIT, _SAME_FILE, _SAME_FOLDER = 0.6, 0.85, 0.97
_TWIN = 0.6  # the cosine similarity of two texts' stems from which they tell one lesson
_TWIN_IN_COMMIT = 0.4  # the same, for a comment and a message of one commit

_Merit = tuple[bool, bool, float]  # its commit has room, the code does not state it, and what is left of its rank


@dataclass(frozen=True, eq=False)
class Ranked:
    rank: float
    candidate: Candidate

    @cached_property
    def commit(self) -> str:
        return self.candidate.entry.source.get("commit", "")

    @cached_property
    def folders(self) -> set[str]:
        return {posixpath.dirname(path) for path in self.candidate.entry.paths}

    @cached_property
    def title(self) -> frozenset[str]:
        return frozenset(map(stem, content_words(self.candidate.entry.title)))

    @cached_property
    def text(self) -> frozenset[str]:
        return frozenset(map(stem, content_words(self.candidate.entry.text)))


def batch(lessons: list[Ranked], wanted: int) -> list[Candidate]:
    """Up to `wanted` lessons, best first, with those that the code states last and with no two twins."""
    picks = [one.candidate for one, _ in islice(_best_first(lessons), wanted)]
    return sorted(picks, key=lambda candidate: candidate.stated is not None)


def is_final(lessons: list[Ranked], wanted: int, rank: float) -> bool:
    """Whether their batch would stay the same beside more lessons that rank below `rank`, or that the code states."""
    merits = [merit for _, merit in islice(_best_first(lessons), wanted)]
    return len(merits) == wanted and min(merits) >= (True, True, rank)


def _best_first(lessons: list[Ranked]) -> Iterator[tuple[Ranked, _Merit]]:
    commits: Counter[str] = Counter()
    files: Counter[str] = Counter()
    folders: Counter[str] = Counter()

    def merit(one: Ranked) -> _Merit:
        in_file = max((files[path] for path in one.candidate.entry.paths), default=0)
        in_folder = max((folders[folder] for folder in one.folders), default=0)
        # The folder counts only so far, or in a flat repository it would outweigh the lessons themselves.
        left = _SAME_COMMIT ** commits[one.commit] * _SAME_FILE**in_file * _SAME_FOLDER ** min(in_folder, 8)
        return commits[one.commit] < _PER_COMMIT, not one.candidate.stated, one.rank * left

    while lessons:
        best = max(lessons, key=merit)
        yield best, merit(best)
        commits[best.commit] += 1
        files.update(best.candidate.entry.paths)
        folders.update(best.folders)
        lessons = [other for other in lessons if other is not best and not _twins(best, other)]


def _twins(a: Ranked, b: Ranked) -> bool:
    """Whether two tell one lesson, as a backport, a squash and its part, or a comment and its message do."""
    if len(a.title) >= 3 and a.title == b.title:
        return True
    shared = len(a.text & b.text)
    if shared < 4:
        return False
    if shared >= 8 and shared >= 0.8 * min(len(a.text), len(b.text)):  # one holds the other
        return True
    retold = a.commit == b.commit and a.candidate.origin != b.candidate.origin
    return shared / math.sqrt(len(a.text) * len(b.text)) >= (_TWIN_IN_COMMIT if retold else _TWIN)
