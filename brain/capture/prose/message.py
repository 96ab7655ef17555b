"""The prose of a commit message: its sentences, unwrapped, without trailers, checklists, code or logs."""

import re
from dataclasses import dataclass
from itertools import pairwise

from brain.model.words import CJK, STOP_WORDS

BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
# The search for a comment's end stops at the next `<!--`. Otherwise many unclosed ones would take quadratic time.
HTML_COMMENT = r"<!--(?>.*?(?=-->|<!--))-->"
WORD = re.compile(r"\w\w")  # a text without this says nothing
MAX_SUBJECT = 1_000  # characters read of a subject

_SHAPE_SHOWS_IN = 500  # characters of a line, which are enough to tell a trailer or a log
_WRAPPED_AT = 60  # the narrowest width at which people wrap their lines
_REFERENCE = r"(?:[\w./-]*#\d++|gh-\d++|https?://\S++)"
# A line of metadata: `Signed-off-by:`, `Fixes #12`, or a note that git or another tool added.
_TRAILER = re.compile(
    r"\s*(?:[\w-]+-(?:by|to|id|url|on|in|with|from|session|file|up)|cc|bug|refs?|link|see[- ]also|issue|pr|rig|role"
    r"|fixes|closes|resolves|changelog|release[- ]notes?|test|tested|test plan)\s*:"
    r"|\s*(?:[-*] )?(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|see(?: also)?|related(?: to)?|part of|updates?"
    rf"|follow[- ]?up (?:to|for|on)|replaces|supersedes):?\s+(?:{_REFERENCE}|[0-9a-f]{{7,40}})(?>[\s,.]|and"
    rf"|{_REFERENCE})*$"
    r"|\s*\(cherry picked from |\W*generated (?:with|by) |\s*This reverts commit [0-9a-f]+\.?\s*$",
    re.IGNORECASE,
)
# Blocks that are removed whole: fenced code, HTML comments and `<details>`.
_SET_ASIDE = re.compile(
    rf"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1[ \t]*$|\Z)|{HTML_COMMENT}|<details>(?>.*?(?=</?details>))</details>"
)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://[^)\s]{1,2000}+\)")  # of which only the words are kept
# A line that is a checkbox, a table row, a shell command, a rule, a bare link, a picture or an HTML tag.
_NOT_PROSE = re.compile(
    r"\s*(?:[-*+]\s+\[[ xX]\]|\||\$ |[-=_*~]{3,}\s*$|(?:[-*] )?<?https?://\S+\s*$|\[\^?\w+\]:? ?http|!\["
    r"|</?\w[^>]*>\s*$)"
)
# A line of a stack trace, a compiler's output or a log.
_LOG = re.compile(
    r"\s*(?:at \S+[ (].*:\d+|File \".*line \d+|#\d+ +0x|==\d+==|Traceback |\S+\.\w+:\d+(?::\d+)?:? "
    r"|\[?\d{4}-\d\d-\d\d[T ]\d"
    r"|\[?(?:ERROR|WARN|WARNING|INFO|DEBUG|FAIL|FAILED|PASS)\b|goroutine \d|\w*(?:Error|Exception): "
    r"|(?:error|warning)(?:\[\w+\])?: |panic: )"
)
# `## Heading`, `**Heading**` or `Heading:`, alone on its line.
_HEADING = re.compile(r"\s*(?:#{1,6} +(.+)|\*\*([^*]{2,40}?):?\*\*:?|([A-Z][\w /-]{2,24}):)\s*$")
# Headings of the parts of a pull request's template that hold no lessons.
_ROUTINE_SECTION = re.compile(
    r"\W*(?:test|how (?:to|was|has).*test|verif|validation|checklist|screenshot|release note|ai )", re.I
)
# The gap after a sentence. An abbreviation such as "e.g." or an ellipsis does not end one.
_SENTENCE_END = re.compile(
    r"""(?<=[.!?)"*。！？])(?:"""  # a quick test first, as the rest is tried at every character
    r"""(?:(?<=[.!?])|(?<=[.!?][)"*]))(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\betc\.)(?<!\bcf\.)(?<!\.\.\.)(?<!\b[ie][eg]\.)\s+"""
    r"|(?<=[。！？]))"
)


@dataclass(frozen=True)
class Sentence:
    text: str
    paragraph: int
    listed: bool  # it is in a list item
    heading: str  # of its section, in a message written from a template


def is_trailer(line: str) -> bool:
    return bool(_TRAILER.match(line[:_SHAPE_SHOWS_IN]))


def _is_aside(line: str) -> bool:
    return is_trailer(line) or bool(_LOG.match(line[:_SHAPE_SHOWS_IN]))


def unwrap(lines: list[str]) -> str:
    """One paragraph from wrapped lines. List items keep their lines, and unspaced scripts gain no spaces."""
    text = ""
    for line in filter(None, map(str.strip, lines)):
        unspaced = not line[0].isascii() and re.fullmatch(f"[{CJK}，。、][{CJK}]", text[-1:] + line[0])
        if text and not unspaced:
            text += "\n" if BULLET.match(line) else " "
        text += line
    return text


def sentences(paragraph: str) -> list[str]:
    """Split a paragraph. A full stop inside quotes, code or brackets ends no sentence, unless they never close."""
    found: list[str] = []
    for piece in filter(None, map(str.strip, _SENTENCE_END.split(paragraph))):
        last = found[-1] if found else ""
        closes = len(last) < 300 and is_open(last) and not is_open(f"{last} {piece}")
        if closes or (piece[0].islower() and last.endswith(("...)", "?)", "etc.)", "e.g.)"))):
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def is_open(text: str) -> bool:
    """Whether the text leaves a backtick, a quotation mark or a bracket unclosed."""
    return bool(text.count("`") % 2 or text.count('"') % 2 or text.count("(") > text.count(")"))


def _reads_as_prose(lines: list[str]) -> bool:
    """Whether an indented or quoted block is words, as opposed to code or a program's output."""
    tokens = " ".join(lines).split()
    return len(tokens) > 5 and sum(token.rstrip(",.").isalpha() for token in tokens) >= len(tokens) * 0.8


def _with_full_stops(lines: list[str]) -> list[str]:
    """Add the full stops that are missing where someone wrote one statement on each line.

    A line ends a statement if the next word is capitalised and would have fitted, so that wrapping did not break it.
    """
    width = max([_WRAPPED_AT, *(len(line) for line in lines if len(line) <= 100)])
    for number, (line, following) in enumerate(pairwise(list(lines))):
        last, first = line.split()[-1], following.split()[0]
        had_room = len(line) + len(first) < width - 12 or len(line) > 100
        if had_room and re.fullmatch(r"[A-Z][a-z']*,?", first) and last[-1].isalnum() and last not in STOP_WORDS:
            lines[number] = f"{line.rstrip()}." if line.isascii() else line
    return lines


def prose(body: str) -> list[Sentence]:
    """The sentences of a body, each with its paragraph and heading. Whatever is not prose is left out."""
    if any(opening in body for opening in ("```", "~~~", "<!--", "<details>")):
        body = _SET_ASIDE.sub("", body)
    found: list[Sentence] = []
    heading = ""
    block: list[str] = []
    listed = False

    def close() -> None:
        """Turn the lines gathered in `block` into sentences, and empty it."""
        if not block:
            return
        set_off = not listed and all(line.startswith(("  ", "\t", ">")) for line in block)
        lines = [line for line in (line.lstrip("> \t") for line in block) if line.strip()]
        if not _ROUTINE_SECTION.match(heading) and (not set_off or _reads_as_prose(lines)):
            number = found[-1].paragraph + 1 if found else 0
            text = " ".join(unwrap(_with_full_stops(lines)).split())
            if "](" in text:
                text = _LINK.sub(r"\1", text)
            found.extend(Sentence(said, number, listed, heading) for said in sentences(text) if WORD.search(said))
        block.clear()

    for line in body.split("\n"):
        # A wrapped sentence may continue with words that would otherwise look like a trailer, a log or a heading.
        continues = (
            bool(block)
            and not block[-1].rstrip().endswith(tuple(".:!?)"))
            and len(block[-1]) > 50
            and not line[:1].isupper()
        )
        if not line.strip() or _NOT_PROSE.match(line) or (not continues and _is_aside(line)):
            close()
            listed = False
        elif (title := _HEADING.match(line)) and not continues:
            close()
            heading, listed = title[1] or title[2] or title[3], False
        elif bullet := BULLET.match(line):
            close()
            block.append(line[bullet.end() :])
            listed = True
        else:
            if block and not listed and block[-1].rstrip().endswith(":") and line.startswith(("  ", "\t", ">")):
                close()
            if line.strip("> \t"):
                block.append(line)
    close()
    return found


def split(message: str) -> tuple[str, str]:
    """A message's subject and body. A merged pull request's subject is its title."""
    subject, _, body = message.lstrip().partition("\n")
    if subject.startswith("Merge pull request #") and body.strip():
        subject, _, body = body.strip().partition("\n")
    return subject.strip()[:MAX_SUBJECT], body


def bare_subject(subject: str) -> str:
    """A subject without its conventional-commit type and its pull-request or issue numbers."""
    types = "feat|fix|chore|docs|refactor|perf|test|build|ci|style"
    bare = re.sub(rf"^(?:{types})(?:\([^)]*\))?!?:\s*", "", subject[:MAX_SUBJECT], flags=re.IGNORECASE)
    # Remove references such as "(#12)" or "(PROJ-34)" from the end, and then an ending such as ", fixes #12".
    bare = re.sub(r"(?<!\s)(?:\s*\((?:[\w -]*#\d+|[A-Za-z]+-(?=[\w.]*\d)[\w.]++)\))+$", "", bare)
    bare = re.sub(r"(?i)[.,;] (?:fix(?:es)?|closes?|resolves?|see|refs?) #\d+\.?$", "", bare)
    return bare.strip().rstrip(".") or subject
