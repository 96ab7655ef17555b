"""`brain doctor`: finding what is wrong with a set-up."""

import os
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from brain.capture.pending import reading
from brain.connect import namesakes, programs
from brain.connect.hosts import connected_hosts, host_faults, host_updates, missing_program
from brain.export import outdated
from brain.git import hook_sites, hooks
from brain.hosts.table import HOSTS
from brain.model.errors import BrainError
from brain.model.text import counted
from brain.review import restore
from brain.store import config, database, entry_files, unfinished
from brain.store.index import Index
from brain.store.places import FOLDER, Places


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    fix: str = ""
    project: str = ""  # its folder, where several are checked together
    due: bool = False  # it works, but an upgrade or some tidying is waiting


@dataclass(frozen=True)
class Diagnosis:
    ok: bool
    checks: list[Check]


def doctor(places: Places) -> Diagnosis:
    """Run every group of checks. An error in one becomes a failed check, and is reported only once."""
    parts: dict[str, Callable[[Places], Iterator[Check]]] = {
        "unfinished": _unfinished,
        "store": _store,
        "settings": _settings,
        "hooks": _hooks,
        "hosts": _hosts,
        "namesakes": _namesakes,
        "queue": _queue,
        "entries": _entries,
        "exports": _exports,
    }
    checks: list[Check] = []
    for name, part in parts.items():
        try:
            checks += part(places)
        except BrainError as error:
            if all(check.detail != error.message for check in checks):
                checks.append(Check(name, False, error.message, error.hint))
        except OSError as error:
            checks.append(Check(name, False, f"{error.filename}: {error.strerror}", "Check its permissions."))
    return Diagnosis(all(check.ok for check in checks), checks)


def _unfinished(places: Places) -> Iterator[Check]:
    for command in unfinished.commands(places):
        yield Check("store", False, f"`{command}` was stopped halfway", f"Run `{command}` again to finish it.")


def _store(places: Places) -> Iterator[Check]:
    places.check()
    if not places.memory.is_dir() and config.load(places).scope == "clone":
        yield Check("store", True, "memory is kept in this clone, and nothing is committed")
        return
    if not places.memory.is_dir():
        command = f"git restore {FOLDER}" if places.repo.files(FOLDER) else "brain init"
        yield Check("store", False, f"{FOLDER}/ is missing", f"Run `{command}`.")
        return
    folders = [folder for folder in (places.memory, places.local, places.pending) if folder.exists()]
    locked = [folder for folder in folders if not (os.access(folder, os.W_OK) and folder.stat().st_mode & stat.S_IWUSR)]
    for folder in locked:
        yield Check("store", False, f"{places.shown(folder)}/ is read-only", "Make it writable.")
    if not locked:
        ignored = ", but git ignores it" if places.repo.ignores(f"{FOLDER}/config.toml") else ""
        yield Check("store", True, f"{FOLDER}/ is there and writable{ignored}")


def _settings(places: Places) -> Iterator[Check]:
    places.check_ours()
    settings = config.load(places)
    yield Check("settings", True, f"the preset is {settings.workflow}")
    for ignored in settings.ignored:
        yield Check("settings", False, ignored, "It has no effect; correct or remove it.")


def _hooks(places: Places) -> Iterator[Check]:
    repo = places.repo
    settings = config.load(places)
    if settings.git_hooks and settings.guards_commits and not hook_sites.site(repo, hook_sites.GUARD).reached:
        yield Check(
            "hooks", False, f"{hook_sites.GUARD} does not reach brain, so checks block no commit", "Run `brain setup`."
        )
    if not settings.wants_hooks:
        yield Check("hooks", True, "none are wanted")
        return
    faults = hooks.faults(repo)
    if not faults and (fault := hooks.interpreter_fault(repo)):
        faults = [fault]
    if faults:
        sites = hook_sites.sites(repo)
        advice = [site.advice for site in sites if site.advice and not site.reached]
        yield Check("hooks", False, "; ".join(faults), "\n".join(["Run `brain setup`.", *advice]))
    else:
        yield Check("hooks", True, f"{', '.join(hook_sites.EVENTS)} reach brain")
        if note := hooks.update_note(repo):
            yield Check("hooks", True, note, due=True)


def _hosts(places: Places) -> Iterator[Check]:
    yield from (Check("hosts", False, fault, cure) for fault, cure in host_faults(places).items())
    if connected := connected_hosts(places):
        yield Check("hosts", True, ", ".join(HOSTS[host].name for host in connected))
    yield from (Check("hosts", True, note, due=True) for note in host_updates(places))
    if missing := missing_program(places):
        yield Check("hosts", True, missing, programs.CURE, due=True)


def _namesakes(places: Places) -> Iterator[Check]:
    if clash := namesakes.clash():
        yield Check("namesakes", True, clash, namesakes.CLASH_CURE, due=True)
    for found in namesakes.leftovers(places.repo):
        yield Check("namesakes", False, found, namesakes.LEFTOVER_CURE)


def _queue(places: Places) -> Iterator[Check]:
    with reading(places) as txn:
        yield Check("queue", True, f"{counted(txn.queue.count('waiting'), 'candidate')} waiting in this clone")
        if lost := restore.lost(txn):
            ids = " ".join(lost)
            yield Check(
                "queue",
                False,
                f"approved, but lost before any commit: {ids}",
                "Run `brain restore`, or `brain undo ID`.",
            )
    for file in database.set_aside(places):
        yield Check(
            "queue",
            False,
            f"a damaged {'queue' if file.name.startswith('state') else 'database'} was set aside as "
            f"{places.shown(file)}",
            "Delete it once you don't need it.",
        )
    yield from _failed_notes(places)


def _failed_notes(places: Places) -> Iterator[Check]:
    for file in sorted(places.failed.glob("*")):
        retry = f"Try `brain extract-commit {file.stem[:10]}`, then delete {places.shown(file)}."
        fix = f"{places.shown(places.error_log)} says why. {retry}"
        yield Check("queue", False, f"commit {file.stem[:10]} could not be captured", fix)


def _entries(places: Places) -> Iterator[Check]:
    places.check()
    with Index(places) as index:
        yield Check("entries", True, f"{index.counts('status').get('active', 0)} active")
        for problem in index.problems():
            yield Check("entries", False, str(problem), "It is not served until it is mended by hand.")
    for stray in entry_files.strays(places):
        yield Check("entries", False, f"{stray} is never read", f"Move it to a kind's folder: {FOLDER}/gotchas/.")


def _exports(places: Places) -> Iterator[Check]:
    places.check()
    for export in outdated.find(places):
        if export.is_fault:
            yield Check("exports", False, export.what, export.cure)
        else:
            yield Check("exports", True, str(export), due=True)
