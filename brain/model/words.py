"""Splitting text into the words that search and look-alike detection compare."""

import re
import unicodedata
from functools import lru_cache

CJK = r"\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\u0e00-\u0e7f"

_CASE_CHANGE = re.compile(r"(?=[A-Z])(?:(?<=[a-z0-9])|(?<=[A-Z])(?=[A-Z][a-z]{2}))")
_MIXED_CASE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Z]*+[a-z0-9]++[A-Z])[A-Za-z0-9]+")
STOP_WORDS = frozenset(
    """a about after all also an and any are as at be because been before being but by can could did do does
    each for from had has have he her here his how i if in into is it its just let me more most my of on or our
    out please s she should since so some such t than that the their them then there these they this those to up
    us very was we were what when where which while who why will with would you your""".split()
)


def words(text: str) -> list[str]:
    """Lower-case words in order: identifiers split at case changes, unspaced scripts as overlapping pairs."""
    text = text if text.islower() else _CASE_CHANGE.sub(" ", text)
    if text.isascii():
        return re.findall(r"[a-z0-9]+", text.lower())
    found: list[str] = []
    folded = unicodedata.normalize("NFKC", text).casefold()
    if all(letter < "\u0900" or "\u2000" <= letter < "\u3000" for letter in set(folded)):
        return re.findall(r"[^\W_]+", folded)  # an accent or a dash does not call for the pattern below, which is slow
    # `\w` lacks the vowel signs of Indic scripts, and would cut their words apart.
    for unspaced, word in re.findall(rf"([{CJK}]+)|((?:(?![{CJK}])[^\W_]|[\u0900-\u0963\u0966-\u0dff])+)", folded):
        if word:
            found.append(word)
        else:
            found += [unspaced[n : n + 2] for n in range(max(1, len(unspaced) - 1))]
    return found


def index_words(text: str) -> str:
    """The words to index: `words`, then mixed-case identifiers whole, so that `github` finds `GitHub`."""
    whole = [name.lower() for name in _MIXED_CASE.findall(text)] if not text.islower() else []
    return " ".join(words(text) + whole)


def content_words(text: str) -> list[str]:
    """The distinct words that carry meaning, in order."""
    return [word for word in dict.fromkeys(words(text)) if word not in STOP_WORDS]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """A rough stem, enough to see that two English sentences use the same word."""
    return re.sub(r"(?<=...)(?:ations?|ating|ated|ates?|ings?|ies|ied|ed|es|ly|(?<!s)s|e|y)$", "", word)[:7]


def phrase(text: str) -> str:
    """A text's stems, each between spaces, so that a substring test finds one phrase in another by whole words."""
    return f" {' '.join(stem(word) for word in words(text) if word not in ('a', 'an', 'the'))} "


def last_part(name: str) -> str:
    """What a symbol is indexed and looked up by: `close` for `Pool.close`, `Pool::close` and `Pool#close()`."""
    return re.split(r"[.:#\\]", name.removesuffix("()"))[-1]


def name_key(name: str) -> str:
    """A key for comparing names. It is the same for `Work-Item` and `work item`, but not for `C` and `C++`."""
    return re.sub(r"[\s_`*-]+", "", unicodedata.normalize("NFKC", name).casefold())
