"""The patches of many commits, without context lines, from one git call. Lock files are left out."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from brain.git.process import GitFailed
from brain.git.repo import Repo
from brain.git.streams import PLAIN, stream

SHAPE = (
    *("--patch", "--unified=0", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/"),
    *("--diff-merges=first-parent", "--submodule=short"),
    "--abbrev=12",  # or git counts all its objects to choose a length, each time
)
LOCK_FILES = ("*.lock", "*-lock.json", "*-lock.yaml")  # they hold no lesson, and are slow to compare
MAX_DIFF = 2_000_000  # bytes read of one commit's diff; the files beyond that are left out


class Patch(NamedTuple):
    text: bytes
    is_whole: bool

    @classmethod
    def cut(cls, text: bytes) -> "Patch":
        """The files that lie within `MAX_DIFF`. One that was cut short would not parse."""
        if len(text) < MAX_DIFF:
            return cls(text, is_whole=True)
        return cls(text[: text.rfind(b"\ndiff --git ", 0, MAX_DIFF) + 1], is_whole=False)


def lines_of(repo: Repo, hashes: Sequence[str]) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each commit in turn, with its patch's lines as they come. Raises `GitFailed` if a partial clone lacks a diff."""
    if not hashes:
        return
    commit = ""

    def owner(line: bytes) -> str:
        nonlocal commit
        if line.startswith(b"\x01"):
            commit = line[1:].strip().decode()
        return commit

    which = ("--no-walk=unsorted", "--stdin", "--format=%x01%H")
    # The two options keep a commit that changes nothing but lock files.
    files = ("--sparse", "--full-history", "--", *(f":(exclude,glob)**/{name}" for name in LOCK_FILES))
    given = "\n".join(hashes) + "\n"
    with stream(repo, "--no-literal-pathspecs", "log", *PLAIN, *SHAPE, *which, *files, stdin=given) as out:
        for hash_, lines in groupby(out, key=owner):
            yield hash_, islice(lines, 1, None)  # the first has the hash


def of(repo: Repo, hashes: Sequence[str]) -> list[Patch]:
    """Each commit's patch, in order. It is empty and not whole where a partial clone lacks the blobs."""
    try:
        return [Patch.cut(_start(lines).lstrip(b"\n")) for _, lines in lines_of(repo, hashes)]
    except GitFailed:
        if len(hashes) == 1:
            return [Patch(b"", is_whole=False)]
        return [patch for hash_ in hashes for patch in of(repo, [hash_])]


def _start(lines: Iterator[bytes]) -> bytes:
    text = bytearray()
    for line in lines:
        text += line
        if len(text) > MAX_DIFF:
            break
    return bytes(text)
