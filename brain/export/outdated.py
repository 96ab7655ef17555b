"""Which exports no longer say what memory does, for `status` and `doctor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from brain.export.destinations import SELECTED, Split, earlier_files, usual_place
from brain.hosts.table import EXPORTS
from brain.model.errors import BrainError
from brain.store import config, marked_files
from brain.store.places import Places


@dataclass(frozen=True)
class Outdated:
    what: str
    cure: str
    is_fault: bool = False  # the `export` setting names it, so the team means it to be current

    def __str__(self) -> str:
        return f"{self.what} {self.cure}"


def find(places: Places) -> Iterator[Outdated]:
    """Check the targets of the `export` setting, and any others that were exported whole to their usual places."""
    setting = config.load(places).export
    wanted: dict[str, Split] = dict(_in_work_tree(places))
    if not wanted and setting == "none":
        return
    from brain.export import exports  # slow to import

    configured = exports.target_names([setting]) if setting != "none" else []
    for target in configured:
        wanted[target] = "none"
    for target, split in wanted.items():
        try:
            changed = exports.export(places, [target], split=split, check=True).changed
        except BrainError as error:
            yield Outdated(f"The export to {target} cannot be checked: {error.message}", error.hint)
            continue
        if changed:
            more = f" and {len(changed) - 1} more are" if changed[1:] else " is"
            options = f"--to {target}" if split == "none" else f"--to {target} --split {split}"
            yield Outdated(f"{changed[0]}{more} out of date.", f"Run `brain export {options}`.", target in configured)


def _in_work_tree(places: Places) -> Iterator[tuple[str, Split]]:
    repo = places.repo
    listed = repo.files()
    split_to = repo.path(usual_place("markdown", "kind"))
    possible: dict[tuple[str, Split], list[Path]] = {
        (target, "none"): list(map(repo.path, earlier_files(repo, export, listed)))
        for target, (_, export) in EXPORTS.items()
    }
    possible["markdown", "none"] = [repo.path(usual_place("markdown"))]
    possible["markdown", "kind"] = repo.matching(split_to, "*.md")
    possible["markdown", "entry"] = repo.matching(split_to, "*/*.md")
    possible["adr", "none"] = repo.matching(repo.path(usual_place("adr")), "*.md")
    for (target, split), files in possible.items():
        found = [mark for file in files if repo.holds(file) and (mark := marked_files.first_mark(file, target))]
        if found and not any(SELECTED in mark for mark in found):
            yield target, split
