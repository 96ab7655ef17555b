"""What was served to conversations, why, and at what cost in tokens. It is part of `brain stats`."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from brain.model.entry import Entry
from brain.store.servings import MOMENTS, Receipt, Serving

_TOP = 5  # how many of the costliest entries are listed


@dataclass(frozen=True)
class MomentCost:
    whole: int  # servings
    by_title: int
    tokens: int


@dataclass(frozen=True)
class Costly:
    id: str
    title: str
    tokens: int
    whole: int  # servings
    by_title: int
    why: str  # the commonest reason


@dataclass(frozen=True)
class Cost:
    """All but `always` leave the `always` rules out, since people chose to pay for those."""

    conversations: int
    median: int  # tokens for a conversation
    worst: int
    worst_session: str
    always: int  # tokens for the `always` rules, in the median conversation
    moments: dict[str, MomentCost]
    costliest: list[Costly]  # of the active entries


def cost(receipts: Sequence[Receipt], entries: Sequence[Entry]) -> Cost | None:
    """Sum up these answers. It is None if there are none."""
    if not receipts:
        return None
    spent: Counter[str] = Counter()
    always: Counter[str] = Counter()
    for receipt in receipts:
        spent[receipt.session] += receipt.tokens - receipt.for_always
        always[receipt.session] += receipt.for_always
    [(worst_session, worst)] = spent.most_common(1)
    return Cost(
        conversations=len(spent),
        median=round(statistics.median(spent.values())),
        worst=worst,
        worst_session=worst_session,
        always=round(statistics.median(always.values())),
        moments={moment: _at([one for one in receipts if one.moment == moment]) for moment in MOMENTS},
        costliest=_costliest(receipts, entries),
    )


def _at(receipts: list[Receipt]) -> MomentCost:
    forms = Counter(serving.whole for receipt in receipts for serving in receipt.servings if not serving.always)
    return MomentCost(forms[True], forms[False], sum(receipt.tokens - receipt.for_always for receipt in receipts))


def _costliest(receipts: Sequence[Receipt], entries: Sequence[Entry]) -> list[Costly]:
    served: dict[str, list[Serving]] = defaultdict(list)
    for receipt in receipts:
        for serving in receipt.servings:
            if not serving.always:
                served[serving.id.casefold()].append(serving)
    found = []
    for entry in entries:
        if servings := served.get(entry.key):
            forms = Counter(serving.whole for serving in servings)
            [(why, _)] = Counter(serving.why for serving in servings).most_common(1)
            spent = sum(serving.tokens for serving in servings)
            found.append(Costly(entry.id, entry.title, spent, forms[True], forms[False], why))
    return sorted(found, key=lambda one: (-one.tokens, one.id))[:_TOP]
