"""Decoding, cleaning and shortening of users' text."""

import codecs
import re
import unicodedata

from brain.model.errors import BrainError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # starts like the UTF-16 mark, so it goes first
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ESCAPES = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])"
# Joiners (U+200C, U+200D) stay: Persian, Indic scripts and emoji need them.
HIDDEN = (
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ufffe\uffff"
    r"\U000e0000-\U000e007f\U000e0100-\U000e01ef]"
)
_SAVE_AS_UTF8 = "Save it as UTF-8."


def decode(data: bytes, name: str) -> str:
    """The text of a file as people save it, with LF line ends. Raises where the encoding would be a guess."""
    encoding = next((codec for bom, codec in _BOMS if data.startswith(bom)), None) or _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise BrainError(f"{name} is not valid {encoding} at byte {error.start}.", _SAVE_AS_UTF8) from None
        text = "\0" if b"\0" in data else _windows_1252(data, name, error.start)
    if "\0" in text:
        raise BrainError(f"{name} is binary, not text.")
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def encoding_of(data: bytes) -> tuple[bytes, str]:
    """The byte-order mark and the codec with which to write back a file that `decode` accepts."""
    for bom, codec in _BOMS:
        if data.startswith(bom):
            return bom, "utf-8" if codec == "utf-8-sig" else f"{codec}-{'le' if bom[0] == 0xFF else 'be'}"
    is_utf8 = data.decode(errors="ignore").encode() == data
    return b"", _unmarked_utf16(data) or ("utf-8" if is_utf8 else "cp1252")


def saved_like(old: bytes, text: str) -> bytes:
    """New text in an old file's encoding and line ends, to keep its diff small. Windows-1252 becomes UTF-8."""
    bom, codec = encoding_of(old)
    ended = text.replace("\n", "\r\n") if "\r\n" in old[len(bom) :].decode(codec) else text
    return bom + ended.encode(codec) if codec != "cp1252" else ended.encode()


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:2000]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if len(data) % 2 or max(even, odd) < len(head) * 0.25 or min(even, odd) > len(head) * 0.01 or not head:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _windows_1252(data: bytes, name: str, offset: int) -> str:
    """Western text has its accents one or two at a time; Cyrillic and East Asian code pages have them in runs."""
    runs = re.findall(rb"[\x80-\xff]+", data)
    high = sum(map(len, runs))
    double_byte = len(re.findall(rb"(?:[\x81-\x9f\xe0-\xef][\x40-\xfc]){4}", data))
    in_runs = sum(len(run) for run in runs if len(run) > 2)
    partly_utf8 = re.search(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]", data)
    if (
        in_runs <= high * 0.25
        and not double_byte
        and not partly_utf8
        and not re.search(rb"[\x81\x8d\x8f\x90\x9d]", data)
    ):
        return data.decode("cp1252")
    line = data.count(b"\n", 0, offset) + 1
    raise BrainError(f"{name} is not UTF-8 (line {line}), and its encoding is ambiguous.", _SAVE_AS_UTF8)


def repair(text: str) -> str:
    """Text without the lone surrogates that a non-UTF-8 locale leaves in arguments and file names."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace").decode()


def printable(text: str) -> str:
    """Text that shows as it reads: no terminal escapes, controls, invisible or bidirectional marks."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return text
    text = repair(text).replace("\r\n", "\n").replace("\r", "\n")
    return re.sub(f"{_ESCAPES}|{HIDDEN}", "", text)


def has_conflict_markers(text: str) -> bool:
    return bool(re.search(r"(?m)^<{7} ", text) and re.search(r"(?m)^>{7} ", text))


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
