"""Fitting as much of a message's point as possible into a few hundred characters, in its own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from brain.capture.prose.message import is_open
from brain.model.text import shorten
from brain.model.words import STOP_WORDS

_BESIDE_THE_POINT = 0.006  # of the best sentence's value: below this a sentence is left out even where it fits
_SURE = 1.3  # the power to which chances are raised, so that one likely sentence beats several unlikely ones
_LONG = 110  # characters; a shorter sentence is taken whole or not at all
_WHOLE_IS_BETTER = 0.95  # a clause is worth a little less than its share of the sentence
_MOST_JOINTS = 12  # places at which one sentence may be cut; limited because each is tried with every packing

# The opening of a sentence that depends on the one before it.
LEANS_BACK = re.compile(
    r"(?:this(?! (?:commit|patch|change|pr|cl)\b)|that|these|those|it(?! (?:turn|seem|appear|look))|they|however|but"
    r"|so|also|thus|hence|therefore|instead|otherwise|then|such|both|and|as a result|in (?:this|that) case)\b",
    re.IGNORECASE,
)
# An opening word such as "Also" that can be dropped when the sentence before is left out.
_TIE = re.compile(
    r"^(?:(?:also|additionally|again|anyway|besides|moreover|furthermore|finally|what's more|in addition(?! to)"
    r"|second(?:ly)?(?=,)|and|but),? )(?=\S+ \S)",
    re.IGNORECASE,
)
# Ordinary words, which are safe to capitalise because they are not names from the code.
_OPENING_WORDS = STOP_WORDS | {"otherwise", "however", "without", "only", "now", "using", "even", "no", "not", "once"}
# A sentence that led up to a link or a block which has been removed.
_LOST_ITS_END = re.compile(r"\b(?:in|at|by|from|of|the|see):?$")
# References to other places, which an entry's reader cannot use.
_POINTER = re.compile(
    r" ?\((?:see|cf\.|commit)[ ,][^()]*\)| ?\((?>[\w/]*#\d+[, ]*|https?://[^\s()]+)+\)| ?\[\^?\d\](?=[ .,]|$)"
    r"""|(?<=[0-9a-f]{7}) \((?:[^()]+, \d{4}-\d\d-\d\d|"[^"]+")\)|,? \(?(?:see(?: also)?)?:?$"""
    r"|(?:, (?:see|as) [^,]{0,40}|[, ]{1,3}(?:at|here|like this|as follows|for example|e\.g\.)):$",
    re.IGNORECASE,
)
_ISSUE_URL = re.compile(r"https://github\.com/[\w.-]+/([\w.-]+)/(?:issues|pull)/(\d+)(?:#[\w-]+)?")
_ASIDE = re.compile(r" \((?:[^()]|\(\)){12,}\)")
# Where a sentence can be cut. The text before is a whole statement; where group 1 matches, the text after is too.
_JOINT = re.compile(
    r"(; |: | (?:—|–|--?) |,? because (?!of)|, (?:but|since) )|,? (?=so (?:that|we|it|the)\b)"
    r"|, (?=(?:so|which|and (?:the|we|it|so)|causing|leading|resulting|making|meaning|leaving|matching"
    r"|allowing|e\.g\.|i\.e\.))"
)
# A subordinate clause that has not reached its comma, and so cannot stand alone.
_NEEDS_A_MAIN_CLAUSE = re.compile(
    r"(?:when|if|since|because|while|although|though|after|before|once|as|with|to)\b[^,]*$", re.I
)


@dataclass(frozen=True)
class Piece:
    sentence: int
    text: str
    value: float


def size(text: str) -> int:
    """The room that a text takes: with a space after it, and without the marks that Markdown hides."""
    return len(text) - sum(map(text.count, "`*_")) + 1


def pack(texts: list[str], chances: list[float], room: int) -> list[Piece]:
    """Choose the sentences, or clauses of long ones, that fit in `room` and are most likely to hold the point.

    This is a knapsack problem in which each sentence may be taken in one of its wordings. The pieces keep their order.
    """
    value = [chance**_SURE for chance in chances]
    for n in range(len(texts) - 1, 0, -1):
        if LEANS_BACK.match(texts[n]) and value[n - 1]:  # "This fails on NFS" needs the sentence before it
            value[n - 1] += value[n] * 0.15
    # "For example:" announces a block that has been left out.
    value = [
        0.0 if text.endswith(":") and len(text) < 60 and 0 < v < max(value) else v
        for text, v in zip(texts, value, strict=True)
    ]
    # "This was agreed in" led to a link on a line of its own.
    lost = [_LOST_ITS_END.search(text[-10:]) for text in texts]
    value = [0.0 if is_lost and v < max(value) else v for is_lost, v in zip(lost, value, strict=True)]
    floor = max(value) * _BESIDE_THE_POINT
    # For each amount of room used, the best total value so far and the pieces that give it.
    packings: dict[int, tuple[float, list[Piece]]] = {0: (0.0, [])}
    for n, text in enumerate(texts):
        if value[n] <= floor:
            continue
        before = list(packings.items())
        for wording, share in _wordings(text, room):
            piece = Piece(n, wording, value[n] * share)
            needs = size(wording)
            for used, (worth, taken) in before:
                used += needs
                if used <= room and (used not in packings or worth + piece.value > packings[used][0]):
                    packings[used] = (worth + piece.value, [*taken, piece])
    return max(packings.values(), key=lambda packing: packing[0])[1]


@lru_cache(maxsize=256)  # one message is packed several times, beside different titles
def _without_pointers(sentence: str) -> str:
    text = _ISSUE_URL.sub(r"\1#\2", sentence[:2000])
    is_plain = text.endswith(".") and "(" not in text and "[" not in text  # most are, and the pattern is slow
    return text if is_plain else _POINTER.sub("", text) or sentence


def _wordings(sentence: str, room: int) -> Iterator[tuple[str, float]]:
    """The ways to give a sentence, each with the share of its value that it keeps."""
    whole = _without_pointers(sentence)
    if size(_closed(whole)) > room:
        yield _closed(shorten(whole, room - 2)), room / len(whole) * 0.5
    yield _closed(whole), 1.0
    if len(whole) < _LONG:
        return
    plain = _ASIDE.sub("", whole)
    kept = 1 - (1 - len(plain) / len(whole)) * 0.55  # the point is less often in brackets
    yield _closed(plain), kept * 0.99
    for joint in islice(_JOINT.finditer(plain), _MOST_JOINTS):
        head, tail = plain[: joint.start()], plain[joint.end() :]
        if is_open(head) or min(len(head), len(tail)) < 25:
            continue
        if not _NEEDS_A_MAIN_CLAUSE.match(head):
            yield _closed(head), kept * len(head) / len(plain) * _WHOLE_IS_BETTER
        if joint[1] and len(tail) > 50 and not LEANS_BACK.match(tail) and joint[1].strip(", ").isalpha():
            weight = 1.5 * len(tail)  # the reason or the objection tends to be the point
            yield _closed(capitalised(tail)), kept * weight / (weight + len(head)) * _WHOLE_IS_BETTER


def joined(pieces: list[Piece]) -> str:
    """Join the pieces into a paragraph, dropping an "Also" or "But" whose previous sentence was left out."""
    taken = {piece.sentence for piece in pieces}
    texts = (piece.text if piece.sentence - 1 in taken else _TIE.sub("", piece.text) for piece in pieces)
    return " ".join(map(capitalised, texts))


def capitalised(text: str) -> str:
    """Capitalise a clause that now opens a sentence. A name from the code keeps its case."""
    first = re.match(r"([a-z]+)(?:'\w+)?,? ", text)
    return text[0].upper() + text[1:] if first and first[1] in _OPENING_WORDS else text


def _closed(sentence: str) -> str:
    """End a sentence with a full stop. List items lack one, and what a final colon announced has been left out."""
    ends = sentence.rstrip(')"*').endswith((".", "!", "?", "…")) or not sentence[-1].isascii()
    return sentence if ends else sentence.rstrip(":;,") + "."
