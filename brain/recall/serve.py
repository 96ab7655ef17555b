"""Answering a request for memory: gathering what `selection` needs, and taking a turn in the conversation."""

import os
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from brain.capture.background import wake_worker
from brain.model.errors import UsageError
from brain.model.tool_use import ToolUse
from brain.recall import conversation, receipts
from brain.recall.asides import Aside
from brain.recall.bundle import Layer, item
from brain.recall.conversation import Answer
from brain.recall.offers import merged
from brain.recall.reading import lookup_for, meaning_of, opened, warnings_of
from brain.recall.reminders import Reminders
from brain.recall.selection import Request, Selection
from brain.recall.vetting import Vetter
from brain.settings import MIN_BUDGET
from brain.store import conversations, hook_notes
from brain.store.config import settings_of
from brain.store.conversations import Conversation
from brain.store.index import Index
from brain.store.places import Places, Unprepared, for_reading
from brain.store.servings import Receipt
from brain.store.work_db import CLAIMS, WORK

if TYPE_CHECKING:
    from brain.hosts.host import Host
    from brain.model.entry import Entry

HOOK_BUDGET = 2200  # tokens. The smallest cap among the hosts is 10,000 bytes.
_VETTING_SECONDS = 3  # for checking entries against the code; a host gives its hook ten in all
_SAME_RESET_NS = 3_000_000_000  # a hook's reset this soon after the last one is taken for the same event


class Asked(NamedTuple):
    task: str
    paths: list[str]
    budget: int | None
    host: str | None
    hook: bool = False
    also: Sequence[Aside] = ()  # to be told with the entries
    use: ToolUse | None = None  # the tool call that a hook was run for
    transcript: str = ""  # the file in which the host keeps this conversation


def converse(places: Places, asked: Asked, *, reset: bool = False) -> Answer:
    """Answer within a session, and record what it was told. A request without a session starts one under a new name."""
    name = places.session or os.urandom(4).hex()
    naming = [] if places.session else [f"Memory session: {name} (pass it next time, to get only what is new)"]
    places = replace(for_reading(places), session=name)
    if hook_notes.waiting(places):  # a killed worker left them
        wake_worker(places)
    watch = hurry = None
    if asked.hook:
        from brain.recall import cold, watching

        watch = watching.begun(places) if asked.use else None
        hurry = cold.to_tell(places, asked.task, asked.use)
    with opened(places, _VETTING_SECONDS, hurry) as (index, vetter):
        serving = _Serving(places, index, vetter, asked)

        def answer(known: Conversation) -> Answer:
            # A host may run two copies of our hook for one event.
            if reset and not (asked.hook and time.time_ns() - known.started < _SAME_RESET_NS):
                known.reset()
                known.started = time.time_ns()
            found = serving.answer(known, name, naming)
            is_settled = asked.hook and not found.context and not index.is_partial
            known.settled = str(places.repo.root) if is_settled else ""
            return found

        def receipt_for(found: Answer, known: Conversation) -> Receipt | None:
            moment = receipts.moment_of(asked.task, asked.use, hook=asked.hook)
            said = asked.use.command if asked.use else asked.task
            paths = serving.selection.request.paths
            return receipts.receipt(found, known, moment, said, paths, reminded=serving.reminders.keys)

        if watch and not index.is_partial:
            watching.keep(places, watch, serving.settings, serving.selection)
        return conversations.take_turn(places, name, answer, receipt_for=receipt_for)


def converse_in_each(requests: Sequence[tuple[Places, Asked]], *, reset: bool = False) -> Answer:
    """One answer about the files of several worktrees. Each has its own entries, and a share of the budget."""
    (places, asked), *others = requests
    if not others:
        return converse(places, asked, reset=reset)
    share = max(settings_of(places, asked.budget).budget // len(requests), MIN_BUDGET)
    whole = converse(places, asked._replace(budget=share), reset=reset)
    for places, asked in others:
        more = converse(replace(places, session=whole.session), asked._replace(budget=share))
        whole = replace(
            whole,
            action=more.action if whole.action == "skip" else whole.action,
            context="\n".join(filter(None, [whole.context, more.context])),
            entries=[*whole.entries, *more.entries],
            omitted=whole.omitted + more.omitted,
            why=whole.why | more.why,
            tokens=whole.tokens | more.tokens,
            problems=[*whole.problems, *more.problems],
            warnings=list(dict.fromkeys([*whole.warnings, *more.warnings])),
        )
    return whole


def bundle(places: Places, asked: Asked, layer: Layer = "full") -> Answer:
    """Answer as if to a new conversation, and record nothing."""
    places = for_reading(places)
    with opened(places, _VETTING_SECONDS) as (index, vetter):
        return _Serving(places, index, vetter, asked).answer(Conversation(), "", [], layer)


def named(places: Places, names: list[str], layer: Layer) -> Answer:
    """Entries that were asked for by name, whatever their size or status."""
    places = for_reading(places)
    with opened(places) as (index, vetter):
        warnings = warnings_of(places, settings_of(places))
        entries = index.all_named(names)
        entries = [vetter.marked(e) if e.status == "active" else replace(e, stale=f"it is {e.status}") for e in entries]
        items = [item(entry, layer) for entry in entries]
        why = {entry.id: "it was asked for" for entry in entries}
        return Answer("inject", "", "\n".join([conversation.HEADING, *items]), entries, why=why, warnings=warnings)


class _Serving:
    """The part of an answer that is the same for any conversation, worked out before the conversation is locked."""

    def __init__(self, places: Places, index: Index, vetter: Vetter, asked: Asked) -> None:
        task, paths, budget, host, hook, self.also, use, transcript = asked
        self.settings = settings_of(places, budget)
        self.budget = min(self.settings.budget, HOOK_BUDGET) if hook else self.settings.budget
        self.warnings = warnings_of(places, self.settings)
        self.problems = index.problems()  # also brings the index up to date before a conversation is locked
        lookup = lookup_for(places, index, self.warnings)
        meaning = {} if hook else meaning_of(places, self.settings, lookup, task, self.warnings)
        known_host, left_out = _host(places, index, host) if host else (None, lambda _entry: False)
        inside = inside_paths(places, paths, self.warnings)
        padded = not isinstance(places, Unprepared)
        self.topic: list[str] | None = None  # the conversation's, once this request is in
        offers = None
        if hook:
            from brain.recall.moments import Moments

            moments = Moments(places, self.settings, lookup, vetter, self.warnings)
            offers = moments.at_tool(use) if use else []
            if task.strip():
                for_prompt, self.topic = moments.at_prompt(task, known_host, transcript)
                offers = merged([*offers, *for_prompt])
            elif not use:
                offers = moments.at_start()
        self.undoings = None
        if use and any(file.written for file in use.files):
            from brain.recall.at_undoing import Undoings  # a read has no need of it

            self.undoings = Undoings(lookup, vetter, use.files)
            offers = [offer for offer in offers or [] if offer.key not in self.undoings.keys]
        self.reminders = Reminders(index, offers or [])
        self.selection = Selection(
            lookup, vetter, Request(task, inside, meaning, left_out, padded, self.settings.idle_days, offers)
        )
        self.around = None
        if WORK.file(places).exists() or CLAIMS.file(places).exists():
            from brain.recall.work_in_progress import WorkInProgress

            self.around = WorkInProgress(places, task)
            self.around.look(inside, self.warnings)

    def answer(self, known: Conversation, session: str, notes: list[str], layer: Layer = "full") -> Answer:
        if self.topic is not None:
            known.topic = self.topic
        if on_comments := conversation.COMMENTS[self.settings.comments]:
            notes = [*notes, on_comments]
        besides = self.undoings.asides(known) if self.undoings else []
        besides += self.reminders.asides(known)
        besides += self.around.asides(known) if self.around else []
        besides += self.also
        found = conversation.answer(
            self.selection, known, session, self.budget, notes=notes, layer=layer, besides=besides
        )
        found = self.reminders.recorded(found, known)
        if self.undoings:
            found = self.undoings.recorded(found, known)
        if around := self.around:
            offered = around.thread if around.thread and f"[{around.thread.id}]" in found.context else None
            found = replace(found, thread=offered, constraints=around.constraints, claims=around.claims)
        return replace(
            found, left_to_host=len(self.selection.left_to_host), problems=self.problems, warnings=self.warnings
        )


def _host(places: Places, index: Index, name: str) -> "tuple[Host, Callable[[Entry], bool]]":
    """The host of this name, and a test of whether it has an entry already. Only they need the table of hosts."""
    from brain.hosts.table import HOSTS, host_named
    from brain.recall.left_to_host import has_already

    host = HOSTS[host_named(name)]
    return host, has_already(places, index, host)


def inside_paths(places: Places, paths: list[str], warnings: list[str]) -> list[str]:
    """Return the paths relative to the root. One outside the work tree is dropped with a warning."""
    inside = []
    for path in paths:
        try:
            inside.append(places.relative(path))
        except UsageError as error:  # an agent may well have a file open elsewhere
            warnings.append(error.message)
    return inside
