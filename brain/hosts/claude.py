"""Claude Code.

From https://code.claude.com/docs/en/memory and https://code.claude.com/docs/en/hooks, and from running 2.1.358.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from brain.hosts import commands, own_settings
from brain.hosts.host import (
    Called,
    Export,
    Happenings,
    Hooks,
    Host,
    ModelCommand,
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

_ROW_TYPES = ("user", "assistant", "summary", "system", "queue-operation", "attachment")
# The result of a tool call that a person refused, up to their own words. The wording has changed between versions.
_REFUSAL = (
    r"(?s)(?:The user doesn't want to|Permission for this tool use was denied).{0,300}?"
    r"(?:the user said|reason for the rejection):\s*"
)
_NOT_A_MESSAGE = r'\{"|/[\w:-]+$'  # a background task's JSON, or a bare slash command
_AFTER_REFUSAL = "\n\nNote: The user's next message"  # Claude Code's own advice to the model


def _home() -> Path:
    return home(".claude", "CLAUDE_CONFIG_DIR")


def hooks(site: Site) -> JsonHooks:
    """The plugin's `hooks.json` holds the same."""
    files, shells = "Read|Edit|MultiEdit|Write|NotebookEdit", "Bash|PowerShell"
    matchers = {
        "SessionStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": f"{files}|{shells}",
        "PreCompact": "",
        "SessionEnd": "",
    }
    # A command that commits and then fails, as when a push is refused, gives the second event.
    after_shell = {"PostToolUse": shells, "PostToolUseFailure": shells}
    events = grouped_hooks(commands.plain(site.program, "claude"), matchers | after_shell, timeout=10)
    return JsonHooks(events, user=site.user, newer=list(after_shell), earlier_matchers=[files])


def _settings(site: Site) -> Plan:
    folder = site.pick(".claude", _home())
    servers = site.pick(".mcp.json", home("", "CLAUDE_CONFIG_DIR") / ".claude.json")
    return [
        (servers, JsonServer("mcpServers", site.server)),
        (folder / "settings.json", hooks(site)),
        (folder / "rules/brain-steering.md", Steering()),
    ]


def _as_configured(root: Path, rules: RuleFiles) -> RuleFiles:
    files = own_settings.in_project(root, ".claude/settings.local.json", ".claude/settings.json")
    files.append(_home() / "settings.json")
    lists = (own_settings.setting([file], "claudeMdExcludes") for file in files)  # these add up
    return rules._replace(skips=[glob for value in lists for glob in own_settings.strings(value)])


def _scoped_header(globs: list[str]) -> str:
    return "---\npaths:\n" + "".join(f"  - {json.dumps(glob, ensure_ascii=False)}\n" for glob in globs) + "---\n"


def _project_folder(root: Path) -> str:
    """The name under which a folder's transcripts are kept. `/a/b` and `/a-b` get the same."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(root))


def _transcript_files(roots: list[Path]) -> Iterator[Path]:
    for root in roots:
        yield from (_home() / "projects").glob(f"{_project_folder(root)}*/*.jsonl")


def _recognises(row: Row) -> bool:
    """Gemini CLI has rows of type `user` too, but theirs have no `message`."""
    return row.get("type") in _ROW_TYPES and (row["type"] != "user" or "message" in row)


def _read(rows: Iterable[Row]) -> Happenings:
    queue = _Queue()
    for row in rows:
        if any(map(row.get, ("isMeta", "isCompactSummary", "isSidechain"))):
            continue
        content = inner(row, "message", "content")
        if row.get("type") == "assistant":
            queue.agent_went_on()
            yield row, Said("agent", content)
            yield from ((row, call) for call in tool_calls(content))
        elif row.get("type") == "user":
            yield from ((row, said) for said in _refusals(content))
            if not queue.delivers(content):
                yield row, Said("person", content)
        elif said := queue.read(row):
            yield row, said


def tool_calls(content: Any) -> list[Called]:
    uses = [block for block in objects(content) if block.get("type") == "tool_use"]
    return [Called(str(use.get("id", "")), use.get("input")) for use in uses]


def _refusals(content: Any) -> Iterator[Said]:
    """What a person typed while refusing a tool call. Output that merely quotes a refusal does not begin with one."""
    for block in objects(content):
        if block.get("type") != "tool_result" or block.get("is_error") is False:
            continue
        result = "\n".join(texts(block.get("content")))
        if opening := re.match(_REFUSAL, result):
            words = result[opening.end() :].partition(_AFTER_REFUSAL)[0]
            yield Said("person", words, refuses=str(block.get("tool_use_id", "")))


class _Queue:
    """Messages typed while the agent works. Each counts once, where it was typed.

    An `enqueue` row records the typing. The same words may then come again: as an attachment if the agent is told at
    once, or as an ordinary message when its turn is over. Some versions write only one of these rows.
    """

    def __init__(self) -> None:
        self.waiting: list[str] = []  # may yet come as an ordinary message
        self.unattached: list[str] = []  # may yet come as an attachment
        self.removed: list[str] = []

    def read(self, row: Row) -> Said | None:
        if inner(row, "attachment", "type") == "queued_command":
            return self._attached(row["attachment"])
        if row.get("type") != "queue-operation":
            return None
        content, operation = row.get("content"), row.get("operation")
        text = _joined(content)
        if operation == "remove":
            self.removed += [text] if text else self.waiting
        elif operation == "popAll" and self.delivers(content):  # it went back into the prompt, to be edited
            return Said("person", content, withdrawn=True)
        elif operation == "enqueue" and text and not re.match(_NOT_A_MESSAGE, text):
            self.waiting.append(text)
            self.unattached.append(text)
            return Said("person", content)
        return None

    def _attached(self, attachment: Row) -> Said | None:
        text = _joined(attachment.get("prompt"))
        if text in self.unattached:
            self.unattached.remove(text)
            self.removed.append(text)
            return None
        typed = attachment.get("commandMode", "prompt") == "prompt" and not attachment.get("isMeta")
        if typed and inner(attachment, "origin", "kind") in (None, "human"):
            return Said("person", attachment.get("prompt"))
        return None

    def delivers(self, content: Any) -> bool:
        """Whether a message only repeats what was queued. Several may be delivered as one."""
        rest = _joined(content)
        left = []
        for text in self.waiting:
            if rest == text or rest.startswith(text + "\n"):
                rest = rest[len(text) :].strip()
            else:
                left.append(text)
        if rest or len(left) == len(self.waiting):
            return False
        self.waiting = left
        return True

    def agent_went_on(self) -> None:
        """What has left the queue by now was delivered, so the same words after this are said anew."""
        self.waiting = [text for text in self.waiting if text not in self.removed]
        self.removed = []


def _joined(content: Any) -> str:
    return "\n".join(texts(content)).strip()


_AS_A_MODEL = ModelCommand(
    [
        *("claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--no-session-persistence"),
        *("--output-format", "json"),
        *("--system-prompt", "Do what the message asks. You have no tools."),  # its own costs 4,000 tokens a call
    ],
    # Even without tools, `@~/.ssh/id_rsa` in a commit message would send that file along.
    variables={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"},
    mention=r"(?<![A-Za-z0-9_@])@(?=[^\s@])",
)

HOST = Host(
    key="claude",
    name="Claude Code",
    program="claude",
    signs=[".claude"],
    settings=_settings,
    project_advice="Claude Code will ask once whether to use the `brain` server.",
    rule_files=RuleFiles(
        loads=r"(?:^|/)\.claude/rules/.*\.md$",
        names=r"CLAUDE(?:\.local)?\.(?:md|MD)",
        elsewhere=r"(?:^|/)\.claude/rules/",
        own_folder=".claude",
        main=["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"],
        fallback="AGENTS.md",
        import_hops=4,
        as_configured=_as_configured,
        glob_keys=["paths"],
    ),
    # Not CLAUDE.md, since a new one would stop Claude Code from reading AGENTS.md.
    export=Export("claude", ".claude/rules/brain.md", scoped=".claude/rules/brain-{}.md", scoped_header=_scoped_header),
    hooks=Hooks(
        {
            "SessionStart": "start",
            "UserPromptSubmit": "prompt",
            "PreToolUse": "before tool",
            "PostToolUse": "after tool",
            "PostToolUseFailure": "after tool",
            "PreCompact": "compact",
            "SessionEnd": "end",
        }
    ),
    transcripts=Transcripts(
        files=_transcript_files,
        recognises=_recognises,
        read=_read,
        session=lambda row: row.get("sessionId"),
        folder=lambda row: row.get("cwd"),
        named_after=lambda file, roots: file.parent.name in map(_project_folder, roots),
    ),
    model_command=lambda _folder, _output_of: _AS_A_MODEL,
)
