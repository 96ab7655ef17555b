"""Windsurf, and Devin Desktop, as it is now called. Both are connected without hooks.

They are two rows of the table, since versions from before the new name read none of the new files.

From https://docs.devin.ai/desktop/cascade/memories and https://docs.devin.ai/cli/extensibility/rules. The server's
files are second-hand, from https://docs.sevalla.com/ai-agents/windsurf.
"""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from brain.hosts.host import Host, RuleFiles
from brain.hosts.site import JsonServer, Plan, Site, Steering, home

if TYPE_CHECKING:
    from pathlib import Path

_NEW_RULES, _OLD_RULES = ".devin/rules", ".windsurf/rules"
_RULES = r"(?:^|/)\.(?:devin|windsurf)/rules/"
_ALWAYS = "---\ntrigger: always_on\n---\n"
_STEERING = "brain-steering.md"


def _windsurf_settings(site: Site) -> Plan:
    if site.user:
        folder = home(".codeium/windsurf")
        return [
            (folder / "mcp_config.json", JsonServer("mcpServers", site.server)),
            (folder / "memories/global_rules.md", Steering(within=6000)),
        ]
    plan: Plan = [(site.root / _OLD_RULES / _STEERING, Steering(_ALWAYS))]
    if (site.root / _NEW_RULES).is_dir():
        plan.append((site.root / _NEW_RULES / _STEERING, Steering(_ALWAYS, conditional=True)))
    return plan


def _devin_settings(site: Site) -> Plan:
    folder = site.pick(".devin", home(".config", "APPDATA" if os.name == "nt" else "") / "devin")
    server = (folder / "mcp_config.json", JsonServer("mcpServers", site.server))
    if site.user:
        return [server, (folder / "AGENTS.md", Steering())]
    # The old folder is a fallback, so making the new one might hide the team's rules.
    only_old = (site.root / _OLD_RULES).is_dir() and not (site.root / _NEW_RULES).is_dir()
    rules = site.root / (_OLD_RULES if only_old else _NEW_RULES)
    return [server, (rules / _STEERING, Steering(_ALWAYS, conditional=True))]


def _as_configured(root: Path, rules: RuleFiles) -> RuleFiles:
    return rules._replace(skips=[f"*/{_OLD_RULES}/*"]) if (root / _NEW_RULES).is_dir() else rules


_RULE_FILES = RuleFiles(
    loads=rf"^\.windsurfrules$|{_RULES}.*\.md$",
    names=r"\.windsurfrules",
    elsewhere=r"(?:^|/)\.windsurf/rules/",
    main=["AGENTS.md"],
    most_of_each=(_RULES, 12_000),
    as_configured=_as_configured,
    may_be_on_request=_RULES,
    glob_keys=["globs"],
    on_request_when={"trigger": ["manual", "model_decision"]},
)

HOST = Host(
    key="windsurf",
    name="Windsurf",
    program="windsurf",
    signs=[".windsurf", ".windsurfrules"],
    settings=_windsurf_settings,
    project_advice="Windsurf has no servers for one project: brain setup --agent windsurf --user\n"
    "Devin Desktop, as it is now called, has them: brain setup --agent devin",
    rule_files=_RULE_FILES,
)

DEVIN = Host(
    key="devin",
    name="Devin Desktop",
    program="devin",
    signs=[".devin"],
    settings=_devin_settings,
    rule_files=_RULE_FILES,
)
