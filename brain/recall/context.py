"""Entries as text for an agent, fitted whole into a budget of tokens."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from brain.model.entry import Entry
from brain.model.text import printable, shorten

_PATHS_SHOWN = 3
_MISSES = 20  # entries in a row that didn't fit, after which we stop looking for a smaller one


def tokens(text: str) -> int:
    """An estimate that needs no tokenizer: four ASCII characters, or three bytes of anything else."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 4) + -(-(len(text.encode(errors="replace")) - plain) // 3)


def item(entry: Entry) -> str:
    kind = "ruled out" if entry.state == "rejected" else " ".join(filter(None, [entry.state, entry.kind]))
    more = ", …" if len(entry.paths) > _PATHS_SHOWN else ""
    where = f" ({', '.join(entry.paths[:_PATHS_SHOWN])}{more})" if entry.paths else ""
    body = "".join(f"\n  {line}" for line in entry.detail.split("\n") if line.strip())
    return printable(f"- [{entry.id}] {kind}: {entry.title}{where}{body}")


def _stand_in(entry: Entry) -> str:
    return item(
        replace(entry, title=shorten(entry.title, 120), paths=[], body="(Too long to include; fetch it by id.)")
    )


@dataclass
class Bundle:
    entries: list[Entry] = field(default_factory=list)
    items: list[str] = field(default_factory=list)
    used: int = 0

    def fill(self, entries: Iterable[Entry], limit: int, largest: int) -> None:
        """Add whole entries, in order, until `limit` tokens are used. One over `largest` gives only its title."""
        misses = 0
        have = {entry.key for entry in self.entries}
        for entry in entries:
            if entry.key in have:
                continue
            have.add(entry.key)
            text = item(entry)
            if tokens(text) > largest:
                text = min(text, _stand_in(entry), key=tokens)
            if self.used + tokens(text) + 1 <= limit:
                self.entries.append(entry)
                self.items.append(text)
                self.used += tokens(text) + 1
            elif (misses := misses + 1) == _MISSES:
                return
