"""Finding where today's code already states a candidate's lesson. This ranks and informs; it never discards."""

import hashlib
import os
import posixpath
import re
import time
from bisect import bisect_left
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse, islice

from brain.code import passages
from brain.code.restating import Claim, Prose
from brain.git import added
from brain.git.process import GitFailed
from brain.git.repo import Repo
from brain.model.candidate import Candidate, Statement
from brain.model.encoding import decode_anyway
from brain.model.paths import with_folders
from brain.model.recent import Recent
from brain.review import conflicts
from brain.store import stamps
from brain.store.places import FOLDER, Places
from brain.store.statements import Reading, Statements

_MAX_FILE = 2_000_000  # bytes read of one file
_MAX_COMMITS = 3  # of one candidate
_MAX_CHANGE_LOGS = 12
_AT_ONCE = 500  # candidates whose readings, one for each of their files, are in memory together
_SMALL_FOLDER = 30  # files; in a larger folder, a search is slow and some comment matches by chance
_RETOLD = 3  # stems of a lesson, from which what its commit wrote may retell it
_KEPT = 2_000_000  # bytes of passages that stay in memory, for `learn`, which asks several times

_NOT_READ = re.compile(
    rf"^{re.escape(FOLDER)}/|(?:^|/)(?:vendor|node_modules|__snapshots__|testdata|fixtures)/"
    r"|(?:\.lockb?|-lock\.yaml|\.sum|\.snap|\.min\.js|\.map|\.jsonl?|\.svg|\.csv|\.po)$"
)
_GUIDES = ("README.md", "README.rst", "CONTRIBUTING.md", "CONTRIBUTING.rst", "AGENTS.md", "CLAUDE.md")


class Finder:
    """Looks in the work tree's tracked files. A file is read again only when it has changed."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._tree = _Tree(places.repo)
        self._prose = Recent(self._read_prose, lambda prose: prose.size, _KEPT)

    def _read_prose(self, path: str) -> Prose:
        return Prose(path, self._tree.text(path))

    def marked(self, candidates: list[Candidate]) -> list[Candidate]:
        """The candidates, each with the place that states it best, if any does."""
        batches = (candidates[start : start + _AT_ONCE] for start in range(0, len(candidates), _AT_ONCE))
        return [candidate for batch in batches for candidate, _ in self.measured(batch)]

    def measured(self, candidates: list[Candidate]) -> list[tuple[Candidate, float]]:
        """Like `marked`, with how near the code comes to stating each: from 0, to 1 if it does."""
        keys = [_key(candidate) if _is_a_lesson(candidate) else "" for candidate in candidates]
        lessons = {key: candidate for key, candidate in zip(keys, candidates, strict=True) if key}
        best: dict[str, Reading] = {}
        if lessons:
            with Statements(self._places) as store:
                readings = self._readings(store, lessons)
            best = {one.lesson: one for one in sorted(readings, key=lambda one: (one.strength, one.path))}
        measured = []
        for key, candidate in zip(keys, candidates, strict=True):
            reading = best.get(key, Reading(key, "", ""))
            if candidate.origin == "file" and reading.words and conflicts.with_text(candidate.entry, reading.words):
                reading = Reading(key, "", "")  # an opposite rule has all the same words
            stated = Statement(reading.path, reading.line, reading.words) if reading.words else None
            marked = candidate if stated == candidate.stated else replace(candidate, stated=stated)
            measured.append((marked, min(1.0, reading.strength)))
        return measured

    def is_stated_by_commit(self, candidate: Candidate, wrote: added.Added, texts: dict[str, str]) -> bool:
        """Whether a file states a commit's lesson, of those to which the commit added some of its words.

        That is where most stated lessons are, so this spares `marked` most of its search. `texts` are what it added.
        """
        if not _is_a_lesson(candidate):
            return False
        entry = candidate.entry
        claim = Claim.of(entry.title, entry.body, set(wrote.lines), ruled_out=entry.state == "rejected")
        shared = {}
        for path in wrote.files:
            if path in self._tree.tracked and self._tree.today(path):
                said = " ".join(passage.text for passage in passages.of(path, texts.get(path, ""))).casefold()
                shared[path] = sum(stem in said for stem in claim.stems)
        likely = [path for path in shared if shared[path] >= _RETOLD]
        likely.sort(key=lambda path: self._tree.size(path) / shared[path] ** 3)  # one is enough, so try a short one
        return any(self._prose(path).states(claim) for path in likely)

    def remember(self, commits: dict[str, added.Added]) -> None:
        """Take what commits added from a caller that has read their diffs."""
        with Statements(self._places) as store:
            store.add_commits(commits)

    def _readings(self, store: Statements, lessons: dict[str, Candidate]) -> list[Reading]:
        """What each lesson's files say of it."""
        touched = self._touched(store, {hash_ for one in lessons.values() for hash_ in one.commits[:_MAX_COMMITS]})
        known = store.readings(lessons)
        readings = []
        unread = defaultdict(list)
        for key, candidate in lessons.items():
            for path in self._files(candidate, touched):
                reading = known.get((key, path))
                if reading and reading.stamp and reading.stamp == self._tree.stamp(path):
                    readings.append(reading)
                else:
                    unread[path].append(key)
        claims = {key: _claim(store, lessons[key]) for key in {key for keys in unread.values() for key in keys}}
        fresh = []
        for path, keys in unread.items():
            stamp = self._tree.stamp(path)
            prose = self._prose(path)
            fresh += [Reading(key, path, stamp, *prose.closest(claims[key])) for key in keys]
        store.add_readings(fresh)
        return readings + fresh

    def _touched(self, store: Statements, commits: set[str]) -> dict[str, list[str]]:
        """The files that each commit added to."""
        touched = store.files_of(commits)
        new = {}
        with suppress(GitFailed):  # a partial clone lacks old diffs; a candidate's own paths are still read
            for hash_, lines in added.by(self._places.repo, commits - touched.keys()):
                new[hash_] = lines
        store.add_commits(new)
        return touched | {hash_: lines.files for hash_, lines in new.items()}

    def _files(self, candidate: Candidate, touched: dict[str, list[str]]) -> set[str]:
        """Where a lesson is likely to be stated: in the files that it is about, and in those of its commits."""
        source = candidate.entry.source.get("file", "")
        named = [*candidate.entry.paths, source]
        for hash_ in candidate.commits[:_MAX_COMMITS]:
            named += touched.get(hash_, [])
        if not candidate.traits.quotes_a_commit and candidate.origin != "file":
            named += [guide for guide in _GUIDES if guide in self._tree.tracked]
        files = {now for path in named for now in self._tree.today(path)}
        if any(map(self._tree.was_a_note, named)):
            files.update(self._tree.change_logs_for(named))
        if candidate.origin == "file":
            return files - {source.get("file") for source in (candidate.entry.source, *candidate.evidence)}
        return files


def _is_a_lesson(candidate: Candidate) -> bool:
    """A change to an entry, a plan, or what a person adds outright is not ranked by what the code says."""
    return candidate.is_new and candidate.origin not in ("person", "sweep") and candidate.entry.kind != "plan"


def _key(candidate: Candidate) -> str:
    """A hash of all that decides where a lesson is stated, other than the files. An edit would not change the id."""
    entry = candidate.entry
    parts = [candidate.origin, entry.title, entry.body, entry.state or "", entry.source.get("file", "")]
    parts += [*entry.paths, *candidate.commits[:_MAX_COMMITS]]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:16]


def _claim(store: Statements, candidate: Candidate) -> Claim:
    entry = candidate.entry
    written = store.lines_of(candidate.commits[:_MAX_COMMITS])
    return Claim.of(entry.title, entry.body, written, ruled_out=entry.state == "rejected")


class _Tree:
    """The work tree's tracked files, each asked about once."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._stamps: dict[str, str] = {}
        self._today: dict[str, list[str]] = {}

    @cached_property
    def tracked(self) -> set[str]:
        return set(self._repo.files())

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in self.tracked:
            names[posixpath.basename(path)].append(path)
        return names

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.tracked)

    def _inside(self, folder: str) -> list[str]:
        """The files that are worth reading in a folder, at any depth, up to one more than a small folder has."""
        first, end = (bisect_left(self._in_order, folder + after) for after in "/0")  # `0` is the character after `/`
        return list(islice(filterfalse(_NOT_READ.search, self._in_order[first:end]), _SMALL_FOLDER + 1))

    @cached_property
    def _change_logs(self) -> list[str]:
        """The largest first: where there is one for each version, those hold the most notes."""
        names = filter(passages.is_change_log, filter(passages.CHANGE_LOG.match, self._by_name))
        paths = (path for name in names for path in self._by_name[name] if not _NOT_READ.search(path))
        return sorted(paths, key=lambda path: (-self.size(path), path))

    def size(self, path: str) -> int:
        try:
            return os.lstat(self._repo.path(path)).st_size
        except OSError:
            return 0

    def today(self, path: str) -> list[str]:
        """The files to read for what was once written in this one."""
        if path not in self._today:
            self._today[path] = [now for now in self._successors(path) if not _NOT_READ.search(now)]
        return self._today[path]

    def _successors(self, path: str) -> list[str]:
        if not path:
            return []
        if path in self.tracked:
            return [path]
        if os.path.isdir(self._repo.path(path)) and (inside := self._inside(path.rstrip("/"))):
            return inside if len(inside) <= _SMALL_FOLDER else []
        if self.was_a_note(path):
            return []
        namesakes = self._by_name.get(posixpath.basename(path), [])
        return namesakes if len(namesakes) == 1 else []

    def was_a_note(self, path: str) -> bool:
        """Whether it was a note on one change, which a release has since gathered into a change log."""
        return path not in self.tracked and bool(passages.CHANGE_LOG.search(path)) and passages.is_document(path)

    def change_logs_for(self, paths: list[str]) -> list[str]:
        """Those in the folders above the paths, as each package of a monorepo has its own. Failing that, any."""
        folders = {folder for path in paths for folder in with_folders(path)}
        above = [log for log in self._change_logs if (posixpath.dirname(log) or ".") in folders]
        is_a_package = any("/" in log for log in above)  # or the one at the top may only point to others
        return (above if is_a_package else self._change_logs)[:_MAX_CHANGE_LOGS]

    def stamp(self, path: str) -> str:
        if path not in self._stamps:
            now = time.time_ns()
            try:
                self._stamps[path] = stamps.of(os.lstat(self._repo.path(path)), now)
            except OSError:
                self._stamps[path] = "gone"
        return self._stamps[path]

    def text(self, path: str) -> str:
        """A file's text; nothing for one that is binary, unreadable or outside the repository."""
        file = self._repo.path(path)
        data = b""
        with suppress(OSError):
            if not file.is_symlink() and self._repo.has_file(file):
                with file.open("rb") as stream:
                    data = stream.read(_MAX_FILE)
        return "" if b"\0" in data else decode_anyway(data)
