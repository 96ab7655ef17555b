"""One-line messages for the next post-commit hook to print. It empties a file once it has shown it."""

import time

from brain import atomic
from brain.model.text import counted
from brain.store.places import Places

_DAY = 86_400


def remind(places: Places, waiting: int) -> None:
    """Keep the reminder current. An empty file's age says when the last one was shown."""
    file = places.local / "reminder"
    unshown = atomic.read(file)
    if unshown == b"" and time.time() - file.stat().st_mtime < _DAY:
        return
    line = f"brain: {counted(waiting, 'candidate is', 'candidates are')} waiting for a person: brain review\n".encode()
    if not waiting:
        file.unlink(missing_ok=True)
    elif line != unshown:
        atomic.write(file, line)


def announce(places: Places, ids: list[str]) -> None:
    """Tell of automatic promotions, together with any that have not been told yet."""
    file = places.local / "announcement"
    untold = (atomic.read(file) or b"").decode(errors="replace").partition("(")[2].partition(")")[0].split()
    listed = " ".join(dict.fromkeys(untold + ids))
    atomic.write(file, f"brain: promoted automatically ({listed}). To take one back: brain undo ID\n".encode())
