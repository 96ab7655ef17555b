"""Connecting agent hosts to brain, and disconnecting them."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from brain.api.project import Project, several
from brain.api.setting_up import SetupReport
from brain.connect import records
from brain.connect.records import Records
from brain.connect.wiring import WIRING, Site, detect
from brain.model.errors import BrainError
from brain.model.hosts import HOSTS, host_named


def _records(project: Project, *, user: bool) -> Records:
    places = project.places
    if not user:
        return Records(places.index.with_name("hosts.json"), Site(project.root, user=False))
    # An editor started from the desktop may have a bare PATH.
    program = shutil.which("brain", path=os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()]))
    return Records(places.user_data / "hosts.json", Site(project.root, user=True, program=program or "brain"))


def _named(hosts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(host_named(name) for text in several(hosts) for name in text.split(",")))


def connected_hosts(project: Project) -> dict[str, str]:
    """Each host that has all of its settings, and whether they are the `project`'s or the `user`'s."""
    found = {}
    for site in (_records(project, user=user).site for user in (True, False)):
        for host, wiring in WIRING.items():
            with suppress(BrainError):
                if not records.missing(site, wiring.plan(site)):
                    found[host] = "user" if site.user else "project"
    return found


def unconnected_hosts(project: Project) -> list[str]:
    """The hosts that seem to be in use here, and that brain is not yet part of."""
    connected = connected_hosts(project)
    return [host for host in detect(project.root) if host not in connected]


def connect(project: Project, hosts: Iterable[str], *, user: bool = False) -> SetupReport:
    """Register the MCP server, the steering rule and the hooks: in the project's files, or in the `user`'s own."""
    report, kept = SetupReport(), _records(project, user=user)
    for host in _named(hosts):
        try:
            changed = kept.connect(host, WIRING[host].plan(kept.site))
        except BrainError as error:
            report.advice.append(f"{HOSTS[host]} is not connected, and its files are unchanged. {error.message}")
            report.refused.append(host)
            continue
        report.hosts.append(host)
        if changed:
            report.changes.append(f"connected {HOSTS[host]}: {', '.join(map(project.places.shown, changed))}")
            report.advice += filter(None, [WIRING[host].advice if not user or host == "codex" else ""])
    if report.hosts and not user and not shutil.which("brain"):
        report.advice.append("The hosts will look for `brain` on PATH, where it is not.")
    return report


def disconnect(project: Project, hosts: Iterable[str] = (), *, user: bool = False) -> SetupReport:
    """Take brain out of these hosts' settings; by default, of those that were connected from here."""
    report, kept = SetupReport(), _records(project, user=user)
    for host in _named(hosts) or kept.hosts():
        try:
            if changed := kept.disconnect(host, WIRING[host].plan(kept.site)):
                report.changes.append(f"disconnected {HOSTS[host]}: {', '.join(map(project.places.shown, changed))}")
        except BrainError as error:
            report.advice.append(f"{HOSTS[host]} is still connected. {error.message}")
            report.refused.append(host)
    for host, where in {} if several(hosts) else connected_hosts(project).items():
        how = f"--agent {host}" + " --user" * (where == "user")
        report.advice.append(f"The {where}'s settings for {HOSTS[host]} stay. To remove them: brain uninstall {how}")
    return report
