"""Finding reverts by their diff: commits that are the mirror image of an earlier one.

Reading every diff of a long history is too slow. But undoing a change shrinks each file by just as many bytes as the
change grew it, whatever happened to the file in between, and git knows sizes without comparing anything. So sizes
suggest pairs, and only their diffs are read.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from brain.capture.commits.commit_paths import is_incidental, is_supporting
from brain.git import footprints
from brain.git.footprints import Line
from brain.git.patches import LOCK_FILES
from brain.git.process import GitFailed
from brain.git.repo import Repo
from brain.store.places import FOLDER

WINDOW = 500  # commits before each one that it is compared with
_MAX_FILES = 40  # a commit with more is not compared
_MAX_SUSPECTS = 2  # earlier commits with fitting sizes whose diffs are read, for each commit
_MIRRORED = 0.9  # of a commit's lines, the share that must undo the earlier commit's
SOME = 0.2  # of the earlier commit's lines, the share that must be undone
# Release commits look like each other's mirror by size, and most of their time would go on files that never count.
_LONG_AND_INCIDENTAL = ("CHANGELOG*", *LOCK_FILES)

Growth = tuple[str, int]  # a path, and by how many bytes it grew


def find(repo: Repo, tip: str, hashes: Collection[str]) -> dict[str, str]:
    """For each of the commits that does nothing but undo an earlier one, that one. `tip` leads to them all."""
    try:
        history = _with_window(repo, tip, hashes)
        suspects = _suspects(repo, history, set(hashes))
        compared = {*suspects, *chain.from_iterable(suspects.values())}
        # In order, as git reads neighbouring commits' diffs more quickly.
        changed = footprints.lines(
            repo, [hash_ for hash_ in history if hash_ in compared], without=_LONG_AND_INCIDENTAL
        )
    except GitFailed:  # a partial clone lacks the blobs
        return {}
    found = {}
    for later, some in suspects.items():
        for earlier in some:
            ours, theirs = changed[later], changed[earlier]
            if share_undone(ours, theirs) >= _MIRRORED and share_undone(theirs, ours) >= SOME:
                found[later] = earlier
                break
    return found


def share_undone(change: Counter[Line], other: Counter[Line]) -> float:
    """The share of a change's lines for which `other` does the opposite."""
    paths = main_files(line.path for line in change)
    counts = {line: count for line, count in change.items() if line.path in paths}
    return sum(min(count, other[line.inverse()]) for line, count in counts.items()) / max(1, sum(counts.values()))


def main_files(paths: Iterable[str]) -> set[str]:
    """The code among the paths, if there is any. A revert often keeps the tests, and adds to the change log."""
    files = {path for path in set(paths) if not path.startswith(f"{FOLDER}/") and not is_incidental(path)}
    return {path for path in files if not is_supporting(path)} or files


def _with_window(repo: Repo, tip: str, hashes: Collection[str]) -> list[str]:
    """The commits and the `WINDOW` before each, newest first."""
    unseen = set(hashes)
    found = []
    room = 0
    for hash_ in footprints.ancestors(repo, tip):
        if hash_ in unseen:
            unseen.remove(hash_)
            room = WINDOW + 1
        if room:
            found.append(hash_)
            room -= 1
        elif not unseen:
            break
    return found


def _suspects(repo: Repo, history: list[str], wanted: set[str]) -> dict[str, list[str]]:
    """For each wanted commit, the nearest earlier ones that changed each of its files by the opposite amount."""
    growths = _growths(repo, history, wanted)
    place = {hash_: number for number, hash_ in enumerate(history)}
    seen: dict[Growth, list[str]] = defaultdict(list)
    found = {}
    for hash_ in reversed(history):
        ours = growths.get(hash_, set())
        if ours and hash_ in wanted:
            opposite = {(path, -grown) for path, grown in ours}
            near = [other for other in seen[min(opposite)][-WINDOW:] if place[other] - place[hash_] <= WINDOW]
            near = [other for other in near if len(ours) >= len(growths[other]) * SOME]
            if fitting := [other for other in reversed(near) if opposite <= growths[other]]:
                found[hash_] = fitting[:_MAX_SUSPECTS]
        for growth in ours:
            seen[growth].append(hash_)
    return found


def _growths(repo: Repo, history: list[str], wanted: set[str]) -> dict[str, set[Growth]]:
    """How each commit changed the size of its main files. Only files that a wanted commit changed are measured."""
    edits = footprints.edits(repo, history, _MAX_FILES)
    main = {hash_: main_files(edit.path for edit in some) for hash_, some in edits.items()}
    paths = {path for hash_ in wanted for path in main.get(hash_, ())}
    edits = {hash_: [edit for edit in some if edit.path in main[hash_]] for hash_, some in edits.items()}
    measured = [edit for some in edits.values() for edit in some if edit.path in paths]
    size = footprints.sizes(repo, {blob for edit in measured for blob in (edit.before, edit.after)})
    return {
        hash_: {(edit.path, size.get(edit.after, 0) - size.get(edit.before, 0)) for edit in some}
        for hash_, some in edits.items()
    }
