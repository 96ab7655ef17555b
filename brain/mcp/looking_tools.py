"""The tools that report: on named entries, and on the project as a whole."""

from collections.abc import Callable, Iterable
from typing import Literal

from mcp.server.mcpserver import MCPServer

from brain import api
from brain.mcp import replies
from brain.mcp.calling import READS, Caller
from brain.views import records, work

View = Literal[
    "status",
    "stats",
    "plans",
    "board",
    "threads",
    "claims",
    "constraints",
    "skills",
    "tags",
    "glossary",
    "cycles",
    "journal",
    "diff",
    "snapshots",
    "projects",
    "doctor",
]

_NOT_MEMORY = "A log, not memory: it names unreviewed and dismissed proposals too."


def add(server: MCPServer[None], caller: Caller) -> None:
    @server.tool(annotations=READS, structured_output=False)
    def brain_get(ids: list[str], view: Literal["entry", "history", "graph", "term"] = "entry") -> str:
        """Whole entries, by id or label; their history; their links (for two: the path between); or terms, by word."""
        with caller.project() as project:
            if view == "entry" or not ids:
                return replies.entries(api.show(project, ids))
            if view == "graph":
                return replies.lines(records.graph(api.graph(project, *ids[:2]), len(ids[:2])))
            if view == "history":
                return replies.lines(line for id_ in ids for line in records.history(api.history(project, id_)))
            return replies.lines(line for word in ids for line in records.terms(api.define(project, word)))

    @server.tool(annotations=READS, structured_output=False)
    def brain_status(view: View = "status", about: str = "", all_projects: bool = False) -> str:
        """How things stand. about is a task (skills), a range (diff) or an entry (journal)."""
        with caller.project() as project:
            if all_projects or view == "projects":
                api.check_agent_may_read_all(project)
                return replies.lines(_of_all(view))
            views: dict[str, Callable[[], Iterable[str]]] = {
                "status": lambda: [replies.status(api.status(project))],
                "stats": lambda: records.stats(api.stats(project)),
                "plans": lambda: work.plans(api.list_plans(project)),
                "board": lambda: work.board(api.plan_board(project)),
                "threads": lambda: work.threads(api.list_threads(project).threads),
                "claims": lambda: work.claims(api.list_claims(project)),
                "constraints": lambda: work.constraints(api.list_constraints(project, session=project.session)),
                "skills": lambda: work.skills(api.skill_plan(project, task=about)),
                "tags": lambda: records.tags(api.list_tags(project)),
                "glossary": lambda: records.terms(api.define(project)),
                "cycles": lambda: records.cycles(api.graph(project)),
                "journal": lambda: [_NOT_MEMORY, *records.journal(api.journal(project, entry=about or None))],
                "diff": lambda: records.changes(api.diff(project, about or None)),
                "snapshots": lambda: records.snapshots(api.list_snapshots(project).snapshots),
                "doctor": lambda: records.doctor(api.doctor(project)),
            }
            return replies.lines(views[view]())


def _of_all(view: View) -> Iterable[str]:
    views: dict[str, Callable[[], Iterable[str]]] = {
        "projects": lambda: records.projects(api.list_projects()),
        "board": lambda: work.board(api.plan_board_all_projects()),
        "threads": lambda: work.threads(api.list_threads_all_projects().threads, folders=True),
        "doctor": lambda: records.doctor(api.doctor_all_projects()),
    }
    if view not in views:
        raise api.UsageError(f"all_projects goes with {', '.join(views)}.")
    return views[view]()
