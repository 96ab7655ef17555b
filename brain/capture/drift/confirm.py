"""`brain confirm`: a person's word that entries still hold, perhaps in new words, for the code as it is now."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from brain.capture.drift import corrections
from brain.code import anchors
from brain.code.whereabouts import Whereabouts
from brain.model.errors import BrainError
from brain.review import decisions, doubts, gate, losses
from brain.review.fields import with_fields
from brain.review.screening import screen
from brain.review.transaction import Transaction


def confirm(txn: Transaction, ids: list[str], fields: Mapping[str, Any] | None = None) -> gate.Promotion:
    """Anchor the entries to today's code, with these `fields` set, and withdraw the waiting corrections to them."""
    with Whereabouts(txn.places) as where:
        changes, notes, unchanged = [], [], set()
        for old in txn.index.all_named(ids):
            entry = with_fields(txn.places, old, fields) if fields else old
            doubt = doubts.about(where, entry)
            verdict = doubt.verdict
            if verdict.dead:
                raise BrainError(
                    f"All the code of entry {entry.id} is gone: {verdict.warning}.",
                    "Correct its paths, or let `brain sweep` retire it.",
                )
            if doubt.moves:
                fresh = losses.confirmed(where, corrections.followed(where, entry, verdict, doubt.moves))
            else:
                fresh = losses.confirmed(where, anchors.anchored_now(entry, verdict))
            if still_undone := doubts.still_undone(where, entry, doubt):
                notes.append(still_undone)
            notes += [
                f"{entry.id}: {finding.old} is gone, so the entry no longer names it."
                for finding in verdict.having("gone")
            ]
            notes += [
                f"{entry.id}: {finding.old} does not exist; correct it by hand."
                for finding in verdict.having("unknown")
            ]
            if fresh != old:
                reason = "a person confirmed it" if entry == old else "a person reworded and confirmed it"
                change = corrections.change("amend", fresh, f"confirmed {entry.digest}", reason, 1.0)
                changes.append(screen(replace(change, origin="person", branch=txn.branch)))
            else:
                if not still_undone:
                    notes.append(f"{entry.id} already agrees with the code.")
                unchanged.add(entry.id)
        asked = [waiting for waiting in txn.queue.changes_to(unchanged) if waiting.question]
        result = gate.promote(txn, [txn.queue.put(change, "waiting") for change in changes], "id")
        for waiting in txn.queue.changes_to(entry.id for entry in result.entries):
            if waiting.origin == "sweep" and not waiting.edited:
                txn.queue.withdraw(waiting.id)
        # Where the entry's file has nothing to record the answer in, the queue does.
        decisions.dismiss(txn, asked)
        result.warnings += notes
        return result
