"""The lines that commits added, for many commits in one git call."""

import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from brain.git import patches
from brain.git.repo import Repo

MAX_FILES = 40  # of one commit; one with more is a sweep, whose other files say nothing about its lesson
_MAX_LINES = 3000  # of one commit
_MAX_TEXT = 10_000  # bytes of one file's patch
SHORTEST = 16  # bytes; a shorter line could have been written by any commit


class Added(NamedTuple):
    files: list[str]  # those that gained a line
    lines: list[int]  # the `checksum` of each added line


def checksum(line: bytes) -> int:
    return zlib.crc32(line.strip())


def by(repo: Repo, hashes: Iterable[str]) -> Iterator[tuple[str, Added]]:
    """Each of these commits that git has, with what it added. Raises `GitFailed` if a partial clone lacks a diff."""
    for commit, lines in patches.lines_of(repo, sorted(repo.existing(hashes))):
        yield commit, in_patch(lines)


def in_patch(lines: Iterable[bytes]) -> Added:
    added = Added([], [])
    for line in lines:
        if line[:1] != b"+":
            continue
        if line.startswith(b"+++ b/"):
            if len(added.files) < MAX_FILES:
                added.files.append(line[6:].rstrip(b"\t\n").decode(errors="replace"))
        elif len(added.lines) < _MAX_LINES and len(text := line[1:].strip()) >= SHORTEST:
            added.lines.append(checksum(text))
    return added


def texts_in(patch: bytes) -> dict[str, str]:
    """The start of what a patch adds to each file."""
    texts = {}
    for part in patch.split(b"\n+++ b/")[1 : MAX_FILES + 1]:
        path, *lines = part[:_MAX_TEXT].decode(errors="replace").split("\n")
        texts[path.rstrip("\t")] = "\n".join(line[1:] for line in lines if line.startswith("+"))
    return texts
