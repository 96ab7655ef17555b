"""Finding entries for a person or an agent who asks: `list`, `search`, `why` and `show`."""

import re
from dataclasses import dataclass, field, replace

from brain.git import absent
from brain.model.entry import STATUSES, Entry, Problem, kind_named
from brain.model.errors import UsageError
from brain.recall.applying import Applying
from brain.recall.bulk_vetting import BulkVetting
from brain.recall.matching import for_query
from brain.recall.reading import lookup_for, meaning_of, opened, warnings_of
from brain.recall.vetting import Vetter
from brain.store.config import settings_of
from brain.store.index import Index
from brain.store.lookup import Lookup
from brain.store.places import Places, for_reading


@dataclass(frozen=True)
class Entries:
    entries: list[Entry]
    omitted: int = 0  # matches beyond the limit
    problems: list[Problem] = field(default_factory=list)  # files that are not served
    warnings: list[str] = field(default_factory=list)


def select(
    places: Places,
    *,
    query: str | None = None,
    path: str | None = None,
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = None,
) -> Entries:
    """List the entries that pass the filters: those that match `query`, else those about `path`, else all."""
    if status not in (*STATUSES, "all"):
        raise UsageError(f"There is no status called {status!r}.", f"Use {', '.join(STATUSES)} or all.")
    if limit is not None and limit < 1:
        raise UsageError("The limit must be 1 or more.")
    wanted_kind = kind_named(kind) if kind else None
    settings = settings_of(places)
    is_all = not (query or path or kind or tag or limit) and status in ("active", "all")
    with opened(places) as (index, vetter), BulkVetting(vetter, of_all=is_all) as vetting:
        rows = None
        warnings = warnings_of(places, settings)
        lookup = lookup_for(places, index, warnings)
        if query is not None:
            by_words = for_query(lookup, query, meaning_of(places, settings, lookup, query, warnings))
            rows = list(dict.fromkeys([*_named_outright(places, lookup, vetter, query.strip()), *by_words]))
        elif path is not None:
            rows = Applying(lookup, vetter).to(path)
        keys = index.keys(status=None if status == "all" else status, kind=wanted_kind, tag=tag, among=rows)
        entries = vetting.marked(index.load(keys[:limit]))
        return Entries(entries, len(keys) - len(entries), index.problems(), warnings)


def path_in(places: Places, query: str) -> str | None:
    """The file or folder that a whole query names, if any. A folder needs a slash: `docs` stays a word."""
    try:
        repo, path = places.locate(query.strip())
    except UsageError:
        return None
    if repo.root != places.repo.root or not absent.exists(repo, path):
        return None
    return path if "/" in query or not absent.is_folder(repo, path) else None


def _named_outright(places: Places, lookup: Lookup, vetter: Vetter, query: str) -> list[int]:
    """The entries that apply to the path, or came from the commit, that the query is."""
    if path := path_in(places, query):
        return Applying(lookup, vetter).to(path)
    return lookup.from_commit(query) if re.fullmatch(r"[0-9a-fA-F]{7,64}", query) else []


def show(places: Places, names: list[str]) -> Entries:
    places = for_reading(places)
    settings = settings_of(places)
    with opened(places) as (index, vetter):
        entries = [_with_backlinks(index, vetter.marked(index.named(name))) for name in names]
        return Entries(entries, warnings=warnings_of(places, settings))


def _with_backlinks(index: Index, entry: Entry) -> Entry:
    from brain.model.links import reverse

    backlinks: dict[str, list[str]] = {}
    for id_, relation, _ in index.links(to=entry.key):
        backlinks.setdefault(reverse(relation), []).append(id_)
    return replace(entry, backlinks=backlinks)
