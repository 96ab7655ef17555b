"""Checking the fields that a caller gives for an entry, as far as screening does not."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from brain.model import command_patterns, stances
from brain.model.dates import date_named
from brain.model.entry import DATES, EDITABLE, PLAN_STATES, STATES, Entry, kind_named
from brain.model.errors import BrainError, UsageError
from brain.store.places import Places


def with_fields(places: Places, entry: Entry, fields: Mapping[str, Any]) -> Entry:
    """An entry with loosely typed fields set. An empty value clears one."""
    from brain.model.schema import validate  # pydantic is slow to import

    if strange := [name for name in fields if name not in EDITABLE]:
        raise UsageError(f"There is no field called {strange[0]!r} to set.", f"The fields are {', '.join(EDITABLE)}.")
    kind = kind_named(str(fields.get("kind") or entry.kind))
    given = dict(vars(entry))
    if kind != entry.kind:  # each kind has its own states
        given["state"] = None
    given.update(fields)
    given |= {name: date_named(value) for name in DATES if isinstance(value := fields.get(name), str)}
    try:
        valid = validate(given, kind, str(given["body"] or "").strip("\n").rstrip())
    except BrainError as error:
        raise UsageError(f"The entry is not valid: {error.message}.") from None
    return checked(places, replace(valid, scope=entry.scope, file=entry.file, digest=entry.digest), entry)


def checked(places: Places, entry: Entry, old: Entry | None = None) -> Entry:
    """Validate the check, state, label and stance of an entry that a caller has written.

    If it was made from an `old` entry, a value that `old` already had is not refused.
    """
    entry = replace(entry, kind=kind_named(entry.kind))
    if entry.check != (old.check if old else {}):
        entry = replace(entry, check=check_of(places, *map(entry.check.get, ("forbid", "requires", "command"))))
    states = {**STATES, "plan": PLAN_STATES}.get(entry.kind, ())
    if entry.state and entry.state.lower() not in (*states, old and old.state):
        hint = f"Its states are {', '.join(states)}." if states else "Only decisions, gotchas and plans have states."
        raise UsageError(f"A {entry.kind} cannot be {entry.state}.", hint)
    if entry.label and entry.label != (old and old.label) and not re.fullmatch(r"[^\s,]{1,60}", entry.label):
        raise UsageError(
            f"{entry.label!r} cannot be a label.", "A label is one short word without commas, such as ADR-42."
        )
    if entry.stance and entry.stance.lower() not in (*stances.CAUTIOUS_FIRST, old and old.stance):
        raise UsageError(f"There is no stance called {entry.stance!r}.", f"Use {', '.join(stances.CAUTIOUS_FIRST)}.")
    if fault := stances.contradiction(entry):
        raise UsageError(f"The preference contradicts itself: {fault}.")
    return entry


def check_of(places: Places, forbid: str | None, requires: str | None, command: str | None = None) -> dict[str, str]:
    """An entry's `check`, or an error that says why its pattern cannot be used."""
    check = {}
    if forbid:
        from brain.code.checks import fault  # its engine is slow to import

        if why := fault(forbid):
            raise UsageError(f"The pattern cannot be used: {why}.")
        check["forbid"] = forbid
    if requires:
        check["requires"] = places.relative(requires)
    if command:
        if why := command_patterns.fault(command):
            raise UsageError(f"The command cannot be checked: {why}.", "Give its words, not a regular expression.")
        check["command"] = command
    return check
