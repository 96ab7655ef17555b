"""The tools about the code, and about a change to it."""

from collections.abc import Callable, Iterable
from typing import Literal

from mcp.server.mcpserver import MCPServer

from brain import api
from brain.mcp import replies
from brain.mcp.calling import READS, Caller
from brain.views import code as views


def add(server: MCPServer[None], caller: Caller) -> None:
    @server.tool(annotations=READS, structured_output=False)
    def brain_preflight(paths: list[str] | None = None, intent: str = "") -> str:
        """Before a change: its rules, past bugs, rejected approaches, conflicting decisions and risk."""
        with caller.project() as project:
            return replies.lines(views.preflight(api.preflight(project, paths or [], intent=intent)))

    @server.tool(annotations=READS, structured_output=False)
    def brain_check(range: str = "", staged: bool = False) -> str:
        """After a change: run the repository's checks on the uncommitted lines, or on a range of commits."""
        with caller.project() as project:
            found = api.check(project, range or None, staged=staged)
            return replies.lines([*views.checked(found), *found.warnings])

    @server.tool(annotations=READS, structured_output=False)
    def brain_code(
        ask: Literal["search", "symbol", "callers", "callees", "deps", "impact", "topic", "context"], about: str
    ) -> str:
        """The code graph joined with memory. about is words (search, topic), a symbol, a path (deps), any of those or
        a range (impact: what depends on it and governs it), or a symbol or task (context: guide, knowledge, code)."""
        with caller.project() as project:
            answers: dict[str, Callable[[], Iterable[str]]] = {
                "search": lambda: views.symbols(api.code_search(project, about)),
                "symbol": lambda: views.symbols(api.code_symbol(project, about)),
                "callers": lambda: views.callers(api.code_callers(project, about)),
                "callees": lambda: views.callees(api.code_callees(project, about)),
                "deps": lambda: views.dependencies(api.code_deps(project, about)),
                "impact": lambda: views.impact(api.impact(project, about)),
                "topic": lambda: views.topic(api.topic(project, about)),
                "context": lambda: [api.compile_context(project, about).context or "Nothing is known about it."],
            }
            return replies.lines(answers[ask]())
