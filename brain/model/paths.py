"""The paths that entries name: files, folders and globs, from the repository's root, with forward slashes."""

import posixpath
import re
from functools import lru_cache

from brain.model.errors import UsageError

MAX_ALTERNATIVES = 64


def tidy(path: str) -> str:
    """The one spelling of a path that we store. Raises if it leaves the repository."""
    text = posixpath.normpath(path.strip().replace("\\", "/"))
    if text.startswith(("/", "../", "~/")) or text == ".." or re.match(r"[A-Za-z]:/", text):
        raise UsageError(f"The path {path} is outside the repository.", "Give it from the repository's root.")
    return text


def is_glob(pattern: str) -> bool:
    return any(mark in pattern for mark in "*?[{")


def covers(pattern: str, path: str) -> bool:
    """Whether `path` is the file, is in the folder, or matches the glob that `pattern` names."""
    # The literal test comes first because `app/[id]/page.tsx` is a file name, too.
    if pattern in (path, ".") or path.startswith(pattern + "/"):
        return True
    return is_glob(pattern) and bool(re.search(expression(pattern), path))


def overlap(a: str, b: str) -> bool:
    return covers(a, b) or covers(b, a)


@lru_cache(maxsize=4096)
def expression(glob: str) -> str:
    """A regular expression for a glob. The index keeps it, so that a warm read need not import pathspec."""
    from pathspec import PathSpec

    try:
        spec = PathSpec.from_lines("gitignore", alternatives(glob), backend="simple")
    except (ValueError, re.error):
        return "(?!)"
    found = [one.regex.pattern for one in spec.patterns if one.include and one.regex]
    return "|".join(f"(?:{re.sub(r'[(][?]P<[a-z_]+>', '(?:', one)})" for one in found) or "(?!)"


def family(path: str) -> str:
    """What a file shares with its header and its tests: `pool` for `src/pool.c` and `tests/test_pool.py`."""
    name = posixpath.basename(path).lstrip(".").partition(".")[0].lower()
    return re.sub(r"^test[_-]|[_-]?(?:tests?|spec)$", "", name)


def alternatives(pattern: str) -> list[str]:
    """Expand `*.{ts,tsx}`, which rule files use and gitignore patterns lack."""
    done: list[str] = []
    todo = [pattern]
    while todo and len(done) < MAX_ALTERNATIVES:
        current = todo.pop()
        if group := re.search(r"\{([^{}]*)\}", current):
            todo += [current[: group.start()] + part.strip() + current[group.end() :] for part in group[1].split(",")]
        else:
            done.append(current)
    return done
