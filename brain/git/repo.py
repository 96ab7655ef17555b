"""A worktree, and the small questions that we ask git about it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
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


_MAX_ARGUMENT = 30_000  # bytes

if os.name == "nt":  # which would otherwise run a `git.exe` in the repository before the real one
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")

TRUNKS = ("main", "master", "trunk", "develop", "dev")  # branches whose names say nothing of a task


class GitFailed(BrainError):
    """A git command exited with an error."""


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL_VARIABLES}


def _git(folder: Path, args: Iterable[str], stdin: str = "") -> "subprocess.CompletedProcess[bytes]":
    import subprocess  # a warm read may need no git at all

    argv = [b"git", *(arg.encode("utf-8", "surrogateescape") for arg in args)]
    if any(b"\0" in arg or len(arg) > _MAX_ARGUMENT for arg in argv):  # from an entry; it names nothing
        return subprocess.CompletedProcess(argv, 1, b"", b"an argument is too long, or is not text")
    try:
        # Git always gets a pipe of its own: under MCP our standard input is the protocol.
        return subprocess.run(
            argv, cwd=folder, env=environment() | OUR_VARIABLES, input=stdin.encode(), capture_output=True
        )
    except FileNotFoundError:
        raise BrainError("git is not on PATH.", "Install git, or add it to PATH.") from None


def _plain_root(folder: Path) -> Path | None:
    """The root of an ordinary repository of the user's own, found without starting git. All else is left to git."""
    if ".git" in folder.parts or "GIT_CEILING_DIRECTORIES" in os.environ or not hasattr(os, "getuid"):
        return None
    for root in (folder, *folder.parents):
        if os.path.lexists(dot_git := root / ".git"):
            try:
                ours = root.stat().st_uid == dot_git.lstat().st_uid == os.getuid() and not dot_git.is_symlink()
                unusual = re.search(rb"(?i)worktree|bare *= *true|\[include", (dot_git / "config").read_bytes())
                return root if ours and not unusual and (dot_git / "HEAD").exists() else None
            except OSError:
                return None
        if os.path.lexists(root / "HEAD"):  # perhaps a bare repository
            return None
    return None


def _leads_to(dot_git: Path, git_dir: Path) -> bool:
    """A repository can carry a folder that git takes for a git folder, with settings that name commands to run.

    It cannot carry anything called `.git`, so only a folder that one of those leads to is trusted.
    """
    named = dot_git.read_bytes().removeprefix(b"gitdir: ").rstrip(b"\r\n") if dot_git.is_file() else b".git"
    return (dot_git.parent / os.fsdecode(named)).resolve() == git_dir


@dataclass(frozen=True)
class Repo:
    root: Path
    git_dir: Path  # this worktree's
    common_dir: Path  # the clone's
    prefix: str = ""  # the folder that it was found from, below the root

    @classmethod
    def find(cls, folder: Path) -> "Repo":
        if not folder.is_dir():
            raise BrainError(f"{folder} is not a folder.", "Name a folder inside a git repository.")
        if root := _plain_root(here := folder.resolve()):
            return cls(root, root / ".git", root / ".git", "".join(f"{part}/" for part in here.relative_to(root).parts))
        done = _git(folder, ["rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir", "--show-prefix"])
        lines = done.stdout.split(b"\n")
        if done.returncode == 0 and len(lines) > 4:
            root, git_dir, common_dir = ((folder / os.fsdecode(line)).resolve() for line in lines[:3])
            if not _leads_to(root / ".git", git_dir):
                raise BrainError(f"{git_dir} only looks like a git folder.", "Run brain from the repository's root.")
            return cls(root, git_dir, common_dir, lines[3].decode(errors="replace"))
        error = done.stderr.decode(errors="replace").strip()
        if "not a git repository" in error:
            raise BrainError(f"{folder} is not in a git repository.", "Change to one, or run `git init` here.")
        if "work tree" in error:
            raise BrainError(f"{folder} has no work tree.", "Run brain in a checkout, outside its .git folder.")
        raise BrainError(f"git cannot open {folder}: {error}")

    def run(self, *args: str, stdin: str = "") -> str:
        done = _git(self.root, args, stdin)
        if done.returncode:
            raise GitFailed(f"`git {args[0]}` failed: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """The output, or None where git's answer is no."""
        try:
            return self.run(*args)
        except GitFailed:
            return None

    def head(self) -> str | None:
        return self.commit_named("HEAD")

    def commit_named(self, revision: str) -> str | None:
        return self.ask("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository") == "true"

    def worktrees(self) -> list[Path]:
        lines = self.run("worktree", "list", "--porcelain").split("\n")
        return [self.path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree ")]

    @property
    def main_root(self) -> Path:
        """The clone's first worktree; or this one, if the clone is bare or keeps its git folder elsewhere."""
        return self.common_dir.parent if self.common_dir.name == ".git" else self.root

    def holds(self, file: Path) -> bool:
        """Whether a path, with its links followed, is in the work tree and outside git's own folder."""
        real = Path(os.path.realpath(file))
        return real.is_relative_to(self.root) and ".git" not in map(str.lower, real.relative_to(self.root).parts)

    def has_file(self, file: Path) -> bool:
        """Whether it is safe to read: a link may lead to someone's keys, or to a device that never ends."""
        return self.holds(file) and os.path.isfile(file)

    def commits_since(self, tips: Iterable[str]) -> list[str]:
        """This branch's commits, other than merges, that none of the tips leads to."""
        stops = "".join(f"^{tip}\n" for tip in self.existing(tips))
        return self.run("rev-list", "--no-merges", "--stdin", "HEAD", "--", stdin=stops).split() if stops else []

    def lines_matching(self, pattern: str) -> list[tuple[str, int]]:
        """The file and line number of each match in HEAD's text files."""
        out = self.ask("grep", "-z", "-n", "-I", "-i", "-E", "--no-color", "--no-column", "-e", pattern, "HEAD", "--")
        found = (line.split("\0") for line in (out or "").split("\n"))
        return [(parts[0].removeprefix("HEAD:"), int(parts[1])) for parts in found if len(parts) > 2]

    def blame(self, path: str, revision: str | None = None) -> list[tuple[str, int] | None]:
        """For each line of a file, the commit that wrote it and when; None for a line that is not committed."""
        out = self.ask(
            "blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file=", *filter(None, [revision]), "--", path
        )
        lines = re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+.*\n.*\n.*\nauthor-time (-?\d+)", out or "")
        return [(commit, int(time)) if commit.strip("0") else None for commit, time in lines]

    def objects(self, commit: str, *folders: str) -> dict[str, tuple[str, str]]:
        """The mode and the object of each file in a commit."""
        rows = (
            line.partition("\t")
            for line in self.run("ls-tree", "-r", "-z", "--full-tree", commit, "--", *folders).split("\0")
        )
        return {path: (about.split()[0], about.split()[2]) for about, _, path in rows if " blob " in about}

    def blob(self, name: str) -> bytes:
        return _git(self.root, ["cat-file", "blob", name]).stdout

    def branch(self) -> str | None:
        with suppress(OSError):  # sparing a warm read the git call; reftable leaves a stand-in here
            if plain := re.fullmatch(rb"ref: refs/heads/([^.].*)\n", (self.git_dir / "HEAD").read_bytes()):
                return plain[1].decode(errors="replace")
        name = self.ask("symbolic-ref", "-q", "HEAD")
        return name.removeprefix("refs/heads/") if name else None

    def branches(self, *, merged: bool = False) -> set[str]:
        only = ["--merged", "HEAD"] if merged else []
        return set((self.ask("for-each-ref", "--format=%(refname:lstrip=2)", *only, "refs/heads") or "").split())

    def user_email(self) -> str | None:
        """The address that a commit made here would carry."""
        ident = self.ask("var", "GIT_AUTHOR_IDENT")
        return ident.partition("<")[2].partition(">")[0].casefold() if ident else None

    def existing(self, commits: Iterable[str]) -> set[str]:
        """Those of the commits that git still has."""
        wanted = "".join(f"{commit}\n" for commit in set(commits) if re.fullmatch("[0-9a-fA-F]{4,64}", commit))
        lines = self.run("cat-file", "--batch-check", stdin=wanted).splitlines() if wanted else []
        return {line.split()[0] for line in lines if line.split()[1] == "commit"}

    def reachable(self, commits: Iterable[str], tips: str) -> set[str]:
        """Those of the commits that `tips` (`HEAD`, `--branches`) lead to."""
        known = self.existing(commits)
        if not known or (tips == "HEAD" and not self.head()):
            return set()
        return known - set(self.run("rev-list", "--stdin", "--not", tips, stdin="\n".join(known) + "\n").split())

    def files(self, *paths: str, untracked: bool = False) -> list[str]:
        """Tracked files, and on request also those that are neither tracked nor ignored."""
        others = ["--others", "--exclude-standard"] if untracked else []
        return list(dict.fromkeys(self.run("ls-files", "-z", "--cached", *others, "--", *paths).split("\0")[:-1]))

    def changed(self, *paths: str, staged: bool = True) -> list[str]:
        """Files that differ from HEAD, new ones included. Without `staged`, those that differ from git's index."""
        out = self.run("status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", *paths)
        return [line[3:] for line in out.split("\0") if line and (staged or line[1] != " ")]

    def stage(self, paths: list[str]) -> None:
        if paths:
            self.run("add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul", stdin="\0".join(paths))

    def versions(self, glob: str, most: int) -> list[tuple[str, int, str, str, str | None]]:
        """Commits that changed matching files, oldest first: hash, time, author, subject, and the file then."""
        shape = ("--format=%x01%H%x00%ct%x00%an%x00%s", "-z", "--name-status", "--no-renames", "--no-show-signature")
        out = self.ask("--no-literal-pathspecs", "log", *shape, f"--max-count={most}", "--", f":(glob){glob}") or ""
        found = []
        for hash_, time, author, subject, *changes in (
            block.split("\0") for block in out.split("\x01")[1:] if block.count("\0") > 4
        ):
            kept = [name for status, name in zip(changes[::2], changes[1::2], strict=False) if status.strip() != "D"]
            found.append((hash_, int(time), author, subject, next(iter(kept), None)))
        return found[::-1]

    def branch_and_changes(self) -> tuple[str, list[str]]:
        """The branch's name, and the tracked files that differ from HEAD, from one quick call."""
        first, *lines = (
            self.ask("status", "--porcelain", "-z", "-b", "--no-ahead-behind", "-uno", "--no-renames") or ""
        ).split("\0")
        named = re.match(r"## (?:No commits yet on )?(?!HEAD )(\S+?)(?:\.\.\.|$)", first)
        return named[1] if named else "", [line[3:] for line in lines if line and not line[3:].startswith(".brain/")]

    def ignores(self, path: str) -> bool:
        # check-ignore is the one command that rejects literal pathspecs.
        return self.ask("--no-literal-pathspecs", "check-ignore", "-q", "--", path) is not None

    def ever_committed(self, folder: str) -> set[str]:
        """Every file below `folder` that some commit or stash holds."""
        out = self.ask("log", "--all", "-z", "--format=", "--name-only", "--no-renames", "--full-history", "--", folder)
        return {name.strip("\n") for name in (out or "").split("\0")}

    def path(self, relative: str) -> Path:
        """Where a path from git or an entry is on disk. Those are UTF-8, whatever the locale."""
        return self.root / os.fsdecode(relative.encode("utf-8", "surrogateescape"))
