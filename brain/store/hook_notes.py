"""The notes that hooks leave: one file for each commit, rebase or merge that has not been captured yet."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from brain.model.errors import require_version
from brain.store.places import Places

FORMAT_VERSION = 1

_WHOLE = r"1 (commit|rebase|merge) ([0-9a-f]{40,64}) (\S*) ((?: ?[0-9a-f]{40,64})*) end\n"
# A note that is still incomplete after this long will never be finished, and is removed.
_ABANDONED_SECONDS = 3600


class Note(NamedTuple):
    file: Path
    event: str
    head: str
    branch: str | None
    hashes: list[str]  # for a commit or a merge, where HEAD was before; for a rebase, old and new commits in turn

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """For a rebase, each old commit with the one that replaced it."""
        return list(zip(self.hashes[::2], self.hashes[1::2], strict=False))


def note_commit(places: Places, commit: str, branch: str | None, before: str) -> None:
    """Leave the note that `hooks/post-commit` would have. `before` is where HEAD was."""
    ref = f"refs/heads/{branch}" if branch else "HEAD"
    places.pending.mkdir(parents=True, exist_ok=True)
    (places.pending / f"{commit}.commit").write_bytes(f"1 commit {commit} {ref} {before} end\n".encode())


def waiting(places: Places) -> list[Path]:
    try:
        return list(places.pending.iterdir())
    except OSError:
        return []


def read(places: Places) -> list[Note]:
    """The whole notes, oldest first. One that a hook is still writing is left for that hook's worker."""
    notes = []
    for file in waiting(places):
        with suppress(OSError):
            text = file.read_bytes().decode(errors="replace")
            written = file.stat().st_mtime_ns
            if version := re.match(r"(\d{1,9}) .* end\n", text):
                require_version(int(version[1]), FORMAT_VERSION, places.shown(file))
            if whole := re.fullmatch(_WHOLE, text):
                branch = whole[3].removeprefix("refs/heads/") if whole[3].startswith("refs/heads/") else None
                notes.append((written, whole[1], Note(file, whole[1], whole[2], branch, whole[4].split())))
            elif time.time() - written / 1e9 > _ABANDONED_SECONDS:
                file.unlink()
    return [note for *_, note in sorted(notes, key=lambda row: row[:2])]
