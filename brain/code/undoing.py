"""Whether a change undoes an entry's lesson, judged by the entry's imprint.

    change = Change.between(repo, f"{commit}^", commit)     # or Change({path: (before, after)})
    undoing.by(where, entry, change)                        # does this change undo it?
    undoing.today(where, entry)                             # does it stand undone in the work tree?

Make one `Change` and ask about every entry. Both answers respect `brain confirm`, and need no commit of the entry's.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from brain.code import dead_code, imprints, names
from brain.code.change import Change, ChangedFile, Region, is_code
from brain.code.imprints import Imprint
from brain.code.marks import Hunk, Mark, Text
from brain.code.whereabouts import Whereabouts
from brain.model.entry import Entry

# A fix's lines are "removed", "replaced" by unrelated code, or "put back" as they were before it. An approach that
# was reverted "came back".
How = Literal["removed", "replaced", "put back", "came back"]

_MOST = 0.6  # the share of some marks, lines or words that counts as most of them
_FEW_LINES = 3  # in a region of no more, one old run in the place of a new one is no coincidence
_LARGE = 30  # lines. A larger commit that is no fix has many that its lesson is not about.
_MANY_MARKS = 8  # of a reverted approach, that are no coincidence even if more are missing
_ABOVE = 8  # lines above a region, within which a run that reaches into it starts
_MAX_REGIONS = 50  # of one file that are judged for one entry, as each takes a pass over the file
_IMPORT = re.compile(rb"(?:import|from|use|using|require|require_relative|#include)\b")


class Undoing(NamedTuple):
    path: str
    line: int  # in the file after the change, from 1
    how: How


def by(where: Whereabouts, entry: Entry, change: Change) -> Undoing | None:
    """Where a change undoes the entry, if it does. What was undone already is not this change's doing."""
    if not can_be_undone(entry):
        return None
    imprint = imprints.of(where, entry)
    for file in change.files:
        hunks = _hunks_in(where, imprint, file)
        if hunks and (found := _Comparison(entry, change, file, hunks).undoing(_lines_written(imprint))):
            return found
    return _came_back(imprint, change) if entry.state == "rejected" else None


def today(where: Whereabouts, entry: Entry) -> Undoing | None:
    """Where the work tree has the entry's files as they were before its commit, if it does.

    With no change to look at, a part of a fix that was removed cannot be told from one that was rewritten. So this
    finds less than `by`.
    """
    for path, hunks in imprints.of(where, entry).items() if can_be_undone(entry) else ():
        now = imprints.name_now(where, path)
        text = Text(where.read(now) if now else b"")
        for hunk in hunks:
            if line := _stands_as_before(hunk, text):
                return Undoing(now, line, "came back" if entry.state == "rejected" else "put back")
    return None


def can_be_undone(entry: Entry) -> bool:
    """Taking out the lines of an open bug mends it, and a proposal binds nobody."""
    return entry.state not in ("open", "proposed") and entry.kind != "plan"


def _stands_as_before(hunk: Hunk, text: Text) -> int:
    """The line at which a text has all that a hunk removed, and nothing that it wrote. Otherwise 0."""
    if not hunk.removed or not all(mark in text for mark in hunk.removed) or any(mark in text for mark in hunk.written):
        return 0
    return min(map(min, text.lines_of(hunk.removed).values()))


def _hunks_in(where: Whereabouts, imprint: Imprint, file: ChangedFile) -> list[Hunk]:
    """The entry's hunks that belong in a file: by its name, or because the entry's code has moved there."""
    for path, hunks in imprint.items():
        if path in (file.path, file.old_path) or (
            not where.exists(path) and imprints.name_now(where, path) == file.path
        ):
            return hunks
    moved = []
    for path, hunks in imprint.items():
        for hunk in hunks:
            written = _written([hunk])
            if written.isdisjoint(file.went) or len(here := written & file.was.hashes) < max(2, _MOST * len(written)):
                continue
            # If it also stands where it was written, this is only a copy.
            if here.isdisjoint(Text(where.read(imprints.name_now(where, path) or ".")).hashes):
                moved.append(hunk)
    return moved


def _written(hunks: list[Hunk]) -> set[int]:
    return {mark.hash for hunk in hunks for mark in hunk.written}


def _removed(hunks: list[Hunk]) -> set[int]:
    return {mark.hash for hunk in hunks for mark in hunk.removed}


def _lines_written(imprint: Imprint) -> int:
    """About how many lines the commit wrote. A line may have several marks, but no hunk has fewer than one line."""
    hunks = [hunk for hunks in imprint.values() for hunk in hunks]
    return sum(1 + (len(hunk.written) + sum(mark.above + mark.below for mark in hunk.written)) // 2 for hunk in hunks)


def _only_imports(region: Region) -> bool:
    return all(_IMPORT.match(line) for line in (*region.old_lines, *region.new_lines) if is_code(line))


def _first_line(file: ChangedFile, region: Region) -> int:
    """Lines that are deleted at a file's end leave no line in their place, so it is the last one then."""
    return max(min(region.new.start + 1, len(file.after.splitlines())), 1)


class _Comparison:
    """What a change does in one file to the hunks of one entry."""

    def __init__(self, entry: Entry, change: Change, file: ChangedFile, hunks: list[Hunk]) -> None:
        self.entry, self.change, self.file, self.hunks = entry, change, file, hunks
        self.written, self.removed = _written(hunks), _removed(hunks)

    def undoing(self, lines_written: int) -> Undoing | None:
        file, is_ruled_out = self.file, self.entry.state == "rejected"
        if not file.after.strip():  # a bug cannot come back in a file that is gone
            return None
        touched = [one for one in file.regions if one.went & self.written or one.came & self.removed][:_MAX_REGIONS]
        if not is_ruled_out:
            touched = [one for one in touched if not dead_code.is_deleted_in(file, one, self.hunks)]
        if touched and not is_ruled_out and self._is_left_over():
            touched = [one for one in touched if one.writes_code]
        is_whole = len(self.written & file.went) >= _MOST * len(self.written)
        # Comments and imports may come and go freely, unless they are most of what there was to the lesson.
        in_code = [one for one in touched if one.old_code != one.new_code and (is_whole or not _only_imports(one))]
        for region in [*in_code, *(touched if is_whole else [])]:
            if is_ruled_out and self._is_scaffolding(region):
                continue
            if self._puts_back(region) and not self._only_moves(region):
                is_deleted = region.old_code and not region.new_code
                how: How = "came back" if is_ruled_out else "removed" if is_deleted else "put back"
                return Undoing(file.path, _first_line(file, region), how)
        # What a revert wrote is only the code from before the approach, and anyone may remove that.
        if is_ruled_out:
            back = next((one for one in in_code if self._has_heart_of_approach(one)), None)
            return Undoing(file.path, _first_line(file, back), "came back") if back else None
        if self.entry.kind != "gotcha" and lines_written > _LARGE and not is_whole:
            return None
        if is_whole and lines_written <= _LARGE and self._replaces(in_code):
            return Undoing(file.path, _first_line(file, in_code[0]), "replaced")
        # Where other lines of the fix are written anew, that explains why these are no longer needed.
        if any(region.went & self.written and region.writes_code for region in in_code):
            return None
        for region in in_code:
            if self._removes(region) and not self._only_moves(region):
                return Undoing(file.path, _first_line(file, region), "removed")
        return None

    def _puts_back(self, region: Region) -> bool:
        file = self.file
        for hunk in self.hunks:
            written, removed = _written([hunk]), _removed([hunk])
            if not (back := removed & region.came):
                continue
            own = {mark.hash for mark in hunk.removed if not mark.local}
            if own and own.isdisjoint(file.came):  # only the seams are as they were
                continue
            # Lines that move up past the fix restore its seams too, though the fix still stands.
            if not own and not region.old_code and len(written & file.now.hashes) * 2 >= len(written) > 0:
                continue
            is_mostly_back = len(removed & file.came) >= _MOST * len(removed)
            if written & region.went:
                if is_mostly_back or max(len(region.old), len(region.new)) <= _FEW_LINES:
                    return True
            # If nothing was left of what the hunk wrote, only the old lines can tell, so more of them must be back.
            elif is_mostly_back and len(self.removed & file.came) >= _MOST * len(self.removed):
                is_enough = len(back) > 1 or len(region.new) <= _FEW_LINES
                if is_enough and (written | back).isdisjoint(file.was.hashes):
                    return True
        return False

    def _names_back(self, region: Region) -> set[bytes]:
        """The names that a region gains as part of the ruled-out code."""
        return names.among(region.words_gained & self.file.now.tokens_of(self.removed & region.came))

    def _is_scaffolding(self, region: Region) -> bool:
        """Whether all that it shares with a ruled-out approach is a lesser part, with no name of the approach's own."""
        if len(self.removed & self.file.came) >= _MOST * len(self.removed):
            return False
        back = self._names_back(region)
        return back <= self.file.was.tokens and not names.spoken_of(self.entry, back)

    def _has_heart_of_approach(self, region: Region) -> bool:
        """Whether it writes ruled-out code with a name that the file lacked, and that the entry speaks of.

        If the file has that name for another use, a second name must be new to it.
        """
        if not (self.removed & region.came) - self.change.went - self.file.was.hashes:
            return False
        back = self._names_back(region)
        return not back <= self.file.was.tokens and bool(names.spoken_of(self.entry, back))

    def _replaces(self, regions: list[Region]) -> bool:
        """Whether these regions put unrelated code in the fix's place: the change keeps none of the names they lose."""
        if not any(region.writes_code for region in regions) or not all(map(self._is_mostly_own, regions)):
            return False
        old = {token for region in regions for token in region.old_code}
        new = {token for region in regions for token in region.new_code}
        others = [one for file in self.change.files for one in file.regions if one not in regions]
        # A name that other lines lose too is being renamed, and so may be one that goes alone.
        lost = (old - new).difference(*(one.words_lost for one in others))
        lost_names = names.among(lost)
        if not lost_names or len(lost_names.union(filter(bytes.isdigit, lost))) < 2:
            return False
        gained = (new - old).union(*(one.words_gained for one in others))
        if not names.stems(lost_names).isdisjoint(names.stems(gained)):
            return False
        # Where a part of the lines stays, only the entry's words can tell that the part that goes was the fix.
        return not names.among(old & new) or bool(names.spoken_of(self.entry, lost_names))

    def _removes(self, region: Region) -> bool:
        """Whether it takes out the fix's own lines or words, and puts nothing in their place."""
        if region.writes_code:
            return False
        stood = self.file.was.lines_of(map(Mark, (region.went & self.written) - self.change.came))
        near = range(region.old.start - _ABOVE, region.old.stop + 1)
        # What also stands elsewhere is merely a copy, unless the fix wrote it in that many places.
        times = Counter(mark.hash for hunk in self.hunks for mark in hunk.written)
        lost = {value for value, lines in stood.items() if sum(line not in near for line in lines) < times[value]}
        # A short line is marked by a run towards each neighbour. One of them goes when that neighbour does.
        is_at_edge = not region.new_code and lost.isdisjoint(Text(b"\n".join(region.old_lines)).hashes)
        return len(lost) >= (2 if is_at_edge else 1) and self._is_mostly_own(region)

    def _is_mostly_own(self, region: Region) -> bool:
        """Whether its old lines are mostly the fix's. If the code that the fix was for goes too, so does the bug."""
        lines = [number + 1 for number, line in zip(region.old, region.old_lines, strict=True) if is_code(line)]
        spans = self.file.was.places({"": self.hunks})[""]
        own = [number for number in lines if any(first <= number <= last for first, last in spans)]
        return bool(own) and len(own) >= _MOST * len(lines)

    def _is_left_over(self) -> bool:
        """Whether most of its code had gone before, so that deleting more only tidies up. Not so for a fix."""
        return self.entry.kind != "gotcha" and len(self.written & self.file.was.hashes) * 2 < len(self.written)

    def _only_moves(self, region: Region) -> bool:
        """Whether the words that it loses turn up elsewhere in the change, as when code is moved or made a function."""
        lost = region.words_lost
        return bool(lost) and any(len(lost & other.words_gained) >= _MOST * len(lost) for other in self._others(region))

    def _others(self, region: Region) -> Iterator[Region]:
        """The change's other regions. One that brings the old lines back is left out: a fix can itself be a move."""
        for file in self.change.files:
            yield from (one for one in file.regions if one is not region and self.removed.isdisjoint(one.came))


def approach(imprint: Imprint) -> dict[str, set[int]]:
    """The hashes by which the code that a revert removed from each file is known in any place."""
    return {
        path: {mark.hash for hunk in hunks for mark in hunk.removed if not mark.local}
        for path, hunks in imprint.items()
    }


def _came_back(imprint: Imprint, change: Change) -> Undoing | None:
    """Where a change writes most of what a revert removed from a file, in any file."""
    for path, removed in approach(imprint).items():
        share = min(0.75 * len(removed), max(_MANY_MARKS, len(removed) / 3))
        back = (removed & change.came) - change.went  # code that is only moved was there already
        for file in change.files if back else []:
            enough = max(share, 1 if file.path == path else 2)  # in another file, one run alone is too common
            if len(here := back & file.came) >= enough and len(here := here - file.was.hashes) >= enough:
                region = max(file.regions, key=lambda region: len(region.came & here))
                lines = chain.from_iterable(file.now.lines_of(map(Mark, here)).values())
                first = min((line for line in lines if line - 1 in region.new), default=0)
                return Undoing(file.path, first or _first_line(file, region), "came back")
    return None
