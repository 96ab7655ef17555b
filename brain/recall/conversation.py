"""What a conversation is told: everything that applies when it starts, and afterwards only what is new to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from brain.model.entry import Entry, Problem
from brain.model.text import printable, shorten
from brain.recall import ranking
from brain.recall.context import Bundle, tokens
from brain.store.conversations import Conversation
from brain.store.index import Index

_ALWAYS_SHARE = 0.4  # of the budget, when anything matches the task
_RETIRED_SHARE = 0.5
_PAGE = 40


@dataclass(frozen=True)
class Answer:
    action: Literal["start", "inject", "skip"]
    session: str
    context: str
    entries: list[Entry]  # what `context` holds, in its order
    omitted: int = 0  # relevant entries that the budget left out
    problems: list[Problem] = field(default_factory=list)  # files that are not served
    warnings: list[str] = field(default_factory=list)


def answer(
    index: Index,
    conversation: Conversation,
    session: str,
    task: str,
    paths: Sequence[str],
    budget: int,
    *,
    name_it: bool,
) -> Answer:
    """Answer one request, and note in `conversation` what it has now been told."""
    starting = conversation.asked is None
    naming = [f"Memory session: {session} (pass it next time, to get only what is new)"] if name_it else []
    heading = "# Repository memory" + ("" if starting else ": new since you last asked")
    always = index.served(always=True)
    matches = ranking.for_task(index, task, paths) if task.strip() or paths else _unprompted(index)
    room = budget - tokens("\n".join([heading, *naming, _rest(99_999)])) - 1

    # First the bundle that a new conversation would get, so that asking twice gives `skip`, not the next page.
    bundle = Bundle()
    rank = {key: number for number, key in enumerate(matches)}
    only_always = rank.keys() <= set(always)
    first = sorted(always, key=lambda key: rank.get(key, len(rank)))
    bundle.fill(_load(index, first), room if only_always else int(room * _ALWAYS_SHARE), room // 2)
    bundle.fill(_load(index, matches), room, room // 2)
    bundle.fill(_load(index, always), room, room // 2)
    relevant = set(always) | set(matches)

    gone: list[str] = []
    if not starting:
        changed, gone = _since(index, conversation, int(room * _RETIRED_SHARE))
        newer = [key for key in index.served(changed_since=conversation.asked or 0) if key in relevant]
        unseen = [e for e in [*bundle.entries, *index.load(newer[:_PAGE])] if e.key not in conversation.seen]
        relevant = {entry.key for entry in [*changed, *unseen]}
        bundle = Bundle(used=tokens("\n".join(gone)) + len(gone))
        bundle.fill([*changed, *unseen], room, room // 2)

    conversation.seen |= {entry.key: [entry.digest, entry.id, entry.title] for entry in bundle.entries}
    omitted = len(relevant) - len(bundle.entries)
    lines = [*gone, *bundle.items]
    if not lines and not (starting and omitted):
        return Answer("start" if starting else "skip", session, "\n".join(naming), [])
    context = "\n".join([heading, *naming, *lines, *([_rest(omitted)] if omitted else [])])
    return Answer("start" if starting else "inject", session, context, bundle.entries, omitted)


def _unprompted(index: Index) -> list[str]:
    """With no task: entries on the files being changed, then the weightiest and newest."""
    served = index.served()
    on_changed = index.on_paths(index.repo.changed()[:200]) if served else {}
    return sorted(served, key=lambda key: key not in on_changed)


def _rest(count: int) -> str:
    return f"{count} more not shown; search memory for them."


def _load(index: Index, keys: list[str]) -> Iterator[Entry]:
    for start in range(0, len(keys), _PAGE):
        yield from index.load(keys[start : start + _PAGE])


def _since(index: Index, conversation: Conversation, room: int) -> tuple[list[Entry], list[str]]:
    """Of what the conversation was told: the entries that have changed, and a line for each that no longer holds."""
    served = set(index.served())
    now = {entry.key: entry for entry in index.load(conversation.seen)}
    changed: list[Entry] = []
    gone: list[str] = []
    for key, (digest, id_, title) in list(conversation.seen.items()):
        if key in served:
            changed += [now[key]] if now[key].digest != digest else []
            continue
        why = "removed" if key not in now else "expired" if now[key].status == "active" else now[key].status
        line = printable(f"- [{id_}] no longer applies ({why}): {shorten(title, 60)}")
        if not gone or tokens("\n".join([*gone, line])) <= room:  # the rest are told next time
            gone.append(line)
            del conversation.seen[key]
    return changed, gone
