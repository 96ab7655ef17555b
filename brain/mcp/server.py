"""The server that `brain mcp` runs: its instructions, its limits and its list of tools."""

import json
from collections.abc import Container
from typing import Any

import anyio.to_thread
from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, Resource, TextContent, Tool

from brain import __version__, api
from brain.mcp import prompts
from brain.mcp.caller import Caller, Opener
from brain.mcp.tools import capture, check, code, edit, review, search, serve, status, work
from brain.mcp.workspace import Workspace
from brain.model.text import one_line, printable

INSTRUCTIONS = (
    "This repository's reviewed memory: decisions, traps and rules. Call brain_conversation_start when you begin a "
    "task, and again when the task or the files change. Use brain_preflight before you reverse a design choice. When "
    "you learn something lasting that the code does not show, propose it with brain_capture; a person reviews it. "
    "Before you stop, save where you are with brain_work."
)
MAX_RESOURCES = 500
MAX_ARGUMENTS = 200_000  # characters, of one call
MAX_ITEMS = 200  # in one list


# In the order in which an agent is shown them.
TOOLS = (
    serve.add_conversation_start,
    search.add_search,
    capture.add_capture,
    review.add_review,
    review.add_approve,
    code.add_preflight,
    check.add_check,
    code.add_code,
    search.add_get,
    status.add_status,
    edit.add_change,
    work.add_work,
)


def _terse(schema: dict[str, Any]) -> dict[str, Any]:
    """A schema without titles, empty defaults and "or null". They cost tokens in each conversation, and say nothing."""
    [first, *_] = schema.get("anyOf", [{}])  # of `X | None`, this is X
    kept = {key: value for key, value in (first | schema).items() if key not in ("title", "anyOf") and value}
    if kept.get("additionalProperties") is True:  # as it is when nothing is said
        del kept["additionalProperties"]
    if "items" in kept:
        kept["items"] = _terse(kept["items"])
    if "properties" in kept:
        kept["properties"] = {name: _terse(one) for name, one in kept["properties"].items()}
    return kept


def _short(tool: Tool) -> Tool:
    description = one_line(tool.description or "")  # without the docstring's indentation
    return tool.model_copy(update={"input_schema": _terse(tool.input_schema), "description": description})


def _is_blank(value: Any) -> bool:
    """Null, an empty text, or a list or object of nothing else. `[]` is not blank: it clears a field."""
    if value and isinstance(value, list | dict):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return value in (None, "")


def _without_blanks(value: Any, required: Container[str] = ()) -> Any:
    """Some models fill in every argument and key, with null or an empty text for those that they mean to leave out."""
    if isinstance(value, list):
        return [_without_blanks(item) for item in value if not _is_blank(item)]
    if isinstance(value, dict):
        return {key: _without_blanks(item) for key, item in value.items() if key in required or not _is_blank(item)}
    return value


class _Server(MCPServer[None]):
    """The SDK's server, with a limit on arguments, shorter schemas, and a list of resources that stays current."""

    workspace: Workspace

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None) -> Any:
        if len(json.dumps(arguments, ensure_ascii=False)) > MAX_ARGUMENTS:
            raise ToolError(f"The arguments are over {MAX_ARGUMENTS:,} characters. Send less at once.")
        if long := [key for key, value in arguments.items() if isinstance(value, list) and len(value) > MAX_ITEMS]:
            raise ToolError(f"{long[0]} has over {MAX_ITEMS} items. Send fewer at once.")
        if tool := self._tool_manager.get_tool(name):
            arguments = _without_blanks(edit.with_clearing(arguments), tool.parameters.get("required", ()))
        choice = await self.workspace.choose(name, arguments, context)
        if isinstance(choice, InputRequiredResult):
            return choice
        note = printable(choice.note)
        try:
            result = await super().call_tool(name, arguments, context)
        except ToolError as error:
            if note:
                error.args = (f"{error}\n{note}",)
            raise
        if note and isinstance(result, CallToolResult) and isinstance(reply := result.content[0], TextContent):
            reply.text += f"\n{note}"
        return result

    async def list_tools(self) -> list[Tool]:
        return [_short(tool) for tool in await super().list_tools()]

    async def list_resources(self) -> list[Resource]:
        """The entries as they are now. The SDK's own list is fixed when the server starts."""

        def entries() -> list[api.Entry]:
            try:
                return api.list_entries(self.workspace.open(), limit=MAX_RESOURCES).entries
            except api.BrainError:  # hosts list resources unasked; a tool call will name the cause
                return []

        return [
            Resource(uri=f"brain://entry/{entry.id}", name=entry.id, title=entry.title, mime_type="text/markdown")
            for entry in await anyio.to_thread.run_sync(entries)
        ]


def build(open_project: Opener = api.open_project) -> MCPServer[None]:
    server = _Server("brain", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    server.workspace = Workspace(open_project)
    caller = Caller(server.workspace.open)
    for add_tool in TOOLS:
        add_tool(server, caller)
    search.add_entry_resource(server, caller)
    prompts.add(server)
    return server
