"""What a conversation is told: everything that applies when it starts, and afterwards only what is new to it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from brain.git import file_log
from brain.model.entry import Entry, Problem
from brain.model.text import printable, shorten
from brain.recall import asides
from brain.recall.asides import Aside
from brain.recall.bundle import Bundle, Layer, tokens
from brain.recall.selection import Selection
from brain.recall.vetting import UNCHECKED, Vetter
from brain.store.conversations import Conversation
from brain.store.index import Index

if TYPE_CHECKING:
    from brain.work.claims import Claim
    from brain.work.constraints import Constraint
    from brain.work.threads import Thread

HEADING = "# Repository memory"
_RETIRED_SHARE = 0.5  # the most of the budget that "no longer applies" lines may take
_TICK_NS = 20_000_000  # by which a file's time may lag behind the clock
_NEWER = 40  # the most entries, changed since the last request, that are offered besides the usual bundle
# What a start says about code comments, for each value of the `comments` setting.
COMMENTS = {
    "none": "Here, explanations belong in memory, not in code comments: propose them with brain_capture.",
    "pointer": "Here, explanations belong in memory (brain_capture). In code, leave one line: `brain: ID`.",
    "full": "",
}


@dataclass(frozen=True)
class Answer:
    """What an agent is told, and why."""

    action: Literal["start", "inject", "skip"]
    session: str
    context: str
    entries: list[Entry]  # what `context` holds, in its order
    omitted: int = 0  # relevant entries that the budget left out
    withheld: int = 0  # relevant entries whose code is all gone
    why: dict[str, str] = field(default_factory=dict)  # why each entry was chosen, by id
    left_to_host: int = 0  # relevant entries that the host loads by itself
    thread: "Thread | None" = None  # the thread that `context` offers to resume
    constraints: list["Constraint"] = field(default_factory=list)  # all that hold, told before or not
    claims: list["Claim"] = field(default_factory=list)  # those that others hold on the paths
    problems: list[Problem] = field(default_factory=list)  # files that are not served
    warnings: list[str] = field(default_factory=list)
    tokens: dict[str, int] = field(default_factory=dict)  # what each entry takes of `context`, by id


def answer(
    selection: Selection,
    conversation: Conversation,
    session: str,
    budget: int,
    *,
    notes: Sequence[str] = (),
    layer: Layer = "full",
    besides: Sequence[Aside] = (),
) -> Answer:
    """Answer one request, and record in `conversation` what it has now been told. Only a start includes `notes`."""
    index = selection.lookup.index
    here = str(selection.vetter.where.repo.root)
    starting = conversation.asked is None
    # Keep room for the longest heading and closing line that the answer could have.
    room = budget - tokens("\n".join([f"{HEADING}: new since you last asked", *notes, _rest(99_999, 99)])) - 1
    notes = notes if starting else []
    opening = asides.lifted(conversation.told, besides)
    fitting = asides.fitted(besides, room)
    room -= sum(tokens(text) + 1 for text in [*opening, *(aside.lead for aside in fitting)])
    untold = [aside for aside in fitting if aside.key not in conversation.told]
    conversation.told |= {aside.key: aside.lead[:200] for aside in untold}
    opening += [aside.lead for aside in untold if aside.first]
    # Begin with the bundle that a new conversation would get, so that asking twice gives `skip`, not the next page.
    bundle = selection.bundle(room, layer)
    withheld = selection.vetter.withheld
    relevant = selection.why.keys() - selection.passed - withheld
    gone: list[str] = []
    if not starting:
        changed, gone = _since(index, here, conversation, int(room * _RETIRED_SHARE))
        gone += _doubted(index, selection.vetter, conversation, changed, int(room * _RETIRED_SHARE))
        changed = list(selection.vetter.sound(changed))
        bundle, relevant = _news(selection, conversation, bundle, changed, room - tokens("\n".join(gone)) - len(gone))
    conversation.behind = index.is_partial
    conversation.seen |= {entry.key: [entry.digest, entry.id, entry.title] for entry in bundle.entries}
    conversation.worktrees |= {entry.key: here for entry in bundle.entries}
    warned = set(conversation.warned) - {entry.key for entry in bundle.entries}
    warned |= {entry.key for entry in bundle.entries if entry.stale not in ("", UNCHECKED)}
    conversation.warned = sorted(warned & conversation.seen.keys())
    earlier = set(conversation.titled) - {entry.key for entry in bundle.entries}
    conversation.titled = sorted((earlier | bundle.shortened) & conversation.seen.keys())
    omitted = len(relevant - selection.by_title - {entry.key for entry in bundle.entries})
    unasked = selection.request.offers is not None
    lines = [*opening, *gone, *bundle.items, *(aside.lead for aside in untold if not aside.first)]
    if not lines and not (starting and omitted):
        return Answer("start" if starting else "skip", session, "\n".join(notes), [], withheld=len(withheld))
    heading = HEADING + ("" if starting or unasked else ": new since you last asked")
    if closing := _rest(omitted, len(withheld) if starting and not unasked else 0):
        lines.append(closing)
    context = "\n".join([heading, *notes, *lines])
    why = {entry.id: selection.why.get(entry.key, "it has changed") for entry in bundle.entries}
    costs = {entry.id: tokens(text) for entry, text in zip(bundle.entries, bundle.items, strict=True)}
    action: Literal["start", "inject"] = "start" if starting else "inject"
    return Answer(action, session, context, bundle.entries, omitted, len(withheld), why, tokens=costs)


def _news(
    selection: Selection, conversation: Conversation, usual: Bundle, changed: list[Entry], room: int
) -> tuple[Bundle, set[str]]:
    """What a conversation lacks of the `usual` bundle and of the offers, and the keys of all that were tried for it."""
    relevant = selection.why.keys() - selection.passed - selection.vetter.withheld
    newer = [key for key in selection.lookup.index.served(changed_since=conversation.asked or 0) if key in relevant]
    offered = [offer.key for offer in selection.request.offers or ()]
    # An entry of which the conversation has only the title comes again when there is a call for all of it.
    in_full = ({entry.key for entry in usual.entries} - usual.shortened) | (set(offered) - selection.by_title)
    lacking = [key for key in offered if not conversation.has(key, whole=key in in_full)]
    unseen = {
        entry.key: entry
        for entry in [*usual.entries, *selection.load([*lacking, *newer[:_NEWER]])]
        if not conversation.has(entry.key, whole=entry.key in in_full)
    }
    by_title = (selection.by_title & unseen.keys()) | (set(conversation.titled) - in_full)

    def filled() -> Bundle:
        bundle = Bundle(room, usual.layer, by_title, usual.places)
        bundle.fill([*changed, *unseen.values()], assured=5)
        return bundle

    bundle = filled()
    # One that is too long would only be named once more, at every edit.
    if named_again := bundle.shortened & unseen.keys() & conversation.seen.keys():
        unseen = {key: entry for key, entry in unseen.items() if key not in named_again}
        bundle = filled()
    return bundle, {entry.key for entry in [*changed, *unseen.values()]}


def _rest(omitted: int, withheld: int) -> str:
    """Word the closing line, which counts the entries that are not shown. It is empty if there are none."""
    said = []
    if omitted > 0:
        said.append(f"{omitted} more not shown; search memory for them.")
    if withheld > 0:
        said.append(f"{withheld} withheld: the code is gone.")
    return " ".join(said)


def _doubted(index: Index, vetter: Vetter, conversation: Conversation, changed: list[Entry], room: int) -> list[str]:
    """A line for each entry that the conversation has seen and that a commit has since put in doubt, or cleared."""
    if not conversation.behind and file_log.head_stamp(vetter.where.repo) < (conversation.asked or 0) - _TICK_NS:
        return []
    lines: list[str] = []
    coming = {entry.key for entry in changed}
    for entry in map(vetter.marked, index.load(sorted(conversation.seen.keys() - coming))):
        if entry.stale == UNCHECKED or bool(entry.stale) == (entry.key in conversation.warned):
            continue
        news = f"may be out of date ({entry.stale})" if entry.stale else "is no longer in doubt"
        line = printable(f"- [{entry.id}] {news}: {shorten(entry.title, 60)}")
        if tokens("\n".join([*lines, line])) > room // 2:  # the rest are told after the next commit
            break
        lines.append(line)
        conversation.warned = sorted(set(conversation.warned) ^ {entry.key})
    return lines


def _since(index: Index, here: str, conversation: Conversation, room: int) -> tuple[list[Entry], list[str]]:
    """Return the entries that changed since the conversation saw them, and a line for each that no longer holds."""
    now = {entry.key: entry for entry in index.load(conversation.seen)}
    changed: list[Entry] = []
    gone: list[str] = []
    for key, (digest, id_, title) in list(conversation.seen.items()):
        entry = now.get(key)
        if entry is None and index.is_partial:
            continue
        if entry is None and conversation.worktrees.get(key, here) != here:
            continue  # it is on another worktree's branch, and still holds there
        if entry is None:
            why = "removed"
        elif entry.status != "active":
            why = entry.status
        elif entry.expired:
            why = "expired"
        else:
            if entry.digest != digest:
                changed.append(entry)
            continue
        line = printable(f"- [{id_}] no longer applies ({why}): {shorten(title, 60)}")
        if not gone or tokens("\n".join([*gone, line])) <= room:  # the rest are told next time
            gone.append(line)
            del conversation.seen[key]
    return changed, gone
