"""What the latest commits did to one file, hunk by hunk. A hook may ask for this, so it does without GitPython."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.git.process import records
from brain.git.repo import Repo

_MAX_COMMITS = 200
_MAX_OUTPUT = 3_000_000  # bytes
_LOG = (
    *("-c", "core.packedGitLimit=4m", "-c", "core.deltaBaseCacheLimit=4m"),  # each version is needed only for the next
    *("-c", "core.bigFileThreshold=2m", "-c", "diff.suppressBlankEmpty=false", "-c", "log.showRoot=false", "log"),
    *("--format=%x00%H", "--patch", "--unified=4", "--find-renames", f"--max-count={_MAX_COMMITS}"),
    *("--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature", "--no-follow", "--ignore-missing"),
)
_HEAD_FILES = ("logs/HEAD", "index", "HEAD", "reftable/tables.list")
_HUNK = rb"(?m)^@@ -(\d+)(?:,(\d+))? .*\n(?:[-+ \\].*\n)*"


class Hunk(NamedTuple):
    old_lines: range  # from 1
    patch: bytes  # with its `@@` line

    def side(self, sign: bytes) -> bytes:
        """Its lines before the commit, for `-`, or after it, for `+`."""
        return b"\n".join(row[1:] for row in self.patch.split(b"\n") if row[:1] in (b" ", sign))


class Step(NamedTuple):
    commit: str
    hunks: list[Hunk]


def since(repo: Repo, commit: str, names: Sequence[str], *, merges: bool = False) -> Iterator[Step]:
    """The commits after `commit` that changed a file with these names, newest first. Git may lack `commit`.

    With `merges`, a merge stands for all that it brought, which also shows what was lost in resolving its conflicts.
    """
    walk = ["--first-parent", "--diff-merges=first-parent"] if merges else ["--no-merges"]
    names = [name for name in names if name and "\0" not in name]
    if not names:
        return
    for record in records(repo.root, [*_LOG, *walk, "HEAD", *_after(commit), "--", *names], _MAX_OUTPUT):
        hash_, _, patch = record.partition(b"\n")
        if re.fullmatch(rb"[0-9a-f]{40,64}", hash_):
            hunks = [
                Hunk(range(int(found[1]), int(found[1]) + int(found[2] or 1)), found[0])
                for found in re.finditer(_HUNK, patch)
            ]
            yield Step(hash_.decode(), hunks)


def has_merges_since(repo: Repo, commit: str) -> bool:
    return bool(repo.ask("rev-list", "-1", "--merges", "--ignore-missing", "HEAD", *_after(commit), "--"))


def _after(commit: str) -> list[str]:
    return [f"^{commit}"] if re.fullmatch(r"[0-9a-fA-F]{7,64}", commit) else []


def head_stamp(repo: Repo) -> int:
    """When HEAD may last have moved, in nanoseconds. This starts no git."""
    latest = 0
    for name in _HEAD_FILES:
        with suppress(FileNotFoundError, NotADirectoryError):
            latest = max(latest, os.stat(os.path.join(repo.git_dir, name)).st_mtime_ns)
    return latest


def head_files(repo: Repo) -> list[Path]:
    """The files of which at least one changes when HEAD moves."""
    return [repo.git_dir / name for name in _HEAD_FILES]
