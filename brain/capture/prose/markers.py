"""Lines such as `Decision: ...`, with which a writer says outright what should be remembered."""

import re
from dataclasses import dataclass

from brain.capture.prose.message import BULLET, HTML_COMMENT, is_trailer, unwrap
from brain.model.entry import Kind

KINDS: dict[str, Kind] = {
    "decision": "decision",
    "gotcha": "gotcha",
    "convention": "convention",
    "pattern": "pattern",
    "goal": "plan",
    "preference": "preference",
}
# A marker line, perhaps in a list or in bold. Group 1 is the marker's word, and group 2 the text after its colon.
MARKER = re.compile(
    rf"\s*(?:[-*+]\s+|\d+[.)]\s+)?[*_]{{0,2}}({'|'.join(KINDS)})(?:\*\*|__)? ?[:：](?!:)(?:\*\*|__)?\s*(.*)", re.I
)

_FULL_LINE = 45  # characters
_MAX_BLOCK = 60  # lines
_COMMENT_ON_ITS_OWN = re.compile(rf"(?ms)^[ \t]*{HTML_COMMENT}")
_PLACEHOLDER = re.compile(r"(?:none|nothing|n/?a|no|tbd|todo|not applicable)\W*", re.IGNORECASE)
_BLOCK = re.compile(r"\n*(```.*?\n```|(?:(?:[ \t]+|[-*+] |\d+[.)] )[^\n]+\n?)+)", re.DOTALL)


@dataclass(frozen=True)
class Marked:
    word: str  # as written
    kind: Kind
    text: str
    line: int  # counted from 0
    block: str = ""  # the list or code that the text announces. It is no part of the quote, and so of the id.


def find(text: str, *, every: bool = False) -> list[Marked]:
    """Find each marker, with the lines that continue it. Fenced code is skipped.

    Unless `every` one is wanted, so are a template's comments and placeholders, and a line that only wrapping has
    made start like a marker.
    """
    if not _may_have_marker(text.casefold()):
        return []
    if not every:
        text = _COMMENT_ON_ITS_OWN.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = text.split("\n")
    found = []
    fenced = False
    for number, line in enumerate(lines):
        fenced ^= line.lstrip().startswith(("```", "~~~"))
        if fenced or not (marker := MARKER.fullmatch(line)):
            continue
        if not every and (_is_wrapped(lines, number) or _PLACEHOLDER.fullmatch(marker[2])):
            continue
        announces_a_list = not marker[2] or line.endswith(":")
        further = _continuation(lines, number + 1, listed=announces_a_list)
        said = unwrap([marker[2], *further])
        if re.search(r"\w\w", said):
            block = _block(lines[number + 1 + len(further) :]) if said.endswith((":", "：")) else ""
            found.append(Marked(marker[1], KINDS[marker[1].lower()], said, number, block))
    return found


def _may_have_marker(folded: str) -> bool:
    return any(word in folded and re.search(rf"{word}[*_ ]*[:：]", folded) for word in KINDS)


def _block(lines: list[str]) -> str:
    """The fenced code, indented text or list with which these lines start."""
    found = _BLOCK.match("\n".join(lines[:_MAX_BLOCK]))
    return found[1].rstrip() if found else ""


def _is_wrapped(lines: list[str], number: int) -> bool:
    """Whether a line in lower case goes on from a full line before it, which has not ended its sentence."""
    before = lines[number - 1].rstrip() if number > 1 else ""  # a subject is not wrapped
    if not lines[number].lstrip()[0].islower() or MARKER.fullmatch(before) or is_trailer(before):
        return False
    return len(before) >= _FULL_LINE and not before.endswith(tuple(".!?。"))


def _continuation(lines: list[str], start: int, *, listed: bool) -> list[str]:
    """The lines up to a blank line, another marker or a trailer. A list item ends them too, unless `listed`."""
    for end in range(start, len(lines)):
        line = lines[end]
        new_item = BULLET.match(line) and not listed and not line[0].isspace()
        if not line.strip() or MARKER.fullmatch(line) or is_trailer(line) or new_item or line.startswith("```"):
            return lines[start:end]
    return lines[start:]
