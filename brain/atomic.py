"""Reading and writing files safely. A write is atomic: a reader sees all of the old bytes or all of the new."""

import errno
import os
import time
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from brain.model.errors import BrainError

# Where every write makes its temporary file, while a command runs that clears up after a kill.
default_staging: ContextVar[Path | None] = ContextVar("default_staging", default=None)


def write(path: Path, data: bytes, *, mode: int | None = None, staging: Path | None = None) -> None:
    """Replace `path`, keeping its permissions unless `mode` is given.

    The bytes are first written in `staging`, where that is on the same file system, so that a kill
    leaves no temporary file in the work tree.
    """
    staging = default_staging.get() or staging
    try:
        try:
            _write_through((staging or path.parent) / f".{os.urandom(6).hex()}.tmp", path, data, mode)
        except OSError as error:
            # The folder is on another file system, or another run of the command has cleared it away.
            if not staging or error.errno not in (errno.EXDEV, errno.ENOENT):
                raise
            beside = path.with_name(f".{path.name}.brain.tmp")  # a fixed name, so that the next write removes it
            beside.unlink(missing_ok=True)
            _write_through(beside, path, data, mode)
    except OSError as error:
        raise BrainError(
            f"Cannot write {path}: {error.strerror}.", "Check its permissions and the free space."
        ) from None


def _write_through(temporary: Path, path: Path, data: bytes, mode: int | None) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None or path.exists():
            temporary.chmod(mode if mode is not None else path.stat().st_mode)
        _replace(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replace(temporary: Path, path: Path) -> None:
    """Rename `temporary` over `path`.

    Windows refuses while a reader or a virus scanner has the file open, so there we retry for about two seconds.
    """
    if os.name == "nt":
        for _ in range(40):
            with suppress(PermissionError):
                temporary.replace(path)
                return
            time.sleep(0.05)
    temporary.replace(path)


def read(path: Path) -> bytes | None:
    """A file's bytes, or None if there is no such file."""
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def inside(root: Path, file: Path) -> bool:
    """Whether a path, with its links followed, is in a work tree and outside `.git`, however that is spelt."""
    real, top = (os.path.join(os.path.normcase(one), "") for one in (os.path.realpath(file), root))
    return real.startswith(top) and ".git" not in real[len(top) :].lower().split(os.sep)
