"""Subjects that GitHub has cut short with "…". The rest opens the body after another "…", or a squash lists it."""

import re
from dataclasses import replace

from brain.capture.prose import message
from brain.capture.prose.lesson import Lesson
from brain.capture.prose.wording import TITLE_LENGTH
from brain.model.text import one_line, shorten

_LAST = 20  # characters before the cut, by which it is found in a lesson


def mended(lesson: Lesson, text: str) -> Lesson:
    """The lesson with the whole subject of its message, `text`. Its quote stays, and so does its id."""
    if "…" not in lesson.title + lesson.body:
        return lesson
    subject, body = message.split(lesson.part or text)
    cut = message.bare_subject(subject)
    if not cut.endswith("…") or not (rest := _rest(cut[:-1], body)):
        return lesson
    before = cut[:-1][-_LAST:]
    title, said = (one.replace(f"{before}…", before + rest) for one in (lesson.title, lesson.body))
    whole = cut[:-1] + rest
    if title.startswith("…"):  # the subject's end was taken for a sentence
        title = whole
    # The body need not open with the subject's end, nor with a subject that the lesson has elsewhere.
    said = re.sub(rf'^… ?{re.escape(rest.lstrip())}"?(?:\.\s*|$)', "", said)
    if f"{title}\n{said}".count(whole) > 1:
        said = re.sub(rf"^{re.escape(whole)}(?:\.\s*|$)", "", said)
    return replace(lesson, title=shorten(title, TITLE_LENGTH), body=said)


def _rest(start: str, body: str) -> str:
    """What was cut from a subject that starts so, or nothing if the body does not have it."""
    opening = one_line(re.split(r"\n\s*\n", body.strip(), maxsplit=1)[0][: message.MAX_SUBJECT])
    if opening.startswith("…"):
        rest = opening[1:]
    else:
        listed = message.bare_subject(opening.removeprefix("* "))
        rest = listed.removeprefix(start) if listed.startswith(start) else ""
    if not (said := message.sentences(rest)):
        return ""
    gap = " " if rest.startswith(" ") and not start.endswith(" ") else ""
    end = said[0].removesuffix('"') if start.count('"') % 2 else said[0]  # a revert quotes the subject
    return gap + message.bare_subject(end)
