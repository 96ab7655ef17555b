"""Claude Code's and Codex's transcripts: where they are, and what the person and the agent said in them.

Their formats are not stable, so a row that we don't know is skipped.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Literal

_ROW_TYPES = {"user", "assistant", "summary", "system", "session_meta", "event_msg", "response_item", "turn_context"}
_HEAD = 50  # rows in which a transcript shows what it is and where it ran

# Hosts put hooks' output, commands' output and rule files into the user's turn, inside tags.
_INJECTED = re.compile(r"(?s)<([a-z]+(?:[-_][a-z]+){1,9}|INSTRUCTIONS)\b[^<>]*>.*?(?:</\1>|\Z)")
_NOT_TYPED = (
    "# AGENTS.md instructions",
    "[Request interrupted",
    "Caveat: The messages below",
    "This session is being continued",
)


@dataclass(frozen=True)
class Turn:
    speaker: Literal["person", "agent"]
    text: str
    host: str
    date: str  # YYYY-MM-DD, or empty


def _rows(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for line in lines:
        try:
            row = json.loads(line.lstrip("\ufeff"))
        except (ValueError, RecursionError):  # the last line of a running conversation may be half written
            continue
        if isinstance(row, dict):
            yield row


def _field(value: Any, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def is_transcript(lines: Iterable[str]) -> bool:
    return any(str(row.get("type")) in _ROW_TYPES for row in _rows(islice(lines, _HEAD)))


def turns(lines: Iterable[str]) -> Iterator[Turn]:
    """What was said. Tool calls and results, thinking, summaries and sub-agents' prompts are not speech."""
    for row in _rows(lines):
        speaker, content, host = _codex(row) if row.get("type") == "event_msg" else _claude(row)
        blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
        texts = [_field(block, "text") for block in blocks if str(_field(block, "type")).lower() == "text"]
        said = [_INJECTED.sub("", text).strip() for text in texts if isinstance(text, str)]
        text = "\n\n".join(part for part in said if part and not part.startswith(_NOT_TYPED))
        if speaker and text:
            date = re.match(r"\d{4}-[01]\d-[0-3]\d", str(row.get("timestamp")))
            yield Turn(speaker, text, host, date[0] if date else "")


Speech = tuple[Literal["person", "agent"] | None, Any, str]


def _claude(row: dict[str, Any]) -> Speech:
    if row.get("type") not in ("user", "assistant") or any(map(row.get, ("isMeta", "isCompactSummary", "isSidechain"))):
        return None, None, ""
    return "person" if row["type"] == "user" else "agent", _field(row, "message", "content"), "Claude Code"


def _codex(row: dict[str, Any]) -> Speech:
    completed = _field(row, "payload", "type") == "item_completed"
    item = _field(row, "payload", "item") if completed else row.get("payload")  # older versions lack items
    type_ = str(_field(item, "type")).replace("_", "").lower()
    content = _field(item, "content") or _field(item, "message") or _field(item, "text")
    return "person" if type_ == "usermessage" else "agent" if type_ == "agentmessage" else None, content, "Codex"


def lines_of(file: Path) -> Iterator[str]:
    with file.open("rb") as stream:
        utf16 = stream.read(2) in (b"\xff\xfe", b"\xfe\xff")  # as PowerShell's `>` saves it
    with file.open(encoding="utf-16" if utf16 else "utf-8", errors="replace") as text:
        yield from text


def find(roots: list[Path]) -> list[Path]:
    """The transcripts of conversations that ran in these worktrees, newest first."""
    claude = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "projects"
    codex = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex") / "sessions"
    dashed = [re.sub(r"[^A-Za-z0-9]", "-", str(root)) for root in roots]
    files = {file for name in dashed for file in claude.glob(f"{name}*/*.jsonl")} | set(
        codex.glob("**/rollout-*.jsonl")
    )

    def ran_here(file: Path) -> bool:
        # The folder's name cannot tell `/a/b` from `/a-b`, so the rows decide where they can.
        rows = _rows(islice(lines_of(file), _HEAD))
        folder = next(
            (cwd for row in rows if isinstance(cwd := row.get("cwd") or _field(row, "payload", "cwd"), str)), None
        )
        return (
            any(Path(folder).resolve().is_relative_to(root) for root in roots) if folder else file.parent.name in dashed
        )

    readable = (file for file in files if file.is_file() and os.access(file, os.R_OK))
    return sorted(filter(ran_here, readable), key=lambda file: -file.stat().st_mtime)
