"""Changing one value in JSON that may have comments and trailing commas, and no other byte of it."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

MAX_NESTING = 100

Path = Sequence[str | int]  # to a value: the keys of objects, and the places in lists

_TOKEN = re.compile(r'(?s)(?:\s|//[^\n]*|/\*.*?\*/)*+("(?:[^"\\\n]|\\.)*+"|[-+.\w]+|[\[\]{}:,]|\Z)?')


@dataclass
class Node:
    start: int  # for a member of an object, where its key starts
    end: int = 0
    key: str | None = None
    value: Any = None
    children: list["Node"] = field(default_factory=list)

    def child(self, key: str) -> "Node | None":
        return next((child for child in reversed(self.children) if child.key == key), None)


def _next(text: str, at: int) -> tuple[str, int, int]:
    """The next token, and where it starts and ends."""
    found = _TOKEN.match(text, at)
    if not found or found[1] is None:
        raise _unexpected(text, found.end() if found else at)
    return found[1], found.start(1), found.end(1)


def _unexpected(text: str, at: int) -> ValueError:
    return ValueError(f"line {text.count(chr(10), 0, at) + 1} is not valid JSON")


def _value(text: str, at: int, depth: int = 0) -> Node:
    if depth > MAX_NESTING:
        raise ValueError(f"it nests deeper than {MAX_NESTING} levels")
    token, start, at = _next(text, at)
    if token not in ("{", "["):
        try:
            return Node(start, at, value=json.loads(token))
        except ValueError:
            raise _unexpected(text, start) from None
    node = Node(start)
    closer = "}" if token == "{" else "]"
    while (ahead := _next(text, at))[0] != closer:
        child = _value(text, at, depth + 1)
        if closer == "}":
            key, colon = child, _next(text, child.end)
            if not isinstance(key.value, str) or colon[0] != ":":
                raise _unexpected(text, key.start)
            child = _value(text, colon[2], depth + 1)
            child.key, child.start = key.value, key.start
        node.children.append(child)
        after = _next(text, child.end)
        if after[0] not in (",", closer):
            raise _unexpected(text, after[1])
        at = after[2] if after[0] == "," else child.end
    node.end = ahead[2]
    node.value = {c.key: c.value for c in node.children} if closer == "}" else [c.value for c in node.children]
    return node


@lru_cache(maxsize=8)
def parse(text: str) -> Node:
    """One text is asked about many times, so its nodes are kept. Do not change them."""
    root = _value(text, 0)
    if (rest := _next(text, root.end))[0]:
        raise _unexpected(text, rest[1])
    if not isinstance(root.value, dict):
        raise ValueError("it is not a JSON object")
    return root


def _along(text: str, path: Path) -> list[Node]:
    """The root, and as many of the path's nodes as there are."""
    nodes = [parse(text)]
    for key in path:
        if isinstance(key, int):
            nodes.append(nodes[-1].children[key])
            continue
        if not isinstance(nodes[-1].value, dict):
            raise ValueError(f"`{nodes[-1].key}` is not an object")
        if not (child := nodes[-1].child(key)):
            break
        nodes.append(child)
    return nodes


def get(text: str, path: Path) -> Any:
    nodes = _along(text, path)
    return nodes[-1].value if len(nodes) > len(path) else None


def add(text: str, path: Path, value: Any, *, listed: bool = False) -> str:
    """Put a value at a path that has none, or at the end of the list there. With `listed`, a missing list is made."""
    nodes = _along(text, path)
    parent, missing = nodes[-1], list(path[len(nodes) - 1 :])
    if not missing and not isinstance(parent.value, list):
        raise ValueError(f"`{parent.key}` is not a list")
    if listed and missing:
        value = [value]
    for key in reversed(missing[1:]):
        value = {key: value}
    step = found[1] if (found := re.search(r'\n([ \t]+)"', text)) else "  "
    end = "\r\n" if "\r\n" in text else "\n"
    indent = end + step * len(nodes)
    said = (f"{json.dumps(missing[0])}: " if missing else "") + json.dumps(value, indent=step, ensure_ascii=False)
    new = indent + said.replace("\n", indent)
    closer = parent.end - 1
    at = len(text[:closer].rstrip())  # after any comment, which belongs to what it follows
    tail = text[at:closer] if "\n" in text[at:closer] else end + step * (len(nodes) - 1)
    head = text[:at]
    if parent.children and _next(text, last := parent.children[-1].end)[0] != ",":
        head = f"{text[:last]},{text[last:at]}"
    return head + new + tail + text[closer:]


def replace(text: str, path: Path, value: str) -> str:
    """Give a member of an object, or an item of a list, another text as its value."""
    member = _along(text, path)[-1]
    start = member.start
    if member.key is not None:
        colon = _next(text, _next(text, member.start)[2])
        start = _next(text, colon[2])[1]
    return text[:start] + json.dumps(value, ensure_ascii=False) + text[member.end :]


def remove(text: str, path: Path, ours: Callable[[Any], bool] | None = None) -> str:
    """Remove the value at a path, or those items of the list there that are `ours`, and any parent left empty."""
    nodes = _along(text, path)
    if len(nodes) <= len(path):
        return text
    holders = nodes if ours else nodes[:-1]
    doomed = [child for child in nodes[-1].children if ours(child.value)] if ours else nodes[-1:]
    if not doomed:
        return text
    while len(holders) > 1 and len(doomed) == len(holders[-1].children) and not _hides_another(*holders[-2:]):
        doomed = [holders.pop()]
    starts, members = {node.start for node in doomed}, holders[-1].children
    for number in reversed(range(len(members))):  # last first, so that the offsets of the others stay valid
        if members[number].start in starts:
            text = _without(text, members[number], members[number - 1] if number else None)
    return text


def _hides_another(parent: Node, member: Node) -> bool:
    """Whether a member's key occurs twice. The last one counts, so removing it would bring the first into force."""
    return sum(child.key == member.key for child in parent.children) > 1


def _without(text: str, member: Node, previous: Node | None) -> str:
    """Cut out a member and one comma: the one after it, or else the one before."""
    before, rest = text[: member.start], text[member.end :]
    token, start, end = _next(text, member.end)
    if token == ",":
        rest = text[member.end : start] + text[end:]
    elif previous:
        _, start, end = _next(text, previous.end)
        before = before[:start] + before[end:]
    ends_a_comment = "//" in before.rstrip().rpartition("\n")[2] and not re.match(r"[ \t]*\r?\n", rest)
    return (before if ends_a_comment else before.rstrip()) + rest
