"""What to offer when an agent writes a kind of code, or a kind of file, that a rule is about."""

from collections.abc import Callable, Iterator, Sequence

from brain.code.new_code import NewCode
from brain.model import code_kinds
from brain.model.entry import Entry
from brain.model.paths import covers
from brain.model.tool_use import FileUse
from brain.recall.offers import Offer, merged
from brain.store.lookup import Lookup
from brain.store.places import FOLDER

_STRONGEST_FIRST = ("forbidden", "banned", "about")
_MAX_FILES = 20
_MAX_WHOLE = 3
_MAX_OFFERS = 5


def offers(lookup: Lookup, files: Sequence[FileUse], read: Callable[[str], bytes]) -> list[Offer]:
    edits = [use for use in files if use.edits and not use.path.startswith(f"{FOLDER}/")]
    found = [one for use in edits[:_MAX_FILES] for one in _for_edit(lookup, use, read(use.path))]
    best = merged(offer for _, offer in sorted(found, key=lambda one: _STRONGEST_FIRST.index(one[0])))
    return [offer._replace(whole=place < _MAX_WHOLE) for place, offer in enumerate(best[:_MAX_OFFERS])]


def _for_edit(lookup: Lookup, use: FileUse, on_disk: bytes) -> Iterator[tuple[str, Offer]]:
    """An offer for each cue that the edit's new lines show, with the cue's bearing."""
    new = NewCode(use, on_disk)
    for row, (bearing, said, needs, pattern) in lookup.cues(f"code {one}" for one in new.stems | code_kinds.MARKS):
        if new.shows(needs, pattern):
            for entry in lookup.entries([row]):
                if _fails_check(entry, use.path, new.lines) if bearing == "forbidden" else _holds_in(entry, use.path):
                    breach = "" if bearing == "about" else f"this edit writes {said}"
                    yield bearing, Offer(entry.key, f"the edit writes {said}", breach=breach)


def _holds_in(entry: Entry, path: str) -> bool:
    # A commit's paths say where its rule was learnt, and not where it ends.
    is_learnt = "commit" in entry.source and not entry.imported
    return is_learnt or any(covers(one, path) for one in entry.paths or ["."])


def _fails_check(entry: Entry, path: str, lines: list[str]) -> bool:
    from brain.code import checks  # its engine is slow to import

    return checks.forbids(entry, path, lines)
