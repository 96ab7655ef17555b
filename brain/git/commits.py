"""Reading commits."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from brain.git.repo import Repo
from brain.git.streams import PLAIN, stream
from brain.model.encoding import decode_anyway
from brain.model.errors import BrainError, UsageError

MAX_MESSAGE = 100_000  # characters read of one message
MAX_FILES = 1_000  # names kept of one commit

_DATE = r"\d{4}[-/.]\d\d?[-/.]\d|\b[a-z]{3,9}\.? \d.*\d{4}|(?:\d|one|last)[ .]*(?:hour|day|week|month|year)|yesterday"
_FIELDS = ("%H", "%P", "%an", "%ae", "%at", "%B")


@dataclass(frozen=True)
class Commit:
    hash: str
    parents: list[str]
    author_name: str
    author_email: str
    time: int  # when it was written, in Unix time
    message: str
    files: dict[str, str]  # git's status letter (A, M, D, T) for each path

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def resolve(repo: Repo, revision: str) -> list[str]:
    """The commit that a revision names, or the commits of a range, oldest first."""
    if revision.startswith("-") or not revision.strip():
        raise UsageError(f"{revision!r} is not a revision.", "Give a commit, or a range such as HEAD~20..HEAD.")
    if not repo.head() and "HEAD" in revision:
        raise BrainError("This repository has no commits yet.", "Commit something first, or use `brain capture`.")
    walk = ["--reverse"] if ".." in revision else ["--no-walk"]
    found = repo.ask("rev-list", *walk, revision, "--")
    if found is None:
        total = repo.ask("rev-list", "--count", "HEAD") or "0"
        raise BrainError(
            f"Git knows no revision or range {revision!r}.",
            f"This branch has {total} commit{'' if total == '1' else 's'}; `git log --oneline` lists them.",
        )
    return found.split()


def start_of(repo: Repo, since: str) -> int:
    """The Unix time of a date in any form that git reads, or of a revision."""
    if commit := repo.commit_named(since):
        return next(read(repo, [commit], files=False)).time
    if not re.search(_DATE, since, re.IGNORECASE):  # git reads any text as a date, and nonsense as now
        raise UsageError(f"{since!r} is neither a revision nor a date.", 'Try v2.0, 2026-01-31 or "6 months ago".')
    midnight = ""
    if numbers := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", since):
        try:
            since, midnight = datetime.date(*map(int, numbers.groups())).isoformat(), " 00:00"
        except ValueError as error:
            raise UsageError(f"{since!r} is not a date: {error}.") from None
    return int(repo.run("rev-parse", f"--since={since}{midnight}").partition("=")[2])


def history(repo: Repo, since: str | None, paths: Sequence[str]) -> list[str]:
    """This branch's commits, newest first: those after a revision or a date, and those that touch the paths."""
    after = repo.commit_named(since) if since else None
    bounds = []
    if after:
        bounds.append(f"^{after}")
    elif since:
        bounds.append(f"--max-age={start_of(repo, since)}")
    specs = map(pathspec, paths)
    return repo.run("--no-literal-pathspecs", "rev-list", *bounds, "HEAD", "--", *specs).split()


def pathspec(path: str) -> str:
    """Git's pathspec for a path. A glob without a slash matches in every folder."""
    if "*" not in path:
        return f":(literal){path}"
    return f":(glob){path}" if "/" in path else f":(glob)**/{path}"


def times_changed(repo: Repo, latest: int) -> Counter[str]:
    """How many of the latest commits touched each file."""
    shape = ("-z", "--format=", "--name-only", "--no-renames", "--no-merges")
    with stream(repo, "log", f"--max-count={latest}", *PLAIN, *shape, "HEAD", "--") as out:
        names = Counter(name.lstrip(b"\n") for name in out.read().split(b"\0")[:-1])
    return Counter({decode_anyway(name): count for name, count in names.items()})


def read(repo: Repo, hashes: Sequence[str], *, files: bool = True) -> Iterator[Commit]:
    """The commits, in the order given, one at a time. A merge's `files` are those that it brought to the branch."""
    if not hashes:
        return
    names = ["--name-status", "--no-renames", "--diff-merges=first-parent"] if files else []
    shape = ("-z", *names, "--format=%x00" + "%x00".join(_FIELDS))
    with stream(repo, "log", "--no-walk=unsorted", "--stdin", *PLAIN, *shape, stdin="\n".join(hashes) + "\n") as out:
        tokens = _split(out)
        token = next(tokens, None)
        while token is not None:
            hash_, parents, name, email, time, message = (next(tokens) for _ in _FIELDS)
            touched: dict[str, str] = {}
            while token := next(tokens, None):  # an empty token opens the next commit
                path = next(tokens)
                if len(touched) < MAX_FILES:
                    touched[path] = token.strip()
            yield Commit(hash_, parents.split(), name, email.casefold(), int(time or 0), message.strip(), touched)


def _split(stream: IO[bytes]) -> Iterator[str]:
    """The NUL-terminated fields of git's output, each cut to `MAX_MESSAGE` characters."""
    rest = b""
    while chunk := stream.read(65536):
        *whole, rest = (rest + chunk).split(b"\0")
        rest = rest[: MAX_MESSAGE * 4]
        for token in whole:
            yield decode_anyway(token)[:MAX_MESSAGE]  # git converts only what declares its encoding
