"""A cache of folder listings for long-running processes, which is emptied when inotify reports a change.

inotify queues its event before the write returns, so a read that first drains the queue still matches the files.
It cannot see another machine's writes, so only folders on local file systems are watched, and only on Linux.
"""

import os
import threading
from collections.abc import Callable
from pathlib import Path

from brain.store.stamps import Packed, Status

Listed = tuple[list[str], list[Packed], list[str]]
_LOCAL = ("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay")


def _is_local(path: str) -> bool:
    """Whether the innermost mount that holds this path is a local file system."""
    mounts = [line.split()[1:3] for line in Path("/proc/self/mounts").read_text(errors="replace").splitlines()]
    around = [(point.replace("\\040", " ").rstrip("/") + "/", kind) for point, kind in mounts]
    nearest = sorted(
        (mount for mount in around if f"{os.path.realpath(path)}/".startswith(mount[0])), key=lambda m: len(m[0])
    )
    return bool(nearest) and nearest[-1][1] in _LOCAL


class Watcher:
    def __init__(self) -> None:
        from inotify_simple import INotify, flags, masks

        self._events = INotify()
        self._mask = masks.ALL_EVENTS & ~(flags.ACCESS | flags.OPEN | flags.CLOSE_NOWRITE)
        self._lock = threading.Lock()
        self._kept: dict[tuple[str, int, int], Listed] = {}

    def listed(self, path: str, list_it: Callable[[str], Listed]) -> Listed:
        """A folder's listing: the cached one if nothing has changed, or else a new one from `list_it`."""
        with self._lock:
            if self._events.read(timeout=0):
                self._kept.clear()
            folder = os.stat(path)
            key = (path, folder.st_dev, folder.st_ino)  # a parent may have been swapped for another
            if key in self._kept:
                return self._kept[key]
            watched = self._watch(path)  # first, so that a change during the listing is not missed
            listing = list_it(path)
            # A file with another hard link can be changed through that one, without any event in this folder.
            if watched and all(Status(*status).st_nlink == 1 for status in listing[1]):
                self._kept[key] = listing
            return listing

    def _watch(self, path: str) -> bool:
        try:
            return _is_local(path) and bool(self._events.add_watch(path, self._mask))
        except OSError:  # the user has run out of watches
            return False
