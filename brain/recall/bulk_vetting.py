"""Checking many entries against the code: file by file, so that none is parsed twice, and on two cores.

The worker goes through the files from the other end and leaves its answers in the cache, where we meet them. So
nothing depends on it.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Self

from brain.capture.background import wake_worker
from brain.model.entry import Entry
from brain.model.errors import BrainError
from brain.recall.reading import opened
from brain.recall.vetting import Vetter
from brain.store import entry_files
from brain.store.places import Places

if TYPE_CHECKING:
    from subprocess import Popen

_COLD = 20  # answers that had to be worked out, which suggests that the rest will have to be too
_WORTH_SHARING = 200  # entries, which take longer to check than the worker takes to start


class BulkVetting:
    def __init__(self, vetter: Vetter, *, of_all: bool = False) -> None:
        """With `of_all`, every active entry will be checked, so the worker can start while the index is still built."""
        self._vetter, self._places = vetter, vetter.where.places
        self._worker: Popen[bytes] | None = None
        if of_all and not self._places.index.exists() and len(list(entry_files.every(self._places))) >= _WORTH_SHARING:
            self._share("--vet-files")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._worker:
            self._worker.kill()
            self._worker.wait()

    def marked(self, entries: list[Entry]) -> list[Entry]:
        """`Vetter.marked` for each."""
        left = len(entries)
        for group in _by_file(entries):
            if self._vetter.where.worked_out >= _COLD and left >= _WORTH_SHARING:
                self._share("--vet")
            _mark(self._vetter, group)
            left -= len(group)
        return list(map(self._vetter.marked, entries))

    def _share(self, job: str) -> None:
        with suppress(OSError):
            self._worker = self._worker or wake_worker(self._places, job)


def all_marked(vetter: Vetter, entries: list[Entry]) -> list[Entry]:
    with BulkVetting(vetter) as vetting:
        return vetting.marked(entries)


def workers_share(places: Places, *, from_files: bool) -> None:
    """With `from_files` it does without the index, which another process is building."""
    with opened(places) as (index, vetter):
        entries = _parsed(places) if from_files else index.load(index.keys(status="active"))
        for group in reversed(_by_file(entries)):
            _mark(vetter, group)


def _parsed(places: Places) -> Iterator[Entry]:
    for place, _ in entry_files.every(places):
        with suppress(BrainError):
            yield entry_files.parse(entry_files.read_bytes(places, *place), *place)


def _by_file(entries: Iterable[Entry]) -> list[list[Entry]]:
    """The entries in groups, by the first file that each is anchored in or names, in the order of those files."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault([*entry.anchors, *entry.paths, ""][0].partition("::")[0], []).append(entry)
    return [groups[path] for path in sorted(groups)]


def _mark(vetter: Vetter, group: list[Entry]) -> None:
    with vetter.where.together(name for entry in group for name in entry.symbols):
        for entry in group:
            vetter.marked(entry)
