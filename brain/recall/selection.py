"""What applies to a request, in the order in which it is told: rules, guide, matches, terms, open bugs and plans."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest
from typing import NamedTuple

from brain.git.repo import TRUNKS
from brain.model.entry import Entry, guide_order
from brain.model.words import phrase
from brain.recall import ranking
from brain.recall.bundle import STANDING_SHARE, Bundle, Layer, item, tokens
from brain.recall.offers import Offer
from brain.recall.signals import MAX_PATHS
from brain.recall.vetting import Vetter
from brain.store.lookup import Lookup

_CLOSING_SHARE = 0.15  # the most of the budget that is kept back for terms and plans
_PRESSING_SHARE = 0.3  # replaces `_CLOSING_SHARE` when a bug is open, or a plan is overdue or idle
_ASSURED = 5  # this many of the best matches get at least their titles, however long the others are
_PAGE = 20  # how many entries are loaded from the index at a time
_MOST = 400  # the most guide sections, open bugs or padding entries that are considered


class Request(NamedTuple):
    task: str = ""
    paths: Sequence[str] = ()
    meaning: dict[int, float] | None = None  # each entry's cosine to the task
    left_out: Callable[[Entry], bool] = lambda _entry: False  # true of an entry that the host has already
    padded: bool = True  # whether to serve the weightiest and newest entries when there is no task or path
    idle_days: int = 21
    offers: Sequence[Offer] | None = None  # what a hook has picked, in place of all that matches


class Selection:
    def __init__(self, lookup: Lookup, vetter: Vetter, request: Request) -> None:
        self.lookup, self.vetter, self.request = lookup, vetter, request
        index = lookup.index
        self.why: dict[str, str] = {}  # the reason for each entry that applies, by key
        self.passed: set[str] = set()  # those that `load` skipped: the host has them, or they are plans not in hand
        self.left_to_host: set[str] = set()
        self.matches = self._matches()
        rank = {key: number for number, key in enumerate(self.matches)}
        self.always = sorted(index.served(always=True), key=lambda key: rank.get(key, len(rank)))
        self.guide = [
            entry.key for entry in sorted(index.load(index.served(kind="guide", limit=_MOST)), key=guide_order)
        ]
        self.plans: dict[str, Entry] = {}
        self.pressing = list(lookup.keys(lookup.naming("gotcha", "open")[-_MOST:]).values())
        reasons = dict.fromkeys(self.pressing, "it is an open bug")
        if not index.is_partial and (keys := index.served(kind="plan")):  # how one plan stands depends on the others
            from brain.work import plans

            known = plans.Plans(index.load(keys), request.idle_days)
            self.plans = {plan.key: plan for plan in known.ordered() if known.in_hand(plan)}
            neglected = [plan.key for plan in self.plans.values() if plans.needs_attention(plan)]
            self.pressing = [key for pair in zip_longest(self.pressing, neglected) for key in pair if key]
            reasons |= {key: "; ".join(["it is an open plan", *plan.flags]) for key, plan in self.plans.items()}
        self.why |= dict.fromkeys(self.guide, "it is part of the guide")
        self.why |= dict.fromkeys(self.always, "it always applies")
        self.why = reasons | self.why
        in_full = {*self.always, *self.guide, *reasons}
        self.by_title = {offer.key for offer in request.offers or () if not offer.whole} - in_full

    def _matches(self) -> list[str]:
        """Return the matching keys, best first. Without a task or paths, the branch's name and changes stand in."""
        if self.request.offers is not None:
            self.why = {offer.key: offer.why for offer in self.request.offers}
            return list(self.why)
        task, paths, index = self.request.task, self.request.paths, self.lookup.index
        asked = bool(task.strip() or paths)
        if not asked and self.lookup.size:
            branch, paths = index.repo.branch_and_changes()
            task = "" if branch in TRUNKS else branch.rpartition("/")[2]
        for word in dict.fromkeys(re.findall(r"@?(?:\./)?\b[\w.-]+(?:/[\w.-]*\w)+", task[:4000])):
            # A path in the task is matched as a path and not as words, since the names of its folders say nothing.
            path = word.lstrip("@").removeprefix("./")
            if ".." not in path and self.vetter.where.exists(path):
                task = task.replace(word, " ")
                paths = [*paths, path]
        moved = self.lookup.keys(self.vetter.moved_to(self.lookup, paths[:MAX_PATHS])).values()
        paths = self.vetter.with_former_names(paths[:MAX_PATHS])
        ranked = partial(ranking.for_task, self.lookup, task, paths, self.request.meaning)
        found = index.at_once(ranked) if task or paths else []
        self.why = {match.key: match.why if asked else f"by the branch and its changes: {match.why}" for match in found}
        self.why = dict.fromkeys(moved, "its code has moved here") | self.why
        if not asked and self.request.padded:
            waiting = self.lookup.own_recipes()
            for key in (key for key in index.served(limit=_MOST) if key not in waiting):
                self.why.setdefault(key, "it is among the weightiest and newest")
        return list(self.why)

    def load(self, keys: Sequence[str]) -> Iterator[Entry]:
        """Yield those of these entries that may be served. It is lazy, so that a full bundle stops the loading."""
        for start in range(0, len(keys), _PAGE):
            for entry in self.lookup.index.load(keys[start : start + _PAGE]):
                if self.request.left_out(entry):
                    self.passed.add(entry.key)
                    self.left_to_host.add(entry.key)
                elif entry.kind == "plan" and entry.key not in self.plans:
                    self.passed.add(entry.key)
                else:
                    yield from self.vetter.sound([self.plans.get(entry.key, entry)])

    def bundle(self, room: int, layer: Layer = "full") -> Bundle:
        """Fill `room` tokens in the order of telling, keeping some back for the terms, bugs and plans at the end."""
        bundle = Bundle(room, layer, self.by_title, {offer.key: offer.place for offer in self.request.offers or ()})
        standing = {*self.always, *self.guide}
        matches = [key for key in self.matches if key not in standing]
        pressing, others = list(self.load(self.pressing)), list(self.plans.values())
        closing = int(room * (_PRESSING_SHARE if pressing else _CLOSING_SHARE))
        bugs_and_plans = {entry.key: entry for entry in [*pressing, *others]}.values()
        kept_back = min(closing, sum(tokens(item(one, layer)) + 1 for one in bugs_and_plans))
        standing_limit = int(room * STANDING_SHARE) if matches else room - kept_back
        bundle.fill(self.load([*self.always, *self.guide]), standing_limit)
        best = list(islice(self.load(matches), _ASSURED))
        bundle.fill(best, assured=_ASSURED)
        kept_back = min(closing, kept_back + sum(tokens(item(term, layer)) + 1 for term in self._terms(best)))
        # A rule that matches the task, and did not fit among the others, still has its place as a match.
        bundle.fill(self.load(self.matches), room - kept_back)
        for_pressing = min(kept_back * 2 // 3, sum(tokens(item(one, layer)) + 1 for one in pressing))
        bundle.fill(self._terms([entry for entry in bundle.entries if entry.key in self.matches]), room - for_pressing)
        bundle.fill(pressing, assured=_ASSURED)
        bundle.fill(others)
        return bundle

    def _terms(self, entries: list[Entry]) -> list[Entry]:
        """The glossary's words that the task or these entries use."""
        if not self.lookup.index.served(kind="term", limit=1):
            return []
        said = phrase("\n".join([self.request.task, *(entry.text[:2000] for entry in entries if entry.kind != "term")]))
        keys = list(self.lookup.keys(row for row, _ in self.lookup.said_in("term", said)).values())
        self.why = dict.fromkeys(keys, "it is a term that the others use") | self.why
        return list(self.load(keys))
