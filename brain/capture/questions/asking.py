"""The question. Every hook that can speak comes here, so this loads nothing heavy until a commit is due."""

import time
from typing import TYPE_CHECKING

from brain.capture.background import wake_worker
from brain.model.text import printable, shorten
from brain.store import questions
from brain.store.config import settings_of
from brain.store.places import Places

if TYPE_CHECKING:
    from brain.model.candidate import Candidate

# How long the hook waits for the worker, right after a commit. Hosts allow it ten seconds.
PATIENCE_SECONDS = 4.0
_MOST_CANDIDATES = 3  # in one question


def question(places: Places, command: str, output: str, *, git_hooks_ran: bool) -> str:
    """Two lines about what this session's commits gave, or nothing. `command` is one that the agent has just run.

    The git hook leaves capture to a worker. If that is not done in time, the session's next event asks instead.
    """
    patience = 0.0
    if command:
        from brain.capture.questions import own_commits

        own = own_commits.made_by(places.repo, command, output)
        if own and places.set_up and settings_of(places).capture == "hooks":
            hashes = [commit.hash for commit in own]
            if not git_hooks_ran and settings_of(places).wants_hooks:
                _note_for_the_worker(places, hashes)
            questions.note_due(places, hashes)
            if any(commit.has_body for commit in own):  # a bare subject seldom gives anything, so nobody waits for it
                patience = PATIENCE_SECONDS
    due = questions.due(places)
    if not due:
        return ""
    found = _captured(places, due, time.monotonic() + patience)
    if found is None:
        return ""
    questions.settle(places, due)
    unasked: list[Candidate] = []
    for candidate in _unstated(places, [candidate for candidate in found if _is_open(candidate)]):
        if len(unasked) < _MOST_CANDIDATES and questions.claim(places, candidate.id):
            unasked.append(candidate)
    return _worded(unasked) if unasked else ""


def _note_for_the_worker(places: Places, commits: list[str]) -> None:
    """Have these commits captured, though git ran no hook for them. Only this worktree's are, whose branch we know."""
    from brain.store import hook_notes

    repo = places.repo
    visited = (repo.ask("rev-list", "--walk-reflogs", "--max-count=50", "HEAD", "--") or "").split()
    before = dict(zip(visited, [*visited[1:], ""], strict=False))
    for commit in commits:
        if commit in before:
            hook_notes.note_commit(places, commit, repo.branch(), before[commit])
    wake_worker(places)


def _captured(places: Places, commits: list[str], deadline: float) -> "list[Candidate] | None":
    """The commits' candidates, or None if the worker has not finished by the deadline."""
    from brain.store import hook_notes

    def noted() -> bool:
        return any(file.stem in commits or file.suffix == ".rebase" for file in hook_notes.waiting(places))

    # A host may end what its shell command left running, and the worker with it. A second one does no harm.
    wake_at: float | None = deadline - PATIENCE_SECONDS * 2 / 3
    while noted():
        if wake_at and time.monotonic() >= wake_at and time.monotonic() < deadline:
            wake_at = None
            wake_worker(places)
        if time.monotonic() >= deadline:
            return None
        time.sleep(0.02)

    from brain.store import queue_db
    from brain.store.queue import Queue

    # The worker holds the lock until it has also promoted what the preset promotes.
    with queue_db.opened_within(places, max(deadline - time.monotonic(), 0)) as db:
        return [candidate for commit in commits for candidate in Queue(db).from_commit(commit)] if db else None


def _is_open(candidate: "Candidate") -> bool:
    """Whether it is a lesson that waits as it was cut from the commit."""
    untouched = candidate.standing == "waiting" and not candidate.revised and not candidate.advice
    return untouched and candidate.action == "add" and candidate.traits.quotes_a_commit


def _unstated(places: Places, candidates: "list[Candidate]") -> "list[Candidate]":
    """Review folds a lesson that the code states, whoever words it. An answer does lift a doubtful one into view."""
    if not candidates:
        return []
    from brain.review import stated

    return [candidate for candidate in stated.Finder(places).marked(candidates) if not candidate.stated]


def _worded(candidates: "list[Candidate]") -> str:
    named = ", ".join(f'{candidate.id} ("{shorten(candidate.entry.title, 60)}")' for candidate in candidates)
    gave, lesson = ("candidate", "its lesson") if len(candidates) == 1 else ("candidates", "the lesson of each")
    return printable(
        f"brain: your commit gave the unreviewed {gave} {named}. While you know why, state {lesson} as a fact or "
        "rule that is true now, or say that there is none.\n"
        f'Call brain_change with action "revise" and revisions [{{"id": "{candidates[0].id}", "title": LESSON, '
        f'"body": WHY}}], or [{{"id": "{candidates[0].id}", "dismiss": WHY_NONE}}]. Then go on.'
    )
