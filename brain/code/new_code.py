"""The lines that an agent's edit brings into a file, and the kinds of code that they show."""

import re
from collections.abc import Sequence

from brain.code import import_lines
from brain.model import code_kinds
from brain.model.tool_use import FileUse
from brain.model.words import stem, words

_MAX_TEXT = 100_000  # characters of one edit that are read
_MAX_LINE = 500


class NewCode:
    def __init__(self, use: FileUse, on_disk: bytes) -> None:
        file = on_disk[:_MAX_TEXT].decode(errors="replace")
        before = use.replaced or ([] if use.done else [file])  # a file that is written whole keeps most of its lines
        had = {line.strip() for text in before for line in text.split("\n")}
        written = "\n".join(use.written)[:_MAX_TEXT].split("\n")
        self.lines = [line[:_MAX_LINE] for line in written if line.strip() not in had]
        code = code_kinds.code_in(use.path, "\n".join(self.lines))
        self._code = code + import_lines.in_full(code, f"{file}\n{code}")
        self._path = use.path
        self.stems = set(map(stem, set(words(self._code))))
        self._marks: dict[str, bool] = {}

    def shows(self, needs: Sequence[Sequence[str]], pattern: str) -> bool:
        """Whether it shows a cue of `model.code_rules`: one thing from each group of `needs`, and the pattern."""
        return all(any(map(self._has, either)) for either in needs) and bool(re.search(pattern, self._code))

    def _has(self, need: str) -> bool:
        if need not in code_kinds.MARKS:
            return need in self.stems
        if need not in self._marks:  # compiling a pattern takes long, so only those that some entry needs are tried
            self._marks[need] = code_kinds.shows(need, self._path, self._code)
        return self._marks[need]
