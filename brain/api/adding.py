"""Writing a person's own entry."""

from dataclasses import replace

from brain.api.aftermath import re_exports
from brain.api.pending import at_desk
from brain.api.project import Project
from brain.api.proposing import check_of
from brain.code import anchors
from brain.code.whereabouts import Whereabouts
from brain.model.candidate import Candidate
from brain.model.entry import SCOPES, Entry, Scope, kind_named, utc_date
from brain.model.errors import BrainError, UsageError
from brain.review import gate, safety
from brain.review.screening import screen


@re_exports
def add(project: Project, entry: Entry, *, scope: Scope = "repo") -> gate.Promotion:
    """Write a person's own entry at once. Its id is made from its words."""
    if scope not in SCOPES:
        raise UsageError(f"There is no scope called {scope!r}.", f"Use {', '.join(SCOPES)}.")
    own = replace(
        entry,
        check=check_of(project, entry.check.get("forbid"), entry.check.get("requires")),
        kind=kind_named(entry.kind),
        created=entry.created or utc_date(),
        source=entry.source or {"via": "person"},
    )
    candidate = screen(
        Candidate(entry=own, quote=own.text, origin="person", reason="a person wrote it", confidence=1.0)
    )
    with at_desk(project) as desk:
        if desk.index.has_file_for(candidate.id):
            there = desk.index.named(candidate.id)
            if replace(there, created=None, file="", digest="", anchors={}) != replace(
                candidate.entry, created=None, scope=scope
            ):
                file = desk.places.shown(desk.places.entries(there.scope) / there.file)
                raise BrainError(f"Entry {there.id} already has these words, with other fields.", f"Edit {file}.")
            return gate.Promotion(already=[replace(candidate, standing="approved")])
        [queued] = safety.assess(desk, [desk.queue.put(replace(candidate, branch=desk.branch), "waiting")], [])
        result = gate.promote(desk, [queued], "id", scope)
        result.warnings += [
            c.detail for c in queued.concerns or [] if c.condition in ("paths", "redacted", "look-alike")
        ]
        with Whereabouts(project.places) as where:
            lost = [
                one
                for entry in result.entries
                for one in anchors.judge(where, entry).having("gone")
                if one.field == "symbols"
            ]
        result.warnings += [f"the code has no symbol {one.old}" for one in lost]
        return result
