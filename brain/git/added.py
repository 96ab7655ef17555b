"""The lines that commits added, for many commits in one git call."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brain.git.repo import Repo
from brain.git.streams import PLAIN, stream

MAX_FILES = 40  # of one commit; one with more is a sweep, whose other files say nothing about its lesson
_MAX_LINES = 3000  # of one commit
SHORTEST = 16  # bytes; a shorter line could have been written by any commit


class Added(NamedTuple):
    files: list[str]  # those that gained a line
    lines: list[int]  # the `checksum` of each added line


def checksum(line: bytes) -> int:
    return zlib.crc32(line.strip())


def by(repo: Repo, hashes: Iterable[str]) -> Iterator[tuple[str, Added]]:
    """Each of these commits that git has, with what it added. Raises `GitFailed` if a partial clone lacks a diff."""
    known = sorted(repo.existing(hashes))
    if not known:
        return
    shape = ("--format=%x01%H", "--patch", "--unified=0", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/")
    which = ("--no-walk=unsorted", "--stdin", "--diff-merges=first-parent", "--submodule=short")
    with stream(repo, "log", *PLAIN, *shape, *which, stdin="\n".join(known) + "\n") as out:
        commit, added = "", Added([], [])
        for line in out:
            if line.startswith(b"\x01"):
                if commit:
                    yield commit, added
                commit, added = line[1:].strip().decode(), Added([], [])
            elif line.startswith(b"+++ b/"):
                if len(added.files) < MAX_FILES:
                    added.files.append(line[6:].rstrip(b"\t\n").decode(errors="replace"))
            elif line.startswith(b"+") and len(added.lines) < _MAX_LINES and len(line[1:].strip()) >= SHORTEST:
                added.lines.append(checksum(line[1:]))
    if commit:
        yield commit, added
