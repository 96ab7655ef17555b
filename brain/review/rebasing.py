"""Keeping an agent's several proposals for one entry approvable, one after another."""

from dataclasses import replace
from typing import Any

from brain.model.entry import Entry, differences
from brain.review.transaction import Transaction


def follow(txn: Transaction, old: Entry, now: Entry) -> None:
    """Rebase the waiting requests for an entry that the gate has just changed from `old` to `now`.

    A request that changes one of the same fields is left as it is, so the gate will refuse it as out of date.
    """
    for waiting in txn.queue.changes():
        if waiting.base != old.digest or waiting.is_new or not waiting.traits.is_a_request:
            continue
        theirs, ours = (_changes(old, entry) for entry in (now, waiting.entry))
        if not theirs.keys() & ours.keys():
            fields: dict[str, Any] = {name: value for name, value in ours.items() if " " not in name}
            links = now.links | {name.partition(" ")[2]: ids for name, ids in ours.items() if " " in name}
            entry = replace(now, **fields, links={how: ids for how, ids in links.items() if ids})
            entry = replace(
                entry,
                why_changed=waiting.entry.why_changed or now.why_changed,
                updated=waiting.entry.updated or now.updated,
            )
            txn.queue.put(replace(waiting, entry=entry, base=now.digest), "waiting")


def _changes(old: Entry, new: Entry) -> dict[str, Any]:
    """The new value of each changed field. Each relation counts as a field of its own, named `links RELATION`."""
    fields = {name: getattr(new, name) for name in differences(old, new) if name != "links"}
    relations = (how for how in old.links | new.links if old.links.get(how) != new.links.get(how))
    return fields | {f"links {how}": new.links.get(how, []) for how in relations}
