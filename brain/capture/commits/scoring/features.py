"""What the models see. Names, numbers and links are reduced to their shape, so that no project's own words count."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

from brain.capture.commits.scoring.glosses import glossed
from brain.capture.prose.message import Sentence
from brain.model.words import stem

Features = dict[str, float]

MAX_SENTENCES = 60  # sentences of a message that are scored

# A token is code in backticks, a link, a word (with any dots, slashes or contraction in it) or a punctuation mark.
_TOKEN = re.compile(
    r"`[^`]*`|https?://\S+|[\w#][\w./:#-]*\w(?:\(\)|'(?:t|s|d|ll|re|ve)\b)?|\w(?:'(?:d|ll|m|ve)\b)?|[,;:?(—]"
)
# Signs that a token is a name from the code or a path.
_CODE = re.compile(r"^`|_|\(\)|::|[a-z][A-Z]|\w\.\w*[a-z]|/")

# Words that do the same work share a weight, so that a rare one learns from the common ones.
_FAMILIES = {
    "cause": "because since so otherwise cause causes caused causing lead leads leading led due therefore thus hence "
    "means meaning meant consequently result results resulted resulting reason why",
    "contrast": "but however although though unfortunately whereas despite yet unlike actually apparently turns",
    "denial": "not never cannot can't doesn't don't didn't isn't aren't won't wasn't couldn't wouldn't without neither",
    "duty": "must need needs requires require required necessary guarantee guaranteed guarantees invariant assume "
    "assumes assumed assumption rely relies relied expects",
    "failure": "fail fails failed failing failure failures crash crashes crashed segfault panic panics panicked abort "
    "break breaks broke broken corrupt corrupts corrupted corruption overflow leak leaks leaked lost lose loses wrong "
    "incorrect incorrectly garbage stale silently spurious rejects rejected throws undefined",
    "timing": "race races racy deadlock deadlocks hang hangs hung concurrent concurrently blocks blocking forever "
    "ordering thread threads lock mutex atomic flaky timing infinite stuck",
    "platform": "windows macos darwin linux freebsd openbsd netbsd solaris android ios safari firefox chrome kernel "
    "glibc musl msvc gcc clang posix compiler compilers platform platforms filesystem browsers upstream driver",
    "choice": "instead rather alternative alternatives alternatively chose chosen decided tradeoff "
    "trade-off considered "
    "deliberately intentionally prefer preferred worth approach opted downside tried workaround",
    "benefit": "simpler simplify simplifies simple easier easy cleaner clearer faster slower cheaper cheap expensive "
    "efficient performance overhead cost costs complexity complex complicated consistent consistency maintain "
    "maintenance burden benefit benefits better improves reduce reduces speed useful unnecessary acceptable",
    "intent": "want wants wanted think believe feel plan goal intent design designed purpose motivation idea sense "
    "decision policy future eventually now stays keeps",
    "swap": "remove removes removed drop drops dropped replace replaces replaced switch switches switched migrate "
    "deprecate deprecated stop adopt default defaults",
    "defect": "bug bugs buggy regression regressed fix fixes fixed error errors root reported reproduce unexpected "
    "unexpectedly accidentally missing missed forgot mismatch invalid triggered happens occurs",
    "modal": "would could may might can",
    "condition": "when if unless until whenever even only while",
    "routine": "add adds added update updates updated bump bumps rename renamed typo docs documentation cleanup "
    "refactor move moved changelog readme release upgrade introduce introduces implement implements unused",
}
_FAMILY_OF = {word: f"~{family}" for family, words in _FAMILIES.items() for word in words.split()}
_IS_FAMILY = frozenset(_FAMILY_OF.values()).__contains__


@lru_cache(maxsize=15_000)
def _shape(token: str) -> tuple[str, str]:
    """A token's exact form, and its general form: a family (`~cause`), a stem (`retri-`), CAPITALS or ""."""
    lower = token.lower()
    if lower in _FAMILY_OF:
        return lower, _FAMILY_OF[lower]
    if token.startswith("http"):
        return "URL", ""
    if _CODE.search(token) and lower not in ("e.g", "i.e"):
        return "CODE", ""
    if "#" in token:
        return "REF", ""
    if re.search(r"\d\.\d", token):
        return "VERSION", ""
    if re.search(r"\d", token):
        return "NUMBER", ""
    if token.isupper() and len(token) > 2:
        return lower, "CAPITALS"
    if len(token) > 3:
        return lower, f"{stem(lower)}-"
    return lower, ""


@dataclass(frozen=True)
class Read:
    """One sentence in tokens, worked out once and shared by all the models."""

    sentence: Sentence
    grams: frozenset[str]  # its words, pairs of words and general forms; `^` marks the sentence's start
    families: Counter[str]
    words: tuple[str, ...]  # its tokens in order, each in its exact form

    @property
    def length(self) -> int:
        return len(self.words)

    @classmethod
    def of(cls, sentence: Sentence, *, gloss: bool = True) -> "Read":
        return cls(sentence, *_in_tokens(sentence.text[:2000], gloss))


@lru_cache(maxsize=256)  # a lesson is scored after its message, and has mostly the same sentences
def _in_tokens(text: str, gloss: bool) -> tuple[frozenset[str], Counter[str], tuple[str, ...]]:
    text = text.replace("’", "'")
    shapes = list(map(_shape, _TOKEN.findall(glossed(text) if gloss else text)))
    words, general = zip(*shapes, strict=True) if shapes else ((), ())
    pairs = map(" ".join, pairwise(("^", *words)))
    families = Counter(list(filter(_IS_FAMILY, general)))
    return frozenset(chain(words, pairs, filter(None, general))), families, words


def _bag(grams: set[str] | frozenset[str], power: float) -> Features:
    """One feature for each gram. The more there are the less each counts, so that length alone does not score."""
    return dict.fromkeys(grams, (len(grams) + 10) ** -power)


def _of_subject(subject: str) -> Features:
    """Its conventional-commit type, and the word that it starts with after any prefix."""
    parts = re.match(
        r"(?:(feat|fix|chore|docs|refactor|perf|test|build|ci)\b)?(?:[\w/., ()!-]{0,30}: )?\W*([a-z]*)", subject.lower()
    )
    return {f"#type {parts[1] or ''}": 0.5, f"#verb {stem(parts[2])}": 0.5} if parts else {}


def of_message(subject: Read, body: list[Read]) -> Features:
    """The features of a whole message, from which its worth and its kind are judged."""
    grams = {f"subject: {gram}" for gram in subject.grams if " " not in gram}.union(*(read.grams for read in body))
    length = sum(read.length for read in body)
    listed = sum(read.length for read in body if read.sentence.listed)
    families = Counter(chain.from_iterable(read.families.elements() for read in (subject, *body)))
    return _bag(grams, 0.4) | {
        **{f"#{family}": math.log1p(count) / 2 for family, count in families.items()},
        **{f"#{family} share": 4 * count / (length + 20) for family, count in families.items()},
        **{f"#subject {family}": 0.4 for family in subject.families},
        **_of_subject(subject.sentence.text),
        "#length": math.log(length + 4) / 2,
        "#unlisted": math.log(length - listed + 4) / 2,
        "#listed share": listed / (length + 1),
        "#sentence length": math.log(length / (len(body) or 1) + 2) / 2,
        "#richest sentence": max((len(read.families) for read in body), default=0) / 5,
    }


def of_sentences(subject: Read, body: list[Read]) -> list[Features]:
    """The features of the subject and then of each sentence, from which the one with the point is picked."""
    spread = Counter(gram for read in body for gram in read.grams if gram.endswith("-"))
    about = {gram for gram in subject.grams if gram.endswith("-")}
    found = [_bag(subject.grams, 0.3) | {"#subject": 1.0}]
    for number, read in enumerate(body):
        sentence = read.sentence
        before = body[number - 1] if number else None
        after = body[number + 1] if number + 1 < len(body) else None
        opens = before is None or before.sentence.paragraph != sentence.paragraph
        next_grams = after.grams if after else frozenset(["^ END"])
        last_grams = before.grams if before else frozenset()
        found.append(
            _bag(read.grams, 0.3)
            | {f"#{family}": math.log1p(count) for family, count in read.families.items()}
            | {f"heading: {word}": 0.5 for word in re.findall(r"[a-z]+", sentence.heading.lower())}
            | {f"next: {gram}": 0.4 for gram in next_grams if gram[0] == "^"}
            | {f"last: {gram}": 0.4 for gram in last_grams if gram[0] == "^"}
            | {
                f"#sentence {min(number, 6)}": 1.0,
                f"#paragraph {min(sentence.paragraph, 4)}": 1.0,
                "#place": number / len(body),
                "#shares words": sum(spread[gram] > 1 for gram in read.grams) / (read.length + 3),
                "#families": len(read.families) / 3,
                "#opens": float(opens),
                "#listed": float(sentence.listed),
                "#length": math.log(read.length + 1),
                "#announces": float(sentence.text.endswith(":")),
                "#repeats the subject": len(about & read.grams) / (len(about) + 1),
            }
            | _among_the_others(body, number)
        )
    return found


def _among_the_others(body: list[Read], number: int) -> Features:
    """How a sentence stands out. The first to tell of a cause or a failure is more often the point than a later one."""
    read, earlier = body[number], body[:number]
    paragraph = [other for other in body if other.sentence.paragraph == read.sentence.paragraph]
    told = {family for other in earlier for family in other.families}
    stems = {gram for gram in read.grams if gram.endswith("-")}
    new = stems.difference(*(other.grams for other in earlier))
    return {
        **{f"#first {family}": 0.5 for family in read.families if family not in told},
        **{f"#before {family}": 0.3 for other in body[number + 1 : number + 2] for family in other.families},
        **{f"#after {family}": 0.3 for other in earlier[-1:] for family in other.families},
        **{f"paragraph: {gram}": 0.3 for gram in paragraph[0].grams if gram[0] == "^"},
        "#new words": len(new) / (len(stems) + 2),
        "#richest": float(len(read.families) == max(len(other.families) for other in body)),
        "#paragraph's length": math.log(len(paragraph)),
        "#in its paragraph": sum(other.sentence.paragraph == read.sentence.paragraph for other in earlier) / 3,
        "#under a heading": float(bool(read.sentence.heading)),
        "#distance": math.log1p(number) / 2,
    }


def of_entry(title: Read, body: list[Read], facts: Features) -> Features:
    """The features of an entry as it would be written. `facts` say how it was cut from its message."""
    openings = {f"opens: {gram}": 0.2 for read in body for gram in read.grams if gram.startswith("^ ")}
    return (
        of_message(title, body)
        | {f"title: {gram}": 0.2 for gram in title.grams}
        | {f"first: {gram}": 0.1 for read in body[:1] for gram in read.grams if " " not in gram or gram[0] == "^"}
        | openings
        | {"#title length": math.log(title.length + 1) / 2, "#sentences": len(body) / 4}
        | {f"#{name}": value for name, value in facts.items()}
    )
