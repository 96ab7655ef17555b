"""What to offer when an agent reads or edits a file.

Entries on the lines in hand come first, then those on the symbol, then those on the whole file. An edit gets all of
these whole. A read gets as many as a small allowance holds, and the titles of a few more. Entries on other parts of the
file are only named, and only if they are near. So is, on a read, an entry that says nothing of the code in hand.
"""

import posixpath
import re
import time
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from brain.code import locations
from brain.code.locations import File, Location
from brain.code.marks import Span
from brain.model.entry import Entry, line_range
from brain.model.tool_use import FileUse
from brain.recall import focus, wording
from brain.recall.bundle import tokens
from brain.recall.offers import Offer
from brain.recall.vetting import Vetter
from brain.store.lookup import Lookup

BAN_ON_EDITING = r"(?i)\b(?:never|don['’]?t|do not) (?:hand-|manually )?(?:edit|modify|touch) (.*)"

_MAX_FILES = 20  # of one tool call
_MAX_ENTRIES = 200  # on one file
_SECONDS = 2  # for reading the commits of entries that store no imprint
_FOR_LINES = 150  # tokens of whole entries that a read gets on its lines and symbols
_FOR_FILE = 300  # and of those on the whole file
_TITLES = 8  # the most entries, of those that a read has no room for, that are named
_NEIGHBOURS = 3  # the most entries on other parts of the file that are named
_NEAR = 60  # lines, within which such an entry stands
_AROUND = 2  # lines on each side of an entry's own, with which its words are compared too
_MAX_COMPARED = 8000  # bytes of those
_SMALL_SYMBOL = 40  # lines. In a longer symbol, an entry whose own lines are known is about those alone.


class Bearing(IntEnum):
    """What an entry is on, the closest first."""

    LINES = 0
    SYMBOL = 1
    FILE = 2
    ELSEWHERE = 3


class _Found(NamedTuple):
    entry: Entry
    bearing: Bearing
    distance: float  # in lines, from the middle of what is in hand
    why: str
    place: str  # where the entry's code is, for the agent to see
    edited: bool = False  # the tool call changes that code
    only_named: bool = False  # a read gets no more than its title
    breach: str = ""


def offers(lookup: Lookup, vetter: Vetter, files: Sequence[FileUse]) -> list[Offer]:
    deadline = time.monotonic() + _SECONDS
    edited: list[_Found] = []
    read: list[_Found] = []
    for use in files[:_MAX_FILES]:
        for found in _on_file(lookup, vetter, use, deadline):
            if len(files) > 1 and found.place:
                found = found._replace(place=f"{posixpath.basename(use.path)}, {found.place}")
            (edited if found.edited else read).append(found)
    is_part = any(use.lines for use in files)
    return [
        *(_offer(found, whole=True) for found in _ordered(edited)),
        *_within_allowance(_ordered(read), first_is_sure=is_part),
    ]


def _on_file(lookup: Lookup, vetter: Vetter, use: FileUse, deadline: float) -> Iterator[_Found]:
    entries = lookup.entries(vetter.on_paths(lookup, [use.path])[:_MAX_ENTRIES])
    if not entries:
        return
    in_hand = focus.of(use, vetter.where.read(use.path))
    located = locations.of(vetter.where, entries, File(use.path, in_hand.text, in_hand.lines), deadline)
    waiting = set(lookup.keys(row for row, _ in lookup.cues(["waits for code"])).values())
    for number, entry in enumerate(entries):
        location = located[entry.key]
        if location.intact:
            vetter.vouch_for(entry, use.path)
        if removed := [span for span in location.imports if any(not _gap(span, *lost) for lost in in_hand.lost)]:
            location = location._replace(lines=[*location.lines, *removed])
        found = _judged(entry, location, use.path, in_hand.lines)
        if not use.edits and found.bearing in (Bearing.LINES, Bearing.FILE) and _is_learnt(entry):
            code = _text_at(in_hand, location.lines)
            found = found._replace(only_named=not wording.speaks_of(entry, use.path, code))
        if found.bearing == Bearing.FILE and entry.key in waiting:  # `at_new_code` offers it when its time comes
            if not use.edits:
                yield found._replace(distance=number, only_named=True)
        elif found.bearing == Bearing.FILE:  # the file's own come before those of the folders around it
            breach = f"this edits {use.path}" if use.edits and _bans_editing(entry, use.path) else ""
            yield found._replace(distance=number, edited=use.edits, breach=breach)
        elif found.bearing == Bearing.LINES and in_hand.changes:  # the edit will have changed their numbers
            yield found._replace(place="in this edit", edited=True)
        else:
            yield found._replace(edited=found.bearing == Bearing.SYMBOL and in_hand.changes)


def _is_learnt(entry: Entry) -> bool:
    """Whether its place is wherever a commit happened to write, and not one that a person chose."""
    return "commit" in entry.source and not entry.imported


def _text_at(in_hand: focus.Focus, own: list[Span]) -> str:
    """The lines in hand that are an entry's own or next to them, or all of them if it has none."""
    lines = in_hand.text.split(b"\n")
    whole = [(1, len(lines))]
    parts = [
        lines[max(first - _AROUND, start, 1) - 1 : min(last + _AROUND, end)]
        for first, last in own or whole
        for start, end in in_hand.lines or whole
    ]
    return b"\n".join(line for part in parts for line in part)[:_MAX_COMPARED].decode(errors="replace")


def _bans_editing(entry: Entry, path: str) -> bool:
    """Whether its title is like "Never edit uv.lock by hand", and is about this file or its folder."""
    found = re.search(BAN_ON_EDITING, entry.title)
    return bool(found and set(re.findall(r"[\w.-]*\w", found[1])) & set(path.split("/")))


def _ordered(found: list[_Found]) -> list[_Found]:
    """The closest first. Among equals, as when a whole file is read, the important and then the newest."""
    by_key = sorted(found, key=lambda one: one.entry.key)
    newest = sorted(by_key, key=lambda one: one.entry.created or "", reverse=True)
    return sorted(newest, key=lambda one: (one.bearing, one.distance, one.entry.importance != "high"))


def _offer(found: _Found, *, whole: bool) -> Offer:
    return Offer(found.entry.key, found.why, whole, found.place, found.breach)


def _within_allowance(read: list[_Found], *, first_is_sure: bool) -> Iterator[Offer]:
    """With `first_is_sure` the closest entry is whole whatever its size, as an edit of its lines is likely next."""
    on_lines = sum(tokens(found.entry.text) for found in read if found.bearing < Bearing.FILE and not found.only_named)
    # Where a whole file is read and not all of its entries fit, nothing says which of them will matter.
    room = {"lines": _FOR_LINES if first_is_sure or on_lines <= _FOR_LINES else 0, "file": _FOR_FILE}
    titles, neighbours = _TITLES, _NEIGHBOURS
    closest = next((found for found in read if not found.only_named), None)
    for found in read:
        if found.bearing == Bearing.ELSEWHERE:
            if found.distance <= _NEAR and min(neighbours, titles) > 0:
                neighbours -= 1
                yield _offer(found, whole=False)
            continue
        share = "file" if found.bearing == Bearing.FILE else "lines"
        cost = tokens(found.entry.text)
        is_sure = found is closest and first_is_sure and found.bearing == Bearing.LINES
        if is_sure or (cost <= room[share] and not found.only_named):
            room[share] -= cost
            yield _offer(found, whole=True)
        elif titles > 0:
            titles -= 1
            yield _offer(found, whole=False)


def _judged(entry: Entry, location: Location, path: str, in_hand: list[Span] | None) -> _Found:
    def nearest(spans: list[Span]) -> tuple[int, float, Span]:
        """Of the nearest of these spans: the gap to the lines in hand, the gap to their middle, and the span."""
        if in_hand is None:
            return 0, 0, max(spans, key=lambda span: span[1] - span[0])
        return min(
            (_gap(span, *part), _gap(span, sum(part) // 2, sum(part) // 2), span) for span in spans for part in in_hand
        )

    placed = in_hand != []
    elsewhere = _Found(entry, Bearing.ELSEWHERE, float("inf"), f"it is on another part of {path}", "")
    if location.lines and placed:
        gap, distance, span = nearest(location.lines)
        place = f"{'lines' if span[1] > span[0] else 'line'} {line_range(*span)}"
        if gap == 0:
            return _Found(entry, Bearing.LINES, distance, f"it is on these lines of {path}", place)
        elsewhere = elsewhere._replace(distance=gap, place=place)
    for name, span in location.symbols if placed else []:
        gap, distance, _ = nearest([span])
        if gap == 0 and (not location.lines or span[1] - span[0] < _SMALL_SYMBOL):
            return _Found(entry, Bearing.SYMBOL, distance, f"it is on {name} in {path}", name)
        if gap < elsewhere.distance:
            elsewhere = elsewhere._replace(distance=gap, place=elsewhere.place if location.lines else name)
    if location.whole_file:
        return _Found(entry, Bearing.FILE, 0, f"it names {path}", "")
    if in_hand is None:  # its code has changed beyond recognition, but what it says of the file may still hold
        return elsewhere._replace(distance=_NEAR)
    return elsewhere


def _gap(span: Span, first: int, last: int) -> int:
    return max(span[0] - last, first - span[1], 0)
