"""`brain check`: running entries' checks on a change, and naming the entries that it undoes.

Hosts' hooks call this, so slow imports wait until needed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from brain.code import imprints, undoing
from brain.code.change import Change
from brain.code.languages import MAX_BYTES, language_of
from brain.code.whereabouts import Whereabouts
from brain.git import absent
from brain.model.entry import Entry
from brain.model.text import counted
from brain.model.tool_use import FileUse
from brain.recall import cold, undone
from brain.recall.reading import opened
from brain.recall.undone import Undone
from brain.recall.vetting import Vetter
from brain.store.config import settings_of
from brain.store.lookup import Lookup
from brain.store.places import FOLDER, Places

if TYPE_CHECKING:
    from pathlib import Path

    from brain.code.checks import Added, Violation

_ADVISED_FILES = 300  # advice is looked up for at most this many of the changed files
_SECONDS = 20  # for finding what one change undoes
_EDIT_SECONDS = 2
_LATEST_FILES = 5  # of those with uncommitted changes, in which code that an edit removes is looked for


@dataclass(frozen=True)
class Checked:
    violations: list["Violation"] = field(default_factory=list)
    advice: list[Entry] = field(default_factory=list)  # the other entries on the touched code
    files: int = 0
    checks: int = 0  # how many were run
    skipped: list[str] = field(default_factory=list)  # ids of entries whose checks did not run, and broken entry files
    warnings: list[str] = field(default_factory=list)
    undone: list[Undone] = field(default_factory=list)
    undone_fails: bool = False  # whether those count as failures here, and not as advice

    @property
    def failed(self) -> bool:
        return bool(self.violations or (self.undone and self.undone_fails))


def change(
    places: Places, revisions: str | None = None, *, staged: bool = False, undone_fails: bool = False
) -> Checked:
    """Gather the lines that a change adds, and check them. Uncommitted work includes untracked files."""
    from brain.git import diffs

    repo = places.repo
    added = {
        change.path: change.added for change in diffs.difference(repo, revisions, staged=staged, is_text=language_of)
    }
    untracked = [] if staged or revisions else sorted(set(repo.files(untracked=True)).difference(repo.files()))
    untracked = [path for path in untracked if not path.endswith("/")]  # that is how git lists another work tree
    with opened(places) as (index, vetter):
        for path in untracked:
            data = vetter.where.read(path)
            added[path] = [] if b"\0" in data else list(enumerate(data.decode(errors="replace").splitlines(), 1))
        lookup = Lookup(index)
        result = _run(lookup, vetter, added, whole=True)
        if result.checks and (large := [path for path in untracked if _is_too_large(repo.path(path))]):
            result.warnings.append(
                f"{counted(len(large), 'untracked file')} of over {MAX_BYTES // 10**6} MB went unchecked, such as "
                f"{large[0]}. Stage a file to have it checked."
            )
        result = _with_undone(replace(result, undone_fails=undone_fails), lookup, vetter, revisions, staged, untracked)
    if revisions and revisions in repo.branches():
        result.warnings.append(
            f"Only the last commit of {revisions} was checked. For what this branch adds: {revisions}..HEAD"
        )
    if staged and (left_out := repo.unstaged(FOLDER)):
        result.warnings.append(
            f"This commit leaves out your changes to {counted(len(left_out), 'file')} in {FOLDER}/, such as "
            f"{left_out[0]}. It was checked with them, so commit them too, or CI may fail it."
        )
    if not staged and not revisions:
        result.warnings.extend(
            f"The worktree {places.shown(inner.root)} has changes of its own, which were not checked. Check it there."
            for inner in repo.inner_worktrees()
            if inner.changed()
        )
    return result


def undone_in(places: Places, revisions: str) -> Checked:
    """Only what a valid range undoes."""
    with opened(places) as (index, vetter):
        return _with_undone(Checked(), Lookup(index), vetter, revisions, False, [])


def edit(places: Places, added: "Added", files: Sequence[FileUse] = (), *, hook: bool = False) -> Checked:
    """Check one edit, as far as `enforce` and `enforce_undone` have `edits`."""
    settings, result = settings_of(places), Checked()
    if "edits" not in settings.enforce + settings.enforce_undone:
        return result
    forbidden, undoes = "edits" in settings.enforce, "edits" in settings.enforce_undone
    hurry = cold.to_check_edit(places, files, forbidden=forbidden, undone=undoes) if hook else None
    with opened(places, hurry=hurry) as (index, vetter):
        where, lookup = vetter.where, Lookup(index)
        if forbidden:
            result = _forbidden_in_edit(lookup, vetter, added, files)
        if undoes:
            edited = undone.change_of(where, files)
            if found := undone.by(lookup, vetter, edited, _EDIT_SECONDS)[0]:
                # An edit is of one file, so code that is being moved may stand in another already.
                whole = _with_uncommitted(where, edited)
                found = [one for one in found if one.how == "came back" or undoing.by(where, one.entry, whole)]
            result = replace(result, undone=found, undone_fails=True)
    return result


def command(places: Places, line: str, *, hook: bool = False) -> Checked:
    """Check a shell line that an agent is about to run. Nothing is checked unless `enforce` has `edits`."""
    if "edits" not in settings_of(places).enforce:
        return Checked()
    from brain.recall import at_command

    with opened(places, hurry=cold.to_check_command(places, line) if hook else None) as (index, vetter):
        forbidding = {
            match.entry.key: match
            for match in at_command.matches(Lookup(index), places.repo, line)
            if match.bearing == "forbidden" and match.entry.state != "proposed"
        }
        if not forbidding:
            return Checked()
        from brain.code.checks import Violation

        found = [Violation("", 0, " ".join(one.pattern), vetter.marked(one.entry)) for one in forbidding.values()]
        return Checked(found, checks=len(found))


def _with_uncommitted(where: Whereabouts, edited: Change) -> Change:
    """An edit, and what has changed in other files since the last commit."""
    repo = where.repo
    others = [path for path in repo.changed() if path not in edited.paths and not path.startswith(f"{FOLDER}/")]
    others = sorted(filter(where.readable, others), key=lambda path: -repo.path(path).stat().st_mtime_ns)
    texts = {file.path: (file.before, file.after) for file in edited.files}
    return Change(texts | {path: (repo.blob(f"HEAD:{path}"), where.read(path)) for path in others[:_LATEST_FILES]})


def _forbidden_in_edit(lookup: Lookup, vetter: Vetter, added: "Added", files: Sequence[FileUse]) -> Checked:
    """The violations that an edit brings. The `added` lines of a path count unless `files` has the edit itself."""
    from brain.recall import edited_lines

    edited = {
        path: edited_lines.of(vetter.where.read(path), [use for use in files if use.path == path and use.written])
        for path in dict.fromkeys(use.path for use in files if use.written)
    }
    new = {path: lines.added() for path, lines in edited.items()}
    for path in added.keys() - edited.keys():  # a tool that writes a whole file repeats the lines that it had
        had = set(vetter.where.read(path).decode(errors="replace").splitlines())
        new[path] = [(number, line) for number, line in added[path] if line not in had]
    result = _run(lookup, vetter, new, whole=False)
    violations = [one for one in result.violations if one.path not in edited]
    for path, lines in edited.items():
        violations += lines.brought([one for one in result.violations if one.path == path])
    return replace(result, violations=violations)


def _is_too_large(file: "Path") -> bool:
    return file.is_file() and not file.is_symlink() and file.stat().st_size > MAX_BYTES


def _with_undone(
    result: Checked, lookup: Lookup, vetter: Vetter, revisions: str | None, staged: bool, untracked: list[str]
) -> Checked:
    """Add what a change undoes, and what was past the limits."""
    from brain.git import contents

    repo = vetter.where.repo
    files = contents.changed(repo, contents.ends(repo, revisions, staged=staged))
    files = [file for file in [*files, *map(contents.untracked, untracked)] if not file.path.startswith(f"{FOLDER}/")]

    def entries_on(paths: list[str]) -> list[str]:
        on_paths = lookup.entries(vetter.on_paths(lookup, paths))
        return [entry.id for entry in on_paths if not set(paths).isdisjoint(entry.imprint or entry.paths)]

    named = {path for (path,) in lookup.index.rows("SELECT DISTINCT pattern FROM paths")}
    files.sort(key=lambda file: file.old_path not in named)  # so that the limits leave out the others first
    texts, left_out = contents.texts(repo, files, vetter.where.read)
    whole = Change(texts, {file.path: file.old_path for file in files})
    found, late = undone.by(lookup, vetter, whole, _SECONDS, thorough=True)
    unread = entries_on([path for path in left_out if path in named])
    warnings = []
    if unread:
        limits = f"{contents.MAX_FILE // 10**6} MB a file or {contents.MAX_ALL // 10**6} MB in all"
        warnings.append(f"{counted(len(unread), 'entry', 'entries')} may be undone unseen, in files past {limits}.")
    if late:
        warnings.append(f"{counted(len(late), 'entry', 'entries')} may be undone unseen: {_SECONDS} s were not enough.")
    unknown = [] if late else _beyond_shallow_clone(lookup, vetter, whole)
    if unknown:
        warnings.append(
            f"{counted(len(unknown), 'entry', 'entries')} may be undone unseen, for lack of history in this shallow "
            "clone. `git fetch --unshallow` gives it."
        )
    named_here = {one.entry.key for one in found}
    return replace(
        result,
        undone=found,
        advice=[entry for entry in result.advice if entry.key not in named_here],
        skipped=[*result.skipped, *([*unread, *late, *unknown] if result.undone_fails else [])],
        warnings=[*result.warnings, *warnings],
    )


def _beyond_shallow_clone(lookup: Lookup, vetter: Vetter, change: Change) -> list[str]:
    """The ids of the entries on a change's files that have no imprint, and whose commits a deeper fetch may bring."""
    where, on_files = vetter.where, lookup.entries(vetter.on_paths(lookup, change.paths))
    unknown = [entry.id for entry in on_files if imprints.is_from_commit(entry) and not imprints.of(where, entry)]
    return unknown if unknown and where.repo.shallow() else []


def _run(lookup: Lookup, vetter: Vetter, added: "Added", *, whole: bool) -> Checked:
    """Run the checks on the added lines.

    A single edit is not the `whole` change. It gets only the `forbid` checks, since a file that an entry `requires` may
    be changed by a later edit.
    """
    from brain.code import checks

    found = [vetter.marked(entry) for entry in lookup.entries(lookup.naming("check", "")) if entry.state != "proposed"]
    if whole:
        entries = found
    else:
        entries = [replace(e, check={"forbid": e.check["forbid"]}) for e in found if "forbid" in e.check]
    outcome = checks.run(entries, added, lambda path: absent.exists(vetter.where.repo, path))
    on_code = vetter.sound(lookup.entries(vetter.on_paths(lookup, list(added)[:_ADVISED_FILES] if whole else [])))
    advice = [entry for entry in on_code if not entry.check and entry.kind != "plan"]
    problems = lookup.index.problems()
    warnings = [f"The check of entry {id_} was skipped: {why}." for id_, why in outcome.skipped.items()]
    warnings += [f"Its check, if it has one, was skipped: {problem}." for problem in problems]
    skipped = [*outcome.skipped, *(problem.file for problem in problems)]
    return Checked(outcome.violations, advice, len(added), len(entries) - len(outcome.skipped), skipped, warnings)
