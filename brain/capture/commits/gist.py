"""Cutting a message down to an entry: a title that states the lesson, and the sentences that carry it."""

import re
from dataclasses import dataclass, field, replace

from brain.capture.commits import tidying
from brain.capture.commits.packing import LEANS_BACK, Piece, capitalised, joined, pack, size
from brain.capture.commits.scoring.features import Features
from brain.capture.commits.scoring.scorer import Judgement
from brain.capture.prose.message import bare_subject, is_open
from brain.capture.prose.wording import TITLE_LENGTH
from brain.model.entry import Kind
from brain.model.text import shorten
from brain.model.words import STOP_WORDS

LENGTH = 500  # characters of title and body together
_TITLE_CHANCE = 0.15  # how likely a sentence must be to hold the point before it may replace the subject as title
_REMEDY = 0.2  # what the sentence with a trap's remedy is worth, beside the one with its point
_REMEDY_KEPT = 0.4  # the chance from which the sentences that were taken count as holding the remedy

_UNCLOSED_QUOTE = re.compile(r"(?<!\w)['“‘][^'”’]*$")
# Openings that lean on the subject or the sentence before, beside those that `_statement` knows.
_LEANING = re.compile(r"(?:its|their|neither|either|(?:each|none|one) of|(?:caus|lead|result)ing|first,)(?!\w)", re.I)
# A title must say what is impossible, required or goes wrong. A fact that only sets the scene is no lesson.
_LESSON = re.compile(
    r"n't\b|\b(?:not|no longer|never|cannot|only|must|requires?|needs?|limit(?:s|ed)|fails?|breaks?|crash(?:es)?"
    r"|hangs?|panics?|rejects?|ignores?|silently|even|lacks?|deadlocks?|leaks?|incompatible|unsafe|bug|drop(?:s|ped)"
    r"|instead of|wrong|incorrect(?:ly)?|causes?|overflows?|races?)\b",
    re.IGNORECASE,
)
# A subject such as "Fix the parser", which says that something changed but not what was learnt.
_NAMES_NO_LESSON = re.compile(r"(?:[\w/.-]+: )?(?:fix|bug ?fix|update|improve|address)", re.IGNORECASE)
# Personal remarks, links and pointers to other text, all of which read badly in an entry.
_CHATTER = re.compile(r"\bI\b|\bmy\b|\bguess\b|\bmaybe\b|\bthanks\b|https?://|:$|\b(?:above|below|following)\b")
# Signs that a sentence depends on its message, or describes the change, and so cannot be a title.
_NEEDS_CONTEXT = re.compile(
    r"\b(?:this|these|those|that (?:change|case|way)|here|above|below|now|currently|previous(?:ly)?|before|old|new"
    r"|also|still|other|I|me|my|we|our|let's|current|the same|commit|PR|report(?:ed|s)?|tests?|fix(?:e[sd])?|see)\b"
    r"|#\d|https?:|\b[0-9a-f]{7,40}\b|[:?,!]$"
    r"|^(?:it|if|revert|the (?:problem|issue|bug|reason)|there|in|for|as|to|with|after|since|because|while"
    r"|(?:al)?though|per"
    r"|note|\w+ly|further\w*|moreover|add|use|make|remove|switch|change|replace|move|set|check|update|keep|skip)\b",
    re.IGNORECASE,
)
# Introductory words that a title can do without.
_OPENER = re.compile(
    r"^(?:(?:it )?turn(?:s|ed) out,? (?:that )?|unfortunately,? |apparently,? |root cause: "
    r"|however, |but (?=[^i])"
    r"|the (?:problem|issue) (?:is|was) that )",
    re.IGNORECASE,
)
# Where a long sentence's main clause may end.
_TAIL = re.compile(
    r", (?:which|so|causing|leading|resulting|making|meaning|leaving)\b|; | [-—–]+ |: | (?:because|since) "
)

# What is left after the title, if it can be a sentence.
_SECOND_CLAUSE = re.compile(r"(?:,(?= so (?!that))|;|:)( .{25,})")


@dataclass(frozen=True)
class Gist:
    title: str
    body: str
    quote: str  # the sentences that were drawn on, whole
    facts: Features = field(default_factory=dict)  # measures of how it was cut, for the model that grades entries


@dataclass(frozen=True)
class Cut:
    title: str
    pieces: list[Piece]
    taken: list[int]  # the sentences that the title or the pieces draw on
    quote: str
    retitled: bool = False  # a sentence has replaced the subject as title


def cut(judged: Judgement, values: list[float], title: str = "", *, retitle: bool = False, room: int = LENGTH) -> Cut:
    """Choose a title, and the sentences of most value that fit beside it. `first_release` relies on every detail.

    The title is the subject, unless one is given, or `retitle` finds a sentence that states the trap.
    """
    subject = shorten(bare_subject(judged.subject), TITLE_LENGTH)
    texts = [sentence.text for sentence in judged.body]
    if not texts:
        return Cut(title or subject, [], [], bare_subject(judged.subject))
    pieces = pack(texts, values, room - size(title or subject))
    used = []  # the sentence that the title repeats in full, if any
    stated = ""
    if retitle and not title:
        chances = judged.points[1:]  # the first is the subject's
        least = _TITLE_CHANCE / 2 if _NAMES_NO_LESSON.match(subject) else _TITLE_CHANCE
        likely = sorted(
            (p.sentence for p in pieces if chances[p.sentence] >= least or p.sentence == 0), key=lambda n: -chances[n]
        )
        source, stated = next(((n, found) for n in likely if (found := _statement(texts[n]))), (0, ""))
        if stated:
            # A sentence that is the whole title need not be said twice.
            if texts[source].rstrip(".").lower().endswith(stated.lower()):
                used.append(source)
            rest = list(texts)
            if not used and (follows := _SECOND_CLAUSE.match(texts[source].partition(stated[1:])[2])):
                rest[source] = capitalised(follows[1].strip())
            pieces = pack(rest, [0.0 if n in used else value for n, value in enumerate(values)], room - size(stated))
    taken = sorted([*used, *(piece.sentence for piece in pieces)])
    return Cut(title or stated or subject, pieces, taken, " ".join(texts[n] for n in taken), retitled=bool(stated))


def summarise(judged: Judgement, kind: Kind, title: str = "") -> Gist:
    """Cut a message down to an entry of at most about `LENGTH` characters."""
    if not judged.body:
        short = cut(judged, [], title)
        return Gist(short.title, "" if len(short.quote) <= TITLE_LENGTH else short.quote, short.quote)
    if kind == "gotcha" and not title:
        short, change = _trap(judged)
    else:
        short, change = cut(judged, judged.points[1:], title), ""
    body = joined(_tidied(judged, short.pieces, f"{short.title} {change}"))
    # What a subject's last colon announced is the body.
    title, change = short.title.rstrip(":;") or short.title, re.sub(r"[:;]\.$", ".", change)
    return Gist(title, f"{body}\n{change}".strip(), short.quote, _facts(judged, short, kind))


def _tidied(judged: Judgement, pieces: list[Piece], heading: str) -> list[Piece]:
    """Leave out what only filled the room. Most of that is the list of commits in a squashed message."""
    return [
        replace(piece, text=tidying.without_lost_footnote(piece.text))
        for piece in pieces
        if not tidying.is_housekeeping(piece.text)
        and not (judged.body[piece.sentence].listed and tidying.repeats(piece.text, heading))
    ]


def _trap(judged: Judgement) -> tuple[Cut, str]:
    """A trap comes with what to do about it: in a sentence of the body, or else in the subject.

    The subject usually names the fix and not the trap. Where a sentence replaces it as title, it is returned too, as
    a `Change:` line.
    """
    values = [point + _REMEDY * remedy for point, remedy in zip(judged.points[1:], judged.remedies[1:], strict=True)]
    short = cut(judged, values, retitle=True)
    if not short.retitled:
        return short, ""
    if _UNCLOSED_QUOTE.search(short.title):
        return cut(judged, values), ""
    if _LEANING.match(short.title):  # the quote stays, as it gives the id
        return replace(cut(judged, values), quote=short.quote), ""
    change = f"Change: {shorten(bare_subject(judged.subject), TITLE_LENGTH)}."
    if size(short.title) + size(joined(short.pieces)) + size(change) <= LENGTH:
        return short, change
    if sum(judged.remedies[n + 1] for n in short.taken) >= _REMEDY_KEPT:
        return short, ""
    short = cut(judged, values, retitle=True, room=LENGTH - size(change))
    return (short, change) if short.retitled else (cut(judged, values), "")


def _facts(judged: Judgement, short: Cut, kind: Kind) -> Features:
    texts = [sentence.text for sentence in judged.body]
    chances, taken, pieces = judged.points[1:], short.taken, short.pieces
    return {
        "worth": judged.odds / 3,
        "point kept": judged.points[0] + sum(chances[n] for n in taken),
        "best point": max(chances),
        "share kept": len(taken) / len(texts),
        "opening kept": float(0 in taken),
        "gaps": sum(n > 0 and n - 1 not in taken for n in taken) / 2,
        "dangling": sum(bool(LEANS_BACK.match(texts[n])) for n in taken if n - 1 not in taken) / 2,
        "chatter": sum(bool(_CHATTER.search(texts[n])) for n in taken) / 2,
        "clauses cut": sum(len(piece.text) < len(texts[piece.sentence]) - 20 for piece in pieces) / 2,
        "listed": sum(judged.body[n].listed for n in taken) / 3,
        "stated title": float(short.retitled),
        "vague title": float(bool(_NAMES_NO_LESSON.match(short.title))),
        kind: 0.5,
    }


def _statement(sentence: str) -> str:
    """The sentence, or its main clause, if that states a lesson and can be understood alone. Otherwise ""."""
    text = _OPENER.sub("", sentence).rstrip(".")
    if len(text) > TITLE_LENGTH:
        # A sentence that opens with a condition must keep the clause after the comma too.
        parts = 2 if re.match(r"(?:when|if|on)\b", text, re.IGNORECASE) else 1
        cuts = [text[: tail.start()] for tail in _TAIL.finditer(text) if 35 <= tail.start() <= TITLE_LENGTH]
        text = next((cut for cut in cuts if len(cut.split(", ")) >= parts and cut.split()[-1] not in STOP_WORDS), "")
    if (
        len(text) < 30
        or is_open(text)
        or not _LESSON.search(text)
        or _NEEDS_CONTEXT.search(text)
        or LEANS_BACK.match(text)
    ):
        return ""
    return capitalised(text) if _OPENER.match(sentence) else text
