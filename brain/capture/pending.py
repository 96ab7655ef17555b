"""Finishing the capture that hooks have noted. Every operation on the queue starts with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from filelock import FileLock, Timeout

from brain.capture.commits import taken_back
from brain.capture.proposals import Captured, enqueue, promote_automatically
from brain.model.candidate import Candidate
from brain.model.errors import BrainError
from brain.review import branches, folding, intake, team
from brain.review.screening import screen
from brain.review.transaction import Transaction, open_transaction
from brain.store import config, hook_notes, log, registry, reminders, sandbox
from brain.store.index import Index
from brain.store.places import Places
from brain.store.queue_db import STATE, is_free_soon


@contextmanager
def transaction(places: Places, *, remind: bool = True) -> Iterator[Transaction]:
    """Take the write lock, and first capture every noted commit. At the end, `update_reminder` unless told not to."""
    places.check()
    with open_transaction(places, config.load(places)) as txn:
        registry.note(txn.repo.main_root)
        noted = _capture_notes(txn)
        read_again = taken_back.follow(txn)
        team.take_in(txn)
        if noted or read_again:
            promote_automatically(txn)
        yield txn
        if remind:
            update_reminder(txn)


def update_reminder(txn: Transaction, listed: list[Candidate] | None = None) -> None:
    """Bring the daily reminder up to date. `listed` spares the work, if all that waits here has just been folded."""
    with suppress(BrainError, OSError):  # the work is done; a reminder is not worth failing it
        if txn.is_copy or not reminders.is_due(txn.places):
            return
        if not txn.settings.remind:
            count = 0
        elif listed is None:
            count = folding.worth_a_reminder(txn.places, branches.waiting(txn)[0])
        else:
            count = sum(candidate.folded in (None, "later") for candidate in listed)
        reminders.remind(txn.places, count)


@contextmanager
def reading(places: Places, *, remind: bool = True) -> Iterator[Transaction]:
    """A transaction for a report or a dry run. If it cannot have the write lock, it works on a copy of the queue."""
    places.check()
    if not sandbox.is_read_only(places.local) and is_free_soon(places):
        with transaction(places, remind=remind) as txn:
            yield txn
        return
    with STATE.scratch_copy(places) as db, Index(places) as index:
        txn = Transaction(places, config.load(places), index, db, is_copy=True)
        team.take_in(txn)
        yield txn


def transaction_unless(places: Places, *, dry_run: bool) -> AbstractContextManager[Transaction]:
    """`transaction`, or `reading` for a dry run."""
    return reading(places) if dry_run else transaction(places)


def queue(places: Places, proposals: list[Candidate], *, dry_run: bool) -> Captured:
    """Screen proposals and queue those that are new. A dry run works even where brain is not set up."""
    if dry_run and not places.set_up:
        places.check_ours()
        return Captured([screen(proposal) for proposal in proposals], dry_run=True)
    with transaction_unless(places, dry_run=dry_run) as txn:
        return enqueue(txn, proposals, dry_run=dry_run)


def catch_up(places: Places) -> None:
    """Capture what the hooks have noted. However many workers start, at most one runs and one waits."""
    turn = places.index.with_name("worker.lock")
    turn.parent.mkdir(exist_ok=True)
    next_in_line = FileLock(turn)
    try:
        next_in_line.acquire(timeout=0)
    except Timeout:
        return  # another worker is waiting for the write lock, and will find our notes too
    try:
        places.check()
        # Wait for the write lock, then give up our place in line before reading the notes. A worker that was turned
        # away has written its note by now, and a later one can take the place.
        with open_transaction(places, config.load(places)):
            next_in_line.release()
        with transaction(places) as txn:
            promote_automatically(txn)  # another worktree's worker may have queued this one's commits
    finally:
        next_in_line.release()


def _capture_notes(txn: Transaction) -> bool:
    """Capture each noted commit, and return whether there were any notes.

    A note is deleted only after its candidates are stored. That is safe, as capturing it twice changes nothing.
    """
    noted = hook_notes.read(txn.places)
    # A commit that was amended in the middle of a rebase is captured with that rebase, which knows its original.
    rewritten = {new for note in noted if note.event == "rebase" for old, new in note.pairs if new != old}
    for note in noted:
        try:
            if txn.settings.capture == "hooks" and (note.event != "commit" or note.head not in rewritten):
                from brain.capture.commits import hooked  # GitPython loads only when there is a commit to read

                hooked.capture(txn, note)
        # Keep the notes for later, and do not fail: a person must still be able to empty the queue.
        except intake.QueueFull:
            break
        except (sqlite3.Error, OSError):
            raise
        except Exception as error:  # one odd commit must not stop all that come after it
            log.record(txn.places.error_log, error)
            txn.places.failed.mkdir(exist_ok=True)
            note.file.replace(txn.places.failed / note.file.name)
        note.file.unlink(missing_ok=True)
    return bool(noted)
