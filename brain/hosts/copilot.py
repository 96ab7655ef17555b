"""GitHub Copilot, in its CLI and in VS Code. They share hooks and instructions, but not their lists of servers.

From https://docs.github.com/en/copilot/reference/hooks-reference and
https://code.visualstudio.com/docs/agent-customization/hooks, and from running the CLI 1.0.102.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from brain.hosts import commands
from brain.hosts.host import (
    Called,
    Export,
    Happenings,
    Hooks,
    Host,
    Moment,
    Reply,
    Row,
    RuleFiles,
    Said,
    Transcripts,
    inner,
    permission_denial,
)
from brain.hosts.site import JsonHooks, JsonServer, Plan, Site, Steering, home
from brain.model.paths import comma_separated

if TYPE_CHECKING:
    from pathlib import Path

_INSTRUCTIONS = ".github/copilot-instructions.md"
_EVENTS: dict[str, Moment] = {
    "sessionStart": "start",
    "userPromptSubmitted": "prompt",
    "preToolUse": "before tool",
    "postToolUse": "after tool",
    "preCompact": "compact",
    "sessionEnd": "end",
}
_REFUSAL = "The user rejected this tool call. User feedback:"


def _home() -> Path:
    return home(".copilot", "COPILOT_HOME")


def _settings(site: Site) -> Plan:
    import platformdirs  # slow to import, and warm reads load this module

    cli = _home()
    editor = platformdirs.user_config_path("Code", False, roaming=True) / "User"
    events = {}
    for event in _EVENTS:
        command = commands.plain(site.program, f"copilot {event}")
        events[event] = {"type": "command", "bash": command, "powershell": command, "timeoutSec": 10}
    events["postToolUse"]["matcher"] = "bash|powershell"
    hooks = JsonHooks(events, versioned=True, user=site.user, newer=["sessionEnd", "postToolUse"])
    plan: Plan = [
        (site.pick(".mcp.json", cli / "mcp-config.json"), JsonServer("mcpServers", site.server)),
        (site.pick(".github", cli) / "hooks/brain.json", hooks),
        (site.pick(".github", cli) / "copilot-instructions.md", Steering()),
    ]
    if not site.user or editor.is_dir():
        plan.append((site.pick(".vscode", editor) / "mcp.json", JsonServer("servers", site.server)))
    return plan


def _reply(event: str, _moment: Moment | None, context: str) -> Reply:
    """VS Code reads the nested key. After a prompt, the CLI reads only the one at the top."""
    if not context:
        return ""
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}, "additionalContext": context}


def _denial(event: str, reason: str) -> Reply:
    return permission_denial(event, reason) | {"permissionDecision": "deny", "permissionDecisionReason": reason}


def _scoped_header(globs: list[str]) -> str:
    return f"---\napplyTo: {json.dumps(comma_separated(globs), ensure_ascii=False)}\n---\n"


def _read(rows: Iterable[Row]) -> Happenings:
    """The CLI's events. VS Code keeps its chats in another way, which we do not read."""
    for row in rows:
        kind, data = row.get("type"), row.get("data")
        if row.get("agentId") or inner(data, "parentToolCallId"):  # a sub-agent's
            continue
        if kind == "user.message" and inner(data, "source") in (None, "user"):  # skills are loaded as messages too
            yield row, Said("person", inner(data, "content"))
        elif kind == "assistant.message":
            yield row, Said("agent", inner(data, "content"))
        elif kind == "tool.execution_start":
            yield row, Called(str(inner(data, "toolCallId")), inner(data, "arguments"))
        elif kind == "tool.execution_complete" and (error := str(inner(data, "error", "message"))).startswith(_REFUSAL):
            yield row, Said("person", error.removeprefix(_REFUSAL), refuses=str(inner(data, "toolCallId")))


HOST = Host(
    key="copilot",
    name="Copilot",
    other_names=["vscode", "vs-code", "visual-studio-code"],
    program="copilot",
    signs=[_INSTRUCTIONS, ".github/instructions"],
    settings=_settings,
    rule_files=RuleFiles(
        # What both load, since a hook cannot always tell them apart. Only the CLI loads GEMINI.md.
        loads=r"^CLAUDE\.md$|^\.github/(?:copilot-instructions\.md$|instructions/.*\.instructions\.md$)",
        elsewhere=r"(?:^|/)copilot-instructions\.md$|\.instructions\.md$",
        own_folder=".github",
        main=["AGENTS.md"],
        surely_in_context=[_INSTRUCTIONS],
        glob_keys=["applyto"],
    ),
    export=Export(
        "copilot", _INSTRUCTIONS, scoped=".github/instructions/brain-{}.instructions.md", scoped_header=_scoped_header
    ),
    hooks=Hooks(_EVENTS, _reply, _denial, runs_hooks_of=("claude", "timestamp")),
    transcripts=Transcripts(
        files=lambda _roots: (_home() / "session-state").glob("*/events.jsonl"),
        recognises=lambda row: row.get("type") in ("session.start", "user.message", "assistant.message"),
        read=_read,
        folder=lambda row: inner(row, "data", "context", "cwd"),
        session=lambda row: inner(row, "data", "sessionId"),
        of_session=lambda session: _home() / "session-state" / session / "events.jsonl",
    ),
)
