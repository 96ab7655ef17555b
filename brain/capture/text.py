"""Text that a person or an agent hands over, as a source: one lesson, or a summary with several."""

import re
from dataclasses import replace
from itertools import groupby

from brain.capture import languages, lessons, markers, message, wording
from brain.capture.lessons import Lesson
from brain.model.entry import Kind
from brain.model.errors import UsageError
from brain.model.secrets import redact
from brain.model.text import printable

MAX_LENGTH = 100_000

_ONE_LESSON = 600  # characters; a longer text, or a list, is a summary
_SERVED_HEADING = re.compile(
    r"# Repository memory|Memory session: |## Skills$|- (?:Use|Prefer|Avoid|Ask a person before using) .*: \["
    r"|- claim: |"
    r"Here, explanations belong in memory|\d+ more not shown; search memory"
)
_SERVED_ITEM = re.compile(r"- \[[\w-]{2,}\] (?:\w+ )?(?:\w+:|no longer applies)")


def without_served(text: str) -> str:
    """Text less the context that we served, which would otherwise come back as a new lesson."""
    kept, in_item = [], False
    for line in text.split("\n"):
        in_item = bool(_SERVED_ITEM.match(line)) or (in_item and line.startswith("  "))
        kept += [] if in_item or _SERVED_HEADING.match(line) else [line]
    return "\n".join(kept)


def cleaned(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise UsageError(f"The text is longer than {MAX_LENGTH:,} characters.", "Capture its lessons one by one.")
    if not printable(text).strip():
        raise UsageError("There is no text to capture.", 'For example: "gotcha: close the pool before forking".')
    return without_served(redact(printable(text))).strip()


def read(text: str, kind: Kind | None, *, by_agent: bool) -> list[Lesson]:
    """Cleaned text's marker lines; else a summary's points; else the whole, if it states something."""
    marked = markers.find(text)
    if len(marked) == 1 and marked[0].line == 0:  # all that follows belongs to it
        marked = [replace(marked[0], text="\n\n".join([marked[0].text, *text.split("\n\n", 1)[1:]]))]
    if marked or not text:
        found = [lessons.marked_lesson(line, f"it has a `{line.word}:` line") for line in marked]
        return [replace(lesson, kind=kind or lesson.kind) for lesson in found]
    if kind:
        return [whole(text, kind, f"it was given as a {kind}", 0.9)]
    prose = message.prose(text)
    is_summary = len({sentence.paragraph for sentence in prose}) > 2 or len(text) > _ONE_LESSON
    if is_summary and (found := points(prose)):
        return found
    if wording.says_something(text) and not is_summary:
        return [whole(text, wording.kind_of(text, "decision"), "it states a reason or a rule", 0.75)]
    return [whole(text, "note", "an agent proposed it", 0.4)] if by_agent else []


def whole(text: str, kind: Kind, reason: str, confidence: float) -> Lesson:
    return Lesson(kind, *wording.title_and_body(text), text, reason, confidence)


def points(prose: list[message.Sentence]) -> list[Lesson]:
    """From each paragraph or list item: a choice or a trap together with its reason, or a standing rule."""
    found = []
    for _, group in groupby(prose, lambda sentence: sentence.paragraph):
        said = [sentence.text for sentence in group]
        start = 0
        while start < len(said):
            span = next((n for n in (1, 2) if _is_point(said[start], " ".join(said[start : start + n]))), 0)
            if span:
                text = " ".join(said[start : start + span])
                kind = "decision" if wording.DECIDED.search(text) else wording.kind_of(text, "decision")
                found.append(
                    whole(text, kind, f"it states a {kind}" + ("" if kind == "convention" else " and its reason"), 0.65)
                )
            start += span or 1
    return found


def _is_point(first: str, text: str) -> bool:
    if first.endswith("?"):
        return False
    topic = wording.DECIDED.search(first) or wording.CHOICE.search(first) or wording.TRAP.search(first)
    standing = re.match(
        r"(?:always|never|from now on|watch out|beware|(?:be )?careful|heads[- ]up)\b", first, re.IGNORECASE
    )
    return bool(standing or (topic and wording.REASON.search(text)) or languages.gives_reason(first))
