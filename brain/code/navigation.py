"""Finding definitions and files in the code graph by what a user calls them."""

import re
from dataclasses import dataclass

from brain.code.graph import Definition, Graph
from brain.git.process import start_of_output
from brain.model.names import NotFound
from brain.model.paths import covers
from brain.model.secrets import redact
from brain.model.text import one_line, printable, shorten
from brain.store.places import FOLDER, Places

_MAX_FOUND = 200_000  # bytes of matching lines that are read
_WIDTH = 160  # characters of a line


@dataclass(frozen=True)
class Mention:
    path: str
    line: int
    text: str


def definitions(graph: Graph, name: str) -> list[Definition]:
    if found := graph.named(name):
        return found
    near = ", ".join(dict.fromkeys(one.name for one in graph.search(name, 5, all_words=False)))
    raise NotFound(
        f"No symbol is called {name!r}.",
        f"Perhaps {near}." if near else "Try searching the code for it, or for a part of it.",
    )


def source_of(places: Places, symbol: Definition) -> str:
    lines = places.repo.path(symbol.path).read_bytes().decode(errors="replace").split("\n")
    return "\n".join(line.rstrip() for line in lines[symbol.first - 1 : symbol.last])


def files_in(graph: Graph, path: str) -> list[str]:
    return [file for file in graph.files() if covers(path, file)]


def mentions(places: Places, name: str, limit: int) -> list[Mention]:
    """The lines of tracked files that have a name. Constants, fields and settings are no symbols, but are found so."""
    if not re.fullmatch(r"[\w.@/-]{3,100}", name):
        return []
    shape = ("-z", "-n", "-I", "-w", "-F", "--no-color", "--no-column")
    args = ("--no-literal-pathspecs", "grep", *shape, f"-e{name}", "--", f":(exclude){FOLDER}")
    out = start_of_output(places.repo.root, args, _MAX_FOUND).decode(errors="replace")
    rows = (row.split("\0", 2) for row in out.split("\n")[:-1])  # the last is empty, or was cut short
    found = [row for row in rows if len(row) == 3][:limit]
    return [Mention(path, int(line), shorten(one_line(redact(printable(text))), _WIDTH)) for path, line, text in found]
