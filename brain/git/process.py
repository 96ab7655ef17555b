"""Starting git, unaffected by the hook or the user settings that we run under. No read takes a lock of git's."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from brain.model.errors import BrainError

if TYPE_CHECKING:
    import subprocess

# Git sets these for hooks. Inherited, they would point our commands at another repository or index.
_LOCAL_VARIABLES = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
    "GIT_CONFIG",
)
# No optional locks: `git status` would otherwise take the index from under the user's next command.
# No lazy fetch: a partial clone would otherwise go to the network for old diffs.
OUR_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}
# These overrule the user's configuration in every call.
_OUR_SETTINGS = (
    # `git diff` would lock and rewrite the index, whatever GIT_OPTIONAL_LOCKS says. The price is that its
    # `--name-only` also lists files that were only touched, so ask `Repo.changed` or `Repo.changed_since` instead.
    "diff.autoRefreshIndex=false",
    "core.quotePath=false",
    "log.showSignature=false",
    "log.showRoot=true",
    "log.follow=false",
    # Git would otherwise take 200 MB and more to read a long history, and be no quicker for it.
    "core.packedGitWindowSize=1m",
    "core.packedGitLimit=24m",
    "core.deltaBaseCacheLimit=16m",
)

_MAX_ARGUMENT = 30_000  # bytes
_PIECE = 65_536  # bytes read at a time

# Windows would otherwise run a `git.exe` in the repository in preference to the real one.
if os.name == "nt":
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")


class GitFailed(BrainError):
    """A git command exited with an error."""


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}


def command(args: Iterable[str]) -> list[str]:
    """The command line for a git call. Every call is made from this."""
    words = ["git", *(word for setting in _OUR_SETTINGS for word in ("-c", setting)), *args]
    return [os.fsdecode(word.encode("utf-8", "surrogateescape")) for word in words]  # UTF-8, whatever the locale


def git(
    folder: Path, args: Iterable[str], stdin: str = "", *, hooks_index: bool = False, seconds: float | None = None
) -> "subprocess.CompletedProcess[bytes]":
    """With `hooks_index`, a git hook sees what is about to be committed, which `commit -a` stages in another index."""
    import subprocess  # a warm read may need no git at all

    argv = command(args)
    # Such an argument can come from an entry. It names nothing in git, so we answer as git would, with a failure.
    if any("\0" in arg or len(os.fsencode(arg)) > _MAX_ARGUMENT for arg in argv):
        return subprocess.CompletedProcess(argv, 1, b"", b"an argument is too long, or is not text")
    variables = environment() | OUR_VARIABLES
    if hooks_index and "GIT_INDEX_FILE" in os.environ:
        variables["GIT_INDEX_FILE"] = os.environ["GIT_INDEX_FILE"]
    if seconds is not None:
        variables["GIT_FLUSH"] = "1"  # or what git has found when it is stopped would be lost in its buffer
    try:
        # Git always gets a pipe of its own: under MCP our standard input is the protocol.
        given = stdin.encode()
        return subprocess.run(argv, cwd=folder, env=variables, input=given, capture_output=True, timeout=seconds)
    except FileNotFoundError:
        raise BrainError("git is not on PATH.", "Install git, or add it to PATH.") from None


def output_within(folder: Path, args: Iterable[str], seconds: float | None) -> tuple[str, bool]:
    """What git has written by the time that it ends or is stopped, and whether it ended. A failure gives no text."""
    import subprocess

    try:
        return git(folder, args, seconds=seconds).stdout.decode(errors="replace"), True
    except subprocess.TimeoutExpired as late:
        return (late.stdout or b"").decode(errors="replace"), False


def start_of_output(folder: Path, args: Iterable[str], most: int, *, index: Path | None = None) -> bytes:
    """The first `most` bytes of a command's output. Git is stopped once it has written them.

    `index` is a file that git is to take for its index.
    """
    return b"".join(_pieces(folder, args, most, index))


def records(folder: Path, args: Iterable[str], most: int) -> Iterator[bytes]:
    """The same, split at each NUL, as it comes. Git is also stopped when the caller stops."""
    rest = b""
    for piece in _pieces(folder, args, most):
        *whole, rest = (rest + piece).split(b"\0")
        yield from whole
    yield rest


def _pieces(folder: Path, args: Iterable[str], most: int, index: Path | None = None) -> Iterator[bytes]:
    import subprocess

    argv = command(args)
    null = subprocess.DEVNULL
    variables = environment() | OUR_VARIABLES | ({"GIT_INDEX_FILE": str(index)} if index else {})
    with subprocess.Popen(argv, cwd=folder, env=variables, stdin=null, stdout=subprocess.PIPE, stderr=null) as process:
        try:
            while most and process.stdout and (piece := os.read(process.stdout.fileno(), min(most, _PIECE))):
                most -= len(piece)
                yield piece
        finally:
            process.kill()
