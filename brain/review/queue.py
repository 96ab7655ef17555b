"""Looking at the queue: which candidates are meant, how they are listed, and editing one that waits."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from brain.git import hooks
from brain.model.candidate import Candidate, Fold, Relative, Standing
from brain.model.entry import EDITABLE, Entry, kind_named
from brain.model.errors import BrainError, UsageError
from brain.model.origins import ORIGINS
from brain.model.paths import covers
from brain.review import branches, folding, intake, order, outdated, safety, trials
from brain.review.reworded_entry import reanchored
from brain.review.screening import screen
from brain.review.transaction import Transaction
from brain.store import reminders
from brain.store.places import Places


@dataclass(frozen=True)
class Review:
    candidates: list[Candidate]  # best first, look-alikes together; those that are folded come last
    other_branches: int = 0  # candidates that wait for another branch
    why_empty: str = ""  # what became of the last commit, when nothing waits
    warnings: list[str] = field(default_factory=list)
    folded: dict[Fold, int] = field(default_factory=dict)  # how many of the candidates, for each reason


def listing(
    txn: Transaction, kind: str | None, source: str | None, *, all_branches: bool, brief: bool = False
) -> tuple[Review, safety.Assessor]:
    """The waiting candidates, each assessed for safety, with warnings about anything that stops capture.

    The assessor comes with them, for a review that goes on. `brief` is as for `arranged`.
    """
    here, elsewhere = branches.waiting(txn)
    here = outdated.mark_overturned(txn, here)
    if all_branches:
        here, elsewhere = here + elsewhere, []
    warnings = []
    if txn.settings.wants_hooks and (faults := hooks.faults(txn.repo)):
        warnings.append(f"Commits are not captured: {faults[0]}. Run `brain setup`.")
    if txn.queue.count("waiting") >= intake.MAX_WAITING:
        warnings.append("The queue is full, so new commits wait until there is room.")
    warnings += reminders.model_warnings(txn.places, txn.settings)
    assessor = safety.Assessor(txn.places, here)
    found = arranged(txn, matching(txn.places, here, kind, source), assessor, brief=brief)
    found = trials.tried(txn.places, with_relatives(txn, found, here))
    return Review(found, len(elsewhere), warnings=warnings, folded=folding.tally(found)), assessor


def arranged(
    txn: Transaction, candidates: list[Candidate], assessor: safety.Assessor, *, brief: bool = False
) -> list[Candidate]:
    """The candidates as review shows them: assessed, best first, and folded.

    `brief` is much quicker for a long queue. The same candidates are folded and the same are safe, but those that are
    folded may lack look-alikes and all but one concern, and so may come in another order.
    """
    opening = folding.Opening()

    def assess(candidate: Candidate) -> Candidate:
        how = assessor.briefly if brief and opening.is_full else assessor.one
        opening.add(assessed := how(txn.index, candidate))
        return assessed

    return folding.fold(order.best_first(assessor.marked(candidates), assess))


def with_relatives(txn: Transaction, candidates: list[Candidate], queue: list[Candidate]) -> list[Candidate]:
    """Each candidate with those that an agent merged into it, and with the other parts of its split."""
    parts = [other for other in queue if other.part_of]

    def merged_in(one: Candidate) -> Iterator[Relative]:
        for merged in txn.queue.merged_into(one.id) if one.merged else []:
            yield Relative("merged", merged.id, merged.entry.title, merged.quote)
            yield from merged_in(merged)

    def relatives(one: Candidate) -> Iterator[Relative]:
        yield from merged_in(one)
        if one.part_of and (whole := txn.queue.get(one.part_of)):
            yield Relative("whole", whole.id, whole.entry.title, whole.quote)
        for part in parts:
            if part.part_of == (one.part_of or one.id) and part.id != one.id:
                yield Relative("part", part.id, part.entry.title, part.quote)

    return [replace(one, relatives=list(relatives(one))) if one.original else one for one in candidates]


def matching(places: Places, candidates: list[Candidate], kind: str | None, source: str | None) -> list[Candidate]:
    """Filter candidates by kind and by source, which is an origin, a rule file or its folder, or a commit."""
    if kind:
        candidates = [candidate for candidate in candidates if candidate.entry.kind == kind_named(kind)]
    if not source:
        return candidates
    if source in ORIGINS:
        return [candidate for candidate in candidates if candidate.origin == source]
    repo = places.repo
    path = places.relative(source)
    commit = repo.commit_named(source)
    found = [c for c in candidates if commit in c.commits or covers(path, c.entry.source.get("file", "\0"))]
    if not found and not commit and not repo.path(path).exists():
        raise UsageError(
            f"There is no source called {source!r}.", f"Use {', '.join(ORIGINS)}, a rule file, or a commit."
        )
    return found


def named(txn: Transaction, ids: list[str], prefer: Standing = "waiting") -> list[Candidate]:
    """The candidates that these names mean, each once. One bad name raises before any candidate is acted on."""
    return list({candidate.id: candidate for candidate in (txn.queue.named(name, prefer) for name in ids)}.values())


def selected(txn: Transaction, kind: str | None, source: str | None, section: str | None) -> list[Candidate]:
    """This branch's waiting candidates that match the filters, oldest first. `section` is a heading in a rule file.

    The folded ones are among them, each marked as a review with the same filters would mark it.
    """
    here = branches.waiting(txn)[0]
    found = matching(txn.places, here, kind, source)
    if section is not None:
        heading = f" / {section.casefold()} / "
        found = [c for c in found if c.origin == "file" and heading in f" / {c.section.casefold()} / "]
    folds = {
        candidate.id: candidate.folded
        for candidate in arranged(txn, found, safety.Assessor(txn.places, here), brief=True)
    }
    return [replace(candidate, folded=folds[candidate.id]) for candidate in found]


def revise(txn: Transaction, id_: str, entry: Entry) -> Candidate:
    """Replace a waiting candidate's entry with a person's edit of it."""
    [old] = named(txn, [id_])
    if old.standing != "waiting":
        raise BrainError(f"{old.id} is already {old.standing}.", f"`brain undo {old.id}` puts it back in the queue.")
    draft = replace(
        entry,
        kind=kind_named(entry.kind),
        source=old.entry.source,
        created=old.entry.created,
        anchors=old.entry.anchors,
    )
    old = _marked_as_edited(old, draft)
    if old.is_new and draft.paths != old.entry.paths and draft.symbols == old.entry.symbols:
        draft = reanchored(draft, [old.entry])  # it must not go stale with a file that it is no longer about
    if old.target and (current := txn.index.get(old.target)):
        # The person has seen both the proposal and the entry as it now stands, so their edit is applied to the latter,
        # even if it has changed since the proposal was made.
        changed = {name: value for name, value in vars(draft).items() if value != getattr(old.entry, name)}
        own: dict[str, Any] = changed | {"title": draft.title, "body": draft.body, "source": draft.source}
        old = replace(old, base=current.digest)
        draft = replace(current, **own)
    still_outdated = old.outdated if draft.text == old.entry.text else outdated.after_rewording(old)
    edited = replace(old, entry=draft, advice="", outdated=still_outdated)
    return txn.queue.put(screen(edited), "waiting")


def assessed(txn: Transaction, candidate: Candidate) -> Candidate:
    """One waiting candidate with its concerns, its look-alikes and the trial of its check."""
    return trials.tried(txn.places, safety.assess(txn, [candidate], branches.waiting(txn)[0]))[0]


def _marked_as_edited(old: Candidate, draft: Entry) -> Candidate:
    """Record which fields a person changes, which a model must then leave, and what to go back to."""
    if old.edited and not old.edited_fields and not old.original:  # an older release's edit, of which neither is known
        return old
    changed = [name for name in EDITABLE if getattr(draft, name) != getattr(old.entry, name)]
    if not old.original:
        old = replace(old, original=old.entry, original_modelled=old.modelled)
    fields = list(dict.fromkeys([*old.edited_fields, *changed]))
    return replace(old, edited=True, edited_fields=fields, original_base=old.original_base or old.base)
