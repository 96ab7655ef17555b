"""Turning a hook's note into candidates."""

from collections import defaultdict

from brain.capture.language_model import LanguageModel
from brain.git import commits
from brain.git.commits import Commit
from brain.review import intake, lineage
from brain.review.desk import Desk
from brain.review.from_commits import Reader
from brain.store import notices
from brain.store.notes import Note
from brain.store.read_commits import ReadCommits


def capture(desk: Desk, note: Note) -> None:
    known = {
        commit.hash: commit for commit in commits.read(desk.repo, list(desk.repo.existing([note.head, *note.hashes])))
    }
    model = LanguageModel(desk.settings.model, desk.settings.model_timeout)
    reader = Reader(desk, model)
    if note.event == "rebase":
        _rebase(reader, note, known)
    elif commit := known.get(note.head):
        previous = known.get(note.hashes[0]) if note.hashes else None
        previous = previous if previous and _amends(commit, previous) else None
        proposals = reader.examine(commit, replaces=previous).candidates
        if previous:
            lineage.follow(desk, [previous.hash], commit.hash, proposals, note.branch)
        else:
            intake.admit(desk, proposals, note.branch)
    reader.withdraw_undone()
    if model.asked:
        notices.keep_model_warnings(desk.places, model.warnings)
    with ReadCommits(desk.places) as store:
        store.saw([new for _, new in note.pairs] if note.event == "rebase" else [note.head])


def _amends(commit: Commit, previous: Commit) -> bool:
    """An ordinary commit descends from where HEAD was; an amend takes its place. Two roots may be unrelated."""
    return commit.parents == previous.parents and (bool(commit.parents) or commit.time == previous.time)


def _rebase(reader: Reader, note: Note, known: dict[str, Commit]) -> None:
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
        lineage.follow(reader.desk, olds, new, None if repeats else reader.examine(known[new]).candidates, note.branch)
