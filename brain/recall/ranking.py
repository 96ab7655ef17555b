"""Which entries bear on a task, best first, and why. `scripts/training/rank.py` fits the two tables of weights."""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

from brain.recall.signals import Signals
from brain.recall.vocabulary import UNKNOWN, commonness
from brain.store.lookup import Lookup, Outline

# Each signal's weight in an entry's log-odds of being the one that a task needs.
ORDER = {
    "words": 0.43,
    "count": 0.18,
    "pairs": 0.11,
    "identifiers": 0.24,
    "synonyms": 0.28,
    "related": 0.33,
    "length": 0.65,
    "file name": 0.15,
    "path": 0.56,
    "kin": 0.26,
    "folder": 0.39,
}
# Each feature's weight in the log-odds that what the task shares with an entry is more than chance.
FLOOR = {
    "words": 3.3,
    "shared": -1.88,
    "pairs": 0.71,
    "synonyms": 0.38,
    "related": 0.92,
    "title": 0.08,
    "bias": -5.36,
    "coverage": 7.63,
    "near": 1.25,
    "entries": -0.37,
    "said": -0.72,
    "rarity": -0.33,
    "familiar": 1.34,
    "strange": -7.76,
    "absent": -8.91,
}

_CLOSER = 100  # how many of the likeliest entries are read closely
_BEHIND = 9.0  # an entry this far behind the best, in log-odds, is too weak a match to serve
_MEANING = 9.0  # the log-odds that each unit of an embedding's cosine adds
_PLAINLY_MEANT = 0.42  # a cosine above this passes the floor by itself
_SMALL = 150  # in a store of up to this many entries, a title's rare word is seldom shared by chance
IMPORTANCE = 0.3  # the log-odds that each step of importance adds
_TRIGGERED = 8.0  # the log-odds that an entry gains when one of its triggers is in the task
_LINKED = 2.0  # a linked entry scores at most this far behind the match that brought it in


class Match(NamedTuple):
    key: str
    score: float
    why: str


def totals(signals: Signals, rows: dict[int, Outline] | None = None) -> dict[int, float]:
    """Sum the weighted signals of each entry, or only of those in `rows`."""
    sums = dict.fromkeys(signals.triggered, _TRIGGERED)
    for name, weight in ORDER.items():
        scores = signals.scores[name]
        wanted = scores.keys() if rows is None else rows.keys() & scores.keys()
        for row in wanted:
            sums[row] = sums.get(row, 0.0) + scores[row] * weight
    return sums


def shortlist(signals: Signals, also: Sequence[int] = ()) -> dict[int, Outline]:
    """Pick the likeliest entries that may be served, and `also` these rows, and add their costlier signals."""
    rough = totals(signals)
    if len(rough) > _CLOSER:
        # Count importance now, as the final score does, or the cut could drop an important entry among its equals.
        for row in signals.lookup.weighty() & rough.keys():
            rough[row] += IMPORTANCE
    outlines: dict[int, Outline] = {}
    for most in (_CLOSER, len(rough)):  # the second round runs only if most of the first are retired
        outlines = signals.lookup.outlines([*heapq.nlargest(most, rough, key=rough.__getitem__), *also])
        if len(outlines) >= min(len(rough), _CLOSER) / 2:
            break
    signals.look_closer(outlines)
    return outlines


def floor_features(signals: Signals, row: int) -> dict[str, float]:
    """Return the features that `FLOOR` weighs.

    They include the sizes of the store and of the task, because the larger either is, the more is shared by chance.
    """
    said, size = max(len(signals.words), 1), signals.lookup.size
    own = {
        name: signals.scores[name].get(row, 0.0)
        for name in ("words", "shared", "pairs", "synonyms", "related", "title")
    }
    return {name: math.sqrt(value) for name, value in own.items()} | {
        "bias": 1.0,
        "coverage": min(1.0, (own["shared"] + own["synonyms"] / 2) / max(sum(signals.rarity.values()), 8.0)),
        "near": math.sqrt(sum(signals.scores[name].get(row, 0.0) for name in ("kin", "folder"))),
        "entries": math.log(size + 1),
        "said": math.log(said),
        "rarity": sum(signals.rarity.values()) / said,
        "familiar": math.sqrt(
            sum(len(found) > 2 and signals.rarity[word] > 2.5 for word, found in signals.words.items())
        ),
        "strange": signals.strange / said,
        "absent": signals.absent / said * min(1.0, size / 1000),
    }


def _above_floor(signals: Signals, row: int) -> bool:
    """Whether an entry shares more with the task than chance would.

    The fitted odds decide, but three plain cases pass anyway: the entry has all of the task's words; its title has much
    of a short task; or, in a small store, its title has words of the task that at most one other entry has.
    """
    needed = signals.all_words
    has_all = signals.scores["count"].get(row, 0.0) >= max(needed, 2)
    in_title = signals.scores["title"].get(row, 0.0) >= max(sum(signals.rarity.values()) * 0.4, 4.0)
    odds = sum(FLOOR[name] * value for name, value in floor_features(signals, row).items())
    own = [word for word in signals.in_title[row] if row in signals.words[word] and len(signals.words[word]) <= 2]
    # Among many unknown words, one everyday word in common is chance. An unknown word in common counts double: it is
    # a name, or the task is in another language.
    telling = sum(1 + (commonness(word) == UNKNOWN) for word in own)
    singled_out = signals.lookup.size <= _SMALL and telling >= needed / 3 and telling > signals.strange / 2
    return odds > 0 or has_all or (in_title and len(signals.words) <= 3) or singled_out


def for_task(lookup: Lookup, task: str, paths: Sequence[str], meaning: dict[int, float] | None = None) -> list[Match]:
    """Return the entries that bear on a task, best first. There may be none.

    An entry that names a path, whose trigger is in the task, or that is linked with one of the best three always
    matches. Any other must share more than chance would. `meaning` is each entry's cosine to the task, where embeddings
    are on.
    """
    signals = Signals(lookup, task, paths)
    meaning = meaning or {}
    outlines = shortlist(signals, heapq.nlargest(30, meaning, key=meaning.__getitem__))
    summed = totals(signals, outlines)
    scores = {
        row: summed.get(row, 0.0) + meaning.get(row, 0.0) * _MEANING + (outline.importance - 1) * IMPORTANCE
        for row, outline in outlines.items()
    }
    order = sorted(scores, key=lambda row: (-scores[row], outlines[row].key))
    named = signals.on_path.keys() | signals.triggered.keys()
    about_it = bool(signals.words and order) and (
        _above_floor(signals, order[0])
        or any(meaning.get(row, 0.0) > _PLAINLY_MEANT or row in named for row in order[:5])
    )

    def is_near(row: int) -> bool:
        """Beside a good match, a weak one is worth its place if it shares more than one common word."""
        if scores[row] <= scores[order[0]] - _BEHIND:
            return False
        shares = signals.scores["shared"].get(row, 0.0) + signals.scores["synonyms"].get(row, 0.0) / 2
        enough = (
            shares > 5.0 or signals.scores["kin"].get(row) or _above_floor(signals, row) or meaning.get(row, 0.0) > 0.3
        )
        return bool(enough)

    found = {
        row: Match(outlines[row].key, scores[row], _why(signals, row, meaning))
        for row in order
        if row in named or (about_it and is_near(row))
    }
    # Entries that were not read closely go last: all that name a path or are triggered and, if nearly the whole
    # shortlist matched, those whose rough score is as good.
    rough = totals(signals)
    last = min((match.score for match in found.values()), default=0.0)
    level = min(rough.get(row, 0.0) for row in found) if len(found) > _CLOSER * 0.95 and about_it else math.inf
    for row, key in lookup.keys(r for r in rough if r not in outlines and (r in named or rough[r] >= level)).items():
        found[row] = Match(key, last - 1 / (1 + rough[row]), "it shares the task's words or paths")
    for row, match in list(found.items())[:3]:
        for other, key in lookup.keys(lookup.linked(row)).items():
            score = max(match.score - _LINKED, scores.get(other, -math.inf))
            found[other] = Match(key, score, found[other].why if other in found else f"it is linked with {match.key}")
    return sorted(found.values(), key=lambda match: -match.score - lookup.favour.get(match.key, 0.0))


def _why(signals: Signals, row: int, meaning: dict[int, float]) -> str:
    shared = [word for word, found in signals.words.items() if row in found][:6]
    reasons = []
    if row in signals.triggered:
        reasons.append("one of its triggers is in the task")
    if row in signals.on_path:
        reasons.append(f"it names {signals.on_path[row]}")
    if shared:
        reasons.append(f"it shares {', '.join(shared)}")
    if signals.scores["synonyms"].get(row):
        reasons.append("it has a synonym")
    if row not in signals.on_path and any(signals.scores[name].get(row) for name in ("kin", "folder")):
        reasons.append("it names a file near by")
    if meaning.get(row, 0.0) > 0.3:
        reasons.append(f"it is close in meaning ({meaning[row]:.2f})")
    return "; ".join(reasons) or "it shares the task's words"
