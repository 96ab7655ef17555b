"""Writing an entry file into the index's tables. A warm read never needs this."""

import json
import os
import posixpath
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from brain.model.entry import SCOPES, Entry, Scope
from brain.model.errors import BrainError, Conflicted
from brain.model.paths import expression, family, is_glob
from brain.model.text import repair
from brain.model.words import index_words, last_part, name_key, phrase, stem
from brain.store import entry_files
from brain.store.index_schema import tag_list
from brain.store.places import Places

Place = tuple[Scope, str]  # a file's scope, and its name in that scope's folder


class Seen(NamedTuple):
    stamp: str
    changed: int
    size: int


class _File(NamedTuple):
    row: int
    scope: Scope
    name: bytes
    own_status: str
    supersedes: str
    status: str | None
    clash: str | None


def forget(db: sqlite3.Connection, row: int) -> None:
    for table in ("files", "entries", "paths", "names", "links"):
        db.execute(f"DELETE FROM {table} WHERE row = ?", [row])
    db.execute("DELETE FROM words WHERE rowid = ?", [row])


def reread(
    db: sqlite3.Connection, places: Places, place: Place, seen: Seen, row: int | None, old: str | None, said: set[str]
) -> bool:
    """Index one file, and add its words to `said`. Returns whether its content is new to us."""
    entry = problem = digest = None
    conflicted = False
    try:
        data = entry_files.read_bytes(places, *place)
        digest = entry_files.content_digest(data)
        if digest == old:
            db.execute("UPDATE files SET stamp = ?1 WHERE row = ?2 AND stamp != ?1", [seen.stamp, row])
            return False
        entry = entry_files.parse(data, *place)
    except BrainError as error:
        problem, conflicted = repair(error.message.rstrip(".")), isinstance(error, Conflicted)
    if row is not None:
        forget(db, row)
    row = db.execute(
        "INSERT INTO files (scope, name, stamp, digest, changed, problem, conflicted) VALUES (?, ?, ?, ?, ?, ?, ?)",
        [place[0], os.fsencode(place[1]), seen.stamp, digest, seen.changed, problem, conflicted],
    ).lastrowid
    if entry:
        said.update(_index_entry(db, row, entry))
    return True


def add_spellings(db: sqlite3.Connection, said: set[str]) -> None:
    """These are the words that a misspelt query can be corrected to."""
    spelt = [(len(word), word) for word in sorted(said) if 4 <= len(word) <= 20 and word.isalpha()]
    db.executemany("INSERT OR IGNORE INTO spellings VALUES (?, ?)", spelt)


def _index_entry(db: sqlite3.Connection, row: int | None, entry: Entry) -> Iterable[str]:
    """Write a parsed entry into every table. Returns its distinct words."""
    columns = {
        "key": entry.key,
        "id": entry.id,
        "label": entry.label,
        "title": entry.title,
        "kind": entry.kind,
        "always": entry.always,
        "importance": ("low", "medium", "high").index(entry.importance),
        "commit_hash": "" if entry.imported else entry.source.get("commit", "").lower(),
        "rule_file": entry.source.get("file") if entry.imported else None,
        "tags": tag_list(entry.tags),
        "created": entry.created,
        "expires": entry.expires,
        "supersedes": " ".join(entry.supersedes).casefold(),
        "own_status": entry.status,
    }
    db.execute(f"UPDATE files SET {' = ?, '.join(columns)} = ? WHERE row = ?", [*columns.values(), row])
    db.executemany("INSERT INTO paths VALUES (?, ?, ?, ?, ?)", [(row, *_path_columns(path)) for path in entry.paths])
    db.executemany("INSERT INTO names VALUES (?, ?, ?)", [(row, *named) for named in _names(entry)])
    links = [(row, relation, id_.casefold()) for relation, ids in entry.links.items() for id_ in ids]
    db.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
    names = [entry.label or "", entry.source.get("task", "")]
    other = " ".join([*entry.paths, *entry.symbols, *entry.tags, *entry.triggers, *entry.aliases, *names])
    texts = [index_words(text) for text in (entry.title, entry.body, other)]
    db.execute("INSERT INTO words (rowid, title, body, other) VALUES (?, ?, ?, ?)", [row, *texts])
    said = dict.fromkeys(" ".join(texts).split())
    stems = [f" {' '.join(dict.fromkeys(map(stem, some)))} " for some in (texts[0].split(), said)]
    db.execute(
        "INSERT INTO entries VALUES (?, ?, ?, ?, ?)",
        [row, *stems, len(entry.body), json.dumps(_non_empty_fields(entry))],
    )
    return said


def _non_empty_fields(entry: Entry) -> dict[str, object]:
    """The fields worth storing. Most are empty, and come back as defaults."""
    return {name: value for name, value in vars(entry).items() if value or (name == "order" and value == 0)}


def _path_columns(path: str) -> tuple[str, str | None, str | None, str | None]:
    """The pattern, folder, family and expression of a row in `paths`."""
    if is_glob(path):
        return path, None, None, expression(path)
    return path, posixpath.dirname(path), family(path), None


def _names(entry: Entry) -> set[tuple[str, str]]:
    """The role and name of each of an entry's rows in `names`."""
    from brain.model import code_rules, command_rules  # slow to import, and a warm read indexes nothing

    called = [entry.title, *entry.aliases] if entry.kind == "term" else []
    on_code = code_rules.cues(entry)
    names = {
        *(("term", phrase(name)) for name in called),
        *(("symbol", last_part(name)) for name in entry.symbols),
        *(("check", "") for how in entry.check if how != "command"),
        *((f"command {cue.pattern[0]}", json.dumps(cue)) for cue in command_rules.cues(entry)),
        *((f"code {one}", json.dumps(cue)) for cue in on_code for one in cue.needs[0]),
        *(("trigger", phrase(trigger)) for trigger in entry.triggers),
        *(("word", name_key(name)) for name in called),
    }
    if code_rules.waits_for_code(entry, on_code):
        names.add(("waits for code", "[]"))
    if entry.kind == "gotcha" and entry.state:
        names.add((entry.kind, entry.state))
    return names


def settle_statuses(db: sqlite3.Connection, places: Places) -> None:
    """Work out what depends on other files: clashing ids, the nearest scope, and being superseded by a link."""
    by_key = defaultdict(list)
    for key, *columns in db.execute(f"SELECT key, {', '.join(_File._fields)} FROM files WHERE problem IS NULL"):
        by_key[key].append(_File(*columns))
    winners = {}
    clashes = {}
    for key, files in by_key.items():
        for file in files:
            if twin := next((other for other in files if other is not file and other.scope == file.scope), None):
                name = repair(places.shown(places.entries(twin.scope) / os.fsdecode(twin.name)))
                clashes[file.row] = f"it has the same id as {name}; give one of them another"
        nearest = min(files, key=lambda file: SCOPES.index(file.scope))
        if nearest.row not in clashes:
            winners[key] = nearest
    superseded = {old for key, file in winners.items() for old in file.supersedes.split() if old != key}
    for key, files in by_key.items():
        for file in files:
            status = file.own_status if winners.get(key) is file else None
            if status == "active" and key in superseded:
                status = "superseded"
            clash = clashes.get(file.row)
            if (status, clash) != (file.status, file.clash):
                db.execute("UPDATE files SET status = ?, clash = ? WHERE row = ?", [status, clash, file.row])
