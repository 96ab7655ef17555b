"""For each host: how to tell that it is in use, and what goes into which of its files."""

import json
import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from brain import shipped
from brain.connect.edits import Block, Edit, JsonHooks, JsonServer, OwnFile, TomlServer

Plan = list[tuple[Path, Edit]]


@dataclass(frozen=True)
class Site:
    root: Path  # the repository's
    user: bool  # the user's own settings, for all projects
    program: str = "brain"  # committed settings hold no path of this machine

    def pick(self, project: str, user: Path) -> Path:
        return user if self.user else self.root / project

    @property
    def server(self) -> dict[str, Any]:
        return {"command": self.program, "args": ["mcp"]}

    def hook(self, host: str, event: str = "") -> str:
        """It cannot fail, even where brain is missing: some hosts take a failure for a refusal."""
        return " ".join(filter(None, [shlex.quote(self.program), "hook", host, event, "2>/dev/null || true"]))

    def grouped(self, host: str, events: dict[str, str], timeout: int) -> JsonHooks:
        """In the shape that Claude Code began. `events` has each one's matcher."""
        hook = {"type": "command", "command": self.hook(host)}
        return JsonHooks(
            {
                # The end's limit is short, and some hosts refuse a longer one.
                event: ({"matcher": tools} if tools else {})
                | {"hooks": [hook if event == "SessionEnd" else hook | {"timeout": timeout}]}
                for event, tools in events.items()
            }
        )


def _home(default: str, variable: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def steering() -> str:
    """The same for a project and for a user, whose other repositories may have no memory."""
    return (shipped.HOOKS / "steering.md").read_text(encoding="utf-8").strip()


def claude_hooks(site: Site) -> JsonHooks:
    tools = "Read|Edit|MultiEdit|Write|NotebookEdit"
    return site.grouped(
        "claude",
        {"SessionStart": "", "UserPromptSubmit": "", "PreToolUse": tools, "PreCompact": "", "SessionEnd": ""},
        10,
    )


def _claude(site: Site) -> Plan:
    home = _home(".claude", "CLAUDE_CONFIG_DIR")
    return [
        (
            site.pick(".mcp.json", _home("", "CLAUDE_CONFIG_DIR") / ".claude.json"),
            JsonServer("mcpServers", site.server),
        ),
        (site.pick(".claude", home) / "settings.json", claude_hooks(site)),
        (site.pick(".claude", home) / "rules/brain-steering.md", Block(steering())),
    ]


def _codex(site: Site) -> Plan:
    home = _home(".codex", "CODEX_HOME")
    events = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Edit|Write",
        "PreCompact": "",
        "SessionEnd": "",
    }
    return [
        (site.pick(".codex", home) / "config.toml", TomlServer(site.server)),
        (site.pick(".codex", home) / "hooks.json", site.grouped("codex", events, 10)),
        (site.pick(".", home) / "AGENTS.md", Block(steering())),
    ]


def _gemini(site: Site) -> Plan:
    home = _home(".gemini")
    events = {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": "write_file|replace",
        "AfterTool": "read_file|write_file|replace",
        "SessionEnd": "",
    }
    return [
        (site.pick(".gemini", home) / "settings.json", JsonServer("mcpServers", site.server)),
        (site.pick(".gemini", home) / "settings.json", site.grouped("gemini", events, 10_000)),
        (site.pick(".", home) / "GEMINI.md", Block(steering())),
    ]


def _copilot(site: Site) -> Plan:
    """The CLI and VS Code share hooks and instructions, but not their lists of servers."""
    home, code = _home(".copilot", "COPILOT_HOME"), platformdirs.user_config_path("Code", False, roaming=True) / "User"
    events = ("sessionStart", "userPromptSubmitted", "preToolUse", "preCompact")
    hooks = {event: {"type": "command", "bash": site.hook("copilot", event), "timeoutSec": 10} for event in events}
    plan: Plan = [
        (site.pick(".mcp.json", home / "mcp-config.json"), JsonServer("mcpServers", site.server)),
        (site.pick(".github", home) / "hooks/brain.json", JsonHooks(hooks, versioned=True)),
        (site.pick(".github", home) / "copilot-instructions.md", Block(steering())),
    ]
    editor = (site.pick(".vscode", code) / "mcp.json", JsonServer("servers", site.server))
    return [*plan, editor] if not site.user or code.is_dir() else plan


def _cursor(site: Site) -> Plan:
    folder = site.pick(".cursor", _home(".cursor"))
    hooks = {
        event: {"command": site.hook("cursor", event)}
        for event in ("sessionStart", "beforeSubmitPrompt", "postToolUse", "preCompact")
    }
    plan: Plan = [
        (folder / "mcp.json", JsonServer("mcpServers", site.server)),
        (folder / "hooks.json", JsonHooks(hooks, versioned=True)),
    ]
    rule = (folder / "rules/brain-steering.mdc", Block(steering(), "---\nalwaysApply: true\n---\n"))
    return plan if site.user else [*plan, rule]


def _windsurf(site: Site) -> Plan:
    home = _home(".codeium/windsurf")
    if site.user:
        return [
            (home / "mcp_config.json", JsonServer("mcpServers", site.server)),
            (home / "memories/global_rules.md", Block(steering())),
        ]
    return [(site.root / ".windsurf/rules/brain-steering.md", Block(steering(), "---\ntrigger: always_on\n---\n"))]


def _opencode(site: Site) -> Plan:
    """The plugin carries the steering rule, as a new AGENTS.md would hide CLAUDE.md from opencode."""
    home = _home(".config", "XDG_CONFIG_HOME") / "opencode"
    settings = site.pick(".", home) / "opencode.jsonc"
    plugin = (shipped.HOOKS / "opencode.js").read_text(encoding="utf-8")
    plugin = plugin.replace("@COMMAND@", json.dumps(site.program)).replace("@STEERING@", json.dumps(steering()))
    return [
        (
            settings if settings.exists() else settings.with_suffix(".json"),
            JsonServer("mcp", {"type": "local", "command": [site.program, "mcp"]}),
        ),
        (site.pick(".opencode", home) / "plugins/brain.js", OwnFile(plugin)),
    ]


@dataclass(frozen=True)
class Wiring:
    plan: Callable[[Site], Plan]
    program: str
    signs: tuple[str, ...]  # in the repository
    advice: str = ""  # what is left to do after a project's set-up


WIRING = {
    "claude": Wiring(_claude, "claude", (".claude",), "Claude Code will ask once whether to use the `brain` server."),
    "codex": Wiring(_codex, "codex", (".codex",), "Codex skips new hooks until you trust them: run /hooks there."),
    "cursor": Wiring(_cursor, "cursor", (".cursor", ".cursorrules")),
    "copilot": Wiring(_copilot, "copilot", (".github/copilot-instructions.md", ".github/instructions")),
    "gemini": Wiring(_gemini, "gemini", (".gemini",)),
    "windsurf": Wiring(
        _windsurf,
        "windsurf",
        (".windsurf", ".windsurfrules"),
        "Windsurf has no servers for one project: brain setup --agent windsurf --user",
    ),
    "opencode": Wiring(_opencode, "opencode", (".opencode", "opencode.json", "opencode.jsonc")),
}


def detect(root: Path) -> list[str]:
    """The hosts that are on PATH, or whose files the repository has."""
    return [
        host
        for host, wiring in WIRING.items()
        if shutil.which(wiring.program) or any((root / sign).exists() for sign in wiring.signs)
    ]
