"""Marks: short hashes by which the lines that a commit wrote or removed can be found in any later text.

A mark is the hash of four tokens in a row, wherever the lines break. A written mark is a run that the file had after
the commit and nowhere before it, and a removed mark is the reverse. So a lone bracket or a line that occurs all over
is never one. Runs also cross the edge of a change: a commit that only adds a guard removes the run that joined its
neighbours, and that mark comes back when the guard is taken out.

A commit that changes only quotes, brackets or commas has no such runs. Its marks are the hashes of its whole lines.

Entries store marks, so version 1 must never change. It knows no language, and takes comments for code.
"""

import re
import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from brain.git.versions import Versions

VERSION = "1"
RUN = 4  # tokens
_ALL_OVER = 5  # a run that a text has more often than this marks no place in it
_GAP = 2  # lines between two written ones that count as written too, as when a long line has been wrapped
# Formatters add and drop quotes, commas, semicolons and brackets, so those are no tokens.
_SIGNS = b"-+*/%<>=!&|^~?"  # each is a token by itself
# For `bytes.translate`: words, signs and line ends stay, and all else becomes a space.
_KEPT = bytes(n if n > 127 or chr(n).isalnum() or n in _SIGNS + b"_\n" else 32 for n in range(256))
_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
_VALUES = bytes.maketrans(_DIGITS.encode(), bytes(range(64)))
_HASH_MASK = 0xFFFFFF  # four digits
_MAX_REACH = len(_DIGITS) - 1
_HUNK = re.compile(r"((?:[\w-]{6})*)/((?:[\w-]{4})*)(?:/((?:[\w-]{4})+))?", re.ASCII)
_SEEN = re.compile(r"(\d{1,9})~((?:[\w-]{4})+)", re.ASCII)
# How a line of comment opens in most languages. `#include`, `#[derive]`, `--flag` and `*pointer` are code.
COMMENT = re.compile(rb"//+!?|/\*+|\*+(?:\s|/|$)|#+(?:\s|$)|--\s|;;+|<!--")

Span = tuple[int, int]  # the first and last of some lines, from 1


class Mark(NamedTuple):
    hash: int
    # A written mark also stands for the hunk's lines that have none. These count from the line of its first token.
    above: int = 0
    below: int = 0
    # A removed mark that reaches into a neighbouring line or a comment. The same code in another place would lack it.
    local: bool = False


class Hunk(NamedTuple):
    """One run of lines that a commit changed."""

    written: list[Mark]
    removed: list[Mark]


class Seen(NamedTuple):
    """The marks that a file contradicted when a person said that their entry still holds."""

    hashes: frozenset[int] = frozenset()
    times: int = 0  # how many commits had lost any of them by then


def tokens(text: bytes) -> list[bytes]:
    return _spaced(text).split()


def _spaced(text: bytes) -> bytes:
    """Only tokens, with space between them. This is several times quicker than a regular expression."""
    # `//` is dropped, as it moves among the words when a comment is wrapped again.
    text = text.replace(b"//", b" ").translate(_KEPT)
    for sign in _SIGNS:
        if sign in text:
            text = text.replace(b"%c" % sign, b" %c " % sign)
    return text


class Text:
    """A file's content or a part of it, in which marks are looked for. Make one, and ask it about every entry."""

    def __init__(self, data: bytes) -> None:
        self._spaced = _spaced(data)
        words = self._spaced.split()
        shared: dict[bytes, bytes] = {}
        self._words = list(map(shared.setdefault, words, words))  # a long file has each token many times
        runs = map(b" ".join, zip(*(words[n:] for n in range(RUN)), strict=False))
        self._hashes = array("I", [value & _HASH_MASK for value in map(zlib.crc32, runs)])  # a tenth of a list's room
        self._line_hashes = [value & _HASH_MASK for value in map(zlib.crc32, map(bytes.strip, data.split(b"\n")))]

    @cached_property
    def _starts(self) -> list[int]:
        """The number of each line's first token."""
        return [0, *accumulate(map(len, map(bytes.split, self._spaced.split(b"\n"))))]

    @cached_property
    def hashes(self) -> set[int]:
        return {*self._hashes, *self._line_hashes}

    @cached_property
    def tokens(self) -> set[bytes]:
        return set(self._words)

    def __contains__(self, mark: Mark) -> bool:
        return mark.hash in self.hashes

    def lines_of(self, marks: Iterable[Mark]) -> dict[int, list[int]]:
        """For the hash of each of these marks that the text has, the lines on which it starts, from 1."""
        wanted = {mark.hash for mark in marks}
        found: dict[int, list[int]] = {}
        for position in [position for position, value in enumerate(self._hashes) if value in wanted]:
            found.setdefault(self._hashes[position], []).append(bisect_right(self._starts, position))
        for value in wanted.intersection(self._line_hashes).difference(found):
            found[value] = [line for line, one in enumerate(self._line_hashes, 1) if one == value]
        return found

    def tokens_of(self, hashes: set[int]) -> set[bytes]:
        """The tokens in those of its runs that have one of these hashes."""
        starts = [at for at, value in enumerate(self._hashes) if value in hashes]
        return {token for at in starts for token in self._words[at : at + RUN]}

    def places(self, changes: dict[str, list[Hunk]]) -> dict[str, list[Span]]:
        """Where the written lines of each of several changes stand. Asking about all at once takes one pass."""
        written = {name: [mark for hunk in hunks for mark in hunk.written] for name, hunks in changes.items()}
        lines = self.lines_of(chain.from_iterable(written.values()))
        lines = {value: found for value, found in lines.items() if len(found) <= _ALL_OVER}
        return {
            name: joined((max(1, n - mark.above), n + mark.below) for mark in marks for n in lines.get(mark.hash, ()))
            for name, marks in written.items()
        }

    def marks_in(self, lines: range, other: "Text") -> list[tuple[int, int]]:
        """The line (from 0) and hash of the best run for each of these lines, of those that `other` lacks.

        With no lines, it is a run that crosses the gap where they would be.
        """
        found = {}
        for start, end in pairwise(
            self._starts[lines.start : lines.stop + 1] if lines else [self._starts[lines.start]] * 2
        ):
            if lines and start == end:
                continue
            touching = range(max(0, start - RUN + 1), min(end, len(self._hashes)))
            if new := [at for at in touching if self._hashes[at] not in other.hashes]:
                # A run within the line outlives changes to its neighbours, and a long one is seldom written again.
                inside, _, best = max(
                    (start <= at <= end - RUN, sum(map(len, self._words[at : at + RUN])), at) for at in new
                )
                # A short or common line is known only by its neighbours, so it gets a run towards each.
                for at in [best] if inside or not lines else [new[0], new[-1]]:
                    found[self._hashes[at]] = bisect_right(self._starts, at) - 1
        return sorted((line, value) for value, line in found.items())

    def short(self, lines: range) -> list[int]:
        """Those of these lines that have too few tokens for a run."""
        return [line for line in lines if self._starts[line + 1] - self._starts[line] < RUN]

    def whole_lines(self, lines: Iterable[int], other: "Text") -> list[tuple[int, int]]:
        """Like `marks_in`, with the hashes of the lines themselves. One without a token is too common to tell."""
        worded = [line for line in lines if self._starts[line] < self._starts[line + 1]]
        return [(line, self._line_hashes[line]) for line in worded if self._line_hashes[line] not in other.hashes]

    def covering(self, lines: range, other: "Text") -> list[tuple[int, int]]:
        """Like `marks_in`, but runs side by side within each line, so that no new token can go unnoticed."""
        found = {}
        for line in lines:
            start, end = self._starts[line : line + 2]
            new = [at for at in range(start, end - RUN + 1) if self._hashes[at] not in other.hashes]
            for at in [*new[::RUN], *new[-1:]]:
                found[self._hashes[at]] = line
        return [(line, value) for value, line in found.items()]


@lru_cache(maxsize=4)
def text_of(data: bytes) -> Text:
    """A `Text` that is shared, as a hook asks several questions of the one file."""
    return Text(data)


def joined(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that touch or nearly touch made one."""
    found: list[Span] = []
    for first, last in sorted(spans):
        if found and first <= found[-1][1] + _GAP + 1:
            found[-1] = (found[-1][0], max(last, found[-1][1]))
        else:
            found.append((first, last))
    return found


def of(
    files: "dict[str, Versions]", most_written: int, most_removed: int, *, every_line: bool = False
) -> dict[str, list[Hunk]]:
    """The hunks of each file, with at most so many marks in all, spread over as many hunks as they reach.

    With `every_line`, two more sorts of line are marked whole: those of a hunk that changes only quotes or brackets,
    and short ones, which are otherwise lost when their neighbours change. That helps to find lines, but a formatter
    would wipe such marks out, so their loss tells nothing.
    """
    texts = {path: (Text(b"\n".join(one.before)), Text(b"\n".join(one.after))) for path, one in files.items()}
    hunks = [(path, old, new) for path, versions in files.items() for old, new in versions.hunks]
    # For each hunk: a text, the hunk's lines in it, and the other text.
    olds = [(texts[path][0], old, texts[path][1]) for path, old, _ in hunks]
    news = [(texts[path][1], new, texts[path][0]) for path, _, new in hunks]
    written, removed = _chosen(news, most_written), _chosen(olds, most_removed)
    if not any(written) and not any(removed):
        written = _thinned([text.whole_lines(lines, other) for text, lines, other in news], most_written)
        removed = _thinned([text.whole_lines(lines, other) for text, lines, other in olds], most_removed)
    elif every_line:
        bare = [
            text.whole_lines(text.short(lines) if came else lines, other)
            for (text, lines, other), came in zip(news, written, strict=True)
        ]
        written = [sorted(came + more) for came, more in zip(written, _thinned(bare, most_written), strict=True)]
    found: dict[str, list[Hunk]] = {}
    for (path, old, new), came, went in zip(hunks, written, removed, strict=True):
        if came or went:
            code = [line for line in files[path].before[old.start : old.stop] if not COMMENT.match(line.strip())]
            own = Text(b"\n".join(code) if went else b"").hashes
            gone = sorted((Mark(value, local=value not in own) for _, value in went), key=lambda mark: mark.local)
            found.setdefault(path, []).append(Hunk(_reaching(came, new), gone))
    return found


def _chosen(hunks: list[tuple[Text, range, Text]], most: int) -> list[list[tuple[int, int]]]:
    """At most `most` marks in all. Room that is left when every line has one goes to covering the rest of each line."""
    kept = _thinned([text.marks_in(lines, other) for text, lines, other in hunks], most)
    known = {value for marks in kept for _, value in marks}
    if not (room := most - sum(map(len, kept))):
        return kept
    more = [[mark for mark in text.covering(lines, other) if mark[1] not in known] for text, lines, other in hunks]
    return [sorted(one + other) for one, other in zip(kept, _thinned(more, room), strict=True)]


def _thinned(hunks: list[list[tuple[int, int]]], most: int) -> list[list[tuple[int, int]]]:
    """Keep `most` marks in all. Each hunk gets one, the largest first, and the rest go by size, evenly spaced."""
    # A hunk's claim to its nth mark is its size over n, as when seats are shared out among parties.
    claims = [
        (n > 0, -len(marks) / (n + 1), at) for at, marks in enumerate(hunks) for n in range(min(len(marks), most))
    ]
    granted = [at for _, _, at in sorted(claims)[:most]]
    counts = map(granted.count, range(len(hunks)))
    return [
        [marks[(2 * n + 1) * len(marks) // (2 * count)] for n in range(count)]
        for marks, count in zip(hunks, counts, strict=True)
    ]


def _reaching(marks: Sequence[tuple[int, int]], lines: range) -> list[Mark]:
    """Let each mark stand for the lines up to its neighbours, or to the hunk's edge, so that losing one loses none."""
    starts = sorted({line for line, _ in marks})
    above = dict(zip(starts, [lines.start - 1, *starts], strict=False))
    # A run that starts above the hunk stands for the hunk's first line too.
    below = {line: max(end, lines.start + 1) for line, end in pairwise([*starts, lines.stop])}
    return [Mark(value, _reach(line - above[line]), _reach(below[line] - line)) for line, value in marks]


def _reach(gap: int) -> int:
    return min(max(gap - 1, 0), _MAX_REACH)


def digits(mark: Mark) -> str:
    """Its hash as it is stored."""
    value = mark.hash
    return _DIGITS[value >> 18 & 63] + _DIGITS[value >> 12 & 63] + _DIGITS[value >> 6 & 63] + _DIGITS[value & 63]


def written_digits(text: str) -> list[str]:
    """The `digits` of each written mark in some encoded hunks. This is many times quicker than `decode`."""
    written = "".join(re.findall(r"[:.]((?:[\w-]{6})+)/", text))
    return re.findall("(....)..", written)


def encode(hunks: Iterable[Hunk], seen: Seen | None = None) -> str:
    def one(hunk: Hunk) -> str:
        written = "".join(digits(mark) + _DIGITS[mark.above] + _DIGITS[mark.below] for mark in hunk.written)
        removed = "".join(digits(mark) for mark in hunk.removed if not mark.local)
        local = "".join(digits(mark) for mark in hunk.removed if mark.local)
        return f"{written}/{removed}/{local}" if local else f"{written}/{removed}"

    text = f"{VERSION}:{'.'.join(map(one, hunks))}"
    if seen and seen.hashes:
        text += f"~{seen.times}~{''.join(digits(Mark(value)) for value in sorted(seen.hashes))}"
    return text


def seen_in(text: str) -> Seen:
    """What follows some encoded hunks. If that is damaged, nothing has been seen."""
    found = _SEEN.fullmatch(text.partition("~")[2])
    return Seen(frozenset(mark.hash for mark in _marks(found[2], 4)), int(found[1])) if found else Seen()


@lru_cache(maxsize=512)
def decode(text: str) -> list[Hunk] | None:
    """None if it is damaged, or of a version that we don't know. The result is shared, so don't change it."""
    version, _, rest = text.partition("~")[0].partition(":")
    hunks = [_HUNK.fullmatch(part) for part in rest.split(".") if part]
    if version != VERSION or not all(hunks):
        return None
    return [
        Hunk(_marks(hunk[1], 6), _marks(hunk[2], 4) + _marks(hunk[3] or "", 4, local=True)) for hunk in hunks if hunk
    ]


def _marks(text: str, width: int, *, local: bool = False) -> list[Mark]:
    values = text.encode().translate(_VALUES)
    columns = [values[n::width] if n < width else bytes(len(values) // width) for n in range(6)]
    return [
        Mark(a << 18 | b << 12 | c << 6 | d, above, below, local)
        for a, b, c, d, above, below in zip(*columns, strict=True)
    ]
