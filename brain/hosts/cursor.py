"""Cursor.

From https://cursor.com/docs/rules and https://cursor.com/docs/hooks, partly second-hand. It has not been run.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from brain.hosts import claude, commands
from brain.hosts.host import (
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
    texts,
)
from brain.hosts.site import JsonHooks, JsonServer, Plan, Site, Steering, home
from brain.model.paths import comma_separated

if TYPE_CHECKING:
    from pathlib import Path

_EVENTS: dict[str, Moment] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "guard",
    "postToolUse": "after tool",
    "preCompact": "compact",
    "sessionEnd": "end",
}


def _settings(site: Site) -> Plan:
    folder = site.pick(".cursor", home(".cursor"))
    # Cursor gives the event by adding a here-document after the command, or on Windows a pipe before it. So it must be
    # one simple command. It must also print JSON where brain is missing, or the tool may be refused.
    events = {
        event: {"command": commands.through_git(site.program, f"cursor {event}", otherwise="echo {}")}
        for event in _EVENTS
    }
    events["preToolUse"]["matcher"] = "Shell|Write|Edit|StrReplace"
    plan: Plan = [
        (folder / "mcp.json", JsonServer("mcpServers", site.server)),
        (folder / "hooks.json", JsonHooks(events, versioned=True, user=site.user, newer=["sessionEnd", "preToolUse"])),
    ]
    if not site.user:  # a user's own rules are not kept in a file
        plan.append((folder / "rules/brain-steering.mdc", Steering("---\nalwaysApply: true\n---\n")))
    return plan


def _reply(_event: str, moment: Moment | None, context: str) -> Reply:
    """Cursor wants JSON even when there is nothing to say."""
    reply: dict[str, Any] = {}
    if moment == "prompt":
        reply["continue"] = True
    if context:
        reply["additional_context"] = context
    return reply


def _denial(_event: str, reason: str) -> Reply:
    """We never answer `allow`, which is for the user's own settings to say."""
    return {"permission": "deny", "agent_message": reason, "user_message": reason}


def _transcript_files(roots: list[Path]) -> Iterator[Path]:
    """No row names the working folder, so only a project that is named after a worktree itself can be trusted."""
    names = {_dashed(str(root)) for root in roots}
    for folder in home(".cursor").glob("projects/*/agent-transcripts"):
        if _dashed(folder.parent.name) in names:
            yield from folder.glob("*.jsonl")
            yield from folder.glob("*/*.jsonl")  # the editor gives each a folder. Sub-agents' are deeper still.


def _dashed(path: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.lower()).strip("-")


def _of_session(session: str) -> Path | None:
    for name in (f"{session}.jsonl", f"{session}/{session}.jsonl"):
        for file in home(".cursor").glob(f"projects/*/agent-transcripts/{name}"):
            return file
    return None


def _read(rows: Iterable[Row]) -> Happenings:
    for row in rows:
        content = inner(row, "message", "content")
        if row.get("role") == "assistant":
            yield row, Said("agent", content)
            yield from ((row, call) for call in claude.tool_calls(content))
        elif row.get("role") == "user":  # what was typed is in this tag, after any attached files
            typed = "\n\n".join(texts(content)).rpartition("<user_query>")[2].partition("</user_query>")[0]
            yield row, Said("person", typed)


def _on_request_header(_name: str, description: str) -> str:
    return f"---\ndescription: {json.dumps(description, ensure_ascii=False)}\nalwaysApply: false\n---\n"


HOST = Host(
    key="cursor",
    name="Cursor",
    program="cursor",
    signs=[".cursor", ".cursorrules"],
    settings=_settings,
    rule_files=RuleFiles(
        loads=r"^\.cursorrules$|(?:^|/)\.cursor/rules/.*\.mdc$",  # it ignores a plain .md there
        names=r"\.cursorrules",
        elsewhere=r"(?:^|/)\.cursor/rules/|\.mdc$",
        main=["AGENTS.md"],
        may_be_on_request=r"(?:^|/)\.cursor/rules/",
        glob_keys=["globs", "glob"],
        needs_globs_when={"alwaysapply": ["false"]},
    ),
    export=Export(
        "cursor",
        ".cursor/rules/brain.mdc",
        main_header="---\ndescription: This repository's memory\nalwaysApply: true\n---\n",
        scoped=".cursor/rules/brain-{}.mdc",
        scoped_header=lambda globs: f"---\nglobs: {comma_separated(globs)}\nalwaysApply: false\n---\n",
        on_request_header=_on_request_header,
    ),
    hooks=Hooks(_EVENTS, _reply, _denial, runs_hooks_of=("claude", "cursor_version")),
    transcripts=Transcripts(
        files=_transcript_files,
        recognises=lambda row: row.get("role") in ("user", "assistant") and "message" in row and "type" not in row,
        read=_read,
        named_after=lambda _file, _roots: True,
        of_session=_of_session,
    ),
)
