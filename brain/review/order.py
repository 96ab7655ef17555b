"""The order in which a person sees the queue."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby

from brain.model.candidate import CONFIDENT, Candidate
from brain.review import announcements


def best_first(candidates: list[Candidate], assess: Callable[[Candidate], Candidate]) -> Iterator[Candidate]:
    """Order candidates that are given oldest first, and `assess` each when its turn has come.

    Each is followed by its waiting look-alikes, but a rule file's candidates stay together, as they were imported.
    """
    runs: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        runs[_run(candidate)].append(candidate)
    run_of = {candidate.id: _run(candidate) for candidate in candidates}
    rules = {candidate.id for candidate in candidates if candidate.origin == "file"}
    for first in _ranked(candidates):
        group = runs.pop(run_of[first.id], [])
        for member in map(assess, group):
            yield member
            for other in member.look_alikes:
                # A lesson that looks like one rule must not bring that rule's whole file ahead of the other lessons.
                if not other.approved and other.id in run_of and (member.id in rules or other.id not in rules):
                    group += runs.pop(run_of[other.id], [])


def _run(candidate: Candidate) -> str:
    """A name that candidates share if nothing may come between them."""
    if candidate.origin == "file":
        return f"file {candidate.entry.source.get('file')}"
    if candidate.question and candidate.question.commit:
        return f"questions about {candidate.question.commit}"
    return candidate.part_of or candidate.id


def _ranked(candidates: list[Candidate]) -> list[Candidate]:
    """By tier; within one, what is ruled out comes first, and then what is most confident."""
    ranked: list[Candidate] = []
    for _, members in groupby(sorted(candidates, key=_tier), key=_tier):
        tier = list(members)
        # `learn` weighed more than confidence, so its picks fill their places in the order in which it queued them.
        picks = (candidate for candidate in tier if candidate.picked)
        tier = sorted(tier, key=lambda candidate: (candidate.entry.state != "rejected", -_promise(candidate)))
        ranked += [next(picks) if candidate.picked else candidate for candidate in tier]
    return ranked


def _promise(candidate: Candidate) -> float:
    """Its confidence, which is about the source. It counts for less if the words state no lesson, or are an agent's."""
    if candidate.original and candidate.modelled:
        return max(candidate.confidence, CONFIDENT)
    return candidate.confidence * (0.7 if announcements.is_announcement(candidate) else 1)


def _tier(candidate: Candidate) -> tuple[int, int]:
    """Entries that a commit undid, repeated corrections, lessons, imported rules, then what the code states.

    In each, the most repeated come first.
    """
    if candidate.question and candidate.question.undone:
        return -1, 0
    if candidate.origin == "file":  # a rule is no more urgent for being in two files, and no less for being in the code
        return 2, 0
    repeats = len(candidate.evidence)
    if candidate.is_repeated_correction:
        return 0, -repeats
    return 3 if candidate.stated else 1, -repeats
