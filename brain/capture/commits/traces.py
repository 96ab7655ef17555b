"""What a commit has left in today's code: its lines, the comments beside them, and the names that it speaks of.

A lesson whose commit wrote a comment or a test is usually there to read, and one whose names are gone is usually spent.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from brain.capture.commits.commit_paths import identifiers, is_incidental, is_supporting
from brain.capture.commits.moved_files import MovedFiles
from brain.capture.commits.scoring.features import Features
from brain.code import passages
from brain.code.languages import language_of
from brain.code.restating import telling_stems
from brain.git import absent
from brain.git.diffs import FileChange
from brain.git.repo import Repo
from brain.model.encoding import decode_anyway
from brain.model.entry import Entry
from brain.model.recent import Recent
from brain.model.text import one_line

_MAX_FILE = 2_000_000  # bytes read of one file
_KEPT = 1_000_000  # characters of the files that stay in memory, where they take ten times as much
_SHORT_LINE = 12  # characters; a line this short would be found in any file
_ABOVE, _BELOW = 12, 3  # lines from a commit's own, within which a comment is beside it
_MAX_CHANGES = 40  # files of one commit that are read
_MAX_LINES = 400  # of those added to one file


class _File:
    """One file as it is today."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def flat(self) -> str:
        return one_line(self.text)

    @cached_property
    def folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each line that occurs once."""
        lines = [line.strip() for line in self.text.split("\n")]
        counts = Counter(lines)
        return {line: number for number, line in enumerate(lines, 1) if counts[line] == 1}

    def prose_beside(self, lines: list[str]) -> str:
        numbers = sorted({self.numbers[line] for line in lines if line in self.numbers})
        near = {number for own in numbers for number in range(own - _ABOVE, own + _BELOW + 1)}
        return " ".join(
            passage.text
            for passage in (self._passages if near else [])
            if not near.isdisjoint(range(passage.line, passage.line + len(passage.lines)))
        )

    @cached_property
    def _passages(self) -> list[passages.Passage]:
        return passages.of(self.path, self.text)


@dataclass(frozen=True)
class Traces:
    """Of one lesson's commit."""

    written: int  # the lines that it added to the lesson's files
    left: int  # of those, the ones that are still there
    measures: Features  # for the model that ranks lessons


class Tracer:
    def __init__(self, repo: Repo, moved: MovedFiles) -> None:
        self._repo = repo
        self._moved = moved
        self._file = Recent(self._read, lambda file: len(file.text), _KEPT)

    def _read(self, path: str) -> _File:
        file = self._repo.path(path)
        if absent.why(self._repo, path):
            return _File(path, decode_anyway(self._repo.blob(f"HEAD:{path}")[:_MAX_FILE]))
        if file.is_symlink() or not file.is_file():
            return _File(path, "")
        with file.open("rb") as stream:
            return _File(path, decode_anyway(stream.read(_MAX_FILE)))

    def of(self, entry: Entry, changes: Sequence[FileChange]) -> Traces:
        """`entry` has its paths as they were at the commit, whose diff is `changes`."""
        files = {path: self._file(now) for path in entry.paths if (now := self._moved.path_today(path))}
        own = {change.path: _long_lines(change) for change in changes if change.path in entry.paths}
        written = sum(map(len, own.values()))
        left = sum(one_line(line) in files[path].flat for path in own if path in files for line in own[path])
        names = [name.rpartition(".")[2].rpartition("::")[2] for name in identifiers(entry.text)]
        present = sum(any(name in file.text for file in files.values()) for name in names)
        beside = " ".join(files[path].prose_beside(own[path]) for path in own if path in files)
        stems = set(telling_stems(entry.text))
        unsaid = sum(not any(stem in file.folded for file in files.values()) for stem in stems)
        measures = {
            "words absent": unsaid / (len(stems) + 3) if files else 0.0,
            "lines left": math.log1p(left) / 3,
            "share left": (left + 0.5) / (written + 1),
            "none left": float(not left),
            "files gone": 1 - len(files) / len(entry.paths) if entry.paths else 1.0,
            "names gone": (len(names) - present) / (len(names) + 1),
            "names present": math.log1p(present) / 2,
            "only supporting files": float(all(map(is_supporting, entry.paths))),
            "no source file": float(not any(map(language_of, entry.paths))),
        }
        return Traces(written, left, measures | _of_prose("beside", beside, stems) | _of_diff(changes, stems))


def _long_lines(change: FileChange) -> list[str]:
    return [line.strip() for _, line in change.added if len(line.strip()) > _SHORT_LINE]


def _of_diff(changes: Sequence[FileChange], stems: set[str]) -> Features:
    """The shape of the change, and the words that it added to source, tests and documents."""
    prose: dict[str, list[str]] = {"source": [], "tests": [], "documents": []}
    for change in changes[:_MAX_CHANGES]:
        text = "\n".join(line for _, line in change.added[:_MAX_LINES])
        place = (
            "documents" if passages.is_document(change.path) else "tests" if is_supporting(change.path) else "source"
        )
        prose[place] += [passage.text for passage in passages.of(change.path, text)]
    source = [change for change in changes if not is_supporting(change.path) and not is_incidental(change.path)]
    added, removed = sum(len(change.added) for change in source), sum(len(change.removed) for change in source)
    measures = {
        "lines added": math.log1p(added) / 4,
        "lines removed": math.log1p(removed) / 4,
        "share removed": removed / (added + removed + 1),
        "files changed": math.log1p(len(changes)) / 2,
        "adds to tests": float(any(change.added and is_supporting(change.path) for change in changes)),
    }
    for place, said in prose.items():
        measures |= _of_prose(place, " ".join(said), stems)
    return measures


def _of_prose(place: str, text: str, stems: set[str]) -> Features:
    """How much is written in a place, and how much of the lesson is in it."""
    found = set(telling_stems(text[:20_000]))
    return {
        f"{place}: words": math.log1p(len(found)) / 4,
        f"{place}: shared": math.sqrt(len(found & stems) / (len(stems) + 3)),
    }
