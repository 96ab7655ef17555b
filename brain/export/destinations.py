"""Where each target's files go. `status` looks for exports there, without loading what writes them."""

import posixpath
from typing import Literal

from brain.git.repo import Repo
from brain.hosts.host import Export
from brain.hosts.table import EXPORTS

Split = Literal["none", "kind", "entry"]

ONE_FILE, SPLIT_FOLDER = "MEMORY.md", "docs/memory"  # of the Markdown export
SELECTED = " with the same selection"  # ends the hint in the first mark of an export that has only some entries


def usual_place(target: str, split: str = "none") -> str:
    """Return a target's default file or folder, relative to the root."""
    if target in EXPORTS:
        return EXPORTS[target][1].main
    return {"adr": "docs/adr", "json": "memory.json"}.get(target, ONE_FILE if split == "none" else SPLIT_FOLDER)


def earlier_files(repo: Repo, export: Export, listed: list[str] | None = None) -> list[str]:
    """Return the files that an earlier export may have written to. `listed` is the repository's, if they are known."""
    if export.scoped and not repo.holds(repo.path(export.scoped).parent):
        return []
    if export.scoped:
        scoped = repo.matching(repo.root, export.scoped.format("*"))
        return [export.main, *(file.relative_to(repo.root).as_posix() for file in scoped)]
    listed = repo.files(untracked=True) if listed is None else listed
    return [
        export.main,
        *(path for path in listed if path.endswith(export.main) and posixpath.basename(path) == export.main),
    ]
