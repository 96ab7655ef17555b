"""Entries as text for an agent, fitted whole into a budget of tokens."""

from collections.abc import Iterable
from typing import Literal

from brain.model.entry import Entry
from brain.model.text import printable, shorten

Layer = Literal["index", "summary", "full"]
_PATHS_SHOWN = 3
_SUMMARY = 200  # characters of a body
_MISSES = 8  # entries in a row that didn't fit, after which we stop looking for a smaller one


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four ASCII characters, or three bytes of anything else."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + -(-(len(text.encode(errors="replace")) - plain) // 3)


def _opening(entry: Entry, title: str) -> str:
    kind = "ruled out" if entry.state == "rejected" else " ".join(filter(None, [entry.state, entry.kind]))
    return f"- [{entry.id}] {kind}: {title}"


def item(entry: Entry, layer: Layer = "full", warning: str = "") -> str:
    more = ", …" if len(entry.paths) > _PATHS_SHOWN else ""
    notes = [", ".join(entry.paths[:_PATHS_SHOWN]) + more, f"also {', '.join(entry.aliases)}" * bool(entry.aliases)]
    notes += [f"due {entry.due}"] if entry.due else []
    where = f" ({'; '.join(filter(None, notes))})" if any(notes) else ""
    body = {"index": "", "summary": shorten(entry.detail[:2000], _SUMMARY), "full": entry.detail}[layer]
    lines = [*([f"May be out of date: {warning}."] if warning else []), *body.split("\n")]
    return printable(_opening(entry, entry.title) + where + "".join(f"\n  {line}" for line in lines if line.strip()))


def _stand_in(entry: Entry) -> str:
    return printable(f"{_opening(entry, shorten(entry.title, 120))} (too long to include; fetch it by id)")


class Bundle:
    def __init__(self, room: int, layer: Layer = "full", warnings: dict[str, str] | None = None) -> None:
        self.room = room
        self.layer = layer
        self.warnings = {} if warnings is None else warnings  # by key
        self.entries: list[Entry] = []
        self.items: list[str] = []
        self.used = 0

    def fill(self, entries: Iterable[Entry], limit: int | None = None, *, assured: int = 0) -> None:
        """Add whole entries, in order, until `limit` tokens are used. One over half the room gives only its title.

        The first `assured` get at least their titles, so that one long entry does not crowd the next best out.
        """
        limit = min(self.room, self.room if limit is None else limit)
        have = {entry.key for entry in self.entries}
        new = (entry for entry in entries if entry.key not in have)
        first = [entry for _, entry in zip(range(assured), new, strict=False)]
        least = [min(tokens(self._item(entry)), tokens(_stand_in(entry))) + 1 for entry in first]
        for number, entry in enumerate(first):
            self._add(entry, limit, limit - self.used - sum(least[number + 1 :]) - 1)
        misses = 0
        for entry in new:
            if (misses := misses + (not self._add(entry, limit, self.room))) == _MISSES:
                return

    def _item(self, entry: Entry) -> str:
        return item(entry, self.layer, self.warnings.get(entry.key, ""))

    def _add(self, entry: Entry, limit: int, largest: int) -> bool:
        text = self._item(entry)
        if tokens(text) > min(largest, self.room // 2):
            text = min(text, _stand_in(entry), key=tokens)
        if self.used + tokens(text) + 1 > limit:
            return False
        self.entries.append(entry)
        self.items.append(text)
        self.used += tokens(text) + 1
        return True
