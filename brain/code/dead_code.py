"""Whether a change deletes a whole function that a fix has no need of. That tidies up, and undoes nothing.

A function is known by the keyword on its first line, so that this works in languages for which we have no grammar.
"""

import re

from brain.code.change import ChangedFile, Region, is_code
from brain.code.marks import Hunk, tokens

_DEFINITION = re.compile(rb"((?:[\w@()]+ ){0,5}?)(?:def|fn|fun|func|function) +(?:\([^)]*\) *|self\.)?(\w+)")
_PRIVATE = {b"private", b"fileprivate"}


def is_deleted_in(file: ChangedFile, region: Region, hunks: list[Hunk]) -> bool:
    """Whether the region deletes one function and writes nothing, and a fix with these hunks had no need of it.

    If the function is older than the fix, it is the code that the fix was for. If the fix added it, it must be private
    and never called: a public one may be a callback or an override, which is a fix just by being there.
    """
    code = [(number + 1, line) for number, line in zip(region.old, region.old_lines, strict=True) if is_code(line)]
    code = [(number, line) for number, line in code if not line.startswith(b"@") or _DEFINITION.match(line)]
    if region.new_code or not code or not (head := _DEFINITION.match(code[0][1])):
        return False
    lines = file.before.split(b"\n")
    first, *rest = (number for number, _ in code)
    depth = _indent(lines[first - 1])
    if any(_indent(lines[number - 1]) <= depth and lines[number - 1].strip() != b"end" for number in rest):
        return False  # more goes than this function
    # Each hunk is placed alone, or the lines between two of them would count as written.
    places = file.was.places({str(number): [hunk] for number, hunk in enumerate(hunks)})
    if not any(start <= first <= stop for spans in places.values() for start, stop in spans):
        return True
    modifiers, name = head.groups()
    is_private = bool(_PRIVATE.intersection(modifiers.split())) or (name[:1] == b"_" and not name.endswith(b"__"))
    others = [*lines[: region.old.start], *lines[region.old.stop :]]
    return is_private and name not in tokens(b"\n".join(others))


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
