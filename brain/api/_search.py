"""Reading memory. These are warm reads: they import no writer, and never wait for capture."""

from collections import Counter
from collections.abc import Iterable

from brain.api._project import Project
from brain.model.errors import UsageError
from brain.model.names import with_commas
from brain.recall import bulk_vetting, search as _search
from brain.recall.search import Entries as Entries
from brain.store import entry_files, index_sync
from brain.store.index import Index
from brain.store.places import for_reading


def list_entries(
    project: Project,
    *,
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = None,
) -> Entries:
    """The entries, the weightiest and newest first. `status` may also be `all`."""
    return _search.select(project.places, kind=kind, tag=tag, status=status, limit=limit)


def search(
    project: Project,
    query: str,
    *,
    kind: str | None = None,
    tag: str | None = None,
    status: str = "active",
    limit: int | None = 20,
) -> Entries:
    """The entries that match, best first. A query has no operators.

    If it is a path, the entries that `why` gives come first. If it is a commit's hash, those from that commit do.
    """
    return _search.select(project.places, query=query, kind=kind, tag=tag, status=status, limit=limit)


def path_in(project: Project, query: str) -> str | None:
    """The file or folder that `search` takes a query for, from the repository's root. None if it is only words."""
    return _search.path_in(project.places, query)


def show(project: Project, ids: Iterable[str]) -> Entries:
    """Entries of any status, by id, unique prefix or label."""
    if not (names := with_commas(ids)):
        raise UsageError("Name at least one entry.")
    return _search.show(project.places, names)


def list_tags(project: Project) -> dict[str, int]:
    """How many active entries have each tag, the most used first."""
    project.places.check()
    with Index(project.places) as index:
        counts = Counter(tag for entry in index.load(index.keys(status="active")) for tag in entry.tags)
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0].casefold())))


def finish_index(project: Project) -> None:
    """Bring the index up to date, unless another process is doing that. The worker runs this for a hook."""
    places = for_reading(project.places)
    places.check()
    index_sync.finish(places)


def vet_entries(project: Project, *, from_files: bool = False) -> None:
    """Check the active entries against the code, and keep the answers for later reads. The worker runs this.

    With `from_files`, it does not wait for the index.
    """
    bulk_vetting.workers_share(project.places, from_files=from_files)


def keep_warm() -> None:
    """Speed up a long-running process, by not rereading entry files that the kernel says have not changed."""
    entry_files.watch()
