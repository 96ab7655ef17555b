"""Whether two entries ask for opposite things, by their titles. This suggests; it never discards.

One negated title beside a plain one is no conflict. What the first forbids must be what the second asks for.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from brain.model.entry import Entry
from brain.model.words import STOP_WORDS, stem, words

NEGATION = re.compile(
    r"\b(?:not|never|no|avoid|stop|undone|without|cannot)\b|\b\w+n['’]t\b|不要|不|禁止|ない", re.IGNORECASE
)
_INSTEAD = re.compile(r"\b(?:instead of|rather than|in favou?r of|without)\b", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[;,(—]|[.:] | - | (?:but|because|so|since|unless) ")
_SCOPE = re.compile(r"^(?:Tried and undone: )?(?:\[[^\]]*\] |[\w./()!-]+: )*")  # such as `fix(pool): `
_CHOICE = re.compile(r"(?:always )?(?:use|prefer) (\S+) ?(.*)", re.IGNORECASE)
_NO_SUBJECT = STOP_WORDS | set("always ever must use uses using used prefer only longer fix".split())
_OPPOSITES = [
    tuple(map(stem, pair.split("/")))
    for pair in """enable/disable allow/forbid allow/disallow accept/reject include/exclude add/remove keep/remove
    keep/drop before/after open/close sync/async true/false required/optional public/private""".split()
]
_MOST = 0.75

Stems = frozenset[str]


class _Stance(NamedTuple):
    asked: Stems
    forbidden: list[Stems]
    every_word: Stems  # with the small ones, such as "before"
    chosen: Stems  # the X of "Use X for Y"
    purpose: Stems  # and the Y


def without_scope(title: str) -> str:
    return _SCOPE.sub("", title) or title


def _stems(text: str) -> Stems:
    return frozenset(stem(word) for word in words(text) if word not in _NO_SUBJECT)


@lru_cache(maxsize=10_000)
def _stance(title: str, is_ruled_out: bool) -> _Stance:
    title = without_scope(title)
    asked: Stems = frozenset()
    forbidden = []
    for clause in _CLAUSE_END.split(title):
        clause, *others = _INSTEAD.split(clause)
        if is_ruled_out != bool(NEGATION.search(clause)):
            forbidden.append(_stems(NEGATION.sub(" ", clause)))
        else:
            asked |= _stems(NEGATION.sub(" ", clause))
            forbidden += map(_stems, others)
    choice = None if is_ruled_out else _CHOICE.match(title)
    chosen, purpose = map(_stems, choice.groups() if choice else ("", ""))
    return _Stance(asked, list(filter(None, forbidden)), frozenset(map(stem, words(title))), chosen, purpose)


def between(a: Entry, b: Entry) -> bool:
    if "term" in (a.kind, b.kind):  # its title only names a word, and asks for nothing
        return False
    # The writer of one message meant both. Rules only share the commit that last changed their files.
    if a.source.get("commit") and a.source["commit"] == b.source.get("commit") and "rule" not in a.source | b.source:
        return False
    mine, theirs = (_stance(e.title, e.state == "rejected" or e.title.startswith("Tried and undone")) for e in (a, b))
    return _forbids(mine, theirs) or _forbids(theirs, mine) or _are_rivals(mine, theirs)


def with_text(entry: Entry, said: str) -> bool:
    """Whether a line of prose asks for the opposite of an entry."""
    return between(entry, Entry(id="", kind=entry.kind, title=said.lstrip("-*+ ")))


def _forbids(one: _Stance, other: _Stance) -> bool:
    for forbidden in one.forbidden:
        shared = forbidden & other.asked - one.asked
        if len(forbidden) == 1:  # a lone word may well be mentioned in passing
            if shared and (shared == other.chosen or other.asked <= one.every_word):
                return True
        elif len(shared) >= _MOST * len(forbidden) or (len(shared) > 2 and shared == other.asked):
            return True
    return False


def _are_rivals(a: _Stance, b: _Stance) -> bool:
    """Neither forbids anything, but they choose different things for one purpose, or differ by an opposite word."""
    if a.forbidden or b.forbidden:
        return False
    if a.purpose and a.purpose == b.purpose and a.chosen.isdisjoint(b.chosen):
        return True
    for pair in _opposites(a.every_word - b.every_word, b.every_word - a.every_word):
        mine, theirs = a.asked - pair, b.asked - pair
        if mine and len(mine & theirs) >= _MOST * max(len(mine), len(theirs)):
            return True
    return False


def _opposites(mine: Stems, theirs: Stems) -> Iterator[Stems]:
    for first, second in _OPPOSITES:
        if (first in mine and second in theirs) or (second in mine and first in theirs):
            yield frozenset((first, second))
