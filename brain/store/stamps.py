"""Telling from a file's status that it has not changed."""

import os
from operator import attrgetter, itemgetter
from typing import NamedTuple

# A file may change twice within one tick of its file system's clock, and FAT's tick is two seconds.
_SETTLED_NS = 2_000_000_000


class Status(NamedTuple):
    """The parts of `os.stat_result` that we use."""

    st_mtime_ns: int
    st_ctime_ns: int
    st_size: int
    st_ino: int
    st_mode: int
    st_nlink: int


# A status as a plain tuple. Keeping thousands of `os.stat_result` takes a third as long again as asking for them.
Packed = tuple[int, int, int, int, int, int]
packed = attrgetter(*Status._fields)
mode_in = itemgetter(Status._fields.index("st_mode"))


def of(stat: os.stat_result | Status, now: int) -> str:
    """A string that changes whenever the file does, or an empty one if the file changed too recently to tell.

    `now` must have been taken before the status was read.
    """
    recent = abs(now - stat.st_ctime_ns) < _SETTLED_NS or abs(now - stat.st_mtime_ns) < _SETTLED_NS
    return "" if recent else f"{stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_size} {stat.st_ino}"
