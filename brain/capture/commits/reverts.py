"""What a message says that its commit undoes, or brings back. `undoing` finds those commits."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from brain.capture.prose import message

_MAX_NAMED = 20  # commits and pull requests read from one message
_MAX_NESTED = 8  # reverts of reverts in one subject

# A hash has a digit or is long, so that a word such as "defaced" is none.
HASH = r"\b(?:(?=[a-f]*\d)[0-9a-f]{7,64}|[a-f]{12,64})\b"
_PULL = r"(?:(?:[\w.-]{1,40}/[\w.-]{1,60})?[#!]|https?://\S{1,200}/(?:pull|merge_requests)/)(\d{1,7})\b"
REFERENCE = rf"(?:{HASH}|{_PULL}|https?://\S{{1,200}}/commit/\w+|\br\d{{3,}}\b|\[\d{{3,}}\])"
_UNDO = r"(?:undo(?:es|ing)?|undid|roll(?:s|ed|ing)?[ -]?back)"
_FOREIGN = (
    r"(?:revertir|revierte|revertid[oa]|reverte(?:r|ndo)?|deshacer|deshace|desfaz(?:er)?|annul(?:e|er)"
    r"|annulla|cofnij|cofnięcie|откат(?:ить|ил[аи]?|ываем)?|отмена|відкат)"
)
VERB = rf"(?:revert(?:s|ed|ing)?|back(?:s|ed|ing)?[ -]?out|{_UNDO}|{_FOREIGN})"
_STEMS = ("revert", "revier", "back", "undo", "undid", "deshac", "desfaz", "annul", "cofn", "terug")
_EACH_STEM = [re.compile(stem) for stem in (*_STEMS, "кат", "отмена")]  # one pattern for them all is slower
_VERB = re.compile(f"{VERB} ")
_VERB_LENGTH = 16  # characters at most
_PART = r"(?:partial(?:ly)?|partly|mostly|largely|semi)"
# A list's bullet, a tag, a ticket or a scope, in front of the subject proper.
_LEAD = r"(?:[-*] |:\w+: ?|[^\w\s\"'`(\[]{1,2} |\[[^\]]{1,30}\]:? ?|[A-Z]+-\d+:? |[\w/.,*() -]{1,40}?!?: ){0,3}?"

_OPENS = re.compile(
    rf"{_LEAD}(?:this )?(?:(?:{_PART}|temporar(?:il)?y|fully|manually)[ -])?(?P<verb>{VERB})(?:\([^)]*\))?"
    r"(?P<colon>!?:\s*|\s+)(?:of )?(?P<rest>.+)",
    re.IGNORECASE,
)
_TAGGED = re.compile(
    rf"\s*[(\[](?:{_PART} )?(?:revert(?:ed|s)?|backout|rollback)(?: (?:of )?{REFERENCE})?[)\]]:?", re.I
)
# Languages that put the verb last, or use no spaces.
_FOREIGN_SUBJECT = re.compile(
    rf"{_LEAD}(?:(?:回滚|回滾|回退|撤销|撤銷|撤回)[:： ]?(?P<after>.+)"
    r"|(?P<before>.+?)\s*(?:を(?:元に戻す|取り消[すし]|差し戻[すし]|リバート|revert)(?:する)?|되돌리기|되돌림|롤백"
    r"| rückgängig(?: gemacht| machen)?| zurückgenommen| teruggedraaid)\.?)",
    re.IGNORECASE,
)
# Programs undo things too: "Roll back the transaction on error" and "Undo support for tables" revert no commit.
_AT_RUN_TIME = re.compile(
    r"\b(?:when(?:ever)?|if|unless|upon|before|after|during|while|on (?:\w+ )?(?:error|fail\w+|exit|close|timeout)s?"
    r"|failed|transactions?|savepoints?|properly|correctly|automatically|instead of)\b"
    r"|^(?:and|is|was|now|should|must|does|support|stack|history|button|command|log|segment|handling)\b|时|事务",
    re.IGNORECASE,
)
# A commit undoes one certain thing. "Undo a long batch in one step" says what the program does with any.
_ANY_ONE = re.compile(r"(?:an?|any|each|every) ", re.IGNORECASE)
_FEATURE = re.compile(r"feat(?:ure)?[(!:]", re.IGNORECASE)  # as in "feat: undo widget removal"
_A_CHANGE = re.compile(r"\b(?:changes?|changeset|commits?|patch(?:es)?|PR|fix|upgrade|bump)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""(?:(?:commit|PR) )?(?:["“「«](.+)["”」»]|'(.+)'|["“](.+))(.*)""", re.IGNORECASE)
# A statement, in the body, that this commit undoes something. "Was reverted in abc1234" is none.
_DECLARES = re.compile(
    rf"(?:^|[.;:,] |\b(?:this(?: commit| change| patch| PR)?|so|we|let's|and|also) )(?:[-*] )?"
    rf"(?:(?:{_PART}|effectively|essentially|basically|just|simply|is a|is a {_PART}) )?{VERB} "
    rf"(?!in |by )(?P<between>(?:[\w'\"`()-]+,? ){{0,8}}?)\(?(?P<references>{REFERENCE}(?:(?:,| and|, and)"
    rf"(?: commit)? {REFERENCE}){{0,20}})",
    re.IGNORECASE,
)
_PARTIAL = re.compile(
    rf"\b{_PART}[ -]{VERB}|\b{VERB} (?:only |just )?(?:(?:the|a|one) (?:[\w`-]+ ){{0,4}})?"
    rf"(?:parts?|portions?|half|some|most|bits?|pieces?|hunks?) (?:of|from)\b|\b{VERB} (?:only|just|partially)\b"
    r"|\(partial(?:ly)?\)|部分(?:回滚|撤销)",
    re.IGNORECASE,
)
_AGAIN = r"(?:re-?land(?:s|ed|ing)?|re-?appl(?:y|ies|ied|ying)|re-?introduces?|redo|un-?revert|re-?commit)"
_RELANDS = re.compile(rf"{_LEAD}[(\[]?{_AGAIN}(?: of)?[)\]:]? (?P<rest>.+)", re.IGNORECASE)
_RELANDS_NAMED = re.compile(
    rf"(?:^|\bthis (?:commit |is a )?){_AGAIN} (?:of )?(?:commit |PR )?({REFERENCE})", re.IGNORECASE | re.MULTILINE
)
_SECOND_TRY = re.compile(r"[,( ]{1,3}(?:(?:take|try|attempt) (?:\d|two)|again|re-?land|second (?:try|attempt))\)?$")
# "Revert to polling" and "Revert the pool to one thread" name what is back, which is the opposite of what was tried.
_NAMES_WHAT_IS_BACK = re.compile(r"^(?:back |and )|(?:^|(?<!change )(?<!changes )\b)(?:to|in favou?r of) ", re.I)
_GOES_BACK_TO = re.compile(r"(?:back )?to (?:use |using )?(.+)", re.IGNORECASE)
# The words of a subject that name no approach: "Revert the last two commits".
_FILLER = re.compile(
    rf"{REFERENCE}|\b(?:the|a|an|of|from|in|on|and|that|this|it|my|all|last|previous|recent|earlier|two|some|most"
    r"|parts?|unneeded|unnecessary|unrelated|bad|broken|for"
    r"|made|changes?|changeset|commits?|patch|PR|pull request|merge|back|rev)\b|\W",
    re.IGNORECASE,
)
_REASON_FOLLOWS = re.compile(
    r",? (?:because|since|as(?= it| they| this| we)|due to|which)\b|[,:] (?:it|they|this|that)\b| [-—–] |[.;] "
)


@dataclass(frozen=True)
class Revert:
    """A message's own account of what it undoes."""

    subject: str = ""  # of the undone commit, where the message quotes it
    words: str = ""  # the writer's own name for what is undone
    restored: str = ""  # their name for what is back, as in "Revert to polling"
    reason: str = ""  # what the subject goes on to say
    commits: list[str] = field(default_factory=list)  # perhaps abbreviated
    pulls: list[str] = field(default_factory=list)  # numbers
    partial: bool = False
    prominent: bool = False  # the body opens by saying so, or has git's own line
    announced: bool = False  # the subject says so, and so undoing is what the commit is for


@lru_cache(maxsize=4)  # several steps ask about the same message
def recognise(subject: str, body: str) -> Revert | None:
    """What the message says that it undoes, or None if it does not read as a revert."""
    if not mentions(subject + body):
        return None
    rest = _announced(subject)
    if rest is None:  # a squashed pull request lists its commits, whose reverts undo only each other
        body = f"\n{body}".partition("\n* ")[0][1:]
    if rest is None and not _has_verb(" ".join(body.split())):
        return None
    paragraphs = [" ".join(paragraph.split()) for paragraph in body.split("\n\n")]
    declared = [found for text in paragraphs if _has_verb(text) for found in _DECLARES.finditer(text)]
    if rest is None and not declared:
        return None
    quoted, words, reason = _taken_apart(rest or "")
    restored = _GOES_BACK_TO.fullmatch(_REASON_FOLLOWS.split(rest or "")[0])
    opening = next(filter(None, paragraphs), "")
    references = " ".join(found["references"] for found in declared)
    if not quoted:
        references += f" {_without_own_number(subject) if rest is not None else ''}"
    return Revert(
        quoted,
        words,
        restored[1] if restored else "",
        reason,
        *_named(references),
        partial=any(_PARTIAL.search(text) for text in (subject.replace(quoted, ""), *paragraphs)),
        prominent=any(
            found.start() == 0 and (found.string == opening or found[0].startswith("This reverts commit"))
            for found in declared
        ),
        announced=rest is not None,
    )


def mentions(text: str) -> bool:
    """A quick test that spares most messages the slower ones."""
    lower = text.lower()
    return not text.isascii() or any(stem in lower for stem in _STEMS)


def _has_verb(text: str) -> bool:
    """A quick test before `_DECLARES`."""
    lower = text.lower()
    stems = (found.start() for stem in _EACH_STEM for found in stem.finditer(lower))
    return any(_VERB.search(lower, max(0, at - _VERB_LENGTH), at + _VERB_LENGTH) for at in stems)


def relanding(subject: str, body: str) -> Revert | None:
    """What the message says that it brings back: `Reapply "Use a pool"`, or "This relands abc1234"."""
    opens = _relands(subject)
    references = " ".join(found[1] for found in _RELANDS_NAMED.finditer(f"{subject}\n{body}"))
    if not opens and not references:
        return None
    quoted, words, _ = _taken_apart(opens["rest"] if opens else "")
    return Revert(quoted or words, "", "", "", *_named(references), announced=bool(opens))


def innermost(subject: str) -> tuple[str, bool]:
    """The change that a subject is about, and whether it undoes that. `Revert "Revert "X""` brings X back."""
    undoes = False
    for _ in range(_MAX_NESTED):
        if rest := _announced(subject):
            undoes = not undoes
        elif again := _relands(subject):
            rest = again["rest"]
        else:
            break
        quoted, words, _ = _taken_apart(rest)
        subject = quoted or words or rest
    return subject, undoes


def untagged(subject: str) -> str:
    """A subject without its "(revert)", or "" if it has none. Often that is the subject of the undone commit."""
    return _TAGGED.sub("", subject).strip() if _TAGGED.search(subject) else ""


def key(subject: str) -> str:
    """What a commit's subject has in common with that of a second try at it."""
    return _SECOND_TRY.sub("", message.bare_subject(subject).casefold())


def _relands(subject: str) -> re.Match[str] | None:
    return _RELANDS.fullmatch(subject) if re.search(_AGAIN, subject.lower()) else None


def _announced(subject: str) -> str | None:
    """What follows the verb, if the subject says that the commit is a revert. A mere tag gives ""."""
    subject = subject[: message.MAX_SUBJECT]
    if not mentions(subject):
        return None
    if opens := _OPENS.fullmatch(subject):
        rest, verb = opens["rest"], opens["verb"].lower()
        plain = verb.startswith(("revert", "back"))
        if _QUOTED.match(rest) or re.match(REFERENCE, rest) or (plain and ":" in opens["colon"]):
            return rest
        said = _REASON_FOLLOWS.split(_without_own_number(rest))[0]
        if plain and (_A_CHANGE.search(said) or re.search(REFERENCE, said)):
            return rest
        in_the_program = ":" in opens["colon"] or (not plain and " on " in said)  # "undo: …", "Undo the lock on exit"
        if not plain and (_ANY_ONE.match(said) or _FEATURE.match(subject)) and not _A_CHANGE.search(said):
            in_the_program = True
        if not in_the_program and not _AT_RUN_TIME.search(said):
            return rest
    if _TAGGED.search(subject):
        return ""  # the rest may name what goes or what comes back
    foreign = None if subject.isascii() and "terug" not in subject else _FOREIGN_SUBJECT.fullmatch(subject)
    if foreign and not _AT_RUN_TIME.search(subject):
        return foreign["after"] or foreign["before"]
    return None


def _taken_apart(rest: str) -> tuple[str, str, str]:
    """What follows a subject's verb, as a quoted subject, the writer's own words, and a reason. Any may be empty."""
    rest = _without_own_number(rest).strip()
    if quoted := _QUOTED.fullmatch(rest):
        tail = quoted[4].strip(" .,:;-")  # a short one, such as "and related changes", is no reason
        return quoted[1] or quoted[2] or quoted[3], "", tail if len(tail.split()) > 3 else ""
    joint = _REASON_FOLLOWS.search(rest)
    words, reason = (rest[: joint.start()], rest[joint.start() :].strip(" .,;:-—–")) if joint else (rest, "")
    if _NAMES_WHAT_IS_BACK.search(words) or not _FILLER.sub("", words):
        return "", "", reason
    words = re.split(r"(?i),? and (?:add|use|make|fix|switch|go|keep|document|restore)\b", words)[0]
    words = re.sub(rf"(?i)(?:\b(?:from|in|of) )?(?:\b(?:commit|PR) )?\(?{REFERENCE}\)?:?", "", words)
    return "", " ".join(words.split()).strip(" .,"), reason


def _without_own_number(subject: str) -> str:
    """A forge ends a squashed commit's subject with the number of its own pull request."""
    return re.sub(r" \(#\d+\)$", "", subject)


def _named(references: str) -> tuple[list[str], list[str]]:
    hashes, pulls = (dict.fromkeys(re.findall(pattern, references)) for pattern in (HASH, _PULL))
    return list(hashes)[:_MAX_NAMED], list(pulls)[:_MAX_NAMED]
