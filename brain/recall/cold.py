"""What each hook needs of memory when it cannot wait for the index, as in a new clone or after a large checkout."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from brain.capture.background import wake_worker
from brain.model.tool_use import FileUse, ToolUse
from brain.store.index import Hurry
from brain.store.places import Places

if TYPE_CHECKING:
    from brain.store.index_excerpt import Concern

# A host gives its hook ten seconds, in which it may both check a tool call and tell what applies.
INDEXING_SECONDS = 0.3  # so that the index gets finished even where no worker can outlive a hook
# The most for reading the files of an excerpt. Only a slow disk or a busy machine needs so long.
TELLING_SECONDS = 3
CHECKING_SECONDS = 5  # a refusal is worth a longer wait
MOST_FILES = 200

# How the name and the frontmatter of a file show that it may be of each sort.
_STANDING = (r"always\W*:", r"\Aguides/", r"state\W+(?i:open)")
_COMMAND_CHECK = r"command\W*:"
_EDIT_CHECK = r"check\W*:"
_RULED_OUT = r"rejected|Tried and undone"


def to_tell(places: Places, task: str, use: ToolUse | None) -> Hurry:
    """For the rules that always apply, and for what is about a prompt, a tool call or else the work in progress."""

    def concern() -> "Concern":
        from brain.store.index_excerpt import Concern

        if use:
            text = " ".join([task, use.command, *(text for file in use.files for text in file.written)])
            named = [file.path for file in use.files]
        elif task.strip():
            from brain.recall.at_prompt import without_paths

            text, named = without_paths(task, lambda path: os.path.lexists(places.repo.path(path)))
        else:
            text, named = places.repo.branch_and_changes()
        return Concern(_STANDING, named, text, TELLING_SECONDS, MOST_FILES)

    return _hurry(places, INDEXING_SECONDS, concern)


def to_check_command(places: Places, line: str) -> Hurry:
    return _to_check(places, [_COMMAND_CHECK], [], line)


def to_check_edit(places: Places, files: Sequence[FileUse], *, forbidden: bool, undone: bool) -> Hurry:
    """For the entries whose checks may forbid an edit, and for those that it may undo."""
    fields = [field for field, is_needed in ((_EDIT_CHECK, forbidden), (_RULED_OUT, undone)) if is_needed]
    written = " ".join(text for file in files for text in file.written)
    return _to_check(places, fields, [file.path for file in files] if undone else [], written)


def _to_check(places: Places, fields: list[str], paths: list[str], text: str) -> Hurry:
    def concern() -> "Concern":
        from brain.store.index_excerpt import Concern

        return Concern(fields, paths, text, CHECKING_SECONDS, None)

    return _hurry(places, 0, concern)


def _hurry(places: Places, seconds: float, concern: Callable[[], "Concern"]) -> Hurry:
    def hand_over() -> None:
        with suppress(OSError):  # the hook must still answer
            wake_worker(places, "--index")

    return Hurry(seconds, hand_over, concern)
