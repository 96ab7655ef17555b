"""Scoring every message of a history. The scores are stored, so that a commit is read only once."""

import heapq
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from brain.capture.commits import commit, mirrors, undoing, unseen
from brain.capture.commits.ruled_out import RuledOut, Tried
from brain.capture.prose.lesson import Lesson
from brain.capture.second_process import SecondProcess, batches
from brain.git import commits
from brain.git.commits import Commit
from brain.git.repo import Repo
from brain.store.read_commits import ReadCommits, Scored

MARKED = 4.0  # ranks what a writer has marked before anything that we only inferred
LEAST = 0.01  # a lesson's rank is above 0, which stands for no lesson
# Added for a revert. Of two lessons that are as likely to be unseen, it is the one that spares an agent a failed try.
_REVERTED = 0.08
_BATCH = 25  # commits that one process scores at a time, and that are saved together
_KEPT = 600  # commits whose lessons stay in memory, as the best are looked at again


class Scan(NamedTuple):
    read: int  # how many messages had not been scored before
    lessons: dict[str, list[Lesson]]  # of the best of those, unless they rule something out


def scan(
    repo: Repo, hashes: Sequence[str], store: ReadCommits, progress: Callable[[int, int], None], second: SecondProcess
) -> Scan:
    """Score the messages that have not been scored before."""
    scored = store.scored()
    todo = [hash_ for hash_ in hashes if hash_ not in scored]
    done = len(hashes) - len(todo)
    progress(done, len(hashes))
    if not todo:
        return Scan(0, {})
    best: list[tuple[float, str, list[Lesson]]] = []  # a heap
    mirrored = second.meanwhile(partial(mirrors.find, repo, "HEAD", todo))
    unsaved: list[Scored] = []  # until it is known which commits are mirrors, as those are read in another way

    def save() -> None:
        found = mirrored.answer()
        again = commits.read(repo, [row.hash for row in unsaved if row.hash in found], files=False)
        rows = {row.hash: row for row in unsaved} | {one.hash: score(one, found[one.hash])[0] for one in again}
        store.add(rows.values())
        unsaved.clear()

    for batch in second.map(_score_all, batches(commits.read(repo, todo, files=False), _BATCH)):
        for row, lessons in batch:
            unsaved.append(row)
            if lessons and not any(isinstance(lesson, RuledOut) for lesson in lessons):
                push = heapq.heappush if len(best) < _KEPT else heapq.heappushpop
                push(best, (row.score, row.hash, lessons))
        if mirrored.is_done:
            save()
        done += len(batch)
        progress(done, len(hashes))
    save()
    return Scan(len(todo), {hash_: lessons for _, hash_, lessons in best if hash_ not in mirrored.answer()})


def _score_all(batch: list[Commit]) -> list[tuple[Scored, list[Lesson]]]:
    return list(map(score, batch))


def score(one: Commit, mirror: str = "") -> tuple[Scored, list[Lesson]]:
    """Score a commit by its message. Finding the commits that it names takes git calls, and is left to `Examiner`."""
    said = undoing.said_by(one)
    undoes = [mirror] if mirror else []
    if said:
        undoes += [*said.commits, *(f"#{number}#" for number in said.pulls)]
        if not undoes and (said.subject or said.words):
            undoes.append(commit.subject_key(said.subject or said.words))
    reading = commit.read_message(one, Tried("") if mirror else None)
    return Scored(one.hash, max(map(_promise, reading.lessons), default=0.0), undoes, mirror), reading.lessons


def _promise(lesson: Lesson) -> float:
    return max(LEAST, unseen.first_promise(lesson) + bonus(lesson))


def bonus(lesson: Lesson) -> float:
    if lesson.marked and lesson.kind != "plan":  # the `Goal:` of a past commit has usually been reached
        return MARKED
    return _REVERTED if isinstance(lesson, RuledOut) and lesson.reverted else 0.0
