"""Subjects that are not whole, as their writer ran on into the next line or GitHub cut them short with "…".

The rest of GitHub's opens the body after another "…", or a squash lists it.
"""

import re
from dataclasses import replace

from brain.capture.prose import message
from brain.capture.prose.lesson import Lesson
from brain.capture.prose.wording import TITLE_LENGTH
from brain.model.text import one_line, shorten
from brain.model.words import STOP_WORDS

_LAST = 20  # characters before the cut, by which it is found in a lesson
_WRAPPED = 50  # characters; a shorter line did not end for lack of room
_GOES_ON = re.compile(r"[a-z]+\b(?![:(-])")  # an ordinary word, and not the `fix:` of a second subject


def run_on(subject: str, body: str) -> tuple[str, str]:
    """The subject and the body, where the subject is the first line of a sentence that goes on in the next."""
    is_broken_off = len(subject) >= _WRAPPED or subject.rpartition(" ")[2] in STOP_WORDS
    if not is_broken_off or subject[-1] in ".!?)" or not _GOES_ON.match(body):
        return subject, body
    opening, *paragraphs = re.split(r"\n\s*\n", body, maxsplit=1)
    said = message.sentences(one_line(f"{subject.removeprefix('- ')} {opening}"))
    # A sentence that is too long for a title stays in the body too.
    rest = said[1:] if len(said[0]) <= TITLE_LENGTH else said
    return said[0][: message.MAX_SUBJECT], "\n\n".join([" ".join(rest), *paragraphs])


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
