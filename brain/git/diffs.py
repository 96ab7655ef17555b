"""What commits, ranges and the work tree change."""

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from brain.git.commits import Commit, resolve
from brain.git.patches import MAX_DIFF, SHAPE, Patch
from brain.git.process import GitFailed
from brain.git.repo import Repo
from brain.git.streams import PLAIN, stream
from brain.model.errors import BrainError

MAX_CHECKED = 20_000_000  # bytes of a diff that `difference` reads; a larger one is an error


@dataclass(frozen=True)
class FileChange:
    path: str
    added: list[tuple[int, str]]  # line number and text
    removed: list[str]
    spans: list[tuple[int, int]] = field(default_factory=list)  # each hunk's first and last line in the new file
    binary: bool = False


def _touching(pattern: str) -> list[str]:
    return ["--regexp-ignore-case", f"-G{pattern}"] if pattern else []


def with_lines(repo: Repo, hashes: Sequence[str], pattern: str) -> set[str]:
    """Those of the commits that add or remove a line which matches an extended regular expression."""
    options = ("--no-walk=unsorted", "--stdin", "--no-merges", "--format=%H", *PLAIN, *_touching(pattern))
    try:
        with stream(repo, "log", *options, stdin="\n".join(hashes) + "\n") as out:
            return set(out.read().decode().split())
    except GitFailed as error:
        if "over limit" not in error.message:
            raise
        return set(hashes)  # git gave up on a huge file, so any of the commits may match


def changes(repo: Repo, commit: Commit, pattern: str = "") -> list[FileChange]:
    """What a commit added and removed, in all its files or those with a matching line. It stops at `MAX_DIFF`."""
    which = ("--no-walk", "--format=", *_touching(pattern), commit.hash, "--")
    with stream(repo, "log", *PLAIN, *SHAPE, *which) as out:
        patch = out.read(MAX_DIFF)
    return parsed(Patch.cut(patch).text)


def difference(
    repo: Repo, revisions: str | None, *, staged: bool = False, is_text: Callable[[str], object] = lambda _: False
) -> list[FileChange]:
    """What a commit or a range changes; or else what is staged, or all that is not committed.

    A file that `is_text` is read even where an attribute tells git that it is binary.
    """
    if revisions:
        hashes = resolve(repo, revisions)
        if ".." not in revisions:
            parent = repo.commit_named(f"{hashes[0]}^") or repo.run("hash-object", "-t", "tree", "--stdin")
            between = [parent, hashes[0]]
        else:  # from where they parted, as a pull request shows it
            between = [re.sub(r"\.{2,3}", "...", revisions)]
    else:
        between = ["--cached"] if staged else [repo.head() or repo.run("hash-object", "-t", "tree", "--stdin")]
    found = _diff(repo, *between, "--")
    hidden = [change.path for change in found if change.binary and is_text(change.path)]
    if not hidden:
        return found
    others = [change for change in found if change.path not in hidden]
    return others + _diff(repo, "--text", *between, "--", *hidden)


def patch(repo: Repo, commit: str, first: Sequence[str], most: int) -> str:
    """A commit's diff as text to read. The files in `first` come first, and it is cut after `most` bytes."""
    shape = (
        "--format=",
        "--diff-merges=first-parent",
        "--unified=2",
        "--src-prefix=a/",
        "--dst-prefix=b/",
    )
    with tempfile.TemporaryDirectory() as folder:
        order = Path(folder, "order")
        order.write_text("\n".join(first), encoding="utf-8")
        with stream(repo, "show", *PLAIN, *shape, f"-O{order}", commit, "--") as out:
            data = out.read(most + 1)
    if len(data) <= most:
        return data.decode(errors="replace")
    return data.rpartition(b"\n")[0].decode(errors="replace") + "\n…"


def _diff(repo: Repo, *what: str) -> list[FileChange]:
    shape = ("--unified=0", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", "--no-color", "--no-ext-diff")
    with stream(repo, "diff", *shape, "--no-textconv", "--no-relative", "--submodule=short", *what) as out:
        patch = out.read(MAX_CHECKED + 1)
    if len(patch) > MAX_CHECKED:
        raise BrainError(f"The change is larger than {MAX_CHECKED // 10**6} MB.", "Look at a part of it at a time.")
    return parsed(patch)


def parsed(patch: bytes) -> list[FileChange]:
    try:
        files = PatchSet(line + "\n" for line in patch.decode(errors="replace").split("\n")[:-1])
    except UnidiffParseError:
        return []
    return [
        FileChange(
            file.path,
            [(line.target_line_no or 0, line.value.rstrip("\r\n")) for hunk in file for line in hunk if line.is_added],
            [line.value.rstrip("\r\n") for hunk in file for line in hunk if line.is_removed],
            [(hunk.target_start, hunk.target_start + max(hunk.target_length - 1, 0)) for hunk in file],
            file.is_binary_file,
        )
        for file in files
    ]
