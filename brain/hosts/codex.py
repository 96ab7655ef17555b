"""Codex.

From https://developers.openai.com/codex/guides/agents-md and https://developers.openai.com/codex/hooks, and from
running 0.177.3.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from brain.hosts import claude, codex_model, commands, own_settings
from brain.hosts.host import Called, Export, Happenings, Host, Row, RuleFiles, Said, Speaker, Transcripts, inner, texts
from brain.hosts.site import JsonHooks, Plan, Site, Steering, TomlServer, grouped_hooks, home

if TYPE_CHECKING:
    from pathlib import Path

_TRUST = "Codex skips new hooks until you trust them: run /hooks there."
_OVERRIDE = "AGENTS.override.md"
_MOST_BYTES = 32 * 1024
_SPEAKERS: dict[str, Speaker] = {"usermessage": "person", "agentmessage": "agent"}


def _home() -> Path:
    return home(".codex", "CODEX_HOME")


def _settings(site: Site) -> Plan:
    folder = site.pick(".codex", _home())
    matchers = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": "Edit|Write|Bash",
        "PreCompact": "",
        "SessionEnd": "",
        "PostToolUse": "Bash",
    }
    events = grouped_hooks(commands.plain(site.program, "codex"), matchers, timeout=10)
    hooks = JsonHooks(events, user=site.user, newer=["PostToolUse"], earlier_matchers=["Edit|Write"])
    return [
        (folder / "config.toml", TomlServer(site.server)),
        (folder / "hooks.json", hooks),
        *_steering(site),
    ]


def _steering(site: Site) -> Plan:
    """The rule goes into the file that Codex reads: a new `AGENTS.md` would hide one of the fallback names.

    An override is often one person's, so the file that it hides gets the rule too.
    """
    folder = site.pick(".", _home())
    rules = HOST.rule_files if site.user else HOST.rule_files.at(site.root)
    within = None if site.user else rules.most_of_all
    there = [name for name in rules.main if name != _OVERRIDE and os.path.isfile(folder / name)]
    name = there[0] if there and there[0].endswith(".md") else "AGENTS.md"
    plan: Plan = [(folder / name, Steering(within=within, conditional=name != "AGENTS.md"))]
    # In the user's own folder it passes over a blank override, which our rule would bring into force.
    # In a repository even an empty one hides `AGENTS.md`, so the rule is read only there.
    if os.path.isfile(folder / _OVERRIDE) and not (site.user and _is_blank(folder / _OVERRIDE)):
        plan.append((folder / _OVERRIDE, Steering(within=within, conditional=True)))
    return plan


def _is_blank(file: Path) -> bool:
    try:
        return not file.read_text(encoding="utf-8", errors="replace").strip()
    except OSError:  # Codex cannot read it either
        return True


def _as_configured(root: Path, rules: RuleFiles) -> RuleFiles:
    files = [*own_settings.in_project(root, ".codex/config.toml"), _home() / "config.toml"]
    fallbacks = own_settings.file_names(own_settings.setting(files, "project_doc_fallback_filenames"))
    most = own_settings.setting(files, "project_doc_max_bytes")
    return rules._replace(
        main=[*rules.main, *fallbacks], most_of_all=max(most, 0) if isinstance(most, int) else _MOST_BYTES
    )


def _read(rows: Iterable[Row]) -> Happenings:
    """Messages come from events only. The `response_item` rows repeat them, mixed with AGENTS.md."""
    for row in rows:
        item = row.get("payload")  # older versions put the message here
        if row.get("type") == "session_meta" and inner(item, "source", "subagent"):
            return  # its "user" is another agent
        if row.get("type") == "response_item" and inner(item, "type") in ("function_call", "custom_tool_call"):
            yield row, Called(str(inner(item, "call_id")), inner(item, "arguments") or inner(item, "input"))
        if row.get("type") != "event_msg":
            continue
        if inner(item, "type") == "item_completed":
            item = inner(item, "item")
        speaker = _SPEAKERS.get(str(inner(item, "type")).replace("_", "").lower())
        content = inner(item, "content") or inner(item, "message") or inner(item, "text")
        if speaker:
            yield row, Said(speaker, _request(content) if speaker == "person" else content)


def _request(content: Any) -> str:
    """What a person typed. The editor puts open files and selected text first, and they may hold the heading too."""
    text = "\n\n".join(texts(content))
    request = re.split(r"(?m)^(?:#+ )?My request for Codex:|^## My request:", text)[-1]
    return "" if request.startswith("# Context from my IDE setup") else request


HOST = Host(
    key="codex",
    name="Codex",
    program="codex",
    signs=[".codex"],
    settings=_settings,
    project_advice=_TRUST,
    user_advice=_TRUST,
    rule_files=RuleFiles(
        names=r"AGENTS?(?:\.override)?\.(?:md|MD)",
        own_folder=".codex",
        main=[_OVERRIDE, "AGENTS.md"],
        one_a_folder=True,
        most_of_all=_MOST_BYTES,
        as_configured=_as_configured,
        surely_in_context=[],
    ),
    export=Export("agents", "AGENTS.md", most_bytes=_MOST_BYTES),
    hooks=claude.HOST.hooks,  # It discards a reply that has any other key.
    transcripts=Transcripts(
        files=lambda _roots: (_home() / "sessions").glob("**/rollout-*.jsonl"),
        recognises=lambda row: row.get("type") in ("session_meta", "event_msg", "response_item", "turn_context"),
        read=_read,
        session=lambda row: inner(row, "payload", "id") if row.get("type") == "session_meta" else None,
        folder=lambda row: inner(row, "payload", "cwd"),
    ),
    model_command=codex_model.command,
)
