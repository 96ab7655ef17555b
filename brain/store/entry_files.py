"""Finding, reading and naming entry files."""

import os
from dataclasses import replace
from pathlib import Path

from brain.model.entry import KINDS, Entry, Scope, kind_named
from brain.model.errors import BrainError
from brain.model.text import decode, repair, slug
from brain.store.places import Places

MAX_BYTES = 1_000_000


def digest(data: bytes) -> str:
    import hashlib  # a warm read hashes nothing

    return hashlib.sha256(data).hexdigest()[:32]


def name_for(entry: Entry) -> str:
    return f"{entry.kind}s/{slug(entry.title) or entry.kind}-{entry.id}.md"


def scan(folder: Path) -> dict[str, os.stat_result]:
    """Each entry file's name below a scope's folder, and its status. Links are listed but never followed."""
    found = {}
    todo = [f"{kind}s" for kind in KINDS] if folder.exists() else []
    while todo:
        below = todo.pop()
        path = os.path.join(folder, below)
        try:
            if os.path.islink(path):
                found[below] = os.lstat(path)
            else:
                todo += _list(path, below, found)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            found[below] = os.lstat(path)  # reading it fails again, and then says why
    return found


def _list(path: str, below: str, found: dict[str, os.stat_result]) -> list[str]:
    """Add a folder's files to `found`, and return its folders. With a large memory, this is most of a read's time."""
    folders = []
    handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY) if os.scandir in os.supports_fd else None  # shorter lookups
    try:
        with os.scandir(path if handle is None else handle) as listing:
            for item in listing:
                name = item.name
                if name[0] == ".":
                    continue
                if item.is_dir(follow_symlinks=False):
                    folders.append(f"{below}/{name}")
                elif name[-3:].lower() == ".md" and name.lower() != "readme.md":
                    try:
                        found[f"{below}/{name}"] = item.stat(follow_symlinks=False)
                    except FileNotFoundError:  # a checkout is under way
                        continue
    finally:
        if handle is not None:
            os.close(handle)
    return folders


def strays(places: Places) -> list[str]:
    """Markdown files in `.brain/` that are in no kind's folder, and so are never read."""
    files = [*places.memory.glob("*.md"), *places.memory.glob("*/*.md")]
    folders = {places.memory / f"{kind}s" for kind in KINDS}
    return sorted(places.shown(f) for f in files if f.parent not in folders and f.name.lower() != "readme.md")


def path_of(places: Places, scope: Scope, name: str) -> Path:
    """Where an entry file is. Raises if a link would lead a read or a write elsewhere."""
    path = places.entries(scope)
    for part in name.split("/"):
        path /= part
        if path.is_symlink():
            raise BrainError(f"{places.shown(path)} is a link, which brain does not follow", "Replace it with a copy.")
    return path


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
    return replace(entry, scope=scope, file=name, digest=digest(data))
