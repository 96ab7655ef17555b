"""Where things live, and whether this repository's `.brain/` is ours to use."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from brain.git import absent
from brain.git.repo import Repo
from brain.model.entry import KINDS, Scope
from brain.model.errors import BrainError, UsageError
from brain.model.names import several
from brain.model.paths import FOLDER as FOLDER, is_glob, tidy
from brain.model.text import repair

# Other tools that keep a `.brain/` folder, by the file that gives each away.
_OTHER_TOOLS = {"config.yaml": "RepoBrain", "index.json": "claude-brain"}
_MIGRATE = "Nothing was changed. `brain migrate` moves it aside whole, and proposes its entries."
_OUR_NAMES = {f"{kind}s" for kind in KINDS} | {
    "presets",
    "dismissed",
    "candidates",
    "readme.md",
    "thumbs.db",
    "desktop.ini",
}


def _user_folder(purpose: str, variable: str, default: str) -> Path:
    if sys.platform == "linux":  # importing platformdirs is a tenth of a warm read
        given = os.environ.get(variable, "")
        return (Path(given) if os.path.isabs(given) else Path.home() / default) / "brain"
    import platformdirs

    return Path(getattr(platformdirs, f"user_{purpose}_path")("brain", appauthor=False))


def user_data() -> Path:
    return _user_folder("data", "XDG_DATA_HOME", ".local/share")


@dataclass(frozen=True)
class Places:
    """The folders and files that brain uses for one worktree."""

    repo: Repo
    session: str = ""  # the conversation that events are attributed to

    @cached_property
    def memory(self) -> Path:
        return self.repo.root / FOLDER

    @property
    def local(self) -> Path:
        """The clone's state, which all worktrees share."""
        return self.repo.common_dir / "brain"

    @property
    def index(self) -> Path:
        return self.repo.git_dir / "brain" / "index.db"

    @property
    def pending(self) -> Path:
        """Where git hooks leave their notes for the worker."""
        return self.local / "pending"

    @property
    def failed(self) -> Path:
        """Where the notes go that could not be captured."""
        return self.local / "failed"

    @property
    def error_log(self) -> Path:
        return self.local / "errors.log"

    @cached_property
    def user_config(self) -> Path:
        return _user_folder("config", "XDG_CONFIG_HOME", ".config")

    @cached_property
    def user_data(self) -> Path:
        return user_data()

    def entries(self, scope: Scope) -> Path:
        if scope == "repo":
            return self.memory
        return (self.local if scope == "clone" else self.user_data) / "entries"

    def shown(self, path: Path) -> str:
        """A path as messages give it: from the root where it is inside the repository."""
        return path.relative_to(self.repo.root).as_posix() if path.is_relative_to(self.repo.root) else str(path)

    def seen_from(self, folder: Path) -> "Places":
        """The same places, for someone whose current folder is this one, even outside the worktree."""
        prefix = Path(os.path.relpath(folder, self.repo.root)).as_posix()
        return replace(self, repo=replace(self.repo, prefix=f"{prefix}/"))

    def locate(self, path: str | os.PathLike[str]) -> tuple[Repo, str]:
        """The worktree of this clone that holds a path that a user gave, and the path from that worktree's root.

        Every front end gets its answer here. Raises if the path is in none of them.
        """
        repo = self.repo
        text = repair(os.fspath(path)).replace("\\", "/")
        if not text.strip() or "\0" in text:
            raise UsageError(f"{text!r} is not a path.")
        if os.path.isabs(text):
            given = repo.path(text)
            file = Path(os.path.realpath(given.parent), given.name)
            # If it is outside, it may still be a link that leads in.
            owner = repo.holding(file) or repo.holding(file := Path(os.path.realpath(file)))
        else:
            text = self._from_root(text)
            file = Path(os.path.normpath(repo.path(text)))
            owner = repo.holding(file)
        if not owner:
            return repo, tidy(text)  # which says that it is outside
        return owner, tidy(repair(file.relative_to(owner.root).as_posix()))

    def _from_root(self, text: str) -> str:
        """A relative path is read from the current folder, unless its first part is a glob or is only in the root."""
        repo = self.repo
        if text.startswith((".", "~")) and not text[1:2].isalnum():
            return repo.prefix + text
        first = text.partition("/")[0]
        only_in_root = os.path.exists(repo.path(first)) and not os.path.exists(repo.path(repo.prefix + first))
        return text if is_glob(first) or only_in_root else repo.prefix + text

    def relative(self, path: str | os.PathLike[str]) -> str:
        """Turn a path that a user gave into one from the root of its worktree."""
        return self.locate(path)[1]

    def relatives(self, paths: Iterable[str | os.PathLike[str]]) -> list[str]:
        return [self.relative(path) for path in several(paths)]

    @property
    def set_up(self) -> bool:
        """Whether brain is set up in this clone.

        That holds even on a branch without `.brain/`, as the queue and clone-scope entries belong to every branch.
        """
        on_disk = self.memory.is_dir() or self.pending.is_dir() or self.entries("clone").is_dir()
        return on_disk or self._is_left_out()

    def _is_left_out(self) -> bool:
        """Whether a sparse checkout leaves out any of our entries, settings or the team's files."""
        names = (name.split("/") for name in absent.files_below(self.repo, FOLDER))
        return any(name[1:] == ["config.toml"] or (len(name) > 2 and name[1] in _OUR_NAMES) for name in names)

    def check_on_disk(self) -> None:
        """Raise if memory is left out. Going on with the rest would pass changes that its checks forbid."""
        if self._is_left_out():
            error = absent.explained(self.repo, f"{FOLDER}/", absent.Absence("sparse", FOLDER, is_folder=True))
            raise absent.LeftOut(f"Memory and its checks are off: {error.message}", error.hint)

    def check(self) -> None:
        """Raise unless brain is set up here."""
        self.check_ours()
        if not self.set_up:
            raise BrainError(f"brain is not set up in {self.repo.root}.", "Run `brain setup` there.")

    def check_ours(self) -> None:
        """Raise if `.brain` is something that we must neither read nor write."""
        self.check_on_disk()
        way_out = "Nothing was changed. Move it aside (`git mv .brain .brain-old`), then run `brain setup`."
        if self.memory.is_symlink() or (self.memory.exists() and not self.memory.is_dir()):
            raise BrainError(f"{FOLDER} is a {'link' if self.memory.is_symlink() else 'file'}, not a folder.", way_out)
        names = os.listdir(self.memory) if self.memory.exists() else []
        if "config.toml" in names:
            return
        for marker, tool in _OTHER_TOOLS.items():
            if marker in names:
                raise BrainError(f"{FOLDER}/ is the store of another tool, {tool}: it has {marker}.", _MIGRATE)
        if strange := sorted(name for name in names if name.lower() not in _OUR_NAMES and name[0] != "."):
            raise BrainError(
                f"{FOLDER}/ seems to belong to another tool: it has {strange[0]}.",
                f"{way_out} Or see `brain migrate --help`.",
            )


class Unprepared(Places):
    """A repository where brain is not set up. The user's own entries serve it, and nothing is written in it."""

    @property
    def local(self) -> Path:
        return self.user_data / "elsewhere"

    @property
    def index(self) -> Path:
        return self.local / "index.db"

    @property
    def set_up(self) -> bool:
        return True


def for_reading(places: Places) -> Places:
    """The places to read from. Where brain is not set up, a user's own entries are still served."""
    if places.set_up or os.path.lexists(places.memory) or not any(places.entries("user").glob("*/*.md")):
        return places
    return Unprepared(places.repo, places.session)
