"""Keeping each entry's warning, or that it has none, for as long as its files and the history stay as they are.

Finding a warning takes many small cached answers, and the modules that combine them are a tenth of a read's time. This
only saves that time. It is for the usual entry, whose code is still in the files that it names.
"""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from brain import __version__
from brain.code.whereabouts import Whereabouts
from brain.git import file_log
from brain.model.entry import Entry

if TYPE_CHECKING:
    from brain.review.doubts import Doubt


class KeptWarnings:
    def __init__(self, where: Whereabouts) -> None:
        self._where = where

    @cached_property
    def _history(self) -> str:
        return f"{__version__} {file_log.head_stamp(self._where.repo)} {self._where.last_fetch()}"

    def stamp(self, entry: Entry) -> str:
        """It changes with all that the entry's warning depends on. Empty if that may be more than its own files."""
        with_code = {*(anchor.partition("::")[0] for anchor in entry.anchors), *entry.imprint}
        if entry.state == "rejected" or not entry.paths or not with_code.issubset(entry.paths):
            return ""
        root = self._where.repo.root
        files = [os.path.isfile(os.path.join(root, path)) and self._where.stamp(path) for path in entry.paths]
        return f"{entry.digest} {entry.kind} {entry.scope} {files} {self._history}" if all(files) else ""

    def known(self, entry: Entry, stamp: str) -> str | None:
        warning: str | None = self._where.recalled(["warning", entry.key], stamp) if stamp else None
        return warning

    def keep(self, entry: Entry, stamp: str, doubt: "Doubt") -> None:
        """`stamp` must have been taken before the doubt was worked out."""
        is_in_place = all(
            one.fate in ("same", "rewritten") and (one.field == "paths" or one.old in entry.anchors)
            for one in doubt.verdict.findings
        )
        if stamp and is_in_place and doubt.moves is None:
            self._where.note(["warning", entry.key], stamp, doubt.warning)
