"""A file before and after one commit. A hook may ask for this, so it does without GitPython and unidiff."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from brain.git import absent
from brain.git.process import start_of_output
from brain.git.repo import Repo

_MAX_OUTPUT = 3_000_000  # bytes read of one answer from git
# What comes of these diffs is stored in entries, so nobody's settings may change them.
_DIFF = (
    *("-c", "core.bigFileThreshold=2m", "-c", "diff.suppressBlankEmpty=false"),
    *("diff-tree", "-r", "--no-commit-id", "--diff-merges=first-parent", "--find-renames", "-l200"),
    *("--diff-algorithm=myers", "--indent-heuristic", "--no-ext-diff", "--no-textconv", "--no-color"),
)


class Versions(NamedTuple):
    before: list[bytes]  # lines
    after: list[bytes]
    hunks: list[tuple[range, range]]  # each run of changed lines, from 0: in `before`, and in `after`


def files_of(repo: Repo, commit: str, *, deleted: bool = False) -> dict[str, str]:
    """The files that a commit added or changed, or else those that it `deleted`, each with its name before.

    There are none if git lacks the commit or its parent. At the edge of a shallow clone, every line would seem new.
    """
    if not re.fullmatch(r"[0-9a-fA-F]{7,64}", commit):
        return {}
    out = _diff(repo, "--name-status", "-z", commit, "--")
    fields = iter(out.decode(errors="replace").split("\0"))
    found = {}
    for status in fields:
        old = next(fields, "")
        new = next(fields, "") if status.startswith("R") else old
        if new and (status == "D") == deleted:
            found[new] = old
    return found


def of(repo: Repo, commit: str, path: str, old_path: str) -> Versions:
    """Both versions of one of `files_of`. They are empty for a file that is binary or too large."""
    out = _diff(repo, "--patch", "--unified=1000000", commit, "--", path, old_path)
    found = Versions([], [], [])
    if len(out) == _MAX_OUTPUT:
        return found
    start = (0, 0)
    for row in [*_rows(out), b" "]:
        if row[:1] == b" ":
            end = (len(found.before), len(found.after))
            if end != start:
                found.hunks.append((range(start[0], end[0]), range(start[1], end[1])))
            start = (end[0] + 1, end[1] + 1)
        if row[:1] != b"+":
            found.before.append(row[1:])
        if row[:1] != b"-":
            found.after.append(row[1:])
    return found


def _diff(repo: Repo, *args: str) -> bytes:
    # In a large repository, half of git's time goes on reading its index. It needs that only for the attributes that
    # a sparse checkout has left off the disk.
    index = None if absent.is_sparse(repo) else repo.git_dir / "no-such-index"
    return start_of_output(repo.root, [*_DIFF, *args], _MAX_OUTPUT, index=index)


def _rows(patch: bytes) -> Iterator[bytes]:
    """The lines of a patch's one hunk, each with its sign."""
    body = patch.partition(b"\n@@ ")[2].partition(b"\ndiff --git ")[0]
    return (row for row in body.split(b"\n")[1:] if row[:1] in (b" ", b"+", b"-"))
