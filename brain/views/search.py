"""What `show` prints. The lists of `search` and `list` are in `entries`."""

from __future__ import annotations

from collections.abc import Iterator

from brain import api
from brain.model.entry import describe_source
from brain.views.entries import file_name, joined


def show(found: api.Entries) -> Iterator[str]:
    """Each entry's title, the fields that it has, and its text."""
    from brain.model.arrival import arrives_with  # slow to import

    for number, entry in enumerate(found.entries):
        facts = {
            "id": f"{entry.id} ({entry.label})" if entry.label else entry.id,
            "kind": joined(", ", entry.kind, entry.state),
            "status": f"{entry.status}, served whatever the task" if entry.always else entry.status,
            "stale": entry.stale,
            **entry.check,
            "importance": entry.importance if entry.importance != "medium" else "",
            **{name: ", ".join(getattr(entry, name)) for name in ("paths", "symbols", "tags", "triggers", "aliases")},
            "comes with": arrives_with(entry),
            **{link: ", ".join(ids) for link, ids in entry.all_links.items()},
            **{name: getattr(entry, name) for name in ("stance", "target", "due", "expires", "created")},
            "urgent": "yes" if entry.urgent else "",
            "because": entry.why_changed,
            "source": describe_source(entry.source),
            "file": file_name(entry),
        }
        if number:
            yield from ("", "")
        yield entry.title
        yield from (f"  {name:10}  {value}" for name, value in facts.items() if value)
        if entry.body:
            yield from ("", entry.body)
