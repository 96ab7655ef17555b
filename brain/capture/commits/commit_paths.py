"""Which of a commit's files a lesson is about."""

import math
import posixpath
import re
from collections.abc import Callable
from functools import lru_cache

from brain.git.commits import Commit
from brain.git.diffs import FileChange
from brain.model.words import content_words, stem
from brain.store.places import FOLDER

MAX_PATHS = 5
_MAX_READ = 20_000  # characters of one file's diff that are compared with a part of a squashed message
_NEAR_BEST = 0.7  # of the best file's score, from which another file belongs to the same part

_INCIDENTAL = re.compile(
    r"(?:^|/)(?:[^/]*\.lockb?|[^/]*-lock\.(?:json|yaml)|go\.sum|(?:CHANGELOG|CHANGES|NEWS|RELEASE-NOTES|AUTHORS)[^/]*"
    r"|(?:changelog(?:\.d)?|\.changeset|vendor|node_modules|__snapshots__)/.*|[^/]*\.(?:snap|min\.js|map))$"
)
_SUPPORTING = re.compile(
    r"(?:^|/)(?:tests?|testing|testdata|__tests__|spec|fixtures|docs?|examples?)/|(?:^|/)test_|[._](?:test|spec)\."
    r"|\.(?:md|rst)$"
)
# Build and CI files, which often change beside the code. They are chosen only when named, or when alone.
_CONFIGURATION = re.compile(r"(?:^|/)(?:\.github/.*|Cargo\.toml|package\.json|go\.mod|Makefile|CMakeLists\.txt)$")
# A name from the code: in backticks, in snake_case or camelCase, or followed by a bracket.
_IDENTIFIER = re.compile(r"`([\w.:-]{3,})(?:\(\))?`|\b(\w+_\w+|[A-Za-z]*[a-z][A-Z]\w+|\w{3,}(?=\())")


@lru_cache(maxsize=2000)  # a history names the same files again and again
def is_incidental(path: str) -> bool:
    """Lock files, change logs, generated and vendored code."""
    return bool(_INCIDENTAL.search(path))


@lru_cache(maxsize=2000)
def is_supporting(path: str) -> bool:
    """Tests, documents and examples."""
    return bool(_SUPPORTING.search(path))


def identifiers(text: str) -> set[str]:
    """The names from the code that a text has."""
    return {quoted or bare for quoted, bare in _IDENTIFIER.findall(text)}


def choose(commit: Commit, text: str, changes: Callable[[], list[FileChange]], part: str = "") -> list[str]:
    """Choose the paths for a lesson with this text, which may come from one `part` of a squashed message.

    Files that the text names come first. Otherwise it is the source files whose changes use the text's identifiers
    most, or all of them if none does. Too many files with nothing to tell them apart give their common folder, unless
    that is a top-level one.
    """
    kept = [path for path, status in commit.files.items() if status != "D" and not path.startswith(f"{FOLDER}/")]
    files = [path for path in kept if not is_incidental(path)]
    files = [path for path in files if not is_supporting(path)] or files
    configuration = [path for path in files if _CONFIGURATION.search(path) and posixpath.basename(path) not in text]
    files = [path for path in files if path not in configuration] or files
    names = {path: posixpath.basename(path) for path in files or kept}
    if named := [
        path for path, name in names.items() if "." in name and re.search(rf"(?<![\w-]){re.escape(name)}\b", text)
    ]:
        return named[:MAX_PATHS]
    if part and len(files) > 1 and (own := _of_part(part, files, changes())):
        return own
    mentioned = identifiers(text)
    if len(files) > 1 and (mentioned or len(files) > MAX_PATHS):
        diffs = {change.path: "\n".join([line for _, line in change.added] + change.removed) for change in changes()}
        hits = {path: sum(name in diffs.get(path, "") for name in mentioned) for path in files}
        best = max(hits.values())
        files = [path for path in files if hits[path] * 2 >= best]
        if len(files) > MAX_PATHS and not best:
            folder = posixpath.commonpath(files)
            if "/" in folder:
                return [folder]
        files.sort(key=lambda path: (-hits[path], -len(diffs.get(path, ""))))
    return sorted(files[:MAX_PATHS])


def _of_part(part: str, files: list[str], changes: list[FileChange]) -> list[str]:
    """The files whose paths and changes have most of a part's words, or none if no word tells the files apart.

    A word counts for more the fewer files have it, and most in a path.
    """
    diffs = {change.path: "\n".join([line for _, line in change.added] + change.removed) for change in changes}
    in_path = {path: _terms(path) for path in files}
    anywhere = {path: in_path[path] | _terms(diffs.get(path, "")[:_MAX_READ]) for path in files}
    scores = dict.fromkeys(files, 0.0)
    for term in sorted(_terms(part)):
        for terms in (in_path, anywhere):
            having = [path for path in files if term in terms[path]]
            for path in having:
                # A long diff has many words by chance.
                scores[path] += math.log(len(files) / len(having)) / math.log(len(terms[path]) + 10)
    best = max(scores.values())
    chosen = sorted((path for path in files if best and scores[path] >= best * _NEAR_BEST), key=lambda p: -scores[p])
    return sorted(chosen[:MAX_PATHS])


def _terms(text: str) -> set[str]:
    return {stem(word) for word in content_words(text) if len(word) > 2 or not word.isascii()} | identifiers(text)
