"""Giving an agent the memory that applies to what it is doing. These are warm reads."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from brain.api._project import Paths, Project
from brain.capture.background import wake_worker
from brain.model.errors import BrainError, UsageError
from brain.model.names import with_commas
from brain.model.tool_use import FileUse as FileUse, ToolUse as ToolUse
from brain.recall import serve
from brain.recall.bundle import Layer
from brain.recall.conversation import Answer as Answer
from brain.recall.serve import Asked
from brain.store import conversations
from brain.store.config import settings_of

if TYPE_CHECKING:
    from brain.work.threads import Thread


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
    transcript: str = "",
) -> Answer:
    """The memory that applies to a task, less what this session has been given and what this host loads itself.

    With `hook`, nobody has asked: the answer holds only the few entries that are likely to matter, most of them by
    title, and stays within the hosts' size caps. Paths are then taken for a read of those files, and the host's
    `transcript` shows what a "yes" agrees to.
    """
    requests = []
    for owner, own_paths in project.in_session(session).by_worktree(paths):
        asked = Asked(task, own_paths, budget, host, hook, transcript=transcript)
        if hook and own_paths:
            files = [FileUse(path) for path in serve.inside_paths(owner.places, own_paths, [])]
            asked = asked._replace(use=ToolUse(files))
        requests.append((owner.places, asked))
    return serve.converse_in_each(requests, reset=reset)


def tool_context(project: Project, session: str, use: ToolUse, *, host: str | None = None) -> Answer:
    """The little that a session should be told as it reads or edits these lines, or runs this command.

    Files outside the work tree are ignored.
    """
    places = project.in_session(session).places
    files = [one._replace(path=path) for one in use.files for path in serve.inside_paths(places, [one.path], [])]
    paths = [str(places.repo.root / one.path) for one in files]
    return serve.converse(places, Asked("", paths, None, host, hook=True, use=use._replace(files=files)))


def left_out_notice(project: Project, session: str) -> str | None:
    """If a sparse checkout leaves memory out, the cause and the cure; or empty, if this session has been told them."""
    try:
        project.places.check_on_disk()
    except BrainError as error:
        return f"brain: {error}" if session and conversations.is_news(project.places, session, error.message) else ""
    return None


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
    """Serve a task's memory outside any session, in the detail of `layer`; or the named entries, of any size."""
    if layer not in ("index", "summary", "full"):
        raise UsageError(f"There is no layer called {layer!r}.", "Use index, summary or full.")
    if names := with_commas(ids):
        return serve.named(project.places, names, layer)
    project, paths = project.holding(paths)
    return serve.bundle(project.places, Asked(task, paths, budget, host), layer)


def lesson_question(
    project: Project, session: str, *, command: str = "", output: str = "", git_hooks_ran: bool = True
) -> str:
    """What to ask an agent, once, about the candidates that its own commits gave. Usually it is empty.

    Give the shell `command` that it has just run and that command's `output`, or neither at any other moment.
    Unless `git_hooks_ran` for that command, its commits are captured now.
    """
    from brain.capture.questions import asking

    return asking.question(project.in_session(session).places, command, output, git_hooks_ran=git_hooks_ran)


def conversation_ended(project: Project, transcript: str | os.PathLike[str]) -> bool:
    """Capture from a transcript in the background, if the preset captures automatically. Returns whether it will."""
    kept = os.path.isfile(transcript) or os.path.isfile(os.path.dirname(transcript))  # it may be in a database
    wanted = settings_of(project.places).capture == "hooks" and kept
    if wanted:
        wake_worker(project.places, os.path.abspath(transcript))
    return wanted


def before_compaction(project: Project, *, host: str, transcript: str = "") -> "Thread | None":
    """Save a session's progress to a thread before compaction. Its next answer is a start that offers the thread."""
    from brain.work import checkpoints  # it reads transcripts, which no other warm read needs

    return checkpoints.before_compaction(project.places, host=host, transcript=transcript)
