"""Telling from a file's status that it has not changed."""

import os

# A file may change twice within one tick of its file system's clock, and FAT's tick is two seconds.
_SETTLED_NS = 2_000_000_000


def of(stat: os.stat_result, now: int) -> str:
    """Empty for a file that is too young for its status to prove anything. `now` is from before the status was read."""
    recent = abs(now - stat.st_ctime_ns) < _SETTLED_NS or abs(now - stat.st_mtime_ns) < _SETTLED_NS
    return "" if recent else f"{stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_size} {stat.st_ino}"
