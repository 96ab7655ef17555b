"""Giving an agent the memory that applies to what it is doing. These are warm reads."""

import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace

from brain.api.project import Project, several
from brain.api.reading import meaning_of, opened, settings_of, warnings_of
from brain.model.entry import Entry
from brain.model.errors import UsageError
from brain.model.hosts import host_named
from brain.model.text import printable
from brain.recall import conversation
from brain.recall.context import Layer, item
from brain.recall.conversation import Answer
from brain.recall.selection import Request, Selection
from brain.recall.vetting import Vetter
from brain.store import conversations, host_rules, notes
from brain.store.conversations import Conversation
from brain.store.index import Index
from brain.store.lookup import Lookup

MAX_SESSION = 200
HOOK_BUDGET = 2200  # tokens. The smallest cap among the hosts is 10,000 bytes.
_SMALL = 8  # entries, up to which a hook serves a whole memory when it has nothing to go by
_HOOK_EMBEDS = 16  # new entries in one call
_SAME_RESET_NS = 3_000_000_000
Paths = Iterable[str | os.PathLike[str]]


def conversation_start(
    project: Project,
    *,
    task: str = "",
    paths: Paths = (),
    session: str | None = None,
    reset: bool = False,
    budget: int | None = None,
    host: str | None = None,
    hook: bool = False,
) -> Answer:
    """The memory that applies to a task, less what this session has been given and what this host loads itself.

    A host's `hook` is served within the hosts' caps, and nothing on the off chance.
    """
    if session and (len(session) > MAX_SESSION or printable(session) != session):
        raise UsageError(f"A session's name is printable text of at most {MAX_SESSION} characters.")
    name = session or os.urandom(4).hex()
    if notes.waiting(project.places):  # a killed worker left them
        wake_worker(project)
    with opened(project) as (index, vetter):
        serving = _Serving(project, index, vetter, task, paths, budget, host, hook=hook)
        naming = [] if session else [f"Memory session: {name} (pass it next time, to get only what is new)"]

        def answer(known: Conversation) -> Answer:
            # A host may run two copies of our hook for one event.
            if reset and not (hook and time.time_ns() - known.started < _SAME_RESET_NS):
                known.asked, known.seen, known.started = None, {}, time.time_ns()
            return serving.answer(known, name, naming)

        return conversations.take_turn(project.places, name, answer)


def inject(
    project: Project,
    *,
    task: str = "",
    paths: Paths = (),
    ids: Iterable[str] = (),
    layer: Layer = "full",
    budget: int | None = None,
    host: str | None = None,
) -> Answer:
    """The bundle for a task in more or less detail, outside any session; or the named entries, of any size."""
    if layer not in ("index", "summary", "full"):
        raise UsageError(f"There is no layer called {layer!r}.", "Use index, summary or full.")
    with opened(project) as (index, vetter):
        if not (names := [name for text in several(ids) for name in text.split(",") if name.strip()]):
            return _Serving(project, index, vetter, task, paths, budget, host).answer(Conversation(), "", [], layer)
        warnings = warnings_of(project, settings_of(project))
        entries = list({entry.key: entry for entry in map(index.named, names)}.values())
        entries = [vetter.marked(e) if e.status == "active" else replace(e, stale=f"it is {e.status}") for e in entries]
        items = [item(entry, layer) for entry in entries]
        why = {entry.id: "it was asked for" for entry in entries}
        return Answer("inject", "", "\n".join([conversation.HEADING, *items]), entries, why=why, warnings=warnings)


class _Serving:
    def __init__(
        self,
        project: Project,
        index: Index,
        vetter: Vetter,
        task: str,
        paths: Paths,
        budget: int | None,
        host: str | None,
        *,
        hook: bool = False,
    ) -> None:
        self.settings = settings_of(project, budget)
        self.budget = min(self.settings.budget, HOOK_BUDGET) if hook else self.settings.budget
        self.warnings = warnings_of(project, self.settings)
        self.problems = index.problems()  # also brings the index up to date before a conversation is locked
        lookup = Lookup(index)
        meaning = meaning_of(project, self.settings, lookup, task, self.warnings, _HOOK_EMBEDS if hook else None)
        left_out = has_already(project, index, host_named(host)) if host else lambda _entry: False
        inside = inside_paths(project, paths, self.warnings)
        self.selection = Selection(
            lookup, vetter, Request(task, inside, meaning, left_out, not hook or lookup.size <= _SMALL)
        )

    def answer(self, known: Conversation, session: str, notes: list[str], layer: Layer = "full") -> Answer:
        notes = [*notes, *filter(None, [conversation.COMMENTS[self.settings.comments]])]
        found = conversation.answer(self.selection, known, session, self.budget, notes=notes, layer=layer)
        return replace(found, problems=self.problems, warnings=self.warnings)


def inside_paths(project: Project, paths: Paths, warnings: list[str]) -> list[str]:
    inside = []
    for path in several(paths):
        try:
            inside.append(project.relative(path))
        except UsageError as error:  # an agent may well have a file open elsewhere
            warnings.append(error.message)
    return inside


def has_already(project: Project, index: Index, host: str) -> Callable[[Entry], bool]:
    """A test for whether a host loads an entry's words by itself, from its source file or from an export."""
    repo = project.places.repo
    files, exported = (
        host_rules.in_context(repo, host, set(index.imported().values())),
        host_rules.exported_text(repo, host),
    )

    def loads(entry: Entry) -> bool:
        # A host may not load a file whose rules are neither scoped nor for every task.
        from_file = entry.imported and entry.source["file"] in files
        on_request = (
            "/rules/" in entry.source.get("file", "") and host != "claude" and not (entry.always or entry.paths)
        )
        return (from_file and not on_request) or (entry.always and f" {entry.title}" in exported)

    return loads


def wake_worker(project: Project, *args: str) -> None:
    """Start capture in the background."""
    import subprocess
    import sys

    from brain.git.repo import environment

    null = subprocess.DEVNULL
    argv = [sys.executable, "-E", "-P", "-m", "brain.worker", *args]
    subprocess.Popen(
        argv, cwd=project.root, env=environment(), stdin=null, stdout=null, stderr=null, start_new_session=True
    )


def forget_conversation(project: Project, session: str) -> None:
    """Make a session's next answer a start."""
    project.places.check()
    conversations.forget(project.places, session)


def conversation_ended(project: Project, transcript: str | os.PathLike[str]) -> bool:
    """Capture from a transcript in the background, if the preset captures unasked. Returns whether it does."""
    wanted = settings_of(project).capture == "hooks" and os.path.isfile(transcript)
    if wanted:
        wake_worker(project, os.path.abspath(transcript))
    return wanted
