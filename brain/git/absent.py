"""Files that the repository has, but that this checkout leaves off the disk. Not on disk is not deleted.

A sparse checkout leaves files out, and so does a submodule that is not initialised. Elsewhere, git is not asked.
"""

import os
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from brain.git.repo import Repo
from brain.model.errors import BrainError

_SUBMODULE = "160000"  # git's mode for one


class LeftOut(BrainError):
    """Something that we need is in the repository, but not on the disk."""


class Absence(NamedTuple):
    cause: Literal["sparse", "submodule"]
    path: str  # the file or folder that is left out, or the submodule that holds it
    is_folder: bool


class _Listing(NamedTuple):
    skipped: str  # the names that a sparse checkout leaves out, each between two NULs, for a quick search
    submodules: list[str]


def is_sparse(repo: Repo) -> bool:
    # The patterns stay when a sparse checkout is turned off, so their file only says that git is worth asking.
    return (repo.git_dir / "info" / "sparse-checkout").exists() and _is_on(repo, "core.sparseCheckout", _stamp(repo))


def why(repo: Repo, path: str) -> Absence | None:
    """Why a file or folder is not on the disk, unless it is there, was deleted, or never existed."""
    if os.path.lexists(repo.path(path)) or path.startswith(("/", "../")):
        return None
    missing = PurePosixPath(path)
    while missing.parent.name and not os.path.lexists(repo.path(str(missing.parent))):
        missing = missing.parent
    if _is_empty(repo, str(missing.parent)):  # as the folder of a submodule is, until it is initialised
        missing = missing.parent
    elif not is_sparse(repo):
        return None
    listing = _listing(repo, str(missing), _stamp(repo))
    if submodule := next((name for name in listing.submodules if path.startswith(f"{name}/")), None):
        return Absence("submodule", submodule, is_folder=False)
    if f"\0{path}\0" in listing.skipped:
        return Absence("sparse", path, is_folder=False)
    return Absence("sparse", path, is_folder=True) if f"\0{path}/" in listing.skipped else None


def exists(repo: Repo, path: str) -> bool:
    """Whether the repository has a file or folder, on the disk or not. Any path in an absent submodule may exist."""
    return os.path.lexists(repo.path(path)) or bool(why(repo, path))


def is_folder(repo: Repo, path: str) -> bool:
    absence = why(repo, path)
    return absence.is_folder if absence else os.path.isdir(repo.path(path))


def files_below(repo: Repo, folder: str) -> list[str]:
    """The files of a folder that a sparse checkout leaves out."""
    names = _listing(repo, folder, _stamp(repo)).skipped.split("\0") if is_sparse(repo) else []
    return [name for name in names if name and not os.path.lexists(repo.path(name))]


def explained(repo: Repo, path: str, absence: Absence) -> LeftOut:
    """The cause, and the command that brings the path to the disk."""
    import shlex

    if absence.cause == "submodule":
        cause = f"is in the submodule {absence.path}, which is not checked out"
        cure = ["submodule", "update", "--init", absence.path]
    else:
        cause = "is outside this sparse checkout"
        if _is_on(repo, "core.sparseCheckoutCone", _stamp(repo)):  # which takes only folders
            pattern = absence.path if absence.is_folder else str(PurePosixPath(absence.path).parent)
        else:
            pattern = f"/{absence.path}/**" if absence.is_folder else f"/{absence.path}"
        cure = ["sparse-checkout", "add", pattern]
    return LeftOut(f"{path} {cause}.", f"Run `git {shlex.join(cure)}` in {repo.root}.")


def require_on_disk(repo: Repo, path: str) -> None:
    """Raise if the path is left out. Writing there would replace a file that we have not seen."""
    if absence := why(repo, path):
        raise explained(repo, path, absence)


def _is_empty(repo: Repo, folder: str) -> bool:
    if not repo.holds(repo.path(folder)):
        return False
    try:
        with os.scandir(repo.path(folder)) as items:
            return next(items, None) is None
    except (OSError, ValueError):
        return False


def _stamp(repo: Repo) -> tuple[int, ...]:
    """Changes when git's index does, and so ends the life of the answers below."""
    try:
        stat = (repo.git_dir / "index").stat()
    except OSError:
        return ()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size


@lru_cache(maxsize=8)
def _is_on(repo: Repo, setting: str, _index: tuple[int, ...]) -> bool:
    return repo.ask("config", "--type=bool", setting) == "true"


@lru_cache(maxsize=64)
def _listing(repo: Repo, path: str, _index: tuple[int, ...]) -> _Listing:
    out = repo.ask("ls-files", "-z", "-t", "--stage", "--", path) or ""
    rows = [(about.split(), name) for about, _, name in (row.partition("\t") for row in out.split("\0")[:-1])]
    skipped = "\0".join(name for about, name in rows if about[0] == "S")
    return _Listing(f"\0{skipped}\0", [name for about, name in rows if about[1] == _SUBMODULE])
