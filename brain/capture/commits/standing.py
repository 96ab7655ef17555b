"""Checking old commits' lessons against today's code: whether they still stand, and what they have left in it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from brain.capture.commits import commit, undoing, unseen
from brain.capture.commits.moved_files import MovedFiles
from brain.capture.commits.ruled_out import RuledOut
from brain.capture.commits.scoring.features import Features
from brain.capture.commits.traces import Tracer, Traces
from brain.capture.prose.lesson import Lesson
from brain.code.whereabouts import Whereabouts
from brain.git import added, commits, diffs, patches
from brain.git.commits import Commit
from brain.git.diffs import FileChange
from brain.model.candidate import Candidate
from brain.review import doubts
from brain.review.stated import Finder
from brain.store.places import Places
from brain.store.read_commits import Scored

_UNDONE = 0.15  # with less than this share of its lines left, a change has been undone
_FEW_LINES = 3  # fewer are too few to conclude that


class Dropped(NamedTuple):
    """A commit whose lesson later commits undid."""

    commit: Commit
    how: str


class Stated(NamedTuple):
    """A commit whose lessons the code states. They come last, so it has not been looked at further."""

    commit: Commit


class Standing(NamedTuple):
    """A lesson whose code is still there, with all that its rank depends on."""

    commit: Commit
    lesson: Lesson
    candidate: Candidate  # with today's paths
    traces: Traces
    age: int  # in seconds, at the latest commit
    promise: float  # by its words alone
    changes: list[FileChange]  # of its commit; only their `spans` are kept, for its anchors
    nearness: float = 0.0  # how near the code comes to stating it, once that is `measured`

    def features(self, promise: float) -> Features:
        return unseen.of_today(self.lesson, promise, self.traces.measures, self.nearness, self.age)

    def completed(self) -> Candidate:
        """The candidate with what only the queue needs. That is slow to find, so it is left out until now."""
        return commit.with_former_quotes(self.candidate, self.commit, self.lesson)


class Examiner:
    """Its steps are slow, so each is taken only for the lessons that can still be picked after the one before."""

    def __init__(
        self, places: Places, hashes: Sequence[str], reverts: list[Scored], moved: MovedFiles | None = None
    ) -> None:
        """`hashes` are the history, newest first, and `reverts` those of its commits that undo any."""
        self.repo = places.repo
        self.today = undoing.Today(self.repo)
        self._places = places
        self._moved = moved or MovedFiles(self.repo)
        self._tracer = Tracer(self.repo, self._moved)
        self._finder = Finder(places)
        self._place = {hash_: number for number, hash_ in enumerate(hashes)}
        self._reverts = reverts
        self._mirrored = {row.hash: row.mirror for row in reverts if row.mirror}

    def examined(
        self, read: Sequence[tuple[Commit, list[Lesson]]], *, skip_stated: bool
    ) -> list[Standing | Dropped | Stated]:
        """Look at some commits and their diffs. Each comes with its message's lessons, if those are known."""
        found: list[Standing | Dropped | Stated] = []
        wrote = {}
        for (one, known), patch in zip(read, patches.of(self.repo, [one.hash for one, _ in read]), strict=True):
            lessons = None
            if not undoing.said_by(one) and one.hash not in self._mirrored:  # else they depend on what it undoes
                lessons = known or commit.read_message(one, keep_unnamed=False).lessons
            if patch.is_whole:
                wrote[one.hash] = added.in_patch(patch.text.split(b"\n"))
            if skip_stated and lessons and patch.is_whole and self._are_stated(lessons, wrote[one.hash], patch.text):
                found.append(Stated(one))
            else:
                found += self.of_commit(one, diffs.parsed(patch.text), lessons)
        self._finder.remember(wrote)  # or it would ask git for the same diffs
        return found

    def _are_stated(self, lessons: list[Lesson], wrote: added.Added, patch: bytes) -> bool:
        texts = added.texts_in(patch)
        candidates = (lesson.propose("commit", {}, [], "") for lesson in lessons)
        return all(self._finder.is_stated_by_commit(candidate, wrote, texts) for candidate in candidates)

    def marked(self, candidates: list[Candidate]) -> list[Candidate]:
        """The candidates, each with the place in today's code that states it, if any does."""
        return self._finder.marked(candidates)

    def measured(self, lessons: list[Standing]) -> list[Standing]:
        """Search today's code for each lesson's words."""
        measured = self._finder.measured([one.candidate for one in lessons])
        return [
            one._replace(candidate=candidate, nearness=nearness)
            for one, (candidate, nearness) in zip(lessons, measured, strict=True)
        ]

    def vetted(self, one: Standing) -> tuple[Standing, str]:
        """The lesson with its candidate complete, and `how_undone`."""
        return one._replace(candidate=one.completed()), self.how_undone(one.candidate)

    def how_undone(self, candidate: Candidate) -> str:
        """Which later commit has undone it and how, if one has. This follows its lines through the history."""
        with Whereabouts(self._places) as where:
            undone = doubts.undone(where, candidate.entry)
        return undone.warning if undone else ""

    def of_commit(
        self, one: Commit, changes: list[FileChange], lessons: list[Lesson] | None = None
    ) -> Iterator[Standing | Dropped]:
        if self._reverted(one):
            yield Dropped(one, "it was reverted")
            return
        undone = undoing.undone_by(self.repo, one, self._mirrored)
        found = commit.examine(
            self.repo,
            one,
            read_comments=False,
            anchor=False,
            former_quotes=False,
            changes=lambda: changes,
            undone=undone,
            mirrored=self._mirrored,
            known=lessons,
        )
        standing = commit.unless_relanded(found, undone, self.today)
        if standing is not found:
            yield Dropped(one, "what it reverts has landed again")
        for lesson, candidate in zip(found.lessons, found.candidates, strict=True):
            if candidate not in standing.candidates:
                continue
            entry = candidate.entry
            traces = self._tracer.of(entry, changes)
            moved = {path: self._moved.path_today(path) for path in entry.paths}
            if isinstance(lesson, RuledOut):  # its code is meant to be gone
                paths = [now or path for path, now in moved.items()]
            else:
                paths = list(filter(None, moved.values()))
                rewritten = traces.written >= _FEW_LINES and traces.left < _UNDONE * traces.written
                if (moved and not paths) or (rewritten and not lesson.marked):
                    yield Dropped(one, "its lines have been rewritten" if paths else "its files are gone")
                    continue
            today = replace(candidate, entry=replace(entry, paths=list(dict.fromkeys(paths))))
            spans = [replace(change, added=[], removed=[]) for change in changes if change.path in paths]
            yield Standing(one, lesson, today, traces, self._latest - one.time, unseen.promise(lesson), spans)

    def _reverted(self, one: Commit) -> bool:
        """Whether a later commit reverts all of it, and no still later one reverts that."""
        names = (one.hash, commit.subject_key(one.subject), f"#{undoing.pull_of(one.subject)}#")
        later = [row for row in self._reverts if self._place[row.hash] < self._place[one.hash]]
        suspects = [
            row.hash for row in later if any(name.startswith(target) for target in row.undoes for name in names)
        ]
        for revert in commits.read(self.repo, suspects):
            undone = undoing.undone_by(self.repo, revert, self._mirrored)
            # It may name the commit as it was before a rebase, by a hash that is not on this branch.
            ours = [u for u in undone if u.commit.hash == one.hash or u.commit.subject == one.subject]
            if any(u.whole for u in ours) and not self._reverted(revert):
                return True
        return False

    @cached_property
    def _latest(self) -> int:
        """When the newest commit was written, in Unix time."""
        newest = next(iter(self._place))
        return next(iter(commits.read(self.repo, [newest], files=False))).time
