"""Finding, reading and naming entry files."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from brain.model.encoding import decode
from brain.model.entry import KINDS, SCOPES, Entry, Scope, kind_named
from brain.model.errors import BrainError
from brain.model.text import repair, slug
from brain.store import listing, stamps
from brain.store.places import Places
from brain.store.stamps import Packed, Status

if TYPE_CHECKING:
    from brain.store.watcher import Watcher

_watchers: "list[Watcher]" = []  # at most one, for the whole process
# A larger entry file is not read.
MAX_BYTES = 1_000_000


def digest(data: bytes) -> str:
    import hashlib  # a warm read hashes nothing

    return hashlib.sha256(data).hexdigest()[:32]


def content_digest(data: bytes) -> str:
    """An entry's digest. Git changes line ends when it checks a file out, and that is no edit."""
    return digest(data.replace(b"\r\n", b"\n"))


def has_digest(data: bytes, expected: str | None) -> bool:
    """Whether an entry's file is as it was. A proposal that version 0.1 queued may have the digest of CRLF bytes."""
    return expected in (content_digest(data), digest(re.sub(rb"\r?\n", b"\r\n", data)), digest(data))


def same(one: bytes | None, other: bytes | None) -> bool:
    """Whether two files, either of which may be missing, differ in their line ends at most."""
    return one == other or (one is not None and other is not None and content_digest(one) == content_digest(other))


def name_for(entry: Entry) -> str:
    return f"{entry.kind}s/{slug(entry.title) or entry.kind}-{entry.id}.md"


def is_entry(name: str) -> bool:
    """Whether a file with this name, below a scope's folder, is read as an entry."""
    folder, *rest = name.split("/")
    return folder[:-1] in KINDS and bool(rest and re.fullmatch(listing.ENTRY_NAME, rest[-1])) and "/." not in name


class Listing(NamedTuple):
    """The entry files of one folder."""

    below: str  # its path in the scope's folder, ending in a slash; empty for a link or an unreadable folder
    names: list[str]
    statuses: list[Packed]


def watch() -> None:
    """From now on, have the kernel say which folders need listing again, where it can."""
    if sys.platform == "linux" and not _watchers:
        from brain.store.watcher import Watcher

        with suppress(OSError):
            _watchers.append(Watcher())


def scan(folder: Path) -> list[Listing]:
    """The entry files below a scope's folder, and their statuses. Links are listed but never followed."""
    found = []
    todo = [f"{kind}s" for kind in KINDS] if folder.exists() else []
    while todo:
        below = todo.pop()
        path = os.path.join(folder, below)
        try:
            if os.path.islink(path):
                found.append(Listing("", [below], [stamps.packed(os.lstat(path))]))
                continue
            names, statuses, folders = _watchers[0].listed(path, listing.of) if _watchers else listing.of(path)
            found.append(Listing(f"{below}/", names, statuses))
            todo += [f"{below}/{name}" for name in folders]
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # reading it fails again, and then says why
            found.append(Listing("", [below], [stamps.packed(os.lstat(path))]))
    return found


def every(places: Places) -> Iterator[tuple[tuple[Scope, str], Status]]:
    """The scope and name of each entry file, and its status."""
    for scope in SCOPES:
        for below, names, statuses in scan(places.entries(scope)):
            for name, status in zip(names, statuses, strict=True):
                yield (scope, below + name), Status(*status)


def strays(places: Places) -> list[str]:
    """Markdown files in `.brain/` that are in no kind's folder, and so are never read."""
    below = [folder for folder in places.memory.glob("*") if not folder.is_symlink()]
    files = [file for folder in (places.memory, *below) for file in folder.glob("*.md")]
    folders = {places.memory / f"{kind}s" for kind in KINDS}
    return sorted(places.shown(f) for f in files if f.parent not in folders and f.name.lower() != "readme.md")


def path_of(places: Places, scope: Scope, name: str) -> Path:
    """Where an entry file is. Raises if a link would lead a read or a write elsewhere."""
    path = os.fspath(places.entries(scope))
    for part in name.split("/"):
        path = os.path.join(path, part)
        if os.path.islink(path):
            raise BrainError(
                f"{places.shown(Path(path))} is a link, which brain does not follow", "Replace it with a copy."
            )
    return Path(path)


def read_bytes(places: Places, scope: Scope, name: str) -> bytes:
    path = path_of(places, scope, name)
    try:
        if not path.is_file() and not path.is_dir():
            raise BrainError("it is not a plain file")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BrainError(f"it cannot be read ({error.strerror})") from None
    if len(data) > MAX_BYTES:
        raise BrainError(f"it is larger than {MAX_BYTES:,} bytes")
    return data


def parse(data: bytes, scope: Scope, name: str) -> Entry:
    from brain.model import entry_format  # pydantic and YAML load only when a file has changed

    stem = repair(name.rsplit("/", 1)[-1][: -len(".md")])
    entry = entry_format.parse(decode(data, "it"), kind_named(name.partition("/")[0]), stem)
    return replace(entry, scope=scope, file=name, digest=content_digest(data))
