"""Bringing rule files and other tools' stores in, and writing entries out."""

import os
from collections.abc import Iterable
from dataclasses import replace

from brain.api._project import Project
from brain.capture import pending
from brain.capture.other_tools import migration
from brain.capture.other_tools.migration import Migrated as Migrated
from brain.capture.proposals import Captured
from brain.capture.rule_files import importer
from brain.connect import namesakes
from brain.export import destinations, exports
from brain.export.destinations import Split
from brain.export.planner import Exported as Exported
from brain.model.entry import kind_named
from brain.model.errors import UsageError


def import_rules(
    project: Project,
    paths: Iterable[str | os.PathLike[str]] = (),
    *,
    kind: str | None = None,
    dry_run: bool = False,
    split: bool | None = None,
    needed: bool = False,
) -> Captured:
    """Propose the rules in these files and folders, or in all that the repository has, and follow their changes.

    A named document is cut if it lists rules or lessons. `split` says outright whether to cut it.
    `needed` keeps to the rules that gain something: a connected host lacks them, or they spell out a check.
    """
    project, paths = project.holding(paths)
    places = project.places
    wanted = kind_named(kind) if kind else None
    named = places.relatives(paths)
    if split is not None and not named:
        raise UsageError("--split and --whole need a path.", "Name the files to cut, or to keep whole.")
    places.check_ours()  # only `migrate` moves another tool's `.brain/` aside
    if len(named) == 1 and named != ["."] and migration.is_store(places.repo.path(named[0])):
        return migrate(project, places.repo.path(named[0]), dry_run=dry_run)
    if dry_run and not places.set_up:
        return importer.preview(places, named, wanted, split=split, needed=needed)
    with pending.transaction_unless(places, dry_run=dry_run) as txn:
        return importer.run(txn, named, wanted, split=split, needed=needed, dry_run=dry_run)


def migrate(
    project: Project, folder: str | os.PathLike[str] | None = None, *, tool: str | None = None, dry_run: bool = False
) -> Migrated:
    """Propose all that another tool's store holds, and what Claude Code and Codex remember of this repository.

    Where the store is `.brain/`, it is first moved aside whole. An agent's own files are only read.
    """
    found = migration.read(project.places, folder, tool)
    in_the_way = namesakes.advice(project.places.repo)
    if found.moved_to and dry_run:
        return replace(found, advice=in_the_way)
    advice = migration.move_aside(project.places, found) if found.moved_to else []
    advice += in_the_way
    captured = pending.queue(project.places, found.candidates, dry_run=dry_run)
    return replace(found, candidates=captured.candidates, known=captured.known, dry_run=dry_run, advice=advice)


def export(
    project: Project,
    to: Iterable[str] = (),
    *,
    output: str | os.PathLike[str] | None = None,
    split: Split = "none",
    kinds: Iterable[str] = (),
    ids: Iterable[str] = (),
    scopes: Iterable[str] = (),
    check: bool = False,
) -> Exported:
    """Write the repository's entries for each target, by default those in the `export` setting. All or nothing."""
    return exports.export(
        project.places, to, output=output, split=split, kinds=kinds, ids=ids, scopes=scopes, check=check
    )


def export_place(target: str, split: str = "none") -> str:
    """The file or folder that a target is written to, unless another is named."""
    return destinations.usual_place(target, split)
