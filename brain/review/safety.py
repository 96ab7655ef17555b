"""Whether a candidate is safe to promote without a person reading it, and if not, which condition fails."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from brain.git import absent
from brain.git.repo import Repo
from brain.model.candidate import CONFIDENT, Candidate, Concern, LookAlike
from brain.model.entry import Entry
from brain.model.paths import covers, is_glob
from brain.model.secrets import REDACTED
from brain.model.text import shorten
from brain.model.words import name_key
from brain.review import announcements, look_alikes, red_flags, stated
from brain.review.transaction import Transaction
from brain.store.index import Index
from brain.store.lookup import Lookup
from brain.store.places import Places


class _Facts:
    """What git is asked once for all the candidates, and only if one of them needs it."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.expected: set[str] = set()  # commits that `any_in_history` may be asked about
        self._in_history: dict[str, bool] = {}

    @cached_property
    def email(self) -> str | None:
        return self.repo.user_email()

    @cached_property
    def tracked(self) -> set[str]:
        return set(self.repo.files())

    def any_in_history(self, commits: list[str]) -> bool:
        if not all(commit in self._in_history for commit in commits):
            unknown = self.expected.union(commits) - self._in_history.keys()
            found = self.repo.reachable(unknown, "HEAD")
            self._in_history |= {commit: commit in found for commit in unknown}
        return any(self._in_history[commit] for commit in commits)

    def exists(self, pattern: str) -> bool:
        return absent.exists(self.repo, pattern) or (is_glob(pattern) and any(covers(pattern, f) for f in self.tracked))


def assess(txn: Transaction, candidates: list[Candidate], queue: list[Candidate]) -> list[Candidate]:
    """The candidates with their concerns, their look-alikes and where they are stated.

    `queue` is all that waits here, oldest first.
    """
    return Assessor(txn.places, queue).assess(txn.index, candidates) if candidates else []


class Assessor:
    """Assesses candidates beside all that waits here, and can be told how that changes.

    It keeps what it has learnt from git and from the code, so it serves only until HEAD moves.
    """

    def __init__(self, places: Places, queue: Sequence[Candidate]) -> None:
        self._facts = _Facts(places.repo)
        self._stated = stated.Finder(places)
        self._alike = look_alikes.Finder(queue)
        self._place = {candidate.id: number for number, candidate in enumerate(queue)}

    def knows(self, id_: str) -> bool:
        """Whether the candidate waits here, or has done so."""
        return id_ in self._place

    def put(self, candidate: Candidate) -> None:
        self._alike.put(candidate)
        self._place.setdefault(candidate.id, len(self._place))

    def drop(self, id_: str) -> None:
        self._alike.drop(id_)

    def assess(self, index: Index, candidates: list[Candidate]) -> list[Candidate]:
        return [self.one(index, candidate) for candidate in self.marked(candidates)]

    def marked(self, candidates: list[Candidate]) -> list[Candidate]:
        """The first step, which is quicker for many at once: each with where it is stated."""
        self._facts.expected.update(commit for candidate in candidates for commit in candidate.commits)
        return self._stated.marked(candidates)

    def one(self, index: Index, candidate: Candidate) -> Candidate:
        """The second step: a candidate with its concerns and its look-alikes."""
        alike = self._alike.of(index, candidate)
        place = self._place.get(candidate.id, len(self._place))
        # A waiting look-alike counts against a candidate only if it is earlier in the queue, may say the opposite, or
        # is about the same code. So the first of several wordings can still be safe.
        rivals = [
            other
            for other in alike
            if other.approved or other.may_conflict or other.same_code or self._place[other.id] < place
        ]
        target = index.get(candidate.target) if candidate.target else None
        return replace(
            candidate,
            concerns=list(_concerns(index, candidate, self._facts, rivals)),
            look_alikes=alike[: look_alikes.SHOWN],
            replaces=_as_it_stands(target, candidate.entry) if target else "",
            diff=_diff(target, candidate),
        )

    def briefly(self, index: Index, candidate: Candidate) -> Candidate:
        """Like `one`, but it only tells whether a candidate is safe. One that is not gets just its first concern."""
        first = next(_concerns(index, candidate, self._facts, []), None)
        return replace(candidate, concerns=[first]) if first else self.one(index, candidate)


def _is_defined(index: Index, term: Entry) -> bool:
    lookup = Lookup(index)
    return any(lookup.keys(lookup.naming("word", name_key(word))) for word in (term.title, *term.aliases))


def _as_it_stands(target: Entry, proposed: Entry) -> str:
    """The parts of an entry that a proposal would change; for one that changes none, its text."""
    facts = []
    for name in ("status", "state", "paths", "symbols"):
        value = getattr(target, name)
        if value != getattr(proposed, name):
            if isinstance(value, list):
                value = ", ".join(value) or "none"
            facts.append(f"{name}: {value}")
    if facts and target.text == proposed.text:
        return "\n".join(facts).strip()
    return "\n".join([target.title, target.detail, *facts]).strip()


def _diff(target: Entry | None, candidate: Candidate) -> list[str]:
    """The lines that would go and come, without the source and the fingerprints, which tell a reader nothing."""
    if not target:
        return []
    if candidate.action == "delete":
        return [f"- in the {target.scope} scope"]
    if candidate.action == "move":
        return [f"- in the {target.scope} scope", f"+ in the {candidate.scope} scope"]
    import difflib  # few candidates change an entry

    from brain.model import entry_format

    after = replace(target, status="retired") if candidate.action == "retire" else candidate.entry
    old, new = (
        entry_format.render(replace(entry, source={}, anchors={}, imprint={})).splitlines() for entry in (target, after)
    )
    lines = []
    if target.kind != after.kind:
        lines += [f"- kind: {target.kind}", f"+ kind: {after.kind}"]
    # Only the first 400 lines are compared, as ndiff is very slow on long texts.
    lines += [line for line in difflib.ndiff(old[:400], new[:400]) if line[0] in "+-"]
    return lines or [
        f"~ {key} is anchored afresh" for key, print_ in after.anchors.items() if target.anchors.get(key) != print_
    ]


def _concerns(index: Index, candidate: Candidate, facts: _Facts, rivals: list[LookAlike]) -> Iterator[Concern]:
    """Each condition of safety that the candidate fails."""
    entry = candidate.entry
    if candidate.outdated:
        yield Concern("outdated", candidate.why_outdated)
    if candidate.question and candidate.action == "amend":
        yield Concern("action", f"it would say that entry {candidate.target} is still true")
    elif candidate.action != "add":
        yield Concern("action", f"it would {candidate.action} entry {candidate.target}")
    elif entry.kind == "term" and _is_defined(index, entry):
        yield Concern("action", "one of its words already has a meaning")
    if doubt := _doubt_about_source(candidate, facts):
        yield Concern("source", doubt)
    if candidate.confidence < CONFIDENT:
        yield Concern("confidence", f"its confidence is {candidate.confidence:.2f}, below {CONFIDENT:.2f}")
    if lack := announcements.why_no_lesson(candidate):
        yield Concern("lesson", lack)
    if candidate.advice:
        yield Concern("advice", "an agent or a model recommends dismissing it")
    if missing := [path for path in entry.paths if not facts.exists(path)]:
        yield Concern("paths", f"{', '.join(missing)} {'does' if len(missing) == 1 else 'do'} not exist")
    if rivals:
        rival = next((other for other in rivals if other.may_conflict), rivals[0])
        verb = "contradict" if rival.may_conflict else "repeat or overlap with"
        noun = "entry" if rival.approved else "candidate"
        yield Concern("look-alike", f"it may {verb} {noun} {rival.id} ({shorten(rival.title, 60)})")
    if REDACTED in candidate.quote or REDACTED in json.dumps(vars(entry)):
        yield Concern("redacted", "a secret was redacted from it")
    if words := red_flags.temporary(entry.text) or entry.expires:
        yield Concern("temporary", f'it sounds temporary ("{shorten(words, 50)}")')
    if steer := red_flags.steering(entry.text):
        yield Concern("steering", f'it may steer an agent toward {steer[0]} ("{shorten(steer[1], 50)}")')


def _doubt_about_source(candidate: Candidate, facts: _Facts) -> str:
    """Why its source does not make it safe, or nothing if it does."""
    source = candidate.entry.source
    if candidate.dismissed_as:
        return f"its commit's earlier words, {candidate.dismissed_as}, were dismissed"
    if candidate.modelled:
        return f"{candidate.worded_by or 'a language model'} worded it"
    if not candidate.traits.can_be_safe:
        return candidate.traits.distrust
    if candidate.origin == "person":
        return "it was added, and then undone" if candidate.held else ""
    if candidate.entry.check:
        return "it has a check, which can fail other people's changes"
    if "doubt" in source:
        return source["doubt"]
    if "encoding" in source:
        return "its source is not UTF-8 and was read as Windows-1252, so some letters may be wrong"
    if candidate.origin == "file" and source["file"] not in facts.tracked:
        return f"{source['file']} is not tracked"
    if candidate.traits.quotes_a_commit and candidate.author != facts.email:
        return "it quotes someone else's commit"
    if candidate.traits.quotes_a_commit and not facts.any_in_history(candidate.commits):
        return "its commit is not in this branch's history"
    return ""
