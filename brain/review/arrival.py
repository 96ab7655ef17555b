"""Where an entry's code lives on, when its file or symbol has gone and git saw no rename.

The surest sign is its own lines. Failing that, it is a name that its commit brought in and its title speaks of, or a
passage that was written as the old one went, with much the same words.
"""

import math
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from brain.code import departure, marks
from brain.code.anchors import Finding
from brain.code.change import Change, is_code
from brain.code.departure import Cause
from brain.code.marks import Text
from brain.code.whereabouts import Whereabouts
from brain.model.entry import Entry
from brain.model.paths import is_test
from brain.model.words import last_part
from brain.review import erasure
from brain.store.places import FOLDER

_LINES = 0.6  # the share of its marks that must turn up
_SPOKEN = 0.75  # the share that must turn up of the old passage's words that the entry has too
_ALIKE = 0.5  # and of all that passage's words. Both shares go by rarity.
_PASSAGE, _NEW_PASSAGE = 12, 40  # lines
_MAX_GONE = 6  # files and symbols of one entry that are traced
_MAX_FILES = 8  # that are read for having the rarest words of its lines
_FEW_FILES = 3  # a name that more files have marks no place


class Arrival(NamedTuple):
    commit: str  # by which the code went
    moves: dict[str, str]  # for each file that it has left, the file that has it now


def of(where: Whereabouts, entry: Entry, gone: list[Finding], written: dict[str, set[int]]) -> Arrival | None:
    """None if no commit is known that took the code. `written` has the marks of each of the entry's files."""
    causes: dict[str, Cause] = {}
    for finding in gone[:_MAX_GONE]:
        path = finding.old if finding.field == "paths" else finding.old.rpartition("::")[0]
        if path not in causes and (cause := next(departure.of(where, entry, [finding]), None)):
            causes.setdefault(path or cause.path, cause)
    if not causes:
        return None
    moves = {}
    names = {last_part(finding.old) for finding in gone if finding.field == "symbols"}
    for path, cause in causes.items():
        now = where.now(path) or path
        search = _Search(where, entry, cause, written.get(now, set()))
        if new := search.by_lines() or search.by_name(names) or search.by_words():
            moves[now] = new
    return Arrival(next(iter(causes.values())).commit, moves)


class _Search:
    """For the code that one commit took out of one file."""

    def __init__(self, where: Whereabouts, entry: Entry, cause: Cause, written: set[int]) -> None:
        self.where, self.entry, self.path = where, entry, cause.path
        self.change: Change = departure.change_of(where.repo, cause.commit)
        file = next((file for file in self.change.files if file.old_path == cause.path), None)
        self.lines = file.before.split(b"\n") if file else []
        self.taken = [number for region in file.regions for number in region.old] if file else []
        self.stayed = written & Text(where.read(cause.path)).hashes
        self.went = written & file.went - self.stayed if file else set()
        found = file.was.lines_of(map(marks.Mark, self.went)) if file else {}
        self.own = {line - 1 for lines in found.values() for line in lines}

    def by_lines(self) -> str:
        if not self.went or 2 * len(self.went) < len(self.stayed):
            return ""
        others = (file for file in self.change.files if file.path != self.path and not self._only_tests_it(file.path))
        found = {file.path: self.went & file.came for file in others}
        if not self._is_most(found) and len(self.went) > 1:  # they may have been copied before they were deleted
            words = {token for number in self.own for token in marks.tokens(self.lines[number]) if token.isascii()}
            longest = [word.decode() for word in sorted(words, key=lambda word: (-len(word), word))[:3]]
            paths = self._having(longest)[:_MAX_FILES]
            found = {path: self.went & Text(self.where.read(path)).hashes for path in paths}
        return self._now(max(found, key=lambda path: len(found[path]))) if self._is_most(found) else ""

    def _is_most(self, found: dict[str, set[int]]) -> bool:
        return len(set().union(*found.values())) >= _LINES * len(self.went)

    def by_name(self, gone: set[str]) -> str:
        names = {name for name in erasure.names_in(self.entry.title) - gone if re.search(r"\w_\w|[a-z][A-Z]", name)}
        commit = self.entry.source.get("commit", "")
        if not names or self.stayed or not commit or not self.where.repo.commit_named(commit):
            return ""
        files = departure.change_of(self.where.repo, commit).files
        had = {token for file in files for token in marks.tokens(file.before)}
        brought = {token for file in files for token in marks.tokens(file.after)} - had
        wanted = brought.intersection(name.encode() for name in names)
        paths = self._having([name.decode() for name in sorted(wanted)])
        for path in paths if len(paths) <= _FEW_FILES else ():
            code = filter(is_code, map(bytes.strip, self.where.read(path).split(b"\n")))
            if wanted <= set(marks.tokens(b" ".join(code))):
                return path
        return ""

    def by_words(self) -> str:
        if not self.taken or len(self.stayed) > len(self.went):
            return ""
        said, title = erasure.said_by(self.entry)
        old = list(map(erasure.stems_of, self.lines))
        counts = Counter(word for words in old for word in words)

        def weight(words: frozenset[str]) -> float:
            return sum(math.log(1 + len(old) / counts[word]) for word in words)

        def around(number: int) -> frozenset[str]:
            return frozenset().union(*old[max(0, number - _PASSAGE // 2) : number + _PASSAGE // 2])

        passage = max(
            map(around, sorted(self.own) or self.taken), key=lambda one: weight(one & said) + weight(one & title)
        )
        spoken = passage & said
        if len(spoken) < 2 or not spoken & title:
            return ""
        alike = [
            (weight(passage & words), path)
            for path, words in self._new_passages(title & counts.keys())
            if spoken & title <= words and weight(spoken & words) >= _SPOKEN * weight(spoken)
        ]
        best, path = max(alike, default=(0, ""))
        return self._now(path) if best >= _ALIKE * weight(passage) else ""

    def _new_passages(self, needed: frozenset[str]) -> Iterator[tuple[str, frozenset[str]]]:
        """The words of what the commit wrote, in each file that has all the `needed` ones somewhere."""
        for file in self.change.files:
            if self._is_akin(file.path) and needed <= erasure.stems([file.after]):
                new = [erasure.stems_of(line) for region in file.regions for line in region.new_lines]
                for start in range(0, len(new), _PASSAGE):
                    yield file.path, frozenset().union(*new[start : start + _NEW_PASSAGE])

    def _having(self, words: list[str]) -> list[str]:
        """The files of its kind that have all these words."""
        if not words:
            return []
        patterns = [part for word in words for part in ("-e", word)]
        found = self.where.repo.ask("grep", "-z", "-l", "-I", "-w", "-F", "--no-color", "--all-match", *patterns, "--")
        return [path for path in (found or "").split("\0") if path and self._is_akin(path)]

    def _is_akin(self, path: str) -> bool:
        """A changelog or a manual speaks of the code too, but is not it."""
        is_same_kind = posixpath.splitext(path)[1] == posixpath.splitext(self.path)[1]
        is_other = path != self.path and not path.startswith(f"{FOLDER}/")
        return is_same_kind and is_other and not self._only_tests_it(path)

    def _only_tests_it(self, path: str) -> bool:
        """A test repeats the code's names and messages, also after the code has gone."""
        return is_test(path) and not is_test(self.path)

    def _now(self, path: str) -> str:
        return self.where.now(path) or ""
