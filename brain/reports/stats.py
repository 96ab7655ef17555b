"""`brain stats`: counts, health, use, cost and approval rates."""

from collections import Counter
from dataclasses import dataclass, field

from brain.capture.pending import reading
from brain.code.whereabouts import Whereabouts
from brain.model.entry import Entry
from brain.recall.bulk_vetting import all_marked
from brain.recall.vetting import Vetter
from brain.reports.cost import Cost, cost
from brain.reports.status import ApprovalRate, approval_rates
from brain.store import conversations
from brain.store.places import Places
from brain.work import feedback, feedback_narrowing, plans
from brain.work.feedback_narrowing import Noisy

_TOP = 5  # how many of the most served entries are listed


@dataclass(frozen=True)
class Health:
    """The state of the active entries. The lists hold ids, except for `broken`."""

    sound: int
    stale: list[str]  # served with a warning
    dead: list[str]  # withheld, as all their code is gone
    expired: list[str]
    neglected: list[str]  # overdue or idle plans
    open_bugs: list[str]
    broken: list[str]  # files


@dataclass(frozen=True)
class Served:
    id: str
    title: str
    conversations: int


@dataclass(frozen=True)
class Denied:
    id: str
    title: str
    times: int  # that it denied an agent's command or edit


@dataclass(frozen=True)
class Use:
    days: int
    conversations: int
    served: int  # active entries that some conversation was given
    never_served: int
    most_served: list[Served]
    feedback: dict[str, int]


@dataclass(frozen=True)
class Stats:
    active: int  # entries
    kinds: dict[str, int]
    scopes: dict[str, int]
    statuses: dict[str, int]
    links: int
    queue: dict[str, int]
    health: Health
    use: Use
    approval: dict[str, ApprovalRate]  # by source, of what people decided
    unreviewed: int = 0  # approved by the preset or by an agent
    cost: Cost | None = None  # None until a conversation has been answered
    noisy: list[Noisy] = field(default_factory=list)  # served often and marked irrelevant
    denied: list[Denied] = field(default_factory=list)  # the most frequent first


def stats(places: Places) -> Stats:
    with reading(places) as txn, Whereabouts(places) as where:
        index, vetter = txn.index, Vetter(where)
        entries = all_marked(vetter, index.load(index.keys(status="active")))
        planned = plans.Plans([entry for entry in entries if entry.kind == "plan"], txn.settings.idle_days).ordered()
        health = Health(
            sound=sum(not entry.stale and not entry.expired for entry in entries),
            stale=[entry.id for entry in entries if entry.stale and entry.key not in vetter.withheld],
            dead=[entry.id for entry in entries if entry.key in vetter.withheld],
            expired=[entry.id for entry in entries if entry.expired],
            neglected=[plan.id for plan in planned if plans.needs_attention(plan)],
            open_bugs=[entry.id for entry in entries if entry.kind == "gotcha" and entry.state == "open"],
            broken=[problem.file for problem in index.problems()],
        )
        approval = approval_rates(txn.queue.decisions_by_origin())
        decided = {name: sum(getattr(rate, name) for rate in approval.values()) for name in ("approved", "dismissed")}
        unreviewed = txn.queue.count_unreviewed()
        decided["approved"] += unreviewed
        queue = {"waiting": txn.queue.count("waiting"), **decided}
        receipts = conversations.receipts(places)
        return Stats(
            active=len(entries),
            kinds=index.counts("kind"),
            scopes=index.counts("scope"),
            statuses=index.counts("status"),
            links=len(index.links()),
            queue=queue,
            health=health,
            use=_use(places, entries),
            approval=approval,
            unreviewed=unreviewed,
            cost=cost(receipts, entries),
            noisy=feedback_narrowing.noisy(txn, entries, receipts),
            denied=_denied(places, entries),
        )


def _denied(places: Places, entries: list[Entry]) -> list[Denied]:
    times = conversations.denials(places)
    found = [Denied(entry.id, entry.title, times[entry.key]) for entry in entries if entry.key in times]
    return sorted(found, key=lambda one: (-one.times, one.id))


def _use(places: Places, entries: list[Entry]) -> Use:
    talks, times = conversations.use(places)
    served = sorted((e for e in entries if e.key in times), key=lambda entry: (-times[entry.key], entry.key))
    verdicts = sum(
        (t for skills in (False, True) for t in feedback.tallies(places, skills=skills).values()),
        Counter[str](),
    )
    most = [Served(entry.id, entry.title, times[entry.key]) for entry in served[:_TOP]]
    return Use(conversations.KEPT_DAYS, talks, len(served), len(entries) - len(served), most, dict(verdicts))
