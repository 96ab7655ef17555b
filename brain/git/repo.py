"""A worktree, and the small questions that we ask git about it."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from brain.git.location import git_dir_of, locate, roots_around
from brain.git.process import GitFailed, git, start_of_output

# The bytes read of one blob. This is more than any of our readers accepts, so they can tell that it is too large.
_MAX_BLOB = 6_000_000

TRUNKS = ("main", "master", "trunk", "develop", "dev")  # branches whose names say nothing of a task


@dataclass(frozen=True)
class Repo:
    """Where a worktree and its git folders are."""

    root: Path
    git_dir: Path  # this worktree's
    common_dir: Path  # the clone's
    prefix: str = ""  # the folder that it was found from, below the root

    @classmethod
    def find(cls, folder: Path) -> "Repo":
        return cls(*locate(folder))

    def holding(self, path: Path) -> "Repo | None":
        """The worktree of this clone that an absolute path is in. One may lie inside another, so the nearest counts.

        Any other repository on the way is passed over: to us, a submodule's files are those of its superproject.
        """
        for root in roots_around(path):
            if root == self.root:
                return self
            with suppress(OSError, ValueError):
                git_dir = git_dir_of(root)
                if git_dir == self.common_dir or (git_dir.parent == self.common_dir / "worktrees" and git_dir.is_dir()):
                    return Repo(root, git_dir, self.common_dir)
        return None

    def run(self, *args: str, stdin: str = "") -> str:
        """Run git and return its output without the last newline. Raises `GitFailed` if git fails."""
        done = git(self.root, args, stdin)
        if done.returncode:
            raise GitFailed(f"`git {args[0]}` failed: {done.stderr.decode(errors='replace').strip()}")
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def ask(self, *args: str) -> str | None:
        """Like `run`, but returns None if git fails, which is how many of its commands say no."""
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

    def inner_worktrees(self) -> list["Repo"]:
        """The clone's other worktrees that lie inside this one, as Claude Code's do."""
        roots = self.worktrees() if (self.common_dir / "worktrees").is_dir() else []
        found = (self.holding(root) for root in roots if root.is_relative_to(self.root))
        return [repo for repo in found if repo and repo is not self]

    @property
    def main_root(self) -> Path:
        """The clone's first worktree; or this one, if the clone is bare or keeps its git folder elsewhere."""
        return self.common_dir.parent if self.common_dir.name == ".git" else self.root

    def holds(self, file: Path) -> bool:
        from brain import atomic  # a warm read does without

        return atomic.inside(self.root, file)

    def has_file(self, file: Path) -> bool:
        """Whether it is a plain file in the work tree. A link may lead to someone's keys, or to an endless device."""
        return self.holds(file) and os.path.isfile(file)

    def matching(self, folder: Path, pattern: str) -> list[Path]:
        """What matches a glob in a folder. No link out of the work tree is followed, not even to list what is there."""
        found = [folder]
        for part in pattern.split("/"):
            found = [item for parent in found if self.holds(parent) for item in parent.glob(part)]
        return found

    def commits_since(self, tips: Iterable[str], *, merges: bool = False) -> list[str]:
        """This branch's commits that none of the tips leads to."""
        stops = "".join(f"^{tip}\n" for tip in self.existing(tips))
        which = [] if merges else ["--no-merges"]
        return self.run("rev-list", *which, "--stdin", "HEAD", "--", stdin=stops).split() if stops else []

    def lines_with(self, words: Iterable[str], without: Iterable[str]) -> list[tuple[str, str]]:
        """The file and the text of each line in HEAD that has one of the words, in whatever case.

        Files whose names match a glob in `without` are not read.
        """
        wanted = (f"-e{word}" for word in words)
        left_out = (f":(exclude){name}" for name in without)
        # Further threads take more time in all, and `learn` keeps the other cores busy.
        shape = ("-z", "-n", "-I", "-i", "-F", "--no-color", "--no-column", "--threads=1")
        out = self.ask("--no-literal-pathspecs", "grep", *shape, *wanted, "HEAD", "--", *left_out)
        found = (line.split("\0") for line in (out or "").split("\n"))
        return [(parts[0].removeprefix("HEAD:"), parts[2]) for parts in found if len(parts) > 2]

    def blame(self, path: str, revision: str | None = None) -> list[tuple[str, int] | None]:
        """For each line of a file, the commit that wrote it and when; None for a line that is not committed."""
        args = ["blame", "--line-porcelain", "--no-textconv", "--ignore-revs-file="]
        if revision:
            args.append(revision)
        out = self.ask(*args, "--", path)
        lines = re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ \d+.*\n.*\n.*\nauthor-time (-?\d+)", out or "")
        return [(commit, int(time)) if commit.strip("0") else None for commit, time in lines]

    def objects(self, commit: str, *folders: str) -> dict[str, tuple[str, str]]:
        """The mode and the object of each file in a commit."""
        out = self.run("ls-tree", "-r", "-z", "--full-tree", commit, "--", *folders)
        rows = (line.partition("\t") for line in out.split("\0"))
        return {path: (about.split()[0], about.split()[2]) for about, _, path in rows if " blob " in about}

    def blob(self, name: str) -> bytes:
        """A blob's bytes, cut at `_MAX_BLOB`."""
        return start_of_output(self.root, ["cat-file", "blob", name], _MAX_BLOB)

    def branch(self) -> str | None:
        """The current branch, or None on a detached HEAD."""
        # Reading HEAD spares a warm read a git call. A reftable repository has the stand-in `.invalid` there, so for a
        # name that starts with a dot we ask git.
        with suppress(OSError):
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

    def unstaged(self, *paths: str) -> list[str]:
        """Tracked files with changes that a commit would leave out. In a git hook, that is the commit being made."""
        shape = ("--porcelain", "-z", "--untracked-files=all", "--no-renames")
        out = git(self.root, ["status", *shape, "--", *paths], hooks_index=True).stdout.decode(errors="replace")
        changed = {line[3:] for line in out.split("\0") if line and line[1] != " "}
        return sorted(changed.intersection(self.files(*paths)))

    def changed_since(self, commit: str, *paths: str) -> list[str]:
        """Tracked files whose content in the work tree is not that of a commit."""
        out = self.run("diff", "--numstat", "-z", "--no-renames", "--no-textconv", commit, "--", *paths)
        return [line.split("\t", 2)[2] for line in out.split("\0") if line]

    def stage(self, paths: list[str]) -> None:
        if paths:
            self.run("add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul", stdin="\0".join(paths))

    def versions(self, glob: str, most: int) -> list[tuple[str, int, str, str, str | None]]:
        """The commits that changed files matching a glob, oldest first.

        Each is its hash, time, author and subject, and the file's name in that commit, or None if it was deleted.
        """
        shape = ("--format=%x01%H%x00%ct%x00%an%x00%s", "-z", "--name-status", "--no-renames", "--no-show-signature")
        out = self.ask("--no-literal-pathspecs", "log", *shape, f"--max-count={most}", "--", f":(glob){glob}") or ""
        found = []
        for block in out.split("\x01")[1:]:
            if block.count("\0") <= 4:  # it lists no file
                continue
            hash_, time, author, subject, *changes = block.split("\0")
            kept = [name for status, name in zip(changes[::2], changes[1::2], strict=False) if status.strip() != "D"]
            found.append((hash_, int(time), author, subject, next(iter(kept), None)))
        return found[::-1]

    def branch_and_changes(self) -> tuple[str, list[str]]:
        """The branch's name, and the tracked files that differ from HEAD, from one quick call."""
        out = self.ask("status", "--porcelain", "-z", "-b", "--no-ahead-behind", "-uno", "--no-renames") or ""
        first, *lines = out.split("\0")
        named = re.match(r"## (?:No commits yet on )?(?!HEAD )(\S+?)(?:\.\.\.|$)", first)
        return named[1] if named else "", [line[3:] for line in lines if line and not line[3:].startswith(".brain/")]

    def ignores(self, path: str) -> bool:
        # check-ignore is the one command that rejects literal pathspecs.
        return self.ask("--no-literal-pathspecs", "check-ignore", "-q", "--", path) is not None

    def path(self, relative: str) -> Path:
        """Where a path from git or an entry is on disk. Those are UTF-8, whatever the locale."""
        return _below(self.root, relative)


@lru_cache(maxsize=1000)  # pathlib is slow, and one file is asked about many times
def _below(root: Path, relative: str) -> Path:
    return root / os.fsdecode(relative.encode("utf-8", "surrogateescape"))
