"""Having a copy of this process look at the entry files, while this one is still loading the library.

Every read begins by asking each file's status, which at 10,000 entries takes as long as all the imports. The copy only
ever saves that time: its answer is used once, and if it gives none, the files are looked at here.
"""

import os
from contextlib import suppress
from pathlib import Path

from brain import forks
from brain.model.entry import SCOPES
from brain.store.places import Places

_LARGE = 2_000_000  # bytes of index, or about 500 entries. For fewer, making the copy takes longer than the scan.

_started: dict[tuple[Path, ...], tuple[int, int]] = {}  # for some folders: the copy's id, and the pipe with its answer


def start(places: Places) -> None:
    with suppress(OSError):  # there is no index, or no more processes can be had
        if not _started and places.index.stat().st_size >= _LARGE and (os.cpu_count() or 1) > 1 and forks.are_safe():
            ours, theirs = os.pipe()
            with open(theirs, "wb", buffering=0) as pipe:
                _started[_folders(places)] = forks.start(lambda: pipe.write(b"%d" % _scan(places))), ours


def found(places: Places) -> int | None:
    """The `hash` of `entry_files.signature`, if a copy has looked at the files. It hashes as this process does."""
    if _folders(places) not in _started:
        return None
    copy, pipe = _started.pop(_folders(places))
    with open(pipe, "rb") as stream:
        answer = stream.read()
    forks.wait_for(copy)
    return int(answer) if answer else None


def _folders(places: Places) -> tuple[Path, ...]:
    return tuple(map(places.entries, SCOPES))


def _scan(places: Places) -> int:
    from brain.store import entry_files  # so that the copy is made sooner

    return hash(entry_files.signature(entry_files.scan_all(places)))
