"""A short sketch of a symbol's tokens, from which we can tell how much of it has changed.

Entries store these, so version 1 must never change. It has a lexer of its own, and does not depend on any grammar.
"""

import re
import sys
import zlib
from collections.abc import Iterator
from itertools import pairwise

from brain.code.languages import language_of

VERSION = "1"
_PLACES = 48
_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){0,200}'"""
_FALLBACK_COMMENTS = r"//[^\n]*|/\*.*?\*/"
# Formatters add and drop quotes, commas, semicolons, brackets and braces, so those are no tokens.
_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^~?\[]")


def of(path: str, source: bytes) -> str:
    """One hex digit from each of 48 minimum hashes of its tokens and pairs of tokens."""
    tokens = _TOKEN.findall(_without_comments(path, source.decode(errors="replace")))
    hashes = [zlib.crc32(one.encode()) for one in {"", *tokens, *map(" ".join, pairwise(tokens))}]
    digits = [f"{zlib.crc32(least.to_bytes(4)) & 15:x}" for least in _minimums(hashes)]
    return f"{VERSION}:{''.join(digits)}"


def _minimums(hashes: list[int]) -> Iterator[int]:
    """For each place's salt, `min((value ^ salt) * 0x9E3779B1 & 0xFFFFFFFF for value in hashes)`.

    It is three times as quick to lay the values side by side in one long integer, and work on them all at once.
    Each has 64 bits there, so that no product runs into its neighbour.
    """
    from array import array

    values = int.from_bytes(array("Q", hashes), sys.byteorder)
    ones = int.from_bytes(array("Q", [1] * len(hashes)), sys.byteorder)
    masks = 0xFFFFFFFF * ones
    for place in range(_PLACES):
        salts = zlib.crc32(bytes([place])) * ones
        mixed = (values ^ salts) * 0x9E3779B1 & masks
        yield min(array("Q", mixed.to_bytes(8 * len(hashes), sys.byteorder)))


def _without_comments(path: str, text: str) -> str:
    language = language_of(path)
    comments, strings = _FALLBACK_COMMENTS, _STRING
    # Version 1 was released minding the case of a suffix, so `POOL.PY` has to keep the fallback.
    if language and path.endswith(language.suffixes):
        comments = language.comments
        if language.odd_strings:
            strings = f"{language.odd_strings}|{_STRING}"
    # Strings are matched only to be kept, so that the `//` of a URL starts no comment.
    return re.sub(f"(?s){comments}|({strings})", lambda found: found[1] or " ", text)


def likeness(a: str, b: str) -> float | None:
    """From 0 to 1, to within about 0.07. None if one of them is of a version that we don't know."""
    if not all(re.fullmatch(rf"{VERSION}:[0-9a-f]{{{_PLACES}}}", one) for one in (a, b)):
        return None
    same = sum(x == y for x, y in zip(a[2:], b[2:], strict=True)) / _PLACES
    return max(0.0, (same - 1 / 16) / (1 - 1 / 16))  # digits also agree by chance
