"""What we know of words before seeing any entry: how common each is among programmers, and which mean the same."""

import math
from functools import cache, lru_cache
from pathlib import Path

from brain.model.words import stem

COMMON = Path(__file__).with_name("common_words.txt")  # `scripts/training/lexicon.py` writes it
_SYNONYMS = Path(__file__).with_name("synonyms.txt")
UNKNOWN = 0.0002  # the share of commit messages that a word has if it is not listed


@cache
def _text(file: Path) -> str:
    """Return a word list as raw text. Parsing it would take longer than all of a task's lookups in it."""
    return file.read_text(encoding="utf-8")


@lru_cache(maxsize=256)
def _listed(word: str) -> list[str]:
    """Return the fields of a word's line in `COMMON`: its commonness, then its related stems."""
    text, wanted = _text(COMMON), f"\n{stem(word)} "
    at = text.find(wanted)
    return text[at + len(wanted) : text.index("\n", at + 1)].split() if at >= 0 else []


@lru_cache(maxsize=4096)
def commonness(word: str) -> float:
    """The share of commit messages that have the word."""
    return math.exp(-int(listed[0]) / 10) if (listed := _listed(word)) else UNKNOWN


def related(word: str) -> list[tuple[str, float]]:
    """The stems that programmers use in the same places, each with how alike they are, from 0 to 1."""
    return [(one[:-1], int(one[-1]) / 10) for one in _listed(word)[1:]]


def synonyms(word: str) -> list[str]:
    root, found = stem(word), []
    for line in _text(_SYNONYMS).split("\n")[1:]:
        if root in line and any(stem(other) == root for other in line.split()):
            found += [other for other in line.split() if stem(other) != root]
    return list(dict.fromkeys(found))


def one_slip_apart(a: str, b: str) -> bool:
    """Whether the words differ by one letter added, dropped or changed, or by two swapped.

    Importing rapidfuzz for this would double a read's time.
    """
    at = next((n for n, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[at:], b[at:]
    return a != b and (a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:]))
