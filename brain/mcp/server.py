"""The tools and resources that `brain mcp` offers."""

import json
from typing import Annotated, Any, Literal

import anyio.to_thread
from mcp.server.mcpserver import AcceptedElicitation, Context, Elicit, ElicitationResult, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ResourceError, ToolError
from mcp.types import Resource, Tool

from brain import __version__, api
from brain.mcp import approval, changing_tools, code_tools, looking_tools, prompts, replies
from brain.mcp.calling import ADDS, READS, Caller, Opener, host
from brain.model.entry import Kind, Status
from brain.model.text import shorten

INSTRUCTIONS = (
    "This repository's reviewed memory: decisions, traps and rules. Call brain_conversation_start when you begin a "
    "task, and again when the task or the files change. Use brain_preflight before you reverse a design choice. When "
    "you learn something lasting that the code does not show, propose it with brain_capture; a person reviews it. "
    "Before you stop, save where you are with brain_work."
)
MAX_RESOURCES = 500
MAX_ARGUMENTS = 200_000  # characters, of one call
MAX_ITEMS = 200  # in one list


def _terse(schema: dict[str, Any]) -> dict[str, Any]:
    """Each conversation pays for the definitions. Titles, empty defaults and "or null" tell a model nothing."""
    [first, *_] = schema.get("anyOf", [{}])
    kept = {key: value for key, value in (first | schema).items() if key not in ("title", "anyOf") and value}
    return (
        kept | {"properties": {name: _terse(one) for name, one in kept["properties"].items()}}
        if "properties" in kept
        else kept
    )


class _Server(MCPServer[None]):
    """Lists the entries as they are now; the SDK's own list is fixed when the server starts."""

    open_project: Opener

    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        if len(json.dumps(arguments, ensure_ascii=False)) > MAX_ARGUMENTS:
            raise ToolError(f"The arguments are over {MAX_ARGUMENTS:,} characters. Send less at once.")
        if long := [key for key, value in arguments.items() if isinstance(value, list) and len(value) > MAX_ITEMS]:
            raise ToolError(f"{long[0]} has over {MAX_ITEMS} items. Send fewer at once.")
        return await super().call_tool(name, arguments, *rest, **options)

    async def list_tools(self) -> list[Tool]:
        return [
            tool.model_copy(update={"input_schema": _terse(tool.input_schema)}) for tool in await super().list_tools()
        ]

    async def list_resources(self) -> list[Resource]:
        def entries() -> list[api.Entry]:
            try:
                return api.list_entries(self.open_project(), limit=MAX_RESOURCES).entries
            except api.BrainError:  # hosts list resources unasked; a tool call will name the cause
                return []

        return [
            Resource(uri=f"brain://entry/{entry.id}", name=entry.id, title=entry.title, mime_type="text/markdown")
            for entry in await anyio.to_thread.run_sync(entries)
        ]


def build(open_project: Opener = api.open_project) -> MCPServer[None]:
    server = _Server("brain", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING")
    server.open_project, caller = open_project, Caller(open_project)
    _add_reading(server, caller)
    _add_proposing(server, caller)
    for tools in (code_tools, looking_tools, changing_tools):
        tools.add(server, caller)
    prompts.add(server)
    return server


def _add_reading(server: _Server, caller: Caller) -> None:
    @server.tool(annotations=READS, structured_output=False, meta={"anthropic/alwaysLoad": True})
    def brain_conversation_start(
        context: Context,
        task: str = "",
        paths: list[str] | None = None,
        session: str = "",
        reset: bool = False,
        budget: int = 0,
    ) -> str:
        """The memory that applies to a task and its files. Pass the session named in the first answer to get only
        what is new; leave it out if you have lost that answer. budget is in tokens."""
        caller.session = ""  # an agent that names none has lost its context
        with caller.project() as project:
            answer = api.conversation_start(
                project,
                task=task,
                paths=paths or [],
                session=session,
                reset=reset,
                budget=budget or None,
                host=host(context),
            )
        caller.session = answer.session
        if answer.thread or answer.action == "start" or (task and not caller.task):
            caller.task, caller.thread = shorten(task, 200), answer.thread.id if answer.thread else None
        text = answer.context or ("Nothing new." if answer.action == "skip" else "No memory applies.")
        return "\n".join([text, *answer.warnings])

    @server.tool(annotations=READS, structured_output=False)
    def brain_search(
        query: str = "",
        kind: Kind | None = None,
        tag: str = "",
        status: Status | Literal["all"] = "active",
        limit: int = 20,
        all_projects: bool = False,
    ) -> str:
        """Search approved entries by words, identifiers or a path. Lists them when there is no query."""
        with caller.project() as project:
            if all_projects:
                api.check_agent_may_read_all(project)
                return replies.listing(api.search_all_projects(query, kind=kind, tag=tag, status=status, limit=limit))
            if query.strip():
                return replies.listing(api.search(project, query, kind=kind, tag=tag, status=status, limit=limit))
            return replies.listing(api.list_entries(project, kind=kind, tag=tag, status=status, limit=limit))

    @server.resource("brain://entry/{id}", name="entry", description="An approved entry", mime_type="text/markdown")
    def entry(id: str) -> str:
        with caller.project(ResourceError) as project:
            return replies.entries(api.show(project, [id]))


def _add_proposing(server: _Server, caller: Caller) -> None:
    @server.tool(annotations=ADDS, structured_output=False)
    def brain_capture(
        text: str,
        kind: Kind | None = None,
        paths: list[str] | None = None,
        task: str = "",
        symbols: list[str] | None = None,
        forbid: str = "",
        requires: str = "",
    ) -> str:
        """Propose one lasting lesson for a person to review. State it in the first sentence, then give the reason.
        paths and symbols are the code that it is about. To propose a check too: forbid is a regex that no added line
        in those paths may match; requires is a path that must change with them. A guide section's first line is its
        title."""
        with caller.project() as project:
            return replies.captured(
                api.capture(
                    project,
                    text,
                    kind=kind,
                    paths=paths or [],
                    task=task,
                    symbols=symbols or [],
                    forbid=forbid,
                    requires=requires,
                    by_agent=True,
                )
            )

    @server.tool(annotations=READS, structured_output=False)
    def brain_review(kind: Kind | None = None, sweep: bool = False) -> str:
        """The candidates that wait for a person, to show to them. These are not memory. With sweep: a preview of the
        corrections that comparing memory with the code would propose."""
        with caller.project() as project:
            if sweep:
                return replies.swept(api.sweep(project, dry_run=True))
            return replies.queue(api.review(project, kind=kind))

    def consent(ids: list[str], context: Context) -> Elicit[approval.Consent] | approval.Consent:
        with caller.project() as project:
            return approval.ask(project, ids, context)

    @server.tool(annotations=ADDS, structured_output=False)
    def brain_approve(ids: list[str], answer: Annotated[ElicitationResult[approval.Consent], Resolve(consent)]) -> str:
        """Ask the person to approve candidates. Use it only when they want to review."""
        if not (isinstance(answer, AcceptedElicitation) and answer.data.approve):
            return "The person did not say yes. Nothing was approved, and the candidates still wait."
        with caller.project() as project:
            result = api.approve_for_agent(project, ids, confirmed=not isinstance(answer.data, approval.NobodyAsked))
        if result.refused and not result.entries:
            raise ToolError(replies.promotion(result))
        return replies.promotion(result)
