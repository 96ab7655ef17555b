"""Comments that a commit added, as a source: `WHY:`, `DECISION:` and `GOTCHA:` ones, and explained workarounds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from brain.capture.commits.commit_paths import is_incidental, is_supporting
from brain.capture.commits.literals import lines_in_strings
from brain.capture.prose import wording
from brain.capture.prose.lesson import MARKED, Lesson
from brain.capture.prose.message import unwrap
from brain.git.diffs import FileChange
from brain.git.repo import Repo
from brain.model.entry import Kind
from brain.model.secrets import redact
from brain.model.text import one_line, printable

# A POSIX pattern. Git searches with it first, so that most diffs never have to be read. Asking for the comment's
# opening marks as well would take it three times as long.
CUE_LINES = r"(why|decision|gotcha)[(:]|work[- ]?around|hack:"
_MARKER_LINE = re.compile(r"""(^|#|//|\*|--|;|%|"|')\s*(why|decision|gotcha)(\([^)]*\))?:""", re.IGNORECASE)

MAX_WORKAROUNDS = 3  # more than this in one commit is code that was copied in
_KINDS: dict[str, Kind] = {"why": "decision", "decision": "decision", "gotcha": "gotcha"}
_CSS_PROPERTY = r"[a-z][\w-]*:|[\w-]+:.*;$"  # what follows the dashes in `--decision: blue;`
_DASHES = rf"--(?!{_CSS_PROPERTY})"
# What opens and what closes a comment, in any common language.
_LEADER = "(?:" + _DASHES + r"""|\{#|\{?/\*+|\(\*|#+|//[/!]?|;+|%+|<!--|"{3}|'{3})"""
_CLOSER = r"""(?:\*/\}?|-->|#\}|\*\)|"{3}|'{3})"""
# A line that is all comment, including a ` * ` line inside a block comment. Group 1 is its text.
_COMMENT = re.compile(rf"\s*(?:{_LEADER}|\*(?!/)(?=\s|$))(.*?){_CLOSER}?")
# A marker in a docstring has no leader. Its capitals and several words tell it from a YAML key or a constant.
_IN_A_DOCSTRING = re.compile(
    rf"\s+((?:WHY|DECISION|GOTCHA)(?:\([^)]*\))?: +[^\s\"']+(?: +[^\s=]+){{3,}}?){_CLOSER}?\s*"
)
# A marked comment after code on the same line. Quoted strings are skipped, since they may contain `#` or `//`.
_TRAILING = re.compile(r"""(?:[^"'#/]|/(?!/)|"[^"]*"|'[^']*')*\s(?:#|//)(\s*(?:WHY|DECISION|GOTCHA)[(:].*)""")
_MARKER = re.compile(r"(why|decision|gotcha)(?:\([^)]*\))?: *(.*)", re.IGNORECASE)
# The start of a comment with another purpose: a to-do, a documentation tag or a linter's directive.
_ANOTHER_NOTE = re.compile(r"(?:TODO|FIXME|XXX|NOTE|SAFETY)\b|@\w|noqa|type:|eslint|nolint")
_WORKAROUND = re.compile(r"\bwork[- ]?around\b|^hack:", re.IGNORECASE)
# Words which suggest that a comment says what is being worked around.
_EXPLAINS = re.compile(
    r"n't\b|\b(?:not|cannot|when|if|which|where|returns|requires|only|lacks|ignores|rejects)\b", re.IGNORECASE
)
_TEXT_AND_DATA = "md mdx mdc markdown rst txt adoc json jsonl csv tsv patch diff svg po".split()
_NOT_CODE = re.compile(rf"\.(?:{'|'.join(_TEXT_AND_DATA)})$|^\.brain/", re.IGNORECASE)


@dataclass(frozen=True)
class Comment:
    path: str
    first: int
    last: int
    lesson: Lesson


def files_with_markers(repo: Repo) -> list[str]:
    """The code in HEAD that may have a marked comment. Git finds plain words five times as fast as a pattern."""
    cues = (word + end for word in _KINDS for end in ":(")
    lines = repo.lines_with(cues, without=(f"*.{suffix}" for suffix in _TEXT_AND_DATA))
    return sorted({path for path, line in lines if is_code(path) and _MARKER_LINE.search(line)})


def is_code(path: str) -> bool:
    return not _NOT_CODE.search(path) and not is_incidental(path)


def find(changes: list[FileChange], content: Callable[[str], bytes]) -> list[Comment]:
    """Find the lessons in the comments that these changes add.

    `content` returns a whole file after the change. It is needed to skip comments inside a test's strings, because a
    diff does not show where a string began.
    """
    removed = {_comment_text(line) for change in changes for line in change.removed}
    found = []
    for change in (change for change in changes if is_code(change.path)):
        own = []
        for block in _blocks(change.added):
            texts = [text for _, text in block]
            if all(one_line(text) in removed for text in texts):  # the comment only moved
                continue
            cleaned = redact(printable("\n".join(texts)))
            if lesson := _lesson(unwrap(cleaned.split("\n"))):
                own.append(Comment(change.path, block[0][0], block[-1][0], lesson))
        if own and is_supporting(change.path):
            test_data = lines_in_strings(change.path, content(change.path))
            own = [comment for comment in own if comment.first not in test_data]
        found += own
    marked = [comment for comment in found if comment.lesson.marked]
    return found if len(found) - len(marked) <= MAX_WORKAROUNDS else marked


def _comment_text(line: str) -> str:
    """The text of the comment on this line, or "" if there is none."""
    if len(line) >= 500:  # probably generated code, and slow to match
        return ""
    comment = _COMMENT.fullmatch(line.rstrip()) or _TRAILING.fullmatch(line) or _IN_A_DOCSTRING.fullmatch(line)
    return one_line(comment[1]) if comment else ""


def _blocks(added: list[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    """Group consecutive comment lines. An empty line, or the start of another note, ends a group."""
    block: list[tuple[int, str]] = []
    indent = ""  # set after a marker in a docstring, whose sentence may continue on the next lines
    for number, line in added:
        text = _comment_text(line)
        if text and _IN_A_DOCSTRING.fullmatch(line):
            indent = line[: -len(line.lstrip())]
        elif indent and block and line.startswith(indent) and not block[-1][1].endswith("."):
            text = one_line(re.sub(rf"{_CLOSER}\s*$", "", line))
        if not text or re.search(rf"{_CLOSER}\s*$", line):
            indent = ""
        starts = _MARKER.match(text) or _ANOTHER_NOTE.match(text)
        if block and (not text or starts or number != block[-1][0] + 1):
            yield block
            block = []
        if text:
            block.append((number, text))
    if block:
        yield block


def _lesson(text: str) -> Lesson | None:
    """The lesson in a comment that has a marker, or that explains a workaround in ten words or more."""
    marker = _MARKER.fullmatch(text.replace("\n", " "))
    fewest_words = 2 if text.isascii() else 1  # some scripts put no spaces between words
    if marker and len(marker[2].split()) >= fewest_words:
        title, body = wording.title_and_body(marker[2])
        return Lesson(
            _KINDS[marker[1].lower()], title, body, marker[2], f"a comment says `{marker[1]}:`", MARKED, marked=True
        )
    words = re.sub(r"https?://\S+", "", text).split()
    explained = len(words) >= 10 and (_EXPLAINS.search(text) or wording.says_something(text))
    if not _WORKAROUND.search(text) or not explained or _ANOTHER_NOTE.match(text.removeprefix("NOTE")):
        return None
    said = re.sub(r"^(?:hack|workaround|note):\s*", "", text, flags=re.IGNORECASE)
    return Lesson("gotcha", *wording.title_and_body(said), said, "a comment explains a workaround", 0.65)
