"""Cutting a message down to an entry: a title that states the lesson, and the sentences that carry it."""

import re
from dataclasses import dataclass

from brain.capture.message import bare_subject, is_open
from brain.capture.packing import LEANS_BACK, capitalised, pack, size
from brain.capture.scoring.scorer import Judgement
from brain.capture.wording import TITLE_LENGTH
from brain.model.entry import Kind
from brain.model.text import shorten

LENGTH = 500  # characters of title and body together
_TITLE_CHANCE = 0.15

# A title must say what is impossible, required or goes wrong. A fact that only sets the scene is no lesson.
_LESSON = re.compile(
    r"n't\b|\b(?:not|no longer|never|cannot|only|must|requires?|needs?|limit(?:s|ed)|fails?|breaks?|crash(?:es)?"
    r"|hangs?|panics?|rejects?|ignores?|silently|even|lacks?|deadlocks?|leaks?|incompatible|unsafe|bug|drop(?:s|ped)"
    r"|instead of|wrong|incorrect(?:ly)?|causes?|overflows?|races?)\b",
    re.IGNORECASE,
)
_NAMES_NO_LESSON = re.compile(r"(?:[\w/.-]+: )?(?:fix|bug ?fix|update|improve|address)", re.IGNORECASE)
_CHATTER = re.compile(r"\bI\b|\bmy\b|\bguess\b|\bmaybe\b|\bthanks\b|https?://|:$|\b(?:above|below|following)\b")
_NEEDS_CONTEXT = re.compile(
    r"\b(?:this|these|those|that (?:change|case|way)|here|above|below|now|currently|previous(?:ly)?|before|old|new"
    r"|also|still|other|I|me|my|we|our|let's|the same|commit|PR|report(?:ed|s)?|tests?|fix(?:e[sd])?|see)\b"
    r"|#\d|https?:|\b[0-9a-f]{7,40}\b|[:?,!]$"
    r"|^(?:it|the (?:problem|issue|bug|reason)|there|in|for|as|to|with|after|since|because|while|(?:al)?though|per"
    r"|note|\w+ly|further\w*|moreover|add|use|make|remove|switch|change|replace|move|set|check|update|keep|skip)\b",
    re.IGNORECASE,
)
_OPENER = re.compile(
    r"^(?:(?:it )?turn(?:s|ed) out,? (?:that )?|unfortunately,? |apparently,? |root cause: "
    r"|however, |but (?=[^i])"
    r"|the (?:problem|issue) (?:is|was) that )",
    re.IGNORECASE,
)
_TAIL = re.compile(
    r", (?:which|so|causing|leading|resulting|making|meaning|leaving)\b|; | [-—–]+ |: | (?:because|since) "
)


@dataclass(frozen=True)
class Gist:
    title: str
    body: str
    quote: str  # the sentences that were drawn on, whole
    clarity: float = 1.0  # from 0 to 1: how much of the point it keeps, and how well it reads alone


def summarise(judged: Judgement, kind: Kind, title: str = "") -> Gist:
    """The entry for a message. A decision's subject says what was chosen; a trap may have a better title."""
    subject = shorten(bare_subject(judged.subject), TITLE_LENGTH)
    texts, chances = [sentence.text for sentence in judged.body], judged.points[1:]
    if not texts:
        whole = bare_subject(judged.subject)
        return Gist(title or subject, "" if whole == subject else whole, whole)
    pieces = pack(texts, chances, LENGTH - size(title or subject))
    used, change = [], ""
    if not title and kind == "gotcha":
        least = _TITLE_CHANCE / 2 if _NAMES_NO_LESSON.match(subject) else _TITLE_CHANCE
        likely = sorted(
            (p.sentence for p in pieces if chances[p.sentence] >= least or p.sentence == 0), key=lambda n: -chances[n]
        )
        source, title = next(((n, stated) for n in likely if (stated := _statement(texts[n]))), (0, ""))
        if title:
            # A sentence that is the whole title need not be said twice.
            used = [source] if texts[source].rstrip(".").lower().endswith(title.lower()) else []
            pieces = pack(
                texts, [0.0 if n in used else chance for n, chance in enumerate(chances)], LENGTH - size(title)
            )
            change = f"Change: {subject}."
    title = title or subject
    body = " ".join(piece.text for piece in pieces)
    if size(title) + size(body) + size(change) <= LENGTH:
        body = f"{body}\n{change}".strip()
    taken = sorted([*used, *(piece.sentence for piece in pieces)])
    gaps = sum(n > 0 and n - 1 not in taken for n in taken)
    dangling = sum(bool(LEANS_BACK.match(texts[n])) for n in taken if n - 1 not in taken)
    kept = judged.points[0] + sum(chances[n] for n in taken)
    chatter = sum(bool(_CHATTER.search(texts[n])) for n in taken)
    titled = 1.0 if change else 0.65 if _NAMES_NO_LESSON.match(title) else 0.9
    clarity = kept * 0.9**gaps * 0.8 ** (dangling + chatter) * titled
    return Gist(title, body, " ".join(texts[n] for n in taken), clarity)


def _statement(sentence: str) -> str:
    """The sentence, or its main clause, if that states a lesson and can be understood alone."""
    text = _OPENER.sub("", sentence).rstrip(".")
    if len(text) > TITLE_LENGTH:
        parts = 2 if re.match(r"(?:when|if|on)\b", text, re.IGNORECASE) else 1
        cuts = [text[: tail.start()] for tail in _TAIL.finditer(text) if 35 <= tail.start() <= TITLE_LENGTH]
        text = next((cut for cut in cuts if len(cut.split(", ")) >= parts), "")
    if (
        len(text) < 30
        or is_open(text)
        or not _LESSON.search(text)
        or _NEEDS_CONTEXT.search(text)
        or LEANS_BACK.match(text)
    ):
        return ""
    return capitalised(text) if _OPENER.match(sentence) else text
