"""Following candidates through amends and rebases, so that none is doubled or lost."""

from dataclasses import replace

from rapidfuzz import fuzz

from brain.git import commits
from brain.model.candidate import Candidate
from brain.model.text import normalise
from brain.review import decisions, intake, outdated
from brain.review.screening import screen
from brain.review.transaction import Transaction
from brain.store.rewrites import Rewrite, Rewrites

# The likeness, out of 100, from which a lesson is a rewording and not an addition. It can be low, because only a commit
# and its own rewrite are ever compared.
_REWORDED = 60


def follow(
    txn: Transaction, old_commits: list[str], new_commit: str, proposals: list[Candidate] | None, branch: str | None
) -> None:
    """Move the candidates of `old_commits` to `new_commit`, which replaced them, and queue what is new.

    `proposals` are the new commit's, or None if its message only repeats the old ones.
    """
    _remember(txn, old_commits, new_commit)
    before = [candidate for commit in old_commits for candidate in txn.queue.from_commit(commit)]
    for rule in (candidate for candidate in before if candidate.origin == "file"):  # these follow their files
        entry = replace(rule.entry, source=rule.entry.source | {"commit": new_commit})
        txn.queue.put(replace(rule, entry=entry), rule.standing)
    intake.admit(txn, [proposal for proposal in proposals or [] if proposal.origin == "file"], branch)
    # A change that an agent asks for cites its entry's commit, but does not rest on that commit's words.
    before = [candidate for candidate in before if candidate.origin != "file" and not candidate.traits.is_a_request]
    now = {candidate.id: candidate for candidate in map(screen, proposals or []) if candidate.origin != "file"}
    # A lesson that the new message lacks was removed on purpose, unless this is a squash, which often drops text.
    drop_missing = proposals is not None and len(old_commits) <= 1
    if drop_missing:  # an automatic promotion rested only on words that the commit no longer has
        before = [old if old.id in now else decisions.unpromote(txn, old) for old in before]
    with txn.atomically():
        said_again = set(now)
        same = {old.id: now.pop(old.id) for old in before if old.id in now}
        successors = {old.id: same.get(old.id) or _take_rewording(old, now) for old in before if not old.part_of}
        for old in before:
            whole = old.part_of or old.id  # the parts of a split share its quote, and so its fate
            new = successors.get(whole)
            old = txn.queue.get(old.id) or old  # an earlier one may have taken this along, in a merge or a split
            untouched = old.standing == "waiting" and not old.revised
            if new is None and drop_missing and untouched:
                txn.queue.withdraw(old.id)
                txn.tell("withdrawn", old, "its commit no longer says it")
                continue
            undecided = old.standing in ("waiting", "merged")
            if new is None and drop_missing and undecided and not _says(txn, new_commit, old.quote):
                outdated.mark(txn, old, "removed")  # it goes on citing the commit that has its quote
                continue
            moved = replace(old.entry, source=old.entry.source | {"commit": new_commit})
            if new and new.id == old.id and untouched and old.action == "add":
                moved = new.entry  # the same words, but perhaps other files
            question = old.question
            if question and question.commit in old_commits:
                question = replace(question, commit=new_commit)
            txn.queue.put(replace(old, entry=moved, question=question), old.standing)
            if not new or new.id == whole:
                continue
            if undecided:
                outdated.mark_lead(txn, old)
            if not old.part_of and intake.recognise(txn, new).standing == "new":
                _carry_over(txn, old, replace(new, branch=branch))
            elif old.revised and undecided:
                outdated.mark(txn, replace(old, entry=moved, quote=new.quote), "reworded")
        for commit in old_commits:
            _move_evidence(txn, commit, new_commit, said_again if drop_missing else None)
        intake.admit(txn, now.values(), branch)


def _remember(txn: Transaction, old_commits: list[str], new_commit: str) -> None:
    """Keep what `taken_back` needs to lead the candidates back, should the old commits return."""
    known = Rewrites(txn.db)
    earlier = known.all()
    with txn.atomically():
        for old in (commit for commit in old_commits if commit != new_commit):
            known.follow(old, new_commit)
            if txn.queue.from_commit(old):
                known.add(Rewrite(old, new_commit, replaces=True))
            for revert in (one for one in earlier if one.old == old and not one.replaces):
                known.add(revert._replace(old=new_commit))


def _says(txn: Transaction, commit: str, quote: str) -> bool:
    return any(normalise(quote) in normalise(one.message) for one in commits.read(txn.repo, [commit]))


def _move_evidence(txn: Transaction, old_commit: str, new_commit: str, only: set[str] | None) -> None:
    """Cite the new commit where the old one is a further source: of any candidate, or `only` of these ids."""
    for candidate in txn.queue.with_evidence_from(old_commit):
        evidence = []
        for source in candidate.evidence:
            if merged := txn.queue.get(source.get("merged", "")):
                follows = merged.entry.source.get("commit") == new_commit
            else:
                follows = only is None or candidate.id in only
            moves = follows and source.get("commit") == old_commit
            evidence.append(source | {"commit": new_commit} if moves else source)
        txn.queue.put(replace(candidate, evidence=evidence), candidate.standing)


def _take_rewording(old: Candidate, proposals: dict[str, Candidate]) -> Candidate | None:
    """Remove and return the proposal that rewords `old`, if there is one."""
    scores = {id_: fuzz.token_set_ratio(normalise(old.quote), normalise(new.quote)) for id_, new in proposals.items()}
    best = max(scores, key=lambda id_: scores[id_], default=None)
    return proposals.pop(best) if best and scores[best] >= _REWORDED else None


def _carry_over(txn: Transaction, old: Candidate, new: Candidate) -> None:
    """Queue a reworded candidate in the place of its old wording.

    One changed word can reverse a lesson, so neither a yes nor a no to the old words decides the new ones.
    """
    if old.standing == "dismissed":
        intake.admit(txn, [replace(new, dismissed_as=old.id)], new.branch)
    elif old.standing in ("waiting", "merged"):
        entry = replace(old.entry, source=new.entry.source) if old.revised else new.entry
        successor = replace(old, id=new.id, quote=new.quote, entry=entry, confidence=new.confidence, reason=new.reason)
        if old.revised:
            successor = replace(successor, outdated=old.outdated if old.outdated == "undone" else "reworded")
        txn.queue.hand_over(old, screen(replace(successor, original=new.entry if old.original else None)))
    elif (approved := txn.index.get(old.entry.id)) and not old.edited and not old.merged:
        amended = replace(approved, title=new.entry.title, body=new.entry.body, source=new.entry.source)
        reason = "the commit behind this entry was reworded"
        amendment = replace(new, action="amend", target=approved.id, base=approved.digest, entry=amended, reason=reason)
        txn.queue.put(screen(amendment), "waiting")
    else:  # the entry has a person's own words, or is not on this branch
        intake.admit(txn, [new], new.branch)
