"""The paths that entries name: files, folders and globs, from the repository's root, with forward slashes."""

import posixpath
import re
from functools import lru_cache

from brain.model.errors import UsageError

FOLDER = ".brain"  # where a repository keeps its memory

MAX_ALTERNATIVES = 64  # globs that the braces of one pattern expand to; the rest are dropped
MAX_LENGTH = 1000  # characters in a path
MAX_NAME = 255  # bytes, as in most file systems
MAX_DEEP_WILDCARDS = 4  # of `**` in one glob
MAX_DEPTH = 40  # folders, below which no glob reaches. With the limit above, this bounds the time of a match.


def tidy(path: str) -> str:
    """The one spelling of a path that we store. Raises if it leaves the repository."""
    text = path.replace("\\", "/")
    # Repeat until nothing changes, because normalising can uncover more space to strip, as in `a /`.
    while len(text) <= 4 * MAX_LENGTH:
        tidied = posixpath.normpath(text.strip())
        if tidied == text:
            break
        text = tidied
    if text.startswith(("/", "../", "~/")) or text == ".." or re.match(r"[A-Za-z]:/", text):
        raise UsageError(f"The path {path} is outside the repository.", "Give it from the repository's root.")
    if len(text) > MAX_LENGTH or any(len(name.encode(errors="replace")) > MAX_NAME for name in text.split("/")):
        raise UsageError(f"The path {text[:60]!r} is over {MAX_LENGTH:,} characters, or has a name over {MAX_NAME}.")
    if text.count("**") > MAX_DEEP_WILDCARDS * (text.count(",") + 1):
        raise UsageError(f"The glob {text[:60]!r} has more than {MAX_DEEP_WILDCARDS} of `**`.")
    if re.search(r"[\x00-\x08\x0a-\x1f]", text):
        raise UsageError(f"The path {text[:60]!r} has a control character.")
    return text


def is_glob(pattern: str) -> bool:
    return any(mark in pattern for mark in "*?[{")


def as_glob(name: str) -> str:
    """A glob that matches this very name, in any host. Backslashes would not do, as some read those as slashes.

    Commas and braces are split before a class is looked for, so `?` stands for them.
    """
    return re.sub(r"[,{}]|^!", "?", re.sub(r"[\[*?()]", r"[\g<0>]", name))


def fixed_folder(glob: str) -> str:
    """The part of a glob before the first name with a wildcard: `src` for `src/*/a.py`."""
    return re.sub(r"/?[^/]*[*?\[{].*", "", glob)


def covers(pattern: str, path: str) -> bool:
    """Whether `path` is the file, is in the folder, or matches the glob that `pattern` names."""
    # The literal test comes first because `app/[id]/page.tsx` is a file name, too.
    if pattern in (path, ".") or path.startswith(pattern + "/"):
        return True
    return is_glob(pattern) and bool(re.search(expression(pattern), path))


def is_test(path: str) -> bool:
    return bool(re.search(r"(?i)(?:^|[/_.])(?:tests?|specs?)[/_.]", path))


def with_folders(path: str) -> list[str]:
    """A path and the folders around it, from the inside out. The last is the root, `.`."""
    parts = [] if path == "." else path.split("/")
    return [*("/".join(parts[:length]) for length in range(len(parts), 0, -1)), "."]


def overlap(a: str, b: str) -> bool:
    return covers(a, b) or covers(b, a)


@lru_cache(maxsize=4096)
def expression(glob: str) -> str:
    """A regular expression for a glob. The index keeps it, so that a warm read need not import pathspec."""
    from pathspec import PathSpec

    globs = [one for one in alternatives(glob) if one.count("**") <= MAX_DEEP_WILDCARDS]
    # In `app/[id]/**`, the brackets may be part of a folder's name.
    as_names = [re.sub(r"[\[\]]", r"\\\g<0>", one) for one in globs if "[" in one]
    globs = [one.replace("[[", "[\\[") for one in globs] + as_names  # `re` warns of a class that opens with `[`
    try:
        spec = PathSpec.from_lines("gitignore", globs, backend="simple")
    except (ValueError, re.error):
        return "(?!)"
    found = [one.regex.pattern for one in spec.patterns if one.include and one.regex]
    either = "|".join(f"(?:{_without_backtracking(re.sub(r'[(][?]P<[a-z_]+>', '(?:', one))})" for one in found)
    return f"^(?!(?:[^/]*+/){{{MAX_DEPTH}}})(?:{either or '(?!)'})"


def _without_backtracking(pattern: str) -> str:
    """Make the text between two `*` match at its first place and never be tried again, as fnmatch does.

    Otherwise `*a*a*a*a*a*a*b` takes years on a long name.
    """
    character = r"(?:\\.|\[\^/\](?!\*)|\[(?!\^/\])\^?\]?(?:\\.|[^]\\])*\]|[^/(\[\\$])"
    star = r"\[\^/\]\*"
    return re.sub(rf"{star}({character}*+)(?={star})", lambda found: f"(?>[^/]*?{found[1]})", pattern)


def family(path: str) -> str:
    """What a file shares with its header and its tests: `pool` for `src/pool.c` and `tests/test_pool.py`."""
    name = posixpath.basename(path).lstrip(".").partition(".")[0].lower()
    return re.sub(r"^test[_-]|[_-]?(?:tests?|spec)$", "", name)


def comma_separated(globs: list[str]) -> str:
    """Globs for a reader that splits at every comma, and so needs `{a,b}` spelt out."""
    return ",".join(one for glob in globs for one in sorted(alternatives(glob)))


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
