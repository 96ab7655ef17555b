"""What a hook answers from while the index is unfinished: an index in memory, of the files that matter most to it.

Reading a file's text takes a twentieth of the time that parsing it does. So all are read, and searched roughly. With
each entry comes every file that may have its id or supersede it, so that its status is the true one.
"""

import math
import os
import posixpath
import re
import sqlite3
import stat
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import NamedTuple

from brain.model.encoding import decode
from brain.model.entry import SCOPES
from brain.model.errors import BrainError
from brain.model.paths import with_folders
from brain.model.text import repair
from brain.model.words import content_words, stem
from brain.store import entry_files, index_rows
from brain.store.cache import transaction
from brain.store.index_rows import Place, Seen
from brain.store.places import Places
from brain.store.stamps import Status

PARSING_SECONDS = 1.5
FEWEST_FILES = 30  # are parsed however late it is, as loading the parser can use up that time on a busy machine
_MAX_WORDS = 24  # of a text, that are searched for
_MAX_PATHS = 20
_FIRST_ROW = 2**40
_RULE = re.compile(r"\n-{3,}[ \t]*\n")  # closes the frontmatter
_NOT_IN_ID = re.compile(r"[^\w-]+")
_ID_KEY = re.compile(r"id\b(?<!\wid)")
_PLAIN_ID = re.compile(r'\nid: "?([\w-]+)"?\n(?=\w|\Z)')
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|(\n[ \t]*)|.)")


class Concern(NamedTuple):
    """What one call of a hook is about."""

    fields: Sequence[str]  # a regular expression for each sort of file that it needs, to find in `name\nfrontmatter`
    paths: Sequence[str]
    text: str
    seconds: float  # for reading all the files
    most: int | None  # files that are parsed. With None, all those with the fields or on the paths are, and no others.


class _Skimmed(NamedTuple):
    place: Place
    seen: Seen
    field: int | None  # the first of the concern's that it has
    nearness: int  # to the concern's paths
    words: list[str]  # those of the concern's that it has


def fill(db: sqlite3.Connection, places: Places, concern: Concern) -> bool:
    """Write an excerpt into an empty index. Returns whether that turned out to hold every file."""
    deadline = time.monotonic() + concern.seconds
    skimmer = _Skimmer(concern)
    folders = {scope: str(places.entries(scope)) for scope in SCOPES}
    for place, status in entry_files.every(places):
        if time.monotonic() > deadline:  # any file that is left may supersede any other, so none can be served
            return False
        skimmer.take(
            place, Seen("", status.st_mtime_ns, status.st_size), _text(f"{folders[place[0]]}/{place[1]}", status)
        )
    deadline = time.monotonic() + PARSING_SECONDS
    # An excerpt may replace the index in the middle of an answer, so no row of that may mean an entry here.
    db.execute("INSERT INTO files (row) VALUES (?)", [_FIRST_ROW])
    done: set[Place] = set()
    said: set[str] = set()
    with suppress(TimeoutError):
        for file in _best_first(skimmer.files, concern):
            if len(done) >= (concern.most or math.inf):
                break
            with transaction(db):  # it comes with all the files that bear on its status, or not at all
                todo = [file]
                for one in (one for one in todo if one.place not in done):  # the list grows
                    if len(done) >= FEWEST_FILES and time.monotonic() > deadline:
                        raise TimeoutError
                    index_rows.reread(db, places, one.place, one.seen, None, None, said)
                    done.add(one.place)
                    todo += skimmer.naming.pop(_key_of(db, one.place), [])
    with transaction(db):
        index_rows.forget(db, _FIRST_ROW)
        index_rows.add_spellings(db, said)
        index_rows.settle_statuses(db, places)
    return len(done) == len(skimmer.files)


def _text(path: str, status: Status) -> str:
    """Empty for a file that is broken, and so bears on no other."""
    if not stat.S_ISREG(status.st_mode) or status.st_size > entry_files.MAX_BYTES:
        return ""
    try:
        with open(path, "rb", buffering=0) as file:
            return decode(file.read(), "it")
    except (OSError, BrainError):
        return ""


def _key_of(db: sqlite3.Connection, place: Place) -> str:
    query = "SELECT coalesce(key, '') FROM files WHERE scope = ? AND name = ?"
    return str(db.execute(query, [place[0], os.fsencode(place[1])]).fetchone()[0])


class _Skimmer:
    """Takes each file's text, and keeps only what is needed to choose among them."""

    def __init__(self, concern: Concern) -> None:
        self.files: list[_Skimmed] = []
        self.naming: dict[str, list[_Skimmed]] = defaultdict(list)  # by key, those that may have it or supersede it
        self._fields = [re.compile(field) for field in concern.fields]
        self._words = list(dict.fromkeys(map(stem, content_words(concern.text[:4000]))))[:_MAX_WORDS]
        self._paths = [re.compile(pattern) for pattern in _path_patterns(concern.paths[:_MAX_PATHS]) if pattern]

    def take(self, place: Place, seen: Seen, text: str) -> None:
        header = _RULE.split(text.lstrip(), maxsplit=1)[0] + "\n"
        if "\\" in header:  # between double quotes, YAML can spell any word with escapes
            header += _ESCAPE.sub(_unescaped, header)
        named, lowered = f"{place[1]}\n{header}", text.lower()
        file = _Skimmed(
            place,
            seen,
            field=next((number for number, field in enumerate(self._fields) if field.search(named)), None),
            nearness=next((len(self._paths) - n for n, path in enumerate(self._paths) if path.search(header)), 0),
            words=[word for word in self._words if word in lowered],
        )
        self.files.append(file)
        for key in _keys_named(place[1], header):
            self.naming[key].append(file)


def _unescaped(escape: re.Match[str]) -> str:
    if digits := escape[1] or escape[2] or escape[3]:
        return chr(int(digits, 16))
    return "" if escape[4] else " "


def _keys_named(name: str, header: str) -> set[str]:
    """At least the key of a file's entry, and those of the entries that it supersedes."""
    ids = _PLAIN_ID.findall(header)
    if "supersedes" in header or len(ids) != len(_ID_KEY.findall(header)):
        ids = re.findall(r"[\w-]+", header)
    own_stem = _NOT_IN_ID.sub("-", repair(name.rpartition("/")[2][: -len(".md")]))
    return {one.casefold() for one in [own_stem, *ids]}


def _path_patterns(paths: Sequence[str]) -> list[str]:
    """For frontmatter that names one of these paths, a folder around one, or a glob that may match one."""
    folders = [folder for path in paths for folder in with_folders(path)[1:-1]]
    suffixes = [posixpath.splitext(path)[1] or posixpath.basename(path) for path in paths]
    return [
        "|".join(map(re.escape, paths)),
        "|".join(rf"{re.escape(folder)}(?:/[\w.-]*[*?{{]|/?[^\w./-])" for folder in dict.fromkeys(folders)),
        "|".join(rf"\*(?:\S*{re.escape(suffix.lstrip('.'))}|[^\w./])" for suffix in dict.fromkeys(suffixes)),
    ]


def _best_first(files: list[_Skimmed], concern: Concern) -> Iterable[_Skimmed]:
    """Take turns among those with the fields, those on the paths and those with the words. The rest follow."""
    counts = Counter(word for file in files for word in file.words)
    rarity = {word: math.log(len(files) / count) for word, count in counts.items()}
    by_words = sorted(files, key=lambda file: -sum(map(rarity.__getitem__, file.words)))
    with_field = sorted((file for file in by_words if file.field is not None), key=lambda file: file.field or 0)
    on_paths = sorted((file for file in by_words if file.nearness), key=lambda file: -file.nearness)
    if concern.most is None:
        return filter(None, chain.from_iterable(zip_longest(with_field, on_paths)))
    with_words = [file for file in by_words if file.words]
    return chain(filter(None, chain.from_iterable(zip_longest(with_field, on_paths, with_words))), files)
