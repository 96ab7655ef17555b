"""An agent's or a model's changes to a waiting candidate. A person still decides, and can have the original back.

Nothing here decides or discards. A candidate that is merged away stays stored, so that its source proposes it no more,
and it waits again when the merge is taken back. The first part of a split keeps the candidate's id for the same reason.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from brain.model.candidate import Candidate, id_for
from brain.model.errors import BrainError, Refused, UsageError
from brain.model.secrets import redact
from brain.model.text import one_line, printable, shorten
from brain.review import branches, intake, outdated, queue, reworded_entry
from brain.review.gate import Refusal
from brain.review.screening import screen
from brain.review.transaction import Transaction

if TYPE_CHECKING:
    from brain.review.revision import Revision

_MAX_ADVICE = 300  # characters


@dataclass
class Revised:
    candidates: list[Candidate] = field(default_factory=list)  # as they now wait, with each part of a split
    refused: list[Refusal] = field(default_factory=list)


def apply_all(txn: Transaction, revisions: "Iterable[Revision | Mapping[str, Any]]") -> Revised:
    """Apply each revision whole or not at all. One that is refused does not stop the others."""
    from brain.review import revision  # it loads pydantic, and listing the queue has no need of that

    result = Revised()
    for given in revisions:
        try:
            result.candidates += apply(txn, revision.parsed(given), by="an agent")
        except BrainError as error:
            id_ = given.get("id", "") if isinstance(given, Mapping) else getattr(given, "id", "")
            result.refused.append(Refusal(shorten(printable(str(id_)), 60), f"{error.message} {error.hint}".strip()))
    return result


def apply(txn: Transaction, asked: "Revision", *, by: str = "a language model") -> list[Candidate]:
    """Carry out one revision, and return the candidates that it leaves waiting."""
    old = _open_to_agents(txn, asked.id)
    if asked.dismiss:
        return [advise_dismissal(txn, old.id, asked.dismiss)]
    if asked.restore:
        if old.edited:
            raise Refused(f"A person changed {old.id}, so only a person can restore it.")
        return [restore_original(txn, old.id)]
    if not old.is_new:
        raise Refused(f"{old.id} would {old.action} an entry, so it cannot be reworded.", "Recommend its dismissal.")
    others = [_open_to_agents(txn, one.id) for one in queue.named(txn, asked.merge or [])]
    if others or asked.split:
        _check_regrouping(txn, old, others)
    first, *further = (replace(_reworded(txn, old, others, changes), worded_by=by) for changes in asked.parts)
    if first.entry == old.entry and not others and not further:
        return [txn.queue.put(replace(old, advice=""), "waiting")]
    parts = _parts(txn, first, further)
    sources = [other.entry.source | {"merged": other.id} for other in others]
    with txn.atomically():
        for other in others:
            txn.queue.put(replace(other, merged_into=old.id), "merged")
        first = replace(first, evidence=[*first.evidence, *sources])
        if not first.outdated and any(other.outdated for other in others):
            first = replace(first, outdated="merged")
        return [txn.queue.put(candidate, "waiting") for candidate in (first, *parts)]


def reword(txn: Transaction, id_: str, changes: Mapping[str, Any]) -> Candidate:
    """Change fields of a candidate's entry. It keeps its id, its quote and its source, and is no longer safe."""
    from brain.review import revision

    return apply(txn, revision.parsed({**changes, "id": id_}))[0]


def advise_dismissal(txn: Transaction, id_: str, reason: str) -> Candidate:
    """Record why a candidate should be dismissed. It still waits."""
    advice = shorten(one_line(redact(printable(reason))), _MAX_ADVICE)
    if not advice:
        raise UsageError("Say why it should be dismissed.")
    return txn.queue.put(replace(_open_to_agents(txn, id_), advice=advice), "waiting")


def restore_original(txn: Transaction, id_: str) -> Candidate:
    """Make a candidate as it was captured: what was merged into it waits again, and its waiting parts go.

    For a part of a split, that is the candidate that it was split from.
    """
    named = _waiting(txn, id_)
    old = txn.queue.get(named.part_of) if named.part_of else named
    if not old or old.standing != "waiting":
        fate = f"already {old.standing}" if old else "gone"
        raise BrainError(f"{named.id} was split from {named.part_of}, which is {fate}.", "Edit or dismiss this part.")
    if not old.original and not old.advice:
        if old.edited:
            raise BrainError(f"{old.id} was edited with an older brain, which kept no original.", "Edit it again.")
        raise BrainError(f"{old.id} has its original words.")
    # Someone who takes back only their own edits has not turned down a model's words.
    polished = old.polished or bool(old.worded_by or old.advice)
    if old.original:
        old = replace(
            old,
            entry=replace(old.original, id=old.entry.id, source=old.entry.source),
            evidence=[source for source in old.evidence if "merged" not in source],
            original=None,
            worded_by="",
            modelled=old.original_modelled,
            edited=False,
            outdated=outdated.after_rewording(old),
            edited_fields=[],
            base=old.original_base or old.base,
            original_base=None,
        )
    with txn.atomically():
        txn.queue.unmerge(old.id)
        for part in txn.queue.parts_of(old.id):
            if not part.edited:
                txn.queue.withdraw(part.id)
        return txn.queue.put(replace(old, advice="", polished=polished), "waiting")


def _reworded(txn: Transaction, old: Candidate, merged: list[Candidate], changes: dict[str, Any]) -> Candidate:
    entry = reworded_entry.made(txn.places, old, merged, _leaving_edits(old, changes))
    new = replace(old, entry=entry, modelled=True, advice="")
    return screen(new if old.original else replace(new, original=old.entry, original_modelled=old.modelled))


def _leaving_edits(old: Candidate, changes: dict[str, Any]) -> dict[str, Any]:
    """The changes, with a person's value for each field that the person set."""
    kept = {name: getattr(old.entry, name) for name in old.edited_fields if name in changes}
    # Words that were written for another kind, or for what is ruled out, could say the opposite under the person's.
    if "kind" in kept and changes["kind"] != kept["kind"]:
        raise Refused(f"A person made {old.id} a {old.entry.kind}, so word it as one.")
    if "state" in kept and (changes["state"] == "rejected") != (kept["state"] == "rejected"):
        raise Refused(f"A person set the state of {old.id}, so word it for that state.")
    return changes | kept


def _parts(txn: Transaction, first: Candidate, further: list[Candidate]) -> list[Candidate]:
    """The further parts of a split, each with an id of its own, which is the same whenever that part is made."""
    if len({part.entry.title.casefold() for part in (first, *further)}) <= len(further):
        raise UsageError("Two parts of the split have the same title.")
    if further and txn.queue.count("waiting") + len(further) > intake.MAX_WAITING:
        raise intake.QueueFull("The queue has no room for the parts.", "Review some candidates first.")
    parts = []
    for part in further:
        id_ = id_for(f"{part.quote}\n{part.entry.title}")
        evidence = [source for source in part.evidence if "merged" not in source]
        new = screen(replace(part, id=id_, part_of=first.part_of or first.id, evidence=evidence, standing="new"))
        known = intake.recognise(txn, new)
        if known.standing == "waiting":
            if _open_to_agents(txn, known.id).edited:
                raise Refused(f"A person changed {known.id}, so it cannot be made again.")
        elif known.standing != "new":
            raise Refused(f'The part "{shorten(part.entry.title, 60)}" is already {known.standing}.', "Leave it out.")
        parts.append(new)
    return parts


def _check_regrouping(txn: Transaction, old: Candidate, others: list[Candidate]) -> None:
    if old.id in (other.id for other in others):
        raise UsageError(f"{old.id} cannot be merged into itself.")
    for candidate in (old, *others):
        if candidate.action != "add":
            raise Refused(f"{candidate.id} would {candidate.action} an entry, so it cannot be merged or split.")
        if candidate.edited:
            raise Refused(f"A person changed {candidate.id}, so it cannot be merged or split.")
    if any(other.branch != old.branch for other in others):
        elsewhere = {candidate.id for candidate in branches.waiting(txn)[1]}
        if away := [candidate.id for candidate in (old, *others) if candidate.id in elsewhere]:
            raise Refused(f"{away[0]} waits for another branch, so it cannot be merged here.")


def _open_to_agents(txn: Transaction, id_: str) -> Candidate:
    candidate = _waiting(txn, id_)
    if candidate.edited_words or candidate.origin == "person":
        raise Refused(f"A person worded {candidate.id}, so it stays as it is.")
    return candidate


def _waiting(txn: Transaction, id_: str) -> Candidate:
    [candidate] = queue.named(txn, [id_])
    if candidate.standing == "merged":
        raise BrainError(f"{candidate.id} was merged into {candidate.merged_into}.")
    if candidate.standing != "waiting":
        raise BrainError(f"{candidate.id} is already {candidate.standing}.")
    return candidate
