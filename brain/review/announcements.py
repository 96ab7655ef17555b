"""Telling a lesson from an announcement of what a commit did, by its wording.

The scorer judges a whole message, and is sure of many a long one that only presents a feature. This reads the words
that would be served, and asks for what their kind promises. It errs toward a person's review.
"""

import re
from functools import lru_cache

from brain.model.candidate import MARKED, Candidate
from brain.model.words import words

# Something that goes wrong, or that does not work as one would think. The bare nouns ("error", "failure", "timeout")
# are left out, because features that handle those name them too.
_TROUBLE = re.compile(
    r"\b(?:fail(?:s|ed|ing)|(?:to|would|could|can|will|may|and|always) (?:fail|break|hang|crash|race|leak|block|die)"
    r"|crash(?:es|ed|ing)|panic(?:s|ked)|segfault\w*|deadlock\w*|hangs|hung|hanging|fr(?:eezes|eezing|oze)|died"
    r"|break(?:s|ing(?! change))|broken?|leak(?:s|ed|ing)|corrupt(?:s|ed|ing)|race[sd]|rac(?:y|e condition)"
    r"|clobber\w+|overwr(?:ote|itten)|overflow(?:s|ed)|strand(?:s|ed|ing)|starv\w+|inflat\w+|regress(?:ed|es)"
    r"|degrade[sd]|(?:was|were|is|are|be|gets?|got) (?:lost|ignored|rejected|stuck|dropped|undefined|unavailable)"
    r"|silently|incorrectly|wrong(?:ly)?|mistakenly|accidentally|spurious\w*|indefinitely|forever|infinite"
    r"|false[- ](?:positive|negative)s?|root cause|caus(?:es|ed|ing)|(?:leads?|led|leading) to|threw|raised"
    r"|missed|rejected|refused|unsafe|vulnerable|not (?:\w+-)?safe|too (?:slow|short|long|early|late|large|small)"
    r"|(?:did|was|were|could)(?: not|n't)|never \w+ed"
    r"|(?:does|do|can|is|are)(?: ?not|n't|'t) (?:\w+ly )?(?:support|work|expand|respect|accept|recogni[sz]e|handle"
    r"|allow|honou?r|execute|guarantee|available|preserve|follow|inherit)\w*)\b",
    re.IGNORECASE,
)
# Each of these can be said of a feature too. With a second one, or with a word that explains, it tells of a trap.
_HINT = re.compile(
    r"\b(?:previously|would|could|may not|never|cannot|\w+n't|but (?:not|\w+ed|\w+s)|only \w+(?:ed|s)"
    r"|even (?:if|when|though)|without this|risk\w*|race|bug|corrupt\w*|stale|ignores|treated|hard-?coded|duplicate"
    r"|w(?:as|ere) \w+ing|mis(?:pars|read|match|count)\w+)\b",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(r"\b(?:so|because|since|instead of|prevent\w*|requires)\b", re.IGNORECASE)
_REASON = re.compile(
    r"\b(?:because|since|otherwise|due to|to (?:avoid|prevent)|without (?:this|it)|caus(?:es|ed|ing)|root cause"
    r"|(?:leads?|led|leading) to|result(?:s|ed|ing) in|(?:which|this|that) mean[st]|meaning|turn(?:s|ed) out)\b"
    r"|(?:[,;—] |\. )so (?!that\b)\w",
    re.IGNORECASE,
)
_CHOICE = re.compile(r"\b(?:instead|rather than|chose|decided|opted|went with|in favou?r of|trade-?off)\b", re.I)
_RULE = re.compile(
    r"\b(?:must|from now on|going forward)\b|(?:^|[.:;—] )(?:(?:we|you) (?:should )?)?(?:always|never|do not|don't) ",
    re.IGNORECASE | re.MULTILINE,
)

_TYPE = r"(?:[\w./()-]+: )?"  # "feat(api): ", or a component's name
_FEATURE = re.compile(
    rf"feat\b|{_TYPE}(?:add|implement|introduce|support|enable|allow|expose|create|new|extract|refactor|rename)\b", re.I
)
# These titles name a batch of work, so whatever lesson is in it could not be found by its title.
_BATCH = re.compile(
    rf"{_TYPE}(?:(?:release|bump|version) v?\d|merge (?:branch|pull|remote)\b"
    r"|(?:address|apply|fix|resolve)\b.{0,30}\b(?:review|feedback|findings)\b)",
    re.IGNORECASE,
)
_ENGLISH = frozenset("the are and that this with for when to of it from not now by on instead add adds use".split())
_NOT_ENGLISH = "brain can tell a lesson from an announcement only in English"


def why_no_lesson(candidate: Candidate) -> str:
    """Why the words that brain cut from a commit cannot be taken for a lesson, or nothing if they can."""
    entry = candidate.entry
    # A person reads what a model worded, and each change to an entry, in any case.
    if not candidate.traits.quotes_a_commit or candidate.modelled or candidate.action != "add":
        return ""
    if entry.title.endswith("?"):  # even a marked one, such as the `Decision:` step of a checklist
        return "its title is a question"
    # What a writer marked, or what was tried and undone, is a lesson however it is worded.
    if candidate.confidence >= MARKED or entry.state == "rejected":
        return ""
    return _why_not_in(entry.kind, entry.title, entry.text[:5000])


@lru_cache(maxsize=100)  # a candidate is asked about for its place in the queue, and again for its safety
def _why_not_in(kind: str, title: str, text: str) -> str:
    if _BATCH.match(title):
        return "its title names a batch of changes, not a lesson"
    text = re.sub(r"`[^`\n]*`", "code", text)
    if missing := _missing(kind, title, text):
        return f"it says what changed, but not {missing}" if _is_english(text) else _NOT_ENGLISH
    return ""


def _missing(kind: str, title: str, text: str) -> str:
    if kind == "convention":
        return "" if _RULE.search(text) or _REASON.search(text) else "what to do from now on"
    if _FEATURE.match(title):
        has_trap = _TROUBLE.search(text) and (_REASON.search(text) or _is_hinted(text))
        return "" if has_trap else "what goes wrong without it"
    if kind == "gotcha":
        return "" if _TROUBLE.search(text) or _is_hinted(text) else "what goes wrong"
    has_reason = _REASON.search(text) or (_CHOICE.search(text) and (_TROUBLE.search(text) or _is_hinted(text)))
    return "" if has_reason else "why"


def _is_hinted(text: str) -> bool:
    return len({hint.casefold() for hint in _HINT.findall(text)}) + bool(_EXPLAINS.search(text)) >= 2


def is_announcement(candidate: Candidate) -> bool:
    """Whether it reads as one. Words that brain cannot judge do not."""
    return why_no_lesson(candidate) not in ("", _NOT_ENGLISH)


def _is_english(text: str) -> bool:
    said = words(text)
    return len(_ENGLISH.intersection(said)) >= min(3, 1 + len(said) // 20)
