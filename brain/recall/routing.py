"""Which skills and workflows a task calls for, by the preference entries. The same input gives the same plan."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from brain.model.entry import Entry
from brain.model.paths import overlap
from brain.model.words import phrase

_CAUTIOUS_FIRST = ("ask", "avoid", "require", "prefer")


@dataclass(frozen=True)
class Advice:
    target: str
    reasons: list[str]  # each with its entry's id


@dataclass
class SkillPlan:
    required: list[Advice] = field(default_factory=list)
    preferred: list[Advice] = field(default_factory=list)
    avoided: list[Advice] = field(default_factory=list)
    ask: list[Advice] = field(default_factory=list)  # a person first
    conflicts: list[Advice] = field(default_factory=list)

    def lines(self) -> list[str]:
        labels = {"required": "Use", "preferred": "Prefer", "avoided": "Avoid", "ask": "Ask a person before using"}
        return [
            f"{label} {one.target}: {'; '.join(one.reasons)}"
            for name, label in labels.items()
            for one in getattr(self, name)
        ]


def plan(preferences: list[Entry], task: str, paths: Sequence[str]) -> SkillPlan:
    """Where entries disagree about a target, avoiding beats preferring, and a person settles it against requiring."""
    said = phrase(task)
    stances: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for entry in sorted(preferences, key=lambda entry: entry.key):
        hits = [
            f'the task says "{trigger}"'
            for trigger in entry.triggers
            if phrase(trigger).strip() and phrase(trigger) in said
        ]
        hits += [f"it touches {pattern}" for pattern in entry.paths if any(overlap(pattern, path) for path in paths)]
        if entry.target and (hits or not (entry.triggers or entry.paths)):
            stance = (entry.stance or "").lower()
            reason = f"[{entry.id}] {entry.title}" + (f" ({hits[0]})" if hits else "")
            stances[entry.target.casefold()][stance if stance in _CAUTIOUS_FIRST else "ask"].append(reason)
    found = SkillPlan()
    lists = {"ask": found.ask, "avoid": found.avoided, "require": found.required, "prefer": found.preferred}
    for target, given in sorted(stances.items()):
        advice = Advice(target, [reason for stance in _CAUTIOUS_FIRST for reason in given.get(stance, [])])
        winner = "ask" if {"avoid", "require"} <= given.keys() else next(s for s in _CAUTIOUS_FIRST if s in given)
        lists[winner].append(advice)
        found.conflicts += [advice] if "avoid" in given and given.keys() & {"require", "prefer"} else []
    return found
