"""What a commit message teaches: its marker lines, what it rules out, or what the scorer finds in its prose."""

import re
from dataclasses import dataclass, replace
from functools import partial

from brain.capture.commits import (
    alternatives,
    cut_subjects,
    first_release,
    gist,
    revert_reasons,
    reverts,
    ruled_out,
    squashes,
    tidying,
)
from brain.capture.commits.revert_reasons import Reason
from brain.capture.commits.reverts import Revert
from brain.capture.commits.ruled_out import RuledOut, Tried
from brain.capture.commits.scoring.scorer import Judgement, judge
from brain.capture.prose import boilerplate, markers, message, other_languages, statements, tables, wording
from brain.capture.prose.lesson import MARKED, Lesson, marked_lesson
from brain.capture.prose.message import Sentence
from brain.model.entry import Kind

WORTH = 0.455  # the score that a message needs. Review folds those just above it away, as doubtful.

_OWN_LESSON = 0.7  # the worth at which one part of a long squashed message stands alone
_MAINLY = 0.5  # the share of its lines that a commit must undo to be a revert, where its subject does not say so
_STATED = 0.5  # the least confidence of a plainly stated reason
_SHORT = 300  # bytes of prose
_PLAIN_REASON = re.compile(r"\b(?:because|otherwise)\b(?:\W+\w+){4}|^(?:why|reason|rationale):", re.IGNORECASE)
# A rule with its reason attached, as in "Don't use floats; they round".
_PLAIN_RULE = re.compile(r"(?:don't|do not|never|always) (?:use|call|store)\b[^,;:]+[,;:] (?:they|it)\b", re.I)
# Subjects of routine changes, and reasons that are only someone's wish. Neither makes a lasting lesson.
_CHORE = re.compile(
    r"\b(?:typos?|docs?|readme|renam\w+|bump\w*(?= .*\d\.\d| .*version)|format\w*|lint\w*|clean ?up|comments?|unused"
    r"|changelog|wip)\b",
    re.IGNORECASE,
)
_ABOUT_PEOPLE = re.compile(r"\bbecause (?:I\b|(?:\w+ ){1,2}(?:asked|requested|wanted|said|complained)\b)", re.I)
# A subject that says that a bug is fixed, perhaps after a tag or the name of an area.
_FIXES = re.compile(
    r"(?:\[[^\]]{1,30}\] ?|[\w/., ()-]{1,40}: )?\W*(?:(?:bug|hot)?fix(?:e[sd])?\b|BUG/|修复|исправ)", re.I
)
_RULE = re.compile(r"\b(?:from now on|going forward|all new \w+ (?:must|should))\b", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    lessons: list[Lesson]
    passed_over: str = ""


def read(text: str, tried: Tried | None = None, *, keep_unnamed: bool = False) -> Reading:
    """Find a message's lessons, or say why it has none. `tried` is what the history shows that its commit undoes.

    `text` must already be redacted, because a secret that was cut or unwrapped would no longer be recognised.
    `keep_unnamed` keeps a revert that does not say what was tried, for a caller that will ask the history later.
    """
    reading = _read(text, tried, keep_unnamed=keep_unnamed)
    whole = partial(tidying.with_whole_words, message=text)
    found = [replace(one, title=whole(one.title), body=whole(one.body)) for one in reading.lessons]
    return replace(reading, lessons=[cut_subjects.mended(one, text) for one in found])


def _read(text: str, tried: Tried | None, *, keep_unnamed: bool) -> Reading:
    subject, body = boilerplate.split(text)
    if found := _marked(text):
        return Reading(alternatives.beside(found, alternatives.find(subject, body)))
    if subject.startswith(("fixup! ", "squash! ", "amend! ")):
        return Reading([], "it is to be squashed into another commit")
    reading = _revert(subject, body, tried) or _ordinary(*cut_subjects.run_on(subject, body))
    named = [one for one in reading.lessons if not (isinstance(one, RuledOut) and one.unnamed)]
    if named != reading.lessons and not keep_unnamed:
        reading = Reading(named, "" if named else "it reverts a change, but does not say what was tried")
    found = alternatives.beside(reading.lessons, alternatives.find(subject, body))
    return Reading(found) if found else reading


def may_have_marked(text: str) -> bool:
    """A quick test for a marker line or a `Rejected:` line."""
    return bool(markers.find(text)) or alternatives.may_have_trailer(text)


def _ordinary(subject: str, body: str) -> Reading:
    parts = squashes.parts(body)
    several = [replace(one, part=part.text) for part in parts for one in _inferred(*part).lessons]
    # Short parts of a squashed message are all kept. When together they outgrow one entry, only the strong ones are.
    if sum(len(lesson.title) + len(lesson.body) + 2 for lesson in several) > gist.LENGTH:
        several = [lesson for lesson in several if lesson.confidence >= _OWN_LESSON]
    several = [several[number] for number in squashes.on_new_subjects([lesson.part for lesson in several])]
    if len(several) > 1:
        by_text = {part.text: part for part in parts}
        found = [kept for one in several for kept in _without_tables(one, *by_text[one.part]).lessons]
        return Reading(found, "" if found else "its message has measurements, but gives no lasting reason")
    whole = _inferred(subject, body)
    return _without_tables(whole.lessons[0], subject, body) if whole.lessons else whole


def _without_tables(lesson: Lesson, subject: str, body: str) -> Reading:
    """If a table got into the lesson, read its message again without any. Other lessons keep their quotes and ids."""
    sentences = statements.of(body)
    if not any(one.text in lesson.quote and tables.is_flattened(one.text) for one in sentences):
        return Reading([lesson])
    again = _scored(subject, [one for one in sentences if not tables.is_flattened(one.text)])
    return replace(again, lessons=[replace(one, part=lesson.part, former_quote=lesson.quote) for one in again.lessons])


def _marked(text: str) -> list[Lesson]:
    found = markers.find(text)
    if len(found) == 1 and found[0].line == 0:  # the subject is the marker, so the body explains it
        explanation = [sentence.text for sentence in message.prose(text.partition("\n\n")[2]) if sentence.paragraph < 2]
        found = [replace(found[0], text=f"{found[0].text}\n{' '.join(explanation)}".strip())]
    return [marked_lesson(marked, f"it has a `{marked.word}:` line") for marked in found]


def _revert(subject: str, body: str, tried: Tried | None) -> Reading | None:
    """Read a message as a revert's. None means that it is no revert, or is better read as any other commit."""
    said = reverts.recognise(subject, body)
    if not said and not tried:
        return None
    as_written = subject, body
    if said and said.announced and not said.subject and re.match(r" *[a-z]", body):  # the subject runs on
        more, _, body = body.partition("\n\n")
        subject = message.unwrap([subject, *more.split("\n")])[: message.MAX_SUBJECT]
        said = reverts.recognise(subject, body) or said
    announced = bool(said and said.announced)
    quoted = said.subject if said else ""
    if reverts.relanding(subject, body) or (tried.was_a_revert if tried else reverts.innermost(quoted)[1]):
        return None  # the change is back, so it was not undone after all
    if not announced and not _mainly_undoes(said, tried):
        return None
    original = tried.subject if tried else quoted
    if excuse := revert_reasons.not_a_verdict(f"{subject.replace(quoted, '')}.\n\n{body}", original):
        return Reading([], excuse)
    reason = revert_reasons.read(body, said.reason if said else "")
    if revert_reasons.is_spent(reason, original):
        return Reading([], "it reverts a change that has served its purpose") if announced else None
    # Code is also removed because its time is over. Where only the diff tells, the message must say that it failed.
    if not announced and not (reason.lasts and (reason.says_what_failed if said else reason.says_what_broke)):
        return None
    if not reason.lasts:
        return Reading([], "it reverts a change, but does not say why" + (" it failed" if reason.sentences else ""))
    found = _each_undone(subject, said, tried, reason)
    if not found:
        return Reading([], "it reverts a change, but does not say why it failed") if announced else None
    lesson, *others = found
    # The quote gives the id. Where the first release knew this message for a revert too, the id stays.
    if quote := first_release.revert_quote(*as_written):
        return Reading([replace(lesson, quote=quote), *others])
    if len(_ordinary(*as_written).lessons) > 1:  # a squashed pull request, which does more than undo
        return None
    return Reading([lesson, *others])


def _each_undone(subject: str, said: Revert | None, tried: Tried | None, reason: Reason) -> list[RuledOut]:
    """A lesson for each undone commit that has a lasting reason of its own."""
    if not tried or not tried.others:
        return [ruled_out.from_revert(subject, said, tried, reason)]
    undone = [tried, *tried.others]
    reasons = revert_reasons.for_each(reason, [(one.hash, one.subject) for one in undone])
    found: dict[str, RuledOut] = {}
    for one, own in zip(undone, reasons, strict=True):
        if one.was_a_revert or not own.lasts or revert_reasons.is_spent(own, one.subject):
            continue
        # The revert's own words are about the first commit, and must not name another.
        about = said if one is tried or not said else replace(said, subject=one.subject, words="", restored="")
        lesson = ruled_out.from_revert(subject, about, one, own)
        quote = lesson.quote if one is tried else f"{lesson.title}\n{lesson.quote}"
        found.setdefault(lesson.title, replace(lesson, quote=quote, undoes=one.hash))
    return list(found.values())


def _mainly_undoes(said: Revert | None, tried: Tried | None) -> bool:
    """Whether undoing is what a commit is for. Many a fix mentions that it reverts a line or two on its way."""
    if tried and tried.share:
        return tried.share >= _MAINLY or bool(said and said.prominent and tried.whole)
    return bool(said and said.prominent)


def _inferred(subject: str, body: str) -> Reading:
    """Read a message that has no marker, by the scorer and by its wording."""
    return _scored(subject, statements.of(body))


def _scored(subject: str, sentences: list[Sentence]) -> Reading:
    judged = judge(subject, sentences, is_whole=True)
    if judged.worth >= WORTH or _is_plain_reason(judged):
        kind = kind_of(judged)
        short = gist.summarise(judged, kind)
        if judged.worth >= WORTH:
            reason = "its message explains " + ("a trap or a root cause" if kind == "gotcha" else "a choice")
            confidence = min(judged.worth, MARKED - 0.01)
        else:
            reason, confidence = "its message states a reason", _STATED + judged.worth / 4
        lesson = Lesson(kind, short.title, short.body, short.quote, reason, round(confidence, 2), short.facts)
        return Reading([replace(lesson, fixed=bool(_FIXES.match(subject)), unseen=judged.unseen)])
    if not judged.body:
        return Reading([], "its message says what changed, but not why")
    what = (
        "gives a reason that seems spent once the change is in"
        if wording.REASON.search(_text(judged))
        else "gives no lasting reason"
    )
    return Reading([], f"its message {what} (it scores {judged.worth:.3f}, and needs {WORTH:.3f})")


def _text(judged: Judgement) -> str:
    return "\n".join([judged.subject, *(sentence.text for sentence in judged.body)])


def _is_plain_reason(judged: Judgement) -> bool:
    """Whether a message is little more than a reason or a rule. The scorer has too little to go on in those."""
    text = _text(judged)
    if (
        len(text.encode()) > _SHORT
        or len(judged.body) > 1
        or _CHORE.search(judged.subject)
        or _ABOUT_PEOPLE.search(text)
    ):
        return False
    plain = any(_PLAIN_REASON.search(line) or _PLAIN_RULE.match(line) for line in text.split("\n"))
    return plain or other_languages.gives_reason(text)


def kind_of(judged: Judgement) -> Kind:
    """A short message gives the scorer little to go on, so there its plain wording decides."""
    text = _text(judged)
    if len(text.encode()) > _SHORT:
        return judged.kind
    if _RULE.search(text) or _PLAIN_RULE.match(text):
        return "convention"
    return "decision" if wording.DECIDED.search(text) else judged.kind
