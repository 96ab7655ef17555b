"""The alternatives that a message rejects: in trailers, in a section of their own, or in its prose."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from rapidfuzz import fuzz

from brain.capture.commits import revert_reasons
from brain.capture.commits.packing import capitalised
from brain.capture.commits.ruled_out import RuledOut, strength
from brain.capture.commits.scoring.scorer import judge
from brain.capture.prose import markers, message, statements, wording
from brain.capture.prose.lesson import MARKED, Lesson
from brain.capture.prose.message import Sentence
from brain.model.text import normalise, shorten

_MOST = 10  # alternatives read from one message
_MAX_SENTENCE = 600  # characters; a longer one is not searched
_MAX_REASON = 300  # characters
_CONFIDENCE = 0.65  # of one that we found in prose, which is never safe
_LEAST_DETAIL = 2  # particular words in a reason
_SAME_WORDS = 90  # likeness out of 100, from which a sentence is part of an alternative's
_LEAST_LEFT = 40  # characters that an ordinary lesson needs of its own

# A message without any of these names no alternative.
_CUES = """reject ruled alternativ consider tried attempt experiment could option approach thought another evaluated
prototyped looked decided""".split()
_LABEL = r"(?:rejected(?:[ -](?:alternative|approach|option))?|ruled[ -]out|alternatives?[ -]considered)"
_TRAILER = re.compile(rf"(?:[-*+] )?\**{_LABEL}\**:\**[ \t]+(\S.*)", re.IGNORECASE)
_ANY_TRAILER = re.compile(r"[A-Z][\w-]+: ")
_SECTION = re.compile(
    r"\W*(?:(?:(?:other|rejected|considered) )?alternatives?(?: (?:approaches|solutions|designs))?"
    r"(?: considered| rejected)?|(?:other|rejected) (?:approaches|options)(?: considered)?|rejected|ruled[ -]out)\W*",
    re.IGNORECASE,
)
# What parts an alternative from its reason, in a trailer or a list item. The first that is found counts.
_SEPARATORS = (r" \| ", r" [-—–]+ |—", r",? (?:because(?! of)|since|but) |: |; |\. ", r" \((?=.*\)\.?$)", r", ")
_OPENING = re.compile(
    r"(?:(?:at first|initially|originally|first|also|note that),? )?(?:"
    r"(?:(?:we|I)(?:'ve| have| had| did)? )?(?:(?:also|first|initially|originally|briefly) )?"
    r"(?:considered|tried(?! to| hard| my| our| and)|experimented with|thought (?:about|of)|evaluated|prototyped"
    # People also look at logs and at code, so this must go on with a name or with a way of doing things.
    r"|looked (?:at|into)(?= (?:using|switching|moving) | (?-i:[A-Z`])[\w.`+-]*(?: [\w.`+-]+)?(?:,? but |\.$)))"
    r"|(?:we|I) (?:first|initially|originally) (?:tried|attempted) to"
    r"|(?:we|I) could(?: have|'ve)? (?:also|instead|just|simply)|(?:we|I) could(?: have|'ve)"
    r"|alternatively,? (?:we|I|one) (?:could|might)(?: have)?|it was (?:also )?considered to"
    r"|(?:an(?:other)?|one|the(?= other| obvious| alt)|my|our) (?:(?:obvious|simpler|possible|other) )?"
    r"(?:alternative(?: \w+)?|option|approach|solution|possibility|first (?:attempt|try))(?: to (?:this|that)| here)?"
    r" (?:(?:would|could|might) (?:be|have been)|is|was)(?: to)?"
    r") (?P<rest>.+)",
    re.IGNORECASE,
)
_PASSIVE = re.compile(
    r"(?P<what>.{3,200}?) (?:was|were) (?:also )?(?:considered|tried)(?P<rest>(?:[,;]? (?:but|however)\b.+|\.))", re.I
)
_OUTRIGHT = re.compile(
    r"(?:we|I) (?:rejected|ruled out|decided against) (?P<what>.+?),? (?:because(?! of)|since|as) (?P<why>.+)", re.I
)
_WHY_NOT = re.compile(r"why not (?:just |simply )?(?:use )?(?P<what>.+)\?", re.IGNORECASE)
_BUT = re.compile(r"(?:[,;]| [-—–]+)? (?:but|however),? ", re.IGNORECASE)
_OBJECTS = re.compile(r"(?:but|however|unfortunately|sadly|the (?:problem|downside|trouble) is that),? (.+)", re.I)
# The verdict in front of a reason, which the entry's state already gives.
_VERDICT = re.compile(
    r"^(?:(?:we|I|it was|this was|that was) )?(?:decided (?:against|not to use)|rejected|dropped|ruled|abandoned)"
    r"(?: it| that| this)?(?: out)?,? ?(?:because(?! of)|since|as|:) ",
    re.IGNORECASE,
)
# What names no approach: "I tried it", "I tried various things", "I tried running the tests".
_NO_APPROACH = re.compile(
    r"(?:it|this|that|these|them|both|various|several|many|some|other|a (?:few|lot|couple|number)|everything|again"
    r"|been|be|tried|not|reproduc\w+|(?:writ|add)\w+ (?:a |some )?(?:\w+ )?tests?"
    r"|running|testing|debugging|tracing|finding|looking|asking|bisecting)\b",
    re.IGNORECASE,
)
# An objection that only puts the alternative off, or is about its writer.
_NO_VERDICT = re.compile(
    r"^let'?s\b|^I(?:'m| am| couldn't| could not| can't| don't| do not| prefer| like)\b"
    r"|\b(?:for now|later|follow-?up|(?:out of|outside|beyond) (?:\w+ ){0,3}scope|(?:separate|another|future) (?:PR"
    r"|commit|patch|change)|not sure|reproduce|gave up|anyway|lazy|no time)\b",
    re.IGNORECASE,
)


def find(subject: str, body: str) -> list[RuledOut]:
    """Each alternative that the body names and gives a reason against."""
    lower = body.lower()
    if not (any(cue in lower for cue in _CUES) or re.search(r"why\s+not", lower)):
        return []
    trailers, rest = _trailers(body)
    found = [_lesson(subject, *_parted(text), text, marked=True) for text in trailers[:_MOST]]
    sentences = [sentence for sentence in statements.of(rest) if len(sentence.text) <= _MAX_SENTENCE]
    for _, group in groupby(sentences, key=lambda sentence: sentence.paragraph):
        paragraph = list(group)
        weighed = list(_in_prose(paragraph))
        if not weighed and _SECTION.fullmatch(paragraph[0].heading):
            text = " ".join(sentence.text for sentence in paragraph)
            what, why = _parted(text)
            if paragraph[0].listed or _BUT.search(text) or wording.says_something(why):
                weighed = [(what, why, text)]
        found += [_lesson(subject, *parts, marked=False) for parts in weighed]
        if len(found) > _MOST * 5:
            break
    return list(filter(None, found))[:_MOST]


def may_have_trailer(text: str) -> bool:
    folded = text.casefold()
    return any(cue in folded for cue in ("rejected", "ruled", "considered")) and bool(
        re.search(rf"{_LABEL}\**:", folded)
    )


def beside(ordinary: list[Lesson], rejected: list[RuledOut]) -> list[Lesson]:
    """A message's ordinary lessons and its alternatives, with no words in both. Quotes, and so ids, are kept."""
    if not rejected:
        return ordinary
    kept: list[Lesson] = []
    rejected = list(rejected)
    said = [normalise(one.quote) for one in rejected]
    taken_over = set()
    for lesson in ordinary:
        if lesson.marked:
            # A marker's text runs on into a trailer just below it. Beyond that it is its writer's, and is not cut.
            own = re.split(rf"(?i)\s\**{_LABEL}\**:\**\s", lesson.quote)[0]
            title, body = wording.title_and_body(own)
            kept.append(replace(lesson, title=title, body=body) if own != lesson.quote else lesson)
            continue
        text, _, change = lesson.body.partition("\nChange: ")
        sentences = message.sentences(text)
        own_sentences = [sentence for sentence in sentences if _source_of(sentence, said) is None]
        shared = [n for part in (lesson.title, *sentences) if (n := _source_of(part, said)) is not None]
        body = " ".join(own_sentences)
        if not shared:
            kept.append(lesson)
        elif len(body) < _LEAST_LEFT and shared[0] not in taken_over:  # the alternative was all that it had to say
            taken_over.add(shared[0])
            rejected[shared[0]] = replace(rejected[shared[0]], quote=lesson.quote)
        elif change and _source_of(lesson.title, said) is not None:
            kept.append(replace(lesson, title=change.rstrip("."), body=body))
        else:
            kept.append(replace(lesson, body=f"{body}\nChange: {change}" if change else body))
    marked = [normalise(lesson.quote) for lesson in kept if lesson.marked]
    return [*kept, *(one for one in rejected if one.marked or _source_of(one.quote, marked) is None)]


def _source_of(sentence: str, quotes: list[str]) -> int | None:
    """Which of the normalised quotes a sentence was cut from, if any."""
    words = normalise(re.sub(rf"(?i)^{_LABEL}: ", "", sentence))
    for number, quote in enumerate(quotes):
        if min(len(words), len(quote)) > 15 and fuzz.partial_ratio(words, quote) >= _SAME_WORDS:
            return number
    return None


def _trailers(body: str) -> tuple[list[str], str]:
    """The text of each `Rejected:` line with the lines that continue it, and the body without them."""
    found: list[list[str]] = []
    rest: list[str] = []
    fenced = inside = False
    for line in body.split("\n"):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        # In the middle of a wrapped sentence, a line may happen to start with "rejected:".
        starts = not line[:1].islower() or inside or not rest or not rest[-1].strip()
        if not fenced and starts and (trailer := _TRAILER.fullmatch(line.rstrip())):
            found.append([trailer[1]])
            inside = True
        elif inside and not _ends_a_trailer(line) and not fenced and not markers.MARKER.fullmatch(line):
            found[-1].append(line)
        else:
            inside = False
            rest.append(line)
    return [message.unwrap(lines) for lines in found], "\n".join(rest)


def _ends_a_trailer(line: str) -> bool:
    return bool(not line.strip() or _ANY_TRAILER.match(line) or message.BULLET.match(line) or message.is_trailer(line))


def _parted(text: str) -> tuple[str, str]:
    """An alternative and the reason against it, from text such as "Redis | it needs a server"."""
    text = text[: _MAX_SENTENCE * 2].replace("**", "")
    for separator in _SEPARATORS:
        for joint in re.finditer(separator, text):
            what, why = text[: joint.start()], text[joint.end() :]
            if not message.is_open(what) and len(what) <= wording.TITLE_LENGTH:
                return what, why.rstrip(".").removesuffix(")") if "(" in joint[0] else why
    return text, ""


def _in_prose(paragraph: list[Sentence]) -> Iterator[tuple[str, str, str]]:
    """Each alternative that a paragraph raises and objects to: its name, the objection, and the sentences whole."""
    texts = [sentence.text for sentence in paragraph]
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        if outright := _OUTRIGHT.fullmatch(text):
            yield outright["what"], outright["why"], text
            continue
        if asked := _WHY_NOT.fullmatch(text):
            # "Why not use a set? It is faster." proposes it.
            why = re.sub(r"(?i)^because (?!of)", "", following)
            objects = why != following or revert_reasons.objects(why)
            settled = not why.endswith("?") and not _NO_VERDICT.search(why)
            if objects and settled and not _NO_APPROACH.match(asked["what"]):
                yield asked["what"], why, f"{text} {following}"
            continue
        if opening := _OPENING.fullmatch(text):
            rest = opening["rest"]
        elif "was " in text or "were " in text:
            passive = _PASSIVE.fullmatch(text)
            rest = passive["what"] + passive["rest"] if passive else ""
        else:
            continue
        if not rest or _NO_APPROACH.match(rest):
            continue
        joint = next((found for found in _BUT.finditer(rest) if not message.is_open(rest[: found.start()])), None)
        if joint:
            what, why, quote = rest[: joint.start()], rest[joint.end() :], text
        elif objection := _OBJECTS.fullmatch(following):
            what, why, quote = rest, objection[1], f"{text} {following}"
        else:
            continue
        if not _NO_VERDICT.search(why):
            yield what, why, quote


def _lesson(subject: str, what: str, why: str, quote: str, *, marked: bool) -> RuledOut | None:
    """No reason stated, no lesson. A writer who marks an alternative may be as brief as "too slow"."""
    what = re.sub(r"^(?:just|simply|instead|also) | (?:instead|first|here|as well|too)$", "", what.strip(" .,:"))
    why = _VERDICT.sub("", why.strip())
    detail = revert_reasons.detail(why)
    if not re.search(r"\w\w", what) or not re.search(r"\w\w", why) or (detail < _LEAST_DETAIL and not marked):
        return None
    if re.fullmatch(r"(?i)none|n/a|nothing|\d+", what):
        return None
    if re.match(r"[a-z]+ing ", what) or (not marked and re.match(r"[a-z]+ (?:an?|the) ", what)):
        what = what[0].upper() + what[1:]  # a verb, and so no name from the code
    title = shorten(capitalised(what), wording.TITLE_LENGTH)
    why = shorten(capitalised(why), _MAX_REASON)
    if why[-1].isascii() and why[-1] not in ".!?":
        why += "."
    return RuledOut(
        "decision",
        title,
        f"{why}\nRuled out in: {shorten(message.bare_subject(subject), wording.TITLE_LENGTH)}.",
        quote,
        "it has a `Rejected:` or `Ruled-out:` line" if marked else "its message rejects an alternative and says why",
        MARKED if marked else _CONFIDENCE,
        marked=marked,
        strength=strength(judge(subject, message.prose(quote)).worth, detail),
    )
