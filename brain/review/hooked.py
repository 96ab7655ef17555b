"""Turning a hook's note into candidates."""

from collections import defaultdict

from brain.capture.commit import examine
from brain.git import commits
from brain.git.commits import Commit
from brain.review import intake, lineage
from brain.review.desk import Desk
from brain.store.notes import Note


def capture(desk: Desk, note: Note) -> None:
    known = {
        commit.hash: commit for commit in commits.read(desk.repo, list(desk.repo.existing([note.head, *note.hashes])))
    }
    if note.event == "rebase":
        _rebase(desk, note, known)
    elif commit := known.get(note.head):
        proposals = examine(desk.repo, commit).candidates
        previous = known.get(note.hashes[0]) if note.hashes else None
        if previous and _amends(commit, previous):
            lineage.follow(desk, [previous.hash], commit.hash, proposals, note.branch)
        else:
            intake.admit(desk, proposals, note.branch)


def _amends(commit: Commit, previous: Commit) -> bool:
    """An ordinary commit descends from where HEAD was; an amend takes its place. Two roots may be unrelated."""
    return commit.parents == previous.parents and (bool(commit.parents) or commit.time == previous.time)


def _rebase(desk: Desk, note: Note, known: dict[str, Commit]) -> None:
    replaced = defaultdict(list)
    for old, new in note.pairs:
        replaced[new].append(old)
    for new, olds in replaced.items():
        if new not in known:
            continue
        message = known[new].message
        earlier = [known[old].message for old in olds if old in known]
        # A pick, a fixup, or a squash that joins the messages says nothing that was not said before.
        repeats = message in earlier or message.split() == " ".join(earlier).split()
        lineage.follow(desk, olds, new, None if repeats else examine(desk.repo, known[new]).candidates, note.branch)
