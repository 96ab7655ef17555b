"""Which commits an agent is still to be asked about, and which candidates it has been asked about.

Each is an empty file, so that a hook needs no lock, and finds out with one look at a folder that nothing is due.
"""

import time
import zlib
from contextlib import suppress
from pathlib import Path

from brain.model.dates import DAY
from brain.store.places import Places

_FRESH_SECONDS = 3600  # for how long a commit is worth asking about, and a capture may be the answer
_KEPT_DAYS = 30


def _folder(places: Places, name: str) -> Path:
    return places.local / "questions" / name


def due_folder(places: Places) -> Path:
    return _folder(places, "due")


def _prefix(places: Places) -> str:
    """What the files of this session start with. Its id may hold anything."""
    return f"{zlib.crc32(places.session.encode(errors='replace')):08x}-"


def _younger(folder: Path, seconds: float, *, kept: float) -> list[str]:
    """The names of a folder's recent files, oldest first. Those older than `kept` seconds are removed."""
    found = []
    with suppress(OSError):
        for file in folder.iterdir():
            with suppress(OSError):
                age = time.time() - file.stat().st_mtime
                if age > kept:
                    file.unlink()
                elif age < seconds:
                    found.append((age, file.name))
    return [name for _, name in sorted(found, reverse=True)]


def note_due(places: Places, commits: list[str]) -> None:
    folder = due_folder(places)
    folder.mkdir(parents=True, exist_ok=True)
    for commit in commits:
        (folder / f"{_prefix(places)}{commit}").touch()


def due(places: Places) -> list[str]:
    """The commits that this session made, and whose candidates have not been looked at."""
    names = _younger(due_folder(places), _FRESH_SECONDS, kept=_FRESH_SECONDS)
    return [name.removeprefix(_prefix(places)) for name in names if name.startswith(_prefix(places))]


def settle(places: Places, commits: list[str]) -> None:
    for commit in commits:
        (due_folder(places) / f"{_prefix(places)}{commit}").unlink(missing_ok=True)


def claim(places: Places, candidate: str) -> bool:
    """Whether the caller may ask about a candidate. Only the first may, even of two hooks that run at once."""
    folder = _folder(places, "asked")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        (folder / candidate).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def asked_lately(places: Places) -> list[str]:
    """The ids of the candidates that a capture may be the answer for, newest first."""
    return _younger(_folder(places, "asked"), _FRESH_SECONDS, kept=_KEPT_DAYS * DAY)[::-1]
