"""Connecting agent hosts to brain, and disconnecting them."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from brain.connect import programs, records
from brain.connect.records import Records
from brain.connect.report import SetupReport
from brain.hosts.site import PROGRAM, Site
from brain.hosts.table import HOSTS, host_named
from brain.model.errors import BrainError
from brain.model.names import several, with_commas
from brain.store.places import Places

_TEAMMATES_MUST_UPGRADE = (
    f"The project's settings now start `{PROGRAM}`, which brain 0.1.0 lacks. "
    "Commit them once your teammates have upgraded, and restart your own agents."
)


def _records(places: Places, *, user: bool) -> Records:
    if not user:
        return Records(places.index.with_name("hosts.json"), Site(places.repo.root, user=False))
    return Records(places.user_data / "hosts.json", Site(places.repo.root, user=True, program=programs.ours()))


def _named(hosts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(host_named, with_commas(hosts))))


def connected_hosts(places: Places) -> dict[str, str]:
    """Map each host that has all of brain's parts to `project` or `user`. Where both have them, the project wins."""
    found: dict[str, str] = {}
    for site in (_records(places, user=user).site for user in (True, False)):
        found |= {host: "user" if site.user else "project" for host in HOSTS if not _lacks(site, host)}
    return found


def _lacks(site: Site, host: str) -> str:
    """Say what is missing from a host's settings, or why they cannot be read. It is empty if they are complete."""
    try:
        missing = records.missing(site, HOSTS[host].settings(site))
    except BrainError as error:
        return error.message
    return f"{missing[0].name} lacks brain's part." if missing else ""


def host_faults(places: Places) -> dict[str, str]:
    """Map each fault to its cure, for the hosts that were connected from here or have a file of brain's own."""
    faults: dict[str, str] = {}
    for kept in (_records(places, user=user) for user in (True, False)):
        for host in HOSTS:
            own = [file for file, _ in HOSTS[host].settings(kept.site) if "brain" in file.name and file.exists()]
            cure = f"Run `{_setup_command([host], user=kept.site.user)}`."
            if not (lack := _lacks(kept.site, host)):
                faults |= {f"{HOSTS[host].name}: {fault}": other or cure for fault, other in _faults(kept.site, host)}
            elif host in kept.hosts() or (own and not _are_anothers(kept.site, own)):
                faults[f"{HOSTS[host].name}: {lack}"] = cure
    return faults


def missing_program(places: Places) -> str:
    """Say so if the project's settings name a program that is not on PATH. A host's PATH may differ from ours."""
    site = _records(places, user=False).site
    plans = (HOSTS[host].settings(site) for host in HOSTS if not _lacks(site, host))
    if not shutil.which(PROGRAM) and any(PROGRAM in records.programs(site, plan) for plan in plans):
        return f"Agents will look for `{PROGRAM}` on PATH, where it is not."
    return ""


def _are_anothers(site: Site, files: list[Path]) -> bool:
    """Whether the hosts that are connected account for all of these files."""
    return set(files) <= {
        file for key, host in HOSTS.items() if not _lacks(site, key) for file, _ in host.settings(site)
    }


def _faults(site: Site, host: str) -> Iterator[tuple[str, str]]:
    """What keeps complete settings from working. Each has its cure, unless that is to set the host up again."""
    plan = HOSTS[host].settings(site)
    for program in sorted(records.programs(site, plan)):
        if (os.path.isabs(program) or shutil.which(program)) and (fault := programs.fault(program)):
            yield fault, programs.CURE if program == site.program else ""
    for file in records.unread(site, plan):
        yield f"brain's rule is not in what it reads of {file.name}.", ""


def _outdated(places: Places, among: Collection[str] = HOSTS) -> Iterator[tuple[str, Records]]:
    """Each host that an earlier release connected, and whose settings `setup` would now write otherwise."""
    for kept in (_records(places, user=user) for user in (False, True)):
        for host in HOSTS:
            if host not in among or _lacks(kept.site, host):
                continue
            # Settings that start another installation are not out of date, as long as that one works.
            started = records.programs(kept.site, HOSTS[host].settings(kept.site))
            working = (one for one in sorted(started) if PROGRAM in Path(one).name and not programs.fault(one))
            site = kept.site._replace(program=next(working, kept.site.program))
            if records.outdated(site, HOSTS[host].settings(site)):
                yield host, kept


def _setup_command(hosts: list[str], *, user: bool) -> str:
    return f"brain setup --agent {','.join(hosts)}" + (" --user" if user else "")


def _update_notes(outdated: Iterable[tuple[str, Records]]) -> list[str]:
    """Say how to upgrade these hosts, in one note for all that need the same."""
    groups: dict[tuple[bool, bool], list[str]] = {}
    for host, kept in outdated:
        is_broken = any(not cure for _, cure in _faults(kept.site, host))
        groups.setdefault((kept.site.user, is_broken), []).append(host)
    notes = []
    for (user, is_broken), hosts in groups.items():
        who = ", ".join(HOSTS[host].name for host in hosts) + (" have" if hosts[1:] else " has")
        command = _setup_command(hosts, user=user)
        if is_broken:
            notes.append(f"{who} settings that no longer work: `{command}` mends them")
        else:
            notes.append(f"{who} the settings of an earlier version: `{command}` upgrades them")
    return notes


def host_updates(places: Places, among: Collection[str] = HOSTS) -> list[str]:
    """Say how to upgrade the hosts that an earlier release connected. It saves time to say `among` which they are."""
    return _update_notes(_outdated(places, among))


def update(places: Places, ask: Callable[[str], bool] | None = None) -> SetupReport:
    """Upgrade what an earlier release wrote. Settings that a teammate committed change only on a yes."""
    report, left = SetupReport(), []
    for host, kept in list(_outdated(places)):
        question = f"Upgrade brain's part of the settings of {HOSTS[host].name}?"
        if host in kept.hosts() or (ask and ask(question)):
            report.take(connect(places, [host], user=kept.site.user))
        else:
            left.append((host, kept))
    report.advice += [f"{note}." for note in _update_notes(left)]
    return report


def unconnected_hosts(places: Places) -> list[str]:
    """Return the unconnected hosts whose program is on PATH, or whose files are in the repository."""
    connected = connected_hosts(places)
    return [
        key
        for key, host in HOSTS.items()
        if key not in connected
        and (shutil.which(host.program) or any((places.repo.root / sign).exists() for sign in host.signs))
    ]


def connect(places: Places, hosts: Iterable[str], *, user: bool = False) -> SetupReport:
    """Add brain's parts to each host's files. A host whose files cannot be changed is reported, and the rest go on."""
    report, kept = SetupReport(), _records(places, user=user)
    for host in _named(hosts):
        verb = "connected" if _lacks(kept.site, host) else "upgraded"
        try:
            plan = HOSTS[host].settings(kept.site)
            started_before = records.programs(kept.site, plan)
            changed = kept.connect(host, plan)
        except BrainError as error:
            report.advice.append(f"{HOSTS[host].name} is not connected, and its files are unchanged. {error.message}")
            report.refused.append(host)
            continue
        report.hosts.append(host)
        if changed:
            report.changes.append(f"{verb} {HOSTS[host].name}: {', '.join(map(places.shown, changed))}")
            if advice := HOSTS[host].user_advice if user else HOSTS[host].project_advice:
                report.advice.append(advice)
            if not user and "brain" in started_before:
                report.advice.append(_TEAMMATES_MUST_UPGRADE)
        if not user and (ignored := _ignored_files(places, kept.site, host)):
            report.advice.append(
                f"Git ignores {', '.join(ignored)}, so teammates will lack that part of {HOSTS[host].name}'s set-up. "
                f"Commit it with `git add --force`, or have each of them run `brain setup --agent {host}`."
            )
    if report.hosts and (fault := programs.fault(kept.site.program)):
        report.advice.append(f"Agents cannot start brain yet: {fault} {programs.CURE}")
    return report


def _ignored_files(places: Places, site: Site, host: str) -> list[str]:
    """The host's files in the project that `git add` would leave out. One that is already tracked is not among them."""
    files = dict.fromkeys(places.shown(Path(os.path.realpath(file))) for file, _ in HOSTS[host].settings(site))
    return [file for file in files if places.repo.ignores(file)]


def disconnect(places: Places, hosts: Iterable[str] = (), *, user: bool = False) -> SetupReport:
    """Remove brain's parts from each host's files, except from those that a host which stays connected also uses."""
    report, kept = SetupReport(), _records(places, user=user)
    leaving = _named(hosts) or kept.hosts()
    staying = [host for host in HOSTS if host not in leaving and not _lacks(kept.site, host)]
    shared = {os.path.realpath(file) for host in staying for file, _ in HOSTS[host].settings(kept.site)}
    for host in leaving:
        try:
            plan = [step for step in HOSTS[host].settings(kept.site) if os.path.realpath(step[0]) not in shared]
            if changed := kept.disconnect(host, plan):
                report.changes.append(f"disconnected {HOSTS[host].name}: {', '.join(map(places.shown, changed))}")
        except BrainError as error:
            report.advice.append(f"{HOSTS[host].name} is still connected. {error.message}")
            report.refused.append(host)
    if not several(hosts):
        for host, where in connected_hosts(places).items():
            how = f"--agent {host} --user" if where == "user" else f"--agent {host}"
            report.advice.append(
                f"The {where}'s settings for {HOSTS[host].name} stay. To remove them: brain uninstall {how}"
            )
    return report


def connect_found(
    places: Places, setup: SetupReport, *, user: bool = False, ask: Callable[[str], bool] | None = None
) -> SetupReport:
    """Connect the hosts that are in use, or else advise how to. Memory kept in the clone uses the user's settings."""
    found = unconnected_hosts(places)
    if not found:
        how = "No agent was found, so none is connected. To connect one: brain setup --agent NAME\n"
        how += f"The names are {', '.join(HOSTS)}."
        return SetupReport(advice=[] if connected_hosts(places) else [how])
    private = setup.scope == "clone"
    names = ", ".join(HOSTS[host].name for host in found)
    if ask:
        where = "your own" if user or private else "the project's"
        agreed = ask(f"Connect {names}, in {where} settings?")
    else:
        agreed = user or not (setup.joined or private)
    if agreed:
        return connect(places, found, user=user or private)
    how = f"To connect {names}: brain setup --agent {','.join(found)} (add --user to change no file here)"
    return SetupReport(advice=[how])
