"""What the history says about a path or some of its lines, for a person who runs `brain why`. Nothing is stored."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

from brain.capture.commits import commit, history, undoing
from brain.capture.commits.moved_files import MovedFiles
from brain.capture.learn.search import undecided
from brain.capture.prose import message
from brain.git import commits, lineage
from brain.git.commits import Commit
from brain.model.candidate import Candidate
from brain.model.dates import utc_date
from brain.model.paths import covers
from brain.model.secrets import redact
from brain.model.text import printable, shorten
from brain.review import intake, spread, unreviewed
from brain.review.screening import screen
from brain.review.spread import Ranked
from brain.review.transaction import Transaction

SHOWN = 5  # lessons, and waiting candidates
_AROUND = 5  # lines on each side of those asked about
_MOST_WRITERS = 8  # commits shown for some lines
_LATEST = 300  # commits of a path whose messages are read
_SHORTLIST = 15  # the most promising of them, whose diffs are read too
_SECONDS = 3.0  # for git to find the commits, and again to judge them


@dataclass(frozen=True)
class Writer:
    """A commit that wrote the lines in question, or some beside them."""

    commit: str
    date: str
    author: str
    subject: str  # empty if what it teaches was dismissed
    lines: list[int]
    nearby: bool  # it wrote none of the lines that were asked about
    says: str = ""  # the start of its message, if that gave no lesson


@dataclass
class Unreviewed:
    lessons: list[Candidate] = field(default_factory=list)  # best first, and not in the queue
    waiting: list[Candidate] = field(default_factory=list)
    more_waiting: int = 0
    broad_waiting: int = 0  # only counted: they are about a folder or glob, and would show for every file in it
    commits: list[Writer] = field(default_factory=list)
    uncommitted: bool = False  # no commit has the lines yet


def _is_within(candidate: Candidate, paths: list[str]) -> bool:
    """Whether it names one of the paths or something in one, and not just a folder or glob around them."""
    return any(covers(path, own) for own in candidate.entry.paths for path in paths)


@dataclass
class Inquiry:
    txn: Transaction
    path: str
    lines: tuple[int, int] | None = None  # the first and last
    length: int = 0  # of the file, in lines
    seconds: float | None = _SECONDS
    warnings: list[str] = field(default_factory=list)

    def answer(self) -> Unreviewed:
        found = Unreviewed(list(islice(self.lessons(), SHOWN)))
        place = {one.hash: number for number, one in enumerate(self._writers)}
        # A file that only gave some lines to this one is still there, and its candidates are its own.
        names = [self.path, *(name for name in self._former_names if not self.txn.repo.path(name).exists())]
        waiting = []
        for one in unreviewed.waiting(self.txn):
            if one.question:  # its entry is shown, with the warning
                continue
            if _is_within(one, names) or (one.traits.quotes_a_commit and place.keys() & one.commits):
                waiting.append(one)
            elif unreviewed.is_on(one, names):
                found.broad_waiting += 1
        # Those of the lines' own commits come first, and then those that name this very path.
        waiting.sort(key=lambda one: set(names).isdisjoint(one.entry.paths))
        waiting.sort(key=lambda one: min((place.get(hash_, len(place)) for hash_ in one.commits), default=len(place)))
        found.waiting, found.more_waiting = waiting[:SHOWN], len(waiting[SHOWN:])
        if self.lines:
            found.commits = [self._described(one) for one in self._writers]
            found.uncommitted = self._blame.whole and not any(map(self._blame.commits.get, self._asked))
        if not (self._blame.whole if self.lines else self._changes.whole):
            self.warnings.append(
                "Git ran out of time, so older commits are missing. "
                "`git commit-graph write --reachable --changed-paths` makes it much quicker."
            )
        if self.txn.repo.shallow():
            self.warnings.append("This clone is shallow: `git fetch --unshallow` gives the rest of the history.")
        return found

    def lessons(self) -> Iterator[Candidate]:
        """Those that nobody has decided on or queued, best first, with today's paths and their ids."""
        is_undecided = undecided(self.txn)

        def is_new(candidate: Candidate) -> bool:
            return is_undecided(candidate) and intake.recognise(self.txn, screen(candidate)).standing == "new"

        return map(screen, self._of_lines(is_new) if self.lines else self._of_path(is_new))

    def _of_lines(self, is_new: Callable[[Candidate], bool]) -> Iterator[Candidate]:
        """These commits' lines are still there, so none of them was undone."""
        repo = self.txn.repo
        today = undoing.Today(repo, [one.hash for one in sorted(self._writers, key=lambda one: -one.time)])
        for one in self._writers:
            if self._is_known(one.hash):
                continue
            undone = undoing.undone_by(repo, one, {})
            finding = commit.examine(repo, one, read_comments=False, anchor=False, undone=undone)
            found = list(map(self._today, commit.unless_relanded(finding, undone, today).candidates))
            here = [candidate for candidate in found if unreviewed.is_on(candidate, [self.path])]
            # A commit that changed many files may give its reason once, and `commit_paths` ties that to a few of them.
            if not here and len(found) == 1 and not self._is_nearby(one):
                here = [replace(found[0], entry=replace(found[0].entry, paths=[*found[0].entry.paths, self.path]))]
            yield from islice(filter(is_new, here), 2)

    def _of_path(self, is_new: Callable[[Candidate], bool]) -> Iterator[Candidate]:
        hashes = self._changes.commits
        chooser = history.PathChooser(self.txn.places, hashes, self._moved)
        promising = [hash_ for hash_ in chooser.by_promise() if not self._is_known(hash_)]
        start = time.monotonic()
        ranked: list[Ranked] = []
        for number, one in enumerate(commits.read(self.txn.repo, promising), 1):
            ranked += [
                lesson
                for lesson in chooser.ranked(one)
                if unreviewed.is_on(lesson.candidate, [self.path]) and is_new(lesson.candidate)
            ]
            if self.seconds is None:  # one is being looked for, and it may have been shown after any number of commits
                yield from (lesson.candidate for lesson in ranked)
                ranked = []
            elif number >= _SHORTLIST and len(ranked) >= SHOWN:
                break
            elif time.monotonic() - start > self.seconds and number < len(promising):
                if len(ranked) < SHOWN:
                    self.warnings.append("Time ran out before every commit was judged. `brain learn --path` reads all.")
                break
        yield from sorted(spread.batch(ranked, SHOWN), key=lambda one: not _is_within(one, [self.path]))

    @cached_property
    def _changes(self) -> lineage.Changes:
        return lineage.of_path(self.txn.repo, self.path, _LATEST, self.seconds)

    @cached_property
    def _asked(self) -> range:
        return range(self.lines[0], self.lines[1] + 1) if self.lines else range(0)

    @cached_property
    def _blame(self) -> lineage.Authorship:
        first, last = max(1, self._asked[0] - _AROUND), min(self.length, self._asked[-1] + _AROUND)
        return lineage.of_lines(self.txn.repo, self.path, first, last, self.seconds)

    @cached_property
    def _writers(self) -> list[Commit]:
        """Those of the lines themselves, and then the nearest."""
        if not self.lines:
            return []
        first, last = self.lines
        nearest = sorted(self._blame.commits, key=lambda line: (max(first - line, line - last, 0), line))
        hashes = list(dict.fromkeys(filter(None, map(self._blame.commits.get, nearest))))
        return list(commits.read(self.txn.repo, hashes[:_MOST_WRITERS]))

    @cached_property
    def _former_names(self) -> set[str]:
        return (self._blame.names if self.lines else self._changes.names) - {self.path}

    @cached_property
    def _moved(self) -> MovedFiles:
        return MovedFiles(self.txn.repo, dict.fromkeys(self._former_names, self.path))

    def _today(self, candidate: Candidate) -> Candidate:
        paths = dict.fromkeys(filter(None, map(self._moved.path_today, candidate.entry.paths)))
        return replace(candidate, entry=replace(candidate.entry, paths=list(paths)))

    @cached_property
    def _cited(self) -> tuple[str, ...]:
        """The commits that entries were made from, perhaps abbreviated. An imported rule only dates from its own."""
        imported = self.txn.index.imported()
        return tuple(hash_ for key, hash_ in self.txn.index.cited().items() if key not in imported)

    def _queued(self, hash_: str) -> list[Candidate]:
        queue = self.txn.queue
        return [queue.decided_with(one) for one in queue.from_commit(hash_) if one.origin == "commit"]

    def _is_known(self, hash_: str) -> bool:
        """As in `learn`, a decision on one of a commit's lessons stands for the whole commit."""
        return hash_.startswith(self._cited) or any(one.standing == "dismissed" for one in self._queued(hash_))

    def _is_nearby(self, one: Commit) -> bool:
        return one.hash not in map(self._blame.commits.get, self._asked)

    def _described(self, one: Commit) -> Writer:
        subject, body = message.split(commit.message_of(one))
        lessons = commit.examine(self.txn.repo, one, read_comments=False, anchor=False, undone=[]).candidates
        known = [*self._queued(one.hash), *(intake.recognise(self.txn, screen(lesson)) for lesson in lessons)]
        dismissed = any(candidate.standing == "dismissed" for candidate in known)
        says = ""
        if not (known or self._is_nearby(one) or one.hash.startswith(self._cited)):
            says = shorten(" ".join(sentence.text for sentence in message.prose(body)), 400)
        return Writer(
            commit=one.hash,
            date=utc_date(one.time),
            author=redact(printable(one.author_name)),
            subject="" if dismissed else subject,
            lines=sorted(line for line, hash_ in self._blame.commits.items() if hash_ == one.hash),
            nearby=self._is_nearby(one),
            says=says,
        )
