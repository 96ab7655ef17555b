"""Finding what a candidate may repeat or contradict. This suggests; it never discards."""

import math
import re
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from brain.model.candidate import Candidate, LookAlike
from brain.model.entry import Entry
from brain.model.paths import overlap
from brain.model.words import content_words, stem
from brain.review import conflicts
from brain.store.index import Index

SHOWN = 5  # look-alikes that are listed for one candidate
_NEAREST = 20  # other candidates that each is compared with, by title and again by text
_COMMON = 100  # of the texts that have one word, only this many count as sharing it
_SAME_SUBJECT = 0.5  # two texts look alike from this cosine similarity of their stems
_SAME_CODE = 0.33  # or from this one, if they are about the same code
# A rule and its opposite differ in these, so they must not count as a difference of subject.
_NO_SUBJECT = frozenset(
    "always never not no don avoid must use using used prefer only instead rather stop fix bug".split()
)
_REMOVAL = re.compile(r"(?:remove|drop|delete)\b", re.IGNORECASE)


@dataclass(frozen=True)
class _Profile:
    """An entry with the stems that carry the subject of its title and of its whole text."""

    entry: Entry
    title: frozenset[str]
    text: frozenset[str]

    @classmethod
    def of(cls, entry: Entry) -> "_Profile":
        return cls(entry, _title_subject(entry), _subject(entry.text))


@lru_cache(maxsize=1000)  # an entry is near many candidates
def _subject(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in content_words(text) if word not in _NO_SUBJECT)


def _title_subject(entry: Entry) -> frozenset[str]:
    return _subject(conflicts.without_scope(entry.title))


def _cosine(a: frozenset[str], b: frozenset[str]) -> float:
    """One shared word is most of two short titles, but says little unless it is all that one of them has."""
    shared = len(a & b)
    return shared / math.sqrt(len(a) * len(b)) if shared and shared >= min(2, len(a), len(b)) else 0.0


def _likeness(a: _Profile, b: _Profile) -> float:
    """The similarity of two titles or texts divided by its threshold, so 1 or more means a look-alike."""
    shared = max(0.0 if _remove_different_things(a, b) else _cosine(a.title, b.title), _cosine(a.text, b.text))
    if shared < _SAME_CODE:
        return 0.0
    return shared / (_SAME_CODE if _same_code(a.entry, b.entry) else _SAME_SUBJECT)


def _remove_different_things(a: _Profile, b: _Profile) -> bool:
    """As "Remove rack dependency" and "Remove json dependency" do: the verb and one word are most of a short title.

    "Use tabs to indent" and "Use spaces to indent" have that shape too, but they are rivals. Two removals cannot be.
    """
    if not (_REMOVAL.match(a.entry.title) and _REMOVAL.match(b.entry.title)):
        return False
    mine, theirs = ({word for word in one.title if word not in ("remov", "drop", "delet")} for one in (a, b))
    return len(mine & theirs) < min(2, len(mine), len(theirs)) and not _same_code(a.entry, b.entry)


def _same_code(a: Entry, b: Entry) -> bool:
    return bool(set(a.symbols) & set(b.symbols)) or any(overlap(mine, theirs) for mine in a.paths for theirs in b.paths)


class Neighbours:
    """Finds the texts that share most words with one, without comparing it with them all."""

    def __init__(self, words: dict[str, frozenset[str]]) -> None:
        self.words = words
        self._place = {key: place for place, key in enumerate(words)}
        self._having: dict[str, list[str]] = defaultdict(list)
        for key, said in words.items():
            for word in said:
                self._having[word].append(key)

    def drop(self, key: str) -> None:
        for word in self.words.pop(key, ()):
            self._having[word].remove(key)

    def put(self, key: str, said: frozenset[str]) -> None:
        """Add or replace a text. One that has been here before gets its place back, which decides between equals."""
        self.drop(key)
        self.words[key] = said
        self._place.setdefault(key, len(self._place))
        for word in said:
            insort(self._having[word], key, key=self._place.__getitem__)

    def of(self, said: frozenset[str], most: int) -> list[str]:
        """The keys of the `most` texts that share the most words with `said`."""
        shared = Counter(chain.from_iterable(self._having.get(word, [])[:_COMMON] for word in sorted(said)))
        return [key for key, _ in shared.most_common(most)]


class Finder:
    """Finds a candidate's look-alikes among the entries and in the queue. It can be told how the queue changes."""

    def __init__(self, queue: Sequence[Candidate]) -> None:
        self._questions = {one.id: one for one in queue if one.question}
        self._waiting = {one.id: _Profile.of(one.entry) for one in queue if not one.question}
        self._by_text = Neighbours({id_: one.text for id_, one in self._waiting.items()})
        self._by_title = Neighbours({id_: one.title for id_, one in self._waiting.items()})

    def drop(self, id_: str) -> None:
        self._questions.pop(id_, None)
        self._waiting.pop(id_, None)
        self._by_text.drop(id_)
        self._by_title.drop(id_)

    def put(self, candidate: Candidate) -> None:
        if candidate.question:
            self._questions[candidate.id] = candidate
            return
        profile = self._waiting[candidate.id] = _Profile.of(candidate.entry)
        self._by_text.put(candidate.id, profile.text)
        self._by_title.put(candidate.id, profile.title)

    def of(self, index: Index, candidate: Candidate) -> list[LookAlike]:
        """What it may contradict, then the entries and the other candidates that look like it."""
        if candidate.question:
            return []
        mine = _Profile.of(candidate.entry)
        undone = self._undone_by(candidate)
        near = index.nearest(content_words(" ".join([candidate.entry.text, *candidate.entry.paths])))
        own = {candidate.id, (candidate.target or "").casefold()}
        entries = index.load(key for key in dict.fromkeys([*undone, *near]) if key not in own)
        others = [(entry.id, _Profile.of(entry), True) for entry in entries]
        others += [
            (id_, self._waiting[id_], False)
            for id_ in {*self._by_text.of(mine.text, _NEAREST), *self._by_title.of(mine.title, _NEAREST)} - own
        ]
        others = [row for row in others if _are_comparable(candidate.entry, row[1].entry)]
        opposite = {
            id_ for id_, other, _ in others if other.entry.key in undone or conflicts.between(mine.entry, other.entry)
        }
        scored = [(approved, _likeness(mine, other), id_, other.entry) for id_, other, approved in others]
        alike = sorted(
            (row for row in scored if row[1] >= 1 or row[2] in opposite),
            key=lambda row: (row[2] not in opposite, not row[0], -row[1], row[2]),
        )
        return [
            LookAlike(id_, entry.title, entry.body, approved, id_ in opposite, _same_code(candidate.entry, entry))
            for approved, _, id_, entry in alike
        ]

    def _undone_by(self, lesson: Candidate) -> list[str]:
        """The keys of the entries that this lesson's commit undid."""
        return [
            asked.entry.key
            for asked in self._questions.values()
            if asked.question and asked.question.undone and asked.question.lesson_id == lesson.id
        ]


def contradictions(entries: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Each pair of entries that ask for opposite things, once."""
    by_key = {entry.key: entry for entry in entries}
    titles = Neighbours({entry.key: _title_subject(entry) for entry in entries})
    later = defaultdict(list)  # a set of all the pairs would take more room than the entries
    for key, said in titles.words.items():
        for other in titles.of(said, _NEAREST):
            later[min(key, other)].append(max(key, other))
    for key, others in sorted(later.items()):
        for first, second in ((by_key[key], by_key[other]) for other in sorted(set(others) - {key})):
            if conflicts.between(first, second) and not _siblings(first, second):
                yield first, second


def _are_comparable(a: Entry, b: Entry) -> bool:
    """A lesson that uses a word neither repeats nor contradicts its definition."""
    return (a.kind == "term") == (b.kind == "term") and not _siblings(a, b)


def _siblings(a: Entry, b: Entry) -> bool:
    """Whether both were imported from one file, or are different things that one commit rules out.

    They look alike because they share its headings or subject and its paths, and their writer meant both.
    """
    if a.state == b.state == "rejected" and a.source.get("commit") and a.source["commit"] == b.source.get("commit"):
        return a.title.casefold() != b.title.casefold()
    return a.imported and b.imported and a.source["file"] == b.source["file"]


def opposed(a: Entry, b: Entry) -> bool:
    """Whether two entries that look alike might differ in sense: they conflict, or just one title is negated."""
    return bool(conflicts.NEGATION.search(a.title)) != bool(conflicts.NEGATION.search(b.title)) or conflicts.between(
        a, b
    )
