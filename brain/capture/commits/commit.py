"""What one commit proposes, from its message and from the comments that it adds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from brain.capture.commits import comments, commit_paths, first_release, lessons, second_release, undoing
from brain.capture.commits.anchoring import anchored
from brain.capture.commits.bots import by_bot
from brain.capture.commits.ruled_out import RuledOut, Tried
from brain.capture.commits.undoing import Undone
from brain.capture.prose import forbidden, message
from brain.capture.prose.lesson import Lesson
from brain.code.languages import language_of
from brain.git import diffs
from brain.git.commits import Commit
from brain.git.diffs import FileChange
from brain.git.process import GitFailed
from brain.git.repo import Repo
from brain.model import code_only
from brain.model.candidate import Candidate, id_for
from brain.model.dates import utc_date
from brain.model.entry import line_range
from brain.model.paths import covers
from brain.model.secrets import redact
from brain.model.text import normalise, printable
from brain.store.places import FOLDER

if TYPE_CHECKING:
    from brain.capture.language_model import LanguageModel


@dataclass(frozen=True)
class Finding:
    """What one commit proposes, or why it proposes nothing."""

    commit: Commit
    candidates: list[Candidate] = field(default_factory=list)
    passed_over: str = ""
    reverted: Candidate | None = None  # the one of the candidates that rules out what the commit undoes
    undoes: dict[str, str] = field(default_factory=dict)  # where it undoes several: each hash, by quote
    lessons: list[Lesson] = field(default_factory=list)  # of its message, from which the first candidates were made


def message_of(commit: Commit) -> str:
    return redact(printable(commit.message))


def subject_of(commit: Commit) -> str:
    return message_of(commit).partition("\n")[0]


def read_message(commit: Commit, tried: Tried | None = None, *, keep_unnamed: bool = True) -> lessons.Reading:
    """A first reading. It keeps a revert that gives only a hash, since `read_in_history` may find a name for it."""
    # Of a bot's message only marked lessons count. Release notes are long, so they are not read without cause.
    if not by_bot(commit) or lessons.may_have_marked(printable(commit.message)):
        reading = lessons.read(message_of(commit), tried, keep_unnamed=keep_unnamed)
        if not by_bot(commit) or any(lesson.marked for lesson in reading.lessons):
            return reading
    return lessons.Reading([], "a bot wrote it")


def read_in_history(
    repo: Repo, commit: Commit, undone: list[Undone], mirrored: Mapping[str, str] | None = None
) -> lessons.Reading:
    """Read a message in the light of the commits that its own undoes."""
    if not undone:
        return read_message(commit, keep_unnamed=False)
    each = [Tried(message.split(message_of(one.commit))[0], one.whole, hash=one.commit.hash) for one in undone]

    def read(first: Tried, *others: Tried) -> lessons.Reading:
        tried = first._replace(share=sum(one.share for one in undone), others=others)
        return read_message(commit, tried, keep_unnamed=False)

    reading = read(*each)
    # This takes git calls, so it is asked only where the answer can matter.
    if any(map(_is_reverted, reading.lessons)):
        reverts = [undoing.is_revert(repo, one.commit, mirrored) for one in undone]
        if any(reverts):
            return read(*(one._replace(was_a_revert=was) for one, was in zip(each, reverts, strict=True)))
    return reading


def changes_of(repo: Repo, commit: Commit, pattern: str = "") -> list[FileChange]:
    try:
        return diffs.changes(repo, commit, pattern)
    except GitFailed:  # a partial clone lacks the blobs; the message is still worth having
        return []


def subject_key(subject: str) -> str:
    """A key that identifies a commit by its subject, for a revert that gives no hash."""
    return f"s{id_for(message.bare_subject(redact(subject)))}"


def examine(
    repo: Repo,
    commit: Commit,
    model: "LanguageModel | None" = None,
    *,
    read_comments: bool = True,
    anchor: bool = True,
    former_quotes: bool = True,
    changes: Callable[[], list[FileChange]] | None = None,
    undone: list[Undone] | None = None,
    mirrored: Mapping[str, str] | None = None,
    known: list[Lesson] | None = None,
) -> Finding:
    """Find what one commit proposes, without looking at memory or the queue.

    `changes` supplies the commit's diff, `undone` what it undoes and `known` its message's lessons, for a caller that
    already has them. `mirrored` is what `mirrors.find` gave for the whole history, if that has been asked.
    """
    changes = changes or cache(lambda: changes_of(repo, commit))
    if undone is None:
        undone = undoing.undone_by(repo, commit, mirrored)
    reading = lessons.Reading(known) if known else read_in_history(repo, commit, undone, mirrored)
    if model and model.on and _worth_asking_a_model(commit, reading):
        # A model would title what is ruled out as advice ("Don't use a pool"), which turns it into its opposite.
        ours = {lesson.quote: lesson for lesson in reading.lessons if isinstance(lesson, RuledOut)}
        improved = model.improve(message_of(commit), reading.lessons)
        reading = replace(reading, lessons=[ours.get(lesson.quote, lesson) for lesson in improved])
    if reading.lessons and only_memory(commit):
        # A commit that only edits memory describes those edits. Keep only marked lessons that it did not record.
        recorded = normalise(" ".join(line for change in changes() for _, line in change.added))
        new = [lesson for lesson in reading.lessons if lesson.marked and normalise(lesson.title) not in recorded]
        reading = lessons.Reading(new, f"it changes only {FOLDER}/")
    found = [_with_paths(commit, lesson, changes, undone) for lesson in reading.lessons]
    if former_quotes:
        found = [with_former_quotes(one, commit, lesson) for one, lesson in zip(found, reading.lessons, strict=True)]
    # A merge adds no comments of its own, and a commit without parents may be a shallow clone's whole tree.
    own_diff = len(commit.parents) == 1 or (not commit.parents and not repo.shallow())
    if read_comments and own_diff and not by_bot(commit):
        # A workaround's comment is wanted only where the message has not already told the story.
        added = comments.find(
            changes_of(repo, commit, comments.CUE_LINES), lambda path: repo.blob(f"{commit.hash}:{path}")
        )
        found += [from_comment(commit, comment) for comment in added if comment.lesson.marked or not reading.lessons]
    if anchor and any(language_of(path) for candidate in found for path in candidate.entry.paths):
        found = [anchored(repo, commit.hash, candidate, changes()) for candidate in found]
    reverted = next((found[n] for n, lesson in enumerate(reading.lessons) if _is_reverted(lesson)), None)
    undoes = {
        found[n].quote: one.undoes for n, one in enumerate(reading.lessons) if isinstance(one, RuledOut) and one.undoes
    }
    return Finding(commit, found, "" if found else reading.passed_over, reverted, undoes, reading.lessons)


def unless_relanded(finding: Finding, undone: list[Undone], today: undoing.Today) -> Finding:
    """The finding without what its revert rules out, if that change has landed again since."""
    if finding.undoes:
        back = {one.commit.hash for one in undone if today.has_one_again(finding.commit, one)}
        rest = [candidate for candidate in finding.candidates if finding.undoes.get(candidate.quote) not in back]
    elif finding.reverted and today.has_again(finding.commit, undone):
        rest = [candidate for candidate in finding.candidates if candidate is not finding.reverted]
    else:
        return finding
    if len(rest) == len(finding.candidates):
        return finding
    return Finding(finding.commit, rest, "" if rest else "what it reverts has landed again")


def _is_reverted(lesson: Lesson) -> bool:
    return isinstance(lesson, RuledOut) and lesson.reverted


def _worth_asking_a_model(commit: Commit, reading: lessons.Reading) -> bool:
    """A model is slow, so it is not asked about a bare subject, nor about what its writer has marked."""
    if only_memory(commit) or by_bot(commit) or any(lesson.marked for lesson in reading.lessons):
        return False
    return bool(reading.lessons or message.prose(message.split(commit.message)[1]))


def commented(repo: Repo, hashes: Sequence[str]) -> set[str]:
    """Which of these commits may have a comment worth reading. One git call answers for all of them."""
    try:
        return diffs.with_lines(repo, hashes, comments.CUE_LINES) if hashes else set()
    except GitFailed:
        return set()


def only_memory(commit: Commit) -> bool:
    return bool(commit.files) and all(path.startswith(f"{FOLDER}/") for path in commit.files)


def from_comment(commit: Commit, comment: comments.Comment) -> Candidate:
    candidate = _candidate(commit, comment.lesson, [comment.path])
    source = candidate.entry.source | {"file": comment.path, "lines": line_range(comment.first, comment.last)}
    return replace(candidate, origin="comment", entry=replace(candidate.entry, source=source))


def _with_paths(
    commit: Commit, lesson: Lesson, changes: Callable[[], list[FileChange]], undone: list[Undone]
) -> Candidate:
    if isinstance(lesson, RuledOut) and lesson.reverted:
        own = [path for one in undone if one.commit.hash == lesson.undoes for path in one.commit.files]
        paths = [path for path in commit.files if path in own] or list(commit.files)
        # Whoever tries it again will bring back the files that were deleted.
        commit = replace(commit, files=dict.fromkeys(paths, "M"))
    candidate = _candidate(
        commit, lesson, commit_paths.choose(commit, f"{lesson.title}\n{lesson.body}", changes, lesson.part)
    )
    return _with_check(candidate, lesson, changes)


def with_former_quotes(candidate: Candidate, commit: Commit, lesson: Lesson) -> Candidate:
    """With the words that earlier releases may have cut for the same lesson, by which their decisions are known."""
    if lesson.marked or (isinstance(lesson, RuledOut) and not lesson.reverted):
        return candidate
    text = message_of(commit)
    quotes = dict.fromkeys([*second_release.quotes(text, lesson), *first_release.quotes(text, lesson.part)])
    return replace(candidate, former_quotes=[*candidate.former_quotes, *quotes])


def _with_check(candidate: Candidate, lesson: Lesson, changes: Callable[[], list[FileChange]]) -> Candidate:
    """With the check that it spells out, unless the commit itself would fail that."""
    # "Don't call `close()`" may only say what the commit changed.
    if not lesson.marked and not re.search(r"(?i)\bnever\b", lesson.quote):
        return candidate
    checked = forbidden.with_check(candidate)
    pattern = checked.entry.check.get("forbid")
    if not pattern:
        return checked
    place = forbidden.place_in(candidate.quote) or "."
    for change in changes():
        lines = code_only.read_by(pattern, change.path, [line for _, line in change.added])
        if covers(place, change.path) and any(re.search(pattern, line) for line in lines):
            return candidate
    return checked


def _candidate(commit: Commit, lesson: Lesson, paths: list[str]) -> Candidate:
    candidate = lesson.propose("commit", {"commit": commit.hash}, paths, utc_date(commit.time))
    return replace(candidate, author=commit.author_email)
