"""Whether a file's comments or prose say what a lesson says, though in other words.

A passage restates a lesson if the two share telling words: those that are rare in that file, since the rest only name
its subject. Words in the same order count for more, and so does a passage that the lesson's own commit wrote.
"""

import heapq
import math
import re
import string
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

from brain.code import passages
from brain.git.added import SHORTEST, checksum
from brain.model.secrets import redact
from brain.model.text import printable, shorten
from brain.model.words import CJK, STOP_WORDS, stem, words

STATED = 1.0  # the strength from which a passage states a lesson

# The overlap that makes a strength of 1. A commit's own comment is nearly always about its lesson, whereas the comments
# around it share its subject and seldom its point. A document that the commit touched may have been reworded since.
_OWN, _DOCUMENT, _OTHER = 0.85, 1.05, 1.4

_CLOSEST = 3  # passages of one file that are compared closely, besides those that the commit wrote
_COMMON = 100  # a stem that more passages have does not help to find the closest
_LONG, _LONG_CHANGE_LOG = 100_000, 5_000  # characters of a document
_MAX_CLAIM = 1500  # characters read of a lesson
_SHOWN = 200  # characters
# Words that any account of a change has.
_EMPTY = STOP_WORDS | frozenset(
    """actually add added adds already always another bug case cases change changed changes code commit currently doesn
    don e eg etc even fix fixed fixes g get however isn issue like make makes may might must need needs new no not now
    one only other pr previously problem same see still test tests thus use used uses using via want way well""".split()
)
_NEW_WORD = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z]{2}))")  # a capital inside an identifier
_SPACES = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def telling_stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in _EMPTY and len(word) > 1]


@dataclass(frozen=True)
class Claim:
    """What a lesson says."""

    stems: frozenset[str]
    pairs: frozenset[tuple[str, str]]  # of stems that follow each other
    title: frozenset[str]
    written: set[int]  # the checksums of the lines that its commits added
    ruled_out: bool

    @classmethod
    def of(cls, title: str, body: str, written: set[int], *, ruled_out: bool) -> "Claim":
        stems = telling_stems(f"{title}\n{body}"[:_MAX_CLAIM])
        return cls(frozenset(stems), frozenset(pairwise(stems)), frozenset(telling_stems(title)), written, ruled_out)


class Match(NamedTuple):
    strength: float = 0.0
    line: int = 0
    words: str = ""  # redacted; empty unless it is strong enough to state the lesson


class _Index:
    """A file's passages, and which of them have which words.

    `learn` keeps many files, so all is held as bytes and arrays, which take a third of the room of lines of text.
    """

    def __init__(self, path: str, text: str) -> None:
        found, lines = passages.of(path, text), text.split("\n")
        self._first_lines = array("I", [passage.line for passage in found])
        self._texts = ["\n".join(passage.lines).encode() for passage in found]
        self._as_written = ["\n".join(lines[first - 1 : first - 1 + len(said)]).encode() for first, said in found]
        joined = "\n".join(passage.text for passage in found)
        spaced = _NEW_WORD.sub(_spaced, joined).casefold().encode().translate(_SPACES)
        places = defaultdict(list)
        for number, passage in enumerate(spaced.split(b"\n")):
            for word in set(passage.split(b" ")):
                places[word].append(number)
        places.pop(b"", None)
        self._words = sorted(places)
        lists = [places[word] for word in self._words]
        self._numbers = array("I", chain.from_iterable(lists))  # each word's passages, one word after the other
        self._starts = array("I", accumulate(map(len, lists), initial=0))  # of each word, in those

    def __len__(self) -> int:
        return len(self._texts)

    def passage(self, number: int) -> passages.Passage:
        return passages.Passage(self._first_lines[number], self._texts[number].decode().split("\n"))

    def checksums(self, number: int) -> set[int]:
        """Those of a passage's lines, as the file has them."""
        lines = self._as_written[number].decode().split("\n")
        return {checksum(line.encode()) for line in lines if len(line.strip()) >= SHORTEST}

    @property
    def size(self) -> int:
        return sum(map(len, self._as_written))

    def having(self, one: str) -> list[int]:
        """The passages that may have a stem, in order. It is the start of its word, so that is what we look for."""
        wanted = one.encode()
        if _is_unspaced(one):
            runs = [(number, number + 1) for number, word in enumerate(self._words) if wanted in word]
        else:
            last = wanted + b"\xff" if len(one) > 2 else wanted  # a shorter stem must be a whole word
            runs = [(bisect_left(self._words, wanted), bisect_right(self._words, last))]
        found: set[int] = set()
        for first, end in runs:
            found.update(self._numbers[self._starts[first] : self._starts[end]])
        return sorted(found)


class Prose:
    """One file's passages. Stemming all their words would be slow, so each stem is looked up when needed."""

    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._is_document = passages.is_document(path)
        long = _LONG_CHANGE_LOG if passages.is_change_log(path) else _LONG
        self._is_long_document = self._is_document and len(text) > long
        self._source = b""
        if self._is_long_document:  # it is seldom searched
            self._source = text.encode()
        else:  # most of a file of code is no prose, and need not be kept
            self._index = _Index(path, text)
        self.size = len(self._source) or self._index.size
        self._checksums: dict[int, set[int]] = {}  # by passage, for those that were needed
        self._stems: dict[int, list[str]] = {}

    def closest(self, claim: Claim) -> Match:
        """The passage that comes closest to stating the claim."""
        strength, best = self._strongest(claim)
        return Match(strength, *_excerpt(claim, self._index.passage(best))) if strength >= STATED else Match(strength)

    def states(self, claim: Claim) -> bool:
        return self._strongest(claim)[0] >= STATED

    def _strongest(self, claim: Claim) -> tuple[float, int]:
        """The closest passage's strength, and its number."""
        # A change log of many releases has a note like any lesson, and is slow to search. Only the commit's own counts.
        if self._is_long_document and claim.written and claim.written.isdisjoint(self._all):
            return 0.0, 0
        having = {one: self._index.having(one) for one in sorted(claim.stems)}
        weights = {one: self._rarity(len(numbers)) for one, numbers in having.items()}
        shared: dict[int, float] = defaultdict(float)
        for one, numbers in having.items():
            if len(numbers) <= _COMMON:
                for number in numbers:
                    shared[number] += weights[one]
        nearest = heapq.nlargest(_CLOSEST * 8, shared, key=shared.__getitem__)
        own = [number for number in nearest if self._wrote(claim, number)]
        compared = dict.fromkeys(own[: _CLOSEST * 2] + nearest[:_CLOSEST])
        # Rounded, as a sum's last digits depend on the order of a set.
        scored = [(round(self._strength(claim, weights, number), 6), number) for number in compared]
        return max(scored, key=lambda pair: pair[0], default=(0.0, 0))

    @cached_property
    def _index(self) -> _Index:
        return _Index(self._path, self._source.decode())

    def _rarity(self, having: int) -> float:
        """1 for a stem that one passage has at most, down to nearly 0 for one that all of a long file's have."""
        return 1 - math.log(max(1, having)) / math.log(len(self._index) + 50)

    @cached_property
    def _all(self) -> set[int]:
        """The checksum of every line of prose, without the one-line fields that all of a change log's notes have."""
        return {checksum(line.encode()) for line in self._source.decode().split("\n") if line.strip().count(" ") > 3}

    def _wrote(self, claim: Claim, number: int) -> bool:
        """Whether the claim's own commit wrote much of a passage."""
        if number not in self._checksums:
            self._checksums[number] = self._index.checksums(number)
        own = len(self._checksums[number] & claim.written)
        return own > 0 and own * 3 >= len(self._checksums[number])

    def _strength(self, claim: Claim, weights: dict[str, float], number: int) -> float:
        if number not in self._stems:
            self._stems[number] = telling_stems(self._index.passage(number).text)
        stems = self._stems[number]
        shared = claim.stems.intersection(stems)
        if len(shared) < min(3, len(claim.stems)):
            return 0.0
        # A change log often repeats a commit's subject, and a revert brings back comments on its subject. Neither
        # gives the reason, unless it has words of the body too.
        reason = claim.stems - claim.title
        if (self._is_document or claim.ruled_out) and len(shared & reason) < min(2, len(reason) // 3):
            return 0.0
        in_order = [pair for pair in claim.pairs.intersection(pairwise(stems)) if not _is_unspaced(pair[0])]
        overlap = sum(weights[one] for one in shared) + len(in_order) / 2
        by_chance = math.sqrt(math.sqrt(len(claim.stems) * (len(set(stems)) + 8)))  # long texts share more words
        if self._wrote(claim, number):
            return overlap / by_chance / _OWN
        return overlap / by_chance / (_DOCUMENT if self._is_document and claim.written else _OTHER)


def _spaced(capital: re.Match[str]) -> str:
    return f" {capital[0]}"


def _excerpt(claim: Claim, passage: passages.Passage) -> tuple[int, str]:
    """The line and the words to show: from the sentence after which most of the claim's words follow."""
    text = redact(printable("\n".join(passage.lines)))
    starts = [0, *(found.end() for found in re.finditer(r"(?<!e\.g)(?<!i\.e)[.!?]\s+|。", text))]
    start = max(starts, key=lambda at: len(claim.stems.intersection(telling_stems(text[at : at + _SHOWN]))))
    return passage.line + text.count("\n", 0, start), shorten(text[start:], _SHOWN)


def _is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(f"[{CJK}]", word))
