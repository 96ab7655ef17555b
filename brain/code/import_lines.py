"""The lines of a file that only import, in any language. This goes by how they look, as a hook has no time to parse."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from brain.code.marks import Span

# Compiled on first use, as most hooks have no need of it.
_IMPORT = rb"""(?mx)^[ \t]*+(?:
      (?:from\ [\w.]++\ )?import\ ?\((?!['"`])[^()]{0,5000}+\)      # Python and Go, over several lines
    | (?:import|export)\ (?:type\ |\w++,\ )?(?:\{[^{}]{0,5000}+\}|\*(?:\ as\ \w++)?)\s*+from\ ?['"]
    | (?:from\ [\w.]++\ |@)?import\ (?![=(]|\w++\ \w++\ \w++\ \w++\ )  # but no sentence
    | (?:pub(?:\(\w++\))?\ )?use\ [\w\\]++(?:(?:::|\\)[^;]{0,2000}+)?;
    | (?:global\ )?using\ (?:static\ |namespace\ )?[\w.:]++;
    | \#\ ?(?:include|import)\ ?[<"]
    | require(?:_relative|_once)?[ (]['"]
    | (?:const|let|var|local)\ [^=\n]{1,200}+=\ require\(
    )"""
_MODULE_AS = re.compile(r"(?m)^[ \t]*import ([\w.]++) as (\w++)")
_NAMESPACE_AS = re.compile(r"""import \* as (\w++) from ['"](?:node:)?(\w++)['"]""")
_FROM = re.compile(r"(?m)^[ \t]*from (\w[\w.]*+) import (?:\(([^()]{0,2000}+)\)|(.*))")


@lru_cache(maxsize=4)
def of(text: bytes) -> frozenset[int]:
    """Their numbers, from 1."""
    numbers: set[int] = set()
    line, counted = 1, 0
    for found in re.finditer(_IMPORT, text):
        line, counted = line + text.count(b"\n", counted, found.start()), found.start()
        numbers.update(range(line, line + found[0].count(b"\n") + 1))
    return frozenset(numbers)


def parted(text: bytes, spans: "list[Span]") -> "tuple[list[Span], list[Span]]":
    """These lines of a text as those of code, and those of imports."""
    code: list[Span] = []
    imports: list[Span] = []
    for first, last in spans:
        own = sorted(number for number in of(text) if first <= number <= last)
        if not own:
            code.append((first, last))
            continue
        imports += [(number, number) for number in own]
        # The mark of a short import may start in the line above it.
        start = own[0] if own[0] == first + 1 else first
        for above, below in zip([start - 1, *own], [*own, last + 1], strict=True):
            if filled := [n for n, line in enumerate(_lines(text)[above : below - 1], above + 1) if line.strip()]:
                code.append((filled[0], filled[-1]))
    return code, imports


@lru_cache(maxsize=4)
def _lines(text: bytes) -> list[bytes]:
    return text.split(b"\n")


def in_full(code: str, file: str) -> str:
    """The lines of code that use a file's imports, with the names in full: `typing.Optional` for `t.Optional`."""
    names = dict(_names(file)) if code.strip() else {}
    if not names:
        return ""
    spelt = re.sub(r"(?<![\w.])\w++", lambda word: names.get(word[0], word[0]), code)
    return "".join(f"\n{new}" for old, new in zip(code.split("\n"), spelt.split("\n"), strict=True) if new != old)


def _names(file: str) -> Iterator[tuple[str, str]]:
    yield from ((alias, module) for module, alias in _MODULE_AS.findall(file))
    yield from _NAMESPACE_AS.findall(file)
    for module, in_brackets, on_the_line in _FROM.findall(file):
        for name, alias in re.findall(r"(?:^|,)\s*+(\w++)(?: as (\w++))?", in_brackets or on_the_line):
            yield alias or name, f"{module}.{name}"
