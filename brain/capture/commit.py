"""Commits as a source: marker lines, stated reasons, and reverts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from brain.capture import commit_paths, markers, message, wording
from brain.git import commits
from brain.git.commits import Commit, FileChange
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.entry import Entry, Kind, utc_date
from brain.model.secrets import redact
from brain.model.text import normalise, printable, shorten
from brain.store.places import FOLDER

BODY_LENGTH = 400


@dataclass(frozen=True)
class Finding:
    """What one commit proposes, or why it proposes nothing."""

    commit: Commit
    candidates: list[Candidate] = field(default_factory=list)
    passed_over: str = ""


@dataclass(frozen=True)
class _Lesson:
    kind: Kind
    title: str
    body: str
    quote: str
    reason: str
    confidence: float


def examine(repo: Repo, commit: Commit) -> Finding:
    # Redaction comes first: a secret that was cut or unwrapped would no longer be recognised.
    text = redact(printable(commit.message))
    changes = cache(lambda: commits.changes(repo, commit))
    lessons = _marked(text)
    if lessons and _only_memory(commit):
        recorded = normalise(" ".join(line for change in changes() for _, line in change.added))
        lessons = [lesson for lesson in lessons if normalise(lesson.title) not in recorded]
    if not lessons:
        if why := _unfit(commit):
            return Finding(commit, passed_over=why)
        lessons = _inferred(text)
    if not lessons:
        return Finding(commit, passed_over="its message says what changed, but gives no reason")
    return Finding(commit, [_candidate(commit, lesson, changes) for lesson in lessons])


def _only_memory(commit: Commit) -> bool:
    return bool(commit.files) and all(path.startswith(f"{FOLDER}/") for path in commit.files)


def _unfit(commit: Commit) -> str:
    if _only_memory(commit):
        return f"it changes only {FOLDER}/"
    if re.search(r"\[bot\]|^(?:dependabot|renovate|github-actions)\b", commit.author_name, re.IGNORECASE):
        return "a bot wrote it"
    if commit.subject.startswith(("fixup! ", "squash! ", "amend! ")):
        return "it is to be squashed into another commit"
    return ""


def _marked(text: str) -> list[_Lesson]:
    found = markers.find(text)
    lessons = []
    for marked in found:
        said = marked.text
        if marked.line == 0 and len(found) == 1:  # the subject is the marker, so the body explains it
            said = "\n".join([said, *message.paragraphs(text.partition("\n\n")[2])[:2]])
        title, body = wording.title_and_body(said)
        lessons.append(_Lesson(marked.kind, title, body, said, f"it has a `{marked.word}:` line", 0.95))
    return lessons


def _inferred(text: str) -> list[_Lesson]:
    subject, _, rest = text.partition("\n")
    subject = message.bare_subject(subject)
    prose = [sentence for paragraph in message.paragraphs(rest) for sentence in message.sentences(paragraph)]
    if (reverted := re.fullmatch(r'Revert:? "?(.+?)"?', subject, re.IGNORECASE)) and prose:
        title = shorten(f"Tried and undone: {message.bare_subject(reverted[1])}", wording.TITLE_LENGTH)
        body = _concise(prose)
        return [_Lesson("gotcha", title, body, f"{subject}\n{body}", "it reverts a change and says why", 0.8)]
    reasons = [sentence for sentence in prose if wording.REASON.search(sentence)]
    if not reasons and not wording.REASON.search(subject):
        return []
    body = _concise(prose if len(" ".join(prose)) <= BODY_LENGTH else reasons or prose)
    title = shorten(subject, wording.TITLE_LENGTH)
    kind = wording.kind_of(f"{subject} {body}", "gotcha")
    return [_Lesson(kind, title, body, f"{subject}\n{body}".strip(), "its message gives a reason", 0.75)]


def _concise(sentences: list[str]) -> str:
    body = sentences[0] if sentences else ""
    for sentence in sentences[1:]:
        if len(body) + len(sentence) > BODY_LENGTH:
            break
        body += f" {sentence}"
    return body


def _candidate(commit: Commit, lesson: _Lesson, changes: Callable[[], list[FileChange]]) -> Candidate:
    entry = Entry(
        kind=lesson.kind,
        title=lesson.title,
        body=lesson.body,
        paths=commit_paths.choose(commit, lesson.quote, changes),
        created=utc_date(commit.time),
        source={"commit": commit.hash},
    )
    return Candidate(
        entry=entry,
        quote=lesson.quote,
        origin="commit",
        reason=lesson.reason,
        confidence=lesson.confidence,
        author=commit.author_email,
    )
