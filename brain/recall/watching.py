"""Making the watchlist. Whatever a hook can say at a tool call must have its cause on it, or `silence` hides that."""

import json
import os
import re
import time
from collections import defaultdict
from typing import Any

from brain.git import file_log
from brain.model.entry import SCOPES
from brain.model.errors import BrainError
from brain.recall.selection import Selection
from brain.settings import Settings
from brain.store import config, conversations, entry_files, questions, watchlist
from brain.store.database import Database
from brain.store.index import SERVED, Index
from brain.store.places import Places, Unprepared
from brain.store.watchlist import Watch, Watchlist
from brain.store.work_db import CLAIMS, WORK

_SECONDS = 0.3  # for reading the commits of decisions that rule code out. The next hook gets further.
_BANS = ("forbidden", "banned")  # a breach is named even to a conversation that knows the rule


def begun(places: Places) -> Watch | None:
    """If the worktree needs a new list, start to watch. Do this before reading memory, so that no change slips by."""
    if isinstance(places, Unprepared) or os.path.exists(watchlist.file(places.repo.git_dir)):
        return None
    inboxes = [places.pending, questions.due_folder(places)]
    sparse = places.repo.git_dir / "info" / "sparse-checkout"
    others = [*file_log.head_files(places.repo), sparse, *config.files(places), WORK.file(places), CLAIMS.file(places)]
    files = [str(file) for file in [*inboxes, *others]]
    if not watchlist.watch(files) or any(inbox.is_dir() and os.listdir(inbox) for inbox in inboxes):
        return None
    for folder in map(places.entries, SCOPES):
        files.append(str(folder))
        files += [f"{folder}/{below}{name}" for below, names, _ in entry_files.scan(folder) for name in ["", *names]]
    return watchlist.watch(files)


def keep(places: Places, watch: Watch, settings: Settings, selection: Selection) -> None:
    from brain.recall import undone

    lookup, where, index = selection.lookup, selection.vetter.where, selection.lookup.index
    ruled_out = undone.ruled_out(lookup, where, time.monotonic() + _SECONDS)
    if ruled_out is None:
        return
    paths: dict[str, list[str]] = defaultdict(list)
    globs: dict[str, list[str]] = defaultdict(list)
    query = f"SELECT key, pattern, expression FROM paths JOIN files USING (row) WHERE {SERVED}"
    for key, path, glob in index.rows(query):
        paths[path].append(key)
        if glob:
            globs[glob].append(key)
    selection.vetter.notice_renames(lookup)
    for path in where.destinations():
        paths[path].append("")
    commands = [(_to_tell(key, cue), cue[1]) for key, cue in _cues(index, "command") if cue[0] != "asked"]
    code = [(_to_tell(key, cue), cue[2], cue[3]) for key, cue in _cues(index, "code")]
    if "edits" in settings.enforce and lookup.naming("check", ""):
        code.append(("", [], ""))  # every edit shows this cue
    standing = selection.always or selection.guide or selection.pressing or selection.plans
    live = f"expires > {watch.since / 1e9}"
    found = Watchlist(
        watch,
        conversations=conversations.file(places).as_uri(),
        by_the_clock=_has_rows(places, WORK, "constraints", live) or _has_rows(places, CLAIMS, "claims", live),
        greets=bool(standing) or _has_rows(places, WORK, "threads") or settings.comments != "full",
        paths=paths,
        globs=globs,
        judging=_judging(index),
        commands=commands,
        code=code,
        ruled_out=sorted(set().union(*ruled_out.values())),
    )
    if not index.is_partial:
        watchlist.write(places.repo.git_dir, found)


def _cues(index: Index, role: str) -> list[tuple[str, list[Any]]]:
    query = f"SELECT DISTINCT key, names.name FROM names JOIN files USING (row) WHERE role GLOB :role AND {SERVED}"
    return [(key, json.loads(cue)) for key, cue in index.rows(query, role=f"{role} *")]


def _to_tell(key: str, cue: list[Any]) -> str:
    return "" if cue[0] in _BANS else key


def _judging(index: Index) -> list[str]:
    """The entries that an edit can undo, and those that forbid editing a file."""
    from brain.recall.at_code import BAN_ON_EDITING

    query = f"""SELECT key, title, coalesce(json_extract(json, '$.imprint'), json_extract(json, '$.source.commit'))
                FROM files JOIN entries USING (row) WHERE {SERVED}"""
    return [key for key, title, from_commit in index.rows(query) if from_commit or re.search(BAN_ON_EDITING, title)]


def _has_rows(places: Places, database: Database, table: str, condition: str = "TRUE") -> bool:
    if not database.file(places).exists():
        return False
    try:
        with database.read_only(places) as db:
            return bool(db.execute(f"SELECT 1 FROM {table} WHERE {condition}").fetchone())
    except BrainError:
        return True
