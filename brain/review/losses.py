"""Which of an entry's marks the code has lost, by which commits, and which of those losses a person has seen."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from brain.code import imprints, marks
from brain.code.marks import Hunk, Text
from brain.code.whereabouts import Whereabouts
from brain.git import file_log
from brain.git.repo import Repo
from brain.model.entry import Entry
from brain.store import stamps


class Loss(NamedTuple):
    """What one commit did to the marks in one file."""

    commit: str
    marks: set[int]
    hunks: list[file_log.Hunk]  # those that did it, the weightiest first


class File(NamedTuple):
    """One file of an entry's imprint."""

    path: str  # today
    old_path: str
    hunks: list[Hunk]

    @property
    def written(self) -> set[int]:
        return {mark.hash for hunk in self.hunks for mark in hunk.written}

    @property
    def removed(self) -> set[int]:
        return {mark.hash for hunk in self.hunks for mark in hunk.removed}

    def contradicted_by(self, data: bytes) -> set[int]:
        """The written marks that a text lacks, and the removed ones that it has."""
        hashes = _hashes(data)
        return (self.written - hashes) | (self.removed & hashes)

    def contradicted_at_head(self, where: Whereabouts) -> set[int]:
        def work() -> list[int]:
            data = where.repo.blob(f"HEAD:{self.path}") or where.repo.blob(f"HEAD:{self.old_path}")
            return sorted(self.contradicted_by(data))

        return set(
            where.remembered(["lost at HEAD", self.path, self.old_path, marks.encode(self.hunks)], head(where), work)
        )

    def lost(self, where: Whereabouts) -> set[int]:
        """The marks that the work tree contradicts."""
        now = time.time_ns()
        try:
            stamp = stamps.of(os.stat(where.repo.path(self.path)), now)
        except (OSError, ValueError):
            stamp = ""

        def work() -> list[int]:
            if not where.readable(self.path) and (where.exists(self.path) or where.now(self.path)):
                return []  # too large, a link, or left out of a sparse checkout
            return sorted(self.contradicted_by(where.read(self.path)))

        return set(where.remembered(["lost", self.path, marks.encode(self.hunks)], stamp, work))

    def losses(self, repo: Repo, entry: Entry, lost: set[int]) -> Iterator[Loss]:
        """The commit by which each of these marks was last lost, newest first."""
        left = set(lost)
        commit = entry.source.get("commit", "")
        for merges in (False, True):
            if merges and not file_log.has_merges_since(repo, commit):
                return
            for step in file_log.since(repo, commit, [self.path, self.old_path], merges=merges):
                # Taken together, since a line that only moves is lost by one hunk and found by another.
                if went := left & self.lost_by(step.hunks):
                    left -= went
                    weights = {hunk: len(went & self.lost_by([hunk])) for hunk in step.hunks}
                    hunks = sorted(filter(weights.get, step.hunks), key=lambda hunk: -weights[hunk])
                    yield Loss(step.commit, went, hunks)
                if not left:
                    return

    def lost_by(self, hunks: list[file_log.Hunk]) -> set[int]:
        before, after = (frozenset().union(*(_runs(hunk, sign) for hunk in hunks)) for sign in (b"-", b"+"))
        return (self.written & before - after) | (self.removed & after - before)


def all_files_of(where: Whereabouts, entry: Entry) -> list[File]:
    named = ((imprints.name_now(where, path), path, hunks) for path, hunks in imprints.of(where, entry).items())
    return [File(now, path, hunks) for now, path, hunks in named if now and hunks]


def files_of(where: Whereabouts, entry: Entry) -> list[File]:
    """Its files, without the marks whose loss a person has seen. Those put it in no doubt."""
    files = [_without_seen(where, entry, file) for file in all_files_of(where, entry)]
    return [file for file in files if file.hunks]


def _without_seen(where: Whereabouts, entry: Entry, file: File) -> File:
    seen = marks.seen_in(entry.imprint.get(file.old_path, ""))
    if not seen.hashes or not (settled := seen.hashes & file.lost(where)):
        return file
    # A mark that came back and was lost again is news.
    settled = settled.difference(*_each_loss(where, entry, file, seen.hashes)[seen.times :])
    left = [Hunk(*([mark for mark in side if mark.hash not in settled] for side in hunk)) for hunk in file.hunks]
    return file._replace(hunks=[hunk for hunk in left if hunk.written or hunk.removed])


def _each_loss(where: Whereabouts, entry: Entry, file: File, hashes: frozenset[int]) -> list[list[int]]:
    """For each commit that lost any of these marks, oldest first, those that it lost."""

    def work() -> list[list[int]]:
        steps = file_log.since(where.repo, entry.source.get("commit", ""), [file.path, file.old_path])
        return [sorted(went) for step in steps if (went := hashes & file.lost_by(step.hunks))][::-1]

    stamp = f"{sorted(hashes)} {last_commit(where, file.path)}"
    return list(where.remembered(["each loss", file.path, entry.key], stamp, work))


def confirmed(where: Whereabouts, entry: Entry) -> Entry:
    """The entry with a record that a person has seen which of its marks today's code contradicts.

    The marks stay, so that it is guarded again once its lines are back. The record counts the commits that lost them
    and names none, so it holds after a rebase or a squash merge.
    """
    imprint = dict(entry.imprint)  # one that was read from the commit is now stored
    for file in all_files_of(where, entry):
        lost = frozenset(file.lost(where) if where.readable(file.path) else ())
        times = len(_each_loss(where, entry, file, lost)) if lost else 0
        if lost and lost - file.contradicted_at_head(where):  # the commit that loses them is yet to be made
            times += 1
        imprint[file.old_path] = marks.encode(file.hunks, marks.Seen(lost, times))
    return replace(entry, imprint=imprint)


@lru_cache(maxsize=4)  # many entries may be on one file
def _hashes(data: bytes) -> set[int]:
    return Text(data).hashes


@lru_cache(maxsize=300)
def _runs(hunk: file_log.Hunk, sign: bytes) -> frozenset[int]:
    return frozenset(Text(hunk.side(sign)).hashes)


def head(where: Whereabouts) -> str:
    return where.remembered(["head"], str(file_log.head_stamp(where.repo)), where.repo.head) or "none"


def last_commit(where: Whereabouts, path: str) -> str:
    def work() -> str:
        return where.repo.ask("rev-list", "-1", "HEAD", "--", path.replace("\0", "")) or ""

    return str(where.remembered(["last commit", path], head(where), work))
