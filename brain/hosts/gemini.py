"""Gemini CLI.

From https://github.com/google-gemini/gemini-cli/tree/main/docs, and from running 0.72.0.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from brain.hosts import commands, own_settings
from brain.hosts.host import (
    Called,
    Export,
    Happenings,
    Hooks,
    Host,
    Row,
    RuleFiles,
    Said,
    Transcripts,
    inner,
    objects,
    texts,
)
from brain.hosts.site import JsonHooks, JsonServer, Plan, Site, Steering, grouped_hooks, home

if TYPE_CHECKING:
    from pathlib import Path

_MAIN = "GEMINI.md"


def _home() -> Path:
    return home("", "GEMINI_CLI_HOME") / ".gemini"


def _context_files(files: list[Path]) -> list[str]:
    """The names that it is sure to load. Version 0.72 also loads `GEMINI.md`, which its docs do not promise."""
    return own_settings.file_names(own_settings.setting(files, "context", "fileName")) or [_MAIN]


def _as_configured(root: Path, rules: RuleFiles) -> RuleFiles:
    files = [*own_settings.in_project(root, ".gemini/settings.json"), _home() / "settings.json"]
    return rules._replace(main=_context_files(files))


def _steering(site: Site) -> tuple[Path, Steering]:
    """A project's rule is committed, so only the project's settings decide where it goes."""
    files = [_home() / "settings.json"] if site.user else own_settings.in_project(site.root, ".gemini/settings.json")
    names = [name for name in _context_files(files) if name.endswith(".md")]
    name = names[0] if names and _MAIN not in names else _MAIN
    return site.pick(".", _home()) / name, Steering(conditional=name != _MAIN)


def _settings(site: Site) -> Plan:
    settings = site.pick(".gemini", _home()) / "settings.json"
    matchers = {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": "write_file|replace|run_shell_command",
        "AfterTool": "read_file|read_many_files|write_file|replace|run_shell_command",
        "SessionEnd": "",
    }
    # It shows the user whatever a hook prints on standard error, and takes most exit codes for a refusal.
    command = commands.through_git(site.program, "gemini") + "; exit 0"
    events = grouped_hooks(command, matchers, timeout=10_000)  # in milliseconds
    earlier = ["write_file|replace", "read_file|write_file|replace"]
    return [
        (settings, JsonServer("mcpServers", site.server)),
        (settings, JsonHooks(events, user=site.user, earlier_matchers=earlier)),
        _steering(site),
    ]


def _transcript_files(roots: list[Path]) -> Iterator[Path]:
    from pathlib import Path

    """A project's folder names its root in a file. Older versions named the folder by the root's hash."""
    import hashlib  # warm reads load this module, and never come here

    hashes = {hashlib.sha256(bytes(root)).hexdigest() for root in roots}
    for chats in _home().glob("tmp/*/chats"):
        try:
            ran_in = Path((chats.parent / ".project_root").read_text(encoding="utf-8").strip()).resolve()
            ours = any(ran_in.is_relative_to(root) for root in roots)
        except (OSError, ValueError):
            ours = chats.parent.name in hashes
        if ours:
            yield from chats.glob("session-*.json")
            yield from chats.glob("session-*.jsonl")


def _older_rows(file: Path) -> list[Row] | None:
    """Older versions keep a conversation as one JSON object, with its rows under `messages`."""
    if file.suffix != ".json":
        return None
    try:
        whole = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        return None
    if not inner(whole, "projectHash"):
        return None
    messages = objects(whole.pop("messages", None))
    return [whole, *messages]


def _read(rows: Iterable[Row]) -> Happenings:
    """A message is written again, under the same id, each time that one of its tool calls moves on."""
    for row in rows:
        if row.get("kind") == "subagent":
            return
        if row.get("type") == "user":  # `content` also has the files that were named with `@`
            typed = "\n\n".join(texts(row.get("displayContent") or row.get("content")))
            yield row, Said("person", typed.partition("--- Content from referenced files ---")[0])
        elif row.get("type") == "gemini":
            yield row, Said("agent", row.get("content"))
            yield from ((row, Called(str(call.get("id")), call.get("args"))) for call in objects(row.get("toolCalls")))


HOST = Host(
    key="gemini",
    name="Gemini CLI",
    program="gemini",
    signs=[".gemini"],
    settings=_settings,
    rule_files=RuleFiles(
        names=r"GEMINI\.(?:md|MD)",
        own_folder=".gemini",
        main=[_MAIN],
        import_hops=4,
        as_configured=_as_configured,
    ),
    export=Export("gemini", _MAIN),
    hooks=Hooks(
        {
            "SessionStart": "start",
            "BeforeAgent": "prompt",
            "BeforeTool": "guard",
            "AfterTool": "after tool",
            "SessionEnd": "end",
        },
        denial=lambda _event, reason: {"decision": "deny", "reason": reason},
        runs_git_hooks=False,  # its shell empties `core.hooksPath`
        before_prompt_ends="</hook_context>",  # with `-p`, the prompt begins with what the start's hooks said
        first_offset=0,
    ),
    transcripts=Transcripts(
        files=_transcript_files,
        recognises=lambda row: "projectHash" in row or (row.get("type") in ("user", "gemini") and "content" in row),
        read=_read,
        session=lambda row: row.get("sessionId"),
        named_after=lambda _file, _roots: True,
        rows=_older_rows,
    ),
)
