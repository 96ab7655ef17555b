"""Bringing in the store of another memory tool."""

import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from brain.api.project import Project
from brain.api.proposing import Captured, PassedOver, queue
from brain.api.setting_up import init
from brain.capture.stores import tools
from brain.model.errors import BrainError, UsageError
from brain.review.screening import screen
from brain.store.places import FOLDER

_BRAINKEEPER = "~/.sce/brain/recipes"


@dataclass(frozen=True)
class Migrated(Captured):
    tool: str = ""
    moved_to: str = ""  # where the other tool's `.brain/` now is
    advice: list[str] = field(default_factory=list)


def migrate(
    project: Project, folder: str | os.PathLike[str] | None = None, *, tool: str | None = None, dry_run: bool = False
) -> Migrated:
    """Propose all that another tool's store holds. Where that is `.brain/`, it is first moved aside whole."""
    if tool is not None and (tool := tool.lower()) not in tools.TOOLS:
        raise UsageError(f"There is no tool called {tool!r}.", f"Use one of {', '.join(tools.TOOLS)}.")
    places = project.places
    store = Path(folder).expanduser().absolute() if folder else _find(project, tool)
    in_the_way = store == places.memory
    if not store.is_dir() or (in_the_way and store.is_symlink()):
        raise BrainError(
            f"{places.shown(store)} is not a folder.", "Name the folder that holds the other tool's store."
        )
    if in_the_way and (store / "config.toml").exists():
        raise UsageError(f"{FOLDER}/ is brain's own store.", "Name the folder that holds the other tool's.")
    if not (tool := tool or tools.recognise(store)):
        raise BrainError(
            f"{places.shown(store)} is no store that brain knows.", f"Say whose it is: --from {'|'.join(tools.TOOLS)}"
        )
    names = (f"{FOLDER}-{tool}{f'-{n}' if n > 1 else ''}" for n in count(1))
    aside = next(name for name in names if not os.path.lexists(project.root / name)) if in_the_way else ""
    # An entry must not cite a path of this machine.
    shown = aside or (places.shown(store) if store.is_relative_to(project.root) else store.name)
    proposals, problems, empty = tools.read(tools.TOOLS[tool], store, shown, screen)
    name = tools.TOOLS[tool].name
    passed_over = [PassedOver(file, f"it is not one of {name}'s entry files") for file in empty]
    if in_the_way and dry_run:
        return Migrated(proposals, [], passed_over, problems, dry_run=True, tool=name, moved_to=aside)
    advice = []
    if in_the_way:
        ignored = places.repo.ignores(f"{FOLDER}/config.toml")
        store.rename(project.root / aside)
        init(project)
        advice += [f"Git ignores {FOLDER}/. Change that rule to {aside}/, so that teammates get the entries."] * ignored
        advice.append(f"Remove {name}'s hooks and MCP server, which would write to {FOLDER}/, then run `brain setup`.")
    captured = queue(project, proposals, dry_run=dry_run)
    return Migrated(
        captured.candidates, captured.known, passed_over, problems, dry_run, tool=name, moved_to=aside, advice=advice
    )


def _find(project: Project, tool: str | None) -> Path:
    if tool == "brainkeeper":  # it serves all of a user's projects, so it is read only when it is named
        return Path(_BRAINKEEPER).expanduser()
    try:
        project.places.check_ours()
    except BrainError:
        return project.places.memory
    for folder in (*sorted(project.root.glob(f"{FOLDER}-*")), project.root):
        if not folder.is_symlink() and (found := tools.recognise(folder)) and tool in (None, found):
            return folder
    raise BrainError("Found no other tool's store in this repository.", "Name its folder: brain migrate FOLDER")
