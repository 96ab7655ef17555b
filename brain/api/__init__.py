"""The library: every operation that the command line and the MCP server offer, as typed functions.

    project = api.open_project("path/to/repo")
    api.capture(project, "gotcha: close the pool before forking")
    api.approve(project, safe=True)
    api.search(project, "pool").entries

A failure that a user can mend raises `BrainError`. Names load on first use, so that a read imports no writer.
"""

from importlib import import_module
from typing import Any

# `__init__.pyi` gives type checkers the same names; a test holds the two together.
_HOMES = {
    "api.adding": "add",
    "api.changes": "Diff diff",
    "api.checking": "Checked check check_edit",
    "api.connecting": "connect connected_hosts disconnect unconnected_hosts",
    "api.diagnosis": "Check Diagnosis doctor",
    "api.drafts": "draft_text parse_draft",
    "api.embedding": "Embedded use_embeddings",
    "api.exporting": "Exported export",
    "api.gathering": "Compiled Topic compile_context topic",
    "api.impacts": "Impact Preflight impact preflight",
    "api.importing": "import_rules",
    "api.learning": "Learned learn",
    "api.migrating": "Migrated migrate",
    "api.navigating": "Code Dependencies code_callees code_callers code_deps code_search code_symbol",
    "api.pending": "catch_up",
    "api.project": "Project log_failure open_project",
    "api.proposing": "Captured PassedOver capture capture_transcript extract_commit",
    "api.reading": "Entries keep_warm list_entries search show why",
    "api.reviewing": "Review approve approve_for_agent approve_together candidates_for_agent dismiss "
    "promote_candidates restore review revise share undo",
    "api.routes": "Route route skill_plan start",
    "api.serving": "conversation_ended conversation_start forget_conversation inject",
    "api.settings": "Config SettingValue config configure workflows",
    "api.setting_up": "SetupReport init setup uninstall",
    "api.standing": "ApprovalRate StatusReport status",
    "api.upkeep": "Linted Swept confirm guide_init guide_sections lint sweep",
    "code.checks": "Violation",
    "code.edges": "Edge",
    "code.graph": "Definition",
    "model.candidate": "Candidate Concern LookAlike",
    "model.entry": "Entry Problem",
    "model.errors": "BrainError Refused UsageError",
    "recall.conversation": "Answer",
    "recall.routing": "Advice SkillPlan",
    "review.decisions": "Undone",
    "review.gate": "Promotion Refusal",
    "review.linting": "Lint",
    "review.sweeping": "DeadAnchor",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"brain.{_HOME_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
