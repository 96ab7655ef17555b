"""Choosing the best of a whole history: lessons about code that is still there, which that code does not tell."""

import heapq
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import chain

from brain.capture.commits import comments, commit, scan, undoing, unseen
from brain.capture.commits.commit_paths import is_incidental
from brain.capture.commits.moved_files import MovedFiles
from brain.capture.commits.standing import Dropped, Examiner, Standing, Stated
from brain.capture.second_process import SecondProcess, Shared, batches, shrinking_batches
from brain.git import commits, diffs
from brain.git.commits import Commit
from brain.git.repo import Repo
from brain.model.candidate import Candidate
from brain.model.paths import covers
from brain.review import spread
from brain.review.spread import Ranked
from brain.store.places import Places
from brain.store.read_commits import ReadCommits

_CHURN_WINDOW = 500  # how many of the latest commits are counted to see how often a file changes
_SHORTLIST = 10  # commits looked at in one round, for each candidate wanted
_ROUNDS = 2  # spent looking for lessons that the code does not state
_SPARE = 2  # commits kept for each candidate wanted, so that the batch can be varied
_MAX_COMMENTED_FILES = 200  # files read for marked comments; each costs a `git blame`
_EXAMINED, _MEASURED = 8, 4  # the fewest commits, and the lessons, that one process is given at a time


@dataclass
class _Round:
    shortlist: list[str]  # the commits that it looks at, the most promising first
    standing: list[Standing] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # commits that were not examined, as the code states their lessons
    kept: set[str] = field(default_factory=set)  # commits that gave the batch a lesson


@dataclass
class _Batch:
    wanted: int
    is_undecided: Callable[[Candidate], bool]
    marked_comments: Callable[[], list[Candidate]]  # waits for the second process

    @cached_property
    def lessons(self) -> list[Ranked]:
        """To choose from. Each round adds to them."""
        return [Ranked(scan.MARKED, candidate) for candidate in self.marked_comments()]

    def commits(self, *, stated: bool) -> int:
        """How many commits its lessons come from, with or without the `stated` ones."""
        return len({one.commit for one in self.lessons if stated or not one.candidate.stated})

    def is_final(self, rank: float) -> bool:
        """Whether no lesson that ranks below `rank`, or that the code states, could change the choice."""
        return self.commits(stated=False) >= self.wanted and spread.is_final(self.lessons, self.wanted, rank)


class Chooser:
    """Ranks a history's commits, by how much their lessons matter to the code as it is today. `read` comes first."""

    def __init__(self, places: Places, hashes: Sequence[str], paths: Sequence[str], second: SecondProcess) -> None:
        self.dropped: list[Dropped] = []
        # `Standing.changes` of each lesson that may be picked, by its quote
        self.changes: dict[str, list[diffs.FileChange]] = {}
        self._places = places
        self._hashes = hashes  # newest first
        self._place = {hash_: number for number, hash_ in enumerate(hashes)}
        self._second = second
        self._churn = cache(second.later(partial(_churn, places.repo)))
        self._comments = second.later(partial(_marked_comments, places.repo, paths))

    def read(self, store: ReadCommits, progress: Callable[[int, int], None]) -> int:
        """Score the messages that have not been scored before. Returns how many that was."""
        read, self._lessons = scan.scan(self._places.repo, self._hashes, store, progress, self._second)
        rows = [row for row in store.worthwhile() if row.hash in self._place]
        rows.sort(key=lambda row: (-row.score, self._place[row.hash]))
        self._promising = [row.hash for row in rows if row.score]
        reverts = [row for row in rows if row.undoes]
        self._examiner: Shared[Examiner] = self._second.share(partial(Examiner, self._places, self._hashes, reverts))
        return read

    def best(self, wanted: int, is_undecided: Callable[[Candidate], bool], cited: set[str]) -> list[Candidate]:
        """A varied batch of the best undecided candidates, from commits that are not `cited`."""
        marked = self._examiner.later(Examiner.marked, list(self._standing_comments(is_undecided)))
        batch = _Batch(wanted, is_undecided, marked)
        order = [hash_ for hash_ in self._promising if hash_ not in cited]
        put_off: list[_Round] = []  # rounds whose stated lessons have not been needed yet
        for number, shortlist in enumerate(batches(order, max(wanted, 30) * _SHORTLIST), 1):
            put_off.append(round_ := _Round(shortlist))
            self._examine(round_, shortlist, skip_stated=True)
            self._keep(batch, round_, stated=False)
            if batch.is_final(0):
                return spread.batch(batch.lessons, wanted)
            # Some projects write every lesson down. There we stop looking, and make up the batch with stated ones.
            if number >= _ROUNDS or batch.commits(stated=False) >= wanted:
                self._keep_stated(batch, put_off)
                if batch.commits(stated=True) >= wanted:
                    break
        self._keep_stated(batch, put_off)
        return spread.batch(batch.lessons, wanted)

    def _standing_comments(self, is_undecided: Callable[[Candidate], bool]) -> Iterator[Candidate]:
        for one, candidate in self._comments():
            if one.hash in self._place and is_undecided(candidate):
                if how := self._examiner.own.how_undone(candidate):
                    self.dropped.append(Dropped(one, how))
                else:
                    yield candidate

    def _examine(self, round_: _Round, hashes: list[str], *, skip_stated: bool) -> None:
        """Add these commits' lessons to a round, other than those that later commits undid, which go to `dropped`."""
        # Commits on the same files go together, in order. Then one process reads the words of those files, once, and
        # git reads the diffs more quickly, as it stores one version of a file by the next.
        halves = batches(sorted(hashes, key=self._place.__getitem__), len(hashes) // 2 + 1)
        read = chain.from_iterable(self._second.map(partial(_read, self._places.repo), halves))
        neighbours = sorted(read, key=_last_file)
        asked = shrinking_batches([(one, self._lessons.get(one.hash, [])) for one in neighbours], _EXAMINED)
        answers = self._examiner.map(partial(Examiner.examined, skip_stated=skip_stated), asked)
        number = {hash_: number for number, hash_ in enumerate(round_.shortlist)}
        found = sorted(chain(round_.standing, *answers), key=lambda one: number[one.commit.hash])
        self.dropped += [one for one in found if isinstance(one, Dropped)]
        round_.standing = [one for one in found if isinstance(one, Standing)]
        round_.skipped = [one.commit.hash for one in found if isinstance(one, Stated)]

    def _keep_stated(self, batch: _Batch, put_off: list[_Round]) -> None:
        while put_off:
            round_ = put_off.pop(0)
            if len(round_.kept) < batch.wanted * _SPARE:
                self._examine(round_, round_.skipped, skip_stated=False)
                self._keep(batch, round_, stated=True)

    def _keep(self, batch: _Batch, round_: _Round, *, stated: bool) -> None:
        """Add a round's best lessons that are undecided and not undone, until the batch has enough to choose from."""
        for one, how_undone in self._examiner.map(Examiner.vetted, self._by_rank(round_.standing, stated=stated)):
            if not batch.is_undecided(one.candidate):
                continue
            if how_undone:
                self.dropped.append(Dropped(one.commit, how_undone))
                continue
            rank = _rank(one, self._churn())
            batch.lessons.append(Ranked(rank, one.candidate))
            self.changes[one.candidate.quote] = one.changes
            round_.kept.add(one.commit.hash)
            if len(round_.kept) >= batch.wanted * _SPARE or (not stated and batch.is_final(rank)):
                return

    def _by_rank(self, lessons: list[Standing], *, stated: bool) -> Iterator[Standing]:
        """Those of the lessons that the code states, or else those that it does not. The best come first.

        Searching the code is slow, and adds little to a rank. So lessons are measured in order of the most that they
        can reach, and each is given as soon as no unmeasured one can pass it. The caller seldom asks for them all.
        """
        most = [_rank(one._replace(nearness=unseen.best_nearness()), self._churn()) for one in lessons]
        unmeasured = deque(sorted(range(len(lessons)), key=lambda number: -most[number]))
        asked = batches([lessons[number] for number in unmeasured], _MEASURED)
        heap: list[tuple[float, int, Standing]] = []
        for one in chain.from_iterable(self._examiner.map(Examiner.measured, asked)):
            number = unmeasured.popleft()
            if bool(one.candidate.stated) == stated:
                heapq.heappush(heap, (-_rank(one, self._churn()), number, one))
            while heap and (not unmeasured or -heap[0][0] > most[unmeasured[0]]):
                yield heapq.heappop(heap)[-1]


class PathChooser:
    """Ranks the commits of one path while a person waits. It stores nothing, and reads no other part of the history."""

    def __init__(self, places: Places, hashes: Sequence[str], moved: MovedFiles) -> None:
        self._repo = places.repo
        self._rows = [scan.score(one)[0] for one in commits.read(self._repo, hashes, files=False)]
        self._examiner = Examiner(places, hashes, [row for row in self._rows if row.undoes], moved)
        self._examiner.today = undoing.Today(self._repo, hashes)

    def by_promise(self) -> list[str]:
        """The commits whose messages teach something, the best first."""
        return [row.hash for row in sorted(self._rows, key=lambda row: -row.score) if row.score]

    def ranked(self, one: Commit) -> list[Ranked]:
        """Its lessons, unless later commits undid them."""
        found = self._examiner.of_commit(one, commit.changes_of(self._repo, one))
        return [Ranked(_rank(lesson, {}), lesson.completed()) for lesson in found if isinstance(lesson, Standing)]


def _read(repo: Repo, hashes: list[str]) -> list[Commit]:
    return list(commits.read(repo, hashes))


def _last_file(one: Commit) -> str:
    """Change notes and documents tend to sort first, and the code last."""
    return max((path for path in one.files if not is_incidental(path)), default="")


def _rank(one: Standing, churn: dict[str, float]) -> float:
    """A lesson counts for a little more if its files change often."""
    chance = unseen.chance(one.features(one.promise)) + scan.bonus(one.lesson)
    busiest = max((churn.get(path, 0.0) for path in one.candidate.entry.paths), default=0.0)
    return max(scan.LEAST, chance) * (0.9 + 0.1 * busiest)


def _churn(repo: Repo) -> dict[str, float]:
    """From 0 for a file that nobody touches to 1 for the most changed."""
    counts = commits.times_changed(repo, _CHURN_WINDOW)
    most = max((count for path, count in counts.items() if not is_incidental(path)), default=1)
    return {path: min(1.0, math.log1p(count) / math.log1p(most)) for path, count in counts.items()}


def _marked_comments(repo: Repo, paths: Sequence[str]) -> list[tuple[Commit, Candidate]]:
    """The `WHY:` comments that are still in the code, each with the commit that wrote it."""
    found = []
    files = [path for path in comments.files_with_markers(repo) if not paths or any(covers(one, path) for one in paths)]
    for path in files[:_MAX_COMMENTED_FILES]:
        data = repo.blob(f"HEAD:{path}")
        whole = diffs.FileChange(path, list(enumerate(data.decode(errors="replace").split("\n"), 1)), [])
        marked = [one for one in comments.find([whole], lambda name: repo.blob(f"HEAD:{name}")) if one.lesson.marked]
        written = repo.blame(path, "HEAD") if marked else []
        for comment in marked:
            if comment.first <= len(written) and (by := written[comment.first - 1]):
                [one] = commits.read(repo, [by[0]], files=False)
                found.append((one, commit.from_comment(one, comment)))
    return found
