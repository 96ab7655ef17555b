"""The tool by which an agent proposes a change to an entry, or revises waiting candidates."""

from collections.abc import Callable
from typing import Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

from brain import api
from brain.mcp import candidates, replies
from brain.mcp.caller import Caller
from brain.mcp.tools import ADDS

Change = Literal["add", "edit", "supersede", "retire", "delete", "link", "unlink", "move", "merge_tags", "revise"]

_FILLED_IN = 7  # half of the fields that the tool lists


def add_change(server: MCPServer[None], caller: Caller) -> None:
    @server.tool(annotations=ADDS, structured_output=False)
    def brain_change(
        action: Change,
        id: str = "",
        fields: dict[str, Any] | None = None,
        to: str = "",
        relation: str = "",
        reason: str = "",
        revisions: list[dict[str, Any]] | None = None,
    ) -> str:
        """Propose a change for a person to review. add, edit, supersede take fields: kind, title, body, state, label,
        paths, tags, aliases, triggers, importance, urgent, due, and for a new plan parent, blocked_by. States: decision
        proposed|accepted|rejected; gotcha open|fixed; plan started|deferred|memo|done|dropped. to is the other entry
        (supersede; link by relation: implements, fixes, caused_by, relates_to, blocks, part_of), a scope (move), or the
        tag that replaces tag id. In edit, [] clears any field.
        revise improves candidates, many at once. revisions: [{id, title, body, kind, state, paths, triggers (words of
        tasks it applies to), always (every task: rare), merge: [ids of the same lesson], split: [{title, body, ...}]}];
        give only what changes. The title states the lesson as a fact or rule that is true now, not what was changed.
        The body says why; for a fixed bug, what to do now. Claim nothing that the source does not support. {id,
        dismiss: reason} recommends dismissal: for what the code shows anyway. {id, restore: true} undoes yours."""
        with caller.project() as project:
            if action == "revise":
                return _revise(project, revisions or ([{"id": id, **fields}] if fields else []))
            if revisions:
                raise api.UsageError("revisions go with the action revise.")
            given = fields or {}
            changes: dict[str, Callable[[], api.Promotion]] = {
                "add": lambda: api.add_fields(project, given, by_agent=True),
                "edit": lambda: api.edit(project, id, _with_cleared(given), reason=reason, by_agent=True),
                "supersede": lambda: api.supersede(project, id, to or given, reason=reason, by_agent=True),
                "retire": lambda: api.retire(project, id, reason=reason, by_agent=True),
                "delete": lambda: api.retire(project, id, reason=reason, hard=True, by_agent=True),
                "link": lambda: api.link(project, id, relation, to, by_agent=True),
                "unlink": lambda: api.link(project, id, relation, to, remove=True, by_agent=True),
                "move": lambda: api.move(project, id, to=to, by_agent=True),
                "merge_tags": lambda: api.merge_tags(project, id, to, by_agent=True),
            }
            return replies.proposed(changes[action]())


def with_clearing(arguments: dict[str, Any]) -> dict[str, Any]:
    """A call's arguments, with `[]` for each null or empty text by which an edit means to clear a field.

    A model that fills in every field gives blanks for those that are to stay. So in an edit that names so many, they
    are left as they are, and count as left out.
    """
    fields = arguments.get("fields")
    if arguments.get("action") != "edit" or not isinstance(fields, dict) or len(fields) >= _FILLED_IN:
        return arguments
    cleared: dict[str, Any] = {
        name: [] for name, value in fields.items() if value in (None, "") and name not in ("kind", "title")
    }
    return arguments | {"fields": fields | cleared}


def _with_cleared(fields: dict[str, Any]) -> dict[str, Any]:
    """The library clears a field with None. It arrives as `[]`, since the server drops nulls."""
    return {name: None if value == [] else value for name, value in fields.items()}


def _revise(project: api.Project, revisions: list[dict[str, Any]]) -> str:
    if not revisions:
        raise api.UsageError("Give revisions: a list of objects, each with the id of a candidate.")
    result = api.revise_for_agent(project, revisions)
    reply = replies.lines([candidates.revised(result)])
    if not result.candidates:
        raise ToolError(reply)
    return reply
