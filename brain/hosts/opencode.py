"""opencode. It has plugins in place of hooks, so ours (`hooks/opencode.js`) calls `brain hook` and uses the reply.

From running 1.19.5.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from brain.hosts.host import Called, Happenings, Hooks, Host, Row, RuleFiles, Said, Transcripts, inner
from brain.hosts.site import JsonServer, Plan, Plugin, Site, home

if TYPE_CHECKING:
    from pathlib import Path

_REFUSAL = "The user rejected permission to use this specific tool call with the following feedback:"
_PARTS = """SELECT part.id, part.time_created, message.data, part.data FROM part
            JOIN message ON message.id = part.message_id WHERE part.session_id = ?
            ORDER BY message.time_created, message.id, part.id"""


def _settings(site: Site) -> Plan:
    """The plugin also carries the steering rule, since a new AGENTS.md would stop opencode from reading CLAUDE.md."""
    folder = home(".config", "XDG_CONFIG_HOME") / "opencode"
    settings = site.pick(".", folder) / "opencode.jsonc"
    if not settings.exists():
        settings = settings.with_suffix(".json")
    plugin = Plugin("opencode.js", site.program)
    return [
        (settings, JsonServer("mcp", {"type": "local", "command": [site.program, "mcp"]})),
        (site.pick(".opencode", folder) / "plugins/brain.js", plugin),
    ]


def _databases() -> list[Path]:
    """Conversations are kept in SQLite, in one database for each release channel."""
    return sorted(home(".local/share", "XDG_DATA_HOME").glob("opencode/opencode*.db"))


def _select(database: Path, query: str, *values: str) -> list[Any]:
    """The rows of a query, or none if the database is not as we know it. opencode may be using it, so we only read."""
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True)) as db:
            return db.execute(query, values).fetchall()
    except sqlite3.Error:
        return []


def _transcript_files(roots: list[Path]) -> Iterator[Path]:
    from pathlib import Path

    for database in _databases():
        for session, folder in _select(database, "SELECT id, directory FROM session WHERE parent_id IS NULL"):
            if any(Path(folder).resolve().is_relative_to(root) for root in roots):
                yield database / session


def _changed(file: Path) -> float:
    """When a conversation was last added to. It is 0 for a sub-agent's, or one that the database does not have."""
    found = _select(file.parent, "SELECT time_updated FROM session WHERE id = ? AND parent_id IS NULL", file.name)
    return float(found[0][0]) / 1000 if found else 0


def _of_session(session: str) -> Path | None:
    return next((database / session for database in _databases() if _changed(database / session)), None)


def _rows(file: Path) -> list[Row] | None:
    if not file.parent.is_file() or not _changed(file):
        return None
    rows: list[Row] = [{"type": "opencode.session", "session": file.name}]
    for id_, time, message, part in _select(file.parent, _PARTS, file.name):
        try:
            rows.append({"id": id_, "timestamp": time, "info": json.loads(message), "part": json.loads(part)})
        except (ValueError, TypeError, RecursionError):
            continue
    return rows


def _read(rows: Iterable[Row]) -> Happenings:
    for row in rows:
        part, role = row.get("part"), inner(row, "info", "role")
        if inner(part, "synthetic") or inner(row, "info", "summary") is True:  # a file's text, or a compaction
            continue
        if inner(part, "type") == "text" and role == "user":
            yield row, Said("person", _unquoted(str(inner(part, "text"))))
        elif inner(part, "type") == "text":
            yield row, Said("agent", inner(part, "text"))
        elif inner(part, "type") == "tool":
            call = str(inner(part, "callID"))
            yield row, Called(call, inner(part, "state", "input"))
            if (error := str(inner(part, "state", "error")).removeprefix("Error: ")).startswith(_REFUSAL):
                yield row, Said("person", error.removeprefix(_REFUSAL), refuses=call)


def _unquoted(text: str) -> str:
    """`opencode run` puts quotes around a message that has spaces."""
    inside = text[1:-1]
    if text.startswith('"') and text.endswith('"') and '"' not in inside.replace('\\"', ""):
        return inside.replace('\\"', '"')
    return text


HOST = Host(
    key="opencode",
    name="opencode",
    program="opencode",
    signs=[".opencode", "opencode.json", "opencode.jsonc"],
    settings=_settings,
    rule_files=RuleFiles(main=["AGENTS.md"], fallback="CLAUDE.md"),
    hooks=Hooks(
        {
            "SessionStart": "start",
            "UserPromptSubmit": "prompt",
            "BeforeTool": "guard",
            "PostToolUse": "after tool",
            "PreCompact": "compact",
            "SessionEnd": "end",
        },
        reply=lambda _event, _moment, context: context,
        denial=lambda _event, reason: {"decision": "deny", "reason": reason},
    ),
    transcripts=Transcripts(
        files=_transcript_files,
        recognises=lambda row: row.get("type") == "opencode.session",
        read=_read,
        session=lambda row: row.get("session"),
        named_after=lambda _file, _roots: True,
        of_session=_of_session,
        rows=_rows,
        changed=_changed,
    ),
)
