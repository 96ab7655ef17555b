"""Which entries a host loads by itself, and so need not be served."""

import re
from collections.abc import Callable

from brain.hosts.host import Host
from brain.model.entry import Entry
from brain.store import host_rules
from brain.store.exported_rules import ExportedRules
from brain.store.index import Index
from brain.store.places import Places


def has_already(places: Places, index: Index, host: Host) -> Callable[[Entry], bool]:
    """Return a test of whether a host loads an entry's words by itself, from its source file or from an export."""
    repo = places.repo
    imported = index.imported()
    context = host_rules.in_context(repo, host, set(imported.values()))
    exported = ExportedRules(repo, host)
    optional = host.rule_files.may_be_on_request
    # A file that gave one `always` rule is not on request, so the host has its descriptions too.
    switched_on = {imported.get(key) for key in index.served(always=True)} if optional and context.files else set()

    def loads(entry: Entry) -> bool:
        if entry.imported and context.has(entry):
            is_optional = optional and re.search(optional, entry.source["file"])
            if not is_optional or entry.always or entry.paths or entry.source["file"] in switched_on:
                return True
        return exported.has(entry)

    return loads
