"""Reading commits and their diffs.

GitPython's `Repo` cannot open sha256 or reftable repositories, so this uses its command runner alone.
"""

import datetime
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from git.cmd import Git
from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchSet

from brain.git.repo import Repo
from brain.git.running import OUR_VARIABLES, GitFailed
from brain.model.errors import BrainError, UsageError

MAX_MESSAGE = 100_000  # characters read of one message
MAX_DIFF = 2_000_000  # bytes read of one diff
MAX_CHECKED = 20_000_000  # bytes of a diff that is checked
MAX_FILES = 1_000  # names kept of one commit

# The user's configuration must not change what we parse, nor name a program for git to run.
# A larger file counts as binary, so that git does not load it to compare it.
_CONFIG = (
    "core.quotePath=false",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
    "core.bigFileThreshold=20m",
)
_PLAIN = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-notes", "--encoding=UTF-8", "--no-relative")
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


@dataclass(frozen=True)
class FileChange:
    path: str
    added: list[tuple[int, str]]  # line number and text
    removed: list[str]
    spans: list[tuple[int, int]] = field(default_factory=list)  # the first and last line of each hunk, afterwards
    binary: bool = False


@contextmanager
def _stream(repo: Repo, *args: str, stdin: str = "") -> Iterator[IO[bytes]]:
    """Git's output as it comes. Leaving before its end stops git."""
    argv = ["git", "-C", str(repo.root), *(word for setting in _CONFIG for word in ("-c", setting)), *args]
    # GitPython cannot unset what a hook's environment says about the repository, so we overrule it.
    variables = OUR_VARIABLES | {
        "GIT_DIR": str(repo.git_dir),
        "GIT_WORK_TREE": str(repo.root),
        "GIT_COMMON_DIR": str(repo.common_dir),
        "GIT_OBJECT_DIRECTORY": str(repo.common_dir / "objects"),
    }
    if any(arg.startswith("-G") for arg in args):  # which loads a file whole, however large; this way git gives up
        variables["GIT_ALLOC_LIMIT"] = "64m"
    with tempfile.TemporaryFile() as given:
        given.write(stdin.encode())
        given.seek(0)
        running: Any = Git().execute(argv, istream=given, as_process=True, env=variables)
        process = running.proc
        try:
            yield process.stdout
            if not process.stdout.read(1):
                error = process.stderr.read().decode(errors="replace").strip()
                if process.wait():
                    raise GitFailed(f"`git {args[0]}` failed: {error}")
        finally:
            process.kill()
            process.wait()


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
    bounds = [f"^{after}"] if after else [f"--max-age={start_of(repo, since)}"] if since else []
    specs = [f":(glob){'' if '/' in path else '**/'}{path}" if "*" in path else f":(literal){path}" for path in paths]
    return repo.run("--no-literal-pathspecs", "rev-list", *bounds, "HEAD", "--", *specs).split()


def times_changed(repo: Repo, latest: int) -> Counter[str]:
    """How many of the latest commits touched each file."""
    shape = ("-z", "--format=", "--name-only", "--no-renames", "--no-merges")
    with _stream(repo, "log", f"--max-count={latest}", *_PLAIN, *shape, "HEAD", "--") as out:
        return Counter(name.lstrip("\n") for name in _split(out))


def read(repo: Repo, hashes: Sequence[str], *, files: bool = True) -> Iterator[Commit]:
    """The commits, in the order given, one at a time. A merge's `files` are those that it brought to the branch."""
    if not hashes:
        return
    names = ["--name-status", "--no-renames", "--diff-merges=first-parent"] if files else []
    shape = ("-z", *names, "--format=%x00" + "%x00".join(_FIELDS))
    with _stream(repo, "log", "--no-walk=unsorted", "--stdin", *_PLAIN, *shape, stdin="\n".join(hashes) + "\n") as out:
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
    rest = b""
    while chunk := stream.read(65536):
        *whole, rest = (rest + chunk).split(b"\0")
        rest = rest[: MAX_MESSAGE * 4]
        for token in whole:
            try:
                yield token.decode()[:MAX_MESSAGE]
            except UnicodeDecodeError:  # old commits that don't declare their encoding
                yield token.decode("cp1252", "replace")[:MAX_MESSAGE]


def _touching(pattern: str) -> list[str]:
    return ["--regexp-ignore-case", f"-G{pattern}"] if pattern else []


def with_lines(repo: Repo, hashes: Sequence[str], pattern: str) -> set[str]:
    """Those of the commits that add or remove a line which matches an extended regular expression."""
    options = ("--no-walk=unsorted", "--stdin", "--no-merges", "--format=%H", *_PLAIN, *_touching(pattern))
    try:
        with _stream(repo, "log", *options, stdin="\n".join(hashes) + "\n") as out:
            return set(out.read().decode().split())
    except GitFailed as error:
        if "over limit" not in error.message:
            raise
        return set(hashes)  # one has a huge file, so each must be looked at by itself


def changes(repo: Repo, commit: Commit, pattern: str = "") -> list[FileChange]:
    """What a commit added and removed, in all its files or those with a matching line. It stops at `MAX_DIFF`."""
    shape = ("--format=", "--patch", "--unified=0", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/")
    which = ("--no-walk", "--diff-merges=first-parent", "--submodule=short", *_touching(pattern), commit.hash, "--")
    with _stream(repo, "log", *_PLAIN, *shape, *which) as out:
        patch = out.read(MAX_DIFF)
    return _parsed(patch[: patch.rfind(b"\ndiff --git ") + 1] if len(patch) == MAX_DIFF else patch)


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
    return [change for change in found if change.path not in hidden] + (
        _diff(repo, "--text", *between, "--", *hidden) if hidden else []
    )


def patch(repo: Repo, commit: str, first: Sequence[str], most: int) -> str:
    """A commit's diff as a person reads them: these files first, and cut after `most` bytes."""
    shape = (
        "--format=",
        "--diff-merges=first-parent",
        "--unified=2",
        "--src-prefix=a/",
        "--dst-prefix=b/",
    )
    with tempfile.TemporaryDirectory() as folder:
        (order := Path(folder, "order")).write_text("\n".join(first), encoding="utf-8")
        with _stream(repo, "show", *_PLAIN, *shape, f"-O{order}", commit, "--") as out:
            data = out.read(most + 1)
    return (
        data.decode(errors="replace")
        if len(data) <= most
        else data.rpartition(b"\n")[0].decode(errors="replace") + "\n…"
    )


def _diff(repo: Repo, *what: str) -> list[FileChange]:
    shape = ("--unified=0", "--find-renames", "--src-prefix=a/", "--dst-prefix=b/", "--no-color", "--no-ext-diff")
    with _stream(repo, "diff", *shape, "--no-textconv", "--no-relative", "--submodule=short", *what) as out:
        patch = out.read(MAX_CHECKED + 1)
    if len(patch) > MAX_CHECKED:
        raise BrainError(f"The change is larger than {MAX_CHECKED // 10**6} MB.", "Look at a part of it at a time.")
    return _parsed(patch)


def _parsed(patch: bytes) -> list[FileChange]:
    try:
        parsed = PatchSet(line + "\n" for line in patch.decode(errors="replace").split("\n")[:-1])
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
        for file in parsed
    ]
