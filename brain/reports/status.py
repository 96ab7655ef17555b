"""`brain status`: how things stand, and what to do next."""

from dataclasses import dataclass, field, replace
from typing import Literal

from brain.capture.pending import reading, update_reminder
from brain.connect.hosts import connected_hosts, host_updates
from brain.export import outdated
from brain.git import hooks
from brain.hosts.table import HOSTS
from brain.model.candidate import Fold
from brain.model.entry import Problem
from brain.recall.left_to_host import has_already
from brain.review import branches, commit_hint, decisions, folding, queue, restore, safety
from brain.store import config, reminders
from brain.store.places import FOLDER, Places
from brain.store.read_commits import ReadCommits


@dataclass(frozen=True)
class ApprovalRate:
    approved: int
    dismissed: int
    rate: float


@dataclass(frozen=True, kw_only=True)
class StatusReport:
    root: str
    set_up: bool
    workflow: str
    hooks: Literal["ok", "off", "missing"]
    hook_faults: list[str] = field(default_factory=list)
    hosts: dict[str, str] = field(default_factory=dict)  # the connected hosts, each with `project` or `user`
    host_updates: list[str] = field(default_factory=list)  # how to upgrade what an earlier release wrote for a host
    host_loads: dict[str, int] = field(default_factory=dict)  # entries that each host loads itself, and is not served
    active: int = 0  # entries
    kinds: dict[str, int] = field(default_factory=dict)
    scopes: dict[str, int] = field(default_factory=dict)
    waiting: int = 0
    folded: dict[Fold, int] = field(default_factory=dict)  # those of the waiting that review folds, by reason
    safe: int = 0
    other_branches: int = 0
    dismissed: int = 0
    approval: dict[str, ApprovalRate] = field(default_factory=dict)  # by source
    unread_commits: int = 0  # commits that arrived since setup or `learn`, and that no hook saw
    learned: bool = False  # whether `learn` has ever run here
    uncommitted: list[str] = field(default_factory=list)  # entry files
    unshared: list[str] = field(default_factory=list)  # ids of entries that were promoted automatically
    lost: list[str] = field(default_factory=list)  # ids of entries whose approval was lost before a commit
    problems: list[Problem] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    next: str = ""
    outdated_exports: list[str] = field(default_factory=list)  # each with the command that brings it up to date
    hook_update: str = ""  # how to upgrade git hooks that work, but that another version installed


def status(places: Places) -> StatusReport:
    repo = places.repo
    places.check_ours()
    settings = config.load(places)
    faults = hooks.faults(repo) if settings.wants_hooks else []
    report = StatusReport(
        root=str(places.repo.root),
        set_up=places.set_up,
        workflow=settings.workflow,
        hooks=("missing" if faults else "ok") if settings.wants_hooks else "off",
        hook_faults=faults,
        hook_update=hooks.update_note(repo) if settings.wants_hooks and not faults else "",
        warnings=list(settings.ignored),
    )
    if not places.set_up:
        return replace(report, next="Run `brain setup`.")
    if settings.promotion == "automatic" and not settings.allow_auto_promotion:
        report.warnings.append("Nothing is promoted automatically until this clone allows it, as `brain setup` does.")
    changed = repo.changed(FOLDER)
    with reading(places, remind=False) as txn, ReadCommits(places) as read:
        here, elsewhere = branches.waiting(txn)
        arranged = queue.arranged(txn, here, safety.Assessor(places, here), brief=True)
        update_reminder(txn, arranged)
        kinds = txn.index.counts("kind")
        rules = txn.index.load({*txn.index.imported(), *txn.index.served(always=True)})
        rules = [entry for entry in rules if entry.status == "active"]
        loads = {}
        if rules:
            loads = {key: sum(map(has_already(places, txn.index, host), rules)) for key, host in HOSTS.items()}
        hosts, head, tips = connected_hosts(places), repo.head(), read.tips()
        report = replace(
            report,
            active=sum(kinds.values()),
            hosts=hosts,
            host_updates=host_updates(places, hosts),
            host_loads={host: count for host, count in loads.items() if count},
            kinds=kinds,
            scopes=txn.index.counts("scope"),
            waiting=len(here),
            folded=folding.tally(arranged),
            safe=sum(candidate.safe for candidate in arranged),
            other_branches=len(elsewhere),
            dismissed=txn.queue.count("dismissed"),
            approval=approval_rates(txn.queue.decisions_by_origin()),
            unread_commits=len(read.unread(repo.commits_since(tips))) if head and head not in tips else 0,
            learned=read.has_learned(),
            warnings=[*report.warnings, *reminders.model_warnings(places, settings)],
            uncommitted=[path for path in changed if path.count("/") > 1 and path.endswith(".md")],
            unshared=[entry.id for entry in decisions.unshared(txn)],
            lost=list(restore.lost(txn)),
            problems=txn.index.problems(),
        )
        to_commit = commit_hint.command(txn) if changed else ""
    report.outdated_exports.extend(map(str, outdated.find(places)))
    return replace(report, next=_next(report, to_commit))


def approval_rates(decisions: list[tuple[str, str, int]]) -> dict[str, ApprovalRate]:
    """Work out each origin's rate from (origin, standing, count) rows. A person's own entries are left out."""
    counts = {(origin, standing): count for origin, standing, count in decisions}
    pairs = {
        origin: (counts.get((origin, "approved"), 0), counts.get((origin, "dismissed"), 0)) for origin, _ in counts
    }
    return {
        origin: ApprovalRate(yes, no, round(yes / (yes + no), 2))
        for origin, (yes, no) in pairs.items()
        if origin != "person"
    }


def _next(report: StatusReport, to_commit: str) -> str:
    """Return the most pressing step. `to_commit` is a command, if `.brain/` has uncommitted changes."""
    steps = (
        (report.hook_faults, "Run `brain setup`, so that commits are captured."),
        (report.problems, "Mend the files that are not served."),
        (report.lost, "Run `brain restore` to bring back the lost approvals."),
        (report.hook_update, "Run `brain setup`, to finish the upgrade."),
        (report.host_updates, "Upgrade the agents' settings, with the command under `upgrade`."),
        (report.waiting > sum(report.folded.values()), "A person should go through the queue: `brain review`."),
        (report.outdated_exports, "Bring the exports up to date, as `exports` says."),
        (to_commit, f"Commit the memory: {to_commit}"),
        (report.unshared, "Look at what was promoted automatically; `brain share` moves it into the repository."),
        (report.unread_commits, "Run `brain learn --new` to read the commits that were pulled."),
        (not report.learned and not report.active, "Run `brain learn` to find the lessons in the history so far."),
        (report.waiting, "Nothing pressing. `brain review --unfold` shows a person the folded candidates."),
        (report.hooks == "off", "After a commit that teaches something, run `brain extract-commit`."),
    )
    return next((step for due, step in steps if due), "Nothing. Commits that say why will be proposed.")
