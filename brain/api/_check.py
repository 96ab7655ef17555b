"""Running entries' checks on a change."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from brain.api._project import Project
from brain.model.errors import UsageError
from brain.model.tool_use import FileUse
from brain.recall import check as _check
from brain.recall.check import Checked as Checked
from brain.store import conversations
from brain.store.config import settings_of

if TYPE_CHECKING:
    from brain.code.checks import Added


def check(
    project: Project, revisions: str | None = None, *, staged: bool = False, fail_on_undone: bool | None = None
) -> Checked:
    """Run entries' checks on a commit or range, on what is staged, or on all uncommitted work, and name what it undoes.

    Undoing an entry fails with `fail_on_undone`. By default that is so where `enforce_undone` has `ci`.
    """
    if staged and revisions:
        raise UsageError("Give either --staged or a range, not both.")
    project.places.check()
    if fail_on_undone is None:
        fail_on_undone = "ci" in settings_of(project.places).enforce_undone
    return _check.change(project.places, revisions, staged=staged, undone_fails=fail_on_undone)


def check_edit(project: Project, added: "Added", *, files: Sequence[FileUse] = (), hook: bool = False) -> Checked:
    """Check the lines that an agent is about to write, and what its edit of `files` undoes, where that is enforced.

    With `hook`, it does not wait for an unfinished index, and reads only the entries that may refuse the edit.
    """
    edited = [file._replace(path=project.relative(file.path)) for file in files if file.edits]
    return _check.edit(project.places, added, edited, hook=hook)


def check_command(project: Project, command: str, *, hook: bool = False) -> Checked:
    """Check a shell line that an agent is about to run in the project's current folder, where `enforce` has `edits`.

    `hook` is as for `check_edit`.
    """
    return _check.command(project.places, command, hook=hook)


def record_denial(project: Project, session: str, what: Literal["command", "edit"], found: Checked) -> None:
    """Note which entries denied a session's tool call, for `journal` and `stats`."""
    entries = [one.entry for one in found.violations] + [one.entry for one in found.undone if found.undone_fails]
    conversations.add_denials(project.places, session, what, {entry.id: entry.title for entry in entries})
