"""What reviewers ruled: in the threads of a merged pull request, and in turning one down."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from brain.capture.commits.commit_paths import MAX_PATHS, is_incidental, is_supporting
from brain.capture.commits.scoring.scorer import Weights
from brain.capture.prose import markers, other_languages
from brain.capture.prose.lesson import Lesson, marked_lesson
from brain.capture.pull_requests import outcome, remarks, repeats, ruling_text, scorer, turned_down
from brain.capture.pull_requests.discussion import Comment, PullRequest, Thread
from brain.capture.pull_requests.remarks import Remark
from brain.model.candidate import Candidate
from brain.model.dates import utc_date
from brain.model.errors import BrainError
from brain.model.paths import tidy
from brain.model.secrets import redact
from brain.model.text import printable
from brain.store.places import FOLDER

WORTH = 0.25  # the chance of being kept, from which a thread is proposed
_WORTH_IF_REPEATED = 0.07  # what reviewers keep saying is worth more than any one thread shows
_MOST_CONFIDENT = 0.94  # just below what a writer has marked


class Ruling(NamedTuple):
    lesson: Lesson
    comment: Comment  # the one that holds the point
    path: str
    worth: float
    pull_request: int = 0


def proposals(pull_requests: Iterable[PullRequest]) -> list[Candidate]:
    """A candidate for each ruling that stood, with every thread that made it. The best come first."""
    found: list[Candidate] = []
    rulings: list[Ruling] = []
    for pull_request in pull_requests:
        if pull_request.state == "closed":
            if refusal := turned_down.read(pull_request):
                found.append(_ruled_out(pull_request, *refusal))
        elif pull_request.state != "open":  # on an open one, nothing is settled yet
            made = (of_thread(thread) for thread in pull_request.threads)
            rulings += [
                one._replace(pull_request=pull_request.number)
                for one in made
                if one and one.worth >= _WORTH_IF_REPEATED
            ]
    # The oldest wording speaks for a repeated ruling, so that its id stays the same when it is made again.
    rulings.sort(key=lambda ruling: (ruling.comment.date, ruling.pull_request))
    for group in repeats.groups([ruling.lesson.quote[: ruling_text.LENGTH] for ruling in rulings]):
        same = [rulings[number] for number in group]
        # One remark that was pasted on several lines of a pull request is no repetition.
        if len({ruling.pull_request for ruling in same}) > 1 or any(ruling.worth >= WORTH for ruling in same):
            found.append(_candidate(same))
    return sorted(found, key=lambda candidate: (-len(candidate.evidence), -candidate.confidence))


def of_thread(thread: Thread, weights: Weights | None = None) -> Ruling | None:
    """The best that a thread has to offer, however little that is worth."""
    said = remarks.read(thread.comments)
    standing = outcome.standing(said)
    if not standing or thread.path.startswith(f"{FOLDER}/"):
        return None
    if marked := _marked(standing):
        return marked._replace(path=thread.path)
    judged = scorer.Judgement(said, standing, thread.path, weights or scorer.shipped(), thread.hunk, ask_network=True)
    texts = [one.read.sentence.text for one in judged.said]
    # The models were trained on English threads. In other languages, a sentence that gives a reason must do.
    reasons = [other_languages.gives_reason(text) for text in texts]
    worth = max(judged.worth, WORTH) if any(reasons) else judged.worth

    def with_reasons(odds: list[float]) -> list[float]:
        return [one + 5 * is_reason for one, is_reason in zip(odds, reasons, strict=True)]

    def likeliest(odds: list[float]) -> Remark:
        return said[judged.said[odds.index(max(odds))].remark]

    odds = with_reasons(judged.sentence_odds)
    point = likeliest(odds)
    title, body = ruling_text.title_and_body(texts, odds, posixpath.basename(thread.path))
    lesson = Lesson(judged.kind, title, body, point.text, "a reviewer's ruling stood", _confidence(worth))
    quoted_before = likeliest(with_reasons(judged.linear_sentence_odds))  # by release 0.2.0, which had no network
    if quoted_before is not point:
        lesson = replace(lesson, former_quote=quoted_before.text)
    return Ruling(lesson, point.comment, thread.path, worth)


def _marked(standing: list[Remark]) -> Ruling | None:
    """A member can say outright what to remember, with a line such as `Convention: ...`."""
    for remark in reversed(standing):
        for marker in markers.find(redact(printable(remark.comment.body))):
            if marker.kind != "plan" and remark.comment.role == "member":
                return Ruling(marked_lesson(marker, f"a reviewer wrote `{marker.word}:`"), remark.comment, "", 1.0)
    return None


def _confidence(worth: float) -> float:
    """On the scale of a commit's, where 0.5 means just worth proposing."""
    return round(min(_MOST_CONFIDENT, 0.5 + max(0.0, worth - WORTH) / (1 - WORTH) / 2), 2)


def _candidate(same: list[Ruling]) -> Candidate:
    first, *later = same
    candidate = _proposed(first.lesson, first.comment, [ruling.path for ruling in same])
    if not later:
        return candidate
    best = max(ruling.lesson.confidence for ruling in same)
    return replace(
        candidate,
        evidence=[{"url": ruling.comment.url} for ruling in later],
        reason=f"reviewers made this ruling in {len(same)} threads",
        confidence=max(best, round(min(_MOST_CONFIDENT, best + 0.1 * len(later)), 2)),
    )


def _ruled_out(pull_request: PullRequest, lesson: Lesson, comment: Comment) -> Candidate:
    files = [path for path in pull_request.files if not is_incidental(path)]
    candidate = _proposed(lesson, comment, [path for path in files if not is_supporting(path)] or files)
    return replace(candidate, entry=replace(candidate.entry, state="rejected"))


def _proposed(lesson: Lesson, comment: Comment, paths: list[str]) -> Candidate:
    return lesson.propose("pull-request", {"url": comment.url}, _scope(paths), comment.date or utc_date())


def _scope(paths: list[str]) -> list[str]:
    """The files; or, where there are many, the folder that they share. Saved JSON may name any path."""
    inside = []
    for path in dict.fromkeys(paths):
        with suppress(BrainError):
            if path:
                inside.append(tidy(path))
    if len(inside) > MAX_PATHS and (folder := posixpath.commonpath(inside)):
        return [folder]
    return inside[:MAX_PATHS]
