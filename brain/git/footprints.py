"""What many commits changed, in forms that are cheap to get and to compare."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from brain.git.repo import Repo
from brain.git.streams import PLAIN, stream

_MAX_LINES = 5_000  # changed lines kept of one commit


class Edit(NamedTuple):
    path: str
    before: str  # the blob's hash, which is all zeros where there is no file
    after: str


class Line(NamedTuple):
    path: str
    added: bool  # or else removed
    text: str  # without the space around it

    def inverse(self) -> "Line":
        return Line(self.path, not self.added, self.text)


def subjects(repo: Repo, tip: str, most: int = -1) -> Iterator[tuple[str, str]]:
    """The hash and subject of `tip` and its ancestors, newest first. Git stops when the caller does."""
    with stream(repo, "log", f"--max-count={most}", "--format=%H %s", *PLAIN, tip, "--") as out:
        for row in out:
            hash_, _, subject = row.decode(errors="replace").rstrip("\n").partition(" ")
            yield hash_, subject


def ancestors(repo: Repo, tip: str) -> Iterator[str]:
    """The hashes alone, which git finds in half the time."""
    with stream(repo, "rev-list", tip, "--") as out:
        yield from (row.decode().strip() for row in out)


def touching(repo: Repo, tip: str, paths: Sequence[str], most: int) -> list[str]:
    """The latest commits, from `tip` back, that changed any of the paths."""
    return (repo.ask("rev-list", "--no-merges", f"--max-count={most}", tip, "--", *paths) or "").split()


def edits(repo: Repo, hashes: Iterable[str], most: int) -> dict[str, list[Edit]]:
    """The files of each commit that has `most` or fewer. None is read. Merges and commits without parents have none."""
    shape = ("--format=%H", "--raw", "--no-abbrev", "--no-renames", "--min-parents=1", "--no-merges")
    found = {}
    for is_file, group in groupby(filter(None, _log(repo, hashes, shape)), key=lambda row: row[0] == ":"):
        rows = list(group)
        if not is_file:
            commit = rows[-1]
        elif len(rows) <= most:
            found[commit] = [Edit(row.partition("\t")[2], *row.split(" ", 4)[2:4]) for row in rows]
    return found


def sizes(repo: Repo, blobs: Iterable[str]) -> dict[str, int]:
    """The size in bytes of each blob that git has."""
    wanted = "".join(f"{blob}\n" for blob in blobs if blob.strip("0"))
    rows = repo.run("cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)", stdin=wanted).splitlines()
    return {blob: int(size) for blob, size in map(str.split, rows) if size.isdigit()}


def lines(repo: Repo, hashes: Iterable[str], without: Iterable[str] = ()) -> dict[str, Counter[Line]]:
    """The lines that each commit added and removed, apart from blank ones. A merge's are those that it brought.

    Files whose names match a glob in `without` are not compared.
    """
    found: dict[str, Counter[Line]] = defaultdict(Counter)
    shape = ("--format=commit %H", "--patch", "--unified=0", "--no-renames", "--diff-merges=first-parent")
    left_out = [f":(exclude,glob)**/{name}" for name in without]
    commit = path = ""
    in_hunks = False
    for row in _log(repo, hashes, (*shape, "--no-prefix", "--submodule=short", "--", *left_out)):
        if row.startswith("commit "):
            commit, in_hunks = row.removeprefix("commit "), False
        elif row.startswith(("diff ", "@@")):
            in_hunks = row.startswith("@@")
        elif not in_hunks:
            if row.startswith(("--- ", "+++ ")) and row[4:] != "/dev/null":
                path = row[4:].rstrip("\t")
        elif row.startswith(("+", "-")) and (text := row[1:].strip()) and len(found[commit]) < _MAX_LINES:
            found[commit][Line(path, row[0] == "+", text[:200])] += 1
    return found


def _log(repo: Repo, hashes: Iterable[str], shape: Sequence[str]) -> Iterator[str]:
    wanted = "".join(f"{hash_}\n" for hash_ in hashes)
    if not wanted:  # git would read HEAD
        return
    with stream(
        repo, "--no-literal-pathspecs", "log", "--no-walk=unsorted", "--stdin", *PLAIN, *shape, stdin=wanted
    ) as out:
        for row in out:
            yield row.decode(errors="replace").rstrip("\n")
