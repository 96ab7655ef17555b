"""The clones in which this user has used brain. One file each, so that two can never write over each other."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from brain import atomic
from brain.model.errors import BrainError
from brain.store.places import user_data


def _file(root: Path) -> Path:
    return user_data() / "projects" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def note(root: Path) -> None:
    with suppress(BrainError, OSError):  # a sandbox may have no home to write in
        if not _file(root).exists():
            atomic.write(_file(root), os.fsencode(root))


def forget(root: Path) -> None:
    _file(root).unlink(missing_ok=True)


def roots() -> list[Path]:
    return sorted(Path(os.fsdecode(file.read_bytes())) for file in (user_data() / "projects").glob("[0-9a-f]*"))
