"""Cleaning and shortening users' text."""

import re
import unicodedata

_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
# Joiners (U+200C, U+200D) stay: Persian, Indic scripts and emoji need them.
HIDDEN = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ufffe\uffff"
    r"\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)


def repair(text: str) -> str:
    """Text without the lone surrogates that a non-UTF-8 locale leaves in arguments and file names."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace").decode()


def hides_nothing(text: str) -> bool:
    """A quick test that a text has nothing `HIDDEN`, of which Python takes only the last range for printable."""
    return text.isprintable() and (text.isascii() or max(text) < "\U000e0000")


def printable(text: str) -> str:
    """Text that shows as it reads: no terminal escapes, controls, invisible or bidirectional marks."""
    if hides_nothing(text.replace("\n", "").replace("\t", "")):
        return text
    text = repair(text).replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(f"{_ESCAPES}|{HIDDEN}", "", text)


def has_conflict_markers(text: str) -> bool:
    return bool(re.search(r"(?m)^<{7} ", text) and re.search(r"(?m)^>{7} ", text))


def has_words(text: str) -> bool:
    """Whether it has a letter or a digit, in any script."""
    return any(character.isalnum() for character in text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, cut at a word where there is one."""
    text = one_line(text)
    if len(text) <= limit:
        return text
    cut = text[: limit - 1]
    if " " in cut[limit // 2 :] and text[limit - 1] != " ":
        cut = cut.rsplit(" ", 1)[0]
    return cut.rstrip(" ,;:-") + "…"


def normalise(text: str) -> str:
    """Text with case, wrapping, emphasis and closing punctuation evened out. Ids hash this: never change it."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return one_line(folded.translate({ord(mark): None for mark in "`*_"})).rstrip(".!。 ")


def slug(title: str, limit: int = 48) -> str:
    """An ASCII file name part, so that it has the same bytes on every file system. May be empty."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", title) if not unicodedata.combining(c))
    text = "-".join(re.findall(r"[a-z0-9]+", plain.lower().replace("'", "")))
    return text if len(text) <= limit else text[: limit + 1].rsplit("-", 1)[0][:limit]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
