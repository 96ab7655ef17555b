"""Bringing review's "still true?" questions into line with the commits that have landed, whether or not a hook ran."""

import time
from collections.abc import Collection
from dataclasses import replace

from brain.capture.drift import sweep
from brain.code.whereabouts import Whereabouts
from brain.model.candidate import Candidate
from brain.model.entry import Entry
from brain.review import branches, erasure, intake
from brain.review.transaction import Transaction

_SECONDS = 3  # for looking at entries. Answers are cached, so the next call gets further.


def ask(txn: Transaction, keys: Collection[str] | None = None) -> None:
    """Ask about the entries that commits have put in doubt, and withdraw the questions whose cause has gone.

    With `keys`, only those entries are looked at.
    """
    found = sweep.sweep(txn, questions_only=True, keys=keys, deadline=time.monotonic() + _SECONDS)
    sweep.withdraw_obsolete(txn, found, whole=False)
    # Code that someone is still editing is asked about only by `brain sweep`.
    questions = [c for c in found.proposals if c.question and (c.question.commit or _waits(txn, c))]
    if txn.queue.count("waiting") + len(questions) <= intake.MAX_WAITING:
        intake.admit(txn, questions, txn.branch)
    asked = [one for one in txn.queue.questions() if keys is None or one.entry.key in keys]
    for candidate in branches.split(txn, asked)[0]:
        if (offering := with_lesson(txn, candidate)) != candidate:
            txn.queue.put(offering, "waiting")


def _waits(txn: Transaction, candidate: Candidate) -> bool:
    stored = txn.queue.get(candidate.id)
    return bool(stored and stored.standing == "waiting")


def with_lesson(txn: Transaction, asked: Candidate) -> Candidate:
    """A question with the lesson of its commit, if that has one that could take the entry's place."""
    question = asked.question
    if not question or not question.commit:
        return asked

    def work() -> list[str]:
        from brain.capture.commits import successors  # slow to import

        lesson = (
            successors.lesson_of(txn, asked.entry, question.commit) if txn.repo.existing([question.commit]) else None
        )
        return [lesson.id, lesson.entry.text] if lesson and _could_replace(lesson.entry, asked) else ["", ""]

    # The answer changes when one of the commit's candidates is queued, reworded or decided.
    known = [(c.id, c.standing, c.entry.text) for c in txn.queue.from_commit(question.commit) if c.is_new]
    with Whereabouts(txn.places) as where:
        id_, text = where.remembered(
            ["lesson", asked.entry.key], f"{question.commit} {asked.entry.digest} {known}", work
        )
    return replace(asked, question=replace(question, lesson_id=id_, lesson=text))


def _could_replace(lesson: Entry, asked: Candidate) -> bool:
    """Not if it is on another subject, or merely repeats the commit's."""
    if not lesson.body.strip() and asked.question and asked.question.message.startswith(lesson.title):
        return False
    (said, title), (its_said, its_title) = erasure.said_by(asked.entry), erasure.said_by(lesson)
    return bool(title & its_title) or len(title & its_said) > 1 or len(its_title & said) > 1
